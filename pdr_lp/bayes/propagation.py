"""All marginals at once.

One pass up and down a plan gives the marginals of all its variables. But a childless variable ties its parents
together only for its own marginal, so a dense network is cheaper in parts, each with the ancestors of a few of them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.elimination import Array, Plan
from pdr_lp.bayes.formulas import Formula
from pdr_lp.bayes.inference import IMPOSSIBLE_EVIDENCE, posterior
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
    if network.imprecise:
        answers = []
        for atom in range(1, network.first_atom[-1]):
            answer = posterior(network, atom, evidence, uncertain=uncertain)
            if isinstance(answer, str):
                return answer
            answers.append(answer)
        return answers
    if not uncertain:
        shares = _precise(network, evidence)
        return IMPOSSIBLE_EVIDENCE if shares is None else [(share, share) for share in shares.tolist()]
    partition = Partition(network, uncertain)
    within = [_precise(network, ("and", [evidence, cell])) for cell in partition.cells]
    weights = partition.weights([shares is not None for shares in within])
    if weights is None:
        return IMPOSSIBLE_EVIDENCE
    mixed = (weights @ atom for atom in np.array([shares for shares in within if shares is not None]).T)
    return [(min(1.0, float(shares.min())), min(1.0, float(shares.max()))) for shares in mixed]


class _Part(NamedTuple):
    members: list[int]
    tables: list[Array]
    plan: Plan

    @property
    def cost(self) -> int:
        return self.plan.work + _STEP_OVERHEAD * len(self.plan.steps)


def _precise(network: Network, evidence: Formula) -> Array | None:
    circuit = Circuit(network, evidence)
    users = circuit.ancestors(range(len(circuit.scopes)))
    leaves = [v for v in range(len(network.sizes)) if users[v] == [v] and v not in circuit.fixed]
    found = {
        v: (np.arange(size) == circuit.fixed[v]) * 1.0 for v, size in enumerate(network.sizes) if v in circuit.fixed
    }
    for members, tables, plan in _parts(circuit, leaves, _part(circuit, []).plan.work):
        wanted = {v: slot for slot, v in enumerate(members) if v < len(network.sizes) and v not in found}
        shares = plan.marginals(tables, wanted)
        if shares is None:
            return None
        found |= shares
    return np.concatenate([np.empty(0), *[found[variable] for variable in range(len(network.sizes))]])


def _part(circuit: Circuit, leaves: list[int]) -> _Part:
    tick()
    members = list(circuit.ancestors([*leaves, *circuit.fixed]))
    scopes, tables = circuit.factors(members)
    # Tables of ones give each leaf the second table that a plan needs, and an empty plan its total.
    scopes += [(), *[(leaf,) for leaf in leaves]]
    tables += [np.ones(()), *[np.ones(circuit.network.sizes[leaf]) for leaf in leaves]]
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
