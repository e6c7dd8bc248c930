"""Other tools' file formats. A format is one module here, and one line of `FORMATS`.

The module of a network format has `read(source)`, which fills in `tables.Tables`. That of any other format has
`facts(source)`, which gives each fact or comment as Prolog text, with its line. A module is imported on first use.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from pdr_lp.formats.source import Path, Source
from pdr_lp.text import read_text

if TYPE_CHECKING:
    from pdr_lp.bayes.network import Network


class Format(NamedTuple):
    module: str
    title: str
    extensions: tuple[str, ...]
    is_network: bool = True

    def imported(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module}")


FORMATS = (
    Format("cl", "InfOCF", (".cl", ".clq"), is_network=False),
    Format("bif", "BIF", (".bif",)),
)

_BY_EXTENSION = {extension: each for each in FORMATS for extension in each.extensions}


def listed() -> str:
    """The formats with their extensions, for messages and help."""
    *most, last = [f"{each.title} ({', '.join(each.extensions)})" for each in FORMATS]
    return f"{', '.join(most)} and {last}"


def extension(path: Path) -> str:
    """The one that tells the format: in lower case, and without `.gz`."""
    return PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix


def is_foreign(path: Path) -> bool:
    return extension(path) in _BY_EXTENSION


def is_network(path: Path) -> bool:
    return is_foreign(path) and _BY_EXTENSION[extension(path)].is_network


def read_network(path: Path, encoding: str | None = None) -> Network:
    """The network in a file of a network format, with its variables in the order of their declarations."""
    network: Network = _BY_EXTENSION[extension(path)].imported().read(Source.read(path, encoding))
    return network


def facts_text(path: Path, encoding: str | None = None) -> str:
    """A theory file as Prolog text, with each fact on the line that it has in the file."""
    if not is_foreign(path):
        return read_text(path, encoding)
    pieces, current = [], 1
    for line, fact in _converted(path, encoding):
        if not fact.startswith("%"):
            pieces += ["\n" * (line - current), fact, " "]
            current = max(current, line)
    return "".join(pieces)


def converted_text(path: Path, encoding: str | None = None) -> str:
    """A foreign file as Prolog text for people to read, one fact to a line."""
    return "".join(f"{fact}\n" for _, fact in _converted(path, encoding))


def _converted(path: Path, encoding: str | None) -> Iterable[tuple[int, str]]:
    if is_network(path):
        from pdr_lp.formats.facts import network_facts

        return network_facts(read_network(path, encoding))
    facts: Iterable[tuple[int, str]] = _BY_EXTENSION[extension(path)].imported().facts(Source.read(path, encoding))
    return facts
