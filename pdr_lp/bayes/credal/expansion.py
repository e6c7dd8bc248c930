"""Guaranteed bounds for narrow intervals, by a first-order expansion of the log odds with a bounded remainder.

Let `u` be how far the logarithm of an entry lies from its value at the middle of the region. A step of elimination
sums products, and there `u = mean(u of the products) + rest`, with the mean weighted by the products' shares, and
`0 <= rest <= log(mean(exp(d) - d))` if each product's `u` is within `d` of the mean. Followed back from the query,

    log odds = those at the middle + sum(weight * u) over the factors' entries + sum(weight * rest) over the steps'

where an entry's weight is its posterior if the query holds, less that if it does not. So every row's effect is exact to
first order. Effects that cancel do so here too, which is where the relaxation is weakest.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.credal.problem import Problem, Region, gathered, spread
from pdr_lp.bayes.elimination import Array, Step, log
from pdr_lp.bayes.ordering import Scope
from pdr_lp.budget import tick

MAX_WORK = 2**23
_MAX_DENSE = 2**16  # The entries of a step's result times those of an operand, up to which their map is written out.
_MAX_UNKNOWNS = 128
_AFFORDABLE = 2**20
_MAX_SPREAD = 30.0


class Expanded(NamedTuple):
    """A bound on the log odds. For each table, what each vertex adds to it, and each row's part in the remainder."""

    bound: float
    surcharges: dict[int, Array]
    blame: dict[int, Array]


def is_expandable(problem: Problem, region: Region) -> bool:
    """An entry that may or may not be zero has no bounded logarithm."""
    return problem.plan.work <= MAX_WORK and all(
        not rows.merged and ((rows.ends[0] > 0) | (rows.ends[1] == 0)).all() for rows in region.values()
    )


class _Summed(NamedTuple):
    """A step over `scope`, whose last variables are summed out: each product's share, and the bounds `d` and `rest`."""

    scope: Scope
    shares: Array
    spreads: Array
    rests: Array


def lowest(problem: Problem, region: Region, sign: int) -> Expanded:
    """A bound below `sign` times the log odds at the vertices of this region."""
    logs, radii = [], []
    for slot, centre in enumerate(problem.centres):
        ends = region[slot].ends.reshape(2, *centre.shape) if slot in region else np.array([centre, centre])
        low, high = log(ends)
        logs.append(np.asarray((low + high) / 2))
        radii.append(np.subtract(high, logs[-1], out=np.zeros(centre.shape), where=high > low))
    steps, forms = [], [_Form(m, np.empty((0, *m.shape)), r) for m, r in zip(logs, radii, strict=True)]
    for left, right, step in problem.plan.steps:
        tick()
        summed, form = _summed(step, forms[left], forms[right])
        steps.append(summed)
        forms.append(form)
        logs.append(form.middle)
    if logs[-1].min() == -np.inf or max(each.spreads.max() for each in steps) >= _MAX_SPREAD:
        return Expanded(-np.inf, {}, {})
    bound = sign * float(logs[-1][0] - logs[-1][1])
    # The weights, and how much of the remainder is owed to each entry's radius.
    weights = {len(logs) - 1: np.array([[sign, -sign], [0.0, 0.0]])}
    for slot, (left, right, step) in reversed(list(enumerate(problem.plan.steps, len(problem.factors)))):
        scope, shares, spreads, rests = steps.pop()
        pair = weights.pop(slot)
        against = np.maximum(-pair[0], 0)
        bound += float((pair[0] * rests).sum() / 2 - (abs(pair[0]) * rests).sum() / 2)
        joint = spread(pair, step.scope, scope) * shares
        joint[1] = 0.7 * joint[1] + spread(against, step.scope, scope) * shares * spreads * (1 - shares)
        weights[left], weights[right] = gathered(joint, scope, step.left), gathered(joint, scope, step.right)
    surcharges, blame = {}, {}
    for slot, rows in region.items():
        shape = (len(rows.counts), 1, -1)
        weight, middle = weights[slot][0].reshape(shape), logs[slot].reshape(shape)
        moves = np.subtract(log(rows.vertices), middle, out=np.zeros(rows.vertices.shape), where=rows.vertices > 0)
        effects = (weight * moves).sum(-1)
        for _, unlisted in rows.unlisted:
            effects[unlisted] = -(abs(weight) * radii[slot].reshape(shape)).sum(-1)[unlisted]
        least = effects.min(1, keepdims=True)
        bound += float(least.sum())
        surcharges[slot] = effects - least
        blame[slot] = (weights[slot][1] * radii[slot]).reshape(shape).sum((1, 2))
    return Expanded(bound, surcharges, blame)


class _Form(NamedTuple):
    """An affine form for each entry of a table: its logarithm is `middle + slopes @ unknowns`, give or take `radius`.

    The unknowns lie from -1 to 1, and belong to this table alone. A shift that all entries share is left out.
    """

    middle: Array
    slopes: Array
    radius: Array

    def with_unknowns(self, most: int) -> _Form:
        """Has at most so many unknowns: of those that it had and one for each radius, the ones that matter most."""
        slopes, radius = self.slopes.reshape(len(self.slopes), self.radius.size), self.radius.ravel().copy()
        sizes = np.concatenate([abs(slopes).sum(1), radius])
        chosen = np.zeros(len(sizes), bool)
        chosen[sizes.argsort()[::-1][:most]] = True
        chosen &= sizes > 0
        old, new = chosen[: len(slopes)], chosen[len(slopes) :].nonzero()[0]
        added = np.zeros((len(new), len(radius)))
        added[np.arange(len(new)), new], radius[new] = radius[new], 0
        radius += abs(slopes[~old]).sum(0)
        slopes = np.concatenate([slopes[old], added])
        return _Form(self.middle, slopes.reshape(len(slopes), *self.radius.shape), radius.reshape(self.radius.shape))


def _summed(step: Step, left: _Form, right: _Form) -> tuple[_Summed, _Form]:
    scope = tuple(dict.fromkeys(step.scope + step.left))
    axes = tuple(range(len(step.scope) - len(scope), 0))
    most = min(_MAX_UNKNOWNS, _AFFORDABLE // step.work)
    one, other = (
        _Form(*[spread(part, own, scope) for part in form.with_unknowns(most)])
        for form, own in ((left, step.left), (right, step.right))
    )
    products, radius = one.middle + other.middle, one.radius + other.radius
    slopes = np.empty((len(one.slopes) + len(other.slopes), *products.shape))
    slopes[: len(one.slopes)], slopes[len(one.slopes) :] = one.slopes, other.slopes
    top = np.maximum(products.max(axes, keepdims=True), -1e300)
    shares = np.exp(products - top)
    total = shares.sum(axes, keepdims=True)
    shares /= np.maximum(total, 1)
    mean_slopes, mean = (slopes * shares).sum(axes, keepdims=True), (radius * shares).sum(axes, keepdims=True)
    spreads = np.minimum(abs(slopes - mean_slopes).sum(0) + mean + radius * (1 - 2 * shares), _MAX_SPREAD)
    rests = np.asarray(np.log1p((shares * (np.expm1(spreads) - spreads)).sum(axes)))
    slopes = mean_slopes.reshape(len(slopes), rests.size)
    alive = (total > 0).ravel()
    slopes = (slopes - (slopes @ alive / max(1, alive.sum()))[:, None]) * alive
    result = _Form(
        (log(total) + top).reshape(rests.shape),
        slopes.reshape(len(slopes), *rests.shape),
        mean.reshape(rests.shape) + rests / 2,
    )
    return _Summed(scope, shares, spreads, rests), result
