"""From what Prolog says of a variable's rules to `Rules`, and to their rows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from pdr_lp.bayes.formulas import Formula
from pdr_lp.bayes.network import LONGEST_ODDS, Domain, Holding, Multiplier, Network, Place, RuleRow, Rules
from pdr_lp.bayes.polytopes import Bound, polytope
from pdr_lp.bayes.row_sets import Hull
from pdr_lp.bayes.rule_tables import SMALL_TABLE, holdings
from pdr_lp.budget import tick
from pdr_lp.errors import InputError

Constraints: TypeAlias = Sequence[tuple[Formula, Fraction, Fraction]]


def rules_of(
    domain: Domain, variable: int, conditions: Sequence[Formula], ranges: Sequence[int], factors: Any, place: Place
) -> Rules:
    """`factors` is empty, or their kind, their head, and for each its condition and the bounds on its size.

    The usual factors follow, if they differ.
    """
    kind, head, sizes, *usual = factors or (None, "true", ())
    ranges = ranges or range(domain.sizes[variable])
    parents = domain.mentioned(("and", [*conditions, *[condition for condition, _, _ in sizes]]))
    if variable in parents:
        raise InputError(f"{domain.variables[variable].name} depends on itself", *place, hint="a network has no cycles")
    shift = _log_rest if kind == "cause" else _log
    lists = [[Multiplier(where, shift(low), shift(high)) for where, low, high in each] for each in (sizes, *usual)]
    own = ranges[int(domain.truth(head, (variable,)).argmax())]
    return Rules(parents, place, conditions, ranges, kind, own, lists[0], lists[-1], {}, {})


def _log(number: Fraction) -> float:
    if 1 < number * LONGEST_ODDS < LONGEST_ODDS**2:
        return math.log(number)
    return math.log(number.numerator) - math.log(number.denominator) if number else -math.inf


def _log_rest(chance: Fraction) -> float:
    return math.log1p(-chance) if 2 * chance < 1 else _log(1 - chance)


def needed(network: Network) -> Iterator[tuple[int, Holding]]:
    """The rows that are missing from the variables that have few."""
    for variable, rules in network.rules.items():
        scope = network.mentioned(("and", rules.conditions))
        if math.prod([network.sizes[parent] for parent in scope]) <= SMALL_TABLE:
            sets = holdings(network, rules.conditions, scope)[0]
            yield from ((variable, holding) for holding in sets if holding not in rules.rows)


def supply(
    network: Network, variable: int, holding: Sequence[int], alternatives: Sequence[Constraints], strict: Constraints
) -> None:
    """Sets a row: the hull of the alternatives, each taken with the strict constraints."""
    rules = network.rules[variable]
    firm = _bounds(network, variable, strict)
    parts = [polytope(rules.size, firm + _bounds(network, variable, each)) for each in alternatives]
    allowed = polytope(rules.size, firm)
    if allowed is None or not any(parts):
        raise InputError(f"the facts about {network.variables[variable].name} leave a row no model", *rules.place)
    rules.rows[tuple(holding)] = RuleRow(Hull([part for part in parts if part]), Hull([allowed]))


def _bounds(network: Network, variable: int, constraints: Constraints) -> list[Bound]:
    found: list[Bound] = []
    for formula, lower, upper in constraints:
        tick()
        if any(0 < end * LONGEST_ODDS < 1 for end in (lower, upper, 1 - lower, 1 - upper)):
            place = network.rules[variable].place
            raise InputError("a probability in a network must be 0 or at least 1.0e-300", *place)
        found.append((_members(network, variable, formula).tolist(), Fraction(lower), Fraction(upper)))
    return found


def _members(network: Network, variable: int, formula: Formula) -> np.typing.NDArray[np.bool_]:
    """The variable's own ranges where the formula holds."""
    rules = network.rules[variable]
    members = np.zeros(rules.size, bool)
    members[np.array(rules.ranges)[network.truth(formula, (variable,))]] = True
    return members
