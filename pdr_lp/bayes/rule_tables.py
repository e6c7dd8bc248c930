"""The table of a variable that has rules, made for one question, once its observed parents are fixed.

Prolog says what a row is where a given set of conditions holds. Here the rows are laid out, and moved by factors.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from pdr_lp.bayes.elimination import Array, log
from pdr_lp.bayes.formulas import Formula, literals
from pdr_lp.bayes.network import MAX_PARENTS, MAX_TABLE, Domain, Holding, Network, RuleRow, Rules
from pdr_lp.bayes.ordering import Scope
from pdr_lp.bayes.row_sets import Hulls, Indexes, Rows, Segments
from pdr_lp.budget import tick
from pdr_lp.errors import LimitExceeded

SMALL_TABLE = 2**12  # Up to this many rows, each combination of the parents has its own.
_MAX_ROWS = 2**16  # Distinct rows that one question may ask of Prolog for one variable.
_CACHED_LAYOUTS = 64
_MAX_ASKED = 4


class RowsNeeded(Exception):
    """The question can go on once these rows, each a variable and the conditions that hold, have been supplied."""

    def __init__(self, rows: list[tuple[int, Holding]]) -> None:
        self.rows = rows


class Gates(Protocol):
    """What a table needs of the question that it is made for."""

    network: Network
    fixed: dict[int, int]
    intervened: set[int]

    def gate(self, parents: Scope, table: Array) -> int: ...

    def output(self, formula: Formula) -> int: ...


class Layout(NamedTuple):
    """`rows` is None if each is a single distribution. The states are the variable's ranges."""

    parents: Scope
    centres: Array
    rows: Rows | None
    holdings: list[Holding]


def holdings(domain: Domain, conditions: Sequence[Formula], scope: Scope) -> tuple[list[Holding], Indexes]:
    """The distinct sets of conditions that hold, and which of them each combination of `scope` has."""
    truths = {n: domain.truth(each, scope) for n, each in enumerate(conditions) if not isinstance(each, str)}
    return _distinct(conditions, truths, [domain.sizes[parent] for parent in scope])


def _distinct(
    conditions: Sequence[Formula], truths: dict[int, np.typing.NDArray[np.bool_]], shape: list[int]
) -> tuple[list[Holding], Indexes]:
    sure = [number for number, condition in enumerate(conditions) if condition == "true"]
    if not truths:
        return [tuple(sure)], np.zeros(shape, np.intp)
    codes = np.zeros(shape, np.intp)
    for count, truth in enumerate(truths.values(), 1):
        tick()
        codes = 2 * codes + truth
        if count % 32 == 0:
            codes = np.unique(codes, return_inverse=True)[1].reshape(shape)
    _, firsts, numbers = np.unique(codes, return_index=True, return_inverse=True)
    places = np.unravel_index(firsts[: _MAX_ROWS + 1], shape)
    holds = np.transpose([np.broadcast_to(truth, shape)[places] for truth in truths.values()])
    varying = np.array([*truths])
    return [tuple(sorted([*sure, *varying[row].tolist()])) for row in holds], numbers.reshape(shape)


def layout(gates: Gates, variable: int, rules: Rules, asked: Collection[int]) -> Layout:
    """Raises `RowsNeeded`. A large table is decomposed, and its rows then depend on the parents that are `asked`."""
    key = (*[gates.fixed.get(parent) for parent in rules.parents], bool(gates.intervened))
    found: Layout | None = rules.layouts.get(key)
    if found:
        return found
    table = _Table(gates, variable, rules if gates.intervened else rules._replace(factors=rules.usual))
    if table.size(table.free) > SMALL_TABLE:
        return table.decomposed(asked)
    if len(rules.layouts) >= _CACHED_LAYOUTS:
        rules.layouts.clear()
    found = rules.layouts[key] = table.over(table.free)
    return found


def whole_layout(gates: Gates, variable: int, rules: Rules) -> Layout:
    table = _Table(gates, variable, rules)
    return table.over(table.free)


class _Table:
    def __init__(self, gates: Gates, variable: int, rules: Rules) -> None:
        self.gates, self.network, self.variable, self.rules = gates, gates.network, variable, rules
        self.free = tuple([parent for parent in rules.parents if parent not in gates.fixed])
        self.conditions = [self.network.restricted(condition, gates.fixed) for condition in rules.conditions]
        each = (f._replace(condition=self.network.restricted(f.condition, gates.fixed)) for f in rules.factors)
        self.factors = [factor for factor in each if factor.condition != "false"]
        self.gate_of: dict[int, int] = {}
        self.chain: int | None = None
        self.sizes = {parent: self.network.sizes[parent] for parent in self.free}

    def size(self, scope: Scope) -> int:
        return math.prod(map(self.sizes.__getitem__, scope))

    def _mentioned(self, formulas: Sequence[Formula]) -> Scope:
        return self.network.mentioned(("and", formulas))

    def over(self, scope: Scope, merged: bool = False) -> Layout:
        sets, numbers = self._holdings(scope)
        rows = [self.rules.rows[holding] for holding in sets]
        if self.rules.factors:
            ends = self._moved(rows, numbers, scope)
            segments = Segments(ends, merged)
            return Layout(
                scope, segments.centres(), segments if (ends[..., 0, :] != ends[..., 1, :]).any() else None, sets
            )
        hulls = Hulls([row.hull for row in rows], numbers, merged)
        return Layout(scope, hulls.centres(), None if all(row.hull.is_point for row in rows) else hulls, sets)

    def _holdings(self, scope: Scope) -> tuple[list[Holding], Indexes]:
        if len(scope) > MAX_PARENTS or self.size(scope) * self.rules.size > MAX_TABLE:
            raise self._too_large(scope, f"has over {MAX_TABLE:,} entries")
        conditions = enumerate(self.conditions)
        truths = {
            n: self._truth(each, scope, self.gate_of.get(n)) for n, each in conditions if not isinstance(each, str)
        }
        sets, numbers = _distinct(self.conditions, truths, [self.sizes[parent] for parent in scope])
        if len(sets) > _MAX_ROWS:
            raise self._too_large(scope, f"has over {_MAX_ROWS:,} different rows")
        if missing := [(self.variable, holding) for holding in sets if holding not in self.rules.rows]:
            raise RowsNeeded(missing)
        return sets, numbers

    def _truth(self, formula: Formula, scope: Scope, gate: int | None = None) -> np.typing.NDArray[np.bool_]:
        if gate is None:
            return self.network.sparse_truth(formula, scope)
        return _along(np.array([True, False]), gate, scope)

    def _too_large(self, scope: Scope, cause: str) -> LimitExceeded:
        name, parents = self.network.variables[self.variable].name, [v for v in scope if v in self.free]
        names = ", ".join(self.network.variables[parent].name for parent in parents[:5])
        return LimitExceeded(
            f"the table of {name} {cause}, as {len(parents)} of its parents are not observed",
            *self.rules.place,
            hint=f"observe more of them, such as {names}, or split {name} with variables that each sum up a few",
        )

    def _moved(self, rows: list[RuleRow], numbers: Indexes, scope: Scope) -> Array:
        """Both ends of each row after the factors, from the logarithms of what speaks for the head and against it."""
        head = self.rules.head
        shifts = np.zeros((*numbers.shape, 2))
        for condition, *sizes in self.factors:
            tick()
            shifts += sizes if condition == "true" else np.where(self._truth(condition, scope)[..., None], sizes, 0)
        if self.chain is not None:
            fired = np.array([[-np.inf, -np.inf], [0, 0], [0, -np.inf]])[: self.sizes[self.chain]]
            shifts += np.stack([_along(end, self.chain, scope) for end in fired.T], -1)
        base = np.array([row.logs(head) for row in rows])[numbers]
        true, false, least, most = base[..., 0, :], base[..., 1, :], base[..., 2, :1], base[..., 2, 1:]
        if self.rules.kind == "cause":
            odds = np.logaddexp(true, false + log(-np.expm1(shifts))) - (false + shifts)
        else:
            odds = true - false + shifts
        odds = np.clip(odds, least, most)
        ends = np.exp(-np.logaddexp(0, np.stack([-odds, odds], -1)))
        return np.where(np.isfinite(odds)[..., None], np.maximum(ends, 2.0**-1022), ends)[..., :: -1 if head else 1]

    def decomposed(self, asked: Collection[int]) -> Layout:
        """Over fewer parents: a gate for each long condition, and a chain for the causes. That merges rows."""
        own: list[Formula] = []
        for number, condition in enumerate(self.conditions):
            mine = self._mentioned([condition])
            others = self.conditions[:number] + self.conditions[number + 1 :]
            if (
                self.size(mine) > SMALL_TABLE
                and set(mine).isdisjoint(self._mentioned(others))
                and self._goes_both_ways(condition)
            ):
                self.gate_of[number] = self._added(self.gates.output(condition), 2)
            else:
                own.append(condition)
        scope = (*self._mentioned(own), *self.gate_of.values())
        seen = self._mentioned([*self.conditions, *[factor.condition for factor in self.factors]])
        rows = [self.rules.rows[holding] for holding in self._holdings(scope)[0]]
        if self.rules.kind == "cause" and all(row.allows_chain(self.rules.head) for row in rows):
            scope += self._chained()
        scope = tuple(dict.fromkeys([*scope, *self._mentioned([factor.condition for factor in self.factors])]))
        if (found := self.over(scope)).rows is None or set(scope) == set(self.free):
            return found
        # Interval rows vary with every parent, so each must stay an ancestor.
        scope += tuple([parent for parent in self.free if parent in asked and parent not in scope][:_MAX_ASKED])
        link: Scope = ()
        for parent in self.free:
            if parent not in seen and parent not in scope:
                table = np.broadcast_to([1.0, 0.0], [*map(self.sizes.__getitem__, (*link, parent)), 2])
                link = (self._added(self.gates.gate((*link, parent), table), 2),)
        return self.over(scope + link, merged=set(scope) != set(self.free))

    def _goes_both_ways(self, condition: Formula) -> bool:
        """Whether it holds if its literals do, and fails if they fail. Prolog has no row for what cannot happen."""
        values = set()
        for sign in (1, -1):
            states = dict(self.network.states(sign * literal) for literal in literals(condition))
            values.add(self.network.restricted(condition, {v: max(0, s.bit_length() - 1) for v, s in states.items()}))
        return len(values) == 2

    def _added(self, gate: int, size: int) -> int:
        self.sizes[gate] = size
        return gate

    def _chained(self) -> Scope:
        """Gates whose states say that a cause so far has fired, that none has, or that one has if it is at its most."""
        open_ones = [factor for factor in self.factors if factor.condition != "true"]
        self.factors = [factor for factor in self.factors if factor.condition == "true"]
        size = 2 + any(low != high for _, low, high in open_ones)
        self.chain = self.gates.gate((), np.eye(size)[1])
        for condition, low, high in open_ones:
            tick()
            sure, maybe = -math.expm1(low), math.exp(low) * -math.expm1(high - low) if low > high else 0
            fires = np.array([[1, 0, 0], [sure, math.exp(high), maybe], [sure, 0, math.exp(low)]])[:size, :size]
            table = np.stack([fires, np.eye(size)])
            self.chain = self.gates.gate((self.gates.output(condition), self.chain), table)
        return (self._added(self.chain, size),)


def _along(values: np.typing.NDArray[Any], variable: int, scope: Scope) -> np.typing.NDArray[Any]:
    return values.reshape([-1 if other == variable else 1 for other in scope])
