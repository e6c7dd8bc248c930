"""Bounds under uncertain evidence, where interval rows move the probabilities of its cells.

The answer is then a sum of ratios, whose extremes may lie between the vertices, so they are found by branch and
bound. A region of networks is a table of joint probabilities at its corners: an axis for each interval row, then one
for the cells, then (query and condition, condition, anything). All three are linear in each row.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import count

import numpy as np

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.intervals import corner_logs
from pdr_lp.bayes.ordering import Scope
from pdr_lp.blas import one_thread
from pdr_lp.budget import tick
from pdr_lp.errors import LimitExceeded

TOLERANCE = 1e-10  # As a share of the answer, or of its complement.
MAX_CORNERS = 2**12
MAX_EFFORT = 2**24  # Corners looked at in all, which bounds the memory too.
_REGION_OVERHEAD = 500  # What looking at a region costs, in corners.


def _too_hard() -> LimitExceeded:
    return LimitExceeded(
        "the bounds cannot be found exactly: the interval rows under this uncertain evidence need too long a search",
        hint="make the evidence certain, or give some of these rows single probabilities",
    )


@one_thread()
def searched_bounds(
    circuit: Circuit, members: list[int], varying: Iterable[int], keep: Scope, possible: list[bool], weights: Array
) -> tuple[float, float] | None:
    """The query's bounds, or None if its condition is impossible. `keep` is the cell, the condition and the query."""
    logs = corner_logs(circuit, members, varying, keep, MAX_CORNERS)
    if logs is None:
        raise _too_hard()
    logs = logs[..., possible, :, :]
    joint = np.exp(logs - logs.max(axis=(*range(logs.ndim - 3), -2, -1), keepdims=True))
    corners = np.stack([joint[..., 0, 0], joint[..., 0, :].sum(-1), joint.sum((-2, -1))], axis=-1)
    search = _Search(weights)
    upper = search.highest(corners)
    return None if upper == -math.inf else (max(0.0, -search.highest(corners * [-1, 1, 1])), min(1.0, upper))


class _Search:
    def __init__(self, weights: Array) -> None:
        self.weights = weights
        self.effort = 0

    def highest(self, corners: Array) -> float:
        best, order = -math.inf, count()
        # Every network is a mixture of corners, so the centre allows whatever any of them does.
        centre = corners.mean(axis=tuple(range(corners.ndim - 2)))
        waiting = []
        for row in self.weights:
            region, shares = corners[..., row > 0, :], row[row > 0]
            if (found := max(_best_corner(region, shares), _best_corner(centre[row > 0], shares))) > -math.inf:
                best = max(best, found)
                waiting.append((-math.inf, next(order), region, shares))
        while waiting:
            tick()
            _, _, region, shares = heappop(waiting)
            self.effort += region[..., 0].size + _REGION_OVERHEAD
            if self.effort > MAX_EFFORT:
                raise _too_hard()
            excess = _excess(region, shares, best + TOLERANCE * min(abs(best), 1 - abs(best)) + abs(best) * 2**-50)
            if excess > 0:
                for half in _halves(region, shares, best):
                    best = max(best, _best_corner(half, shares))
                    heappush(waiting, (-excess, next(order), half, shares))
        return best


def _best_corner(region: Array, shares: Array) -> float:
    with np.errstate(invalid="ignore"):
        mixed = shares @ (region[..., :2] / region[..., 2:])
        return float(np.fmax.reduce(mixed[..., 0] / mixed[..., 1], axis=None, initial=-np.inf))


def _excess(region: Array, shares: Array, level: float) -> float:
    """Not positive if no network of the region has an answer above `level`.

    That is the sign of the sum over cells of share * gain / mass. Each ratio is r + (gain - r * mass) / mass, for any
    r. With the least or greatest mass as the last divisor this is convex in each row, so it peaks at a corner, and
    with r from the best corner it errs only by the square of the region's size.
    """
    flat = region.reshape(-1, *region.shape[-2:])
    gain, mass = flat[..., 0] - level * flat[..., 1], flat[..., 2]
    least, most = mass.min(0), mass.max(0)
    if not most.all():
        return 0.0
    with np.errstate(invalid="ignore", divide="ignore"):
        ratios = gain / mass
        peaks = np.fmax.reduce(ratios, axis=0)
        ratios = np.where(mass > 0, ratios, peaks)
        pivot = np.where(least > 0, ratios[(ratios @ shares).argmax()], peaks)
        rest = gain - pivot * mass
        above = pivot + rest / np.where((rest > 0) & (least > 0), least, most)
    return float(min((above @ shares).max(), peaks @ shares))


def _halves(region: Array, shares: Array, level: float) -> list[Array]:
    """Two regions that cover this one: each has the midpoint of two vertices of one row in place of one of them."""
    mass, axes = region[..., 2], tuple(range(region.ndim - 2))
    gain = region[..., 0] - level * region[..., 1]
    rest = gain - mass * gain.sum(axes) / mass.sum(axes)
    # What the bound errs by is the product of these two spreads.
    parts = np.stack([mass * np.ptp(rest, axes), rest * np.ptp(mass, axes)], axis=-1)
    parts *= (shares / mass.max(axes) / mass.max(axes))[:, None]
    widest = []
    for axis in axes:
        vertices = np.moveaxis(parts, axis, 0).reshape(region.shape[axis], -1)
        one = int(abs(vertices - vertices[0]).sum(1).argmax())
        gaps = abs(vertices - vertices[one]).sum(1)
        widest.append((gaps.max() * len(vertices), axis, one, int(gaps.argmax())))
    _, axis, *pair = max(widest)
    halves = [region.copy(), region.copy()]
    for half, vertex in zip(halves, pair, strict=True):
        np.moveaxis(half, axis, 0)[vertex] = region.take(pair, axis).mean(axis)
    return halves
