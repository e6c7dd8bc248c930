"""From cpt rows to tables, and back to exact constraints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdr_lp.bayes.boxes import Box
from pdr_lp.bayes.formulas import Formula, flatten, literals
from pdr_lp.bayes.network import LONGEST_ODDS, Builder, Network, Place, Row, Table, Variable
from pdr_lp.bayes.row_sets import Hull, Hulls
from pdr_lp.bayes.rules import rules_of
from pdr_lp.budget import tick
from pdr_lp.errors import InputError

_LEFT_OUT = -1
_ANYTHING = (Fraction(0), Fraction(1))
_CHUNK = 2**14


def from_rows(
    variables: Sequence[Variable], rows: Iterable[Sequence[Any]], rules: Iterable[Sequence[Any]] = ()
) -> Network:
    """The network of these rows, each a `Row` or a plain sequence of its fields. See `rules_of` for `rules`."""
    builder, given = Builder(variables), [Row(*row) for row in rows]
    for layout in _layouts(builder, given):
        builder.tables[layout.variable] = layout.table()
    for variable, conditions, ranges, factors, file, line in rules:
        builder.tables[variable] = rules_of(builder, variable, conditions, ranges, factors, (file, line))
    return builder.finish(lambda: given)


def constraints(network: Network) -> list[Row]:
    """The rows in their order, with their numbers normalised so that the network satisfies them."""
    given = list(network.rows())
    families = {layout.variable: layout.normalised() for layout in _layouts(Builder(network.variables), given)}
    return [next(families[network.locate(row.head)[0]]) for row in given]


def family_table(network: Network, rows: list[Row]) -> Table:
    """The table that these rows, which are all those of one variable, give."""
    return next(_layouts(Builder(network.variables), rows)).table()


def entry_rows(network: Network, rows: list[Row]) -> NDArray[np.intp]:
    """For each entry of that table, the position of the row that gives it, or -1 if it takes the rest."""
    layout = next(_layouts(Builder(network.variables), rows))
    return np.array(list(layout.groups), np.intp)[layout.group_of].reshape(layout.shape)


def _layouts(builder: Builder, rows: Iterable[Row]) -> Iterator[_Layout]:
    families: dict[int, list[Row]] = {}
    for row in rows:
        families.setdefault(builder.locate(row.head)[0], []).append(row)
    return (_Layout(builder, variable, family) for variable, family in families.items())


class _Layout:
    """Which row gives each entry of one variable's table.

    A group is the rows that make up a distribution, by state. Cases that the same rows cover share a group.
    """

    def __init__(self, builder: Builder, variable: int, rows: list[Row]) -> None:
        self.builder, self.variable, self.rows = builder, variable, rows
        self.place: Place = rows[0].file, rows[0].line
        used = dict.fromkeys(literals(("and", [row.condition for row in rows])))
        self.parents = builder.mentioned(("and", list(used)))
        if variable in self.parents:
            self.place = next(row[4:] for row in rows if variable in builder.mentioned(row.condition))
        self.shape = builder.reserve(variable, self.parents, self.place)
        self._pins = {literal: pin for literal in used if (pin := self._pin(literal))}
        owners = np.full(self.shape, _LEFT_OUT, np.int32)
        for number, row in enumerate(rows):
            tick()
            entries = (*self._cases(row), self._state(row))
            taken = owners[entries]
            if (taken.max() if taken.ndim else taken) != _LEFT_OUT:
                raise self._overlap(row, rows[taken.max()])
            owners[entries] = number
        owners = owners.reshape(-1, self.shape[-1])
        self.groups: dict[tuple[int, ...], int] = {}
        self.group_of: list[int] = []
        for start in range(0, len(owners), _CHUNK):
            tick()
            for group in map(tuple, owners[start : start + _CHUNK].tolist()):
                self.group_of.append(self.groups.setdefault(group, len(self.groups)))

    def _pin(self, literal: int) -> tuple[int, int] | None:
        """The axis and the state, if the literal leaves its variable just one."""
        parent, states = self.builder.states(literal)
        return (self.parents.index(parent), states.bit_length() - 1) if states.bit_count() == 1 else None

    def _cases(self, row: Row) -> Sequence[Any]:
        """An index for the cases where the row's condition holds."""
        everything = slice(None)
        index: list[Any] = [everything] * len(self.parents)
        for conjunct in flatten(row.condition):
            pin = self._pins.get(conjunct) if isinstance(conjunct, int) else None
            if pin is None or index[pin[0]] is not everything:
                return [self._truth(row.condition, row)]
            index[pin[0]] = pin[1]
        return index

    def _truth(self, condition: Formula, row: Row) -> Any:
        holds = self.builder.truth(condition, self.parents)
        if not holds.any():
            raise InputError("the condition of this row can never hold", row.file, row.line)
        return holds

    def _state(self, row: Row) -> int:
        states = self.builder.states(row.head)[1]
        if states.bit_count() != 1:
            name = self.builder.variables[self.variable].name
            raise InputError(f"a row must give the probability of one value of {name}", row.file, row.line)
        (low, per_low), (high, per_high) = row.lower.as_integer_ratio(), row.upper.as_integer_ratio()
        if low < 0 or high > per_high or low * per_high > high * per_low:
            raise InputError("a probability must lie from 0 to 1, with the lower bound first", row.file, row.line)
        if 0 < low * LONGEST_ODDS < per_low or 0 < high * LONGEST_ODDS < per_high:
            raise InputError("a probability in a network must be 0 or at least 1.0e-300", row.file, row.line)
        return states.bit_length() - 1

    def _overlap(self, row: Row, earlier: Row) -> InputError:
        case = int(self._truth(("and", [row.condition, earlier.condition]), row).argmax())
        other = f"line {earlier.line}" if earlier.file == row.file else f"{earlier.file}:{earlier.line}"
        return InputError(
            f"this row overlaps {f'the row at {other}' if earlier.line else 'an earlier row'}:"
            f" both cover {self.builder.describe_row(self.variable, self.parents, case)}",
            row.file,
            row.line,
            hint="the conditions of a variable's rows must exclude each other",
        )

    def _place(self, case: int) -> Place:
        last = max(list(self.groups)[self.group_of[case]])
        return self.place if last == _LEFT_OUT else self.rows[last][4:]

    def _boxes(self) -> list[Box]:
        """The bounds of each group, once they are known to be sound."""
        boxes, nearest = [], []
        for group, number in self.groups.items():
            tick()
            if max(group) != _LEFT_OUT and group.count(_LEFT_OUT) > 1:
                case, variable = self.group_of.index(number), self.builder.variables[self.variable]
                missing = ", ".join(variable.states[state] for state, row in enumerate(group) if row == _LEFT_OUT)
                raise InputError(
                    f"the row for {self.builder.describe_row(self.variable, self.parents, case)} lacks {missing}",
                    *self._place(case),
                    hint="only one value may be left out; it takes the rest",
                )
            box = Box.of([_ANYTHING if row == _LEFT_OUT else self.rows[row][2:4] for row in group])
            boxes.append(box)
            nearest.append([np.nan] * len(group) if max(group) == _LEFT_OUT else box.nearest_point())
        self.builder.check_totals(self.variable, self.parents, np.array(nearest)[self.group_of], self._place)
        return boxes

    def table(self) -> Table:
        boxes = [box.tight() for box in self._boxes()]
        values = np.array([box.centre() for box in boxes])[self.group_of].reshape(self.shape)
        if all(box.lower == box.upper for box in boxes):
            return Table(self.parents, values, self.place)
        rows = Hulls([Hull([box]) for box in boxes], np.reshape(self.group_of, self.shape[:-1]))
        return Table(self.parents, values, self.place, rows)

    def normalised(self) -> Iterator[Row]:
        """A row that is part of several groups, scaled differently, gets the hull of its values."""
        bounds: list[list[Fraction]] = [[] for _ in self.rows]
        for group, box in zip(self.groups, self._boxes(), strict=True):
            scaled = box.tight() if box.nearest_total() != box.whole else None
            for state, row in enumerate(group):
                if row != _LEFT_OUT:
                    bounds[row] += [Fraction(scaled.lower[state], scaled.whole)] if scaled else self.rows[row][2:4]
        for given, values in zip(self.rows, bounds, strict=True):
            yield given._replace(lower=min(values), upper=max(values))
