"""The order in which to eliminate atoms, so that few are ever considered together."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Iterable


def eliminated(scopes: Iterable[Collection[int]], width: int) -> dict[int, set[int]] | None:
    """Each atom in order, fewest neighbours first, with the neighbours it has by then. None past `width` atoms."""
    neighbours: dict[int, set[int]] = {}
    for scope in scopes:
        if len(scope) > width:
            return None
        for atom in scope:
            neighbours.setdefault(atom, set()).update(scope)
    heap = [(len(around), atom) for atom, around in neighbours.items()]
    heapq.heapify(heap)
    order = {}
    while heap:
        size, atom = heapq.heappop(heap)
        if len(neighbours.get(atom, ())) != size:
            continue
        if size > width:
            return None
        around = order[atom] = neighbours.pop(atom) - {atom}
        for other in around:
            neighbours[other] |= around
            neighbours[other].discard(atom)
            heapq.heappush(heap, (len(neighbours[other]), other))
    return order
