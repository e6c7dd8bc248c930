"""The rows of a variable that has factors, as patterns: which of its rules are in force."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from pdr_lp.budget import tick
from pdr_lp.tables.data.coding import Floats
from pdr_lp.tables.data.formulas import Rows, masks
from pdr_lp.tables.data.intervals import Count, binomial_ends, signed
from pdr_lp.tables.data.rules import FACTORS, Bounds, Outline, Rule
from pdr_lp.tables.data.sample import Block, Sample
from pdr_lp.tables.data.splitting import small_keys
from pdr_lp.tables.data.spool import Spool

Truths = NDArray[np.bool_]

_MOST_PATTERNS = 1 << 14
_STEPS = 1000  # to a unit of a logarithm, where shifts are tallied
_FINE = 10**9
_LOG_ODDS = range(-35 * _FINE, 35 * _FINE)


class Patterns(NamedTuple):
    """`in_force` has a line for each of a model's rules, and a column for each pattern."""

    in_force: Truths
    hits: Floats
    cases: Floats


class Model:
    """`rules` has one of each set of twin factors. `sizes` may give bounds in place of the rules' own."""

    def __init__(self, outline: Outline, about: frozenset[str], sizes: Mapping[int, Bounds | None] = {}) -> None:
        self.outline = outline
        factors = outline.factors(about)
        self.kind, self.measure = factors[0].kind, outline.measure(factors[0])
        self.rules = [rule for rule in outline.families[about] if rule.side and rule.id == (rule.twins or [rule.id])[0]]
        self._formulas = [outline.in_force(rule) for rule in self.rules]
        self.sizes = {rule.id: sizes.get(rule.id, rule.bounds) for rule in outline.families[about]}
        self.defaults, self.strict, self.factors = (
            [line for line, rule in enumerate(self.rules) if rule.kind in kinds]
            for kinds in (["default"], ["strict"], FACTORS)
        )

    def bounds(self, rule: Rule) -> Bounds | None:
        """Those on the factors' head. Twins have the hull of theirs."""
        found = [each for twin in rule.twins or [rule.id] if (each := self.sizes[twin])]
        if len(found) < len(rule.twins or [rule.id]):
            return None
        return signed((min(low for low, _ in found), max(high for _, high in found)), rule.side)

    def patterns_of(self, block: Block) -> tuple[Truths, NDArray[Any]]:
        """The distinct columns of rules in force, and each row's place among them."""
        return block.remembered(self, lambda: _distinct(masks([*map(block.holding, self._formulas)], block.size)))

    def weighed(self, block: Block, rows: Rows) -> tuple[Truths, Floats]:
        """Those columns, and how many of `rows` that give the variable and all its parents have each."""
        in_force, index = self.patterns_of(block)
        counted = masks([rows & block.deciding(self.measure.needed)], block.size)[0]
        return in_force, np.bincount(index.compress(counted), minlength=in_force.shape[1]).astype(float)

    def patterns(self, sample: Sample) -> Callable[[], Iterator[Patterns]]:
        """The function goes through them. Equal patterns are merged while there are few."""
        spool, tickets, height = Spool(), list[int](), len(self.rules)
        in_force, totals = np.zeros((height, 0), bool), np.zeros((2, 0))
        for block in sample.blocks():
            (found, cases), (_, hits) = (
                self.weighed(block, rows) for rows in (block.every, block.holding(self.measure.head))
            )
            in_force, index = _distinct(np.hstack([in_force, found.compress(cases > 0, axis=1)]))
            weights = np.hstack([totals, [hits[cases > 0], cases[cases > 0]]])
            totals = np.array([np.bincount(index, each, in_force.shape[1]) for each in weights], float)
            while in_force.shape[1] > _MOST_PATTERNS:
                tickets.append(
                    spool.put((np.packbits(in_force[:, :_MOST_PATTERNS], axis=1), totals[:, :_MOST_PATTERNS]))
                )
                in_force, totals = in_force[:, _MOST_PATTERNS:], totals[:, _MOST_PATTERNS:]

        def each() -> Iterator[Patterns]:
            for packed, counts in map(spool.get, tickets):
                tick()
                yield Patterns(np.unpackbits(packed, axis=1).view(bool), *counts)
            yield Patterns(in_force, *totals)

        return each

    def shifts(self, in_force: Truths) -> Floats:
        """What the factors add to the log odds, or take from the logarithm of no effect: the least, and the most."""
        total = np.zeros((2, in_force.shape[1]))
        for line in self.factors:
            sizes = np.array(self.bounds(self.rules[line]), float)
            steps = np.log(sizes) if self.kind == "odds_ratio" else -np.log(np.maximum(1 - sizes, 1e-300))
            total += steps[:, None] * in_force[line]
        return total

    def moved(self, risks: Any, shifts: Floats) -> Floats:
        if self.kind == "odds_ratio":
            return np.asarray(expit(logit(risks) + shifts))
        return np.asarray(1 - (1 - risks) * np.exp(-shifts))

    def risks(self, in_force: Truths) -> Floats:
        """The least and the greatest probability of the head: the hull of the defaults, moved, and then clamped."""
        ends = np.full((2, in_force.shape[1]), np.nan)
        for line in self.defaults:
            low, high = np.array(self.bounds(self.rules[line]), float)
            np.fmin(ends[0], low, out=ends[0], where=in_force[line])
            np.fmax(ends[1], high, out=ends[1], where=in_force[line])
        ends = self.moved(self._clamped(np.where(np.isnan(ends), [[0], [1]], ends), in_force), self.shifts(in_force))
        return self._clamped(ends, in_force)

    def _clamped(self, ends: Floats, in_force: Truths) -> Floats:
        for line in self.strict:
            ends = np.where(in_force[line], ends.clip(*np.array(self.bounds(self.rules[line]), float)), ends)
        return ends

    def baseline(self, count: Count, shifts: Iterable[tuple[Floats, Floats]], confidence: float) -> tuple[float, float]:
        """The risks without factors at which the expected count of some rows is within the interval of their `count`.

        `shifts` gives those of the rows, with weights.
        """
        tallies: list[dict[int, float]] = [{}, {}]
        for (least, most), weights in shifts:
            for tally, steps in zip(tallies, (np.ceil(most * _STEPS), np.floor(least * _STEPS)), strict=True):
                seen, index = np.unique(steps, return_inverse=True)
                for step, weight in zip(seen.tolist(), np.bincount(index, weights).tolist(), strict=True):
                    tally[step] = tally.get(step, 0) + weight

        def solved(rate: float, tally: dict[int, float]) -> float:
            steps, weights = np.array([*tally]) / _STEPS, np.array([*tally.values()])

            def reaches(step: int) -> bool:
                return bool(self.moved(expit(step / _FINE), steps) @ weights >= rate * weights.sum())

            found = bisect_left(_LOG_ODDS, True, key=reaches)
            return 0 if found == 0 else 1 if rate == 1 or found == len(_LOG_ODDS) else expit(_LOG_ODDS[found] / _FINE)

        low, high = map(solved, binomial_ends([count], confidence)[0], tallies)
        return low, high


def _distinct(truths: Truths) -> tuple[Truths, NDArray[Any]]:
    """The distinct columns, and each column's place among them."""
    height, width = truths.shape
    keys = np.zeros(((height + 7) // 8, width), np.uint8)
    for line, row in enumerate(truths):
        keys[line // 8] += row.view(np.uint8) * np.uint8(1 << line % 8)
    size = 2 if height <= 16 else max(8, len(keys))
    packed = np.zeros((width, size), np.uint8)
    for place, byte in enumerate(keys):
        packed[:, place] = byte
    joined = packed.view(f"<u{size}" if size <= 8 else f"V{size}").ravel()
    seen, index = small_keys(joined) if size == 2 else np.unique(joined, return_inverse=True)
    bits = np.unpackbits(seen.view(np.uint8).reshape(-1, size).T.copy(), axis=0, count=height, bitorder="little")
    return bits.view(bool), index.astype(np.min_scalar_type(len(seen)))
