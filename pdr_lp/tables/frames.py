"""DataFrames, of pandas or of any other library that narwhals knows. None of those is imported here."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any

import narwhals.stable.v2 as nw

from pdr_lp.errors import InputError
from pdr_lp.tables.cells import cell_text

_BLOCK_ROWS = 65_536
_FEW_VALUES = 1000


class Frame:
    """A DataFrame, read as a table: its `header`, and cells that are text."""

    def __init__(self, native: Any) -> None:
        try:
            self._frame: nw.DataFrame[Any] = nw.from_native(native, eager_only=True)
        except nw.exceptions.DuplicateError:
            raise InputError("two columns of the DataFrame have the same name", hint="rename one of them") from None
        except TypeError:
            cause = f"a {type(native).__name__} is no table of cases"
            raise InputError(cause, hint="give a DataFrame that is in memory, or mappings") from None
        self._names = self._frame.columns
        self.header = [*map(cell_text, self._names)]

    def __len__(self) -> int:
        return len(self._frame)

    def distinct(self, position: int, start: int, stop: int) -> tuple[Any, Any]:
        """Some rows of a column: their cells, as a list or an array of floats, and each row's place among those."""
        import numpy as np

        column = self._frame.get_column(self._names[position])
        column = column if stop - start == len(column) else column[start:stop]
        try:
            if column.implementation.is_pandas() and column.dtype == nw.String:
                # Without Arrow, pandas would first copy the text and search it for gaps.
                native = column.to_native()
                is_plain = getattr(native.dtype, "storage", None) == "python"
                pandas = nw.get_native_namespace(column)
                index, texts = pandas.factorize(np.asarray(native.array) if is_plain else native)
                return ["", *map(cell_text, texts)], index + 1
            if column.implementation.is_pandas():
                index = column.to_native().factorize()[0] + 1
            else:
                index = column.rank("dense").fill_null(0).cast(nw.Int64).to_numpy()
        except Exception:  # cells that are lists, for one; each library has its own errors
            return _cells(column), np.arange(len(column))
        examples = np.full(index.max() + 1, index.argmax())
        examples[index] = np.arange(len(index))
        values = column[examples]
        if column.dtype == nw.Float64 or (column.dtype.is_integer() and len(values) > _FEW_VALUES):
            return values.cast(nw.Float64).to_numpy(), index
        return _cells(values), index

    def rows(self, positions: Sequence[int]) -> Iterator[tuple[str, ...]]:
        """Only the cells at `positions` are filled in."""
        for start in range(0, len(self._frame), _BLOCK_ROWS):
            block = self._frame[start : start + _BLOCK_ROWS]
            columns = [
                _cells(block.get_column(name)) if position in positions else repeat("", len(block))
                for position, name in enumerate(block.columns)
            ]
            yield from zip(*columns, strict=True)

    def with_columns(self, names: Sequence[str], sides: Sequence[str | None], rows: Sequence[Sequence[Any]]) -> Any:
        """A new native DataFrame. A column whose side is `lower` or `upper` has bounds, and any other has text."""
        added = [
            nw.new_series(
                name,
                [_outward(row[index], side) if side else row[index] for row in rows],
                nw.Float64() if side else nw.String(),
                backend=self._frame.implementation,
            )
            for index, (name, side) in enumerate(zip(names, sides, strict=True))
        ]
        return self._frame.with_columns(added).to_native()


def _cells(column: nw.Series[Any]) -> list[str]:
    # As a Python float, a single-precision 0.1 would be a little more, and cross that threshold.
    values = column.to_numpy() if column.dtype == nw.Float32 else column.to_list()
    return ["" if missing else cell_text(value) for value, missing in zip(values, column.is_null(), strict=True)]


def _outward(bound: Fraction | float | None, side: str) -> float | None:
    if bound is None:
        return None
    nearest = float(bound)
    is_inside = nearest > bound if side == "lower" else nearest < bound
    return math.nextafter(nearest, -math.inf if side == "lower" else math.inf) if is_inside else nearest
