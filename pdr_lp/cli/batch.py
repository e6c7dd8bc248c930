"""pdr batch"""

from __future__ import annotations

import codecs
import csv
import gzip
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any, BinaryIO, TextIO, cast

import click

from pdr_lp import InputError, Theory
from pdr_lp.budget import check_interrupt, orderly_interrupts
from pdr_lp.cli import options
from pdr_lp.files import atomically, is_same_file
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.printing import echo
from pdr_lp.frontend.progress import status_line
from pdr_lp.frontend.tables import count_line, table_reader
from pdr_lp.tables.cases import BadRow
from pdr_lp.tables.csv_files import CsvTable, Record, defused
from pdr_lp.tables.outcomes import Tally
from pdr_lp.tables.questions import Options, Questions
from pdr_lp.tables.stream import MAX_JOBS, open_executor, outcomes
from pdr_lp.text import is_gzipped, open_text, was_guessed

_ELSEWHERE = "give -o another file"


@click.command("batch", cls=options.TableCommand)
@options.theory_file
@click.argument("cases", type=options.FILE)
@click.option("--query", "queries", multiple=True, metavar="QUERY...", help="What to ask of each case.")
@click.option("--claim", "claims", nargs=2, multiple=True, metavar="NAME BELIEF", help="Add a column of verdicts.")
@click.option("--observed", multiple=True, metavar="COLUMN...", help="Columns that go into each query's condition.")
@click.option("--evidence", multiple=True, metavar="COLUMN...", help="Use these, though a question is about them.")
@click.option("--ignore", multiple=True, metavar="COLUMN...", help="Columns that are no evidence, and pass through.")
@options.under()
@click.option("-o", "--output", type=options.FILE, metavar="OUT.csv", help="Write here, not to standard output.")
@click.option("--prefix", default="", metavar="TEXT", help="Put this before the name of each added column.")
@click.option("--jobs", type=click.IntRange(1, MAX_JOBS), default=1, metavar="N", help="Use N local processes.")
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
@click.option(
    "--time-limit", type=click.FloatRange(min=0), metavar="SECONDS", help="Give up on a row that takes longer."
)
@options.effort
@options.loading
def command(
    file: str,
    cases: str,
    claims: tuple[tuple[str, str], ...],
    output: str | None,
    jobs: int,
    scheduler: str | None,
    loading: LoadOptions,
    **others: Any,
) -> None:
    """Answer the same queries and claims for each row of the CSV table CASES.

    A column that names a proposition or variable of FILE is evidence, except for a question about it. A cell is yes,
    no, a state, a number, a range, a probability, or empty for unknown. The table comes back with QUERY_lower and
    QUERY_upper for each query, a verdict for each claim, and a note.
    """
    cases = "/dev/stdin" if cases == "-" else cases
    output = None if output in ("-", "/dev/stdout") else output
    for is_wrong, cause in (
        (not (others["queries"] or claims), "give at least one --query or --claim"),
        (len(dict(claims)) < len(claims), "two claims have the same name"),
        (scheduler is not None and jobs > 1, "--jobs and --scheduler exclude each other"),
        (is_same_file(output, file), "-o names the theory, which would be lost"),
    ):
        if is_wrong:
            raise click.UsageError(cause)
    with ExitStack() as stack:
        executor = stack.enter_context(open_executor(jobs, scheduler))
        with status_line():
            questions = Questions(Theory.load(file, **loading), Options(claims=dict(claims), rounded=True, **others))
            executor.send(questions)
            semantics = questions.semantics
        text = stack.enter_context(open_text(cases, encoding=loading["encoding"]))
        lines = _line_count(text) if _shows_progress(output) else None
        table, tally = CsvTable(text, cases, questions.vocabulary), Tally("line")
        reader, notes = table_reader(table, questions)
        _say(notes)
        in_place = is_same_file(output, cases)
        records = _unchanged(table, was_guessed(text, loading["encoding"])) if in_place else table
        rows = ((each, BadRow(each.fault) if each.fault else reader.case(each.cells)) for each in records)
        with orderly_interrupts(terminable=True), _writer(output) as write, _progress_bar(lines) as advance:
            write(defused([*table.header, *questions.added_columns]))
            for record, outcome in outcomes(rows, questions, executor):
                write([*defused(record.cells), *outcome.values, *defused([outcome.note])])
                tally.add(outcome, record.line)
                advance(record.line)
                check_interrupt()
            if in_place and (failure := tally.failure()):
                raise failure
    _say([*table.late_notes(), *tally.notes()])
    echo(count_line(tally, semantics, table.empty_rows), err=True)
    if failure := tally.failure():
        raise failure


def _say(notes: Iterable[str]) -> None:
    for note in notes:
        echo(f"note: {note}", err=True)


def _unchanged(table: CsvTable, is_guessed: bool) -> Iterator[Record]:
    """The rows of a table that is about to replace its only copy, each of which must come back as it was."""
    if table.titles:
        raise InputError("the text above the header would be lost", table.name, 1, hint=_ELSEWHERE)
    if is_guessed:
        cause = "a wrong guess at the encoding would destroy this file, so it is not replaced"
        raise InputError(cause, table.name, hint=f"{_ELSEWHERE}, or name the encoding with --encoding")

    def checked(record: Record) -> Record:
        if record.fault:
            cause = f"the file is not replaced, as a row would change: {record.fault}"
            raise InputError(cause, table.name, hint=_ELSEWHERE)
        for cell, safe in zip(record.cells, defused(record.cells), strict=True):
            if cell != safe:
                cause = f"the file is not replaced, as {cell[:40]!r} would gain an apostrophe, lest it run as a formula"
                raise InputError(cause, table.name, record.line, hint=_ELSEWHERE)
        return record

    checked(Record(table.line, table.header))
    return map(checked, table)


@contextmanager
def _writer(output: str | None) -> Iterator[Callable[[Iterable[object]], object]]:
    with nullcontext(sys.stdout.buffer) if output is None else atomically(output) as binary:
        with gzip.GzipFile("", "wb", 6, binary) if output and is_gzipped(output) else nullcontext(binary) as target:
            yield csv.writer(codecs.getwriter("utf-8")(cast(BinaryIO, target), "replace"), lineterminator="\n").writerow
        binary.flush()


def _shows_progress(output: str | None) -> bool:
    # Rows that scroll by show progress already, and would tear the bar apart.
    return sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())


def _line_count(text: TextIO) -> int:
    count = sum(block.count("\n") for block in iter(lambda: text.read(1 << 20), ""))
    text.seek(0)
    return count


@contextmanager
def _progress_bar(lines: int | None) -> Iterator[Callable[[int], None]]:
    if lines is None:
        yield lambda line: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4) as bar:
        task = bar.add_task("cases", total=lines)
        yield lambda line: bar.update(task, completed=line)
