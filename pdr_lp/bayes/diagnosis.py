"""The likeliest explanation, and the best thing to observe next."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdr_lp.bayes.circuit import OPEN_ROWS, Circuit
from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.formulas import Formula
from pdr_lp.bayes.inference import posterior
from pdr_lp.bayes.jeffrey import Partition, Uncertain
from pdr_lp.bayes.most_probable import best_assignments
from pdr_lp.bayes.network import Network
from pdr_lp.bayes.propagation import point_marginals
from pdr_lp.errors import InputError
from pdr_lp.exact import printable

_LEAST_LOG = -700
_NO_BITS = 1e-24


def explanations(
    network: Network, chosen: Sequence[int], certain: Sequence[Formula], uncertain: Uncertain, top: int
) -> list[tuple[list[int], float | Fraction]] | None:
    """The best states of `chosen`, and their posteriors, as fractions where floats underflow. None if impossible."""
    if (evidence := _with_reports(network, certain, uncertain)) is None:
        return None
    circuit = Circuit(network, evidence, ("and", [network.first_atom[variable] for variable in chosen]))
    if has_intervals(circuit, uncertain):
        raise _not_a_point_network(circuit)
    if (total := _log_evidence(circuit, evidence)) == -math.inf:
        return None
    return [(states, _probability(score - total)) for states, score in best_assignments(circuit, chosen, top)]


def _not_a_point_network(circuit: Circuit) -> InputError:
    variables = circuit.network.variables
    wide_gates = {gate for gate in circuit.rows if gate >= len(variables)}
    wide = (n for n in range(len(variables)) if n in circuit.rows or wide_gates.intersection(circuit.scopes[n]))
    number = next(wide, None)
    cause = "the most probable values need a point network, but {} has intervals"
    hint = "ask for the marginals, or for the bounds of one explanation"
    if number in circuit.network.rules or number in circuit.network.owners:
        hint += f". {OPEN_ROWS}"
    return InputError(cause.format("the evidence" if number is None else variables[number].name), hint=hint)


def has_intervals(circuit: Circuit, uncertain: Uncertain) -> bool:
    return bool(circuit.rows) or any(lower != upper for _, lower, upper in uncertain)


def cell_weights(
    network: Network, evidence: Formula, uncertain: Uncertain
) -> list[tuple[Formula, float, float]] | None:
    """Each possible cell of uncertain evidence, with its posterior and the central weight that replaces it."""
    partition = Partition(network, uncertain)
    shares = [_share(network, cell, evidence) for cell in partition.cells]
    if (weights := partition.weights([share > 0 for share in shares])) is None:
        return None
    return [each for each in zip(partition.cells, shares, weights.mean(0).tolist(), strict=True) if each[1]]


def _share(network: Network, formula: Formula, evidence: Formula) -> float:
    answer = posterior(network.member(0, 0), formula, evidence)
    return 0.0 if isinstance(answer, str) else answer[0]


def _with_reports(network: Network, certain: Sequence[Formula], uncertain: Uncertain) -> Formula | None:
    """Evidence that has reports in place of the uncertain evidence, and leads to the same distribution."""
    if not uncertain:
        return "and", certain
    if (cells := cell_weights(network, ("and", certain), uncertain)) is None:
        return None
    ratios = [(cell, Fraction(weight) / Fraction(share)) for cell, share, weight in cells]
    reports: list[Any] = [["likelihood", [cell], ratio, ratio] for cell, ratio in ratios]
    return "and", [*certain, *reports]


def _log_evidence(circuit: Circuit, evidence: Formula) -> float:
    if (compiled := circuit.network.compiled(evidence)) and (total := compiled[0].total(compiled[1])):
        return math.log(total)
    scopes, tables = circuit.factors(circuit.ancestors(circuit.fixed))
    return float(circuit.network.plan(scopes, tables, ()).logs(tables)) if tables else 0.0


def _probability(logarithm: float) -> float | Fraction:
    if logarithm > _LEAST_LOG:
        return math.exp(min(logarithm, 0))
    halvings = int(-logarithm / math.log(2))
    return printable(Fraction(math.exp(logarithm + halvings * math.log(2))) / 2**halvings)


def informative_tests(
    network: Network,
    outcomes: Sequence[Formula],
    condition: Formula,
    among: Sequence[int] | None,
    certain: Sequence[Formula],
    uncertain: Uncertain,
) -> tuple[list[tuple[int, float]], bool] | None:
    """Variables with their bits of mutual information with the query, best first, and whether intervals were centred.

    The query's `outcomes` exclude each other and cover every case. Without `among`, the variables are those that are
    neither known nor part of the query. None if the evidence is impossible.
    """
    if (evidence := _with_reports(network, certain, uncertain)) is None:
        return None
    evidence = ("and", [evidence, condition])
    circuit, central = Circuit(network, evidence), network.member(0, 0)
    weighted = [(weight, outcome) for outcome in outcomes if (weight := _share(central, outcome, evidence))]
    if not weighted:
        return None
    within = np.array([point_marginals(central, ("and", [evidence, outcome])) for _, outcome in weighted])
    bits = _mutual_information(network.first_atom, np.array([weight for weight, _ in weighted]), within)
    if among is None:
        asked = network.mentioned(("and", outcomes))
        known = {*circuit.fixed, *asked, *[network.tables[v].parents[0] for v in asked if v in network.owners]}
        among = [v for v in range(len(network.sizes)) if v not in known and v not in network.owners]
    variables = np.array(among, int)
    variables = variables[ranked(bits[variables], variables)]
    return list(zip(variables.tolist(), bits[variables].tolist(), strict=True)), has_intervals(circuit, uncertain)


def ranked(sizes: Array, numbers: NDArray[np.int_]) -> NDArray[np.intp]:
    """The order with the largest size first. Sizes that differ only by rounding go by their numbers."""
    mantissas, exponents = np.frexp(sizes)
    return np.lexsort((numbers, -np.ldexp(np.round(mantissas * 2**40) / 2**40, exponents)))


def _mutual_information(first_atom: Sequence[int], weights: Array, within: Array) -> Array:
    """Bits for each variable. `within` has the posteriors of all atoms for each outcome, and `weights` its own."""
    overall = np.einsum("i,ij->j", weights, within)
    # With terms added that sum to 0, none is negative, so a weak link is not lost in cancellation.
    excess = within / np.where(overall > 0, overall, 1) - 1
    terms = within * np.log1p(np.where(excess > -1, excess, 0)) - overall * excess
    bits: Array = np.add.reduceat(np.einsum("i,ij->j", weights, terms), np.array(first_atom[:-1]) - 1) / math.log(2)
    return np.where(bits > _NO_BITS, bits, 0.0)
