"""What Prolog asks of a network. `prolog/pdr/network/wire.pl` describes the terms that pass."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from pdr_lp.bayes import rules
from pdr_lp.bayes.circuit import Circuit, point_table
from pdr_lp.bayes.claims import Claim, Constraint
from pdr_lp.bayes.credal.bounds import Enclosure
from pdr_lp.bayes.diagnosis import explanations, informative_tests, ranked
from pdr_lp.bayes.formulas import Formula, literals
from pdr_lp.bayes.inference import IMPOSSIBLE_EVIDENCE, Answer, posterior
from pdr_lp.bayes.influence import contradiction, influences
from pdr_lp.bayes.jeffrey import Uncertain
from pdr_lp.bayes.network import Network, Variable
from pdr_lp.bayes.propagation import marginals, point_marginals
from pdr_lp.bayes.rows import constraints, from_rows
from pdr_lp.bayes.rule_tables import RowsNeeded
from pdr_lp.bayes.sensitivity import Question, row_effects
from pdr_lp.floats import float_allowance

Given: TypeAlias = Sequence[Any]
"""The certain evidence, the uncertain evidence, and the variables that the question cuts more finely."""
Reply: TypeAlias = list[float] | str


def build(
    variables: Iterable[Sequence[Any]], rows: Iterable[Sequence[Any]], rules: Iterable[Sequence[Any]] = ()
) -> Network:
    return from_rows([Variable(*variable) for variable in variables], rows, rules)


def ask(network: Network, function: str, arguments: Sequence[Any]) -> list[Any]:
    """Calls a function of this module. If it needs rows first, they are asked for."""
    try:
        return ["done", globals()[function](network, *arguments)]
    except RowsNeeded as need:
        return ["needs", [[variable, [*holding]] for variable, holding in need.rows]]


def needed(network: Network) -> list[list[Any]]:
    return [[variable, [*holding]] for variable, holding in rules.needed(network)]


def supply(network: Network, rows: Iterable[Sequence[Any]]) -> None:
    for row in rows:
        rules.supply(network, *row)


def outline(network: Network) -> tuple[list[tuple[str, Sequence[str], int | None]], int]:
    """The variables of a BIF network, and the number of its rows."""
    variables = [(name, states, line) for name, states, _, line in network.variables]
    return variables, sum(table.size for table in network.values)


def listed_rows(network: Network) -> list[tuple[int, list[int], Fraction, int | None]]:
    """The rows of a BIF network, whose conditions are conjunctions of atoms."""
    return [(row.head, [*literals(row.condition)], row.lower, row.line) for row in network.rows()]


def normalised_bounds(network: Network) -> list[tuple[Fraction, Fraction]]:
    return [(row.lower, row.upper) for row in constraints(network)]


def seen_by(network: Network, given: Given) -> tuple[Network, Sequence[Formula], Uncertain]:
    """The network as the question cuts it, and the certain and the uncertain evidence."""
    return network.refined(given[2]), given[0], given[1]


def reply(answer: Answer) -> Reply:
    """The guaranteed bounds, then the attained ones unless they agree."""
    if isinstance(answer, str):
        return answer
    return [*answer, *answer.attained] if isinstance(answer, Enclosure) else [*answer]


def tight(network: Network, query: Formula, condition: Formula, given: Given) -> Reply:
    network, certain, uncertain = seen_by(network, given)
    return reply(posterior(network, query, ("and", certain), condition, uncertain))


def decide(network: Network, formula: Formula, parts: Sequence[Constraint], given: Given, want: str) -> str:
    network, certain, uncertain = seen_by(network, given)
    return Claim(formula, parts, ("and", certain), uncertain).verdict(network, want != "entailment")


def every_marginal(network: Network, atoms: Sequence[int], given: Given) -> list[Reply] | list[float]:
    """An answer for each of `atoms`. Those of a point network, which may be very many, are plain floats."""
    network, certain, uncertain = seen_by(network, given)
    is_plain = not (network.imprecise or uncertain) and all(isinstance(conjunct, int) for conjunct in certain)
    if is_plain and (shares := point_marginals(network, ("and", certain))) is not None:
        return list(shares[np.array(atoms, int) - 1].tolist())
    found = marginals(network, ("and", certain), uncertain)
    return [reply(found if isinstance(found, str) else found[atom - 1]) for atom in atoms]


def reasons(
    network: Network, query: Formula, condition: Formula, given: Given
) -> tuple[Reply, Reply, list[int], list[tuple[object, ...]]]:
    """The answer, and that without evidence. Then the pieces to blame if it is empty, or else what each piece does."""
    network, certain, uncertain = seen_by(network, given)
    answer = posterior(network, query, ("and", certain), condition, uncertain)
    prior = reply(posterior(network, query, condition=condition))
    if isinstance(answer, str):
        ruled_out = "true" if answer == IMPOSSIBLE_EVIDENCE else condition
        return answer, prior, contradiction(network, certain, ruled_out, uncertain), []
    effects: list[tuple[object, ...]] = [
        ([_trail(network, *trail) for trail in trails], reply(without), _shift(without, answer))
        for trails, without in influences(network, query, certain, condition, uncertain)
    ]
    return reply(answer), prior, [], effects


def used(network: Network, query: Formula, condition: Formula, given: Given) -> list[list[Any]]:
    """The variables with rules that bear on the answer: the rows that are left, and the parents' known states.

    The last member of each says whether an intervention has cut some variable from its parents.
    """
    network, certain, uncertain = seen_by(network, given)
    asked = ("and", [query, *[formula for formula, _, _ in uncertain]])
    circuit = Circuit(network, ("and", [*certain, condition]), asked)
    bearing, found = set(circuit.relevant([circuit.output(asked)])[0]), []
    for variable, holdings in sorted(circuit.holdings.items()):
        rule = network.rules[variable]
        # The rows of a variable that others cut more finely belong to the gate above it.
        if (circuit.scopes[variable][0] if rule.size < len(rule.ranges) else variable) in bearing:
            known = [[parent, circuit.fixed[parent]] for parent in rule.parents if parent in circuit.fixed]
            found.append([variable, [[*holding] for holding in holdings], known, bool(circuit.intervened)])
    return found


def most_probable(network: Network, chosen: Sequence[int], given: Given, top: int) -> list[list[Any]] | None:
    """The states of each assignment, and its posterior."""
    network, certain, uncertain = seen_by(network, given)
    found = explanations(network, chosen, certain, uncertain, top)
    return None if found is None else [[*each] for each in found]


def next_test(
    network: Network, outcomes: Sequence[Formula], condition: Formula, among: Sequence[int] | None, given: Given
) -> list[Any] | None:
    network, certain, uncertain = seen_by(network, given)
    found = informative_tests(network, outcomes, condition, among, certain, uncertain)
    return None if found is None else [[[*pair] for pair in found[0]], found[1]]


def sensitivity(
    network: Network, query: Formula, condition: Formula, given: Given, ids: list[int], others: list[list[Any]]
) -> list[list[Any]] | None:
    """Facts and their effects, largest first. `ids` are those of the cpt rows, and `others` have their effects."""
    network, certain, uncertain = seen_by(network, given)
    if (effects := row_effects(network, Question(query, condition, certain, uncertain))) is None:
        return None
    facts = np.array([*ids, *[fact for fact, _ in others]], int)
    effects = np.append(effects, [effect for _, effect in others])
    order = ranked(abs(effects), facts)
    return [facts[order].tolist(), effects[order].tolist()]


def complete(network: Network) -> None:
    """Asks for every row that the network lacks."""
    for variable in network.rules:
        point_table(network, variable)


def central(network: Network, query: Formula, condition: Formula, given: Given) -> Reply:
    """The answer of the network that has each row at its centre."""
    network, certain, uncertain = seen_by(network, given)
    return reply(posterior(network.member(0, 0), query, ("and", certain), condition, uncertain))


def _trail(network: Network, kind: str, variables: list[int]) -> tuple[str, list[str], str]:
    variables = [*dict.fromkeys(network.tables[v].parents[0] if v in network.owners else v for v in variables)]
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
