"""pdr batch"""

from __future__ import annotations

import codecs
import csv
import errno
import gzip
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from os.path import isfile
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import click

from pdr_lp import InputError, Theory
from pdr_lp.budget import check_interrupt, orderly_interrupts
from pdr_lp.cli import options
from pdr_lp.escapes import escaped
from pdr_lp.files import atomically
from pdr_lp.frontend.printing import echo
from pdr_lp.frontend.progress import status_line
from pdr_lp.tables.columns import Layout
from pdr_lp.tables.sheets import Sheet, defused
from pdr_lp.tables.stream import MAX_JOBS, crew, outcomes
from pdr_lp.tables.survey import Survey
from pdr_lp.text import is_gzipped, open_text

_MOST_GUESSES = 50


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
    if jobs > 1:
        # Each job has a core to itself, so the threads of BLAS would only get in each other's way.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    with ExitStack() as stack:
        helpers = stack.enter_context(crew(jobs, scheduler))
        with status_line():
            survey = Survey(Theory.load(file), queries, under, time_limit, rounded=True)
            helpers.brief(survey)
            semantics = survey.semantics
        text = stack.enter_context(open_text(cases))
        lines = _line_count(text) if _shows_progress(output) else None
        sheet, added = Sheet(text, cases, survey.vocabulary), survey.added_columns(prefix)
        layout = _layout(sheet, cases, survey, observed, added)
        if sheet.titles and _is_same(output, cases):
            raise InputError("the text above the header would be lost", cases, 1, hint="give -o another file")
        stack.enter_context(orderly_interrupts(terminable=True))
        binary = stack.enter_context(_standard_output() if output is None else atomically(output))
        if output is not None and is_gzipped(output):
            binary = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, binary)))
        advance = stack.enter_context(_progress_bar(lines))
        writer = csv.writer(codecs.getwriter("utf-8")(binary, "replace"), lineterminator="\n")
        writer.writerow(defused([*sheet.header, *added]))
        counts = Counter({"answered": 0})
        rows = ((record, record.fault or layout.case(record.cells)) for record in sheet)
        for record, (bounds, note, status) in outcomes(rows, survey, helpers):
            writer.writerow([*defused(record.cells), *bounds, *defused([note])])
            counts["answered with a note" if note and status == "answered" else status] += 1
            advance(record.line)
            check_interrupt()
        binary.flush()
    echo(_summary(counts, semantics, sheet.empty_rows), err=True)


def _layout(sheet: Sheet, name: str, survey: Survey, observed: tuple[str, ...], added: list[str]) -> Layout:
    subjects = survey.vocabulary.observed(observed)
    try:
        layout = Layout(sheet.header, survey.vocabulary, subjects, added)
    except InputError as error:
        raise InputError(error.cause, name, sheet.line, hint=error.hint) from None
    for column, subject in zip(observed, subjects, strict=True):
        if subject not in layout.columns:
            raise InputError(f"the table has no column {column!r} to observe", name, sheet.line)
    if sheet.titles:
        echo(f"note: the header is on line {sheet.line}; the text above it is left out", err=True)
    if layout.passed:
        names = ", ".join(_passed(name, survey, layout) for name in layout.passed)
        echo(f"note: passed through, as the theory does not name them: {names}", err=True)
    return layout


def _passed(column: str, survey: Survey, layout: Layout) -> str:
    shown = escaped(column) if column.strip() else repr(column)
    near = survey.vocabulary.nearest(column) if len(layout.passed) <= _MOST_GUESSES else None
    return shown if near is None or near in layout.columns else f"{shown} (did you mean {near.name}?)"


def _is_same(output: str | None, source: str) -> bool:
    return output is not None and all(map(isfile, (output, source))) and Path(output).samefile(source)


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    try:
        yield sys.stdout.buffer
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise InputError("cannot write the table: there is no space left") from None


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
