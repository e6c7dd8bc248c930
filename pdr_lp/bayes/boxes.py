"""The distributions that lie within an interval for each state, in exact integer arithmetic."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.elimination import Array
from pdr_lp.budget import tick
from pdr_lp.errors import LimitExceeded

MAX_SEARCH = 2**20  # Steps of the search for one row's vertices: some 100,000 vertices.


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

    def vertex(self, draws: random.Random) -> list[float]:
        """The states, in a random order, each take as much as they can."""
        point, spare = self.lower.copy(), self.whole - sum(self.lower)
        for state in draws.sample(range(len(point)), len(point)):
            taken = min(spare, self.upper[state] - point[state])
            point[state] += taken
            spare -= taken
        return [part / self.whole for part in point]

    def vertices(self) -> Array:
        """One row for each vertex: every state is at a bound, but for at most one, which takes the rest."""
        widths = [high - low for low, high in zip(self.lower, self.upper, strict=True)]
        wide = sorted((state for state, width in enumerate(widths) if width), key=lambda state: -widths[state])
        room = [*accumulate((widths[state] for state in reversed(wide)), initial=0)][::-1]
        found: list[list[float]] = []
        # An entry holds the next position, the mass to hand out, the states at their upper bound, and the free state.
        waiting: list[tuple[int, int, tuple[int, ...], int | None]] = [(0, self.whole - sum(self.lower), (), None)]
        for step in range(MAX_SEARCH):
            if not waiting:
                return np.array(found)
            if not step % 1024:
                tick()
            position, spare, raised, free = waiting.pop()
            if free is None and not 0 <= spare <= room[position]:
                continue
            if free is not None and not 0 < spare < room[position] + widths[free]:
                continue
            if position < len(wide) and spare:
                state = wide[position]
                waiting.append((position + 1, spare, raised, free))
                waiting.append((position + 1, spare - widths[state], (*raised, state), free))
                if free is None:
                    waiting.append((position + 1, spare, raised, state))
                continue
            point = self.lower.copy()
            for state in raised:
                point[state] = self.upper[state]
            if free is not None:
                point[free] += spare
            found.append([part / self.whole for part in point])
        raise LimitExceeded(
            f"the intervals for {len(wide)} values of one variable have too many vertices to list",
            hint="give some of the values a single probability",
        )
