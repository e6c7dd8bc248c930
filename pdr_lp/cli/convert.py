"""pdr convert"""

from __future__ import annotations

import click

from pdr_lp import Theory
from pdr_lp.cli import options
from pdr_lp.formats import converted_text


@click.command("convert")
@options.theory_file
def command(file: str) -> None:
    """Print a .cl or .bif FILE as Prolog facts."""
    Theory.load(file)
    click.echo(converted_text(file).encode(), nl=False)
