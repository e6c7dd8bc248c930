"""Which method solves a linear program.

scipy's HiGHS gets every program that bounds a query, and what it proposes is confirmed in exact arithmetic. The integer
simplex repairs what cannot be confirmed, and decides small questions of satisfiability. The methods that use scipy are
imported late, since that import takes longer than most whole runs.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from pdr_lp.solver.logic.circuit import FALSE, Circuit
from pdr_lp.solver.logic.propagation import Propagator
from pdr_lp.solver.logic.rows import SOME_MASS, Row
from pdr_lp.solver.lp.pool import Pool
from pdr_lp.solver.lp.pricing import Pricer
from pdr_lp.solver.lp.program import Outcome, Program, Refutation, Solution
from pdr_lp.solver.lp.simplex import solve_exactly

if TYPE_CHECKING:
    from pdr_lp.solver.lp.presolve import Presolver
    from pdr_lp.solver.lp.sampling import Sampler

# Up to this many atoms, starting from every world costs less than searching for the good ones.
FEW_ATOMS = 12
_FEW_ENTRIES = 1 << 17
# Past this many atoms, chains and trees are presolved.
SOME_ATOMS = 6
# Up to this many rows, exact pivots decide satisfiability before a call of linprog and its certificate would.
FEW_ROWS = 32
# From this many on, a program that is no tree is first tried on a few of its rows.
MANY_ROWS = 80


class Programs:
    """The programs over one circuit, which share the worlds that they find. `atoms` is a live view of its atoms."""

    def __init__(self, circuit: Circuit, atoms: Collection[int], propagator: Propagator) -> None:
        self._circuit, self._atoms, self._propagator = circuit, atoms, propagator
        self._pool, self._pricer = Pool(circuit), Pricer(circuit)
        self._sampler: Sampler | None = None

    def suggest(self, worlds: Iterable[set[int]]) -> None:
        """Offer the worlds with these true literals as columns."""
        if len(self._atoms) > SOME_ATOMS:
            self._pool.extend(Pool.of(self._circuit, [world.intersection(self._atoms) for world in worlds]))

    def conflict(self, rows: Sequence[Row], hard: Sequence[int], given: Sequence[int]) -> set[Row] | None:
        """Rows that have no model beside the hard literals `given`, or None. A hard literal is a certain row."""
        program, sources = self._presolved(rows, hard, [])
        outcome = self._satisfied(program)
        if isinstance(outcome, Solution):
            return None
        used = [row for row, multiplier in zip(program.rows, outcome.multipliers, strict=True) if multiplier]
        used += map(Row.certain, program.needed_hard(outcome, given))
        return {source for row in used for source in sources.get(row, [row])}

    def least(self, rows: Sequence[Row], hard: Sequence[int], costs: Sequence[int]) -> list[Fraction]:
        """For each of `costs`, the least mass of the worlds where it is true. There must be a model."""
        return [_solved(outcome).cost for outcome in self._by_highs(self._presolved(rows, hard, costs)[0], costs)]

    def model(self, rows: Sequence[Row], hard: Sequence[int]) -> list[tuple[Fraction, set[int]]]:
        """The probability and the true atoms of each world of some model. There must be one."""
        worlds, masses = _solved(self._satisfied(self._program(rows, hard, []))).model()
        total = sum(masses.values())
        return [
            (mass / total, {atom for atom, true_in in worlds.values.items() if true_in >> position & 1})
            for position, mass in masses.items()
        ]

    def _presolved(
        self, rows: Sequence[Row], hard: Sequence[int], costs: Sequence[int]
    ) -> tuple[Program, dict[Row, list[Row]]]:
        """A program with the same outcomes, and the sources of any new rows in it."""
        if len(self._atoms) <= SOME_ATOMS:
            return self._program(rows, hard, costs), {}
        sources = self._presolver.reduced([*rows, *map(Row.certain, hard)], costs)
        rows, hard = [row for row in sources if row.gain], [row.yes for row in sources if not row.gain]
        return self._program(rows, hard, costs), sources

    @cached_property
    def _presolver(self) -> Presolver:
        from pdr_lp.solver.lp.presolve import Presolver

        return Presolver(self._circuit)

    def _program(self, rows: Sequence[Row], hard: Sequence[int], costs: Sequence[int]) -> Program:
        if not any(row.open for row in rows):
            rows = [*rows, SOME_MASS]
        circuit, atoms = self._circuit, self._atoms
        if len(atoms) > SOME_ATOMS and len(rows) + len(hard) <= 2 * FEW_ROWS:
            atoms = circuit.inputs(circuit.cone([*hard, *costs, *[side for row in rows for side in (row.yes, row.no)]]))
        complete = len(atoms) <= FEW_ATOMS and len(rows) << len(atoms) <= _FEW_ENTRIES
        pool = Pool.every_world(circuit, [*atoms]) if complete else self._pool
        return Program(rows, hard, pool, self._pricer, FALSE, complete)

    def _satisfied(self, program: Program) -> Outcome:
        return solve_exactly(program) if len(program.rows) <= FEW_ROWS else self._by_highs(program, [FALSE])[0]

    def _by_highs(self, program: Program, costs: Sequence[int]) -> list[Outcome]:
        from pdr_lp.solver.lp.junction import solve_on_tree

        return solve_on_tree(program, costs) or [self._by_columns(program.with_cost(cost)) for cost in costs]

    def _by_columns(self, program: Program) -> Outcome:
        from pdr_lp.solver.lp.nested import seed_with_levels
        from pdr_lp.solver.lp.sampling import Sampler

        if len(program.rows) > MANY_ROWS and not program.complete:
            if (few := seed_with_levels(program, self._propagator)) is not None:
                bound = _few_rows(program.with_rows(few))
                return _generated(program, bound.cost if isinstance(bound, Solution) else Fraction(0))
            self._sampler = self._sampler or Sampler()
            if outcome := self._sampler.solve(program, _few_rows):
                return outcome
        return _generated(program)


def _few_rows(program: Program) -> Outcome:
    from pdr_lp.solver.lp.junction import solve_on_tree

    if program.cost == FALSE and len(program.rows) <= FEW_ROWS:
        return solve_exactly(program)
    return (solve_on_tree(program, [program.cost]) or [_generated(program)])[0]


def _generated(program: Program, floor: Fraction = Fraction(0)) -> Outcome:
    from pdr_lp.solver.lp.generation import solve_by_generation

    return solve_by_generation(program, floor) or solve_exactly(program)


def _solved(outcome: Outcome) -> Solution:
    if isinstance(outcome, Refutation):
        raise ValueError("the constraints have no model")
    return outcome
