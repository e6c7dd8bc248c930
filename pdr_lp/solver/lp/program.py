"""One linear program over the masses of worlds, with its columns generated on demand.

    minimise  the mass of the worlds where `cost` is true
    where     gain * mass(yes) - loss * mass(no) >= 0   for each closed row
                                                 >= 1   for each open row

Conditional constraints are homogeneous, so masses need not add up to 1, and `>= 1` says as much as `> 0`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdr_lp.solver.logic.circuit import FALSE
from pdr_lp.solver.logic.rows import Row
from pdr_lp.solver.lp.pool import Bits, Pool, unpack
from pdr_lp.solver.lp.pricing import Pricer

# How many known worlds lend their other atoms to a world that pricing finds.
_VARIANTS = 8


def integer_type(magnitude: int) -> type:
    """The array type that holds sums of this size exactly."""
    return np.int64 if magnitude < 1 << 62 else object


class Model(NamedTuple):
    """Masses by position in `worlds`."""

    worlds: Pool
    masses: dict[int, Fraction]


class Solution(NamedTuple):
    """The least cost, a multiplier for each row that proves it least, and a way to get a model that has it."""

    cost: Fraction
    multipliers: list[int]
    model: Callable[[], Model]


class Refutation(NamedTuple):
    """A multiplier for each row, so that their sum is positive in no world although an open row is among them."""

    multipliers: list[int]


Outcome = Solution | Refutation


class Program:
    """It is `complete` if the pool already holds every world."""

    def __init__(
        self, rows: Sequence[Row], hard: Sequence[int], pool: Pool, pricer: Pricer, cost: int, complete: bool = False
    ) -> None:
        self.complete = complete
        self.rows, self.hard, self.pool, self.pricer, self.cost = rows, hard, pool, pricer, cost
        self.demand = [int(row.open) for row in rows]
        self.largest = max(row.gain + row.loss for row in rows)
        self.literals = [*[row.yes for row in rows], *[row.no for row in rows], cost]

    def with_cost(self, cost: int) -> Program:
        return Program(self.rows, self.hard, self.pool, self.pricer, cost, self.complete)

    def with_rows(self, indices: Sequence[int]) -> Program:
        return Program([self.rows[index] for index in indices], self.hard, self.pool, self.pricer, self.cost)

    def with_worlds(self, worlds: Pool) -> Program:
        return Program(self.rows, self.hard, worlds, self.pricer, self.cost)

    @cached_property
    def levels(self) -> NDArray[np.float64]:
        """Each row's bound. Divided by gain + loss, as floating point has it, a row is yes - level * (yes + no)."""
        return np.array([row.loss / (row.gain + row.loss) for row in self.rows])

    @property
    def exact_demand(self) -> list[int]:
        """What the exact rows demand, when those in floating point demand 1."""
        return [(row.gain + row.loss) * row.open for row in self.rows]

    @cached_property
    def _cone(self) -> list[int]:
        return self.pool.circuit.cone([*self.literals, *self.hard])

    @cached_property
    def _columns(self) -> tuple[NDArray[np.intp], Bits]:
        """The positions of the pool's worlds that satisfy the hard literals, and the truth of `literals` in those."""
        values, allowed = self.pool.evaluate(self._cone), self.pool.everywhere
        for literal in self.hard:
            allowed &= values[literal]
        bits = unpack([*[values[literal] for literal in self.literals], allowed], self.pool.count)
        positions = np.flatnonzero(bits[-1])
        return positions, bits[:-1, positions]

    @property
    def positions(self) -> NDArray[np.intp]:
        return self._columns[0]

    @property
    def yes(self) -> Bits:
        return self._columns[1][: len(self.rows)]

    @property
    def no(self) -> Bits:
        return self._columns[1][len(self.rows) : -1]

    @property
    def costs(self) -> Bits:
        return np.asarray(self._columns[1][-1])

    def add(self, worlds: Pool) -> None:
        """Add worlds that satisfy the hard literals. The columns so far keep their numbers."""
        self.pool.extend(worlds)
        vars(self).pop("_columns", None)

    def matrix(self, columns: Any) -> NDArray[Any]:
        """The exact coefficients of the columns."""
        return self.combined(self.yes[:, columns], self.no[:, columns])

    def rough(self, columns: Any = slice(None), rows: Any = slice(None)) -> NDArray[np.float64]:
        """The coefficients in floating point, with each row scaled to entries between -1 and 1."""
        yes, no = self.yes[rows][:, columns], self.no[rows][:, columns]
        return np.asarray(yes - self.levels[rows, np.newaxis] * (yes | no))

    def combined(self, yes: NDArray[Any], no: NDArray[Any]) -> NDArray[Any]:
        """The exact coefficients of columns that count, for each row, up to 2**16 worlds of each outcome."""
        scale: NDArray[Any] = np.array([(row.gain, row.loss) for row in self.rows], integer_type(self.largest << 16))
        return np.asarray(scale[:, :1] * yes - scale[:, 1:] * no)

    def weights(self, multipliers: Sequence[Any], price: Any = 0) -> dict[int, Any]:
        """The gain of a world, less `price` times its cost, as a weight for each literal."""
        weights = {self.cost: -price}
        for row, multiplier in zip(self.rows, multipliers, strict=True):
            if multiplier:
                weights[row.yes] = weights.get(row.yes, 0) + multiplier * row.gain
                weights[row.no] = weights.get(row.no, 0) - multiplier * row.loss
        return {literal: weight for literal, weight in weights.items() if weight and literal != FALSE}

    def generate(self, multipliers: Sequence[int], price: int, like: Sequence[int]) -> bool:
        """Add a world with a positive gain, in variants that follow the columns `like`. False proves there is none."""
        weights, circuit = self.weights(multipliers, price), self.pool.circuit
        world = self.pricer.gainful(weights, self.hard)
        if world is None:
            return False
        atoms = circuit.inputs(circuit.cone([*weights, *self.hard]))
        others = like and self.pool.values.keys() - atoms
        worlds = self.pool.take(self.positions[list(like[:_VARIANTS])]) if others else Pool(circuit, count=1)
        worlds.values.update({atom: worlds.everywhere * (atom in world) for atom in atoms})
        self.add(worlds)
        return True

    def solution(self, masses: Mapping[int, Fraction], multipliers: list[int]) -> Solution:
        """`masses` are by column."""
        cost = sum((mass for column, mass in masses.items() if self.costs[column]), Fraction(0))
        placed = {int(self.positions[column]): mass for column, mass in masses.items() if mass}
        return Solution(cost, multipliers, lambda: Model(self.pool, placed))

    def needed_hard(self, refutation: Refutation, given: Sequence[int]) -> set[int]:
        """Hard literals which, with those `given`, rule out each world that the refutation does not hold of."""
        if set(self.hard) <= set(given):
            return set()
        self.pricer.gainful(self.weights(refutation.multipliers), self.hard)
        return self.pricer.blamed
