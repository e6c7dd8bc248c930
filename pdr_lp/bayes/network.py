"""A network: its variables, their tables, and the checks that hold whatever it was read from."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import numpy as np

from pdr_lp.bayes.boxes import Box
from pdr_lp.bayes.elimination import Array, Plan
from pdr_lp.bayes.formulas import Formula, Truth, evaluate, literals
from pdr_lp.bayes.ordering import Scope
from pdr_lp.bayes.totals import NEGLIGIBLE, is_rounded
from pdr_lp.budget import tick
from pdr_lp.errors import InputError, LimitExceeded

Place: TypeAlias = tuple[str | None, int | None]

MAX_TABLE = 2**22
MAX_NETWORK = 2**24
MAX_PARENTS = 30
LONGEST_ODDS = 10**300  # One over the smallest probability that is safely a float.
_CACHED_PLANS = 128
_CACHED_TABLES = 1000  # A plan for more tables is not kept, which bounds the cache in bytes too.


class Variable(NamedTuple):
    """The names are for messages. Without `states` it is a proposition, whose two states are true and false."""

    name: str
    states: Sequence[str] = ()
    file: str | None = None
    line: int | None = None

    def describe(self, state: int) -> str:
        if self.states:
            return f"{self.name} = {self.states[state]}"
        return f"\\+ {self.name}" if state else self.name


class Row(NamedTuple):
    """One cpt fact: the probability of the literal `head`, wherever `condition` holds."""

    head: int
    condition: Formula
    lower: Fraction
    upper: Fraction
    file: str | None = None
    line: int | None = None


class Table(NamedTuple):
    """`values` has an axis for each parent, then the variable's own. A case is a flat index into the parents' axes.

    `boxes` is empty, or holds for each case its intervals, if it has any. `values` then holds their centre.
    """

    parents: Scope
    values: Array
    place: Place
    boxes: Sequence[Box | None] = ()


class Domain:
    """The numbering of variables, states and atoms."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        self.variables = list(variables)
        self.sizes = [len(variable.states) or 2 for variable in variables]
        self.first_atom = list(accumulate(self.sizes, initial=1))
        self._atoms = [(variable, state) for variable, size in enumerate(self.sizes) for state in range(size)]

    def locate(self, literal: int) -> tuple[int, int]:
        """The variable and the state of a literal's atom."""
        return self._atoms[abs(literal) - 1]

    def mentioned(self, formula: Formula) -> Scope:
        return tuple({self._atoms[abs(literal) - 1][0]: None for literal in literals(formula)})

    def states(self, literal: int) -> tuple[int, int]:
        """A literal's variable, and the set of states where it holds, as bits."""
        variable, state = self.locate(literal)
        return variable, 1 << state if literal > 0 else (1 << self.sizes[variable]) - 1 - (1 << state)

    def truth(self, formula: Formula, scope: Scope) -> Truth:
        """The formula's truth table, with an axis for each variable of `scope`."""

        def table(literal: int) -> Truth:
            variable, state = self.locate(literal)
            holds: Truth = (np.arange(self.sizes[variable]) == state) == (literal > 0)
            return holds.reshape([-1 if other == variable else 1 for other in scope])

        return np.broadcast_to(evaluate(formula, table), [self.sizes[variable] for variable in scope])

    def describe_row(self, variable: int, parents: Scope, case: int) -> str:
        states = np.unravel_index(case, [self.sizes[parent] for parent in parents])
        condition = ", ".join(self.variables[p].describe(int(s)) for p, s in zip(parents, states, strict=True))
        return self.variables[variable].name + (f" given {condition}" if parents else "")


class Builder(Domain):
    """Checks the tables of a network as they come."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        super().__init__(variables)
        self.tables: dict[int, Table] = {}
        self._entries = 0

    def reserve(self, variable: int, parents: Scope, place: Place) -> list[int]:
        """The shape of a table, if there is room for it."""
        shape = [self.sizes[member] for member in (*parents, variable)]
        name = self.variables[variable].name
        if variable in parents:
            raise InputError(f"{name} depends on itself", *place, hint="a network has no cycles")
        if len(parents) > MAX_PARENTS or math.prod(shape) > MAX_TABLE:
            raise LimitExceeded(
                f"the table of {name}, with {len(parents)} parents, is past the limit of {MAX_TABLE:,} entries"
                f" and {MAX_PARENTS} parents",
                *place,
                hint="add variables that each sum up a few of the parents",
            )
        self._entries += math.prod(shape)
        if self._entries > MAX_NETWORK:
            raise LimitExceeded(f"the network's tables have more than {MAX_NETWORK:,} entries in all", *place)
        return shape

    def check_totals(self, variable: int, parents: Scope, rows: Array, place: Callable[[int], Place]) -> None:
        """Each case needs a row of numbers whose total misses 1 by rounding at most. NaN marks a case without one."""
        totals, rounded = rows.sum(1), set()
        for case in np.flatnonzero(~(abs(totals - 1) <= NEGLIGIBLE)).tolist():
            tick()
            if (numbers := tuple(rows[case].tolist())) in rounded or is_rounded(numbers):
                rounded.add(numbers)
                continue
            row = self.describe_row(variable, parents, case)
            if math.isnan(totals[case]):
                raise InputError(f"there is no row for {row}", *place(case), hint="the rows must cover every case")
            raise InputError(
                f"the probabilities of {row} add up to {totals[case]:.8g}, not 1",
                *place(case),
                hint="rounding to the digits written does not explain that, so look for a mistyped number",
            )

    def finish(self, rows: Callable[[], Iterable[Row]]) -> Network:
        for number, (name, _, file, line) in enumerate(self.variables):
            if number not in self.tables:
                users = (table.place for table in self.tables.values() if number in table.parents)
                place = (file, line) if line else next(users, (file, line))
                raise InputError(f"{name} has no probabilities", *place, hint="give it rows, or check its spelling")
        try:
            TopologicalSorter({number: table.parents for number, table in self.tables.items()}).prepare()
        except CycleError as error:
            cycle = error.args[1]
            names = " -> ".join(self.variables[number].name for number in cycle)
            place = max((self.tables[number].place for number in cycle), key=lambda place: place[1] or 0)
            raise InputError(f"the network has a cycle: {names}", *place) from None
        return Network(self.variables, [self.tables[number] for number in range(len(self.variables))], rows)


class Network(Domain):
    """A checked network. It never changes, so threads may share it. `rows()` lists its rows as they were given."""

    def __init__(self, variables: Sequence[Variable], tables: list[Table], rows: Callable[[], Iterable[Row]]) -> None:
        super().__init__(variables)
        self.tables = tables
        self.rows = rows
        self.scopes = [(*table.parents, number) for number, table in enumerate(tables)]
        self.values = [table.values for table in tables]
        self.imprecise = {number for number, table in enumerate(tables) if table.boxes}
        self.constants = {number: 0 for number, size in enumerate(self.sizes) if size == 1}
        self._plans = lru_cache(_CACHED_PLANS)(Plan)

    def member(self, draws: random.Random, reach: float) -> Network:
        """A network within the intervals. Each row lies this share of the way from its centre to a random vertex."""
        tables = self.tables.copy()
        for number in sorted(self.imprecise):
            table = tables[number]
            values = table.values.reshape(len(table.boxes), -1).copy()
            for case, box in enumerate(table.boxes):
                tick()
                if box:
                    values[case] = (1 - reach) * values[case] + reach * np.array(box.vertex(draws))
            tables[number] = Table(table.parents, values.reshape(table.values.shape), table.place)
        return Network(self.variables, tables, self.rows)

    def plan(self, scopes: Sequence[Scope], tables: Sequence[Array], keep: Scope) -> Plan:
        make = self._plans if len(scopes) <= _CACHED_TABLES else Plan
        return make(tuple(scopes), tuple([table.shape for table in tables]), keep)
