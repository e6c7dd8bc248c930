"""What the command line and the REPL share. Nothing below the front ends prints."""

from __future__ import annotations

from typing import TypedDict

from pdr_lp.errors import LimitExceeded, PdrError


class LoadOptions(TypedDict, total=False):
    """The keywords of `Theory.load` that hold for every file that a front end reads."""

    root: str | None
    encoding: str | None


def exit_status(error: PdrError) -> int:
    return 3 if isinstance(error, LimitExceeded) else 1
