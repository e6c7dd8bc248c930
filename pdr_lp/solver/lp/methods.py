"""Which method solves a linear program.

scipy's HiGHS gets every program that bounds a query, and what it proposes is confirmed in exact arithmetic. The integer
simplex repairs what cannot be confirmed, and decides small questions of satisfiability. The methods that use scipy are
imported late, since that import takes longer than most whole runs.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from pdr_lp.solver.logic.circuit import FALSE, Circuit
from pdr_lp.solver.logic.rows import SOME_MASS, Row
from pdr_lp.solver.lp.pool import FEW_ATOMS, Pool
from pdr_lp.solver.lp.pricing import Pricer
from pdr_lp.solver.lp.program import Outcome, Program, Refutation, Solution
from pdr_lp.solver.lp.simplex import solve_exactly

if TYPE_CHECKING:
    from pdr_lp.solver.lp.sampling import Sampler

# Up to this many rows, exact pivots decide satisfiability before a call of linprog and its certificate would.
FEW_ROWS = 32
# From this many on, a program that is no tree is first tried on a few of its rows.
MANY_ROWS = 80


class Programs:
    """The programs over one circuit, which share the worlds that they find. `atoms` is a live view of its atoms."""

    def __init__(self, circuit: Circuit, atoms: Collection[int]) -> None:
        self._circuit, self._atoms = circuit, atoms
        self._pool, self._pricer = Pool(circuit), Pricer(circuit)
        self._sampler: Sampler | None = None

    def suggest(self, world: Collection[int]) -> None:
        """Offer the world with these true literals as a column."""
        self._pool.extend(Pool(self._circuit, {atom: int(atom in world) for atom in self._atoms}, 1))

    def conflict(
        self, rows: Sequence[Row], hard: Sequence[int], given: Sequence[int]
    ) -> tuple[list[Row], set[int]] | None:
        """Rows and hard literals that have no model beside the hard literals `given`. None if all have one."""
        program = self._program(rows, hard)
        outcome = self._satisfied(program)
        if isinstance(outcome, Solution):
            return None
        used = [row for row, multiplier in zip(rows, outcome.multipliers, strict=False) if multiplier]
        return used, program.needed_hard(outcome, given)

    def least(self, rows: Sequence[Row], hard: Sequence[int], costs: Sequence[int]) -> list[Fraction]:
        """For each of `costs`, the least mass of the worlds where it is true. There must be a model."""
        return [_solved(outcome).cost for outcome in self._by_highs(self._program(rows, hard), costs)]

    def model(self, rows: Sequence[Row], hard: Sequence[int]) -> list[tuple[Fraction, set[int]]]:
        """The probability and the true atoms of each world of some model. There must be one."""
        worlds, masses = _solved(self._satisfied(self._program(rows, hard))).model()
        total = sum(masses.values())
        return [
            (mass / total, {atom for atom, true_in in worlds.values.items() if true_in >> position & 1})
            for position, mass in masses.items()
        ]

    def _program(self, rows: Sequence[Row], hard: Sequence[int]) -> Program:
        if not any(row.open for row in rows):
            rows = [*rows, SOME_MASS]
        complete = len(self._atoms) <= FEW_ATOMS
        pool = Pool.every_world(self._circuit, [*self._atoms]) if complete else self._pool
        return Program(rows, hard, pool, self._pricer, FALSE, complete)

    def _satisfied(self, program: Program) -> Outcome:
        return solve_exactly(program) if len(program.rows) <= FEW_ROWS else self._by_highs(program, [FALSE])[0]

    def _by_highs(self, program: Program, costs: Sequence[int]) -> list[Outcome]:
        from pdr_lp.solver.lp.junction import solve_on_tree

        return solve_on_tree(program, costs) or [self._by_columns(program.with_cost(cost)) for cost in costs]

    def _by_columns(self, program: Program) -> Outcome:
        from pdr_lp.solver.lp.sampling import Sampler

        if len(program.rows) > MANY_ROWS and not program.complete:
            self._sampler = self._sampler or Sampler()
            if outcome := self._sampler.solve(program, _few_rows):
                return outcome
        return _generated(program)


def _few_rows(program: Program) -> Outcome:
    from pdr_lp.solver.lp.junction import solve_on_tree

    if program.cost == FALSE and len(program.rows) <= FEW_ROWS:
        return solve_exactly(program)
    return (solve_on_tree(program, [program.cost]) or [_generated(program)])[0]


def _generated(program: Program) -> Outcome:
    from pdr_lp.solver.lp.generation import solve_by_generation

    return solve_by_generation(program) or solve_exactly(program)


def _solved(outcome: Outcome) -> Solution:
    if isinstance(outcome, Refutation):
        raise ValueError("the constraints have no model")
    return outcome
