"""pdr batch"""

from __future__ import annotations

import codecs
import csv
import gzip
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from os.path import isfile
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import click

from pdr_lp import InputError, Theory
from pdr_lp.budget import check_interrupt, orderly_interrupts
from pdr_lp.cli import options
from pdr_lp.escapes import escaped
from pdr_lp.files import atomically
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.printing import echo
from pdr_lp.frontend.progress import status_line
from pdr_lp.tables.columns import Layout, listed
from pdr_lp.tables.csv_files import CsvTable, Record, defused
from pdr_lp.tables.questions import Questions
from pdr_lp.tables.stream import MAX_JOBS, open_executor, outcomes
from pdr_lp.text import is_gzipped, open_text, was_guessed

_MOST_GUESSES = 50
_ELSEWHERE = "give -o another file"


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Once both files are named, a loose word is one more value for the --query or --observed before it."""
        spread: list[str] = []
        words, files, option = iter(args), 0, ""
        for word in words:
            if word == "--":
                spread += [word, *words]
            elif word.startswith("-") and word != "-":
                option = word.partition("=")[0]
                takes_next = word == "-o" or (word.startswith("--") and word == option)
                spread.append(word)
                if takes_next and (value := next(words, None)) is not None:
                    spread.append(value)
            else:
                spread += [option, word] if files >= 2 and option in ("--query", "--observed") else [word]
                files += 1
        return super().parse_args(ctx, spread)


@click.command("batch", cls=_Command)
@options.theory_file
@click.argument("cases", type=options.FILE)
@click.option("--query", "queries", multiple=True, required=True, metavar="QUERY...", help="What to ask of each case.")
@click.option("--observed", multiple=True, metavar="COLUMN...", help="Columns that go into each query's condition.")
@options.under()
@click.option("-o", "--output", type=options.FILE, metavar="OUT.csv", help="Write here, not to standard output.")
@click.option("--prefix", default="", metavar="TEXT", help="Put this before the name of each added column.")
@click.option("--jobs", type=click.IntRange(1, MAX_JOBS), default=1, metavar="N", help="Use N local processes.")
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
@click.option(
    "--time-limit", type=click.FloatRange(min=0), metavar="SECONDS", help="Give up on a row that takes longer."
)
@options.loading
def command(
    file: str,
    cases: str,
    queries: tuple[str, ...],
    observed: tuple[str, ...],
    under: str | None,
    output: str | None,
    prefix: str,
    jobs: int,
    scheduler: str | None,
    time_limit: float | None,
    loading: LoadOptions,
) -> None:
    """Answer the same queries for each row of the CSV table CASES.

    A column that names a proposition or variable of FILE is evidence. A cell is yes, no, a state, a probability, a
    percentage, an interval, or empty for unknown. The table comes back with QUERY_lower, QUERY_upper and note added.
    """
    if scheduler is not None and jobs > 1:
        raise click.UsageError("--jobs and --scheduler exclude each other")
    cases = "/dev/stdin" if cases == "-" else cases
    output = None if output in ("-", "/dev/stdout") else output
    if _is_same(output, file):
        raise click.UsageError("-o names the theory, which would be lost")
    with ExitStack() as stack:
        executor = stack.enter_context(open_executor(jobs, scheduler))
        with status_line():
            questions = Questions(Theory.load(file, **loading), queries, under, time_limit, rounded=True)
            executor.send(questions)
            semantics = questions.semantics
        text = stack.enter_context(open_text(cases, encoding=loading["encoding"]))
        lines = _line_count(text) if _shows_progress(output) else None
        table, added = CsvTable(text, cases, questions.vocabulary), questions.added_columns(prefix)
        layout = _layout(table, cases, questions, observed, added)
        in_place = _is_same(output, cases)
        if in_place and table.titles:
            raise InputError("the text above the header would be lost", cases, 1, hint=_ELSEWHERE)
        if in_place and was_guessed(text, loading["encoding"]):
            cause = "a wrong guess at the encoding would destroy this file, so it is not replaced"
            raise InputError(cause, cases, hint=f"{_ELSEWHERE}, or name the encoding with --encoding")
        if in_place:
            _unchanged(Record(table.line, table.header), cases)
        stack.enter_context(orderly_interrupts(terminable=True))
        binary = stack.enter_context(nullcontext(sys.stdout.buffer) if output is None else atomically(output))
        if output is not None and is_gzipped(output):
            binary = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, binary)))
        advance = stack.enter_context(_progress_bar(lines))
        writer = csv.writer(codecs.getwriter("utf-8")(binary, "replace"), lineterminator="\n")
        writer.writerow(defused([*table.header, *added]))
        counts = Counter({"answered": 0})
        records = (_unchanged(record, cases) for record in table) if in_place else table
        rows = ((record, record.fault or layout.case(record.cells)) for record in records)
        for record, (bounds, note, status) in outcomes(rows, questions, executor):
            writer.writerow([*defused(record.cells), *bounds, *defused([note])])
            counts["answered with a note" if note and status == "answered" else status] += 1
            advance(record.line)
            check_interrupt()
        binary.flush()
    if table.joined_rows:
        cause = "one quoted cell spans lines that each look like a whole row, and they got no answer"
        echo(f"note: {cases}: {cause}: {listed(table.joined_rows)}; look for stray quotes there", err=True)
    echo(_summary(counts, semantics, table.empty_rows), err=True)


def _layout(table: CsvTable, name: str, questions: Questions, observed: tuple[str, ...], added: list[str]) -> Layout:
    subjects = questions.vocabulary.observed(observed)
    try:
        layout = Layout(table.header, questions.vocabulary, subjects, added)
    except InputError as error:
        raise InputError(error.cause, name, table.line, hint=error.hint) from None
    for column, subject in zip(observed, subjects, strict=True):
        if subject not in layout.columns:
            raise InputError(f"the table has no column {column!r} to observe", name, table.line)
    if table.titles:
        echo(f"note: the header is on line {table.line}; the text above it is left out", err=True)
    if layout.passed:
        names = ", ".join(_passed(name, questions, layout) for name in layout.passed)
        echo(f"note: passed through, as the theory does not name them: {names}", err=True)
    return layout


def _passed(column: str, questions: Questions, layout: Layout) -> str:
    shown = escaped(column) if column.strip() else repr(column)
    near = questions.vocabulary.nearest(column) if len(layout.passed) <= _MOST_GUESSES else None
    return shown if near is None or near in layout.columns else f"{shown} (did you mean {near.name}?)"


def _is_same(output: str | None, source: str) -> bool:
    return output is not None and all(map(isfile, (output, source))) and Path(output).samefile(source)


def _unchanged(record: Record, name: str) -> Record:
    """The only copy of a row must come back as it was."""
    if record.fault:
        raise InputError(f"the file is not replaced, as a row would change: {record.fault}", name, hint=_ELSEWHERE)
    for cell, safe in zip(record.cells, defused(record.cells), strict=True):
        if cell != safe:
            cause = f"the file is not replaced, as {cell[:40]!r} would gain an apostrophe against running as a formula"
            raise InputError(cause, name, record.line, hint=_ELSEWHERE)
    return record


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


def _summary(counts: Counter[str], semantics: str, empty_rows: int) -> str:
    total = counts.total()
    parts = ", ".join(f"{counts[status]:,} {status}" for status in sorted(counts) if counts[status] or not total)
    skipped = f"; {empty_rows:,} empty left out" if empty_rows else ""
    return f"{total:,} row{'s' * (total != 1)} under {semantics}: {parts}{skipped}"
