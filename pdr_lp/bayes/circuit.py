"""A network extended by the formulas of one question, and pruned to what that question needs.

A formula becomes deterministic variables, called gates, so that all evidence fixes the state of some variable. A
formula on many variables is a chain of gates that count its operands, and so costs no more than its length.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

import numpy as np

from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.formulas import CONNECTIVES, Formula, flatten, operands
from pdr_lp.bayes.network import Network
from pdr_lp.bayes.ordering import Scope, tour
from pdr_lp.budget import tick

_SMALL_GATE = 64
_LONG_CHAIN = 6
_ALL = slice(None)


def bits(flags: Iterable[object]) -> int:
    return sum(1 << state for state, flag in enumerate(flags) if flag)


@lru_cache(1024)
def _membership(size: int, states: int) -> Array:
    """The table of a gate whose state is 0 when its parent is in `states`, and otherwise 1."""
    return np.array([(1.0, 0.0) if states >> state & 1 else (0.0, 1.0) for state in range(size)])


class Circuit:
    """Gates are numbered after the network's variables. A variable's scope is its parents, then itself."""

    def __init__(self, network: Network, evidence: Formula) -> None:
        self.network = network
        self.scopes, self.values = network.scopes.copy(), network.values.copy()
        self.fixed = network.constants.copy()
        allowed: dict[int, int] = {}
        compound = []
        for conjunct in flatten(evidence):
            if isinstance(conjunct, int) or len(network.mentioned(conjunct)) == 1:
                variable, states = self._event(conjunct)
                allowed[variable] = allowed.get(variable, states) & states
            else:
                compound.append(conjunct)
        for variable, states in allowed.items():
            self._observe(variable, states)
        for conjunct in compound:
            self._observe(*self._event(conjunct))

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
