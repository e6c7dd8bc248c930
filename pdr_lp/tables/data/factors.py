"""The rows of a variable that has factors, as patterns: which of its rules are in force, and the outcome."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from pdr_lp.tables.data.coding import Floats
from pdr_lp.tables.data.formulas import Rows, masks
from pdr_lp.tables.data.intervals import Count, binomial_ends, signed
from pdr_lp.tables.data.rules import FACTORS, Bounds, Outline, Rule
from pdr_lp.tables.data.sample import Block, Sample, Spool

Truths = NDArray[np.bool_]

_MOST_PATTERNS = 1 << 15
_STEPS = 1000  # to a unit of a logarithm, where shifts are tallied


class Patterns(NamedTuple):
    """`in_force` has a line for each of a model's rules, and a column for each pattern."""

    in_force: Truths
    hit: Truths
    weight: Floats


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

    def in_force(self, block: Block) -> Truths:
        return masks([block.holding(formula) for formula in self._formulas], block.size)

    def patterns(self, sample: Sample) -> Iterable[Patterns]:
        """They can be gone through again and again. Equal patterns are merged while there are few."""
        spool, height = Spool[tuple[NDArray[Any], Floats]](), len(self.rules) + 1
        kind = "<u8" if height <= 64 else f"V{(height + 7) // 8}"
        keys, weights = np.zeros(0, kind), np.zeros(0)
        for block in sample.blocks():
            known, hits = masks([block.deciding(self.measure.needed), block.holding(self.measure.head)], block.size)
            packed = np.zeros((block.size, keys.itemsize), np.uint8)
            packed[:, : (height + 7) // 8] = np.packbits(np.vstack([self.in_force(block), hits]), axis=0).T
            keys, index = np.unique(np.append(keys, packed.view(kind)[known]), return_inverse=True)
            weights = np.bincount(index, np.append(weights, np.ones(known.sum())), len(keys)).astype(float)
            while len(keys) >= _MOST_PATTERNS:
                spool.append((keys[:_MOST_PATTERNS], weights[:_MOST_PATTERNS]))
                keys, weights = keys[_MOST_PATTERNS:], weights[_MOST_PATTERNS:]
        if len(keys):
            spool.append((keys, weights))
        return _Unpacked(spool, height)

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
        from scipy.optimize import brentq

        tallies: list[dict[int, float]] = [{}, {}]
        for (least, most), weights in shifts:
            for tally, steps in zip(tallies, (np.ceil(most * _STEPS), np.floor(least * _STEPS)), strict=True):
                seen, index = np.unique(steps, return_inverse=True)
                for step, weight in zip(seen.tolist(), np.bincount(index, weights).tolist(), strict=True):
                    tally[step] = tally.get(step, 0) + weight

        def solved(rate: float, tally: dict[int, float]) -> float:
            steps, weights = np.array([*tally]) / _STEPS, np.array([*tally.values()])

            def excess(risk: float) -> float:
                return float(self.moved(risk, steps) @ weights / weights.sum()) - rate

            return 0 if excess(0) >= 0 else 1 if rate == 1 else brentq(excess, 0, 1, xtol=math.ulp(0), maxiter=2000)

        low, high = map(solved, binomial_ends([count], confidence)[0], tallies)
        return low, high

    def counted(self, block: Block, rows: Rows) -> Truths:
        """Those of `rows` that give the variable and all its parents."""
        return np.asarray(masks([rows & block.deciding(self.measure.needed)], block.size)[0])


class _Unpacked:
    def __init__(self, spool: Spool[tuple[NDArray[Any], Floats]], height: int) -> None:
        self._spool, self._height = spool, height

    def __iter__(self) -> Iterator[Patterns]:
        for keys, weights in self._spool:
            packed = np.ascontiguousarray(keys.view(np.uint8).reshape(len(keys), -1).T)
            bits = np.unpackbits(packed, axis=0, count=self._height).view(np.bool_)
            yield Patterns(bits[:-1], bits[-1], weights)
