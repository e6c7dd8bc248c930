"""Formulas as a shared graph of and-gates. A literal is a node's number, negative for its negation."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any

Formula = int | str | Sequence[Any]

TRUE = 1
FALSE = -1


class Circuit:
    def __init__(self) -> None:
        self.gates: dict[int, tuple[int, ...]] = {TRUE: ()}
        self.size = TRUE
        self.exclusive: dict[int, list[int]] = {}  # literals that say that at most one of some others is true
        self._known: dict[frozenset[int], int] = {}

    def new_input(self) -> int:
        self.size += 1
        return self.size

    def new_gate(self, parts: Iterable[int]) -> int:
        node = self.new_input()
        self.gates[node] = tuple(parts)
        return node

    def all_of(self, literals: Iterable[int]) -> int:
        parts = frozenset(literals)
        if TRUE in parts:
            parts -= {TRUE}
        if FALSE in parts:
            return FALSE
        if len(parts) < 2:
            return next(iter(parts), TRUE)
        if parts not in self._known:
            self._known[parts] = self.new_gate(parts)
        return self._known[parts]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of([-literal for literal in literals])

    def at_least(self, count: int, literals: Sequence[int]) -> int:
        return self._tally(count, literals)[count]

    def _tally(self, most: int, literals: Sequence[int]) -> list[int]:
        """A totalizer (Bailleux and Boufkhad): item k is true when at least k of the literals are."""
        if len(literals) < 2:
            return [TRUE, *literals, *[FALSE] * most]
        half = len(literals) // 2
        left, right = self._tally(most, literals[:half]), self._tally(most, literals[half:])
        return [self.any_of([self.all_of((left[i], right[k - i])) for i in range(k + 1)]) for k in range(most + 1)]

    def literal(self, formula: Formula, leaf: Callable[[int], int]) -> int:
        """The literal of a formula in wire format. `leaf` gives the literal of each positive number in it."""
        # Formulas may nest deeper than Python recurses. A connective waits on the stack for its parts.
        done: list[int] = []
        stack: list[tuple[Formula, bool]] = [(formula, False)]
        while stack:
            each, ready = stack.pop()
            if isinstance(each, int):
                done.append(leaf(each) if each > 0 else -leaf(-each))
            elif isinstance(each, str):
                done.append(TRUE if each == "true" else FALSE)
            elif ready:
                start = len(done) - len(each[1])
                done[start:] = [self._connected(each[0], done[start:])]
            else:
                stack.append((each, True))
                stack += [(part, False) for part in reversed(each[1])]
        return done[0]

    def _connected(self, connective: str, parts: list[int]) -> int:
        if connective == "and":
            return self.all_of(parts)
        if connective == "or":
            return self.any_of(parts)
        if connective == "iff":
            return self.any_of((self.all_of(parts), -self.any_of(parts)))
        many = self.at_least(2, parts)
        if len(parts) > 2:
            self.exclusive[-many] = parts
        return many if connective == "many" else -many

    def cone(self, literals: Iterable[int], without: Container[int] = ()) -> list[int]:
        """The nodes that the literals depend on, each after its own parts."""
        seen: set[int] = set()
        stack = list(literals)
        while stack:
            node = abs(stack.pop())
            if node not in seen and node not in without:
                seen.add(node)
                stack += self.gates.get(node, ())
        return sorted(seen)

    def conjuncts(self, literals: Iterable[int]) -> list[int]:
        """The same conjunction, with each gate in it taken apart, except one that is `exclusive`."""
        found: list[int] = []
        stack = list(literals)
        while stack:
            literal = stack.pop()
            if literal in self.gates and literal not in self.exclusive:
                stack += self.gates[literal]
            else:
                found.append(literal)
        return found

    def inputs(self, cone: Iterable[int]) -> list[int]:
        return [node for node in cone if node not in self.gates]

    def evaluate(self, cone: Iterable[int], values: dict[int, int], everywhere: int) -> None:
        """Fill in `values` for both literals of each node. A value is a set of worlds, one bit each."""
        for node in cone:
            parts = self.gates.get(node)
            if parts is None:
                value = values.get(node, 0)
            else:
                value = everywhere
                for part in parts:
                    value &= values[part]
            values[node] = value
            values[-node] = everywhere ^ value
