"""A greedy order in which to eliminate variables, so that the tables over those considered together stay small."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from heapq import heapify, heappop, heappush
from typing import TypeAlias

from pdr_lp.budget import tick

Graph: TypeAlias = dict[int, set[int]]
Score: TypeAlias = Callable[[Graph, int, Mapping[int, int]], int]


def fill(graph: Graph, variable: int, states: Mapping[int, int]) -> int:
    """A score: the edges that eliminating the variable would add, counted from both ends."""
    clique = graph[variable]
    return sum([len(clique - graph[member]) for member in clique])


def greedy_order(
    scopes: Iterable[Collection[int]],
    states: Mapping[int, int],
    limit: float,
    keep: Container[int] = (),
    score: Score | None = None,
) -> tuple[float, Graph]:
    """The work, and the variables outside `keep` in the order of their elimination, each with its neighbours by then.

    `states` counts the values of each variable, and the work counts the entries of all tables. Each step takes the
    variable with the least score, and then the smallest table. Past `limit`, the work is infinite and the order empty.
    """
    graph: Graph = {variable: {variable} for variable in states}  # A variable is its own neighbour.
    for scope in scopes:
        if len(scope) > 64 and math.prod(states[variable] for variable in scope) > limit:
            return math.inf, {}
        for variable in scope:
            graph[variable].update(scope)
    size = states.__getitem__
    weight = {variable: math.prod(map(size, clique)) for variable, clique in graph.items()}

    def rank(variable: int) -> tuple[float, int, int]:
        if weight[variable] > limit:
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
        if work > limit:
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
