"""Guaranteed bounds, by letting each row choose anew in each context, as far as it could gain by that.

The odds of the query are at least `k` in every network exactly when `for - k * against` is never negative, where those
are the masses of the evidence with the query and with its negation. Dinkelbach's iteration finds the greatest such `k`.

That difference is summed up factor by factor. A row's context is the values of the other variables in the table so far.
If each row takes the vertex that is cheapest in each context, the sum is below any network's, so what it proves holds.

But a real row has one vertex for all contexts, and what counts is their sum, weighted by the factors still to come.
Those weights are known within bounds. So a row keeps the vertex that is best for middling weights, and moves only a
share of the way to each context's own: enough that no vertex does better under any weights within the bounds. Where
the share is 0 for all rows, the bound is attained.

Every table is a pair, on the first axis: (for, k * against) if it holds the query, and otherwise (least, greatest). So
it is always safe to lower the first or raise the second.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.credal.problem import MOST_DEPTH, Region
from pdr_lp.bayes.credal.schedule import ONES, Operation, Schedule
from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.ordering import Scope, aligned
from pdr_lp.bayes.row_sets import Indexes, RowSets
from pdr_lp.budget import tick

_FLOOR = math.exp(-MOST_DEPTH - 20)
_CHUNK = 2**15  # Entries that are worked on together, so that they stay in the cache.
_PAIR = -1  # The first axis, as a variable.
_MAX_ROUNDS = 12
_OVERSHOOT = 0.03  # A guess goes this share further than it must, and twice that next time, to end the iteration.


class Relaxed(NamedTuple):
    """A bound on the log odds. For each table: what its rows cost if they choose once, and what each loses by that."""

    bound: float
    costs: dict[int, Array]
    regrets: dict[int, Array]
    work: int


def relaxed(schedule: Schedule, region: Region, sign: int, level: float) -> Relaxed:
    """A bound below `sign` times the log odds in this region. It is `level` if no network there is lower."""
    relaxation, top = _Relaxation(schedule, region), min(level, MOST_DEPTH)
    bound, below, rounds = top, None, 0
    while bound > -MOST_DEPTH and rounds < _MAX_ROUNDS:
        rounds += 1
        (low, high), choices = relaxation.forward(sign, bound)
        if low >= high:
            break
        below = choices
        bound += math.log(low / high) if low / high else -math.inf
        bound -= _OVERSHOOT * 2 ** (rounds - 1) * (top - bound) + schedule.problem.rounding
    else:
        bound = -math.inf
    return Relaxed(bound, *(relaxation.regrets(below) if below else ({}, {})), (rounds + 1) * schedule.work)


def _restraint(totals: Array, least: Array, most: Array, rounding: Array) -> tuple[Indexes, Array]:
    """Each row's best vertex, and the share of its freedom that it needs. `totals` is by row, vertex and context."""
    best = (totals @ (least + most)).argmin(1)
    gains = totals[np.arange(len(totals))[:, None], best] - totals
    freedom, doubt = gains.max(1, keepdims=True), most - least

    def excess() -> Array:
        """The most that some vertex gains under some weights."""
        found: Array = (gains @ least + np.maximum(gains, 0) @ doubt).max(1, keepdims=True)
        return found

    # The excess falls with the share, at a rate between these two.
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        share = np.fmin(excess() / (freedom @ most), 1)
        gains -= share * freedom
        return best, np.fmin(share + (np.maximum(excess(), 0) + rounding) / (freedom @ least), 1)


def _summed(table: Array, scope: Scope, kept: Scope) -> Array:
    others = tuple([axis for axis, variable in enumerate(scope) if variable not in kept])
    return aligned(table.sum(others), [variable for variable in scope if variable in kept], kept)


class _Choice(NamedTuple):
    """What an operation found and what it chose, with the axes row, context and state."""

    source: Array
    points: Array


class _Relaxation:
    def __init__(self, schedule: Schedule, region: Region) -> None:
        self.schedule, self.problem, self.region = schedule, schedule.problem, region
        self.rescale = sum(self.problem.depths) + sum(map(math.log, self.problem.sizes.values())) > MOST_DEPTH
        self.rows: dict[int, RowSets] = {}
        self.merged = any(rows.merged for rows in region.values())
        apart, chain = {ONES: np.ones(2)}, set(schedule.chain)
        for slot, operation in schedule.operations.items():
            tick()
            rows = self.rows[slot] = self._rows(operation, apart)
            if slot not in chain:
                low, high = self._laid_out(apart[operation.source], operation)
                ends = (low * rows.cheapest(low)).sum(-1), (high * rows.cheapest(-high)).sum(-1)
                apart[slot] = self._safe(np.array(ends)).reshape(2, *operation.shape[: len(schedule.scopes[slot])])

    def _rows(self, operation: Operation, apart: dict[int, Array]) -> RowSets:
        """The operand's rows. Without a head to sum out, each entry is a row."""
        operand = operation.operand
        if operand in apart and operand != ONES:
            return RowSets.between(apart.pop(operand).reshape(2, -1).T[..., None], self.merged)
        rows = self.region.get(operand)
        if rows is None:
            table = np.ones(operation.shape[-1]) if operand == ONES else self.problem.centres[operand]
            table = table.reshape(-1, 1, operation.shape[-1] if operation.head else 1)
            rows = RowSets(table, np.ones(len(table), np.intp))
        if operation.head or (rows.vertices.shape[-1] == 1 and self.problem.depths[operand] <= MOST_DEPTH):
            return rows
        return RowSets.between(self._floored(rows.ends).reshape(2, -1).T[..., None], rows.merged)

    def _safe(self, pair: Array) -> Array:
        """In a scale where no product of two entries underflows."""
        return self._floored(pair / (pair.max() or 1)) if self.rescale else pair

    def _floored(self, pair: Array) -> Array:
        if not (tiny := (pair < _FLOOR) & (pair > 0)).any():
            return pair
        return np.where(tiny, np.reshape([0, _FLOOR], (2,) + (1,) * (pair.ndim - 1)), pair)

    def _laid_out(self, pair: Array, operation: Operation) -> Array:
        """The source, with the axes row, context and state."""
        source, _, parents, context, head, shape = operation
        table = np.empty((2, *shape))
        table[...] = aligned(pair, (_PAIR, *self.schedule.scopes[source]), (_PAIR, *parents, *context, *head))
        return table.reshape(2, math.prod(shape[: len(parents)]), -1, shape[-1] if head else 1)

    def forward(self, sign: int, level: float) -> tuple[list[float], dict[int, _Choice]]:
        """The masses for and against, the latter times the odds `exp(level)`."""
        schedule, choices = self.schedule, {}
        table = self.problem.centres[schedule.query][..., ::sign]
        pair = self._safe(np.array([table[..., 0], table[..., 1] * math.exp(level)]))
        for slot in schedule.chain:
            tick()
            operation, rows = schedule.operations[slot], self.rows[slot]
            source = self._laid_out(pair, operation)
            costs = source[0] - source[1]
            if rows.unlisted or rows.merged or costs.shape[1] == 1:
                points = rows.cheapest(costs)
            else:
                points = rows.vertices if rows.vertices.shape[1] == 1 else self._restrained(slot, costs, source)
            choices[slot] = _Choice(source, points)
            pair = np.einsum("...i,...i->...", source, points)
            pair = self._safe(pair).reshape(2, *operation.shape[: len(schedule.scopes[slot])])
        return pair.tolist(), choices

    def _restrained(self, slot: int, costs: Array, source: Array) -> Array:
        """For each row and context, a point between the row's one best vertex and the cheapest in that context."""
        points, count = np.empty(costs.shape), max(1, _CHUNK // (costs.shape[1] * self.rows[slot].vertices.shape[1]))
        for start in range(0, len(costs), count):
            part = slice(start, start + count)
            vertices = self.rows[slot].vertices[part]
            totals = vertices @ costs[part].transpose(0, 2, 1)
            each, free = np.arange(len(totals))[:, None], totals.argmin(1)
            points[part] = vertices[each, free]
            if (free != free[:, :1]).any():
                least, most = self._weights[slot][:, part, :, None]
                masses = (source[0, part] + source[1, part]).transpose(0, 2, 1) @ most
                best, share = _restraint(totals, least, most, 2**-50 * costs.shape[-1] * masses.sum(1, keepdims=True))
                points[part] = share * points[part] + (1 - share) * vertices[each, best]
        return points

    @cached_property
    def _weights(self) -> dict[int, Array]:
        """For each operation of the chain, bounds on the weight of each row and context in the final sum."""
        return self._backward(lambda slot: self.rows[slot].ends[:, :, None], np.ones(2))

    def _backward(self, multiplier: Callable[[int], Array], start: Array) -> dict[int, Array]:
        weights, table = {}, start
        for slot in reversed(self.schedule.chain):
            source, _, parents, context, head, shape = self.schedule.operations[slot]
            weights[slot] = table.reshape(len(start), len(self.rows[slot].counts), -1)
            products = (weights[slot][..., None] * multiplier(slot)).reshape(len(start), *shape)
            table = _summed(products, (_PAIR, *parents, *context, *head), (_PAIR, *self.schedule.scopes[source]))
            table = self._safe(table) if len(start) == 2 else table / (table.max() or 1)
        return weights

    def regrets(self, choices: dict[int, _Choice]) -> tuple[dict[int, Array], dict[int, Array]]:
        """Each row's costs, summed over its contexts, and what it gained by choosing anew, as a share of the mass."""
        sums, regrets = {}, {}
        for slot, (weights,) in self._backward(lambda slot: choices[slot].points, np.ones(1)).items():
            if rows := self.region.get(table := self.schedule.operations[slot].operand):
                masses = weights[..., None] * choices[slot].source
                weighted = masses[0] - masses[1]
                count = len(rows.counts)
                sums[table] = weighted.sum(1).reshape(count, 1, -1)
                once = (sums[table] * rows.cheapest(sums[table])).sum((1, 2))
                chosen = (weighted * choices[slot].points).reshape(count, -1).sum(1)
                regrets[table] = (once - chosen) / ((masses * choices[slot].points).sum() or 1)
        return sums, regrets
