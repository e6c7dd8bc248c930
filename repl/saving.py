"""Writing a document to a file that loads as the same theory, at no cost to what any file already holds."""

from __future__ import annotations

import itertools
import os
from pathlib import Path

from pdr_lp import InputError, PdrError, Theory
from pdr_lp.files import atomically
from pdr_lp.tokens import INCLUDE, clauses, included_name

from .document import Document, is_plain


def save(document: Document, theory: Theory, path: str, force: bool) -> list[str]:
    """Write the file, and return notes on anything that was not plain. With `force`, another's file is set aside."""
    if not is_plain(path):
        raise InputError("only Prolog facts can be saved", path, hint="give a name that ends in .pl, as in :save my.pl")
    target = Path(path)
    if target.exists() and not target.is_file():
        raise InputError("this is not a plain file", path, hint="give a file's name, as in :save my.pl")
    own = document.disk is not None and _same_file(path, document.name)
    notes: list[str] = []
    text = _text(document, theory, path, own, notes)
    try:
        data, recoded = text.encode(document.disk.encoding if document.disk else "utf-8"), False
    except UnicodeEncodeError:
        data, recoded = text.encode(), True
        notes.append("the file is now in UTF-8, since its old encoding lacks some of the characters")
    present = target.read_bytes() if target.exists() else b""
    is_anothers = present not in (b"", data) and not (own and document.disk and present == document.disk.data)
    if is_anothers and not force:
        raise _occupied(path, own)
    # The old encoding may have been a wrong guess, which only the old bytes can put right.
    if is_anothers or (own and recoded):
        notes.append(f"what the file held is now in {_set_aside(path, present)}")
    with atomically(path) as file:
        file.write(data)
    return notes


def _same_file(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _text(document: Document, theory: Theory, path: str, own: bool, notes: list[str]) -> str:
    if own and document.hidden:
        fact = document.hidden[0]
        raise InputError(
            f"{fact.text} would come back: it is made by a rule or an included file, at {fact.file}:{fact.line}",
            hint="change it there, or :undo its retraction, or :save under a new name to write out the plain facts",
        )
    facts = [fact.text for fact in theory.facts]
    converted = document.path is not None and document.disk is None
    if not converted and not document.hidden:
        text = _with_includes_moved(document.whole(), Path(document.name).parent, Path(path).parent)
        if _facts_of(text, path, document) == facts:
            return text
    if own or any(fact.file and _same_file(fact.file, path) for fact in theory.facts):
        raise InputError(
            "the theory is read from this file, and would not load the same once it is replaced",
            path,
            hint="an included file may have changed: :reload keep, or :save under a new name",
        )
    text = "".join(f"{fact}.\n" for fact in facts)
    if _facts_of(text, path, document) != facts:
        raise InputError("the saved facts would not load as the same theory, so nothing was written", path)
    source = f"; {document.path} is as it was" if document.path else ""
    notes.append(f"the file holds plain facts, with no rules, includes or comments{source}")
    return text


def _facts_of(text: str, path: str, original: Document) -> list[str] | None:
    try:
        return [fact.text for fact in Document(path, text=text, loading=original.loading).built()[1].facts]
    except PdrError:
        return None


def _with_includes_moved(text: str, old: Path, new: Path) -> str:
    old, new = old.resolve(), new.resolve()
    if old == new:
        return text
    for _, start, end in reversed(list(clauses(text))):
        if found := INCLUDE.fullmatch(text, start, end):
            name = included_name(found)
            if not Path(name).is_absolute():
                moved = os.path.relpath(old / name, new).replace("\\", "\\\\").replace("'", "\\'")
                text = f"{text[: found.start(1)]}'{moved}'{text[found.end(1) :]}"
    return text


def _occupied(path: str, own: bool) -> InputError:
    backup = ":save! writes it anyway, and keeps a copy of what it holds"
    if own:
        hint = f":reload keep reads it again and keeps your changes; {backup}"
        return InputError("the file has changed since it was loaded, so nothing was written", path, hint=hint)
    return InputError("the file exists already, so nothing was written", path, hint=f"choose a new name; {backup}")


def _set_aside(path: str, data: bytes) -> str:
    names = (f"{path}.bak{number or ''}" for number in itertools.count())
    backup = next(name for name in names if not os.path.lexists(name))
    Path(backup).touch(Path(path).stat().st_mode & 0o777 | 0o200)
    with atomically(backup) as file:
        file.write(data)
    return backup
