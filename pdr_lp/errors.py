"""The errors that pdr-lp raises."""

from __future__ import annotations

import sys
import traceback
import warnings
from itertools import takewhile

from pdr_lp.escapes import printable


class PdrError(Exception):
    """The root of every error. `file`, `line`, `column` and `hint` are None where they do not apply."""

    def __init__(
        self,
        cause: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        hint: str | None = None,
    ) -> None:
        super().__init__(cause, file, line, column, hint)
        self.cause = cause
        self.file = file
        self.line = line
        self.column = column
        self.hint = hint

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        text = f"{place}: {self.cause}" if place else self.cause
        return printable(f"{text}\n  hint: {self.hint}" if self.hint else text)


class InputError(PdrError):
    """A theory, query or table that cannot be read as it stands."""


class InconsistentTheory(PdrError):
    """The strict facts have no model, or the defaults have no z-partition."""


class ImpossibleEvidence(PdrError):
    """No model is left once the evidence is added, so every claim would follow."""


class LimitExceeded(PdrError):
    """The work ran past its time limit, or the input is past a stated limit."""


class TimeLimitExceeded(LimitExceeded):
    """The work ran past its time limit."""


class GuessedEncoding(UserWarning):
    """A file is not UTF-8 and no `encoding` was given, so its text may be garbled."""


def warn(message: str | Warning) -> None:
    """A warning that points at the line of the caller's program, however deep in this package it arises."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe()))
    inside = sum(1 for _ in takewhile(lambda name: name.partition(".")[0] in ("pdr_lp", "contextlib"), modules))
    warnings.warn(message, stacklevel=inside + 1)
