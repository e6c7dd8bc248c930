"""pdr convert"""

from __future__ import annotations

import click

from pdr_lp import InputError, Theory
from pdr_lp.cli import options
from pdr_lp.formats import converted_text, is_foreign


@click.command("convert")
@options.theory_file
def command(file: str) -> None:
    """Print a .cl or .bif FILE as Prolog facts."""
    if not is_foreign(file):
        raise InputError("only .cl and .bif files are converted; this one is read as facts already", file)
    Theory.load(file)
    click.echo(converted_text(file).encode(), nl=False)
