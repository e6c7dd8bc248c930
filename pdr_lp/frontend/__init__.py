"""What the command line and the REPL share. Nothing below the front ends prints."""

from __future__ import annotations

from pdr_lp.errors import LimitExceeded, PdrError


def exit_status(error: PdrError) -> int:
    return 3 if isinstance(error, LimitExceeded) else 1
