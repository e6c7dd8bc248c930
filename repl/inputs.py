"""From typed text to statements, and from a statement to its parts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from pdr_lp import InputError, PdrError
from pdr_lp.tokens import Token, is_rule, tokens, words

from .tokens import FACT_NAMES, ends_in_percentage

KEYWORDS = ("given", "under", "over")
COMMAND = re.compile(r":(\?|[^\W\d][\w-]*!?|(?=\s|\Z))")
# The rest of the line is a file's name, which need not be Prolog. Abbreviations count too.
_PATH_COMMANDS = ("load", "save", "save!", "graph", "export", "fit", "audit")
_CONTINUING = (",", ";", "|", "\\+", ":-")


@dataclass(frozen=True)
class Part:
    """A stretch of a statement, which starts `start` characters into it."""

    text: str
    start: int = 0

    def within(self, start: int, end: int | None = None) -> Part:
        return Part(self.text[start:end], self.start + start)


class Slip(InputError):
    """A mistake in a part of the statement."""

    def __init__(self, cause: str, part: Part, hint: str | None = None) -> None:
        super().__init__(cause, hint=hint)
        self.part = part


@dataclass(frozen=True)
class Statement:
    """`text` has the comment that follows on its last line. `line` is where it starts in the input."""

    text: str
    line: int = 1

    @property
    def kind(self) -> Literal["comment", "command", "goal", "clause", "query"]:
        if COMMAND.match(self.text):
            return "command"
        first = next(words(self.text), None)
        if first is None:
            return "comment"
        if first.text.startswith("?-"):
            return "goal"
        # `case(tweety)` names evidence, and so it can start a claim.
        is_fact = first.text in FACT_NAMES and self.text.startswith("(", first.end)
        if first.text == "case":
            is_fact &= any(token.text == "," and token.depth == 1 for token in words(self.text))
            is_fact &= not any(token.depth == 0 and token.text in KEYWORDS for token in words(self.text))
        return "clause" if is_fact or is_rule(self.text) else "query"


def statements(text: str, final: bool = False, line: int = 1) -> tuple[list[Statement], str]:
    """The whole statements of `text`, and the unfinished rest. If it is `final`, the rest is a statement too."""
    found: list[Statement] = []
    position = 0
    while (first := next((token for token in tokens(text, position) if token.kind != "space"), None)) is not None:
        end = _end(text, first)
        if end is None and not final:
            return found, text[position:]
        end = end or len(text)
        line += text.count("\n", position, first.start)
        found.append(Statement(_untabbed(text[first.start : end].rstrip()), line))
        line += text.count("\n", first.start, end)
        position = end
    return found, ""


def takes_path(name: str) -> bool:
    return len(name) > 1 and any(each.startswith(name) for each in _PATH_COMMANDS)


def _end(text: str, first: Token) -> int | None:
    if first.kind == "comment":
        return first.end
    command = COMMAND.match(text, first.start)
    if command and takes_path(command[1]):
        return text.find("\n", first.start) + 1 or len(text)
    last = first
    for token in tokens(text, command.end() if command else first.start):
        if token.kind == "stop":
            comment = re.compile(r"[ \t]*%.*").match(text, token.end)
            return comment.end() if comment else token.end
        if token.kind == "comment" and ends_in_percentage(text, last):
            return token.end
        if command and token.kind == "space" and "\n" in token.text and _may_end(last):
            return token.start
        if token.kind not in ("space", "comment"):
            last = token
    return len(text) if command and _may_end(last) else None


def _may_end(last: Token) -> bool:
    return last.depth <= 0 and last.kind not in ("open", "unfinished") and last.text not in _CONTINUING


def _untabbed(text: str) -> str:
    # Prolog counts a tab as up to eight columns, which would misplace the caret.
    if "\t" not in text:
        return text
    return "".join(token.text.replace("\t", " ") if token.kind == "space" else token.text for token in tokens(text))


def trimmed(part: Part) -> Part:
    """`part` without the spaces, comments and full stop around it."""
    found = [token for token in words(part.text) if token.kind != "stop"]
    return part.within(found[0].start, found[-1].end) if found else part.within(0, 0)


def keywords(text: str, names: tuple[str, ...] = KEYWORDS) -> Iterator[Token]:
    """A word is a keyword only where an operator could stand, so `under` can also be a proposition."""
    after_operand = False
    for token in words(text):
        if after_operand and token.depth == 0 and token.text in names:
            yield token
            after_operand = False
        else:
            after_operand = token.kind in ("name", "variable", "quoted", "number", "close")


def question_parts(whole: Part, names: tuple[str, ...] = ("given", "under")) -> dict[str, Part]:
    """The `query`, and what follows each keyword that is present."""
    parts, name, start = {}, "query", 0
    for keyword in keywords(whole.text, names):
        parts[name] = trimmed(whole.within(start, keyword.start))
        if keyword.text in parts:
            hint = "write it once, and put commas between the parts"
            raise Slip(f"{keyword.text} stands here twice", whole.within(keyword.start, keyword.end), hint)
        name, start = keyword.text, keyword.end
    parts[name] = trimmed(whole.within(start))
    if not parts[name].text:
        cause = "there is no query" if name == "query" else f"nothing follows {name}"
        raise Slip(cause, parts[name], "a query looks like: fly given penguin, yellow under lex.")
    return parts


@contextmanager
def pointing(part: Part, *sources: str) -> Iterator[None]:
    """Turn a mistake that Prolog found in the text of `part`, which it calls one of `sources`, into a Slip."""
    try:
        yield
    except InputError as error:
        if error.file not in sources:
            raise
        raise Slip(error.cause, _culprit(part, error), error.hint) from None


def _culprit(part: Part, error: PdrError) -> Part:
    if error.line is not None and error.column is not None:
        start = sum(len(line) + 1 for line in part.text.split("\n")[: error.line - 1]) + error.column - 1
        start = min(start, len(part.text))
        return part.within(start, start + 1)
    # With no column, the longest run of words that the message quotes is the best guess.
    found = [token for token in words(part.text) if token.kind != "stop"][:400]
    said = " " + "".join(f"{token.text} " for token in words(error.cause))
    best, longest = trimmed(part), 0
    for index, first in enumerate(found):
        run = " "
        for last in found[index:]:
            run += f"{last.text} "
            if run not in said:
                break
            named = said.startswith(run) or f"{run}/ " in said or f" no variable{run}" in said
            telling = named or last is not first or first.kind in ("variable", "quoted")
            ends = first.kind != "close" and last.kind != "open" and "," not in (first.text, last.text)
            if telling and ends and last.depth == first.depth and len(run) > longest:
                best, longest = part.within(first.start, last.end), len(run)
    return best
