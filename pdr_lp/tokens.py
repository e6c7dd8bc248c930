"""Just enough of Prolog's syntax to find clauses and their parts, and to highlight. Prolog does the reading."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

LINE_END = re.compile(r"\r\n|\r|\n")
INCLUDE = re.compile(r""":-\s*include\(\s*((?:'[^'\\]*'|"[^"\\]*"|[\w/ ])+?)\s*\)\s*\.""")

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


def included_name(directive: re.Match[str]) -> str:
    """The file that a match of INCLUDE names."""
    return "".join(quoted or bare for _, quoted, bare in re.findall(r"""(['"])(.*?)\1|(\S)""", directive[1]))


def with_argument(fact: str, index: int, argument: str) -> str:
    """`fact` with another argument at `index`, from 0, or with one more if it ends just before that."""
    inside = [token for token in words(fact) if token.depth > 0]
    commas = [at for at, token in enumerate(inside) if token.text == "," and token.depth == 1]
    if index > len(commas):
        return f"{fact[: inside[-1].end]}, {argument}{fact[inside[-1].end :]}"
    first, last = inside[[-1, *commas][index] + 1], inside[[*commas, len(inside)][index] - 1]
    return fact[: first.start] + argument + fact[last.end :]


def commented_out(text: str, start: int, end: int, label: str) -> str:
    """Every comment inside the clause or after it stays, and so do the numbers of the lines where that is possible."""
    clause, line_end = text[start:end], LINE_END.search(text, end)
    rest = text[end : line_end.start() if line_end else None].strip()
    shared = bool(rest) and not rest.startswith("%")
    if shared and "*/" not in clause and "/*" not in clause:
        return f"{text[:start]}/* {label}: {clause} */{text[end:]}"
    comment = f"% {label}: " + LINE_END.sub(lambda found: f"{found[0]}% ", clause)
    return text[:start] + comment + ((line_end[0] if line_end else "\n") if shared else "") + text[end:]
