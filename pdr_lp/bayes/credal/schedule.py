"""The order in which the relaxation takes the factors.

Children go first, so that a row is chosen as a whole when its variable is summed out. A table whose parent goes before
it can only be bounded entry by entry. Best is one chain, in which the table that holds the query takes up every factor
in turn. Where that grows too large, each bucket of factors is multiplied on its own.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from pdr_lp.bayes.credal.problem import MOST_DEPTH, Problem
from pdr_lp.bayes.ordering import Scope, best_order
from pdr_lp.budget import tick

_MAX_CHAIN = 2**23  # Work, as `Schedule` counts it.
_MAX_WORK = 2**26
_OVERHEAD = 6000  # What one operation costs besides its entries.
ONES = -1  # The table without variables, from which a bucket starts.


class Operation(NamedTuple):
    """Multiplies `source` by `operand`, and sums out the `head`, if there is one.

    The operand has a row for each value of `parents`, which is chosen for each value of `context`.
    """

    source: int
    operand: int
    parents: Scope
    context: Scope
    head: Scope
    shape: Scope


class Schedule:
    """Tables are numbered as the factors, and then one for each operation. `chain` lists those that hold the query."""

    def __init__(self, problem: Problem, order: list[int], chained: bool) -> None:
        self.problem = problem
        self.query = last = next(slot for slot, scope in enumerate(problem.scopes) if problem.keep[0] in scope)
        self.scopes = {
            slot: tuple(v for v in scope if v not in problem.keep) for slot, scope in enumerate(problem.scopes)
        }
        self.scopes[ONES] = ()
        self.operations: dict[int, Operation] = {}
        self.work = 0
        turn = {variable: index for index, variable in enumerate(order)}
        buckets: list[list[int]] = [[] for _ in range(len(order) + 1)]

        def drop(slot: int) -> None:
            buckets[min([turn[v] for v in self.scopes[slot]], default=-1)].append(slot)

        for slot in range(len(problem.factors)):
            if slot != self.query:
                drop(slot)
        for variable, slots in zip(order, buckets, strict=False):
            if chained or variable in self.scopes[last]:
                last = self._eliminate(last, slots, variable)
            else:
                drop(self._eliminate(ONES, slots, variable))
        for slot in buckets[-1]:
            last = self._add(last, slot, ())
        self.chain = [last]
        while self.chain[-1] != self.query:
            self.chain.append(self.operations[self.chain[-1]].source)
        self.chain = self.chain[-2::-1]

    def _eliminate(self, source: int, slots: list[int], variable: int) -> int:
        own = next((slot for slot in slots if self._is_table_of(slot, variable)), ONES)
        known = set(self.scopes[source])
        for slot in sorted(slots, key=lambda slot: len(set(self.scopes[slot]) - known)):
            source = source if slot == own else self._add(source, slot, ())
        return self._add(source, own, (variable,))

    def _is_table_of(self, slot: int, variable: int) -> bool:
        problem = self.problem
        if slot >= len(problem.factors) or problem.depths[slot] > MOST_DEPTH:
            return False
        return problem.factors[slot].has_head and self.scopes[slot][-1] == variable

    def _add(self, source: int, operand: int, head: Scope) -> int:
        parents = tuple([v for v in self.scopes[operand] if v not in head])
        context = tuple([v for v in self.scopes[source] if v not in parents and v not in head])
        shape = tuple([self.problem.sizes[v] for v in parents + context + head])
        slot = len(self.problem.factors) + len(self.operations)
        self.operations[slot] = Operation(source, operand, parents, context, head, shape)
        self.scopes[slot] = parents + context
        choices = self.problem.region[operand].vertices.shape[1] if head and operand in self.problem.region else 2
        self.work += _OVERHEAD + math.prod(shape) + choices * math.prod(shape[: len(self.scopes[slot])])
        return slot


def schedules(problem: Problem) -> Iterator[Schedule]:
    """The first that is affordable, if any. Then one that sums out the query first, which suits a weak link to it."""
    merged = any(rows.merged for rows in problem.region.values())  # Those rows must be taken before all their parents.
    ways: list[tuple[Callable[[], list[int]], bool]] = [
        (lambda: _along_a_front(problem), True),
        (lambda: _smallest_first(problem), False),
        (lambda: list(best_order(problem.scopes, problem.sizes, problem.keep)), False),
    ]
    for ordered, chained in ways[: 2 if merged else 3]:
        order = ordered()
        most = (_MAX_CHAIN if chained else _MAX_WORK) + 3 * _OVERHEAD * len(problem.factors)
        if (first := Schedule(problem, order, chained)).work <= most:
            yield first
            early = [*first.scopes[first.query]]
            other = Schedule(problem, early + [variable for variable in order if variable not in early], chained)
            if not merged and other.work <= min(most, 4 * first.work):
                yield other
            return


class _Graph:
    """Which variables share a factor, and which have no children left."""

    def __init__(self, problem: Problem) -> None:
        self.sizes = problem.sizes
        self.around: dict[int, set[int]] = {v: set() for v in problem.sizes}
        self._children = dict.fromkeys(problem.sizes, 0)
        self._parents: dict[int, list[int]] = {v: [] for v in problem.sizes}
        for scope, _, has_head, _ in problem.factors:
            for variable in scope:
                self.around[variable].update(scope)
            for parent in scope[:-1] if has_head else ():
                self._parents[scope[-1]].append(parent)
                self._children[parent] += 1
        self.childless = {v for v, count in self._children.items() if not count}

    def size(self, variables: set[int]) -> int:
        return math.prod(map(self.sizes.__getitem__, variables))

    def remove(self, variable: int) -> set[int]:
        """Returns its neighbours."""
        tick()
        self.childless.remove(variable)
        for parent in self._parents[variable]:
            self._children[parent] -= 1
            if not self._children[parent]:
                self.childless.add(parent)
        neighbours = self.around.pop(variable) - {variable}
        for other in neighbours:
            self.around[other].remove(variable)
        return neighbours


def _along_a_front(problem: Problem) -> list[int]:
    """Each step takes the variable that leaves the chain's one table smallest."""
    graph, order = _Graph(problem), []
    front = graph.remove(*problem.keep)

    def growth(variable: int) -> tuple[float, int]:
        return math.log(graph.size(graph.around[variable] - front)) - math.log(graph.sizes[variable]), variable

    while graph.childless:
        order.append(min(graph.childless, key=growth))
        front |= graph.remove(order[-1])
        front.discard(order[-1])
    return order


def _smallest_first(problem: Problem) -> list[int]:
    """Each step takes the variable whose bucket leaves the smallest table."""
    graph, order = _Graph(problem), []
    graph.remove(*problem.keep)
    heap = sorted((graph.size(graph.around[v] - {v}), v) for v in graph.childless)
    while heap:
        size, variable = heappop(heap)
        if variable in graph.childless and size == graph.size(graph.around[variable] - {variable}):
            order.append(variable)
            neighbours = graph.remove(variable)
            for other in neighbours:
                graph.around[other] |= neighbours
                if other in graph.childless:
                    heappush(heap, (graph.size(graph.around[other] - {other}), other))
    return order
