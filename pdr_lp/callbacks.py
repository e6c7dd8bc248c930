"""What `prolog/pdr/bridge.pl` needs from Python besides the solver."""

from __future__ import annotations

from pdr_lp.errors import PdrError


def connect() -> None:
    """Called before any other callback, so that a missing dependency shows at once."""
    import pdr_lp.solver.problem  # noqa: F401


def error_parts(error: PdrError) -> tuple[str, str | None, list[str | int]]:
    return error.cause, error.hint, [part for part in (error.file, error.line, error.column) if part is not None]
