"""Arguments and options that several commands take."""

from __future__ import annotations

import click

SEMANTICS = ("zero", "one", "z", "lex", "w", "ce", "bayes")

# The reader reports a missing file as bad input, so click must not refuse it first as wrong usage.
FILE = click.Path(readable=False)

theory_file = click.argument("file", type=FILE)
time_limit = click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Give up, with status 3, on an answer that takes longer.",
)
