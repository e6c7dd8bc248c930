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
from pdr_lp.solver.logic.circuit import TRUE, Circuit
from pdr_lp.solver.logic.rows import Row

# The worlds over a leaf and its neighbour, as bits: 0 has neither, 1 the leaf, 2 the neighbour and 3 both.
_LEAF, _NEIGHBOUR, _ALL = 0b1010, 0b1100, 0b1111

Point = tuple[fmpq, fmpq]


class Range(NamedTuple):
    """An atom's probability lies from `low` to `high`, because of `sources`."""

    low: fmpq
    high: fmpq
    sources: list[Row]


class Leaves:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._scopes: dict[int, list[int]] = {}
        self._coefficients: dict[tuple[Row, int, int], tuple[int, ...]] = {}

    def removed(self, rows: Iterable[Row], asked: Sequence[int]) -> dict[Row, list[Row]]:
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
        ranges: dict[int, Range] = defaultdict(lambda: Range(fmpq(0), fmpq(1), []))
        for atom, its in ties.items():
            if own := its.pop(atom, None):
                ranges[atom] = self._narrowed(ranges[atom], Range(fmpq(0), fmpq(1), []), own, 0, atom)
        leaves = [atom for atom, its in ties.items() if len(its) == 1 and atom not in pinned]
        for leaf in leaves:
            if ties[leaf] and ranges[leaf].low <= ranges[leaf].high:
                neighbour, between = ties[leaf].popitem()
                del ties[neighbour][leaf]
                ranges[neighbour] = self._narrowed(ranges[neighbour], ranges.pop(leaf), between, leaf, neighbour)
                if len(ties[neighbour]) == 1 and neighbour not in pinned:
                    leaves.append(neighbour)
        for atom, (low, high, sources) in ranges.items():
            if low > high:
                return {Row.certain(-TRUE): sources}
            if ties[atom] or atom in pinned:
                ends = (atom, low), (-atom, 1 - high)
                kept |= {Row(yes, -yes, TRUE, int(end.q - end.p), int(end.p)): sources for yes, end in ends if end}
        return kept | {row: [row] for its in ties.values() for between in its.values() for row in between}

    def _narrowed(self, before: Range, of_leaf: Range, rows: list[Row], leaf: int, neighbour: int) -> Range:
        tick()
        if before.low > before.high:
            return before
        corners = _corners(tuple(self._in_worlds(row, leaf, neighbour) for row in rows))
        reached = _heights(corners, of_leaf.low, of_leaf.high)
        low, high = min(reached, default=fmpq(1)), max(reached, default=fmpq(0))
        if low <= before.low and high >= before.high:
            return before
        shorter, longer = sorted((before.sources, of_leaf.sources), key=len)
        longer += shorter + rows
        return Range(max(low, before.low), min(high, before.high), longer)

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
def _corners(rows: tuple[tuple[int, ...], ...]) -> list[Point]:
    """Pr(leaf) and Pr(neighbour) at each vertex of the rows' models, by the double description method."""
    # Each vertex has its masses, and the constraints that it meets exactly. The first four keep masses nonnegative.
    vertices = [([int(j == k) for j in range(4)], {0, 1, 2, 3} - {k}) for k in range(4)]
    for number, row in enumerate(rows, 4):
        slack = [(sum(map(int.__mul__, row, masses)), masses, tight) for masses, tight in vertices]
        vertices = [(masses, tight if left else tight | {number}) for left, masses, tight in slack if left >= 0]
        for (s, inside, one), (t, outside, other) in combinations(sorted(slack, key=lambda each: -each[0]), 2):
            if s > 0 > t and sum(one & other <= tight for _, _, tight in slack) == 2:
                vertices.append(([s * y - t * x for x, y in zip(inside, outside, strict=True)], one & other | {number}))
    return [(fmpq(m[1] + m[3], sum(m)), fmpq(m[2] + m[3], sum(m))) for m, _ in vertices]


def _heights(corners: list[Point], low: fmpq, high: fmpq) -> list[fmpq]:
    """Values of y, among them the least and the greatest, in the hull of the corners where low <= x <= high."""
    heights = [y for x, y in corners if low <= x <= high]
    for end in (low,) if low == high else (low, high):
        left, right = [each for each in corners if each[0] < end], [each for each in corners if each[0] > end]
        heights += [y + (end - x) * ((v - y) / (u - x)) for x, y in left for u, v in right]
    return heights
