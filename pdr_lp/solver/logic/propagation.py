"""Lower bounds on probabilities by propagation.

Each row and each gate gives a rule of inference (Frisch and Haddawy): Pr(f and g) >= l * Pr(g) from `(f | g)[l, u]`,
and the union bound from each clause. No rule gives more than it takes, so each literal is settled once, highest first.
The rules are sound and incomplete. A literal and its negation clash if their bounds add up to more than 1.

A level is a bound in fixed point, rounded down, and doubled. An odd level is strict: above the level before it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from pdr_lp.budget import tick
from pdr_lp.solver.logic.circuit import TRUE, Circuit
from pdr_lp.solver.logic.rows import Row

# Products of the usual decimals and fractions are exact at this scale.
CERTAIN = 2 * 10**30 * 3**4 * 7**2


class Step(NamedTuple):
    """With `switch` on, the settled levels of `premises` give a literal this `level`."""

    level: int
    switch: int
    premises: Sequence[int]


class Derivation(NamedTuple):
    """The best level of each literal that has one, and every step that gave it some level."""

    levels: dict[int, int]
    steps: dict[int, list[Step]]

    def leading_to(self, steps: Iterable[tuple[int, Step]]) -> list[tuple[int, Step]]:
        """These literals with their steps, and the step that settled each literal that they rest on."""
        found, seen = list(steps), set()
        for _, step in found:
            for premise in step.premises:
                if premise not in seen:
                    seen.add(premise)
                    found.append((premise, next(s for s in self.steps[premise] if s.level >= self.levels[premise])))
        return found


class Propagator:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._indexed: set[int] = set()
        self._gates_above: dict[int, list[int]] = defaultdict(list)

    def derive(self, rows: Iterable[tuple[Row, int]], hard: Iterable[tuple[int, int]]) -> Derivation:
        """Each row and each hard literal comes with its switch."""
        tick()
        levels: dict[int, int] = {}
        steps: dict[int, list[Step]] = defaultdict(list)
        waiting: list[tuple[int, int]] = []

        def infer(literal: int, step: Step) -> None:
            steps[literal].append(step)
            if literal not in levels:
                heappush(waiting, (-step.level, literal))

        for literal, switch in ((TRUE, TRUE), *hard):
            self._index([literal])
            infer(literal, Step(CERTAIN, switch, ()))
        given: dict[int, list[tuple[Row, int]]] = defaultdict(list)
        for row, switch in rows:
            # An outcome is only ever concluded. Reasoning back to it would find each clash a second time.
            self._index([row.given, *self._circuit.gates.get(row.yes, [row.yes])])
            given[row.given].append((row, switch))
            if row.open:
                infer(row.yes, Step(1, switch, ()))
        settled: Counter[int] = Counter()
        while waiting:
            lowered, literal = heappop(waiting)
            if literal not in levels:
                level = levels[literal] = -lowered
                if level + levels.get(-literal, 0) <= CERTAIN:
                    for row, switch in given.get(literal, ()):
                        if share := _share(level, row):
                            infer(row.yes, Step(share, switch, (literal,)))
                    for conclusion, step in self._through_gates(literal, levels, settled):
                        infer(conclusion, step)
        return Derivation(levels, steps)

    def _index(self, literals: Sequence[int]) -> None:
        if not self._indexed.issuperset(literals):
            for node in self._circuit.cone(literals, self._indexed):
                self._indexed.update((node, -node))
                for part in self._circuit.gates.get(node, ()):
                    self._gates_above[part].append(node)

    def _through_gates(
        self, literal: int, levels: Mapping[int, int], settled: Counter[int]
    ) -> Iterator[tuple[int, Step]]:
        gates, same = self._circuit.gates, Step(levels[literal], TRUE, (literal,))
        for part in gates.get(literal, ()):
            yield part, same
        for gate in self._gates_above.get(-literal, ()):
            yield -gate, same
        # No world has all the parts of a gate true and the gate false.
        for gate in [*self._gates_above.get(literal, ()), *[-literal] * (-literal in gates)]:
            settled[gate] += 1
            if settled[gate] >= len(gates[gate]):
                yield from _union_bounds([-gate, *gates[gate]], levels)


def _share(level: int, row: Row) -> int:
    """The level of the row's `yes`, if its condition has `level`."""
    half, rest = divmod((level >> 1) * row.loss, row.gain + row.loss)
    return 2 * half + bool(rest or row.open or (level & 1 and row.loss))


def _union_bounds(incompatible: list[int], levels: Mapping[int, int]) -> Iterator[tuple[int, Step]]:
    """Each literal is false at least as often as all the others are true."""
    doubts = [CERTAIN - (levels.get(literal, 0) & ~1) for literal in incompatible]
    total, strict = sum(doubts), sum(levels.get(literal, 0) & 1 for literal in incompatible)
    for index, literal in enumerate(incompatible):
        level = CERTAIN - total + doubts[index] + (strict > levels.get(literal, 0) & 1)
        if level > levels.get(-literal, 0):
            premises = [other for other in incompatible if other != literal and other in levels]
            yield -literal, Step(level, TRUE, premises)
