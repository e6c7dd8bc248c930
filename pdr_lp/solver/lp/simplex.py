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


def solve_exactly(program: Program) -> Outcome:
    return _Simplex(program).run()


class _Simplex:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.matrix = program.matrix()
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
        used = [row for row, multiplier in enumerate(multipliers) if multiplier]
        kind = integer_type(sum(multipliers) * program.largest + price)
        gains = np.array([multipliers[row] for row in used], kind) @ self.matrix[used]
        if price:
            gains = gains - program.costs.astype(kind) * price
        if len(gains) and gains[best := int(gains.argmax())] > 0:
            self._pivot(best, self.table[:, 1:] @ -self.matrix[:, best].astype(object))
            return True
        if program.complete or not program.generate(
            multipliers, price, [column for column in self.basis if column >= 0]
        ):
            return False
        self.matrix = program.matrix()
        return True

    def _pivot(self, entering: int, column: NDArray[Any]) -> None:
        row = self._leaving(column.tolist())
        pivot, kept = column[row], self.table[row].copy()
        self.table = (self.table * pivot - column[:, np.newaxis] * kept) // self.determinant
        self.table[row] = kept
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
