"""A header, matched with a theory: which column is about what, and how its cells are read."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import lru_cache

from pdr_lp.errors import InputError
from pdr_lp.escapes import escaped
from pdr_lp.tables import cells, units
from pdr_lp.tables.names import Names
from pdr_lp.tables.ranges import Marks
from pdr_lp.tables.subjects import Notation, NumericVariable, Reading, Subject
from pdr_lp.tables.vocabulary import Vocabulary, heading

_REMEMBERED_CELLS = 1024
_MOST_GUESSES = 50


class Column:
    """`read` gives what a cell says, or raises CellError. One call serves for all equal cells."""

    def __init__(self, position: int, header: str, subject: Subject, marks: Marks) -> None:
        self.position = position
        self.name = header.strip()
        self.subject = subject
        # The brackets of `dose(morning)` are part of the name.
        has_unit = isinstance(subject, NumericVariable) and heading(header) != heading(subject.name)
        self.notation = Notation(marks, units.split_header(self.name)[1] if has_unit else None)
        self.read = lru_cache(_REMEMBERED_CELLS)(self._read)

    def _read(self, cell: str) -> Reading:
        subject = self.subject
        return subject.read(cell, self.notation) if isinstance(subject, NumericVariable) else subject.read(cell)

    def assumed_unit(self) -> str | None:
        """A note if only one of the theory and the header gives a unit. Two that differ raise InputError."""
        if not isinstance(self.subject, NumericVariable):
            return None
        name, declared, written = self.subject.name, self.subject.unit, self.notation.unit
        if declared and written and not units.is_same(declared, written, self.name):
            hint = "units are not converted: convert the column, or if they are one unit, spell it the same way"
            raise InputError(f"the column {self.name!r} is in {written}, but {name} is in {declared}", hint=hint)
        if declared and not written:
            return f"the column {self.name!r} has no unit, so it is assumed to be in {declared}, as {name} is"
        if written and not declared:
            return f"{name} has no unit, so the theory's thresholds are assumed to be in {written}, as {self.name!r} is"
        return None


class Layout:
    """The `columns` to read. Those that are named in `ignore` are left out, and `unmatched` has the names of none.

    `passed` has each column that the theory does not know, with what may have been meant.
    """

    def __init__(
        self,
        header: Sequence[str],
        vocabulary: Vocabulary,
        ignore: Collection[str] = (),
        marks: Marks = Marks(),  # noqa: B008
    ) -> None:
        ignored = {name: _positions(name, header, vocabulary) for name in ignore}
        self.unmatched = [name for name, positions in ignored.items() if not positions]
        self.columns: dict[Subject, Column] = {}
        unknown = []
        for position, name in enumerate(header):
            if any(position in positions for positions in ignored.values()):
                continue
            if (subject := vocabulary.subject(name)) is None:
                unknown.append(name)
            elif subject in self.columns:
                cause = f"the columns {self.columns[subject].name!r} and {name.strip()!r} both name {subject.name}"
                raise InputError(cause, hint="rename one of them, or leave it out with --ignore (ignore= in Python)")
            else:
                self.columns[subject] = Column(position, name, subject, marks)
        guesses = [vocabulary.nearest(name) if len(unknown) <= _MOST_GUESSES else None for name in unknown]
        self.passed = [
            (name, None if near in self.columns else near) for name, near in zip(unknown, guesses, strict=True)
        ]

    def passed_note(self, only_near: bool = False) -> list[str]:
        """A note, if there is cause for one, on the columns that the theory does not know."""
        names = [
            (escaped(name) if cells.plain(name) else repr(name)) + remark
            for name, near in self.passed
            if (remark := _remark(name, near)) or not only_near
        ]
        return [f"passed through, as the theory does not name them: {', '.join(names)}"] if names else []


def _remark(column: str, near: Subject | None) -> str:
    """Why a column that the theory does not know may have been meant as evidence."""
    if cells.plain(column).startswith(("do(", "likelihood(")):
        return " (a column cannot be an intervention or a report: give those in evidence that is text)"
    return f" (did you mean {near.name}?)" if near else ""


def _positions(name: str, header: Sequence[str], vocabulary: Vocabulary) -> list[int]:
    """The columns with this header, or else those about what it names."""
    if found := Names([(column, position) for position, column in enumerate(header)], heading).find(name):
        return found
    subjects = vocabulary.find(name)
    return [position for position, column in enumerate(header) if subjects and vocabulary.find(column) == subjects]
