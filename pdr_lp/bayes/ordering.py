"""Greedy elimination orders: a cheap one first, and dearer ones while the work to be saved pays for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush
from typing import TypeAlias

from pdr_lp.budget import tick
from pdr_lp.errors import LimitExceeded

Scope: TypeAlias = tuple[int, ...]
Graph: TypeAlias = dict[int, set[int]]
Fill: TypeAlias = Callable[[Graph, set[int], dict[int, int]], int]

MAX_WORK = 2**33


def too_large() -> LimitExceeded:
    return LimitExceeded(
        "exact inference would need more than about 2 GB of memory here, as too many variables depend on each other",
        hint="ask about fewer variables at once, or observe their common causes",
    )


def _fill(graph: Graph, clique: set[int], states: dict[int, int]) -> int:
    return sum([len(clique - graph[variable]) for variable in clique])


def _weighted_fill(graph: Graph, clique: set[int], states: dict[int, int]) -> int:
    return sum([states[variable] * sum(map(states.__getitem__, clique - graph[variable])) for variable in clique])


def best_order(scopes: Sequence[Scope], states: dict[int, int], keep: Scope) -> Graph:
    """The variables outside `keep` in the order of their elimination, each with its neighbours at that time."""
    work, order = _greedy(scopes, states, keep, None, MAX_WORK)
    for fill, worth in ((_fill, 5_000), (_weighted_fill, 30_000)):
        if work > min(worth * len(states), MAX_WORK):
            work, order = min((work, order), _greedy(scopes, states, keep, fill, work), key=lambda found: found[0])
    if work > MAX_WORK:
        raise too_large()
    return order


def _greedy(
    scopes: Sequence[Scope], states: dict[int, int], keep: Scope, fill: Fill | None, limit: float
) -> tuple[float, Graph]:
    """Take the variable with the least fill, and then the smallest table. Give up when the work passes `limit`."""
    graph: Graph = {variable: set() for variable in states}  # A variable is its own neighbour.
    for scope in scopes:
        for variable in scope:
            graph[variable].update(scope)
    size = states.__getitem__
    weight = {variable: math.prod(map(size, clique)) for variable, clique in graph.items()}

    def rank(variable: int) -> tuple[float, int, int]:
        if weight[variable] > MAX_WORK:
            return math.inf, 0, variable
        return fill(graph, graph[variable], states) if fill else 0, weight[variable], variable

    ranks = {variable: rank(variable) for variable in graph if variable not in keep}
    heap = list(ranks.values())
    heapify(heap)
    order: Graph = {}
    work = 0
    while ranks:
        best = heappop(heap)
        variable = best[2]
        if ranks.get(variable) is not best:
            continue
        if fill:
            tick()
        work += weight[variable]
        if work > min(limit, MAX_WORK):
            return math.inf, {}
        del ranks[variable]
        changed = order[variable] = clique = graph.pop(variable)
        clique.remove(variable)
        for neighbour in clique:
            around = graph[neighbour]
            around.remove(variable)
            weight[neighbour] //= states[variable]
            if added := clique - around:
                if fill:
                    changed = changed.union(*[around & graph[other] for other in added])
                around |= added
                weight[neighbour] *= math.prod(map(size, added))
        for neighbour in changed:
            if neighbour in ranks:
                ranks[neighbour] = rank(neighbour)
                heappush(heap, ranks[neighbour])
    return work, order


def tour(scopes: Sequence[Scope], states: dict[int, int]) -> dict[int, int]:
    """Positions on a walk round the elimination tree. A chain in this order crosses no branch more than twice."""
    order = best_order(scopes, states, ())
    turn = {variable: index for index, variable in enumerate(order)}
    branches: dict[int | None, list[int]] = {}
    for variable, clique in order.items():
        branches.setdefault(min(clique, key=turn.__getitem__, default=None), []).append(variable)
    positions: dict[int, int] = {}
    waiting = branches.get(None, [])
    while waiting:
        variable = waiting.pop()
        positions[variable] = len(positions)
        waiting += branches.get(variable, [])
    return positions
