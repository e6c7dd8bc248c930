"""Attained bounds, by local search: with the other tables fixed, each row takes its cheapest vertex."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.credal.problem import Problem
from pdr_lp.bayes.elimination import MAX_ENTRIES, Array, Step

_MAX_MOVES = 12
_MAX_WORK = 2**27  # A heavy plan gets fewer moves: as many as take about this many multiplications.
_MAX_SINGLE = 4  # When moving all tables at once fails, this many are tried alone.


class Point(NamedTuple):
    """One network, the logarithms of its result, and its value, which is NaN if it rules the evidence out."""

    tables: list[Array]
    logs: Array
    value: float


class Gradient:
    """The way back through a problem's plan. Only directions matter, so each table is rescaled, and may underflow."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.fits = problem.plan.work < MAX_ENTRIES or problem.plan.fits(kept=True)

    @cached_property
    def _backward(self) -> list[tuple[int, int, int, Step]]:
        needed, found = set(self.problem.region), []
        for slot, (left, right, step) in enumerate(self.problem.plan.steps, len(self.problem.factors)):
            for this, other, mine, theirs in (
                (left, right, step.left, step.right),
                (right, left, step.right, step.left),
            ):
                if this in needed:
                    needed.add(slot)
                    found.append((slot, this, other, Step(step.scope, theirs, mine, self.problem.sizes)))
        return found[::-1]

    def at(self, tables: list[Array], weights: Array) -> dict[int, Array]:
        """For each table that varies, the derivative of the sum of `weights` times the logarithms of the result."""
        problem, values = self.problem, list(tables)
        rescale = _rescaled if sum(problem.depths) > 600 else _unchanged
        for left, right, step in problem.plan.steps:
            values.append(rescale(step.multiply(values[left], values[right])))
        weights = weights.transpose([problem.keep.index(v) for v in problem.plan.steps[-1][2].scope])
        seed = np.divide(weights, values[-1], out=np.zeros(weights.shape), where=values[-1] > 1e-300)
        outside = {len(values) - 1: seed}
        for slot, this, other, step in self._backward:
            outside[this] = rescale(step.multiply(outside[slot], values[other]))
        return {slot: outside[slot] for slot in problem.region}


def _unchanged(table: Array) -> Array:
    return table


def _rescaled(table: Array) -> Array:
    return table / (abs(table).max() or 1)


class Descent:
    """Lowers `objective`, a function of the result's logarithms. `slope` is its derivative by each of them."""

    def __init__(
        self, gradient: Gradient, objective: Callable[[Array], float], slope: Callable[[Array], Array]
    ) -> None:
        self.gradient, self.problem, self.objective, self.slope = gradient, gradient.problem, objective, slope

    def point(self, tables: list[Array]) -> Point:
        logs = self.problem.plan.logs(tables)
        return Point(tables, logs, self.objective(logs))

    def moved(self, start: Point, changes: dict[int, Array]) -> Point:
        """The better of `start`, and that network with these tables."""
        tables = [changes[s].reshape(table.shape) if s in changes else table for s, table in enumerate(start.tables)]
        point = self.point(tables)
        return point if point.value < start.value else start

    def step(self, start: Point) -> Point:
        """A better network, or the same."""
        if not np.isfinite(start.value) or not self.gradient.fits:
            return start
        changes, gains = {}, {}
        for slot, slopes in self.gradient.at(start.tables, self.slope(start.logs)).items():
            rows = self.problem.region[slot]
            costs = slopes.reshape(len(rows.counts), 1, -1)
            best, now = rows.cheapest(costs), start.tables[slot].reshape(costs.shape)
            gain = float((costs * (now - best)).sum())
            if gain > 0 and gain > 1e-13 * (size := float((abs(costs) * now).sum())):
                changes[slot], gains[slot] = best, gain / (size + gain)
        singles = sorted(changes, key=lambda slot: -gains[slot])[:_MAX_SINGLE] if len(changes) > 1 else []
        for slots in filter(None, [list(changes), *[[slot] for slot in singles]]):
            if (point := self.moved(start, {slot: changes[slot] for slot in slots})) is not start:
                return point
        return start

    def lowest(self, start: Point) -> Point:
        for _ in range(min(_MAX_MOVES, _MAX_WORK // (4 * self.problem.plan.work))):
            if (point := self.step(start)) is start:
                break
            start = point
        return start
