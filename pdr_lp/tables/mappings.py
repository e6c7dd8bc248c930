"""Rows as Python mappings, for `Theory.batch`."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any, TypeVar

from pdr_lp.errors import InputError, warn
from pdr_lp.tables.cases import BadRow, Case, CaseReader
from pdr_lp.tables.cells import cell_text
from pdr_lp.tables.outcomes import Outcome, Tally
from pdr_lp.tables.questions import Options, Questions
from pdr_lp.tables.stream import Executor, open_executor, outcomes
from pdr_lp.theory import Theory

T = TypeVar("T")
_REMEMBERED_HEADERS = 64


def batch(theory: Theory, rows: Any, options: Options, jobs: int, scheduler: str | None) -> Any:
    """Checks the questions at once. Mappings are read, and workers started, only when answers are asked for."""
    questions = Questions(theory, options)
    _ = questions.semantics
    executor = open_executor(jobs, scheduler)
    if not hasattr(type(rows), "columns"):
        return _answered(rows, questions, executor)
    from pdr_lp.tables.frames import Frame

    frame = Frame(rows)
    reader = _reader(frame.header, questions, set(), is_whole=True)
    if not reader.layout.columns:
        raise InputError("no column names a proposition or variable of the theory", hint=questions.vocabulary.sample())
    cases = ((None, reader.case(row)) for row in frame.rows([column.position for column in reader.columns]))
    found = [(*outcome.values, outcome.note) for _, outcome in _tallied(cases, questions, executor)]
    return frame.with_columns(
        questions.added_columns,
        [None] * len(questions.added_sides) if options.rounded else questions.added_sides,
        found,
    )


def _answered(
    rows: Iterable[Mapping[Any, Any]], questions: Questions, executor: AbstractContextManager[Executor]
) -> Iterator[dict[Any, Any]]:
    said: set[str] = set()

    @lru_cache(_REMEMBERED_HEADERS)
    def reader_of(keys: tuple[Hashable, ...]) -> CaseReader:
        return _reader([cell_text(key) for key in keys], questions, said, is_whole=False)

    def cases() -> Iterator[tuple[tuple[dict[Any, Any], str], Case | BadRow]]:
        for number, row in enumerate(rows, 1):
            if not isinstance(row, Mapping):
                raise InputError(f"row {number} must be a mapping from columns to cells, not {type(row).__name__}")
            # Rows are read ahead, and the caller may be filling one mapping again and again.
            copy = dict(row)
            reader = reader_of(tuple(copy))
            remark = "no column of this row names anything in the theory" if copy and not reader.layout.columns else ""
            if None in copy:  # where csv.DictReader puts them
                yield (copy, ""), BadRow("the row has more cells than the header")
            else:
                yield (copy, remark), reader.case([cell_text(value) for value in copy.values()])

    for (row, remark), (values, note, *_) in _tallied(cases(), questions, executor):
        row.update(zip(questions.added_columns, (*values, "; ".join(filter(None, (remark, note)))), strict=True))
        yield row


def _reader(header: Sequence[str], questions: Questions, said: set[str], is_whole: bool) -> CaseReader:
    reader = questions.reader(header, is_whole=is_whole)
    for note in (*reader.layout.passed_note(only_near=True), *reader.notes):
        if note not in said:
            said.add(note)
            warn(note)
    return reader


def _tallied(
    cases: Iterable[tuple[T, Case | BadRow]], questions: Questions, executor: AbstractContextManager[Executor]
) -> Iterator[tuple[T, Outcome]]:
    tally = Tally("row")
    with executor as running:
        running.send(questions)
        for number, (row, outcome) in enumerate(outcomes(cases, questions, running), 1):
            tally.add(outcome, number)
            yield row, outcome
    for note in filter(None, (*tally.notes(), tally.failure())):
        warn(str(note))
