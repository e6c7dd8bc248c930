"""Just enough of Prolog's syntax to find full stops and keywords, and to highlight. Prolog does the reading."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from pdr_lp._prolog import fact_kinds

FACT_NAMES = tuple(fact_kinds())
CONNECTIVES = ("not", "implies", "iff", "exactly_one", "at_most_one", "prob", "true", "false")
LINE_END = re.compile(r"\r\n|\r|\n")
_HIDDEN_END = re.compile(r"%.*\)[ \t]*\.[ \t]*(?:[\r\n]|\Z)")

# A quote that is not closed on its line is a stray character, so that an apostrophe cannot swallow all later input.
_TOKEN = re.compile(
    r"""(?P<space>\s+)
      | (?P<comment>%[^\r\n]*|/\*.*?\*/)
      | (?P<unfinished>/\*.*)
      | (?P<quoted>(?P<quote>['"`])
          (?:\\[x0-7][0-9a-fA-F]*\\ | \\\r\n | \\. | (?P=quote){2} | (?!(?P=quote))[^\\\r\n])*+
        (?P=quote))
      | (?P<number>0'(?:\\.|''|.)|\d\w*(?:\.\d+(?:[eE][+-]?\d+)?)?)
      | (?P<name>\w+)
      | (?P<stop>\.(?=\s|%|\Z))
      | (?P<symbol>[-+*/\\^<>=~:.?@\#&$]+)
      | (?P<open>[(\[{])
      | (?P<close>[)\]}])
      | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    """`depth` counts the brackets around it."""

    kind: str
    text: str
    start: int
    end: int
    depth: int


def tokens(text: str, start: int = 0) -> Iterator[Token]:
    depth = 0
    for match in _TOKEN.finditer(text, start):
        kind, word = match.lastgroup or "other", match[0]
        if kind == "name" and (word[0].isupper() or word[0] == "_"):
            kind = "variable"
        depth = 0 if kind == "stop" else depth - (kind == "close")
        yield Token(kind, word, match.start(), match.end(), depth)
        depth += kind == "open"


def words(text: str, start: int = 0) -> Iterator[Token]:
    """The tokens that are neither space nor comment."""
    return (token for token in tokens(text, start) if token.kind not in ("space", "comment"))


def clauses(text: str) -> Iterator[tuple[int, int, int]]:
    """The line, start and end of each clause of a theory, with its full stop."""
    line, counted, start = 1, 0, None
    for token in words(text):
        start = token.start if start is None else start
        if token.kind == "stop":
            line += len(LINE_END.findall(text, counted, start))
            yield line, start, token.end
            counted, start = start, None


def is_rule(clause: str) -> bool:
    return any(token.text.startswith(":-") and token.depth == 0 for token in words(clause))


def ends_in_percentage(text: str, last: Token) -> bool:
    """In `default(a, 95%).` a comment hides the end. That is an error, which must not take the next line along."""
    return last.kind == "number" and last.depth > 0 and bool(_HIDDEN_END.match(text, last.end))


def closed(text: str) -> str:
    """`text` up to its last word, and then one full stop."""
    found = [token for token in words(text) if token.kind != "stop"]
    if not found or ends_in_percentage(text, found[-1]):
        return text
    return text[: found[-1].end] + (" ." if found[-1].kind == "symbol" else ".")


def pieces(text: str) -> list[str]:
    """The parts of `text` between its outermost commas."""
    commas = [token.start for token in words(text) if token.text == "," and token.depth == 0]
    return [text[before + 1 : after].strip() for before, after in zip([-1, *commas], [*commas, len(text)], strict=True)]
