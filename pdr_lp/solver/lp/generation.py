"""Column generation on scipy's HiGHS (Jaumard, Hansen and Poggi de Aragão).

Floating point proposes masses and multipliers. Nothing is returned until `certificate` has rebuilt them as
fractions and exact pricing has confirmed the multipliers for all worlds.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdr_lp.blas import one_thread
from pdr_lp.budget import tick
from pdr_lp.solver.logic.circuit import FALSE
from pdr_lp.solver.lp.certificate import exact_vertex
from pdr_lp.solver.lp.highs import ZERO, Floats, Optimum, minimise
from pdr_lp.solver.lp.local_search import anneal
from pdr_lp.solver.lp.program import Outcome, Program, Refutation

_BATCH = 256


class _UnconfirmedError(Exception):
    """Floating point has led to something that exact arithmetic does not bear out."""


@one_thread()
def solve_by_generation(program: Program, floor: Fraction) -> Outcome | None:
    """`floor` is known to be at most the cost. None if floating point cannot settle the program."""
    try:
        return _Master(program, floor).run()
    except _UnconfirmedError:
        return None


class _Master:
    """The program restricted to some columns."""

    def __init__(self, program: Program, floor: Fraction) -> None:
        self.program, self.floor = program, floor
        self.totals = [row.gain + row.loss for row in program.rows]
        self.demand = np.array(program.demand, float)
        self.columns = np.arange(len(program.positions))[-2 * len(self.totals) :]
        self.random = np.random.default_rng(0)

    def run(self) -> Outcome:
        program = self.program
        optimum, dual = self._minimise(price=0)
        if dual is not None:
            return Refutation(dual[0])
        least = self.floor
        if program.cost != FALSE:
            optimum, dual = self._minimise(price=1)
            if dual is not None:
                least = Fraction(sum(y for y, wanted in zip(dual[0], program.demand, strict=True) if wanted), dual[1])
        solution = program.solution(self._exact_masses(optimum), [0] * len(self.totals) if dual is None else dual[0])
        if solution.cost != least:
            raise _UnconfirmedError
        return solution

    def _minimise(self, price: int) -> tuple[Optimum, tuple[list[int], int] | None]:
        """Minimise the shortfall (price 0) or the cost (price 1). One above its floor comes with its exact proof."""
        best = np.inf
        while True:
            tick(f"solving a linear program of {len(self.totals)} rows and {len(self.columns)} worlds")
            optimum = self._restricted(price)
            if optimum.value < ZERO + price * float(self.floor):
                return optimum, None
            support = self.columns[optimum.masses > 0]
            gains = self._gains(optimum, price)
            fresh = self._gainful(gains)
            if len(fresh) < _BATCH // 4 and self._search(optimum, price, support):
                gains = self._gains(optimum, price)
                fresh = self._gainful(gains)
            if not len(fresh):
                known = len(gains)
                multipliers, scale = self._exact_multipliers(optimum, price)
                if not self.program.generate(multipliers, scale * price, support.tolist()):
                    return optimum, (multipliers, scale)
                fresh = self._novel(np.arange(known, len(self.program.positions)))
                if not len(fresh):
                    raise _UnconfirmedError
            # Columns leave only after progress, so that the search cannot go round in circles.
            if optimum.value < best - ZERO:
                best = optimum.value
                promising = self.columns[np.argsort(-gains[self.columns])[: len(support) + _BATCH]]
                self.columns = np.union1d(support, promising)
            self.columns = np.union1d(self.columns, fresh)

    def _signatures(self, columns: NDArray[np.intp]) -> NDArray[Any]:
        """Equal for columns that are equal."""
        program = self.program
        bits = np.vstack([program.yes[:, columns], program.no[:, columns], program.costs[columns]])
        packed = np.ascontiguousarray(np.packbits(bits, axis=0).T)
        return packed.view(f"V{packed.shape[1]}").ravel()

    def _restricted(self, price: int) -> Optimum:
        """The last column is the shortfall, which is of no use once it has a price."""
        matrix = np.hstack([self.program.rough(self.columns), np.full((len(self.totals), 1), 1.0 - price)])
        optimum = minimise(np.append(self.program.costs[self.columns] * float(price), 1.0), matrix, self.program.demand)
        if optimum is None:
            raise _UnconfirmedError
        return optimum._replace(masses=optimum.masses[:-1])

    def _gains(self, optimum: Optimum, price: int) -> Floats:
        used = np.flatnonzero(optimum.multipliers)
        return np.asarray(
            optimum.multipliers[used] @ self.program.rough(slice(None), used) - self.program.costs * price
        )

    def _gainful(self, gains: Floats) -> NDArray[np.intp]:
        fresh = self._novel(np.flatnonzero(gains > ZERO))
        return fresh[np.argsort(-gains[fresh])[:_BATCH]]

    def _novel(self, columns: NDArray[np.intp]) -> NDArray[np.intp]:
        """One of each kind of column that the restricted program lacks."""
        signatures, first = np.unique(self._signatures(columns), return_index=True)
        return np.asarray(columns[first[~np.isin(signatures, self._signatures(self.columns))]])

    def _search(self, optimum: Optimum, price: int, support: NDArray[np.intp]) -> bool:
        program = self.program
        if program.complete or not len(program.positions):
            return False
        starts = self.random.choice(support if len(support) else len(program.positions), _BATCH)
        worlds = program.pool.take(program.positions[starts])
        multipliers = [
            float(Fraction(y) / total) if y else 0 for y, total in zip(optimum.multipliers, self.totals, strict=True)
        ]
        weights = program.weights(multipliers, price)
        if not weights:
            return False
        anneal(worlds, weights, program.hard, self.random)
        good = np.flatnonzero(np.array(list(weights.values())) @ worlds.bits(list(weights)) > ZERO)
        if len(good):
            program.add(worlds.take(good))
        return len(good) > 0

    def _exact_masses(self, optimum: Optimum) -> dict[int, Fraction]:
        used = optimum.masses > ZERO / 100
        columns = self.columns[used]
        matrix = self.program.rough(columns)
        wanted = self.program.exact_demand
        vertex = exact_vertex(self.program.matrix(columns), wanted, matrix, matrix @ optimum.masses[used] - self.demand)
        if vertex is None:
            raise _UnconfirmedError
        return {column: Fraction(mass, vertex[1]) for column, mass in zip(columns.tolist(), vertex[0], strict=True)}

    def _exact_multipliers(self, optimum: Optimum, price: int) -> tuple[list[int], int]:
        """Integer multipliers that hold of the restricted columns, and the price that goes with them."""
        program = self.program
        used = np.flatnonzero(optimum.multipliers > ZERO / 100)
        exact, rough = -program.matrix(self.columns)[used].T, -self.program.rough(self.columns, used).T
        wanted = [-int(cost) * price for cost in program.costs[self.columns]]
        slack = rough @ optimum.multipliers[used] - wanted
        if not price:
            # A refutation is a ray. Its share of the open rows, which must be positive, fixes its length.
            exact = np.vstack([exact, np.array(program.exact_demand, object)[used]])
            rough, slack, wanted = np.vstack([rough, self.demand[used]]), np.append(slack, 0), [*wanted, 1]
        vertex = exact_vertex(exact, wanted, rough, slack)
        if vertex is None:
            raise _UnconfirmedError
        multipliers = dict(zip(used.tolist(), vertex[0], strict=True))
        return [multipliers.get(row, 0) for row in range(len(self.totals))], vertex[1]
