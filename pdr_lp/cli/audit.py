"""pdr audit"""

from __future__ import annotations

import json

import click

from pdr_lp import Theory
from pdr_lp.audit import aligned
from pdr_lp.cli import options
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.calibration import plot
from pdr_lp.frontend.printing import drawable, echo
from pdr_lp.frontend.progress import status_line
from pdr_lp.tables.data.sources import CsvFile
from pdr_lp.text import open_text


@click.command("audit", cls=options.TableCommand)
@options.theory_file
@options.past_cases
@click.option("--query", "queries", multiple=True, metavar="QUERY...", help="Back-test the answers to these.")
@click.option("--observed", multiple=True, metavar="COLUMN...", help="Columns that go into each query's condition.")
@click.option("--ignore", multiple=True, metavar="COLUMN...", help="Columns to leave out, also of the exceptions.")
@options.confidence
@options.under()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.loading
def command(
    file: str,
    data: str,
    queries: tuple[str, ...],
    observed: tuple[str, ...],
    ignore: tuple[str, ...],
    confidence: float,
    under: str | None,
    as_json: bool,
    loading: LoadOptions,
) -> None:
    """Check the rules of FILE against the CSV table DATA.

    Each rule is listed beside its count, worst first. Then come the rows that break a certain strict fact, and
    exceptions that the data suggest, as facts to paste in.
    """
    if observed and not queries:
        raise click.UsageError("--observed goes with --query")
    with status_line():
        theory = Theory.load(file, **loading)
        with open_text(data, encoding=loading["encoding"]) as table:
            audit = theory.audit(CsvFile(table, data), queries, confidence, under, observed=observed, ignore=ignore)
    if as_json:
        echo(json.dumps(audit.as_dict()))
        return
    for line in audit.lines():
        echo(line)
    for backtest in audit.backtests:
        pictures = (label + drawable(picture) + caption for label, picture, caption in plot(backtest))
        for line in (backtest.title, *aligned(backtest.table), *pictures):
            echo(line)
    for note in audit.notes:
        echo(f"note: {note}", err=True)
