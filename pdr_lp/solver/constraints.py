"""A set of conditional constraints, some required and some that a question switches on by name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from pdr_lp.solver.logic.circuit import FALSE, TRUE, Circuit, Formula
from pdr_lp.solver.logic.projection import Projection
from pdr_lp.solver.logic.propagation import Propagator
from pdr_lp.solver.logic.rows import SOME_MASS, Row, one_world
from pdr_lp.solver.logic.sat import Sat
from pdr_lp.solver.logic.thresholds import Thresholds

if TYPE_CHECKING:
    from pdr_lp.solver.lp.methods import Programs


class Constraint(NamedTuple):
    """`hard` is true of every world with mass, and `rows` bound the masses."""

    hard: int
    rows: tuple[Row, ...]


class Constraints:
    """A switch is an input of the circuit. The models of `sat` are single worlds, each with switches that it allows."""

    def __init__(self) -> None:
        self.circuit = Circuit()
        self.sat = Sat(self.circuit)
        self.optional: dict[int, Constraint] = {}
        self._atoms: dict[int, int] = {}
        self._required: list[int] = []
        self._visible: list[int] = []  # the literals of everything else
        self._projection = Projection(self.circuit)
        self._rows: dict[int, list[Row]] = {TRUE: []}
        self._propagator, self._thresholds = Propagator(self.circuit), Thresholds(self.circuit, self.sat)

    def add(self, wire: Sequence[Any], switch: int = TRUE) -> None:
        hard, rows = constraint = self._compile(*wire)
        if switch != TRUE:
            self.optional[switch] = constraint
        elif hard != TRUE:
            self._required.append(hard)
        if rows or switch != TRUE:
            self._visible += [hard, *[side for row in rows for side in (row.yes, row.no)]]
        if hard != TRUE:
            self.sat.add([hard] if switch == TRUE else [hard, -switch])
        if rows:
            self._rows.setdefault(switch, []).extend(rows)
            self.sat.define(one_world(rows))

    def rows(self, switches: Iterable[int]) -> dict[Row, int]:
        """Each row in force, with its switch. Of the rows on one conditional, the tightest stands for all."""
        tightest: dict[tuple[int, int, bool], tuple[Row, int]] = {}
        for switch in (TRUE, *filter(self._rows.__contains__, switches)):
            for row in self._rows[switch]:
                key = (row.yes, row.no, row.open)
                if key not in tightest or row.is_tighter(tightest[key][0]):
                    tightest[key] = (row, switch)
        return dict(tightest.values())

    def conflict(self, switches: Sequence[int]) -> list[int] | None:
        """Some of the switches whose constraints have no model with the required ones; None if all have one."""
        rows = self.rows(switches)
        if self.sat.conflict([*switches, *one_world(rows)]) is None:
            return None
        worlds = []
        for row in [row for row in rows if row.open] or [SOME_MASS]:
            if (core := self.sat.conflict([*switches, row.yes])) is not None:
                return _among(switches, {*core, rows.get(row, TRUE)})
            worlds.append(self.sat.model())
        if self._clashes(switches) and (core := self.sat.conflict(switches)) is not None:
            return _among(switches, set(core))
        self._programs.suggest(worlds)
        used = self._programs.conflict([*rows], self._hard(switches), self._hard(()))
        if used is None:
            return None
        owners = {Row.certain(self.optional[switch].hard): switch for switch in switches} | rows
        return _among(switches, {owners.get(row, TRUE) for row in used})

    def bounds(self, switches: Sequence[int], psi: Formula, phi: Formula) -> list[Fraction]:
        """The infimum and the supremum of Pr(psi | phi). Some model must give phi a positive probability."""
        rows = [row._replace(open=False) for row in self.rows(switches) if row.loss]
        yes, no, given = self._outcomes(psi, phi)
        least = {
            a: bound for a, b in ((yes, no), (no, yes)) if (bound := self._evident(switches, rows, a, b)) is not None
        }
        if costs := [outcome for outcome in (yes, no) if outcome not in least]:
            self._visible += [yes, no]
            rows.append(Row.possible(given))
            least.update(zip(costs, self._programs.least(rows, self._hard(switches), costs), strict=True))
        return [least[yes], 1 - least[no]]

    def distribution(self, switches: Sequence[int]) -> list[tuple[Fraction, list[int]]]:
        """A model with few worlds: the probability and the true atoms of each. There must be one."""
        worlds = self._programs.model([*self.rows(switches)], [*self._required, *self._switched(switches)])
        return [(mass, [number for number, atom in self._atoms.items() if atom in world]) for mass, world in worlds]

    def _clashes(self, switches: Sequence[int]) -> bool:
        """Whether propagation finds a conflict. The SAT solver then knows it, and others like it."""
        rows = [(row, switch) for switch in (TRUE, *switches) for row in self._rows.get(switch, ())]
        hard = dict.fromkeys(self._hard(()), TRUE) | self._switched(switches)
        return self._thresholds.teach(self._propagator.derive(rows, hard.items()))

    def _evident(self, switches: Sequence[int], rows: Sequence[Row], yes: int, no: int) -> Fraction | None:
        """The infimum of Pr(yes | yes or no), if it takes no linear program."""
        if yes == FALSE or self.sat.conflict([*switches, no, *one_world(rows)]) is None:
            return Fraction(0)
        if self.sat.conflict([*switches, no]) is not None:
            return Fraction(1)
        if all({row.yes, row.no} == {yes, no} for row in rows):  # an intersection of intervals
            return max([row.bound for row in rows if row.yes == yes], default=Fraction(0))
        self._programs.suggest([self.sat.model()])
        return None

    @cached_property
    def _programs(self) -> Programs:
        from pdr_lp.solver.lp.methods import Programs

        return Programs(self.circuit, self._atoms.values(), self._propagator)

    def _hard(self, switches: Iterable[int]) -> list[int]:
        """What holds of every world, as far as the rows and the optional constraints can tell."""
        return [*self._projection.of(self._required, self._visible), *self._switched(switches)]

    def _switched(self, switches: Iterable[int]) -> dict[int, int]:
        return {hard: switch for switch in switches if (hard := self.optional[switch].hard) != TRUE}

    def _atom(self, number: int) -> int:
        if number not in self._atoms:
            self._atoms[number] = self.circuit.new_input()
        return self._atoms[number]

    def _outcomes(self, psi: Formula, phi: Formula) -> tuple[int, int, int]:
        circuit = self.circuit
        event, given = circuit.literal(psi, self._atom), circuit.literal(phi, self._atom)
        return circuit.all_of((given, event)), circuit.all_of((given, -event)), given

    def _compile(self, psi: Formula, phi: Formula, lower: Fraction, upper: Fraction | None = None) -> Constraint:
        yes, no, given = self._outcomes(psi, phi)
        low = Row(yes, no, given, lower.denominator - lower.numerator, lower.numerator, upper is None)
        if upper is None:
            return Constraint(TRUE, (low,))
        if lower == 1 or upper == 0:
            return Constraint(-no if lower == 1 else -yes, ())
        high = Row(no, yes, given, upper.numerator, upper.denominator - upper.numerator)
        return Constraint(TRUE, tuple(row for row in (low, high) if row.loss and row.no != FALSE))


def _among(switches: Sequence[int], core: set[int]) -> list[int]:
    return [switch for switch in switches if switch in core]
