"""The posterior of one formula."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from pdr_lp.bayes.bisection import searched_bounds
from pdr_lp.bayes.buckets import bucket_share
from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.elimination import Array, log, log_shares
from pdr_lp.bayes.formulas import COMPOUND, Formula, operands
from pdr_lp.bayes.intervals import extreme_networks
from pdr_lp.bayes.jeffrey import Partition, Uncertain
from pdr_lp.bayes.network import Network
from pdr_lp.budget import tick
from pdr_lp.floats import BELOW_ONE

Answer: TypeAlias = tuple[float, float] | str

IMPOSSIBLE_EVIDENCE = "impossible_evidence"
IMPOSSIBLE_CONDITION = "impossible_condition"

_LONG_JUNCTION = 6
ROUGH_COMPLEMENT = 1e-4  # Below this, one minus a probability has lost too many digits.


def posterior(
    network: Network, query: Formula, evidence: Formula = "true", condition: Formula = "true", uncertain: Uncertain = ()
) -> Answer:
    """The lower and upper probability of `query | condition`, given the evidence, or the reason why there is none.

    `uncertain` holds (formula, lower, upper), all about one variable. The bounds differ only if it, or a row that
    bears on the query, has an interval.
    """
    if uncertain:
        return _revised(network, query, evidence, condition, Partition(network, uncertain))
    if condition == "true":
        return _conditioned(network, query, evidence) or IMPOSSIBLE_EVIDENCE
    if bounds := _conditioned(network, query, ("and", [evidence, condition])):
        return bounds
    return IMPOSSIBLE_CONDITION if _conditioned(network, "true", evidence) else IMPOSSIBLE_EVIDENCE


def _conditioned(network: Network, query: Formula, evidence: Formula) -> tuple[float, float] | None:
    if isinstance(query, COMPOUND) and (whole := _junction_share(network, query, evidence)) is not None:
        return whole, whole
    circuit = Circuit(network, evidence)
    keep = (circuit.output(query),)
    bearing, doubtful = circuit.relevant(keep)
    if varying := network.imprecise.intersection(bearing):
        extremes = extreme_networks(circuit, bearing + doubtful, varying, keep)
        return _hull(plan.shares(tables)[..., 0] for plan, tables in extremes)
    scopes, tables = circuit.factors(bearing + doubtful)
    share = bucket_share(scopes, tables, *keep)
    if share is None:
        share = network.plan(scopes, tables, keep).shares(tables).item(0)
    return (share, share) if share >= 0 else None


def _junction_share(network: Network, query: tuple[str, Sequence[Formula]], evidence: Formula) -> float | None:
    """The probability of a long conjunction or disjunction, or None if the general way must find it.

    That all operands are true, or all false, is a ratio of two totals, and needs no chain of gates to widen the plan.
    """
    if network.imprecise or query[0] not in ("and", "or") or len(parts := operands(query)) < _LONG_JUNCTION:
        return None
    circuit = Circuit(network, evidence)
    outputs = [circuit.output(part) for part in parts]
    bearing, doubtful = circuit.relevant(outputs)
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


def _hull(shares: Iterable[Array]) -> tuple[float, float] | None:
    """The least and the greatest entry. NaN stands for a network that is left out."""
    lower, upper = np.inf, -np.inf
    for part in shares:
        lower = np.fmin.reduce(part, axis=None, initial=lower)
        upper = np.fmax.reduce(part, axis=None, initial=upper)
    return (float(lower), float(upper)) if lower <= upper else None


def _revised(network: Network, query: Formula, evidence: Formula, condition: Formula, partition: Partition) -> Answer:
    circuit = Circuit(network, evidence)
    keep = (circuit.gate((partition.variable,), partition.members), circuit.output(condition), circuit.output(query))
    bearing, doubtful = circuit.relevant(keep)
    scopes, tables = circuit.factors(bearing + doubtful)
    possible = (network.plan(scopes, tables, keep).logs(tables).max(axis=(1, 2)) > -np.inf).tolist()
    weights = partition.weights(possible)
    if weights is None:
        return IMPOSSIBLE_EVIDENCE
    varying = _varying(circuit, partition, keep[1:])
    if varying.intersection(circuit.ancestors([*circuit.fixed, partition.variable])):
        return searched_bounds(circuit, bearing + doubtful, varying, keep, possible, weights) or IMPOSSIBLE_CONDITION
    extremes = extreme_networks(circuit, bearing + doubtful, varying, keep, len(weights))
    mixtures = (_mixtures(plan.logs(tables)[..., possible, :, :], weights) for plan, tables in extremes)
    return _hull(share for shares in mixtures for share in shares) or IMPOSSIBLE_CONDITION


def _varying(circuit: Circuit, partition: Partition, outputs: tuple[int, ...]) -> set[int]:
    """The interval tables that matter within a cell."""
    given = [*circuit.fixed, partition.variable]
    cut = given if partition.separates_states else given[:-1]
    return circuit.network.imprecise.intersection(
        circuit.connected(outputs, circuit.ancestors([*outputs, *given]), cut)
    )


def _mixtures(logs: Array, weights: Array) -> Iterator[Array]:
    """The query's probability for each row of weights. The last axes of `logs` are cell, condition and query."""
    cells = np.logaddexp.reduce(np.logaddexp.reduce(logs, axis=-1), axis=-1)
    within = logs[..., 0, :] - np.expand_dims(cells, -1)
    for row in log(weights):
        tick()
        mixed = np.logaddexp.reduce(within + row[:, None], axis=-2)
        yield log_shares(mixed)[..., 0]
