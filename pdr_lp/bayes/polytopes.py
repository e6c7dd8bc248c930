"""The distributions that give sets of states probabilities within bounds, in exact integer arithmetic.

Bounds on single states make a `Box`. This is for the rest, such as a ladder of thresholds.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pdr_lp.bayes.boxes import Box
from pdr_lp.bayes.elimination import Array
from pdr_lp.budget import tick

Bound: TypeAlias = tuple[Sequence[bool], Fraction, Fraction]
"""Which states are in a set, and the least and greatest probability of that set."""

_DETOUR = 4  # On the way, a list of vertices may be this many times longer than is wanted in the end.


def polytope(size: int, bounds: Iterable[Bound]) -> Box | Polytope | None:
    """The distributions over `size` states within all these bounds, or None if there is none."""
    single, others = [(Fraction(0), Fraction(1))] * size, []
    for members, lower, upper in bounds:
        if 2 * sum(members) > size:
            members, lower, upper = [not member for member in members], 1 - upper, 1 - lower
        if sum(members) == 1:
            state = list(members).index(True)
            single[state] = max(lower, single[state][0]), min(upper, single[state][1])
        elif any(members):
            others.append((members, lower, upper))
        elif lower > 0:
            return None
    box = Box.of(single)
    if any(lower > upper for lower, upper in single) or box.nearest_total() != box.whole:
        return None
    if not others:
        return box.tight()
    found = Polytope(size, [*others, *[(np.eye(size, dtype=bool)[s].tolist(), *pair) for s, pair in enumerate(single)]])
    return found if found.start else None


class _Tableau(NamedTuple):
    """Slack i is `(constants[i] + slopes[i] @ free) / determinant`, where `free` are the slacks of `tight`."""

    constants: NDArray[Any]
    slopes: NDArray[Any]
    determinant: int
    tight: list[int]

    def pivoted(self, row: int, column: int) -> _Tableau:
        tick()
        slopes = self.slopes.astype(object) if abs(self.slopes).max() > 2**30 else self.slopes
        pivot, entering = int(slopes[row, column]), slopes[:, column]
        sign = 1 if pivot > 0 else -1
        constants = (self.constants * pivot - entering.astype(object) * self.constants[row]) // self.determinant
        slopes = (slopes * pivot - np.outer(entering, slopes[row])) // self.determinant
        slopes[:, column] = entering
        tight = [*self.tight[:column], row, *self.tight[column + 1 :]]
        return _Tableau(constants * sign, slopes * sign, abs(pivot), tight)

    def first(self, columns: NDArray[np.bool_]) -> int:
        """Bland's rule, which rules out cycling."""
        return min(columns.nonzero()[0].tolist(), key=self.tight.__getitem__)


class Polytope:
    """Inequality i is `normals[i] @ masses >= floors[i]`, for masses that add up to `whole`. First come `mass >= 0`."""

    def __init__(self, size: int, bounds: Sequence[Bound]) -> None:
        self.size = size
        self.whole = math.lcm(*[end.denominator for _, *ends in bounds for end in ends])
        cuts = [(1, members, lower) for members, lower, _ in bounds if lower > 0]
        cuts += [(-1, members, upper) for members, _, upper in bounds if upper < 1]
        self.normals = np.vstack([np.eye(size, dtype=np.int64), *[sign * np.array(row) for sign, row, _ in cuts]])
        self.floors = [0] * size + [int(sign * end * self.whole) for sign, _, end in cuts]
        self.start = self._feasible()

    def _feasible(self) -> _Tableau | None:
        """The dual simplex method, from the distribution that is sure of the first state."""
        constants = self.normals[:, 0].astype(object) * self.whole - np.array(self.floors, object)
        tableau = _Tableau(constants, self.normals[:, 1:] - self.normals[:, :1], 1, list(range(1, self.size)))
        while (broken := tableau.constants < 0).any():
            row = int(broken.argmax())
            if not (rising := tableau.slopes[row] > 0).any():
                return None
            tableau = tableau.pivoted(row, tableau.first(rising))
        return tableau

    def cheapest(self, costs: Array) -> Array:
        """For each row of costs, a vertex of least expectation. The simplex method goes on from the last one."""
        assert self.start
        tableau, points = self.start, []
        distinct, positions = np.unique(costs, axis=0, return_inverse=True)
        for row in distinct.tolist():
            ratios = [cost.as_integer_ratio() for cost in row]
            scale = max(denominator for _, denominator in ratios)
            exact = np.array([top * (scale // bottom) for top, bottom in ratios], object)
            reduced = exact @ tableau.slopes[: self.size].astype(object)
            while (reduced < 0).any():
                column = tableau.first(reduced < 0)
                falling = (tableau.slopes[:, column] < 0).nonzero()[0].tolist()
                _, leaving = min((Fraction(tableau.constants[i], -int(tableau.slopes[i, column])), i) for i in falling)
                slopes, price = tableau.slopes[leaving].astype(object), reduced[column]
                reduced = (price * slopes - reduced * slopes[column]) // tableau.determinant
                reduced[column] = -price
                tableau = tableau.pivoted(leaving, column)
            points.append((tableau.constants[: self.size] / (tableau.determinant * self.whole)).astype(float))
        return np.array(points)[positions.ravel()]

    def reach(self, state: int) -> tuple[float, float]:
        least, most = self.cheapest(np.outer([1.0, -1.0], np.arange(self.size) == state))[:, state].tolist()
        return least, most

    def centre(self) -> list[float]:
        """A distribution that is positive wherever any here is."""
        centre: list[float] = self.cheapest(-np.eye(self.size)).mean(0).tolist()
        return centre

    def vertices(self, most: int) -> Array | None:
        """A row for each, or None past `most`. The simplex is cut by one inequality after another (Motzkin)."""
        # Each vertex has masses in any scale, and the inequalities that it meets exactly, as bits.
        found = [(self.normals[s].astype(object), (1 << self.size) - 1 - (1 << s)) for s in range(self.size)]
        for number in range(self.size, len(self.floors)):
            tick()
            normal = self.normals[number].astype(object) * self.whole - self.floors[number]
            slacks = [normal @ masses for masses, _ in found]
            inside, outside = ([i for i, slack in enumerate(slacks) if sign * slack > 0] for sign in (1, -1))
            kept = [(m, met | (not s) << number) for (m, met), s in zip(found, slacks, strict=True) if s >= 0]
            for one, other in product(inside, outside):
                shared = found[one][1] & found[other][1]
                if shared.bit_count() >= self.size - 2 and sum(met & shared == shared for _, met in found) == 2:
                    masses = slacks[one] * found[other][0] - slacks[other] * found[one][0]
                    kept.append((masses // math.gcd(*masses), shared | 1 << number))
                    if len(kept) > _DETOUR * most:
                        return None
            found = kept
        return np.array([masses / masses.sum() for masses, _ in found], float) if len(found) <= most else None
