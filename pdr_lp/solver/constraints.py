"""A set of conditional constraints, some required and some that a question switches on by name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from pdr_lp.solver.circuit import FALSE, TRUE, Circuit, Formula
from pdr_lp.solver.pool import FEW_ATOMS, Pool
from pdr_lp.solver.pricing import Pricer
from pdr_lp.solver.program import Program, Refutation, Row, Solution
from pdr_lp.solver.sat import Sat
from pdr_lp.solver.simplex import solve_exactly

if TYPE_CHECKING:
    from pdr_lp.solver.crowd import Crowd

# Up to this many rows, exact pivots finish before a call of linprog and its certificate would.
FEW_ROWS = 32
# From this many on, a program that is no tree is first tried on a few of its rows.
MANY_ROWS = 80

_SOME_MASS = Row(TRUE, FALSE, 1, 0, open=True)


class Constraint(NamedTuple):
    """`hard` is true of every world with mass, and `rows` bound the masses."""

    hard: int
    rows: tuple[Row, ...]


class Constraints:
    def __init__(self) -> None:
        self.circuit = Circuit()
        self.atoms: dict[int, int] = {}
        self.required: list[Constraint] = []
        self.optional: dict[int, Constraint] = {}  # by switch: an input of the circuit that implies `hard`
        self._rows: dict[int | None, list[Row]] = {None: []}
        self._pool = Pool(self.circuit)
        self._pricer = Pricer(self.circuit)
        self._crowd: Crowd | None = None

    def add(self, wire: Sequence[Any], switch: int | None = None) -> None:
        constraint = self._compile(*wire)
        if switch is None:
            self.required.append(constraint)
        else:
            self.optional[switch] = constraint
        if constraint.rows:
            self._rows.setdefault(switch, []).extend(constraint.rows)
        if "sat" in self.__dict__:
            _encode(self.sat, constraint, switch)

    def _atom(self, number: int) -> int:
        if number not in self.atoms:
            self.atoms[number] = self.circuit.new_input()
        return self.atoms[number]

    def _outcomes(self, psi: Formula, phi: Formula) -> tuple[int, int]:
        circuit = self.circuit
        event, condition = circuit.literal(psi, self._atom), circuit.literal(phi, self._atom)
        return circuit.all_of((condition, event)), circuit.all_of((condition, -event))

    def _compile(self, psi: Formula, phi: Formula, lower: Fraction, upper: Fraction | None = None) -> Constraint:
        yes, no = self._outcomes(psi, phi)
        low = Row(yes, no, lower.denominator - lower.numerator, lower.numerator, upper is None)
        if upper is None:
            return Constraint(TRUE, (low,))
        if lower == 1 or upper == 0:
            return Constraint(-no if lower == 1 else -yes, ())
        high = Row(no, yes, upper.numerator, upper.denominator - upper.numerator, open=False)
        return Constraint(TRUE, tuple(row for row in (low, high) if row.loss and row.no != FALSE))

    @cached_property
    def sat(self) -> Sat:
        """Its models are single worlds, each with switches whose hard literals it satisfies."""
        sat = Sat(self.circuit)
        for constraint in self.required:
            _encode(sat, constraint, None)
        for switch, constraint in self.optional.items():
            _encode(sat, constraint, switch)
        return sat

    def rows(self, switches: Iterable[int]) -> dict[Row, int | None]:
        """Each row in force, with its switch. Of the rows on one conditional, the tightest stands for all."""
        tightest: dict[tuple[int, int, bool], tuple[Row, int | None]] = {}
        for switch in (None, *filter(self._rows.__contains__, switches)):
            for row in self._rows[switch]:
                key = (row.yes, row.no, row.open)
                if key not in tightest or row.is_tighter(tightest[key][0]):
                    tightest[key] = (row, switch)
        return dict(tightest.values())

    def conflict(self, switches: Sequence[int]) -> list[int] | None:
        """Some of the switches whose constraints have no model with the required ones; None if all have one."""
        rows = self.rows(switches)
        if len(self.atoms) > FEW_ATOMS or not rows:
            if self.sat.conflict([*switches, *one_world(rows)]) is None:
                return None
            for row, switch in [item for item in rows.items() if item[0].open] or [(_SOME_MASS, None)]:
                core = self._seed(switches, row.yes)
                if core is not None:
                    return [each for each in switches if each in core or each == switch]
        program = self._program(switches, [*rows])
        outcome = self._solve(program)
        if isinstance(outcome, Solution):
            return None
        used = {rows.get(row) for row, multiplier in zip(program.rows, outcome.multipliers, strict=True) if multiplier}
        needed = program.needed_hard(outcome, self._hard(()))
        return [switch for switch in switches if switch in used or self.optional[switch].hard in needed]

    def lowest(self, switches: Sequence[int], psi: Formula, phi: Formula) -> Fraction:
        """The infimum of Pr(psi | phi). Some model must give phi a positive probability."""
        yes, no = self._outcomes(psi, phi)
        rows = [row._replace(open=False) for row in self.rows(switches) if row.loss]
        if len(self.atoms) > FEW_ATOMS or not rows:
            if self._seed(switches, no) is not None:
                return Fraction(1)
            if self.sat.conflict([*switches, no, *one_world(rows)]) is None:
                return Fraction(0)
        condition = Row(self.circuit.literal(phi, self._atom), FALSE, 1, 0, open=True)
        return self._solved(self._program(switches, [*rows, condition], yes)).cost

    def distribution(self, switches: Sequence[int]) -> list[tuple[Fraction, list[int]]]:
        """A model with few worlds: the probability and the true atoms of each. There must be one."""
        worlds, masses = self._solved(self._program(switches, [*self.rows(switches)])).model()
        total, values = sum(masses.values()), worlds.values
        return [
            (mass / total, [number for number, atom in self.atoms.items() if values.get(atom, 0) >> position & 1])
            for position, mass in masses.items()
        ]

    def _seed(self, switches: Sequence[int], literal: int) -> list[int] | None:
        """Put a world where `literal` and the hard constraints hold into the pool, or return a core."""
        core = self.sat.conflict([*switches, literal])
        if core is None:
            model = self.sat.model()
            self._pool.extend(Pool(self.circuit, {atom: int(atom in model) for atom in self.atoms.values()}, 1))
        return core

    def _solve(self, program: Program, crowded: bool = True) -> Solution | Refutation:
        """By the quickest method that can certify its result. The exact simplex always can."""
        outcome = None
        # These are imported late, since importing scipy takes longer than most whole runs.
        if len(program.rows) > FEW_ROWS:
            from pdr_lp.solver.junction import solve_on_tree

            outcome = solve_on_tree(program)
        if outcome is None and crowded and len(program.rows) > MANY_ROWS and not program.complete:
            from pdr_lp.solver.crowd import Crowd

            self._crowd = self._crowd or Crowd()
            outcome = self._crowd.solve(program, lambda few: self._solve(few, crowded=False))
        if outcome is None and len(program.rows) > FEW_ROWS:
            from pdr_lp.solver.generation import solve_by_generation

            outcome = solve_by_generation(program)
        return outcome or solve_exactly(program)

    def _solved(self, program: Program) -> Solution:
        outcome = self._solve(program)
        if isinstance(outcome, Refutation):
            raise ValueError("the constraints have no model")
        return outcome

    def _hard(self, switches: Iterable[int]) -> list[int]:
        on = (*self.required, *[self.optional[switch] for switch in switches])
        return [constraint.hard for constraint in on if constraint.hard != TRUE]

    def _program(self, switches: Sequence[int], rows: list[Row], cost: int = FALSE) -> Program:
        if not any(row.open for row in rows):
            rows = [*rows, _SOME_MASS]
        complete = len(self.atoms) <= FEW_ATOMS
        pool = Pool.every_world(self.circuit, [*self.atoms.values()]) if complete else self._pool
        return Program(rows, self._hard(switches), pool, self._pricer, cost, complete)


def one_world(rows: Iterable[Row]) -> list[int]:
    """Literals such that a world that makes them true is by itself a model of the rows."""
    return [row.yes if row.open else -row.no for row in rows]


def _encode(sat: Sat, constraint: Constraint, switch: int | None) -> None:
    sat.define(one_world(constraint.rows))
    if constraint.hard != TRUE:
        sat.add([constraint.hard] if switch is None else [constraint.hard, -switch])
