"""pdr script"""

from __future__ import annotations

import sys

import click

from pdr_lp.cli import options
from pdr_lp.frontend import LoadOptions


@click.command("script")
@click.argument("script", type=options.FILE)
@options.loading
def command(script: str, loading: LoadOptions) -> None:
    """Run a SCRIPT of REPL input and print the transcript.

    File names in it are relative to the script. It goes on after an error, and exits with the status of the first.
    """
    from pdr_lp.repl.scripts import run_script

    sys.exit(run_script(script, loading))
