"""A network extended by the formulas of one question, and pruned to what that question needs.

A formula becomes deterministic variables, called gates, so that all evidence fixes the state of some variable. A
formula on many variables is a chain of gates that count its operands, and so costs no more than its length.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

import numpy as np

from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.formulas import COMPOUND, CONNECTIVES, Formula, flatten, operands
from pdr_lp.bayes.network import Holding, Network
from pdr_lp.bayes.ordering import Scope, tour
from pdr_lp.bayes.row_sets import Rows, Segments, shares
from pdr_lp.bayes.rule_tables import RowsNeeded, layout, whole_layout
from pdr_lp.budget import tick
from pdr_lp.errors import InputError

_SMALL_GATE = 64
_LONG_CHAIN = 6
_ALL = slice(None)

OPEN_ROWS = "Rules also leave intervals where a rate is missing, rivals apply, or a finer threshold splits a range"


def bits(flags: Iterable[object]) -> int:
    return sum(1 << state for state, flag in enumerate(flags) if flag)


@lru_cache(1024)
def _membership(size: int, states: int) -> Array:
    """The table of a gate whose state is 0 when its parent is in `states`, and otherwise 1."""
    return np.array([(1.0, 0.0) if states >> state & 1 else (0.0, 1.0) for state in range(size)])


def _owner(owners: Sequence[int], pieces: int) -> int | None:
    """The coarser state that all these pieces lie in, if there is one."""
    found = {owner for piece, owner in enumerate(owners) if pieces >> piece & 1}
    return found.pop() if len(found) == 1 else None


def point_table(network: Network, variable: int) -> Array | None:
    """A variable's table over all its parents, or None if it has intervals. Raises `RowsNeeded`."""
    if (rules := network.rules.get(variable)) is None:
        return None if variable in network.intervals else network.values[variable]
    circuit = Circuit(network, "true", "true")
    circuit.fixed.clear()
    found = whole_layout(circuit, variable, rules)
    return None if found.rows or rules.size < len(rules.ranges) else found.centres


class Circuit:
    """Gates are numbered after the network's variables. A variable's scope is its parents, then itself.

    `rows` has the intervals of those tables whose `values` are only centres. Rules are made into tables for the
    evidence and the formula that is `asked`, or with None for all variables. `holdings` lists their rows in those.
    """

    def __init__(self, network: Network, evidence: Formula, asked: Formula | None = None) -> None:
        self.network = network
        self.scopes, self.values = network.scopes.copy(), network.values.copy()
        self.rows: dict[int, Rows] = {**network.intervals}
        self.fixed = network.constants.copy()
        self.holdings: dict[int, list[Holding]] = {}
        self.intervened: set[int] = set()
        allowed: dict[int, int] = {}
        compound = []
        for conjunct in flatten(evidence):
            if isinstance(conjunct, int) or len(network.mentioned(conjunct)) == 1:
                variable, states = self._evidence(conjunct)
                allowed[variable] = allowed.get(variable, states) & states
            else:
                compound.append(conjunct)
        for variable, owners in network.owners.items():
            if (state := _owner(owners, allowed.get(variable, -1))) is not None:
                coarse = network.tables[variable].parents[0]
                allowed[coarse] = allowed.get(coarse, -1) & 1 << state
        for variable, states in allowed.items():
            self._observe(variable, states)
        if network.rules:
            self._lay_out(
                network.mentioned(("and", [evidence, asked])) if asked else range(len(network.sizes)), allowed
            )
        if network.draw:
            self._draw(*network.draw)
        for conjunct in compound:
            self._observe(*self._evidence(conjunct))

    def _evidence(self, conjunct: Formula) -> tuple[int, int]:
        """As `_event`, also for an intervention or a report."""
        if not isinstance(conjunct, COMPOUND) or conjunct[0] in CONNECTIVES:
            return self._event(conjunct)
        word, (formula,), *ratio = cast(Any, conjunct)
        if len(scope := self.network.mentioned(formula)) != 1:
            names = ", ".join(self.network.variables[variable].name for variable in scope) or "none"
            raise InputError(f"{word}(...) must be about exactly one variable, and this is about {names}")
        if word == "likelihood":
            return self._report(formula, *ratio), 1
        variable, states = self._event(formula)
        self._intervene(variable, states)
        return variable, states

    def _intervene(self, variable: int, states: int) -> None:
        """A range that other thresholds cut is one value, and keeps its unknown shares."""
        network = self.network
        inside = [state for state in range(network.sizes[variable]) if states >> state & 1]
        ranges = network.rules[variable].ranges if variable in network.rules else range(network.sizes[variable])
        if variable in network.owners:
            coarse = {network.owners[variable][state] for state in inside}
            self._intervene(network.tables[variable].parents[0], sum(1 << state for state in coarse))
        elif len({ranges[state] for state in inside}) != 1:
            name = network.variables[variable].name
            raise InputError(f"do(...) must give {name} exactly one value", hint=f"write it as do({name} = Value)")
        if len(inside) == 1:
            self.scopes[variable] = (variable,)
            self.values[variable] = (np.arange(network.sizes[variable]) == inside[0]).astype(float)
            self.rows.pop(variable, None)
        elif variable not in network.owners:
            self.rows[variable] = rows = shares((0,) * network.sizes[variable])
            self.scopes[variable], self.values[variable] = (self.gate((), np.ones(1)), variable), rows.centres()
        self.intervened.add(variable)

    def _report(self, formula: Formula, low: Fraction, high: Fraction) -> int:
        """A gate whose state 0 is this many times likelier if the formula holds."""
        scale = 2 * max(high, Fraction(1))
        chances = np.array([[low / scale, high / scale], [1 / scale, 1 / scale]], float)
        rows = Segments(np.stack([chances, 1 - chances], -1))
        report = self.gate((self.output(formula),), rows.centres())
        if low != high:
            self.rows[report] = rows
        return report

    def _lay_out(self, wanted: Sequence[int], allowed: dict[int, int]) -> None:
        """Makes tables of the rules of these variables and their ancestors."""
        missing = []
        for variable in self.ancestors(wanted):
            if (rules := self.network.rules.get(variable)) is None or variable in self.intervened:
                continue
            try:
                parents, table, rows, self.holdings[variable] = layout(self, variable, rules, wanted)
            except RowsNeeded as need:
                missing += need.rows
                continue
            if rules.size < len(rules.ranges):
                coarse = self.gate(parents, table)
                self.rows |= {coarse: rows} if rows else {}
                if (state := _owner(rules.ranges, allowed.get(variable, -1))) is not None:
                    self.fixed[coarse] = state
                parents, rows = (coarse,), shares(tuple(rules.ranges))
                table = rows.centres()
            self.scopes[variable], self.values[variable] = (*parents, variable), table
            self.rows |= {variable: rows} if rows else {}
        if missing:
            raise RowsNeeded(missing)

    def _draw(self, seed: int, reach: float) -> None:
        """Picks one network. Rules are laid out anew for each question, so all rows of theirs lean the same way."""
        for variable, rows in self.rows.items() if reach else ():
            tick()
            sets, centre = rows.cut((), None), self.values[variable]
            shape = (len(sets.counts), 1, centre.shape[-1])
            draws = np.random.default_rng([seed, min(variable, len(self.network.sizes))])
            costs = draws.random(shape if variable in self.network.intervals else shape[-1]) + np.zeros(shape)
            self.values[variable] = (1 - reach) * centre + reach * sets.cheapest(costs).reshape(centre.shape)
        self.rows = {}

    def _observe(self, variable: int, states: int) -> None:
        if states.bit_count() == 1:
            self.fixed[variable] = states.bit_length() - 1
        else:
            self.fixed[self._test(variable, states)] = 0

    def gate(self, parents: Scope, table: Array) -> int:
        self.scopes.append((*parents, len(self.scopes)))
        self.values.append(table)
        return len(self.scopes) - 1

    def output(self, formula: Formula) -> int:
        """A new gate, whose state is 0 where the formula holds and 1 elsewhere."""
        return self._test(*self._event(formula))

    def _test(self, variable: int, states: int) -> int:
        return self.gate((variable,), _membership(self.values[variable].shape[-1], states))

    def _event(self, formula: Formula) -> tuple[int, int]:
        """A variable, and its states where the formula holds."""
        network = self.network
        if isinstance(formula, int):
            return network.states(formula)
        scope = network.mentioned(formula)
        if len(scope) == 1:
            return scope[0], bits(network.truth(formula, scope))
        if isinstance(formula, str) or math.prod([max(2, network.sizes[v]) for v in scope]) <= _SMALL_GATE:
            return self.gate(scope, np.eye(2)[network.truth(formula, scope).astype(int)]), 0b10
        counted, results = CONNECTIVES[formula[0]]
        counts = np.eye(len(results))
        counter = self.gate((), counts[0])
        for operand in self._chained(operands(formula), scope):
            tick()
            variable, states = self._event(operand)
            steps = _membership(self.values[variable].shape[-1], states)[:, 0] == counted
            after = np.minimum(np.add.outer(np.arange(len(results)), steps), len(results) - 1)
            counter = self.gate((counter, variable), counts[after])
        return counter, bits(results)

    def _chained(self, parts: Sequence[Formula], scope: Scope) -> Sequence[Formula]:
        """Operands in an order that follows the network, since a chain that jumps about would tangle it."""
        if len(parts) < _LONG_CHAIN:
            return parts
        members = self.ancestors([*scope, *self.fixed])
        scopes, _ = self.factors(members)
        positions = tour(scopes, {v: self.values[v].shape[-1] for v in members if v not in self.fixed})
        return sorted(parts, key=lambda part: [positions.get(v, -1) for v in self.network.mentioned(part)])

    def ancestors(self, variables: Iterable[int]) -> dict[int, list[int]]:
        """These variables and their ancestors, each with those of them whose scope holds it. The rest sum to 1."""
        users: dict[int, list[int]] = {variable: [] for variable in variables}
        found = list(users)
        for variable in found:
            for member in self.scopes[variable]:
                if member in users:
                    users[member].append(variable)
                else:
                    users[member] = [variable]
                    found.append(member)
        return users

    def connected(self, starts: Iterable[int], users: dict[int, list[int]], cut: Collection[int]) -> list[int]:
        """The variables whose tables are linked to those of `starts`, by variables other than the `cut`."""
        found = list(starts)
        seen, passed = set(found), set(cut)
        for variable in found:
            for member in self.scopes[variable]:
                if member not in passed:
                    passed.add(member)
                    for user in users[member]:
                        if user not in seen:
                            seen.add(user)
                            found.append(user)
        return found

    def relevant(self, outputs: Sequence[int]) -> tuple[list[int], list[int]]:
        """The variables whose tables bear on the outputs, and those that can only make the evidence impossible.

        A d-separated part is sure to be possible unless the table of one of its observations holds a zero.
        """
        users = self.ancestors([*outputs, *self.fixed])
        bearing = self.connected(outputs, users, self.fixed)
        apart = self.fixed.keys() - bearing
        doubtful = [v for v, table in zip(apart, self.factors(apart)[1], strict=True) if not table.all()]
        return bearing, self.connected(doubtful, users, self.fixed) if doubtful else []

    def factors(self, variables: Iterable[int]) -> tuple[list[Scope], list[Array]]:
        """The scopes and tables of these variables, cut down to the evidence."""
        scopes, tables, fixed = [], [], self.fixed
        untouched = fixed.keys().isdisjoint
        for variable in variables:
            scope, table = self.scopes[variable], self.values[variable]
            if not untouched(scope):
                table = table[self.index(scope)]
                scope = tuple([member for member in scope if member not in fixed])
            scopes.append(scope)
            tables.append(table)
        return scopes, tables

    def index(self, scope: Scope) -> tuple[int | slice, ...]:
        return tuple([self.fixed.get(member, _ALL) for member in scope])
