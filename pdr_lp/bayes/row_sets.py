"""The distributions that the rows of a table may take. All that inference needs of a row is its least expectation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pdr_lp.bayes.boxes import Box
from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.polytopes import Polytope
from pdr_lp.budget import tick

Indexes: TypeAlias = NDArray[np.intp]
Cut: TypeAlias = tuple[int | slice, ...]

FEW_VERTICES = 64  # A row with more is not listed, unless a small question needs that to be tight.
_MAX_LISTED = 2**26  # Entries in the lists of one table's vertices.


class Hull:
    """One row: the convex hull of some polytopes."""

    def __init__(self, parts: Sequence[Box | Polytope]) -> None:
        self.parts = parts

    @cached_property
    def centre(self) -> list[float]:
        """A distribution that is positive wherever any in the row is."""
        centres = [part.centre() for part in self.parts]
        return centres[0] if len(centres) == 1 else np.mean(centres, 0).tolist()

    @cached_property
    def few_vertices(self) -> Array | None:
        return self.vertices(FEW_VERTICES)

    @cached_property
    def is_point(self) -> bool:
        if len(self.parts) == 1 and isinstance(box := self.parts[0], Box):
            return box.lower == box.upper
        return self.few_vertices is not None and len(self.few_vertices) == 1

    def vertices(self, most: int) -> Array | None:
        """Points that span the row, or None past `most`."""
        lists = [found for part in self.parts if (found := part.vertices(most)) is not None]
        if len(lists) < len(self.parts):
            return None
        points = lists[0] if len(lists) == 1 else np.unique(np.concatenate(lists), axis=0)
        if points.shape[1] == 2 and len(points) > 2:
            points = points[np.lexsort((-points[:, 1], points[:, 0]))[[0, -1]]]
        return points if len(points) <= most else None

    def cheapest(self, costs: Array) -> Array:
        points = np.array([part.cheapest(costs) for part in self.parts])
        best: Array = points[(points * costs).sum(-1).argmin(0), np.arange(len(costs))]
        return best

    def reach(self, state: int) -> tuple[float, float]:
        """The least and the greatest probability of a state."""
        lows, highs = zip(*[part.reach(state) for part in self.parts], strict=True)
        return min(lows), max(highs)


class RowSets:
    """The rows of a table within one question. Of an observed variable, only the entry for its state is left.

    Row r has the first `counts[r]` of `vertices[r]`, and the others repeat those. A row with too many has just its
    centre there, and is among the `unlisted`. With `merged`, each row stands for several that vary on their own.
    """

    def __init__(
        self, vertices: Array, counts: Indexes, unlisted: Sequence[tuple[Hull, Indexes]] = (), merged: bool = False
    ) -> None:
        self.vertices, self.counts, self.unlisted, self.merged = vertices, counts, unlisted, merged

    @classmethod
    def between(cls, ends: Array, merged: bool = False) -> RowSets:
        """Rows with two vertices each, or one if they are equal."""
        return cls(ends, 1 + (ends[:, 0] != ends[:, 1]).any(-1), merged=merged)

    @cached_property
    def log_combinations(self) -> float:
        """To base 2. It is infinite unless a choice of vertices for the listed rows is all there is to choose."""
        return math.inf if self.unlisted or self.merged else float(np.log2(self.counts).sum())

    @cached_property
    def ends(self) -> Array:
        """The least value of each entry, and the greatest."""
        ends = np.array([self.vertices.min(1), self.vertices.max(1)])
        for hull, rows in self.unlisted:
            ends[:, rows] = np.transpose([hull.reach(state) for state in range(ends.shape[-1])])[:, None]
        return ends

    def cheapest(self, costs: Array) -> Array:
        """The vertices of least expectation. `costs` and the result have the axes row, context and state."""
        best = (costs @ self.vertices.transpose(0, 2, 1)).argmin(-1)
        points = self.vertices[np.arange(len(best))[:, None], best]
        for hull, rows in self.unlisted:
            tick()
            points[rows] = hull.cheapest(costs[rows].reshape(-1, costs.shape[-1])).reshape(len(rows), *costs.shape[1:])
        return points

    def keeping(self, kept: NDArray[np.bool_]) -> RowSets:
        """With only these vertices. Each row must keep one."""
        places = np.arange(kept.shape[1])
        kept = kept & (places < self.counts[:, None])
        counts, order = kept.sum(1), (~kept).argsort(1, kind="stable")
        order = np.where(places < counts[:, None], order, order[:, :1])[:, : counts.max()]
        return RowSets(self.vertices[np.arange(len(order))[:, None], order], counts, self.unlisted, self.merged)

    def combinations(self) -> Array:
        """The table under every choice of vertices, which is the first axis. The last row's changes fastest."""
        wide = (self.counts > 1).nonzero()[0]
        choices = np.zeros((int(self.counts.prod()), len(self.counts)), np.intp)
        choices[:, wide] = np.indices(self.counts[wide].tolist()).reshape(len(wide), len(choices)).T
        tables: Array = self.vertices[np.arange(len(self.counts)), choices]
        return tables


class Hulls(NamedTuple):
    """Rows that are shared: `numbers` has an axis for each parent, and says which of the `hulls` stands there."""

    hulls: Sequence[Hull]
    numbers: Indexes
    merged: bool = False

    def centres(self) -> Array:
        return np.array([hull.centre for hull in self.hulls])[self.numbers]

    def cut(self, parents: Cut, state: int | None, most: int = FEW_VERTICES) -> RowSets:
        """The rows at this index. One with over `most` vertices is not listed."""
        numbers = np.ravel(self.numbers[parents])
        used = np.bincount(numbers) > 0
        hulls, numbers = [self.hulls[number] for number in used.nonzero()[0].tolist()], (used.cumsum() - 1)[numbers]
        if state is not None:
            return RowSets.between(np.array([hull.reach(state) for hull in hulls])[numbers, :, None], self.merged)
        room = _MAX_LISTED // (len(numbers) * len(hulls[0].centre))
        lists, unlisted = [], []
        for number, hull in enumerate(hulls):
            points = hull.few_vertices
            if points is None and most > FEW_VERTICES:
                points = hull.vertices(most)
            if points is None or len(points) > room:
                points = np.array([hull.centre])
                unlisted.append((hull, (numbers == number).nonzero()[0]))
            lists.append(points)
        counts = np.array([len(points) for points in lists])
        places = (counts.cumsum() - counts)[:, None] + np.minimum(np.arange(counts.max()), counts[:, None] - 1)
        return RowSets(np.concatenate(lists)[places[numbers]], counts[numbers], unlisted, self.merged)


@lru_cache(256)
def shares(owners: tuple[int, ...]) -> Hulls:
    """The rows of a variable that splits its parent's states in unknown shares. `owners` has each piece's state."""
    parents = range(max(owners) + 1)
    boxes = (Box([0] * len(owners), [int(owner == state) for owner in owners], 1) for state in parents)
    return Hulls([Hull([box.tight()]) for box in boxes], np.array(parents))


class Segments(NamedTuple):
    """Rows of a two-valued variable. `ends` has an axis for each parent, one for the two ends, and one for states."""

    ends: Array
    merged: bool = False

    def centres(self) -> Array:
        centres: Array = self.ends.mean(-2)
        return centres

    def cut(self, parents: Cut, state: int | None, most: int = FEW_VERTICES) -> RowSets:
        ends = self.ends[parents].reshape(-1, 2, 2)
        return RowSets.between(ends if state is None else ends[..., state, None], self.merged)


Rows: TypeAlias = Hulls | Segments
