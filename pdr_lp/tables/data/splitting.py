"""CSV text split into columns by array operations, many times faster than row by row.

It takes only lines about which there can be no doubt. `CsvTable` reads the others.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.intp]

_NEWLINE, _QUOTE = b'\n"'
_LONGEST = 64
_GLANCE = 512
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], "<u8")


class Cells(NamedTuple):
    """A column of a block: row `n` has `values[rows[n]]`. Values are UTF-8, floats with NaN for none, or any text."""

    values: NDArray[Any]
    rows: NDArray[Any]


class Split:
    """`regular` and `others` number the lines of `text`, from 0, that it takes and that it leaves."""

    def __init__(self, text: str, separator: str, width: int) -> None:
        self._data = text.encode(errors="replace") + bytes(_LONGEST + 8)
        self._bytes = data = np.frombuffer(self._data, np.uint8)
        self._is_quoted = '"' in text
        ends = np.flatnonzero((data == ord(separator)) | (data == _NEWLINE))
        ends = _unquoted(data, ends, ord(separator)) if self._is_quoted else ends
        last = np.flatnonzero(data[ends] == _NEWLINE)
        self._line_starts = np.append(0, ends[last] + 1)
        # A line of nothing but separators may be no row at all.
        is_regular = (np.diff(last, prepend=-1) == width) & (np.diff(self._line_starts) > width)
        self.regular, self.others = np.flatnonzero(is_regular), np.flatnonzero(~is_regular)
        if len(self.others):
            ends = ends[last[self.regular, None] + np.arange(1 - width, 1)]
        self._ends = np.ascontiguousarray(ends.reshape(-1, width).T, np.int32)
        self.is_whole = len(last) == text.count("\n") and "\0" not in text

    def line(self, number: int) -> str:
        return self._data[self._line_starts[number] : self._line_starts[number + 1]].decode()

    def column(self, position: int) -> Cells:
        ends = self._ends[position]
        starts = self._ends[position - 1] + np.intp(1) if position else self._line_starts[self.regular]
        if self._is_quoted:
            is_quoted = self._bytes.take(starts) == _QUOTE
            starts, ends = starts + is_quoted, ends - is_quoted
        lengths = ends - starts
        longest = int(lengths.max(initial=0))
        if longest > _LONGEST or (self._is_quoted and b'""' in self._data and self._has_quotes(starts, ends)):
            spans = zip(starts.tolist(), ends.tolist(), strict=True)
            return distinct([self._data[start:end].decode().replace('""', '"') for start, end in spans])
        if longest == 1:
            return _small(self._bytes.take(starts) * (lengths > 0), "S1")
        eights = np.ndarray((len(self._data) - 7,), "<u8", self._data, strides=(1,))
        parts = [eights[starts + at] & _FIRST_BYTES.take(lengths - at, mode="clip") for at in range(0, longest or 1, 8)]
        return _small(parts[0].astype("<u2"), "S2") if longest <= 2 else _factorised(parts)

    def _has_quotes(self, starts: Positions, ends: NDArray[Any]) -> bool:
        quotes = np.flatnonzero(self._bytes == _QUOTE)
        return bool((quotes.searchsorted(starts) != quotes.searchsorted(ends)).any())


def _unquoted(data: NDArray[np.uint8], ends: Positions, separator: int) -> Positions:
    """Those of `ends` that are outside quotes. None are, unless each quote opens a cell, closes one or is doubled."""
    is_quote = data == _QUOTE
    quotes = np.flatnonzero(is_quote)
    beside = np.append(data[quotes[::2][quotes[::2] > 0] - 1], data[quotes[1::2] + 1])
    if len(quotes) % 2 or not ((beside == separator) | (beside == _NEWLINE) | (beside == _QUOTE)).all():
        return ends[:0]
    return ends[~np.logical_xor.accumulate(is_quote)[ends]]


def distinct(texts: list[str]) -> Cells:
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    return Cells(np.array([*numbers], object), np.fromiter(map(numbers.__getitem__, texts), np.intp, len(texts)))


def small_keys(keys: NDArray[Any]) -> tuple[NDArray[Any], Positions]:
    """As `np.unique` with its inverse, for keys of one or two bytes, without sorting them."""
    index = keys.astype(np.intp)
    seen = np.flatnonzero(np.bincount(index))
    numbers = np.zeros(seen.max(initial=0) + 1, np.intp)
    numbers[seen] = np.arange(len(seen))
    return seen.astype(keys.dtype), numbers.take(index)


def _small(keys: NDArray[Any], kind: str) -> Cells:
    seen, index = small_keys(keys)
    return Cells(seen.view(kind), index)


def _factorised(parts: list[NDArray[np.uint64]]) -> Cells:
    """`parts` has the first eight bytes of each cell, then the next eight, and so on."""
    keys = parts[0]
    for part in parts[1:]:
        keys = keys * np.uint64(0x9E3779B97F4A7C15) + part
    seen, firsts = np.unique(keys[:_GLANCE], return_index=True)
    index = np.minimum(seen.searchsorted(keys), len(seen) - 1) if len(seen) < 32 else None
    if index is None or (seen.take(index) != keys).any():
        seen, index = np.unique(keys, return_inverse=True)
        firsts = np.empty(len(seen), np.intp)
        firsts[index] = np.arange(len(keys))
    # Two long cells can have the same key.
    if any((part.take(firsts).take(index) != part).any() for part in parts[1:]):
        firsts = index = np.arange(len(keys))
    return Cells(np.stack([part.take(firsts) for part in parts], axis=1).view(f"S{8 * len(parts)}").ravel(), index)
