"""Arguments and options that several commands take."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from pdr_lp import _prolog
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.evidence import joined
from pdr_lp.text import checked_encoding

# The reader reports a missing file as bad input, so click must not refuse it first as wrong usage.
FILE = click.Path(readable=False)

theory_file = click.argument("file", type=FILE)
time_limit = click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Give up, with status 3, where loading and the first answer, or a later answer, take longer.",
)


def loading(command: Callable[..., None]) -> Callable[..., None]:
    """`--root` and `--encoding`, which the command takes as one argument, `loading`."""

    @click.option(
        "--root",
        type=click.Path(exists=True, file_okay=False, resolve_path=True),
        metavar="FOLDER",
        help="Let a theory include files below this folder, and not only below its own.",
    )
    @click.option(
        "--encoding", metavar="NAME", help="Read files that are not UTF-8 in this encoding, and not by a guess."
    )
    @wraps(command)
    def with_options(root: str | None, encoding: str | None, **others: Any) -> None:
        command(loading=LoadOptions(root=root, encoding=encoding and checked_encoding(encoding)), **others)

    return with_options


def given(help_text: str) -> Callable[[Any], Any]:
    """Several pieces of evidence are joined, so that none is dropped."""
    return click.option(
        "--given",
        multiple=True,
        metavar="EVIDENCE",
        callback=lambda _, __, pieces: joined(*pieces) if pieces else None,
        help=f"{help_text} May be repeated.",
    )


def under(*others: str) -> Callable[[Any], Any]:
    return click.option(
        "--under",
        type=click.Choice([*_prolog.semantics_names(), *others], case_sensitive=False),
        help="The semantics. The default is ce, or bayes for a network.",
    )
