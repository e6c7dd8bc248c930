"""A fitted theory as text: the user's own, with its comments and layout, and each count as a comment."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pdr_lp import _prolog
from pdr_lp.errors import PdrError
from pdr_lp.formats import facts_text
from pdr_lp.includes import included, real_path
from pdr_lp.results import Fact
from pdr_lp.tables.data.changes import Change, bounds_text
from pdr_lp.tables.data.fitting import Fit
from pdr_lp.theory import Theory
from pdr_lp.tokens import INCLUDE, LINE_END, clauses, commented_out, included_name, is_rule, with_argument, words

# It marks the comments that fitting writes, so that the next fit replaces them.
_MARK = "% data: "
LAYOUT_LOST = "the layout could not be kept, so the result has plain facts, with no rules, includes or comments"


class File(NamedTuple):
    """Where a theory's text is from, and the options that it is loaded with."""

    name: str
    root: str | None = None
    encoding: str | None = None


def rewritten(fit: Fit, text: str | None, file: File, is_moved: bool = False) -> tuple[str, list[str]]:
    """The text of `fit.theory`, made from the original's if it has one, and any notes.

    An included file is written in if it has changed, or if the text `is_moved` to another folder.
    """
    writer, notes = _Writer(fit, file, is_moved), []
    if text is not None:
        if (checked := _checked(writer.edited(text, file.name), file, fit.theory)) is not None:
            return checked, writer.notes
        notes.append(LAYOUT_LOST)
    return "".join(f"{line}\n" for fact in fit.outline.facts.values() for line in writer.lines(fact)), notes


class _Writer:
    def __init__(self, fit: Fit, file: File, is_moved: bool) -> None:
        self._fit, self._file, self._is_moved = fit, file, is_moved
        self._read: set[str] = set()
        self._facts = defaultdict[tuple[str | None, int | None], list[Fact]](list)
        for fact in fit.outline.facts.values():
            self._facts[fact.file, fact.line].append(fact)
        self.notes: list[str] = []

    def lines(self, fact: Fact) -> Iterator[str]:
        change = self._fit.changes.get(fact.id, Change())
        yield f"{'% left out: ' if change.left_out else ''}{self._fit.text_of(fact.id)}.{_comment(change)}"
        yield from _added(change)

    def edited(self, text: str, name: str) -> str:
        end_of_line = found[0] if (found := LINE_END.search(text)) else "\n"
        on_line = defaultdict[int, list[tuple[int, int]]](list)
        for line, start, end in clauses(text):
            on_line[line].append((start, end))
        edits = [
            (start, end, facts, self._included(text, start, end, name))
            for line, spans in on_line.items()
            for (start, end), facts in zip(spans, _shared_out(self._facts[name, line], text, spans), strict=True)
        ]
        pieces, tail = [], ""
        for start, end, facts, inlined in reversed(edits):
            if inlined is None and not any(fact.id in self._fit.changes for fact in facts):
                continue
            stop = found.start() if (found := LINE_END.search(text, end)) else len(text)
            pieces.append(text[stop:] + tail if stop < len(text) else "")
            line_rest = text[end:stop] + ("" if stop < len(text) else tail)
            indent = text[max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1 : start]
            lines = self._replacement(text[start:end], line_rest, facts, inlined)
            text, tail = text[:start], (end_of_line + indent * indent.isspace()).join(lines)
        return text + tail + "".join(reversed(pieces))

    def _replacement(self, clause: str, rest: str, facts: Sequence[Fact], inlined: str | None) -> list[str]:
        """The lines that take the place of a clause and of the `rest` of its last line."""
        rest = rest.partition(_MARK)[0].rstrip() if _MARK in rest and not any(words(rest)) else rest
        own, later = ("", [rest.lstrip()]) if any(words(rest)) or "/*" in rest else (rest, [])
        if inlined is not None or is_rule(clause):
            written = [line for fact in facts for line in self.lines(fact)] if inlined is None else [inlined.rstrip()]
            return [commented_out(clause, 0, len(clause), "written out below") + own, *written, *later]
        change = self._fit.changes[facts[0].id]
        clause = with_argument(clause, 1, bounds_text(change.bounds)) if change.bounds else clause
        clause = commented_out(clause, 0, len(clause), "left out") if change.left_out else clause
        return [clause + own + _comment(change), *_added(change), *later]

    def _included(self, text: str, start: int, end: int, name: str) -> str | None:
        """The text to put in place of the clause, if it is an include that cannot stay."""
        if not (directive := INCLUDE.fullmatch(text, start, end)):
            return None
        root = self._file.root or os.path.dirname(self._file.name)  # noqa: PTH120, as the reader does
        path, real = included(included_name(directive), os.path.dirname(name), root)  # noqa: PTH120
        stays = name == self._file.name and not self._is_moved
        if real in self._read:
            return None if stays else ""
        self._read |= {real, real_path(self._file.name)}
        edited = self.edited(original := facts_text(path, self._file.encoding), path)
        if stays and edited == original:
            return None
        self.notes.append(f"the text of {path} is written in, and that file is as it was")
        return edited


def _shared_out(facts: list[Fact], text: str, spans: list[tuple[int, int]]) -> Iterator[list[Fact]]:
    """The facts that each of the clauses on one line makes. A rule takes those that the written ones leave."""
    kinds = _prolog.fact_kinds() if len(spans) > 1 else {}
    is_written = [next(words(text, start)).text in kinds and not is_rule(text[start:end]) for start, end in spans]
    spare = len(facts) - sum(is_written)
    for (start, _), written in zip(spans, is_written, strict=True):
        makes = len(spans) == 1 or (next(words(text, start)).text in kinds and not written)
        count, spare = (1, spare) if written else (spare, 0) if makes else (0, spare)
        yield facts[:count]
        facts = facts[count:]


def _comment(change: Change) -> str:
    remarks = [str(each) for each in (change.count, change.left_out) if each]
    return f"  {_MARK}{'; '.join(remarks)}" if remarks else ""


def _added(change: Change) -> list[str]:
    return [f"{new.text}.  {_MARK}{f'{new.count}; ' if new.count else ''}{new.role}" for new in change.added]


def theory_of(text: str, file: File) -> Theory:
    """That of `file`, if it held `text`. Every helper in it must be called."""
    return Theory(_reread(text, file)[1])


def _reread(text: str, file: File) -> Any:
    return _prolog.request("reread", text, *file, module="api/data/new_facts")


def _checked(text: str, file: File, expected: Theory) -> str | None:
    """`text` with the helpers that no rule calls any more made comments, if it then loads as `expected`."""
    try:
        while True:
            kind, found = _reread(text, file)
            if kind == "theory":
                is_same = [fact.text for fact in Theory(found).facts] == [fact.text for fact in expected.facts]
                return text if is_same else None
            spans = [(line, start, end, next(words(text, start)).text) for line, start, end in clauses(text)]
            helper = next(name for line, _, _, name in spans if line == found and name not in _prolog.fact_kinds())
            for _, start, end, name in reversed(spans):
                text = commented_out(text, start, end, "no longer called") if name == helper else text
    except (PdrError, StopIteration):
        return None
