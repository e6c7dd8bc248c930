"""Branch and bound between the guaranteed bounds and the attained ones.

A region is closed when no network in it can beat the best one found, or when its vertices are few enough to list.
Otherwise the vertices of one row are divided between two regions. The lowest bound is always taken up next, so the
search can stop at any time.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.credal.descent import Descent, Gradient, Point
from pdr_lp.bayes.credal.problem import Region, log_odds
from pdr_lp.bayes.credal.relaxation import relaxed
from pdr_lp.bayes.credal.schedule import Schedule
from pdr_lp.bayes.credal.vertices import exact_odds
from pdr_lp.bayes.elimination import Array

CLOSED = 1e-10  # Log odds this near the best ones are not worth a search.
_WEAK = 0.1  # Past this gap, as a share of the best network's distance from the centre, another schedule is tried.
_DEAR = 15_000_000  # That share grows by 1 with so much work.


class _Open(NamedTuple):
    """A region, and the table and row to divide it at."""

    bound: float
    number: int
    region: Region
    table: int
    row: int


class Search:
    """For the least value of `sign` times the log odds. Every network's is at least `bound`, and one's is `best`."""

    def __init__(self, gradient: Gradient, schedules: Iterable[Schedule], centre: Array, sign: int) -> None:
        self._problem, self._sign = gradient.problem, sign
        slope, start = np.array([sign, -sign], float), sign * float(log_odds(centre))
        self._descent = Descent(gradient, lambda logs: sign * float(log_odds(logs)), lambda _: slope)
        self._point = self._descent.step(Point(self._problem.centres, centre, start))
        self.best, self.work = self._point.value, 0
        self._closed, self._open, self._numbers = math.inf, list[_Open](), count()
        self._schedule: Schedule | None = None
        found: tuple[float, dict[int, Array]] = -math.inf, {}
        for schedule in schedules if self.best > -math.inf else ():
            other = self._bounded(schedule, self._problem.region)
            if not self._schedule or other[0] > found[0]:
                found, self._schedule = other, schedule
            if self.best - found[0] <= (_WEAK + self.work / _DEAR) * (start - self.best):
                break
        if found[0] < self.best - CLOSED:
            self._improve(self._point)
        self._add(self._problem.region, *found)

    @property
    def bound(self) -> float:
        return min(self.best, self._closed, self._open[0].bound if self._open else math.inf)

    @property
    def is_open(self) -> bool:
        return bool(self._open) and self._open[0].bound < min(self.best - CLOSED, self._closed)

    @property
    def next_work(self) -> int:
        """About what a step costs: three passes in each of two regions."""
        return 6 * (self._schedule.work if self._schedule else self._problem.plan.work)

    def step(self) -> None:
        bound, _, region, table, row = heappop(self._open)
        for half in _halves(region, table, row, self._point.tables[table]):
            if exact := exact_odds(self._problem, half):
                self.best = min(self.best, exact[0] if self._sign > 0 else -exact[1])
            else:
                own, regrets = self._bounded(self._schedule, half) if self._schedule else (-math.inf, {})
                self._add(half, max(bound, own), regrets)
            self.work += self._problem.plan.work

    def _bounded(self, schedule: Schedule, region: Region) -> tuple[float, dict[int, Array]]:
        """Also tries the network that the relaxation comes nearest to."""
        bound, costs, regrets, work = relaxed(schedule, region, self._sign, self.best - self._problem.rounding)
        self.work += work
        if bound < self.best - CLOSED:
            point = self._descent.moved(
                self._point, {slot: region[slot].cheapest(each) for slot, each in costs.items()}
            )
            if point is not self._point:
                self._improve(point)
        return bound, regrets

    def _improve(self, start: Point) -> None:
        self._point = self._descent.lowest(start)
        self.best = min(self.best, self._point.value)

    def _add(self, region: Region, bound: float, regrets: dict[int, Array]) -> None:
        if bound < self.best - CLOSED and (place := _most_torn(region, regrets)):
            heappush(self._open, _Open(bound, next(self._numbers), region, *place))
        else:
            self._closed = min(self._closed, bound)


def _most_torn(region: Region, regrets: dict[int, Array]) -> tuple[int, int] | None:
    """The table and row with the greatest regret, of those that can be divided."""
    found = []
    for table, rows in region.items():
        if not rows.merged and rows.vertices.shape[1] > 1:
            scores = np.where(rows.counts > 1, regrets.get(table, 0.0), -np.inf)
            found.append((scores.max(), table, int(scores.argmax())))
    return max(found)[1:] if found and max(found)[0] > -np.inf else None


def _halves(region: Region, table: int, row: int, best: Array) -> list[Region]:
    """One with the row's vertices that are nearest to the best network, and one with the others."""
    rows = region[table]
    vertices = rows.vertices[row, : rows.counts[row]]
    distances = abs(vertices - best.reshape(len(rows.counts), -1)[row]).sum(1)
    near = distances.argsort(kind="stable")[: len(vertices) // 2]
    kept = np.ones((2, *rows.vertices.shape[:2]), bool)
    kept[0, row], kept[0, row, near], kept[1, row, near] = False, True, False
    return [region | {table: rows.keeping(each)} for each in kept]
