"""Everything that the REPL prints goes through a Display."""

from __future__ import annotations

import os
import re
import shutil
import textwrap
from collections.abc import Iterable
from typing import Any

from pdr_lp import Answer, PdrError
from pdr_lp.escapes import escaped
from pdr_lp.frontend.printing import drawable, echo_styled

from .inputs import Slip, Statement

_STYLES: dict[str, dict[str, Any]] = {
    "answer": {"bold": True},
    "quiet": {"dim": True},
    "plot": {"fg": "cyan"},
    "note": {"fg": "yellow"},
    "error": {"fg": "red", "bold": True},
}
_PAGE_WIDTH = 100


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class Display:
    """On a `terminal`, lines are coloured and wrapped. A `transcript` has its notes and errors on standard output."""

    def __init__(self, terminal: bool = False, transcript: bool = False) -> None:
        self.terminal = terminal
        self._apart = not (terminal or transcript)
        self._colour = terminal and wants_colour()

    @property
    def width(self) -> int:
        return max(20, shutil.get_terminal_size().columns - 1) if self.terminal else _PAGE_WIDTH

    def say(self, text: str = "", style: str | None = None, aside: bool = False) -> None:
        for line in text.split("\n"):
            for piece in self._wrapped(escaped(line)):
                self._write((piece, style), aside=aside)

    def lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.say(line)

    def draw(self, label: str, picture: str, caption: str = "") -> None:
        """One row of a picture, which is never wrapped."""
        self._write((label, None), (drawable(picture), "plot"), (caption, "answer"))

    def answer(self, answer: Answer) -> None:
        asked = f"{answer.question} under {answer.under}:"
        if not self.terminal or len(asked) + len(answer.result) < self.width:
            self._write((f"{asked} ", None), (answer.result, "answer"))
        else:
            self.say(asked)
            self.say(f"  {answer.result}", "answer")

    def notes(self, notes: Iterable[str]) -> None:
        for note in dict.fromkeys(notes):
            self.say(f"note: {note}", "note", aside=True)

    def warn(self, error: PdrError) -> None:
        self.say(f"warning: {error}", "note", aside=True)

    def error(self, error: PdrError, statement: Statement, shown: tuple[str, int] | None = None) -> None:
        """`shown` is the line of a file to point into, and the column. A Slip points into `statement` instead."""
        place = f"line {statement.line}: " if self._apart else ""
        headline, *details = str(error).removesuffix(f"\n  hint: {error.hint}").split("\n")
        self.say(f"error: {place}{headline}", "error", aside=True)
        for line in details:
            self.say(line, aside=True)
        if isinstance(error, Slip):
            before = statement.text[: error.part.start].split("\n")
            self._point(statement.text.split("\n")[len(before) - 1], len(before[-1]), len(error.part.text))
        elif shown:
            self._point(*shown, 1)
        if error.hint:
            self.say(f"  hint: {error.hint}", aside=True)

    def _point(self, line: str, column: int, length: int) -> None:
        from prompt_toolkit.utils import get_cwidth

        room = self.width - 2
        line, column = escaped(line), len(escaped(line[:column].ljust(column)))
        first = max(0, column - room // 2) if len(line) > room else 0
        line, column = line[first : first + room], column - first
        self._write((f"  {line}", None), aside=True)
        marks = "^" * max(1, get_cwidth(line[column : column + length]))
        self._write((" " * (2 + get_cwidth(line[:column])), None), (marks, "error"), aside=True)

    def _wrapped(self, line: str) -> list[str]:
        if not self.terminal or len(line) <= self.width:
            return [line]
        indent = " " * min(len(line) - len(line.lstrip()) + 2, self.width // 3)
        # An interval stays in one piece.
        glued = re.sub(r"(\[[\d./]+,) ", "\\1\0", line)
        pieces = textwrap.wrap(glued, self.width, subsequent_indent=indent, break_on_hyphens=False)
        return [piece.replace("\0", " ") for piece in pieces]

    def _write(self, *pieces: tuple[str, str | None], aside: bool = False) -> None:
        styled = [(text, _STYLES[style] if style and text and self._colour else None) for text, style in pieces]
        echo_styled(styled, err=aside and self._apart)
