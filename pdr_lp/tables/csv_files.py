"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple, TextIO

from pdr_lp.errors import InputError, LimitExceeded
from pdr_lp.tables.cells import UNKNOWN, plain
from pdr_lp.tables.names import listed
from pdr_lp.tables.ranges import marks_of
from pdr_lp.tables.subjects import NumericVariable, Subject, can_read
from pdr_lp.tables.vocabulary import Vocabulary

MAX_LINE = 4_000_000
HEADER_LINES = 100

# A table with one column fits them all, and must not be split at a decimal comma.
_SEPARATORS = "\t,;|"
_FENCE = ["```"]  # ends a table that was copied from Markdown
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@\uff0d\uff0b\uff1d\uff20]")
_ANY_FORMULA = re.compile(f";(?:{_FORMULA.pattern})")
_AFTER_SEMICOLON = re.compile(r"(?<=;)[-+=@][^;]*")
_HARMLESS = re.compile(r"\s*[-+](?:[$€£]? ?[.,]?\d[\d.,'\s]*(?:[eE][-+]?\d+ ?)?[%$€£]?)?\s*")


class Record(NamedTuple):
    """`line` is where it starts. `fault` says why its cells cannot be trusted, if they cannot.

    `lines` has its text as it stands in the file, where that is more than one line.
    """

    line: int
    cells: list[str]
    fault: str | None = None
    lines: Sequence[str] = ()


class CsvTable:
    """The `header` of a table, and then its rows, each as wide as the header.

    The header is the first row that names something in the theory, unless that is a title over a wider one.
    """

    def __init__(self, file: TextIO, name: str, vocabulary: Vocabulary) -> None:
        lines = _lines(file, name)
        top = list(islice(lines, HEADER_LINES))
        headers = [(_header(_records(top, separator), vocabulary), separator) for separator in _SEPARATORS]
        (known, _, header), separator = max(headers, key=lambda found: found[0][:2])
        if not known:
            raise _no_header(name, top, vocabulary)
        # People who type a table put a space after each separator, and before an opening quote.
        spaced = len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:] if cell)
        self.name, self.line = name, header.line
        self.titles = [line.strip(f" \n{separator}") for line in top[: self.line - 1] if line.strip(f" \n{separator}")]
        self.empty_rows = 0
        self._joined: list[str] = []
        self.separator, self.is_spaced = separator, spaced
        first, *sample = (record.cells for record in _records(top[self.line - 1 :], separator, spaced))
        self.header = first[: max(map(_width, [first, *(cells[: len(first)] for cells in sample)]))]
        # Some programs end every row, but not the header, with a separator.
        self._widest = max(len(first), min((len(cells) for cells in sample if _width(cells)), default=0))
        self._subjects = [(n, found[0]) for n, cell in enumerate(first) if (found := vocabulary.find(cell))]
        numeric = [place for place, subject in self._subjects if isinstance(subject, NumericVariable)]
        self.marks = marks_of((cells[place] for cells in sample for place in numeric if place < len(cells)), separator)
        self._all_evidence = known == len(self.header)
        self._file, self._top = file, top[self.line - 1 :]

    def __iter__(self) -> Iterator[Record]:
        return self.records(self.line, chain(self._top, _lines(self._file, self.name, self.line + len(self._top))))

    def stretches(self, size: int) -> Iterator[tuple[int, str]]:
        """In place of the rows: whole lines of about `size` characters together, after the number of the first."""
        line, text = self.line, "".join(self._top)
        while text:
            text += next(_lines(self._file, self.name, line + text.count("\n")), "") if text[-1] != "\n" else ""
            # A quoted cell may go on in the next line.
            is_open, more, room = '"' in text and text.count('"') % 2, [], csv.field_size_limit()
            while is_open and room > 0 and (following := self._file.readline(MAX_LINE)):
                more.append(following)
                is_open, room = not following.count('"') % 2, room - len(following)
            text = "".join([text, *more])
            yield line, text if text[-1] == "\n" else f"{text}\n"
            line, text = line + text.count("\n"), self._file.read(size)

    def records(self, start: int, text: Iterable[str]) -> Iterator[Record]:
        """The rows in some lines of the table, of which the first has the number `start`."""
        width, found = len(self.header), _records(text, self.separator, self.is_spaced, start)
        for line, cells, fault, lines in islice(found, int(start == self.line), None):
            if lines and self._look_like_rows(lines):
                self._joined.append(span := f"{line}-{line + len(lines) - 1}")
                fault = f"quotes join lines {span} into one row, though each looks like a whole row"
            filled = _width(cells)
            # Where every column is evidence, a row of empty cells is a case of which nothing is known.
            if cells == _FENCE or not (filled or (self._all_evidence and len(cells) >= width)):
                self.empty_rows += 1
                continue
            if filled > width or (filled and not width <= len(cells) <= self._widest):
                fault = fault or f"the row has {len(cells)} cell{'s' * (len(cells) > 1)} and the header has {width}"
                fault += f"; the extra ones are {cells[width:]!r}" * (filled > width)
            yield Record(line, cells[:width] + [""] * (width - len(cells)), fault and f"line {line}: {fault}")

    def late_notes(self) -> list[str]:
        """What reading the rows has shown."""
        cause = "one quoted cell spans lines that each look like a whole row, and they got no answer"
        return [f"{self.name}: {cause}: {listed(self._joined)}; look for stray quotes there"] if self._joined else []

    def _look_like_rows(self, lines: Sequence[str]) -> bool:
        """Two stray quotes, such as inch marks, make one well-formed cell of all that is between them."""
        rows = [line.rstrip("\n").split(self.separator) for line in lines]
        whole = [row for row in rows if len(self.header) <= len(row) <= self._widest]
        return sum(all(_fits(subject, row[place]) for place, subject in self._subjects) for row in whole) > 1


def defused(cells: Sequence[str]) -> Sequence[str]:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. A signed number stays a number."""
    return [*map(_defused, cells)] if _ANY_FORMULA.search(";" + ";".join(cells)) else cells


def _defused(cell: str) -> str:
    safe = f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell
    # Where commas are decimal, a spreadsheet starts a new cell at each semicolon.
    return _AFTER_SEMICOLON.sub(lambda match: _defused(match[0]), safe) if ";" in safe else safe


def _lines(file: TextIO, name: str, first: int = 1) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), first):
        if len(line) > MAX_LINE:
            raise LimitExceeded(f"the line has more than {MAX_LINE:,} characters", name, number)
        yield line


def _records(lines: Iterable[str], separator: str, spaced: bool = False, number: int = 1) -> Iterator[Record]:
    """A stray quote spoils only its own line: the lines that it swallowed are read again."""
    source, again = iter(lines), deque[str]()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=spaced, strict=True):
                yield Record(number, cells, None, tuple(taken) if len(taken) > 1 else ())
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield _misquoted(number, taken[0], separator, spaced)
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _misquoted(number: int, line: str, separator: str, spaced: bool) -> Record:
    with suppress(csv.Error):
        # Text after a closing quote, as in `"Tux" ,yes`, leaves no doubt where the cell ends.
        cells = next(csv.reader([line.rstrip("\n") + "\n"], delimiter=separator, skipinitialspace=spaced))
        if not cells[-1].endswith("\n"):
            return Record(number, cells)
    fault = f"a quote is not closed, or a cell has more than {csv.field_size_limit():,} characters"
    return Record(number, line.rstrip("\n").split(separator), fault)


def _width(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last that is not empty."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _header(records: Iterable[Record], vocabulary: Vocabulary) -> tuple[int, int, Record]:
    """The header, after the counts of its known and of its filled cells."""
    subjects: dict[int, Subject] = {}
    most, best = 0, Record(0, [])
    widest, above, stands_out, doubtful = 0, 0, False, False
    for record in records:
        if any(can_read(subjects[place], [cell]) for place, cell in enumerate(record.cells) if place in subjects):
            return 0 if doubtful else len(subjects), most, best
        filled = [(place, cell) for place, cell in enumerate(record.cells) if cell.strip()]
        if len(filled) > most or len(filled) == most == 1:
            named = {place: found[0] for place, cell in filled if (found := vocabulary.find(cell))}
            if len(named) >= max(1, len(subjects)) and (len(filled) > most or named == subjects):
                subjects, most, best = named, len(filled), record
                # One name, among other cells and right under a row as wide, may as well be a case that mentions it.
                stands_out, doubtful = most > widest, len(named) == 1 < most <= above
        widest, above = max(widest, len(filled)), len(filled)
    # With no cell under it that can be read, and no wider than a row above it, this is a case that mentions a name.
    return len(subjects) if stands_out else 0, most, best


def _fits(subject: Subject, cell: str) -> bool:
    return plain(cell) in UNKNOWN or can_read(subject, [cell])


def _no_header(name: str, top: Sequence[str], vocabulary: Vocabulary) -> InputError:
    first = next((line for line in top if line.strip()), None)
    if first is None:
        return InputError("the table is empty", name, hint="it needs a header row, and then one row for each case")
    found = listed(repr(cell.strip()[:40]) for cell in re.split(f"[{_SEPARATORS}]", first))
    cause = f"no column names a proposition or variable of the theory; the table starts with {found}"
    return InputError(cause, name, hint=f"{vocabulary.sample()}; if that row is a title, put an empty row under it")
