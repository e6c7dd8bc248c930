"""pdr prolog"""

from __future__ import annotations

import sys

import click

from pdr_lp import _prolog
from pdr_lp.cli import options


@click.command("prolog", context_settings={"ignore_unknown_options": True})
@click.argument("program", type=options.FILE)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.option("-g", "--goal", "goals", multiple=True, metavar="GOAL", help="Run GOAL after loading. May be repeated.")
def command(program: str, arguments: tuple[str, ...], goals: tuple[str, ...]) -> None:
    """Run a Prolog PROGRAM with library(pdr) at hand.

    Without a goal, this runs the program's initialization(Goal, main) if it has one. Unlike a theory file, a
    program can do whatever Prolog can. ARGUMENTS are in its argv flag.
    """
    sys.exit(_prolog.request("run_program", program, list(goals), list(arguments), module="api/program"))
