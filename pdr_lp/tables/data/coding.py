"""The cells of a column as small codes, one for each thing that they say. `Column.read` decides what that is."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdr_lp.tables.cells import CellError, cell_text
from pdr_lp.tables.columns import Column
from pdr_lp.tables.data.splitting import Cells
from pdr_lp.tables.names import listed
from pdr_lp.tables.ranges import ABOVE, BELOW, Marks, Range
from pdr_lp.tables.subjects import NumericVariable, Reading, Spanning, Uncertain

Floats = NDArray[np.float64]
Codes = NDArray[Any]

_UNREADABLE = 1
_SHOWN_CELLS = 6
_LONGEST_NUMBER = 32
_TOLERATED_SHARE = 0.02
# A float in a DataFrame is read to 15 digits, so one that is this near a threshold may be on it.
_NEAR = 1e-14


class Coder:
    """Code 0 is an empty cell, and code 1 one that cannot be read. `cells` has an example of each code."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.readings: list[Reading] = [None, None]
        self.cells = ["", ""]
        self._codes: dict[object, int] = {None: 0}
        self._totals = np.zeros(2, np.int64)
        self._unread: dict[str, str] = {}
        self.first_unread: int | None = None

    def codes(self, cells: Cells, places: NDArray[Any]) -> Codes:
        values = cells.values
        found = np.full(len(values), -1, np.intp)
        if isinstance(subject := self.column.subject, NumericVariable):
            pieces = _pieces(subject, plain_numbers(values, self.column.notation.marks))
            for piece in np.flatnonzero(np.bincount(pieces + 1)[1:]).tolist():
                here = pieces == piece
                found[here] = self._code(text_of(values[here.argmax()]))
        rest = np.flatnonzero(found < 0)
        found[rest] = [self._code(text_of(value)) for value in values[rest].tolist()]
        self._totals = np.append(self._totals, np.zeros(len(self.readings) - len(self._totals), np.int64))
        np.add.at(self._totals, found, np.bincount(cells.rows, minlength=len(values)))
        codes: Codes = found.astype(np.min_scalar_type(len(self.readings))).take(cells.rows)
        if self.first_unread is None and self._totals[_UNREADABLE]:
            self.first_unread = int(places[(codes == _UNREADABLE).argmax()])
        return codes

    def _code(self, cell: str) -> int:
        try:
            reading = self.column.read(cell) if cell else None
        except CellError as error:
            if len(self._unread) < _SHOWN_CELLS:
                self._unread[cell] = str(error)
            return _UNREADABLE
        key = reading.pieces if isinstance(reading, Spanning) else reading
        if key not in self._codes:
            self._codes[key] = len(self.readings)
            self.readings.append(reading)
            self.cells.append(cell)
        return self._codes[key]

    def ends(self, cells: Cells) -> tuple[Floats, Floats]:
        """The least and the greatest value that each cell of a numeric column allows, or NaN."""
        subject = self.column.subject
        assert isinstance(subject, NumericVariable)
        lows = plain_numbers(cells.values, self.column.notation.marks)
        lows[_pieces(subject, lows) < 0] = np.nan
        highs = lows.copy()
        for place in np.flatnonzero(np.isnan(lows)).tolist():
            try:
                values = subject.values(text_of(cells.values[place]), self.column.notation)
            except CellError:
                continue
            if values:
                lows[place], highs[place] = _float_ends(values, subject.is_integer)
        low = lows.take(cells.rows)
        return low, low if np.array_equal(lows, highs, equal_nan=True) else highs.take(cells.rows)

    def fault(self) -> tuple[str, str] | None:
        """What is wrong with the cells that cannot be read, and how to mend it."""
        if not self._unread:
            return None
        (cell, why), count = next(iter(self._unread.items())), int(self._totals[_UNREADABLE])
        others = listed(repr(each[:40]) for each in [*self._unread][1:])
        cause = f"the column {self.column.name!r} has {count:,} cell{'s' * (count > 1)} that cannot be read"
        example = f"{cell[:40]!r} {why}" + f"; others are {others}" * bool(others)
        return f"{cause}: {example}", self.column.subject.advice([*self._unread])

    @property
    def is_spoilt(self) -> bool:
        """Whether the unread cells are more than slips: they are common, or may be all there is of a second value."""
        unread, read = int(self._totals[_UNREADABLE]), self._totals[2:].tolist()
        return bool(unread and not read) or (unread > 1 and (unread > _TOLERATED_SHARE * sum(read) or len(read) < 2))

    @property
    def uncertain(self) -> int:
        return sum(int(n) for n, each in zip(self._totals, self.readings, strict=True) if isinstance(each, Uncertain))


def text_of(value: Any) -> str:
    return value.decode() if isinstance(value, bytes) else "" if value != value else cell_text(value)


def plain_numbers(values: NDArray[Any], marks: Marks) -> Floats:
    """The value of each cell that is digits with at most a sign and a sure decimal mark. Any other has NaN."""
    if values.dtype.kind == "f":
        return np.where(np.isfinite(values), values, np.nan)
    if values.dtype.kind == "O":
        values = np.array(
            [each.encode(errors="replace") if len(each) <= _LONGEST_NUMBER else b"" for each in values], "S"
        )
    characters = values.view(np.uint8).reshape(len(values), values.itemsize).T.copy()
    digits = (characters - np.uint8(ord("0")) < 10).sum(axis=0, dtype=np.uint8)
    is_comma = characters == ord(",")
    is_mark = is_comma | (characters == ord("."))
    lengths, mark_count = np.strings.str_len(values), is_mark.sum(axis=0, dtype=np.uint8)
    is_signed = characters[0] == ord("-")
    is_plain = (digits > 0) & (mark_count <= 1) & (digits + mark_count + is_signed == lengths)
    # The mark in 1,234 may separate thousands.
    grouped = np.flatnonzero(is_plain & (mark_count == 1) & (digits > 3) & (digits < 7))
    grouped = grouped[characters[is_signed[grouped].astype(np.intp), grouped] != ord("0")]
    is_plain[grouped[np.isin(characters[lengths[grouped] - 4, grouped], [*marks.thousands.encode()])]] = False
    numbers = np.full(len(values), np.nan)
    plain = values[is_plain]
    numbers[is_plain] = (np.strings.replace(plain, b",", b".") if is_comma.any() and len(plain) else plain).astype(
        float
    )
    return numbers


def _pieces(subject: NumericVariable, numbers: Floats) -> NDArray[np.intp]:
    """The piece of each number, from 0. It is -1 where only exact arithmetic can tell, or the number is not allowed."""
    edges = np.array([float(cut.value) for cut in (subject.pieces[0].low, *subject.cuts, subject.pieces[-1].high)])
    margin = np.abs(numbers) * _NEAR
    below, above = edges.searchsorted(numbers - margin, "left"), edges.searchsorted(numbers + margin, "right")
    is_sure = (below == above) & (above > 0) & (above < len(edges))
    if subject.is_integer:
        is_sure &= numbers == np.floor(numbers)
    return np.where(is_sure, above - 1, -1)


def _float_ends(values: Range, is_integer: bool) -> tuple[float, float]:
    low, high = float(values.low.value), float(values.high.value)
    if is_integer:
        return low, high - 1
    return (
        np.nextafter(low, np.inf) if values.low.side == ABOVE else low,
        np.nextafter(high, -np.inf) if values.high.side == BELOW else high,
    )
