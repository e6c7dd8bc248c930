"""Guaranteed bounds, by letting each row choose anew for every value of the other variables in sight.

The odds of the query are at least `k` in every network exactly when `for - k * against` is never negative, where
those are the masses of the evidence with the query and with its negation. Variables are eliminated children first, and
each row takes the vertex that is cheapest in its context. That finds a value below the true least one, so what it
proves is safe. Dinkelbach's iteration finds the greatest such `k`.

Every table here is a pair, on the first axis. The one that holds the query is (for, k * against). The others are
(least, greatest). So in both, it is safe to lower the first or raise the second.
"""

from __future__ import annotations

import math
from heapq import heapify, heappop, heappush
from typing import NamedTuple, TypeAlias

import numpy as np

from pdr_lp.bayes.credal.problem import Problem, Region, gathered, spread
from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.ordering import Scope, best_order
from pdr_lp.budget import tick

_MAX_ENTRIES = 2**24  # In all tables together, as the way back needs them.
_DEPTH = 300.0  # The product of two numbers above exp(-_DEPTH) is a normal float.
_FLOOR = math.exp(-_DEPTH - 20)
_MAX_ROUNDS = 40
_OVERSHOOT = 0.01  # Each guess goes this share further than it must, which mostly makes it the last.
_SIGNS = np.array([1.0, -1.0])


class _Product(NamedTuple):
    left: int
    right: int


class _Sum(NamedTuple):
    """Sums out the last variable of `scope`. With a `table`, over a distribution from its rows, whose parents lead."""

    source: int
    scope: Scope
    table: int | None


_Operation: TypeAlias = _Product | _Sum


class Relaxed(NamedTuple):
    """A bound on the log odds. For each table: what its rows cost if they choose once, and what each loses by that."""

    bound: float
    costs: dict[int, Array]
    regrets: dict[int, Array]


def _children_first(problem: Problem) -> list[int]:
    """Of the variables whose children are gone, each step takes the one that leaves the smallest table."""
    around: dict[int, set[int]] = {v: set() for v in problem.sizes}
    children = dict.fromkeys(problem.sizes, 0)
    parents: dict[int, list[int]] = {v: [] for v in problem.sizes}
    for scope, _, has_head, _ in problem.factors:
        for variable in scope:
            around[variable].update(scope)
        if has_head:
            parents[scope[-1]] += scope[:-1]
            for parent in scope[:-1]:
                children[parent] += 1

    def rank(variable: int) -> tuple[float, int]:
        return math.prod([problem.sizes[v] for v in around[variable] if v != variable]), variable

    heap = [(0 if v in problem.keep else rank(v)[0], v) for v, count in children.items() if not count]
    heapify(heap)
    order = []
    while heap:
        entry = heappop(heap)
        variable = entry[1]
        if variable not in around or (variable not in problem.keep and entry != rank(variable)):
            continue
        order.append(variable)
        clique = around.pop(variable) - {variable}
        for parent in parents[variable]:
            children[parent] -= 1
        for other in clique:
            around[other] |= clique
            around[other].discard(variable)
            if not children[other]:
                heappush(heap, rank(other))
    return order[1:] if order[0] in problem.keep else [v for v in order if v not in problem.keep]


class Relaxation:
    """The operations for one problem. Tables are numbered as the factors, and then one for each operation."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._rescale = sum(problem.depths) + sum(map(math.log, problem.sizes.values())) > _DEPTH
        self._query = next(slot for slot, scope in enumerate(problem.scopes) if problem.keep[0] in scope)
        self.usable = self._compile(_children_first(problem))
        # In any other order, a table whose parent goes first is bounded entry by entry. Merged rows do not allow that.
        if not self.usable and not any(rows.merged for rows in problem.region.values()):
            self.usable = self._compile(list(best_order(problem.scopes, problem.sizes, problem.keep)))

    def _compile(self, order: list[int]) -> bool:
        problem = self.problem
        self.scopes = [tuple(v for v in scope if v not in problem.keep) for scope in problem.scopes]
        self.operations: list[_Operation] = []
        self.signed = {self._query}
        self.entries = 0
        turn = {variable: index for index, variable in enumerate(order)}
        buckets: list[list[int]] = [[] for _ in range(len(order) + 1)]

        def drop(slot: int) -> None:
            buckets[min([turn[v] for v in self.scopes[slot]], default=-1)].append(slot)

        for slot in range(len(self.scopes)):
            drop(slot)
        for variable, slots in zip(order, buckets, strict=False):
            table = next((slot for slot in slots if self._chooses(slot, variable)), None) if len(slots) > 1 else None
            source = self._joined([slot for slot in slots if slot != table])
            parents = () if table is None else self.scopes[table][:-1]
            rest = (*parents, *[v for v in self.scopes[source] if v != variable and v not in parents])
            width = 1 if table is None else problem.region[table].vertices.shape[1]
            drop(self._add(_Sum(source, (*rest, variable), table), rest, width + problem.sizes[variable]))
            if self.entries > _MAX_ENTRIES:
                return False
        self._joined(buckets[-1])
        self._chosen = {op.table for op in self.operations if isinstance(op, _Sum)}
        return True

    def _chooses(self, slot: int, variable: int) -> bool:
        if slot not in self.problem.region or self.problem.depths[slot] > _DEPTH:
            return False
        return self.problem.factors[slot].has_head and self.scopes[slot][-1] == variable

    def _joined(self, slots: list[int]) -> int:
        left, *others = sorted(slots, key=lambda slot: (slot in self.signed, len(self.scopes[slot])))
        for right in others:
            left = self._add(_Product(right, left), tuple(dict.fromkeys(self.scopes[right] + self.scopes[left])), 1)
        return left

    def _add(self, operation: _Operation, scope: Scope, width: int) -> int:
        if operation[0] in self.signed:
            self.signed.add(len(self.scopes))
        self.operations.append(operation)
        self.scopes.append(scope)
        self.entries += width * math.prod([self.problem.sizes[v] for v in scope])
        return len(self.scopes) - 1

    def lowest(self, region: Region, sign: int, level: float) -> Relaxed:
        """A bound below `sign` times the log odds in this region. It is `level` if no network there is lower."""
        tables, bound, below = _Tables(self, region), min(level, _DEPTH), None
        for _ in range(_MAX_ROUNDS):
            if bound < -_DEPTH:
                break
            low, high = tables.forward(sign, bound)
            if low >= high:
                return Relaxed(bound, *(below.backward() if below else ({}, {})))
            below = tables.copy()
            bound += math.log(low / high) if low / high else -math.inf
            bound -= _OVERSHOOT * (min(level, _DEPTH) - bound) + self.problem.rounding
        return Relaxed(-math.inf, *(below.backward() if below else ({}, {})))


class _Tables:
    """The tables of one pass, and what each operation multiplied its first operand by."""

    def __init__(self, relaxation: Relaxation, region: Region) -> None:
        self.relaxation, self.region = relaxation, region
        self.values: dict[int, Array] = {}
        self.weights: dict[int, Array] = {}
        self.scales: dict[int, float] = {}
        for slot, centre in enumerate(relaxation.problem.centres):
            if slot not in relaxation._chosen and slot not in relaxation.signed:
                pair = region[slot].ends.reshape(2, *centre.shape) if slot in region else np.array([centre, centre])
                self._store(slot, pair)

    def copy(self) -> _Tables:
        twin = object.__new__(_Tables)
        twin.__dict__ = {name: v.copy() if isinstance(v, dict) else v for name, v in self.__dict__.items()}
        return twin

    def _store(self, slot: int, pair: Array) -> None:
        if self.relaxation._rescale:
            self.scales[slot] = pair.max() or 1
            pair = pair / self.scales[slot]
            if (tiny := (pair < _FLOOR) & (pair > 0)).any():
                pair = np.where(tiny, np.reshape([0, _FLOOR], (2,) + (1,) * (pair.ndim - 1)), pair)
        self.values[slot] = pair

    def forward(self, sign: int, level: float) -> tuple[float, float]:
        relaxation, problem = self.relaxation, self.relaxation.problem
        tick()
        table = problem.centres[relaxation._query][..., ::sign]
        self._store(relaxation._query, np.array([table[..., 0], table[..., 1] * math.exp(level)]))
        for slot, operation in enumerate(relaxation.operations, len(problem.factors)):
            if slot in relaxation.signed or slot not in self.values:
                pair = self._product(slot, operation) if isinstance(operation, _Product) else self._sum(slot, operation)
                self._store(slot, pair)
        low, high = self.values[len(relaxation.scopes) - 1].tolist()
        return low, high

    def _operand(self, slot: int, target: Scope) -> Array:
        return spread(self.values[slot], self.relaxation.scopes[slot], target)

    def _product(self, slot: int, operation: _Product) -> Array:
        left, right = (self._operand(each, self.relaxation.scopes[slot]) for each in operation)
        self.weights[slot] = (
            np.where(left[0] > left[1], right[0], right[1]) if slot in self.relaxation.signed else right
        )
        return left * self.weights[slot]

    def _sum(self, slot: int, operation: _Sum) -> Array:
        source = self._operand(operation.source, operation.scope)
        if operation.table is None:
            return np.asarray(source.sum(-1))
        rows, shape = self.region[operation.table], [self.relaxation.problem.sizes[v] for v in operation.scope]
        if source.shape[1:] != tuple(shape):
            source = source * np.ones(shape)
        pair = source.reshape(2, len(rows.counts), -1, shape[-1])
        if slot in self.relaxation.signed:
            points = rows.cheapest(pair[0] - pair[1]).reshape(shape)
        else:
            points = np.array([rows.cheapest(pair[0]), rows.cheapest(-pair[1])]).reshape(source.shape)
        self.weights[slot] = points
        return np.asarray(np.einsum("...i,...i->...", source, points))

    def backward(self) -> tuple[dict[int, Array], dict[int, Array]]:
        """Each row's costs, summed over its contexts, and how much it gained by choosing anew in each."""
        relaxation, scopes, count = self.relaxation, self.relaxation.scopes, len(self.relaxation.problem.factors)
        slopes: dict[int, Array] = {len(scopes) - 1: _SIGNS}
        costs, regrets = {}, {}

        def settle(table: int, slope: Array, points: Array) -> None:
            rows = self.region[table]
            shape = (2, len(rows.counts), -1, rows.vertices.shape[-1])
            costs[table] = slope.reshape(shape).sum((0, 2))[:, None]
            once = (costs[table] * rows.cheapest(costs[table])).sum((1, 2))
            regrets[table] = once - (slope * points).reshape(shape).sum((0, 2, 3))

        with np.errstate(all="ignore"):
            for slot, operation in reversed(list(enumerate(relaxation.operations, count))):
                slope = slopes.pop(slot) / self.scales.get(slot, 1)
                if isinstance(operation, _Product):
                    left = self._operand(operation.left, scopes[slot])
                    slopes[operation.left] = gathered(slope * self.weights[slot], scopes[slot], scopes[operation.left])
                    part = slope * left
                    if slot in relaxation.signed:
                        part = part.sum(0) * np.array([left[0] > left[1], left[0] <= left[1]])
                    slopes[operation.right] = gathered(part, scopes[slot], scopes[operation.right])
                    continue
                slope, ones = slope[..., None], np.ones(relaxation.problem.sizes[operation.scope[-1]])
                weights = self.weights.get(slot, ones)
                slopes[operation.source] = gathered(slope * weights, operation.scope, scopes[operation.source])
                if operation.table is not None:
                    settle(operation.table, slope * self._operand(operation.source, operation.scope), weights)
            for slot in self.region.keys() & slopes.keys():
                scale = self.scales.get(slot, 1)
                settle(slot, slopes[slot] / scale, self.values[slot] * scale)
        return costs, regrets
