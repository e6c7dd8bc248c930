"""The one way for a front end to print text."""

from __future__ import annotations

import sys
from typing import Any

import click

from pdr_lp.escapes import printable

_PLAIN = str.maketrans("█░·│┤└─▲", "#:.|++-^")


def echo(text: object = "", err: bool = False) -> None:
    """Print a line, with its control characters escaped."""
    echo_styled([(str(text), None)], err)


def echo_styled(pieces: list[tuple[str, dict[str, Any] | None]], err: bool = False) -> None:
    """Print a line made of texts, each with its arguments for `click.style` if it has any."""
    line = "".join(click.style(printable(text), **style) if style else printable(text) for text, style in pieces)
    click.echo(line, err=err, color=True)  # noqa: TID251


def drawable(picture: str) -> str:
    """A picture made of characters, in ones that standard output has."""
    return picture if "utf" in (sys.stdout.encoding or "").lower() else picture.translate(_PLAIN)


def echo_file(text: str) -> None:
    """Print the content of a file, such as facts or DOT. It is UTF-8, whatever the locale."""
    click.echo(printable(text).encode(), nl=False)  # noqa: TID251
