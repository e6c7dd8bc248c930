"""From counts to bounds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaincinv, rel_entr

from pdr_lp.audit import Interval, Status
from pdr_lp.errors import InputError
from pdr_lp.tables.data.rules import Bounds


class Count(NamedTuple):
    """`lost` rows may be cases, but a cell that would tell says nothing."""

    hits: int = 0
    cases: int = 0
    lost: int = 0

    def __str__(self) -> str:
        lost = f"; {self.lost:,} row{'s' * (self.lost > 1)} lost to empty cells" if self.lost else ""
        return f"{self.hits:,} of {self.cases:,}{lost}"


def checked_confidence(confidence: Any) -> float:
    if not (isinstance(confidence, Real) and 0 < float(confidence) < 1):
        raise InputError(f"the confidence must lie between 0 and 1, not {confidence!r}", hint="write 95% as 0.95")
    return float(confidence)


def binomial_ends(counts: Sequence[Count], confidence: float) -> list[tuple[float, float]]:
    """The exact interval of Clopper and Pearson."""
    hits, cases, _ = np.array(counts, float).reshape(-1, 3).T
    tail, misses = (1 - confidence) / 2, cases - hits
    lows = np.where(hits > 0, betaincinv(np.maximum(hits, 1), misses + 1, tail), 0)
    highs = np.where(misses > 0, betaincinv(hits + 1, np.maximum(misses, 1), 1 - tail), 1)
    return list(zip(lows.tolist(), highs.tolist(), strict=True))


def binomial_bounds(counts: Sequence[Count], confidence: float) -> list[Bounds]:
    return [outward(*ends) for ends in binomial_ends(counts, confidence)]


def outward(low: float, high: float) -> Bounds:
    """Four decimals, or as many as it takes for each end to move by little beside the width and its own size."""
    places = max(4, 1 - math.floor(math.log10(high - low or 1)))
    below, above = (10 ** min(15, max(places, 1 - math.floor(math.log10(end or 1)))) for end in (low, abs(1 - high)))
    return Fraction(math.floor(low * below), below), Fraction(math.ceil(high * above), above)


def are_apart(one: Sequence[Any], other: Sequence[Any]) -> bool:
    return bool(one[1] < other[0] or other[1] < one[0])


def signed(bounds: Bounds, sign: int) -> Bounds:
    """Those of the head's negation, if `sign` is negative."""
    return bounds if sign > 0 else (1 - bounds[1], 1 - bounds[0])


def floats(bounds: Sequence[Any]) -> Interval:
    return float(bounds[0]), float(bounds[1])


def judged(counts: Sequence[Count], expected: Sequence[Interval], confidence: float) -> list[tuple[Status, Interval]]:
    """Whether each count's interval meets the one that was `expected`, and that interval."""
    return [
        (
            "no_cases" if not count.cases else "contradicted" if are_apart(ends, bounds) else "fits",
            floats(outward(*ends)),
        )
        for count, ends, bounds in zip(counts, binomial_ends(counts, confidence), expected, strict=True)
    ]


def surprise(hits: int, cases: int, expected: Interval) -> float:
    """The logarithm of how much likelier the count is at its own rate than at the nearest one that was `expected`."""
    rate = hits / (cases or 1)
    nearest = min(max(rate, expected[0]), expected[1])
    return float(cases * (rel_entr(rate, nearest) + rel_entr(1 - rate, 1 - nearest))) if cases else 0
