"""A CSV file, a DataFrame or mappings, as blocks of columns."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from pdr_lp.errors import InputError
from pdr_lp.tables.cells import cell_text
from pdr_lp.tables.csv_files import CsvTable, Record
from pdr_lp.tables.data.splitting import Cells, Split, distinct
from pdr_lp.tables.ranges import Marks
from pdr_lp.tables.vocabulary import Vocabulary

_BLOCK_CHARACTERS = 1 << 21
_FRAME_ROWS = 1 << 17
_MAPPING_ROWS = 1 << 13


class CsvFile(NamedTuple):
    text: TextIO
    name: str


class Slab(NamedTuple):
    """Some rows, with their `places` in the table. `column` takes a position in the header."""

    places: NDArray[Any]
    column: Callable[[int], Cells]


class Source:
    """The `header` of mappings grows as they are read. A row's place counts `unit`s from 1."""

    def __init__(self, rows: Any, vocabulary: Vocabulary) -> None:
        self.header: list[str] = []
        self.name: str | None = None
        self.line: int | None = None
        self.unit, self.marks = "row", Marks()
        self.notes: list[str] = []
        if isinstance(rows, CsvFile):
            table = CsvTable(*rows, vocabulary)
            self.header, self.marks = table.header, table.marks
            self.name, self.line, self.unit = table.name, table.line, "line"
            self.slabs = self._of_table(table)
        elif hasattr(type(rows), "columns"):
            from pdr_lp.tables.frames import Frame

            frame = Frame(rows)
            self.header = frame.header
            self.slabs = (
                Slab(np.arange(start, stop) + 1, partial(_frame_cells, frame, start, stop))
                for start in range(0, len(frame), _FRAME_ROWS)
                for stop in [min(len(frame), start + _FRAME_ROWS)]
            )
        elif isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
            hint = "give a DataFrame, or mappings such as those of csv.DictReader"
            raise InputError(f"a {type(rows).__name__} is no table of cases", hint=hint)
        else:
            self.slabs = self._of_mappings(iter(rows))

    def _of_table(self, table: CsvTable) -> Iterator[Slab]:
        faulty, first_fault = 0, None
        for line, text in table.stretches(_BLOCK_CHARACTERS):
            split = None if line == table.line or table.is_spaced else Split(text, table.separator, len(self.header))
            if split and split.is_whole:
                if len(split.regular):
                    yield Slab(split.regular + line, split.column)
                records = [each for n in split.others.tolist() for each in table.records(line + n, [split.line(n)])]
            else:
                records = [*table.records(line, io.StringIO(text))]
            sound = [record for record in records if not record.fault]
            faulty += len(records) - len(sound)
            first_fault = first_fault or next((record.fault for record in records if record.fault), None)
            if sound:
                yield Slab(np.array([record.line for record in sound]), partial(_record_cells, sound))
        if faulty:
            self.notes.append(f"rows that cannot be read are left out, {faulty:,} in all; {first_fault}")

    def _of_mappings(self, rows: Iterator[Any]) -> Iterator[Slab]:
        keys: dict[Any, None] = {}
        count = 0
        # The caller may be filling one mapping again and again.
        while block := [_copied(row, count + n) for n, row in enumerate(islice(rows, _MAPPING_ROWS), 1)]:
            keys.update(dict.fromkeys(key for shape in dict.fromkeys(map(tuple, block)) for key in shape))
            self.header = [*map(cell_text, keys)]
            yield Slab(np.arange(len(block)) + count + 1, partial(_mapping_cells, block, [*keys]))
            count += len(block)


def _copied(row: Any, number: int) -> dict[Any, Any]:
    if not isinstance(row, Mapping):
        raise InputError(f"row {number} must be a mapping from columns to cells, not {type(row).__name__}")
    if None in row:  # where csv.DictReader puts them
        raise InputError(f"row {number} has more cells than the header")
    return dict(row)


def _record_cells(records: Sequence[Record], position: int) -> Cells:
    return distinct([record.cells[position] for record in records])


def _mapping_cells(rows: Sequence[dict[Any, Any]], keys: Sequence[Any], position: int) -> Cells:
    key = keys[position]
    return distinct([cell if type(cell := row.get(key)) is str else cell_text(cell) for row in rows])


def _frame_cells(frame: Any, start: int, stop: int, position: int) -> Cells:
    values, index = frame.distinct(position, start, stop)
    return Cells(np.array(values, object) if isinstance(values, list) else values, index)
