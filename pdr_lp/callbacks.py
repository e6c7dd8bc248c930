"""What `prolog/pdr/base/bridge.pl` needs from Python besides the solver."""

from __future__ import annotations

import sys
import traceback
from importlib import import_module

from pdr_lp import budget, text
from pdr_lp.errors import PdrError


def connect() -> None:
    """Called before any other callback, so that a missing dependency shows at once."""
    import pdr_lp.solver.problem  # noqa: F401

    # Inside swipl, Ctrl-C goes to Prolog, which acts on it only when it has control.
    if "_swipl" in sys.modules and "janus_swi._swipl" not in sys.modules:
        swipl = sys.modules["_swipl"]
        budget.listen_by_default(lambda _: swipl.cmd("system", "true"))
        text.show_guesses(_warn_in_prolog)


def _warn_in_prolog(note: str) -> None:
    query_once = import_module("janus_swi" if "janus_swi" in sys.modules else "janus").query_once
    query_once("print_message(warning, pdr(note(encoding, Note)))", {"Note": note})


def error_parts(error: PdrError) -> tuple[str, str | None, list[str | int]]:
    return error.cause, error.hint, [part for part in (error.file, error.line, error.column) if part is not None]


def release(error: BaseException) -> None:
    """janus keeps an exception that it has passed on, which would keep every solver in its traceback."""
    traceback.clear_frames(error.__traceback__)
    error.__traceback__ = error.__context__ = None
