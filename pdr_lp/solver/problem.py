"""What Prolog asks of a set of constraints: conflicts, satisfiable subsets that meet conditions, and bounds.

Subsets are found lazily: a SAT solver over the switches proposes one, the linear program accepts it or
returns a core, and the core becomes a clause.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from pdr_lp.exact import printable
from pdr_lp.solver.constraints import Constraints
from pdr_lp.solver.logic.circuit import Formula
from pdr_lp.solver.logic.rows import Row, one_world
from pdr_lp.solver.logic.sat import relaxations

Wire = Sequence[Any]

_LAST_GIVEN_NAME = 1 << 32
_SHORT_CORE, _LONG_CORE = 16, 128


class Problem:
    """Optional constraints go by positive numbers, their names. A condition is a formula over names."""

    def __init__(self, required: Sequence[Wire], optional: Sequence[Sequence[Any]]) -> None:
        self._constraints = Constraints()
        self._circuit = self._constraints.circuit
        self._switches: dict[int, int] = {}
        self._satisfiable: deque[frozenset[int]] = deque(maxlen=128)
        self._ends: dict[tuple[int, int, bool], list[tuple[Row, int]]] = {}
        self._last_name = _LAST_GIVEN_NAME
        for wire in required:
            self._constraints.add(wire)
        for name, wire in optional:
            self._switches[name] = self._circuit.new_input()
            self._constraints.add(wire, self._switches[name])
        self._fresh_size = self._circuit.size

    def offer(self, wire: Wire) -> int:
        """Add an optional constraint under a new name."""
        switch = self._circuit.new_input()
        self._constraints.add(wire, switch)
        rows = self._constraints.optional[switch].rows
        for row in rows:
            if row.open or len(rows) == 1:
                self._inherit(row, switch)
        return self._name(switch)

    def condition(self, formula: Formula) -> int:
        """A name that stands for the condition."""
        return self._name(self._literal(formula))

    def worth_keeping(self) -> bool:
        """False once past questions have left so much behind that a fresh problem would be faster."""
        left_behind = self._circuit.size - self._fresh_size + self._last_name - _LAST_GIVEN_NAME
        return left_behind < self._fresh_size + 200

    def conflict(self, names: Sequence[int]) -> list[int] | None:
        """Some of the names that have no model together, or None if all have one."""
        core = self._conflict(self._literals(names))
        return None if core is None else self._among(names, set(core))

    def minimal_conflict(self, names: Sequence[int], context: Sequence[int]) -> list[int] | None:
        """As `conflict`, beside `context`, and with none to spare. Later names are kept in preference.

        Where each trial is a large linear program, it is enough that no sixteenth of the names can be spared.
        """
        switches, others = self._literals(names), self._literals(context)
        core = self._conflict([*switches, *others])
        if core is None:
            return None
        kept = list(filter(set(core).__contains__, switches))
        while len(kept) > _LONG_CORE and self._constraints.rows(kept):
            step = len(kept) // 16
            before, kept = kept, self._spared(kept, [kept[at : at + step] for at in range(0, len(kept), step)], others)
            if kept == before:
                return self._among(names, set(kept))
        return self._among(names, set(self._spared(kept, [[switch] for switch in kept], others)))

    def choose(
        self, conditions: Sequence[Formula], scope: Sequence[int], levels: Sequence[Sequence[int]]
    ) -> list[int] | None:
        """A subset of `scope` that has a model and meets the conditions, or None.

        No other such subset keeps more of one of `levels`, along with all that this one keeps of it and those before.
        """
        assumptions = [self._literal(condition) for condition in conditions]
        optional = self._constraints.optional
        # Every model holds a world that is a case of an open row. Asking for it spares most refutations.
        cases = [row.yes for each in assumptions if each in optional for row in optional[each].rows if row.open]
        chosen, _ = self._search([*assumptions, *cases[-1:]], self._literals(scope), [*map(self._literals, levels)])
        return None if chosen is None else self._among(scope, chosen)

    def fewest(self, conditions: Sequence[Formula], scope: Sequence[int], names: Sequence[int]) -> int:
        """A condition met by just those subsets that leave out the fewest `names`. There must be a subset."""
        fixed, switches = [self._literal(condition) for condition in conditions], self._literals(scope)

        def conflict(soft: list[int]) -> list[int] | None:
            chosen, core = self._search([*fixed, *soft], switches)
            return None if chosen is not None else list(set(core).intersection(soft))

        *_, (_, optimal) = relaxations(self._circuit, dict.fromkeys(self._literals(names), 1), conflict)
        return self._name(self._circuit.all_of(optimal or ()))

    def bounds(self, names: Sequence[int], psi: Formula, phi: Formula) -> list[Fraction]:
        return [printable(bound) for bound in self._constraints.bounds(self._literals(names), psi, phi)]

    def distribution(self, names: Sequence[int]) -> list[tuple[Fraction, list[int]]]:
        return [(printable(mass), world) for mass, world in self._constraints.distribution(self._literals(names))]

    def _spared(self, kept: list[int], groups: list[list[int]], context: list[int]) -> list[int]:
        """A conflict beside `context`, without each group of its switches that it can do without."""
        for group in groups:
            rest = [switch for switch in kept if switch not in group]
            if rest != kept and (core := self._conflict([*rest, *context])) is not None:
                kept = list(filter(set(core).__contains__, rest))
        return kept

    def _inherit(self, row: Row, switch: int) -> None:
        """Bounds and sweeps move by rows on one conditional. Each implies the looser ones, and so has their cores."""
        earlier = self._ends.setdefault((row.yes, row.no, row.open), [])
        for other, its in earlier:
            self._constraints.sat.add([-its, switch] if other.is_tighter(row) else [-switch, its])
        earlier.append((row, switch))

    def _search(
        self, assumptions: list[int], scope: list[int], levels: Sequence[list[int]] = ()
    ) -> tuple[set[int] | None, list[int]]:
        """The switches of a subset with a model; or None, and the assumptions to blame."""
        sat = self._constraints.sat
        sat.prefer(scope)
        while (blamed := sat.conflict(assumptions)) is None:
            model = self._maximal(assumptions, levels)
            chosen = [switch for switch in scope if switch in model]
            if model.issuperset(one_world(self._constraints.rows(chosen))):
                return set(chosen), []
            core = self._conflict(chosen)
            if core is None:
                return set(chosen), []
            if len(core) <= _SHORT_CORE and len(self._constraints.rows(core)) <= 2 * _SHORT_CORE:
                # A program blames hard literals loosely, and each spare one multiplies the cores to find.
                certain = [switch for switch in core if not self._constraints.optional[switch].rows]
                core = self._spared(core, [[switch] for switch in certain], [])
            sat.add([-switch for switch in core])
        return None, blamed

    def _maximal(self, assumptions: list[int], levels: Sequence[list[int]]) -> set[int]:
        """Grow the SAT solver's last model, level by level, so that only the result needs a linear program."""
        sat, kept = self._constraints.sat, list(assumptions)
        model = sat.model()
        for level in levels:
            while True:
                kept += [switch for switch in level if switch in model]
                level = [switch for switch in level if switch not in model]
                if not level or (larger := sat.with_one_of(level, kept)) is None:
                    break
                model = larger
        return model

    def _conflict(self, switches: list[int]) -> list[int] | None:
        wanted = frozenset(switches)
        if any(map(wanted.issubset, self._satisfiable)):
            return None
        core = self._constraints.conflict(switches)
        if core is None:
            self._satisfiable.appendleft(wanted)
        return core

    def _name(self, literal: int) -> int:
        self._last_name += 1
        self._switches[self._last_name] = literal
        return self._last_name

    def _literal(self, condition: Formula) -> int:
        return self._circuit.literal(condition, self._switches.__getitem__)

    def _literals(self, names: Sequence[int]) -> list[int]:
        return [self._switches[name] for name in names]

    def _among(self, names: Sequence[int], switches: set[int]) -> list[int]:
        return [name for name in names if self._switches[name] in switches]
