"""Bounds under uncertain evidence, where interval rows move the probabilities of its cells.

The answer is then a sum of ratios, whose extremes may lie between the vertices, so they are found by branch and
bound. A region of networks is a table of joint probabilities at its corners: an axis for each interval row, then one
for the cells, then (query and condition, condition, anything). All three are linear in each row.
"""

from __future__ import annotations

import math
from heapq import heappop, heappush
from itertools import count

import numpy as np

from pdr_lp.bayes.elimination import Array
from pdr_lp.blas import one_thread
from pdr_lp.budget import tick

TOLERANCE = 1e-10  # As a share of the answer, or of its complement.
MAX_CORNERS = 2**12
MAX_EFFORT = 2**24  # Corners looked at in all, which bounds the memory too.
_REGION_OVERHEAD = 500  # What looking at a region costs, in corners.
_MOST_ODDS = 300.0  # Between the entries of one cell, as a logarithm.


@one_thread()
def searched_bounds(logs: Array, weights: Array, rounding: float) -> tuple[float, float] | None:
    """The query's bounds, or None if they take too long a search. The last axes are cell, condition and query."""
    logs = logs - logs.max(axis=(*range(logs.ndim - 3), -2, -1), keepdims=True)
    if logs.min(where=logs > -np.inf, initial=0) < -_MOST_ODDS:
        return None
    joint = np.exp(logs)
    corners = np.stack([joint[..., 0, 0], joint[..., 0, :].sum(-1), joint.sum((-2, -1))], axis=-1)
    search = _Search(weights)
    upper, lower = search.highest(corners), -search.highest(corners * [-1, 1, 1])
    if search.effort > MAX_EFFORT:
        return None
    if not joint[..., 0, 1][..., weights.any(0)].any():
        return 1.0, 1.0
    return max(0.0, -_beyond(-lower, rounding)), min(1.0, _beyond(upper, rounding))


def _beyond(best: float, rounding: float = 0) -> float:
    return best + TOLERANCE * min(abs(best), 1 - abs(best)) + abs(best) * (2**-50 + rounding)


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
                break
            excess = _excess(region, shares, _beyond(best))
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
