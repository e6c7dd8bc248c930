"""pdr check"""

from __future__ import annotations

import click

from pdr_lp import Theory, budget
from pdr_lp.cli import options
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.printing import echo
from pdr_lp.frontend.progress import status_line
from pdr_lp.frontend.summary import network_lines, partition_lines, size_line


@click.command("check")
@options.theory_file
@click.option("--all", "everything", is_flag=True, help="List every default or variable, however many there are.")
@options.under()
@options.time_limit
@options.loading
def command(file: str, everything: bool, under: str | None, time_limit: float | None, loading: LoadOptions) -> None:
    """Check that FILE is consistent, show its z-partition or its network, and point out suspicious facts."""
    with budget.limit(time_limit):
        with status_line():
            theory = Theory.load(file, **loading)
            nodes = theory.nodes(under)
            levels = [] if nodes else theory.z_partition()
            if nodes and not theory.consistent(under=under):
                theory.check(under=under)  # This raises the conflict.
        echo(f"{file} is consistent: {size_line(theory, under)}")
        for line in (*partition_lines(levels, everything), *network_lines(nodes or [], everything)):
            echo(line)
        with status_line():
            notes = theory.check(under=under)
    for note in notes:
        echo(f"note: {note}", err=True)
