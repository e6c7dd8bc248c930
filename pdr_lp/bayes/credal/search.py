"""Branch and bound between the guaranteed bounds and the attained ones.

A region is closed when no network in it can beat the best one found, or when its vertices are few enough to list.
Otherwise the vertices of one row are divided between two regions. The lowest bound is always taken up next, so the
search can stop at any time.
"""

from __future__ import annotations

import math
from heapq import heappop, heappush
from itertools import count

import numpy as np

from pdr_lp.bayes.credal import expansion
from pdr_lp.bayes.credal.descent import Descent, Gradient, Point
from pdr_lp.bayes.credal.problem import Problem, Region, log_odds
from pdr_lp.bayes.credal.relaxation import Relaxation
from pdr_lp.bayes.credal.vertices import exact_odds
from pdr_lp.bayes.elimination import Array

CLOSED = 1e-10  # Log odds this near the best ones are not worth a search.


class Search:
    """For the least value of `sign` times the log odds. Every network's is at least `bound`, and one's is `best`."""

    def __init__(self, relaxation: Relaxation, gradient: Gradient, centre: Array, sign: int) -> None:
        self.problem: Problem = relaxation.problem
        self._relaxation, self._sign = relaxation, sign
        slope = np.array([sign, -sign], float)
        self._descent = Descent(gradient, lambda logs: sign * float(log_odds(logs)), lambda _: slope)
        self._point = self._descent.step(Point(self.problem.centres, centre, sign * float(log_odds(centre))))
        self.best = self._point.value
        self._closed = math.inf
        self._order = count()
        self._open: list[tuple[float, int, Region, dict[int, Array] | None]] = []
        self._stuck = math.inf
        if math.isfinite(self.best):
            self._add(self.problem.region, -math.inf)

    @property
    def bound(self) -> float:
        return min(self.best, self._closed, self._open[0][0] if self._open else math.inf)

    @property
    def _level(self) -> float:
        return self.best - self.problem.rounding

    @property
    def is_open(self) -> bool:
        return bool(self._open) and self._open[0][0] < min(self.best - CLOSED, self._closed)

    def step(self) -> None:
        bound, _, region, scores = heappop(self._open)
        if scores is None:
            self._add(region, bound)
            return
        halves = _halves(region, scores, self._point.tables)
        for half in halves:
            self._add(half, bound)
        if not halves:
            self._closed = min(self._closed, bound)

    def _try(self, changes: dict[int, Array]) -> None:
        point = self._descent.moved(self._point, changes)
        if point is not self._point or (not self._open and next(self._order) < 1):
            self._point = self._descent.lowest(point)
            self.best = min(self.best, self._point.value)

    def _add(self, region: Region, bound: float) -> None:
        if region is not self.problem.region and (exact := exact_odds(self.problem, region)):
            self.best = min(self.best, exact[0] if self._sign > 0 else -exact[1])
            return
        scores: dict[int, Array] | None = {}
        own = -math.inf
        if self._relaxation.usable:
            own, costs, scores = self._relaxation.lowest(region, self._sign, self._level)
            if own < self._level:
                self._try({slot: region[slot].cheapest(each) for slot, each in costs.items()})
        if own < self.best - CLOSED and expansion.is_expandable(self.problem, region):
            other, surcharges, blame = expansion.lowest(self.problem, region, self._sign)
            if other > own:
                own, scores = other, blame
                if not self._relaxation.usable:
                    self._try({s: region[s].vertices[np.arange(len(e)), e.argmin(1)] for s, e in surcharges.items()})
            room = self.best - other + self.problem.rounding
            if room > 0:
                dear = {slot: each > room for slot, each in surcharges.items() if each.max() > room}
                if dear:
                    region = region | {slot: region[slot].keeping(~each) for slot, each in dear.items()}
                    scores = None
        bound = max(bound, own)
        if bound >= self.best - CLOSED:
            self._closed = min(self._closed, bound)
        else:
            heappush(self._open, (bound, next(self._order), region, scores))


def _halves(region: Region, scores: dict[int, Array], tables: list[Array]) -> list[Region]:
    """Divides the row with the highest score, between the vertex nearest to the best network and the others."""
    found = []
    for slot, rows in region.items():
        if not rows.merged and rows.counts.max() > 1:
            score = np.where(rows.counts > 1, np.nan_to_num(scores.get(slot, 0.0)), -np.inf)
            found.append((score.max(), slot, int(score.argmax())))
    if not found:
        return []
    _, slot, row = max(found)
    rows = region[slot]
    vertices = rows.vertices[row, : rows.counts[row]]
    distances = abs(vertices - tables[slot].reshape(len(rows.counts), -1)[row]).sum(1)
    near = distances.argsort(kind="stable")[: len(vertices) // 2]
    kept = np.ones((2, *rows.vertices.shape[:2]), bool)
    kept[0, row], kept[0, row, near], kept[1, row, near] = False, True, False
    return [region | {slot: rows.keeping(each)} for each in kept]
