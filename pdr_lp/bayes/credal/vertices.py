"""Exact bounds, by eliminating with every choice of vertices side by side.

A joint probability is linear in each row, so the ratio of two is extreme at vertices. The choices multiply at each
step. But a table of two entries matters only by their ratio, so there the two extreme choices stand for all the rest.
That makes chains and trees of two-valued variables cheap at any size (as in Fagiuoli and Zaffalon's 2U), and shrinks
such parts of any other network to one factor.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from pdr_lp.bayes.credal.problem import Factor, Problem, Region, log_odds
from pdr_lp.bayes.elimination import CASE, Array, Step, log, log_shares
from pdr_lp.bayes.row_sets import RowSets
from pdr_lp.budget import tick

_MOST_WORK = 15  # For one step, as a power of 2.
_ALWAYS = 2  # This many choices are affordable however large the tables are, likewise.
_MOST_ODDS = 200.0  # A part with longer odds, as a logarithm, is not made a factor, as that could underflow.
_LEFT, _RIGHT = CASE - 1, CASE - 2


def _affordable(problem: Problem, region: Region) -> list[bool]:
    """For each slot of the plan, whether all the choices for its table can be listed."""
    plan = problem.plan
    choices = [region[slot].log_combinations if slot in region else 0 for slot in range(len(problem.factors))]
    for slot, (left, right, step) in enumerate(plan.steps, len(choices)):
        both = choices[left] + choices[right]
        if both > max(_ALWAYS, _MOST_WORK - math.log2(step.work)):
            both = math.inf
        choices.append(min(both, 1) if plan.sizes[slot] <= 2 and both < math.inf else both)
    return [count < math.inf for count in choices]


def _extremes(logs: Array) -> Array:
    """Of tables with at most two entries, those with the least and the greatest ratio. Zeros stay if nothing does."""
    flat = logs.reshape(len(logs), -1)
    tops = flat.max(1)
    alive = (tops > -np.inf).nonzero()[0]
    if not len(alive):
        return logs[:1]
    odds = log_odds(flat[alive][:, [0, -1]])
    chosen = alive[list({int(odds.argmin()), int(odds.argmax())})]
    scaled: Array = flat[chosen] - tops[chosen, None]
    return scaled.reshape(len(chosen), *logs.shape[1:])


def _choices(problem: Problem, region: Region, slots: Iterable[int], prune: bool = True) -> Array:
    """The logarithms of the last slot's table under each choice. `slots` are all that it is made from, in order."""
    count, tables = len(problem.factors), {}
    for slot in slots:
        tick()
        if slot < count:
            centre = problem.centres[slot]
            tables[slot] = log(region[slot].combinations() if slot in region else centre).reshape(-1, *centre.shape)
            continue
        left, right, step = problem.plan.steps[slot - count]
        one, other = tables.pop(left), tables.pop(right)
        sizes = {v: problem.sizes[v] for v in step.left + step.right} | {_LEFT: len(one), _RIGHT: len(other)}
        both = Step((_LEFT, *step.left), (_RIGHT, *step.right), (_LEFT, _RIGHT, *step.scope), sizes)
        logs = both.multiply_logs(one, other)
        logs = logs.reshape(-1, *logs.shape[2:])
        tables[slot] = _extremes(logs) if prune and logs[0].size <= 2 else logs
    return tables.popitem()[1]


def exact_odds(problem: Problem, region: Region) -> tuple[float, float] | None:
    """The least and greatest log odds, or None if that takes too long. They cross if the evidence is impossible."""
    affordable = _affordable(problem, region)
    if not affordable[-1]:
        return None
    odds = log_odds(_choices(problem, region, range(len(affordable))))
    return float(np.fmin.reduce(odds, initial=np.inf)), float(np.fmax.reduce(odds, initial=-np.inf))


def reduced(problem: Problem) -> Problem:
    """An equivalent problem, with one factor for each part that meets the rest in one two-valued variable."""
    plan, count = problem.plan, len(problem.factors)
    affordable, parts = _affordable(problem, problem.region), []
    waiting = [len(affordable) - 1]
    while waiting:
        slot = waiting.pop()
        if slot < count:
            parts.append(problem.factors[slot])
        elif affordable[slot] and plan.sizes[slot] == 2 and (factor := _merged(problem, slot)):
            parts.append(factor)
        else:
            waiting += plan.steps[slot - count][:2]
    return problem if len(parts) == count else Problem(problem.network, parts, problem.keep)


def _merged(problem: Problem, top: int) -> Factor | None:
    count, slots = len(problem.factors), [top]
    for slot in slots:
        slots += problem.plan.steps[slot - count][:2] if slot >= count else ()
    scope = problem.plan.steps[top - count][2].scope
    if len(scope) != 1 or scope == problem.keep or sum(slot in problem.region for slot in slots) < 2:
        return None
    logs = _choices(problem, problem.region, sorted(slots))[[0, -1]]
    if logs.min(where=logs > -np.inf, initial=0) < -_MOST_ODDS or logs.max() == -np.inf:
        return None
    ends = log_shares(logs)
    own = (problem.factors[slot] for slot in slots if slot < count)
    if any(factor.has_head and factor.scope[-1:] == scope for factor in own):
        return Factor(scope, ends.mean(0), True, RowSets.between(ends[None]))
    # As a likelihood, one entry is held still, unless each is zero at one end.
    if (least := ends.min(0)).any():
        ends = ends / ends[:, least.argmax(), None]
        ends /= ends.max()
    return Factor(scope, ends.mean(0), False, RowSets.between(ends.T[..., None]))


def corner_logs(problem: Problem) -> Array:
    """The logarithm of the result, with an axis for the vertices of each row that varies before those of `keep`."""
    count = len(problem.factors)
    axes = [
        [n for n in problem.region[s].counts.tolist() if n > 1] if s in problem.region else [] for s in range(count)
    ]
    for left, right, _ in problem.plan.steps:
        axes.append(axes[left] + axes[right])
    logs = _choices(problem, problem.region, range(len(axes)), prune=False)
    scope = problem.plan.steps[-1][2].scope
    logs = logs.transpose(0, *[1 + scope.index(variable) for variable in problem.keep])
    return logs.reshape(*axes[-1], *logs.shape[1:])
