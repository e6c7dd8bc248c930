"""pdr fit"""

from __future__ import annotations

from pathlib import Path

import click

from pdr_lp import InputError, Theory
from pdr_lp.cli import options
from pdr_lp.files import atomically, is_same_file
from pdr_lp.formats import is_foreign
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.printing import echo, echo_file
from pdr_lp.frontend.progress import status_line
from pdr_lp.tables.data.fitting import Fit
from pdr_lp.tables.data.rewriting import LAYOUT_LOST, File, rewritten
from pdr_lp.tables.data.sources import CsvFile
from pdr_lp.text import is_gzipped, open_text, was_guessed


@click.command("fit", cls=options.TableCommand)
@options.theory_file
@options.past_cases
@click.option("-o", "--output", type=options.FILE, metavar="OUT.pl", help="Write here, not to standard output.")
@options.confidence
@click.option("--all", "everything", is_flag=True, help="Fit every default, cpt row and odds ratio, marked or not.")
@options.under()
@options.loading
def command(
    file: str,
    data: str,
    output: str | None,
    confidence: float,
    everything: bool,
    under: str | None,
    loading: LoadOptions,
) -> None:
    """Estimate the bounds that are marked fit in FILE from the CSV table DATA.

    FILE comes back with an interval in place of each mark, and its count as a comment. Few cases give a wide interval.
    Strict facts never change.
    """
    output = None if output in ("-", "/dev/stdout") else output
    if is_same_file(output, data):
        raise click.UsageError("-o names the table, which would be lost")
    if output and (is_foreign(output) or is_gzipped(output)):
        raise click.UsageError("the fitted theory is plain Prolog facts: give -o a name that ends in .pl")
    with status_line():
        theory = Theory.load(file, **loading)
        text, line_end = _own_text(file, loading["encoding"], is_same_file(output, file))
        with open_text(data, encoding=loading["encoding"]) as table:
            fit = Fit(theory, CsvFile(table, data), confidence, everything, under)
        is_moved = output is not None and Path(output).resolve().parent != Path(file).resolve().parent
        result, notes = rewritten(fit, text, File(file, **loading), is_moved)
    if output is None:
        echo_file(result)
    elif is_same_file(output, file) and (text is None or LAYOUT_LOST in notes):
        raise InputError("the file is not replaced, as its comments would be lost", file, hint="give -o another file")
    else:
        with atomically(output) as target:
            target.write(result.replace("\n", line_end).encode())
    for note in (*fit.notes, *notes):
        echo(f"note: {note}", err=True)
    echo(fit.summary, err=True)


def _own_text(file: str, encoding: str | None, is_replaced: bool) -> tuple[str | None, str]:
    """The text of a file of facts, if it can be read a second time, and its line end."""
    if is_foreign(file) or not Path(file).is_file():
        return None, "\n"
    with open_text(file, encoding=encoding) as source:
        if is_replaced and was_guessed(source, encoding):
            cause = "a wrong guess at the encoding would destroy this file, so it is not replaced"
            raise InputError(cause, file, hint="give -o another file, or name the encoding with --encoding")
        return source.read(), "\r\n" if source.newlines == "\r\n" else "\n"
