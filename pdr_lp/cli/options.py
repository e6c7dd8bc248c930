"""Arguments and options that several commands take."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from itertools import islice
from typing import Any

import click

from pdr_lp import _prolog
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.evidence import joined
from pdr_lp.text import checked_encoding

# The reader reports a missing file as bad input, so click must not refuse it first as wrong usage.
FILE = click.Path(readable=False)

theory_file = click.argument("file", type=FILE)
past_cases = click.argument("data", type=FILE, callback=lambda _, __, name: "/dev/stdin" if name == "-" else name)
confidence = click.option(
    "--confidence",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.95,
    show_default=True,
    metavar="LEVEL",
    help="How often an interval from the data is to hold the true rate.",
)
time_limit = click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Give up, with status 3, where loading and the first answer, or a later answer, take longer.",
)
effort = click.option(
    "--effort", type=click.IntRange(min=0), metavar="STEPS", help="Steps to spend on the bounds of an interval network."
)


class TableCommand(click.Command):
    """Once both files are named, a loose word is one more value for the option before it, if that takes `MANY...`."""

    def argument_count(self, args: list[str]) -> int:
        return 2

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = {name: each for each in self.params if isinstance(each, click.Option) for name in each.opts}
        spread: list[str] = []
        words, files, repeated = iter(args), 0, list[str]()
        for word in words:
            if word == "--":
                spread += [word, *words]
            elif word.startswith("-") and word != "-":
                name, equals, _ = word.partition("=")
                option = known.get(name)
                repeated = [name] if option and (option.metavar or "").endswith("...") else []
                spread += [word, *islice(words, option.nargs - len(equals) if option and not option.is_flag else 0)]
            else:
                spread += [*repeated, word] if files >= self.argument_count(args) else [word]
                files += 1
        return super().parse_args(ctx, spread)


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
