"""Other people's file formats, turned into Prolog facts."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import PurePath

from pdr_lp.text import read_text

# Each module has facts(path), which gives (line of the file, one fact or comment as Prolog text) in order.
_MODULES = {".cl": "pdr_lp.formats.cl", ".bif": "pdr_lp.formats.bif"}


def facts_text(path: str | os.PathLike[str]) -> str:
    """A theory file as Prolog text, with each fact on the line that it has in the file."""
    if not is_foreign(path):
        return read_text(path)
    pieces, current = [], 1
    for line, fact in _converted(path):
        if not fact.startswith("%"):
            pieces += ["\n" * (line - current), fact, " "]
            current = max(current, line)
    return "".join(pieces)


def converted_text(path: str | os.PathLike[str]) -> str:
    """A foreign file as Prolog text for people to read, one fact to a line."""
    return "".join(f"{fact}\n" for _, fact in _converted(path))


def is_foreign(path: str | os.PathLike[str]) -> bool:
    return extension(path) in _MODULES


def extension(path: str | os.PathLike[str]) -> str:
    """The one that tells the format: in lower case, and without `.gz`."""
    return PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix


def _converted(path: str | os.PathLike[str]) -> Iterable[tuple[int, str]]:
    facts: Iterable[tuple[int, str]] = import_module(_MODULES[extension(path)]).facts(path)
    return facts
