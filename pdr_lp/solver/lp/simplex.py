"""The revised simplex method in integers, for small satisfiability checks and where floating point fails.

Row i reads  -a_i.x - t + s_i = -b_i.  The first phase drives the shortfall t out of the basis, and the second
lowers the cost. The basis inverse is kept times its determinant (Edmonds), so every division is exact. The
lexicographic ratio test rules out cycling, whichever column enters.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdr_lp.budget import tick
from pdr_lp.solver.lp.program import Outcome, Program, Refutation, integer_type

_SHORTFALL, _SLACK = -1, -2
_DOUBT = 1e-9  # far above the error of a weighted mean of numbers from -1 to 1


def solve_exactly(program: Program) -> Outcome:
    return _Simplex(program).run()


class _Simplex:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.rough = program.rough()
        demand = program.demand
        count = len(demand)
        # With t in the last open row, every row of the table starts lexicographically positive.
        self.first = count - 1 - demand[::-1].index(1)
        self.basis = [_SLACK] * count
        self.basis[self.first] = _SHORTFALL
        table = np.eye(count, count + 1, 1, dtype=np.int64)
        table[:, self.first + 1] = -1
        table[:, 0] = [1 - wanted for wanted in demand]
        table[self.first, 0] = 1
        self.table = table.astype(object)  # the right-hand side, then the inverse
        self.determinant = 1
        # A row that has never been a pivot's keeps its slack, so its column of the inverse is a unit one.
        self.moved, self.still = [0, self.first + 1], [row for row in range(count) if row != self.first]

    def run(self) -> Outcome:
        program = self.program
        while True:
            tick()
            short = self.basis[self.first] == _SHORTFALL
            costly = [self.first] if short else [i for i, j in enumerate(self.basis) if j >= 0 and program.costs[j]]
            multipliers = (-self.table[costly, 1:].sum(axis=0)).tolist()
            if not costly or not self._improve(multipliers, 0 if short else self.determinant):
                if short:
                    return Refutation(multipliers)
                break
        masses = zip(self.basis, self.table[:, 0], strict=True)
        exact = {column: Fraction(mass, self.determinant) for column, mass in masses if column >= 0}
        return program.solution(exact, multipliers)

    def _improve(self, multipliers: list[int], price: int) -> bool:
        program = self.program
        lowest = min(multipliers)
        if lowest < 0:
            self._pivot(_SLACK, self.table[:, multipliers.index(lowest) + 1].copy())
            return True
        if (best := self._gainful(multipliers, price)) is not None:
            outcomes = zip(program.rows, program.yes[:, best].tolist(), program.no[:, best].tolist(), strict=True)
            column = np.array([row.loss * no - row.gain * yes for row, yes, no in outcomes], object)
            self._pivot(best, self.table[:, 1:] @ column)
            return True
        if program.complete or not program.generate(
            multipliers, price, [column for column in self.basis if column >= 0]
        ):
            return False
        self.rough = program.rough()
        return True

    def _gainful(self, multipliers: list[int], price: int) -> int | None:
        """A column with a positive gain. Floating point settles all but those whose gain is near 0."""
        program = self.program
        weights = [y * (row.gain + row.loss) for y, row in zip(multipliers, program.rows, strict=True)]
        scale = sum(weights) + price or 1
        gains = np.einsum("i,ij", [weight / scale for weight in weights], self.rough) - program.costs * (price / scale)
        if len(gains) and gains[best := int(gains.argmax())] > _DOUBT:
            return best
        near = np.flatnonzero(gains > -_DOUBT)
        kind, used = integer_type(scale), np.flatnonzero(np.array(multipliers, bool))
        exact = (
            np.array(multipliers, kind)[used] @ program.matrix(near)[used] - program.costs[near].astype(kind) * price
        )
        return int(near[exact.argmax()]) if len(near) and exact.max() > 0 else None

    def _pivot(self, entering: int, column: NDArray[Any]) -> None:
        row = self._leaving(column.tolist())
        if row in self.still:
            self.still.remove(row)
            self.moved.append(row + 1)
        pivot, before = column[row], self.table.take(self.moved, axis=1)
        after = (before * pivot - column[:, np.newaxis] * before[row]) // self.determinant
        after[row] = before[row]
        self.table[:, self.moved] = after
        for other in self.still:
            self.table[other, other + 1] = pivot
        self.determinant = pivot
        self.basis[row] = entering

    def _leaving(self, column: list[int]) -> int:
        rows = [row for row, entry in enumerate(column) if entry > 0]
        for values in self.table.T:
            least = rows[:1]
            for row in rows[1:]:
                excess = values[row] * column[least[0]] - values[least[0]] * column[row]
                if excess < 0:
                    least = [row]
                elif excess == 0:
                    least.append(row)
            rows = least
            if len(rows) == 1:
                break
        return rows[0]
