"""The distributions that lie within an interval for each state, in exact integer arithmetic."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.elimination import Array
from pdr_lp.budget import tick

MAX_ENTRIES = 2**26  # In the list of one distribution's vertices: their number times its states.


class Box(NamedTuple):
    """State i has a probability from `lower[i] / whole` to `upper[i] / whole`."""

    lower: list[int]
    upper: list[int]
    whole: int

    @classmethod
    def of(cls, bounds: Sequence[tuple[Fraction, Fraction]]) -> Box:
        ratios = [bound.as_integer_ratio() for pair in bounds for bound in pair]
        whole = math.lcm(*[denominator for _, denominator in ratios])
        parts = [numerator * (whole // denominator) for numerator, denominator in ratios]
        return cls(parts[::2], parts[1::2], whole)

    def nearest_total(self) -> int:
        """The sum nearest to `whole` that the bounds allow."""
        return max(sum(self.lower), min(sum(self.upper), self.whole))

    def nearest_point(self) -> list[float]:
        """A point within the bounds that has the nearest total."""
        total = self.nearest_total()
        if total == self.whole:
            return self.centre()
        return [part / self.whole for part in (self.lower if total > self.whole else self.upper)]

    def tight(self) -> Box:
        """Bounds that are all reached. If the bounds miss 1, their nearest point is scaled to 1."""
        total = self.nearest_total()
        spare, excess = total - sum(self.lower), sum(self.upper) - total
        pairs = list(zip(self.lower, self.upper, strict=True))
        lower = [max(low, high - excess) for low, high in pairs]
        return Box(lower, [min(high, low + spare) for low, high in pairs], total)

    def centre(self) -> list[float]:
        """A distribution that is positive wherever any in this tight box is."""
        spare, width = self.whole - sum(self.lower), sum(self.upper) - sum(self.lower) or 1
        pairs = zip(self.lower, self.upper, strict=True)
        return [(low * width + (high - low) * spare) / (self.whole * width) for low, high in pairs]

    def cheapest(self, costs: Array) -> Array:
        """For each row of costs, the vertex of least expectation: the cheapest states take as much as they can."""
        lower, upper = (np.array(bounds, self._integers) for bounds in (self.lower, self.upper))
        order = costs.argsort(-1)
        widths = (upper - lower)[order]
        spare = self.whole - sum(self.lower) - (widths.cumsum(-1) - widths)
        points = np.empty(costs.shape)
        np.put_along_axis(points, order, (lower[order] + np.clip(spare, 0, widths)) / self.whole, -1)
        return points

    def reach(self, state: int) -> tuple[float, float]:
        return self.lower[state] / self.whole, self.upper[state] / self.whole

    @property
    def _integers(self) -> type:
        return np.int64 if self.whole * len(self.lower) < 2**53 else object

    def vertices(self, most: int) -> Array | None:
        """A row for each, or None past `most`. Every state is at a bound but for at most one, which takes the rest."""
        if sum(map(int.__ne__, self.lower, self.upper)) <= 2:
            ends = [[*self.lower], [*self.lower]]
            for end, state in zip(ends, [s for s, low in enumerate(self.lower) if low != self.upper[s]], strict=False):
                end[state] = self.upper[state]
            return np.array([[part / self.whole for part in end] for end in ends[: 1 + (self.lower != self.upper)]])
        widths = [high - low for low, high in zip(self.lower, self.upper, strict=True)]
        wide = sorted((state for state, width in enumerate(widths) if width), key=lambda state: -widths[state])
        kind, room = self._integers, sum(widths)
        slack = np.array([*widths, 0], kind)
        # A partial vertex has some mass to hand out, and the state that will take the rest, or -1 if it has none yet.
        spare, free = np.array([self.whole - sum(self.lower)], kind), np.array([-1])
        steps = []
        for state in wide:
            tick()
            room -= widths[state]
            count, unfilled = len(spare), (free < 0).nonzero()[0]
            # The state stays low, goes to its upper bound, or takes the rest.
            source = np.concatenate([np.arange(2 * count) % count, unfilled])
            spare, free = spare[source], free[source]
            spare[count : 2 * count] -= widths[state]
            free[2 * count :] = state
            strict, limit = free >= 0, slack[free] + room
            alive = ((spare >= strict) & (spare + strict <= limit)).nonzero()[0]
            if len(alive) > min(most, MAX_ENTRIES // len(widths)):
                return None
            spare, free = spare[alive], free[alive]
            steps.append((state, source[alive].astype(np.int32), alive // count == 1))
        points = np.tile([low / self.whole for low in self.lower], (len(spare), 1))
        origins = np.arange(len(spare), dtype=np.int32)
        for state, sources, raised in reversed(steps):
            points[raised[origins], state] = self.upper[state] / self.whole
            origins = sources[origins]
        between = (free >= 0).nonzero()[0]
        points[between, free[between]] = (np.array(self.lower, kind)[free[between]] + spare[between]) / self.whole
        return points
