"""All marginals at once.

One pass up and down a plan gives the marginals of all its variables. But a childless variable ties its parents
together only for its own marginal, so a dense network is cheaper in parts, each with the ancestors of a few of them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.elimination import Array, Plan, normalised
from pdr_lp.bayes.formulas import Formula, Truth
from pdr_lp.bayes.inference import IMPOSSIBLE_EVIDENCE, bounded_marginals
from pdr_lp.bayes.jeffrey import Partition, Uncertain
from pdr_lp.bayes.network import Network
from pdr_lp.bayes.ordering import too_large
from pdr_lp.budget import tick
from pdr_lp.errors import LimitExceeded

_STEP_OVERHEAD = 8_000  # What planning and calling one step costs, in multiplications.


def marginals(
    network: Network, evidence: Formula = "true", uncertain: Uncertain = ()
) -> list[tuple[float, float]] | str:
    """The lower and upper posterior of every atom, in order, or IMPOSSIBLE_EVIDENCE."""
    if network.imprecise and Circuit(network, evidence).rows:
        return bounded_marginals(network, evidence, uncertain)
    if not uncertain:
        shares = point_marginals(network, evidence)
        return IMPOSSIBLE_EVIDENCE if shares is None else [(share, share) for share in shares.tolist()]
    partition = Partition(network, uncertain)
    within = [point_marginals(network, ("and", [evidence, cell])) for cell in partition.cells]
    possible = [shares is not None for shares in within]
    weights = partition.weights(possible)
    if weights is None:
        return IMPOSSIBLE_EVIDENCE
    weights, atoms = weights[:, possible], np.array([shares for shares in within if shares is not None]).T
    mixed = (normalised(weights @ np.stack([atom, 1 - atom], axis=-1))[:, 0] for atom in atoms)
    return [(float(shares.min()), float(shares.max())) for shares in mixed]


class _Part(NamedTuple):
    members: list[int]
    tables: list[Array]
    plan: Plan

    @property
    def cost(self) -> int:
        return self.plan.work + _STEP_OVERHEAD * len(self.plan.steps)


def point_marginals(network: Network, evidence: Formula) -> Array | None:
    """The posterior of every atom, or None if the evidence is impossible. Intervals are taken at their centres."""
    if (compiled := network.compiled(evidence)) and (quick := compiled[0].shares(compiled[1])) is not None:
        return quick
    circuit, count = Circuit(network, evidence), len(network.sizes)
    users = circuit.ancestors(range(len(circuit.scopes)))
    leaves = [v for v in range(count) if users[v] == [v] and v not in circuit.fixed]
    alive = {}
    try:
        heavy = _part(circuit, []).plan.work > _STEP_OVERHEAD * len(users)
    except LimitExceeded:
        heavy = True
    if heavy:
        alive = _drop_dead_states(circuit, users)
        if not all(states.any() for states in alive.values()):
            return None
    shares = np.zeros(network.first_atom[-1] - 1)
    settled = {v: int(states.argmax()) for v, states in alive.items() if states.sum() == 1} | circuit.fixed
    shares[[network.first_atom[v] - 1 + state for v, state in settled.items() if v < count]] = 1
    waiting = set(range(count)).difference(settled)
    for members, tables, plan in _parts(circuit, leaves, _part(circuit, []).plan.work):
        found = plan.marginals(tables, {v: slot for slot, v in enumerate(members) if v in waiting})
        if found is None:
            return None
        waiting.difference_update(found)
        for v, marginal in found.items():
            shares[network.first_atom[v] - 1 : network.first_atom[v + 1] - 1][alive.get(v, ...)] = marginal
    return shares


def _drop_dead_states(circuit: Circuit, users: dict[int, list[int]]) -> dict[int, Truth]:
    """Cut from the tables each state that the evidence and the zeros of some table rule out. Returns what is left."""
    scopes, tables = circuit.factors(range(len(users)))
    alive = {v: np.ones(circuit.values[v].shape[-1], bool) for v in users}
    waiting = {v for v in users if scopes[v]}
    while waiting:
        tick()
        variable = waiting.pop()
        scope = scopes[variable]
        support = tables[variable][np.ix_(*[alive[member] for member in scope])] > 0
        for axis, member in enumerate(scope):
            left = support.any(axis=tuple(other for other in range(len(scope)) if other != axis))
            if not left.all():
                alive[member][alive[member].nonzero()] = left
                waiting.update(users[member])
    for variable, scope in enumerate(circuit.scopes):
        circuit.values[variable] = circuit.values[variable][np.ix_(*[alive[member] for member in scope])]
    return alive


def _part(circuit: Circuit, leaves: list[int]) -> _Part:
    tick()
    members = list(circuit.ancestors([*leaves, *circuit.fixed]))
    scopes, tables = circuit.factors(members)
    # Tables of ones give each leaf the second table that a plan needs, and an empty plan its total.
    scopes += [(), *[(leaf,) for leaf in leaves]]
    tables += [np.ones(()), *[np.ones(circuit.values[leaf].shape[-1]) for leaf in leaves]]
    if any(1 in table.shape for table in tables):
        scopes = [tuple(v for v in scope if circuit.values[v].shape[-1] > 1) for scope in scopes]
        tables = [table.squeeze() for table in tables]
    plan = circuit.network.plan(scopes, tables, ())
    if not plan.fits(kept=True):
        raise too_large()
    return _Part(members, tables, plan)


def _parts(circuit: Circuit, leaves: list[int], least_work: int) -> list[_Part]:
    """Parts that cover these leaves. Each part repeats `least_work` for the evidence."""
    try:
        whole = _part(circuit, leaves)
    except LimitExceeded:
        if len(leaves) < 2:
            raise
        whole = None
    if whole and (len(leaves) < 2 or whole.plan.work <= 2 * least_work + 2 * _STEP_OVERHEAD * len(whole.tables)):
        return [whole]
    middle = len(leaves) // 2
    halves = _parts(circuit, leaves[:middle], least_work) + _parts(circuit, leaves[middle:], least_work)
    return [whole] if whole and whole.cost <= sum(part.cost for part in halves) else halves
