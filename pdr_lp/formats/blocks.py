"""The grammar that Hugin and Netica share: `some words { name = value; ... }`, with blocks inside blocks."""

from __future__ import annotations

import re
from typing import NamedTuple

from pdr_lp.budget import tick
from pdr_lp.formats.source import MAX_NESTING, MAX_PARTS, Source

STRING = r'"(?:[^"\\]++|\\.)*+"'
_ONCE = frozenset({"states", "data", "parents", "probs", "functable", "levels"})


class Block(NamedTuple):
    """Its texts have no comments. The names of `fields` are in lower case. A statement without `=` is all name."""

    head: str
    offset: int
    fields: dict[str, str]
    blocks: list[Block]


class Grammar:
    def __init__(self, comment: str, opener: str) -> None:
        """`comment` matches a comment, and `opener` is the one character that starts any."""
        self._opener = opener
        self._statement = re.compile(
            rf'(?:\s++|{comment})*+((?:[^"{{}};{opener}]++|{STRING}|{comment}|{opener}(?!\*))*+)(.?)', re.DOTALL
        )
        self._comment = re.compile(comment, re.DOTALL)
        self._string_or_comment = re.compile(rf"({STRING})|{comment}", re.DOTALL)

    def blocks(self, source: Source) -> list[Block]:
        path = [Block("", 0, {}, [])]
        for count, match in enumerate(self._statement.finditer(source.text)):
            text, end = match.groups()
            if self._opener in text:
                text = self._without_comments(text)
            if count > MAX_PARTS or len(path) > MAX_NESTING:
                raise source.too_large(count, source.line(match.start(1)))
            if end == "{":
                tick()
                path.append(Block(text.strip(), match.start(1), {}, []))
                path[-2].blocks.append(path[-1])
            elif len(path) > 1 and end in (";", "}"):
                _add(path[-1] if end == ";" else path.pop(), text, source, match.start(1))
            elif end in ('"', "/") or len(path) > 1:
                raise source.unexpected("'}'", "/*" if end == "/" else end, match.start(2))
            elif text or end == "}":
                raise source.unexpected("a block", (text.split() or [end])[0], match.start(1))
        return path[0].blocks

    def _without_comments(self, text: str) -> str:
        if '"' in text:
            return self._string_or_comment.sub(lambda match: match[1] or " ", text)
        return self._comment.sub(" ", text)


def _add(block: Block, statement: str, source: Source, offset: int) -> None:
    name, _, value = statement.partition("=")
    name = name.strip().lower()
    if name in block.fields and name in _ONCE:
        raise source.error(f"{name} is given twice", offset)
    block.fields[name] = value.strip()
