"""The tokens of what is typed: its keywords, and where it ends."""

from __future__ import annotations

import re

from pdr_lp._prolog import fact_kinds
from pdr_lp.tokens import Token, words

FACT_NAMES = tuple(fact_kinds())
CONNECTIVES = ("not", "implies", "iff", "exactly_one", "at_most_one", "prob", "true", "false")
_HIDDEN_END = re.compile(r"%.*\)[ \t]*\.[ \t]*(?:[\r\n]|\Z)")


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
