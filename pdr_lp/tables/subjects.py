"""What a column can be about, and how each kind reads a cell.

Whatever a cell can say for certain has a number, from 1: a proposition, a state, or a piece of a numeric variable. A
negative number denies it. `name` is plain text, `text` is in the language of theories, and `variable` is the text of
the variable that the subject is about.
"""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from pdr_lp.tables import cells, ranges, units
from pdr_lp.tables.cells import CellError
from pdr_lp.tables.names import Names, listed
from pdr_lp.tables.ranges import ABOVE, BELOW, END, START, Cut, Marks, Range, written


class Uncertain(NamedTuple):
    number: int
    lower: Fraction
    upper: Fraction


class Spanning(NamedTuple):
    """A range that reaches into several `pieces`, given by their numbers."""

    pieces: range
    values: Range


# None is a cell that says nothing.
Reading = int | Uncertain | Spanning | None


@dataclass(eq=False)
class Proposition:
    name: str
    text: str
    variable: str
    number: int

    def read(self, cell: str) -> Reading:
        bounds = cells.bounds(cell)
        if bounds in (cells.YES, cells.NO):
            return self.number if bounds == cells.YES else -self.number
        return bounds and Uncertain(self.number, *bounds)

    def advice(self, unread: Sequence[str]) -> str:
        """How to declare what the `unread` cells say."""
        numbers = [cells.number(cell) for cell in unread]
        if any(numbers):
            kind = "integer" if all(number.denominator == 1 for number in numbers if number) else "real"
            return f"for numbers, declare variable({self.variable}, {kind}), and compare it with thresholds"
        states = ", ".join(_quoted(cell) for cell in unread)
        return f"write yes or no, or declare variable({self.variable}, [{states}]) with all of its states"


class Variable:
    """`spellings` has the name of each state, and then its aliases."""

    def __init__(self, name: str, text: str, spellings: Mapping[Proposition, Sequence[str]]) -> None:
        self.name = name
        self.text = self.variable = text
        self.states = {state: names[0] for state, names in spellings.items()}
        named = [(each, state) for state, names in spellings.items() for each in names]
        self._names = Names(named, cells.plain, cells.loose, cells.number)
        # A variable whose states are true and false, as networks write them, is a proposition in all but name.
        truths = {cells.TRUTHS.get(cells.plain(spelling)): state for state, spelling in self.states.items()}
        self._truths = truths if len(self.states) == 2 and truths.keys() == {cells.YES, cells.NO} else {}

    def read(self, cell: str) -> Reading:
        found = self._names.find(cell)
        if len(found) > 1:
            raise CellError(f"could mean {' or '.join(state.name for state in found)}")
        if found:
            return found[0].number
        if cells.plain(cell) in cells.UNKNOWN:
            return None
        if not self._truths:
            raise CellError(f"is none of the states {listed(self.states.values())}")
        said = self._truths[cells.YES].read(cell)
        return self._truths[cells.NO].number if isinstance(said, int) and said < 0 else said

    def advice(self, unread: Sequence[str]) -> str:
        cell = cells.loose(unread[0])
        alike = (
            state for state, spelling in self.states.items() if cell and cells.loose(spelling).startswith(cell[:3])
        )
        state = next(alike, None)
        target = state.text if state else f"{self.text} = STATE"
        return f"declare each spelling, as in alias({target}, {_quoted(unread[0])})"


class Notation(NamedTuple):
    """How a column writes its numbers. `unit` is that of its header."""

    marks: Marks = Marks()
    unit: str | None = None


@dataclass(eq=False)
class NumericVariable:
    """Neither the theory nor the questions tell apart the values within one piece, which lies between two `cuts`.

    The pieces are numbered from `first`.
    """

    name: str
    text: str
    is_integer: bool
    limits: Range
    unit: str | None
    first: int
    cuts: list[Cut]

    def __post_init__(self) -> None:
        self.variable = self.text
        self._allowed = self._tightened(self.limits)
        low, high = self._allowed
        self.cuts = sorted({cut for cut in map(self._tightened_cut, self.cuts) if low < cut < high})
        self.pieces = [Range(*ends) for ends in pairwise([low, *self.cuts, high])]
        self._ends = [float(min(max(cut.value, -1e300), 1e300)) for cut in (low, *self.cuts, high)]

    def read(self, cell: str, notation: Notation = Notation()) -> Reading:  # noqa: B008
        # Rounding keeps order, so a float places a plain number unless it equals an end. That is ten times quicker.
        plain = _PLAIN_INTEGER if self.is_integer or "." in notation.marks.thousands else _PLAIN_DECIMAL
        if plain.fullmatch(cell):
            above = bisect_left(self._ends, value := float(cell))
            if 0 < above < len(self._ends) and value != self._ends[above]:
                return self.first + above - 1
        return (values := self.values(cell, notation)) and self.placed(values)

    def piece(self, number: int) -> Range:
        return self.pieces[number - self.first]

    def placed(self, values: Range) -> int | Spanning:
        first, last = self.first + bisect_right(self.cuts, values.low), self.first + bisect_left(self.cuts, values.high)
        return first if first == last else Spanning(range(first, last + 1), values)

    def values(self, cell: str, notation: Notation = Notation()) -> Range | None:  # noqa: B008
        """Those of the variable's values that the cell allows, or None if it says nothing."""
        if cells.plain(cell) in cells.UNKNOWN:
            return None
        text = ranges.plain(cell)
        if unit := self.unit or notation.unit:
            text = units.without(unit, text)
        meanings = [*map(Range.of, ranges.values(text, notation.marks))] or ranges.ranges(text, notation.marks)
        if not meanings:
            raise CellError(self._why_no_number(text, unit))
        possible = [each for one in meanings if (each := self._tightened(one).within(self._allowed)).low < each.high]
        if len(possible) > 1:
            raise CellError("could have a decimal mark or a thousands separator")
        if not possible:
            whole = any(each.low < each.high for each in map(self._tightened, meanings))
            limits = " to ".join(written(cut.value) for cut in self.limits if abs(cut.value) != math.inf)
            raise CellError(f"is outside the range {limits}" if whole else self._why_no_value())
        return possible[0]

    def formula(self, values: Range) -> str:
        (low, low_side), (high, high_side) = values
        if values == self._tightened(Range(Cut(low, BELOW), Cut(low, ABOVE))):
            return f"{self.text} = {written(low)}"
        above = values.low > self._allowed.low and f"{self.text} {'>' if low_side else '>='} {written(low)}"
        below = values.high < self._allowed.high and f"{self.text} {'=<' if high_side else '<'} {written(high)}"
        return f"{above}, {below}" if above and below else above or below or "true"

    def example(self, values: Range) -> Range:
        """One of the `values`."""
        ends = [Fraction(cut.value) for cut in values if abs(cut.value) != math.inf]
        step = (values.high == END) - (values.low == START)
        value = Fraction(sum(ends), len(ends) or 1) + step
        return self._tightened(Range.of(Fraction(math.floor(value)) if self.is_integer else value))

    def advice(self, unread: Sequence[str]) -> str:
        cell = ranges.plain(unread[0])
        meanings = ranges.values(cell, Marks(".,", ".,"))
        if len(meanings) > 1:
            return f"save the numbers without thousands separators, or give {self.text} a range(Low, High) that decides"
        if self.is_integer and meanings and meanings[0].denominator > 1:
            return f"for fractions, declare variable({self.text}, real)"
        if meanings:
            return f"check the column's unit, empty the cells that are codes, or widen the range of {self.text}"
        if (found := _WITH_UNIT.fullmatch(cell)) and not self.unit:
            unit = _quoted(found[2] or found[1])
            return f"if the theory's numbers are in that unit, give {self.text} the option unit({unit})"
        return "write a value or a range, such as 64, <4, 40-49 or 65+" + f", in {self.unit}" * bool(self.unit)

    def _why_no_number(self, text: str, unit: str | None) -> str:
        if unit and _WITH_UNIT.fullmatch(text):
            return f"is no number in {unit}, and units are not converted"
        return "is not a number or a range such as 40-49"

    def _why_no_value(self) -> str:
        return "is not a whole number" if self.is_integer else "is an empty range"

    def _tightened(self, values: Range) -> Range:
        return Range(*map(self._tightened_cut, values))

    def _tightened_cut(self, cut: Cut) -> Cut:
        """Between two integers there is only one place to cut."""
        if not self.is_integer or abs(cut.value) == math.inf:
            return cut
        return Cut(Fraction(math.floor(cut.value) + 1 if cut.side == ABOVE else math.ceil(cut.value)), BELOW)


Subject = Proposition | Variable | NumericVariable
_PLAIN_INTEGER = re.compile(r"-?[0-9]{1,30}")
_PLAIN_DECIMAL = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_WITH_UNIT = re.compile(r"[<>=≤≥ -]*([$€£¥]?) ?\d[\d.,]* ?((?:[^\d\s.,+-].{0,20})?)")


def can_read(subject: Subject, written_cells: Iterable[str]) -> bool:
    """Whether each of the cells says something about `subject`."""
    try:
        return all(subject.read(cell) is not None for cell in written_cells)
    except CellError:
        return False


def _quoted(cell: str) -> str:
    return "'" + cell.strip()[:40].replace("\\", "\\\\").replace("'", "\\'") + "'"
