"""Bayes networks in the format of the UAI inference competitions.

    BAYES  2  2 2  2  1 0  2 0 1     two variables and their sizes, then two scopes
    2 0.3 0.7  4 0.9 0.1 0.2 0.8     a table for each scope

A scope ends with its own variable, which changes fastest in the table. The first parent changes slowest. Variables are
named x0, x1, ... and their states 0, 1, ...
"""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from pdr_lp.bayes.network import Network
from pdr_lp.errors import InputError
from pdr_lp.formats.source import Source
from pdr_lp.formats.tables import Tables

_COMMENT = re.compile(r"#[^\n]*+")
# The format has no comments. aGrUM names each scope's variable in one, and has the first parent change fastest.
_AGRUM_SCOPE = re.compile(r"^(?:[0-9]++ )++  # ([^\n]++)", re.MULTILINE)


class _Words:
    def __init__(self, source: Source) -> None:
        self.file, self.next = source.file, 0
        text = _COMMENT.sub("", source.text)
        self._words = text.split()
        self._ends = list(accumulate([len(line.split()) for line in text.split("\n")]))

    @property
    def line(self) -> int:
        return bisect_right(self._ends, min(self.next, len(self._words) - 1)) + 1

    def take(self, count: int) -> list[str]:
        self.next += count
        return self._words[self.next - count : self.next]

    def count(self, what: str, limit: int = 10**9) -> int:
        word = "".join(self._words[self.next : self.next + 1])
        if not (word.isdecimal() and len(word) < 10 and int(word) < limit):
            found = repr(word[:40]) if word else "the end of the file"
            raise InputError(f"expected {what}, but found {found}", self.file, self.line)
        self.next += 1
        return int(word)


def read(source: Source) -> Network:
    words = _Words(source)
    line, kind = words.line, "".join(words.take(1))
    if kind.upper() == "MARKOV":
        raise InputError("this is a Markov network, and only BAYES files are read", source.file, line)
    if kind.upper() != "BAYES":
        raise InputError(f"expected BAYES, but found {repr(kind[:40]) if kind else 'nothing'}", source.file, line)
    sizes = [(words.line, words.count("a number of states")) for _ in range(words.count("the number of variables"))]
    scopes = [_scope(words, len(sizes)) for _ in range(words.count("the number of tables"))]
    names = [f"x{variable}" for variable in range(len(sizes))]
    comments = _AGRUM_SCOPE.findall(source.text) if "#" in source.text else []
    if len(comments) == len(scopes):
        for scope, comment in zip(scopes, comments, strict=True):
            names[scope[-1]], scope[:-1] = comment.strip(), scope[-2::-1]
    tables = Tables(source.file, [(name, size, line) for name, (line, size) in zip(names, sizes, strict=True)])
    for *parents, variable in scopes:
        family = tables.family(names[variable], [names[parent] for parent in parents], words.line)
        tables.fill(family, words.take(words.count("the size of a table")))
    if rest := words.take(1):
        hint = "evidence and queries are given to pdr ask, not in the file"
        raise tables.error(f"expected the end of the file, but found {rest[0][:40]!r}", words.line, hint)
    return tables.network()


def _scope(words: _Words, variables: int) -> list[int]:
    line, size = words.line, words.count("the size of a scope")
    if not size:
        raise InputError("a scope needs a variable", words.file, line)
    return [words.count(f"a variable from 0 to {variables - 1}", variables) for _ in range(size)]
