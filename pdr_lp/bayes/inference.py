"""The posterior of one formula."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.elimination import Array, log
from pdr_lp.bayes.formulas import Formula
from pdr_lp.bayes.intervals import extreme_networks
from pdr_lp.bayes.jeffrey import Partition, Uncertain
from pdr_lp.bayes.network import Network
from pdr_lp.bayes.sweep import swept_share
from pdr_lp.budget import tick
from pdr_lp.errors import InputError

Answer: TypeAlias = tuple[float, float] | str

IMPOSSIBLE_EVIDENCE = "impossible_evidence"
IMPOSSIBLE_CONDITION = "impossible_condition"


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
    circuit = Circuit(network, evidence)
    keep = (circuit.output(query),)
    bearing, doubtful = circuit.relevant(keep)
    if varying := network.imprecise.intersection(bearing):
        extremes = extreme_networks(circuit, bearing + doubtful, varying, keep)
        return _hull(plan.shares(tables)[..., 0] for plan, tables in extremes)
    scopes, tables = circuit.factors(bearing + doubtful)
    share = swept_share(scopes, tables, *keep)
    if share is None:
        share = network.plan(scopes, tables, keep).shares(tables).item(0)
    return (share, share) if share >= 0 else None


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
    extremes = extreme_networks(circuit, bearing + doubtful, varying, keep, len(weights))
    mixtures = (_mixtures(plan.logs(tables)[..., possible, :, :], weights) for plan, tables in extremes)
    return _hull(share for shares in mixtures for share in shares) or IMPOSSIBLE_CONDITION


def _varying(circuit: Circuit, partition: Partition, outputs: tuple[int, ...]) -> set[int]:
    """The interval tables that matter within a cell.

    None may move the probability of a cell: the answer would be a sum of ratios, whose extremes need not be vertices.
    """
    given = [*circuit.fixed, partition.variable]
    cut = given if partition.separates_states else given[:-1]
    varying = circuit.network.imprecise.intersection(
        circuit.connected(outputs, circuit.ancestors([*outputs, *given]), cut)
    )
    if upstream := varying.intersection(circuit.ancestors(given)):
        raise InputError(
            f"uncertain evidence has no exact answer here, as the rows of"
            f" {circuit.network.variables[min(upstream)].name} hold intervals that bear on the evidence",
            hint="make the evidence certain, or give these rows single probabilities",
        )
    return varying


def _mixtures(logs: Array, weights: Array) -> Iterator[Array]:
    """The query's probability for each row of weights. The last axes of `logs` are cell, condition and query."""
    cells = np.logaddexp.reduce(np.logaddexp.reduce(logs, axis=-1), axis=-1)
    within = logs[..., 0, :] - cells[..., None]
    for row in log(weights):
        tick()
        mixed = np.logaddexp.reduce(within + row[:, None], axis=-2)
        with np.errstate(invalid="ignore"):
            share = np.exp(mixed[..., 0] - np.logaddexp.reduce(mixed, axis=-1))
        yield share
