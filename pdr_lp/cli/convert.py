"""pdr convert"""

from __future__ import annotations

import click

from pdr_lp import InputError, Theory
from pdr_lp.cli import options
from pdr_lp.formats import converted_text, is_foreign, listed
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.printing import echo_file


@click.command("convert", epilog=f"The formats are {listed()}.")
@options.theory_file
@options.loading
def command(file: str, loading: LoadOptions) -> None:
    """Print another tool's FILE as Prolog facts."""
    if not is_foreign(file):
        raise InputError("this file is read as facts already", file, hint=f"the formats to convert are {listed()}")
    Theory.load(file, **loading)
    echo_file(converted_text(file, loading["encoding"]))
