"""The posterior of one formula."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias, cast

import numpy as np

from pdr_lp.bayes.buckets import bucket_share
from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.credal.bounds import bounded_odds, complement
from pdr_lp.bayes.credal.problem import listing
from pdr_lp.bayes.credal.revision import mixed, revised_bounds
from pdr_lp.bayes.elimination import log_shares
from pdr_lp.bayes.formulas import COMPOUND, Formula, operands
from pdr_lp.bayes.jeffrey import Partition, Uncertain
from pdr_lp.bayes.network import Network
from pdr_lp.floats import BELOW_ONE

Answer: TypeAlias = tuple[float, float] | str

IMPOSSIBLE_EVIDENCE = "impossible_evidence"
IMPOSSIBLE_CONDITION = "impossible_condition"

_CHUNK = 2**14
_LONG_JUNCTION = 6
ROUGH_COMPLEMENT = 1e-4  # Below this, one minus a probability has lost too many digits.


def posterior(
    network: Network, query: Formula, evidence: Formula = "true", condition: Formula = "true", uncertain: Uncertain = ()
) -> Answer:
    """The lower and upper probability of `query | condition`, given the evidence, or the reason why there is none.

    `uncertain` holds (formula, lower, upper), all about one variable. The bounds differ only if it, or a row that
    bears on the query, has an interval. They are an `Enclosure` unless they are tight.
    """
    if uncertain:
        return _revised(network, query, evidence, condition, Partition(network, uncertain))
    if condition == "true":
        return _conditioned(network, query, evidence) or IMPOSSIBLE_EVIDENCE
    if bounds := _conditioned(network, query, ("and", [evidence, condition])):
        return bounds
    return IMPOSSIBLE_CONDITION if _conditioned(network, "true", evidence) else IMPOSSIBLE_EVIDENCE


def bounded_marginals(network: Network, evidence: Formula, uncertain: Uncertain) -> list[tuple[float, float]] | str:
    """Each atom's own posterior, as each has its own extreme networks. A question's splits are left out."""
    answers: list[tuple[float, float]] = []
    for atom in range(1, network.first_atom[len(network.sizes) - len(network.owners)]):
        variable, state = network.locate(atom)
        if state and network.sizes[variable] == 2 and 1 - answers[-1][1] > ROUGH_COMPLEMENT:
            answers.append(complement(answers[-1]))
        elif isinstance(answer := posterior(network, atom, evidence, uncertain=uncertain), str):
            return answer
        else:
            answers.append(answer)
    return answers


def _conditioned(network: Network, query: Formula, evidence: Formula) -> tuple[float, float] | None:
    compiled = isinstance(query, int) and network.compiled(evidence)
    if compiled and (quick := compiled[0].share(cast(int, query), compiled[1])) is not None:
        return quick, quick
    if isinstance(query, COMPOUND) and (whole := _junction_share(network, query, evidence)) is not None:
        return whole, whole
    circuit = Circuit(network, evidence, query)
    keep = (circuit.output(query),)
    bearing, doubtful = circuit.relevant(keep)
    if varying := circuit.rows.keys() & bearing:
        odds = bounded_odds(listing(circuit, bearing + doubtful, varying, keep))
        return odds.answer() if odds else None
    scopes, tables = circuit.factors(bearing + doubtful)
    share = bucket_share(scopes, tables, *keep)
    if share is None:
        share = network.plan(scopes, tables, keep).shares(tables).item(0)
    return (share, share) if share >= 0 else None


def _junction_share(network: Network, query: tuple[str, Sequence[Formula]], evidence: Formula) -> float | None:
    """The probability of a long conjunction or disjunction, or None if the general way must find it.

    That all operands are true, or all false, is a ratio of two totals, and needs no chain of gates to widen the plan.
    """
    if query[0] not in ("and", "or") or len(parts := operands(query)) < _LONG_JUNCTION:
        return None
    circuit = Circuit(network, evidence, query)
    outputs = [circuit.output(part) for part in parts]
    bearing, doubtful = circuit.relevant(outputs)
    if not circuit.rows.keys().isdisjoint(bearing):
        return None
    scopes, tables = circuit.factors(bearing + doubtful)
    count, state = len(outputs), int(query[0] == "or")
    scopes[:count] = [scope[:-1] for scope in scopes[:count]]
    met = [table[..., state] for table in tables[:count]] + tables[count:]
    free = [table.sum(-1) for table in tables[:count]] + tables[count:]
    plan = network.plan(scopes, met, ())
    if (total := float(plan.logs(free))) == -math.inf:
        return None
    share = min(1.0, math.exp(float(plan.logs(met)) - total))
    if 1 - share < ROUGH_COMPLEMENT:
        return None
    return min(1 - share, BELOW_ONE) if state and share else abs(state - share)


def _revised(network: Network, query: Formula, evidence: Formula, condition: Formula, partition: Partition) -> Answer:
    circuit = Circuit(network, evidence, ("and", [query, condition, *partition.cells]))
    keep = (circuit.gate((partition.variable,), partition.members), circuit.output(condition), circuit.output(query))
    bearing, doubtful = circuit.relevant(keep)
    scopes, tables = circuit.factors(bearing + doubtful)
    logs = network.plan(scopes, tables, keep).logs(tables)
    weights = partition.weights((logs.max(axis=(1, 2)) > -np.inf).tolist())
    if weights is None:
        return IMPOSSIBLE_EVIDENCE
    if varying := _varying(circuit, partition, keep[1:]):
        cells_vary = not varying.isdisjoint(circuit.ancestors([*circuit.fixed, partition.variable]))
        listed = listing(circuit, bearing + doubtful, varying, keep)
        return revised_bounds(listed, logs, weights, cells_vary) or IMPOSSIBLE_CONDITION
    shares = np.concatenate(
        [log_shares(mixed(logs, weights[at : at + _CHUNK])) for at in range(0, len(weights), _CHUNK)]
    )
    shares = shares[~np.isnan(shares[:, 0]), 0]
    return (float(shares.min()), float(shares.max())) if len(shares) else IMPOSSIBLE_CONDITION


def _varying(circuit: Circuit, partition: Partition, outputs: tuple[int, ...]) -> set[int]:
    """The interval tables that matter within a cell."""
    given = [*circuit.fixed, partition.variable]
    cut = given if partition.separates_states else given[:-1]
    return circuit.rows.keys() & circuit.connected(outputs, circuit.ancestors([*outputs, *given]), cut)
