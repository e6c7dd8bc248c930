"""Greedy elimination orders: a cheap one first, and dearer ones while the work to be saved pays for them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pdr_lp.errors import LimitExceeded
from pdr_lp.triangulation import Graph, Score, fill, greedy_order

Scope: TypeAlias = tuple[int, ...]

MAX_WORK = 2**33
_ALL = slice(None)


def too_large() -> LimitExceeded:
    return LimitExceeded(
        "exact inference would need more than about 2 GB of memory here, as too many variables depend on each other",
        hint="ask about fewer variables at once, or observe their common causes",
    )


def _weighted_fill(graph: Graph, variable: int, states: Mapping[int, int]) -> int:
    clique = graph[variable]
    return sum([states[member] * sum(map(states.__getitem__, clique - graph[member])) for member in clique])


def _as_declared(graph: Graph, variable: int, states: Mapping[int, int]) -> int:
    """Suits grids and time slices, where the other scores open several fronts that then meet."""
    return variable


def _randomised(seed: int, graph: Graph, variable: int, states: Mapping[int, int]) -> int:
    """Greedy orders differ tenfold by luck, so a heavy problem gets several draws."""
    return _weighted_fill(graph, variable, states) * (8 + hash((seed, variable)) % 17)


# Each score is tried while the work for each variable is above the number beside it.
_SCORES: list[tuple[Score, int]] = [(fill, 5_000), (_weighted_fill, 30_000), (_as_declared, 100_000)]
_DRAWS: list[tuple[Score, int]] = [(partial(_randomised, seed), 50_000 * seed) for seed in range(1, 13)]
_MAX_DRAWN = 500  # On more variables than this, the draws would make a refusal slow.


def best_order(scopes: Sequence[Scope], states: dict[int, int], keep: Scope, leaves_first: bool = False) -> Graph:
    """The variables outside `keep` in the order of their elimination, each with its neighbours at that time.

    With `leaves_first`, a tree is taken from its leaves inward, so that what each step leaves is about one variable.
    """
    work, order = greedy_order(scopes, states, MAX_WORK, keep, fill if leaves_first else None)
    for score, worth in _SCORES + _DRAWS if len(states) <= _MAX_DRAWN else _SCORES:
        if work > min(worth * len(states), MAX_WORK):
            other = greedy_order(scopes, states, min(work, MAX_WORK), keep, score)
            work, order = min((work, order), other, key=lambda found: found[0])
    if work > MAX_WORK:
        raise too_large()
    return order


def aligned(table: NDArray[np.float64], scope: Sequence[int], axes: Sequence[int]) -> NDArray[np.float64]:
    """The table with these axes, in this order. Those outside its scope have length 1."""
    turned = table.transpose([scope.index(variable) for variable in axes if variable in scope])
    return turned if len(scope) == len(axes) else turned[tuple([_ALL if v in scope else None for v in axes])]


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
