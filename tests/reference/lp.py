"""Exact linear programs over the weights of worlds.

A set of worlds is a bit mask. Every row is homogeneous, so the weights need not sum to 1 and the zero vector is a
feasible start: the simplex method needs no first phase.
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple


class Row(NamedTuple):
    """gain * Pr(gainers) - loss * Pr(losers) >= 0, or > 0 if strict. The sets are disjoint; gain, loss >= 0."""

    gain: int
    gainers: int
    loss: int
    losers: int
    strict: bool = False

    def coefficient(self, world):
        return self.gain if world & self.gainers else -self.loss if world & self.losers else 0


def possible(worlds):
    """The row Pr(worlds) > 0."""
    return Row(1, worlds, 0, 0, strict=True)


@lru_cache(maxsize=100_000)
def satisfiable(worlds, rows):
    """Whether some distribution over the worlds meets all rows: can the strict ones hold by a margin above 0?"""
    rows, columns = _columns(worlds, [*rows, possible(worlds)])
    matrix = [[-row.coefficient(world) for world in columns] + [int(row.strict)] for row in rows]
    margin = [0] * len(columns) + [1]
    return _maximise(margin, matrix, margin) > 0


@lru_cache(maxsize=100_000)
def supremum(worlds, rows, event, condition):
    """The supremum of Pr(event | condition), for rows that have a model where the condition is possible.

    Such models are dense in the closure of the rows, so strictness no longer matters.
    """
    rows, columns = _columns(worlds, rows, event, condition)
    matrix = [[-row.coefficient(world) for world in columns] for row in rows]
    objective = [int(bool(world & event & condition)) for world in columns]
    return _maximise(objective, matrix, [int(bool(world & condition)) for world in columns])


def _columns(worlds, rows, *events):
    """The rows that can fail, and one world for each class of worlds that those rows and the events treat alike."""
    for row in rows:
        if row.loss and not (row.gain and row.gainers & worlds):
            worlds &= ~row.losers
    rows = [row for row in rows if row.strict or (row.loss and row.losers & worlds)]
    classes = [worlds] if worlds else []
    for event in {*events, *(row.gainers for row in rows), *(row.losers for row in rows)}:
        classes = [part for members in classes for part in (members & event, members & ~event) if part]
    return rows, [members & -members for members in classes]


def _maximise(objective, matrix, scale):
    """The maximum of objective.x over x >= 0 with matrix.x <= 0 and scale.x <= 1, which must be finite.

    The tableau holds integers over one common denominator. Its columns are the right-hand side, the slacks and x, so
    that the lexicographic ratio test, which rules out cycling, reads rows from the left.
    """
    height = len(matrix) + 1
    tableau = [
        [int(row is scale), *(int(index == slack) for slack in range(height)), *row]
        for index, row in enumerate([*matrix, scale])
    ]
    costs = [0] * (height + 1) + [-value for value in objective]
    denominator = 1
    while (lowest := min(costs[1:])) < 0:
        column = costs.index(lowest, 1)
        pivot = None
        for row in tableau:
            if row[column] > 0 and (pivot is None or _has_smaller_ratios(row, pivot, column)):
                pivot = row
        element = pivot[column]
        for row in (*tableau, costs):
            if row is not pivot:
                factor = row[column]
                row[:] = [
                    (own * element - other * factor) // denominator for own, other in zip(row, pivot, strict=True)
                ]
        denominator = element
    return Fraction(costs[0], denominator)


def _has_smaller_ratios(row, rival, column):
    differences = (own * rival[column] - other * row[column] for own, other in zip(row, rival, strict=True))
    return next(filter(None, differences)) < 0
