"""pdr convert"""

from __future__ import annotations

import click

from pdr_lp import InputError, Theory
from pdr_lp.cli import options
from pdr_lp.formats import WRITTEN, converted_text, is_foreign, listed
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.printing import echo, echo_file
from pdr_lp.frontend.rankings import exported


@click.command("convert", epilog=f"The formats are {listed()}.")
@options.theory_file
@click.option(
    "--to", type=click.Choice(list(WRITTEN), case_sensitive=False), help="Print a point network in this format instead."
)
@options.loading
def command(file: str, to: str | None, loading: LoadOptions) -> None:
    """Print another tool's FILE as Prolog facts."""
    if not to and not is_foreign(file):
        hint = f"the formats to convert are {listed()}; --to converts a network the other way"
        raise InputError("this file is read as facts already", file, hint=hint)
    theory = Theory.load(file, **loading)
    text, notes = exported(theory, to) if to else (converted_text(file, loading["encoding"]), [])
    echo_file(text)
    for note in notes:
        echo(f"note: {note}", err=True)
