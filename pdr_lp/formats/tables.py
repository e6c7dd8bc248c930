"""The one way from a file's variables and numbers to a checked network, whatever the format."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, chain, pairwise, product
from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.network import LONGEST_ODDS, Builder, Network, Row, Table, Variable
from pdr_lp.bayes.totals import NEGLIGIBLE
from pdr_lp.budget import tick
from pdr_lp.errors import InputError, LimitExceeded

MAX_STATES = 500_000  # in all

_SMALLEST = 1 / LONGEST_ODDS
_ZERO = re.compile(r"[-+]?(?=\.?0)0*+\.?0*+(?:[eE][-+]?[0-9]{1,3})?")
_MOST_DIGITS = 400
_REMEDY = "give it states and a table in the tool that made it"
_REMEDIES = {
    "disconnected": "link it to a node, as this file is only a fragment of a network",
    "decision": "make it a chance node, and state the decision as do(...) in the evidence",
    "utility": "delete it, which changes no probability",
    "continuous": "discretise it in the tool that made it",
}


def refused(kind: str, name: str, file: str | None, line: int) -> InputError:
    """The error for a node that a Bayes network cannot hold."""
    cause = f"{name} is {'an' if kind[0] in 'aeio' else 'a'} {kind} node, and only discrete chance nodes are read"
    return InputError(cause, file, line, hint=_REMEDIES.get(kind, _REMEDY))


def _named(states: Sequence[str] | int) -> Sequence[str]:
    return list(map(str, range(states))) if isinstance(states, int) else states


class Family(NamedTuple):
    """A variable with its parents. Their states make `cases` combinations, in which the last parent changes fastest."""

    name: str
    variable: int
    parents: tuple[int, ...]
    size: int
    cases: int
    line: int


class _Written(NamedTuple):
    family: Family
    numbers: Sequence[str]
    line_of: Callable[[int], int]


class Tables:
    """A reader declares its variables, then calls `family` and `fill` for each of them, and last `network`."""

    def __init__(self, file: str | None, declared: Sequence[tuple[str, Sequence[str] | int, int]]) -> None:
        """`declared` holds each variable's name, states and line. States that are only counted are named 0, 1, ..."""
        self.file = file
        self.numbers: dict[str, int] = {}
        if not declared:
            raise self.error("there is no variable in this file", 1)
        if sum([states if isinstance(states, int) else len(states) for _, states, _ in declared]) > MAX_STATES:
            raise LimitExceeded(f"the variables have more than {MAX_STATES:,} states in all", file, declared[-1][2])
        self.variables = [Variable(name, _named(states), file, line) for name, states, line in declared]
        for number, (name, _, line) in enumerate(declared):
            states = self.variables[number].states
            if not name:
                raise self.error("a variable needs a name", line)
            if self.numbers.setdefault(name, number) != number:
                raise self.error(f"the variable {name} is declared twice", line)
            if not states or len(set(states)) < len(states):
                raise self.error(f"{name} lists {'a state twice' if states else 'no state'}", line)
        self._builder = Builder(self.variables)
        self._states: dict[int, dict[str, int]] = {}
        self._written: dict[int, _Written] = {}

    def error(self, cause: str, line: int, hint: str | None = None) -> InputError:
        return InputError(cause, self.file, line, hint=hint)

    def family(self, name: str, parents: Sequence[str], line: int) -> Family:
        """Checks the heading of a table, and that there is room for it."""
        tick()
        for each in (name, *parents):
            if each not in self.numbers:
                raise self._unknown(f"the variable {each} is not declared", each, list(self.numbers), line)
        variable, scope = self.numbers[name], tuple([self.numbers[parent] for parent in parents])
        if len(set(scope)) < len(scope):
            raise self.error(f"{name} lists a parent twice", line)
        if variable in self._written:
            raise self.error(f"{name} has a second table", line)
        *others, size = self._builder.reserve(variable, scope, (self.file, line))
        return Family(name, variable, scope, size, math.prod(others), line)

    def state(self, variable: int, label: str, line: int) -> int:
        name, states = self.variables[variable].name, self.variables[variable].states
        if variable not in self._states:
            self._states[variable] = {state: number for number, state in enumerate(states)}
        if label not in self._states[variable]:
            raise self._unknown(f"{label[:100]} is not a state of {name}", label, states, line)
        return self._states[variable][label]

    def describe(self, family: Family, case: int) -> str:
        return self._builder.describe_row(family.variable, family.parents, case)

    def check_count(self, family: Family, found: int, needed: int, line: int, what: str = "probabilities") -> None:
        if found != needed:
            raise self.error(f"{family.name} needs {needed:,} {what} here, not {found:,}", line)

    def fill(self, family: Family, numbers: Sequence[str], lines: Callable[[int], int] | None = None) -> None:
        """`numbers` are as written: one case's distribution after another. `lines` gives the line of a case."""
        self.check_count(family, len(numbers), family.cases * family.size, family.line)
        self._written[family.variable] = _Written(family, numbers, lines or (lambda _: family.line))

    def fill_certain(self, family: Family, states: Sequence[int]) -> None:
        """The table of a variable that takes `states`, one for each case."""
        self.check_count(family, len(states), family.cases, family.line, "states")
        numbers = ["0"] * (family.cases * family.size)
        for case, state in enumerate(states):
            numbers[case * family.size + state] = "1"
        self.fill(family, numbers)

    def probabilities(self, numbers: Sequence[str], lines: Callable[[int], int]) -> Array:
        """`lines` gives the line of a number."""
        try:
            values = np.fromiter(map(float, numbers), float, len(numbers))
            usual = (values >= _SMALLEST) & (values < 2)
            doubtful = set() if usual.all() else {numbers[index] for index in (~usual).nonzero()[0].tolist()}
        except ValueError:
            doubtful = set(numbers)
        if faults := {number: fault for number in doubtful if (fault := _fault(number))}:
            index = next(index for index, number in enumerate(numbers) if number in faults)
            raise self.error(faults[numbers[index]], lines(index))
        return abs(values)

    def network(self) -> Network:
        """The numbers of all tables are checked and normalised at once, as most tables are tiny."""
        tables = list(self._written.values())
        starts = list(accumulate([len(each.numbers) for each in tables], initial=0))

        def line(index: int) -> int:
            family, _, line_of = tables[table := bisect_right(starts, index) - 1]
            return line_of((index - starts[table]) // family.size)

        values = self.probabilities(list(chain.from_iterable([each.numbers for each in tables])), line)
        sizes = np.repeat([each.family.size for each in tables], [each.family.cases for each in tables]).astype(int)
        totals = np.repeat(np.add.reduceat(values, sizes.cumsum() - sizes), sizes) if tables else values
        doubtful = set(np.searchsorted(starts, np.flatnonzero(abs(totals - 1) > NEGLIGIBLE), "right").tolist())
        shares = values / np.where(totals > 0, totals, 1)
        for number, (each, (start, end)) in enumerate(zip(tables, pairwise(starts), strict=True), 1):
            _, variable, parents, size, _, place = each.family
            if number in doubtful:
                self._check_totals(each, values[start:end].reshape(-1, size))
            shape = [self._builder.sizes[member] for member in (*parents, variable)]
            self._builder.tables[variable] = Table(parents, shares[start:end].reshape(shape), (self.file, place))
        return self._builder.finish(self._rows)

    def _check_totals(self, table: _Written, rows: Array) -> None:
        family, _, line_of = table
        self._builder.check_totals(family.variable, family.parents, rows, lambda case: (self.file, line_of(case)))

    def _unknown(self, cause: str, name: str, known: Sequence[str], line: int) -> InputError:
        near = get_close_matches(name[:100], known) or known[:10]
        return self.error(cause, line, f"the nearest known are {', '.join(near)}")

    def _rows(self) -> Iterator[Row]:
        first, exact = self._builder.first_atom, lru_cache(4096)(_exact)
        for (_, variable, parents, size, _, _), written, line_of in self._written.values():
            for case, atoms in enumerate(product(*[range(first[parent], first[parent + 1]) for parent in parents])):
                tick()
                numbers = [exact(number) for number in written[case * size : (case + 1) * size]]
                if max(numbers) > 1:  # Rounding can do this, but no cpt fact may say it.
                    numbers = [number / sum(numbers) for number in numbers]
                condition, line = ("and", list(atoms)) if atoms else "true", line_of(case)
                for head, number in enumerate(numbers, first[variable]):
                    yield Row(head, condition, number, number, self.file, line)


def _fault(number: str) -> str | None:
    """Why this is no probability. One a little above 1 may be rounding, which the total of its row will tell."""
    try:
        value = float(number)
    except ValueError:
        value = math.nan
    if math.isnan(value):
        return f"expected a probability, but found {number[:40]!r}"
    if _SMALLEST <= value < 2 or _ZERO.fullmatch(number):
        return None
    fault = "negative" if number.startswith("-") else "above 1" if value > 1 else "below 1e-300, but not 0"
    return f"the probability {number[:40]} is {fault}"


def _exact(number: str) -> Fraction:
    return Fraction(number if len(number) <= _MOST_DIGITS else repr(float(number)))
