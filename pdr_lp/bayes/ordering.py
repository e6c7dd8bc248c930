"""Greedy elimination orders: a cheap one first, and dearer ones while the work to be saved pays for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from heapq import heapify, heappop, heappush
from typing import TypeAlias

from pdr_lp.budget import tick
from pdr_lp.errors import LimitExceeded

Scope: TypeAlias = tuple[int, ...]
Graph: TypeAlias = dict[int, set[int]]
Score: TypeAlias = Callable[[Graph, int, dict[int, int]], int]

MAX_WORK = 2**33


def too_large() -> LimitExceeded:
    return LimitExceeded(
        "exact inference would need more than about 2 GB of memory here, as too many variables depend on each other",
        hint="ask about fewer variables at once, or observe their common causes",
    )


def _fill(graph: Graph, variable: int, states: dict[int, int]) -> int:
    clique = graph[variable]
    return sum([len(clique - graph[member]) for member in clique])


def _weighted_fill(graph: Graph, variable: int, states: dict[int, int]) -> int:
    clique = graph[variable]
    return sum([states[member] * sum(map(states.__getitem__, clique - graph[member])) for member in clique])


def _as_declared(graph: Graph, variable: int, states: dict[int, int]) -> int:
    """Suits grids and time slices, where the other scores open several fronts that then meet."""
    return variable


def _shaken(seed: int, graph: Graph, variable: int, states: dict[int, int]) -> int:
    """Greedy orders differ tenfold by luck, so a heavy problem gets several draws."""
    return _weighted_fill(graph, variable, states) * (8 + hash((seed, variable)) % 17)


# Each score is tried while the work for each variable is above the number beside it.
_SCORES: list[tuple[Score, int]] = [(_fill, 5_000), (_weighted_fill, 30_000), (_as_declared, 100_000)]
_DRAWS: list[tuple[Score, int]] = [(partial(_shaken, seed), 50_000 * seed) for seed in range(1, 13)]
_MAX_DRAWN = 500  # On more variables than this, the draws would make a refusal slow.


def best_order(scopes: Sequence[Scope], states: dict[int, int], keep: Scope) -> Graph:
    """The variables outside `keep` in the order of their elimination, each with its neighbours at that time."""
    work, order = _greedy(scopes, states, keep, None, MAX_WORK)
    for score, worth in _SCORES + _DRAWS if len(states) <= _MAX_DRAWN else _SCORES:
        if work > min(worth * len(states), MAX_WORK):
            work, order = min((work, order), _greedy(scopes, states, keep, score, work), key=lambda found: found[0])
    if work > MAX_WORK:
        raise too_large()
    return order


def _greedy(
    scopes: Sequence[Scope], states: dict[int, int], keep: Scope, score: Score | None, limit: float
) -> tuple[float, Graph]:
    """Take the variable with the least score, and then the smallest table. Give up when the work passes `limit`."""
    graph: Graph = {variable: set() for variable in states}  # A variable is its own neighbour.
    for scope in scopes:
        for variable in scope:
            graph[variable].update(scope)
    size = states.__getitem__
    weight = {variable: math.prod(map(size, clique)) for variable, clique in graph.items()}

    def rank(variable: int) -> tuple[float, int, int]:
        if weight[variable] > MAX_WORK:
            return math.inf, 0, variable
        return score(graph, variable, states) if score else 0, weight[variable], variable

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
        if score:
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
                if score:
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
