"""What both front ends say before and after the rows of a table."""

from __future__ import annotations

from pdr_lp import InputError
from pdr_lp.frontend.summary import counted
from pdr_lp.tables.cases import CaseReader
from pdr_lp.tables.csv_files import CsvTable
from pdr_lp.tables.outcomes import Tally
from pdr_lp.tables.questions import Questions


def table_reader(table: CsvTable, questions: Questions) -> tuple[CaseReader, list[str]]:
    """The reader of its rows, and the notes on its header."""
    try:
        reader = questions.reader(table.header, table.marks)
    except InputError as error:
        raise InputError(error.cause, table.name, table.line, hint=error.hint) from None
    titles = [f"the header is on line {table.line}; the text above it is left out"] if table.titles else []
    return reader, [*titles, *reader.layout.passed_note(), *reader.notes]


def count_line(tally: Tally, semantics: str, empty_rows: int) -> str:
    parts = ", ".join(f"{count:,} {status}" for status, count in sorted(tally.statuses.items())) or "0 answered"
    skipped = f"; {empty_rows:,} empty left out" if empty_rows else ""
    return f"{counted(tally.statuses.total(), 'row')} under {semantics}: {parts}{skipped}"
