"""A theory as text: that of its file, less what was retracted, and then what was typed."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pdr_lp import Fact, InputError, Theory, _prolog
from pdr_lp.formats import facts_text, is_foreign
from pdr_lp.frontend import LoadOptions
from pdr_lp.text import is_gzipped, open_text
from pdr_lp.tokens import LINE_END, clauses, commented_out, is_rule

from .tokens import closed

TYPED = "typed"


def request(name: str, theory: Theory, *arguments: object, module: str = "edits") -> Any:
    """Ask a module of `prolog/pdr/api/repl` about `theory`."""
    return _prolog.request(name, theory._handle, *arguments, module=f"api/repl/{module}")


def matching(theory: Theory, pattern: str) -> list[int]:
    """The ids of the facts that `pattern` spells, or gives a part of."""
    return list(request("matching", theory, closed(pattern)))


def is_plain(path: str) -> bool:
    return not (is_foreign(path) or is_gzipped(path))


@dataclass(frozen=True)
class Disk:
    """A file of Prolog text as it was last read or written. `text` has the file's own line ends."""

    data: bytes
    encoding: str
    text: str


@dataclass(frozen=True)
class Entry:
    """A typed clause. It is `waiting` if it cannot join the theory until more is typed."""

    number: int
    text: str
    waiting: bool = False


@dataclass(frozen=True)
class Document:
    """`disk` is None unless the text can be written back to `path`.

    A written fact is retracted by making it a comment. One that a rule made, or that another file holds, has no
    text here, and is `hidden` instead. A file of another format is `unconverted` until it is first changed. Once it is
    `fitted`, what had been typed is part of `text`.
    """

    path: str | None = None
    disk: Disk | None = None
    text: str = ""
    typed: tuple[Entry, ...] = ()
    hidden: tuple[Fact, ...] = ()
    retracted: tuple[str, ...] = ()
    unconverted: bool = False
    fitted: bool = False
    loading: LoadOptions = field(default_factory=LoadOptions)

    @classmethod
    def read(cls, path: str, loading: LoadOptions) -> Document:
        named = loading.get("encoding")
        if not os.path.isfile(path):  # noqa: PTH113, as Path raises on odd names
            return cls(path, None, facts_text(path, named), loading=loading)
        if not is_plain(path):
            return cls(path, unconverted=True, loading=loading)
        facts_text(path, named)  # refuses what is too large, or is no text
        with open_text(path, encoding=named) as file:
            encoding = file.encoding
        data = Path(path).read_bytes()
        text = data.decode(encoding)
        return cls(path, Disk(data, encoding, text), text, loading=loading)

    @property
    def name(self) -> str:
        return self.path or "untitled"

    @cached_property
    def unsaved(self) -> bool:
        if self.disk is None:
            return bool(self.typed or self.retracted or self.fitted)
        return bool(self.hidden) or self.whole() != self.disk.text

    def whole(self) -> str:
        """The text to save."""
        return self._layout()[0]

    def _layout(self) -> tuple[str, dict[int, int]]:
        """The whole text, and the number of the typed clause that starts on each line."""
        found = LINE_END.search(self.text)
        end = found[0] if found else "\n"
        open_line = self.typed and self.text and not self.text.endswith(("\n", "\r"))
        parts = [self.text + end if open_line else self.text]
        line, numbers = len(LINE_END.findall(parts[0])) + 1, {}
        for entry in self.typed:
            lines = entry.text.split("\n")
            parts += [f"{'% ' if entry.waiting else ''}{each}{end}" for each in lines]
            numbers[line] = entry.number
            line += len(lines)
        return "".join(parts), numbers

    def adding(self, entries: Iterable[Entry]) -> Document:
        return replace(self._converted(), typed=(*self.typed, *entries))

    def _converted(self) -> Document:
        if not self.unconverted:
            return self
        return replace(self, text=facts_text(self.name, self.loading.get("encoding")), unconverted=False)

    def built(self) -> tuple[Document, Theory, str | None]:
        """This document with its waiting clauses marked, its theory, and what that lacks if it is half a network.

        A mistake in a typed clause is placed at the file `typed:NUMBER`.
        """
        if self.unconverted:
            return self, Theory.load(self.name, **self.loading), None
        document = replace(self, typed=tuple(replace(entry, waiting=False) for entry in self.typed))
        hidden = [[fact.file, fact.line, fact.text] for fact in self.hidden]
        while True:
            text, numbers = document._layout()
            try:
                kind, value = _prolog.request(
                    "edited",
                    text,
                    self.name,
                    list(numbers.items()),
                    hidden,
                    {"root": None, "encoding": None, **self.loading},
                    module="api/repl/edits",
                )
            except InputError as error:
                raise self._placed(error, numbers) from None
            if kind == "theory":
                return document, Theory(value[0]), value[1] if value[1:] else None
            marked = (replace(entry, waiting=True) if entry.number == value else entry for entry in document.typed)
            document = replace(document, typed=tuple(marked))

    def _placed(self, error: InputError, numbers: dict[int, int]) -> InputError:
        starts = [start for start in numbers if error.file == self.name and start <= (error.line or 0)]
        if not starts or error.line is None:
            return error
        file = f"{TYPED}:{numbers[starts[-1]]}"
        return InputError(error.cause, file, error.line - starts[-1] + 1, error.column, error.hint)

    def without(self, facts: list[Fact], theory: Theory) -> Document:
        """`facts` are among those of `theory`, which was built from this document."""
        if self.unconverted:
            return self._converted().without(facts, theory)
        typed = {entry.number: entry for entry in self.typed}
        on_line: dict[int | None, list[tuple[int, int]]] = {}
        for line, start, end in clauses(self.text):
            on_line.setdefault(line, []).append((start, end))
        spans, hidden = set(), []
        for fact in facts:
            beside = on_line.get(fact.line, []) if fact.file == self.name else []
            written = [
                (start, end)
                for start, end in beside
                if not is_rule(self.text[start:end])
                and (len(beside) == 1 or fact.id in matching(theory, self.text[start:end]))
            ]
            spans.update(written)
            entry = typed.get(fact.line or 0) if fact.file == TYPED else None
            if entry is not None and not is_rule(entry.text):
                del typed[entry.number]
            elif not written:
                hidden.append(_hideable(fact))
        text = self.text
        for start, end in sorted(spans, reverse=True):
            text = commented_out(text, start, end, "retracted")
        retracted = (*self.retracted, *(fact.text for fact in facts if fact.file != TYPED))
        return replace(
            self, text=text, typed=tuple(typed.values()), hidden=(*self.hidden, *hidden), retracted=retracted
        )


def _hideable(fact: Fact) -> Fact:
    if fact.kind in _prolog.request("declaring_kinds", module="api/repl/edits"):
        cause = f"{fact.text} comes from a rule or an included file, and other facts may need it"
        raise InputError(cause, fact.file, fact.line, hint="change it there, and :reload")
    return fact
