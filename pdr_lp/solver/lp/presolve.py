"""Presolve for chains and trees.

An atom that is tied to just one other matters only through the interval that it leaves for that one's probability. So
it is replaced by that interval, which may make the other a leaf in turn. A tree goes in one pass, and no linear program
has to carry the long fractions that arise on the way.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from pdr_lp.budget import tick
from pdr_lp.solver.logic.circuit import FALSE, TRUE, Circuit
from pdr_lp.solver.logic.rows import Row

# The worlds over a leaf and its neighbour, as bits: 0 has neither, 1 the leaf, 2 the neighbour and 3 both.
_LEAF, _NEIGHBOUR, _ALL = 0b1010, 0b1100, 0b1111

Point = tuple[fmpq, fmpq]


class Floor(NamedTuple):
    """A literal's probability is at least `value`, because of `rows` and another floor."""

    value: fmpq
    rows: Sequence[Row] = ()
    before: Floor | None = None

    def sources(self) -> list[Row]:
        found, floor = [*self.rows], self
        while floor.before is not None:
            floor = floor.before
            found += floor.rows
        return found


_NONE = Floor(fmpq(0))


class Presolver:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._scopes: dict[int, list[int]] = {}
        self._coefficients: dict[tuple[Row, int, int], tuple[int, ...]] = {}

    def reduced(self, rows: Iterable[Row], asked: Sequence[int]) -> dict[Row, list[Row]]:
        """Rows that say the same about the atoms of `asked`, each with those of `rows` that it follows from."""
        kept: dict[Row, list[Row]] = {}
        pinned = {atom for literal in asked for atom in self._scope(literal)}
        ties: dict[int, dict[int, list[Row]]] = defaultdict(dict)  # An atom's own rows tie it to itself.
        for row in rows:
            atoms = sorted({*self._scope(row.yes), *self._scope(row.no)})
            if row.open or not 0 < len(atoms) <= 2:
                kept[row] = [row]
                pinned.update(atoms)
            else:
                ties[atoms[-1]][atoms[0]] = ties[atoms[0]].setdefault(atoms[-1], [])
                ties[atoms[0]][atoms[-1]].append(row)
        floors: dict[int, Floor] = defaultdict(lambda: _NONE)
        for atom, its in ties.items():
            for row in its.pop(atom, ()):
                self._hand_on(floors, [row], 0, atom)
        waiting = [atom for atom, its in ties.items() if len(its) == 1 and atom not in pinned]
        for leaf in waiting:
            if ties[leaf] and floors[leaf].value <= 1 - floors[-leaf].value:
                neighbour, between = ties[leaf].popitem()
                del ties[neighbour][leaf]
                self._hand_on(floors, between, leaf, neighbour)
                del floors[leaf], floors[-leaf]
                if len(ties[neighbour]) == 1 and neighbour not in pinned:
                    waiting.append(neighbour)
        for literal, floor in [*floors.items()]:
            if floor.value > 1 - floors[-literal].value:
                return {Row.certain(FALSE): [*floor.sources(), *floors[-literal].sources()]}
            if floor.value and (ties[abs(literal)] or abs(literal) in pinned):
                kept[Row(literal, -literal, TRUE, int(floor.value.q - floor.value.p), int(floor.value.p))] = (
                    floor.sources()
                )
        return kept | {row: [row] for its in ties.values() for between in its.values() for row in between}

    def _hand_on(self, floors: dict[int, Floor], rows: list[Row], leaf: int, neighbour: int) -> None:
        """The models are convex, so each end of the leaf's interval can be taken by itself."""
        tick()
        corners = _corners(tuple(self._in_worlds(row, leaf, neighbour) for row in rows))
        ends_of_leaf = [(side, floors[each]) for side, each in enumerate((leaf, -leaf)) if floors[each].value]
        for side, known in [(0, _NONE), *ends_of_leaf]:
            reached = _heights(corners[side], known.value)
            ends = (min(reached), 1 - max(reached)) if reached else (fmpq(2), fmpq(0))
            for literal, value in zip((neighbour, -neighbour), ends, strict=True):
                if value > floors[literal].value:
                    floors[literal] = Floor(value, rows, known)

    def _scope(self, literal: int) -> list[int]:
        if literal not in self._scopes:
            self._scopes[literal] = self._circuit.inputs(self._circuit.cone([literal]))
        return self._scopes[literal]

    def _in_worlds(self, row: Row, leaf: int, neighbour: int) -> tuple[int, ...]:
        if (row, leaf, neighbour) not in self._coefficients:
            values = {leaf: _LEAF, neighbour: _NEIGHBOUR}
            self._circuit.evaluate(self._circuit.cone([row.yes, row.no]), values, _ALL)
            terms = [row.gain * (values[row.yes] >> k & 1) - row.loss * (values[row.no] >> k & 1) for k in range(4)]
            self._coefficients[row, leaf, neighbour] = tuple(terms)
        return self._coefficients[row, leaf, neighbour]


@lru_cache(maxsize=1 << 14)
def _corners(rows: tuple[tuple[int, ...], ...]) -> tuple[list[Point], list[Point]]:
    """Pr(leaf) and Pr(neighbour) at each vertex of the rows' models; and the same with the leaf negated.

    This is the double description method.
    """
    # Each vertex has its masses, and the constraints that it meets exactly. The first four keep masses nonnegative.
    vertices = [([int(j == k) for j in range(4)], {0, 1, 2, 3} - {k}) for k in range(4)]
    for number, row in enumerate(rows, 4):
        slack = [(sum(map(int.__mul__, row, masses)), masses, tight) for masses, tight in vertices]
        vertices = [(masses, tight if left else tight | {number}) for left, masses, tight in slack if left >= 0]
        for (s, inside, one), (t, outside, other) in combinations(sorted(slack, key=lambda each: -each[0]), 2):
            if s > 0 > t and sum(one & other <= tight for _, _, tight in slack) == 2:
                vertices.append(([s * y - t * x for x, y in zip(inside, outside, strict=True)], one & other | {number}))
    corners = [(fmpq(m[1] + m[3], sum(m)), fmpq(m[2] + m[3], sum(m))) for m, _ in vertices]
    return corners, [(1 - x, y) for x, y in corners]


def _heights(corners: list[Point], least: fmpq) -> list[fmpq]:
    """Values of y, among them the least and the greatest, in the hull of the corners where x >= least."""
    left, right = [each for each in corners if each[0] < least], [each for each in corners if each[0] >= least]
    return [*[v for _, v in right], *[y + (least - x) * ((v - y) / (u - x)) for x, y in left for u, v in right]]
