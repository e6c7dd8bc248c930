"""A network: its variables, their tables, and the checks that hold whatever it was read from."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cache, lru_cache, partial
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pdr_lp.bayes.clique_tree import CliqueTree, clique_tree
from pdr_lp.bayes.elimination import MAX_ENTRIES, Array, Plan, log
from pdr_lp.bayes.formulas import Formula, Truth, constant, evaluate, flatten, literals, substituted
from pdr_lp.bayes.ordering import Scope, too_large
from pdr_lp.bayes.row_sets import Hull, Hulls, shares
from pdr_lp.bayes.totals import NEGLIGIBLE, is_rounded
from pdr_lp.budget import tick
from pdr_lp.errors import InputError, LimitExceeded, TimeLimitExceeded

Place: TypeAlias = tuple[str | None, int | None]
Holding: TypeAlias = tuple[int, ...]
"""The positions of those among a variable's conditions that hold."""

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
    """`values` has an axis for each parent, then the variable's own. With interval `rows`, it holds their centres."""

    parents: Scope
    values: Array
    place: Place
    rows: Hulls | None = None


class Multiplier(NamedTuple):
    """A factor: where it is in force, and at its least and most the logarithm of the odds ratio, or of not causing."""

    condition: Formula
    low: float
    high: float


class RuleRow:
    """The distributions that a variable's rules give it before any factor, and those that its strict facts allow."""

    def __init__(self, hull: Hull, allowed: Hull) -> None:
        self.hull, self.allowed = hull, allowed
        self.logs = lru_cache(1)(self._logs)

    def _logs(self, head: int) -> Array:
        """At both ends: the logarithms of the head's probability and of its negation's, and the allowed log odds."""
        own, firm = (
            log(np.array([each.reach(head), each.reach(1 - head)[::-1]])) for each in (self.hull, self.allowed)
        )
        return np.array([*own, firm[0] - firm[1]])

    def allows_chain(self, head: int) -> bool:
        """Whether clamping does the same to each cause as to their sum."""
        return self.allowed.is_point or self.allowed.reach(1 - head)[0] == 0


class Rules(NamedTuple):
    """A variable that has rules in place of a table. Its `rows` are supplied as they are needed.

    `ranges` has, for each state, the range that it lies in. Rows and the factors' `head` are about those ranges.
    The `usual` factors are simpler, and differ from `factors` only in rows that nothing but an intervention reaches.
    """

    parents: Scope
    place: Place
    conditions: Sequence[Formula]
    ranges: Sequence[int]
    kind: str | None
    head: int
    factors: Sequence[Multiplier]
    usual: Sequence[Multiplier]
    rows: dict[Holding, RuleRow]
    layouts: dict[tuple[int | None, ...], Any]

    @property
    def size(self) -> int:
        return self.ranges[-1] + 1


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
        return np.broadcast_to(self.sparse_truth(formula, scope), [self.sizes[variable] for variable in scope])

    def sparse_truth(self, formula: Formula, scope: Scope) -> Truth:
        """The same, with axes of length 1 where the formula does not mention the variable."""

        def table(literal: int) -> Truth:
            variable, state = self.locate(literal)
            holds: Truth = (np.arange(self.sizes[variable]) == state) == (literal > 0)
            return holds.reshape([-1 if other == variable else 1 for other in scope])

        return evaluate(formula, table)

    def restricted(self, formula: Formula, fixed: Mapping[int, int]) -> Formula:
        """What is left of the formula once these variables have these states."""

        def known(literal: int) -> Formula:
            variable, state = self.locate(literal)
            return literal if variable not in fixed else constant((fixed[variable] == state) == (literal > 0))

        return substituted(formula, known)

    def describe_row(self, variable: int, parents: Scope, case: int) -> str:
        states = np.unravel_index(case, [self.sizes[parent] for parent in parents])
        condition = ", ".join(self.variables[p].describe(int(s)) for p, s in zip(parents, states, strict=True))
        return self.variables[variable].name + (f" given {condition}" if parents else "")


class Builder(Domain):
    """Checks the tables of a network as they come."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        super().__init__(variables)
        self.tables: dict[int, Table | Rules] = {}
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
    """A checked network. It never changes, so threads may share it. `rows()` lists its cpt rows as they were given.

    A variable with `rules` has no `values` here: `Circuit` makes its table for each question. `owners` has, for
    each variable that `refined` added, the state of its parent that each of its own lies in.
    """

    draw: tuple[int, float] | None = None

    def __init__(
        self, variables: Sequence[Variable], tables: Sequence[Table | Rules], rows: Callable[[], Iterable[Row]]
    ) -> None:
        super().__init__(variables)
        self.tables = tables
        self.rows = rows
        self.scopes = [(*table.parents, number) for number, table in enumerate(tables)]
        self.values = [t.values if isinstance(t, Table) else np.full(len(t.ranges), np.nan) for t in tables]
        self.rules = {number: table for number, table in enumerate(tables) if isinstance(table, Rules)}
        self.intervals = {number: t.rows for number, t in enumerate(tables) if isinstance(t, Table) and t.rows}
        self.owners: dict[int, Sequence[int]] = {}
        self.constants = {number: 0 for number, size in enumerate(self.sizes) if size == 1}
        self.shared: dict[type, Any] = {}  # What other modules derive from the rows, by its class.
        self._plans = lru_cache(_CACHED_PLANS)(Plan)
        self._tree = cache(partial(clique_tree, self.scopes, self.values))

    @property
    def imprecise(self) -> bool:
        """Whether some row may have an interval. `Circuit.rows` says which do."""
        return not self.draw and bool(self.intervals or self.rules)

    def refined(self, splits: Sequence[tuple[int, Sequence[int]]]) -> Network:
        """With one more variable for each that a question cuts more finely, which is its parent."""
        if not splits:
            return self
        variables, tables = [*self.variables], [*self.tables]
        for coarse, owners in splits:
            rows = shares(tuple(owners))
            variables.append(variables[coarse]._replace(states=[f"piece {n}" for n in range(len(owners))]))
            tables.append(Table((coarse,), rows.centres(), tables[coarse].place, rows))
        network = Network(variables, tables, self.rows)
        network.owners = {number: owners for number, (_, owners) in enumerate(splits, len(self.variables))}
        network.shared, network._plans = self.shared, self._plans
        return network

    def with_table(self, variable: int, table: Table) -> Network:
        network = Network(self.variables, [*self.tables[:variable], table, *self.tables[variable + 1 :]], self.rows)
        network.owners, network._plans = self.owners, self._plans
        return network

    def member(self, seed: int, reach: float) -> Network:
        """A network within the intervals. Each row lies this share of the way from its centre to a random vertex."""
        network = copy(self)
        network.draw = seed, reach
        return network

    def compiled(self, evidence: Formula) -> tuple[CliqueTree, list[int]] | None:
        """The tree of a light network's plain tables, and the evidence as literals, if it is nothing else."""
        if self.rules or (self.intervals and not (self.draw and self.draw[1] == 0)):
            return None
        conjuncts = flatten(evidence)
        observed = [conjunct for conjunct in conjuncts if isinstance(conjunct, int)]
        return (tree, observed) if len(observed) == len(conjuncts) and (tree := self._tree()) else None

    def plan(self, scopes: Sequence[Scope], tables: Sequence[Array], keep: Scope, leaves_first: bool = False) -> Plan:
        make = self._plans if len(scopes) <= _CACHED_TABLES else Plan
        try:
            plan = make(tuple(scopes), tuple([table.shape for table in tables]), keep, leaves_first)
        except TimeLimitExceeded:
            raise
        except LimitExceeded:
            raise self._too_large(scopes) from None
        if plan.work > MAX_ENTRIES and not plan.fits():
            raise self._too_large(scopes)
        return plan

    def _too_large(self, scopes: Sequence[Scope]) -> LimitExceeded:
        """Names the variables that share tables with the most others."""
        links: dict[int, set[int]] = {}
        for scope in scopes:
            for variable in scope:
                if 0 <= variable < len(self.variables):
                    links.setdefault(variable, set()).update(scope)
        if not links:
            return too_large()
        busiest = sorted(links, key=lambda variable: -len(links[variable]))[:3]
        widest = max(links, key=lambda variable: len(self.tables[variable].parents))
        names, parents = [self.variables[variable].name for variable in busiest], len(self.tables[widest].parents)
        split = f", or split {self.variables[widest].name}, which has {parents} parents" if parents > 3 else ""
        return LimitExceeded(
            f"{too_large().cause}, above all around {names[0]}",
            *self.tables[busiest[0]].place,
            hint=f"observe {' or '.join(names)}, ask about fewer variables at once{split}",
        )
