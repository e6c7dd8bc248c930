"""What a row gets, and what is said once about all rows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from pdr_lp.errors import InputError
from pdr_lp.tables.columns import Column

Value = Fraction | float | str | None
# A few words for its kind, and the full text.
Note = tuple[str, str]

# The reasons for having no answer stand in the cell in full.
_REASONS = {
    "impossible_evidence": "impossible evidence: the cells contradict each other or the theory",
    "impossible_condition": "impossible condition: what is observed or assumed has probability 0 in this case",
    "limit": "",
}
_MOST_TEXTS = 1000
_SHOWN_OF_A_KIND = 3
_SHOWN_CELLS = 6


class Outcome(NamedTuple):
    """`values` has two bounds for each query and a verdict for each claim, and `note` a few words for each of `notes`.

    `status` is `answered`, `bad`, `contradictory` or `past a limit`.
    """

    values: tuple[Value, ...]
    note: str
    status: str
    notes: Sequence[Note] = ()
    bad_cells: Sequence[tuple[Column, str]] = ()


def note_cell(notes: Iterable[Note]) -> str:
    ordered = sorted(notes, key=lambda note: note[0] not in _REASONS)
    return "; ".join(dict.fromkeys(_REASONS.get(kind, kind) or text for kind, text in ordered))


class Tally:
    """Counts of outcomes, in bounded memory. `unit` is what a row's place counts: `line` or `row`."""

    def __init__(self, unit: str) -> None:
        self.statuses = Counter[str]()
        self._unit = unit
        self._kinds = Counter[str]()
        self._texts = defaultdict[str, Counter[str]](Counter)
        self._places: dict[str, int] = {}
        self._failures = Counter[Column]()
        self._bad_cells = defaultdict[Column, dict[str, None]](dict)
        self._first_reason: str | None = None

    def add(self, outcome: Outcome, place: int) -> None:
        if not outcome.note:
            self.statuses[outcome.status] += 1
            return
        self.statuses["answered with a note" if outcome.status == "answered" else outcome.status] += 1
        self._first_reason = (
            self._first_reason or f"{self._unit} {place}: {outcome.note.removeprefix(f'line {place}: ')}"
        )
        self._kinds.update({kind for kind, _ in outcome.notes} - _REASONS.keys())
        for kind, text in outcome.notes:
            if text in self._places or len(self._texts[kind]) < _MOST_TEXTS:
                self._texts[kind][text] += 1
                self._places.setdefault(text, place)
        for column, cell in outcome.bad_cells:
            self._failures[column] += 1
            if len(self._bad_cells[column]) < _SHOWN_CELLS:
                self._bad_cells[column][cell] = None

    def notes(self) -> Iterator[str]:
        """The full text behind the words in the cells, and the column that spoilt the most rows."""
        for kind, total in self._kinds.most_common():
            texts = self._texts[kind]
            for text, count in texts.most_common(_SHOWN_OF_A_KIND):
                yield f"{kind} ({self._rows(count, self._places[text])}): {text}"
            if len(texts) > _SHOWN_OF_A_KIND:
                yield f"{kind} ({total:,} rows in all): the others are alike, about other facts or evidence"
        # A typing mistake here and there needs no declaration.
        if max(self._failures.values(), default=0) > max(1, self.statuses.total() / 50) and not self.failure():
            yield "{}; {}".format(*self._worst_column())

    def failure(self) -> InputError | None:
        """The error to report if there were rows, and none was answered."""
        if not self.statuses or any(status.startswith("answered") for status in self.statuses):
            return None
        if not self._failures:
            return InputError(f"no row was answered; {self._first_reason}")
        cause, advice = self._worst_column()
        return InputError(f"no row was answered: {cause}", hint=advice)

    def _worst_column(self) -> tuple[str, str]:
        [(column, count)] = self._failures.most_common(1)
        cells = [*self._bad_cells[column]]
        rows = f"{count:,} of {self.statuses.total():,} rows"
        cause = f"the column {column.name!r} failed most, in {rows}, with cells such as {cells[0][:40]!r}"
        return cause, column.subject.advice(cells)

    def _rows(self, count: int, first: int) -> str:
        return f"{count:,} rows, from {self._unit} {first}" if count > 1 else f"1 row, {self._unit} {first}"
