"""pdr repl, which is also what `pdr` and `pdr FILE` run"""

from __future__ import annotations

import sys

import click

from pdr_lp.cli import options
from pdr_lp.frontend import LoadOptions


@click.command("repl")
@click.argument("file", type=options.FILE, required=False)
@options.loading
def command(file: str | None, loading: LoadOptions) -> None:
    """Type facts and queries, starting from FILE. The word repl may be left out.

    Piped input is run as a script, with no prompts or colour.
    """
    if sys.stdin.isatty():
        from pdr_lp.repl.terminal import run_interactive

        sys.exit(run_interactive(file, loading))
    from pdr_lp.repl.scripts import run_piped

    sys.exit(run_piped(file, loading))
