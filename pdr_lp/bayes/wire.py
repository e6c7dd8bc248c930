"""What Prolog asks of a network. `prolog/pdr/network/wire.pl` describes the terms that pass."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

from pdr_lp.bayes.claims import Claim, Constraint
from pdr_lp.bayes.formulas import Formula, literals
from pdr_lp.bayes.inference import IMPOSSIBLE_EVIDENCE, Answer, posterior
from pdr_lp.bayes.influence import contradiction, influences
from pdr_lp.bayes.jeffrey import Uncertain
from pdr_lp.bayes.network import Network, Variable
from pdr_lp.bayes.propagation import marginals
from pdr_lp.bayes.rows import constraints, from_rows
from pdr_lp.floats import float_allowance

Evidence: TypeAlias = tuple[Sequence[Formula], Uncertain]


def build(variables: Iterable[Sequence[Any]], rows: Iterable[Sequence[Any]]) -> Network:
    return from_rows([Variable(*variable) for variable in variables], rows)


def outline(network: Network) -> tuple[list[tuple[str, Sequence[str], int | None]], int]:
    """The variables of a BIF network, and the number of its rows."""
    variables = [(name, states, line) for name, states, _, line in network.variables]
    return variables, sum(table.size for table in network.values)


def listed_rows(network: Network) -> list[tuple[int, list[int], Fraction, int | None]]:
    """The rows of a BIF network, whose conditions are conjunctions of atoms."""
    return [(row.head, [*literals(row.condition)], row.lower, row.line) for row in network.rows()]


def normalised_bounds(network: Network) -> list[tuple[Fraction, Fraction]]:
    return [(row.lower, row.upper) for row in constraints(network)]


def tight(network: Network, query: Formula, condition: Formula, evidence: Evidence) -> Answer:
    return posterior(network, query, ("and", evidence[0]), condition, evidence[1])


def decide(network: Network, formula: Formula, parts: Sequence[Constraint], evidence: Evidence, want: str) -> str:
    return Claim(formula, parts, ("and", evidence[0]), evidence[1]).verdict(network, want != "entailment")


def every_marginal(network: Network, evidence: Evidence) -> list[Answer]:
    """An answer for each atom but those that stand for a proposition's negation."""
    found = marginals(network, ("and", evidence[0]), evidence[1])
    return [
        found if isinstance(found, str) else found[first - 1 + state]
        for first, variable in zip(network.first_atom, network.variables, strict=False)
        for state in range(len(variable.states) or 1)
    ]


def reasons(
    network: Network, query: Formula, condition: Formula, evidence: Evidence
) -> tuple[Answer, Answer, list[int], list[tuple[object, ...]]]:
    """The answer, and that without evidence. Then the pieces to blame if it is empty, or else what each piece does."""
    answer, prior = tight(network, query, condition, evidence), posterior(network, query, condition=condition)
    if isinstance(answer, str):
        ruled_out = "true" if answer == IMPOSSIBLE_EVIDENCE else condition
        return answer, prior, contradiction(network, evidence[0], ruled_out, evidence[1]), []
    effects: list[tuple[object, ...]] = [
        ([_trail(network, *trail) for trail in trails], without, _shift(without, answer))
        for trails, without in influences(network, query, evidence[0], condition, evidence[1])
    ]
    return answer, prior, [], effects


def _trail(network: Network, kind: str, variables: list[int]) -> tuple[str, list[str], str]:
    names = [network.variables[variable].name for variable in variables]
    links = [
        " -> " if one in network.tables[other].parents else " <- " if other in network.tables[one].parents else " -- "
        for one, other in pairwise(variables)
    ]
    return kind, names, "".join(link + name for link, name in zip(["", *links], names, strict=True))


def _shift(before: Answer, after: tuple[float, float]) -> list[float] | None:
    if isinstance(before, str):
        return None
    pairs = zip(before, after, strict=True)
    return [new - old if abs(new - old) > float_allowance(Fraction(new)) else 0.0 for old, new in pairs]
