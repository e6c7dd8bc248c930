"""Other tools' file formats. A format is one module here, and one line of `FORMATS`.

The module of a network format has `read(source)`, which fills in `tables.Tables`. That of any other format has
`facts(source)`, which gives each fact or comment as Prolog text, with its line. One that `is_written` also has
`write(variables)`, for those of `export.plain_variables`. A module is imported on first use.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from pdr_lp.errors import InputError
from pdr_lp.formats.source import Path, Source, UnknownFormat
from pdr_lp.text import read_text

if TYPE_CHECKING:
    from pdr_lp.bayes.network import Network


class Format(NamedTuple):
    module: str
    title: str
    extensions: tuple[str, ...]
    is_network: bool = True
    is_xml: bool = False
    is_written: bool = False

    def imported(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module}")


FORMATS = (
    Format("cl", "InfOCF", (".cl", ".clq"), is_network=False),
    Format("bif", "BIF", (".bif",), is_written=True),
    Format("xmlbif", "XMLBIF", (".xml", ".bifxml", ".xmlbif"), is_xml=True, is_written=True),
    Format("xdsl", "GeNIe", (".xdsl",), is_xml=True),
    Format("hugin", "Hugin", (".net",)),
    Format("netica", "Netica", (".dne", ".dnet")),
    Format("uai", "UAI", (".uai",)),
)

WRITTEN = {each.module: each for each in FORMATS if each.is_written}

_MOST_SHOWN = 10
_BY_EXTENSION = {extension: each for each in FORMATS for extension in each.extensions}
_SAVE_AS = {".neta": "; Netica can save it as .dne", ".hkb": "; Hugin can save it as .net"}
_STARTS_WITH_A_CLAUSE = re.compile(
    r"(?:\s++|(?:%|#!)[^\n]*+|/\*.*?\*/)*+(?:\Z|/\*|[:?]-|[(']|\w++\s*+(?:\(|\.(?:\s|\Z)|:-|-->))", re.DOTALL
)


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
    kind = _BY_EXTENSION[extension(path)]
    if kind.is_xml and encoding is None:
        from pdr_lp.formats.markup import declared_encoding

        encoding = declared_encoding(path)
    try:
        network: Network = kind.imported().read(Source.read(path, encoding))
    except UnknownFormat as error:
        raise _unknown(error.cause, path, error.line) from None
    return network


def network_text(network: Network, name: str) -> tuple[str, list[str]]:
    """A point network in one of the formats that are `WRITTEN`, and a note if that made names change."""
    from pdr_lp.formats.export import plain_variables

    if (kind := WRITTEN.get(name)) is None:
        raise InputError(f"{name} is not a format that is written", hint=f"choose {' or '.join(WRITTEN)}")
    variables, renamed = plain_variables(network, identifiers=not kind.is_xml)
    changes = ", ".join(f"{old} is {new}" for old, new in renamed[:_MOST_SHOWN])
    more = f", and {len(renamed) - _MOST_SHOWN:,} more" if len(renamed) > _MOST_SHOWN else ""
    notes = [f"names had to change for {kind.title}: {changes}{more}"] if renamed else []
    return "".join(kind.imported().write(variables)), notes


def facts_text(path: Path, encoding: str | None = None) -> str:
    """A theory file as Prolog text, with each fact on the line that it has in the file."""
    if not is_foreign(path):
        return _own_text(path, encoding)
    pieces, current = [], 1
    for line, fact in _converted(path, encoding):
        if not fact.startswith("%"):
            pieces += ["\n" * (line - current), fact, " "]
            current = max(current, line)
    return "".join(pieces)


def converted_text(path: Path, encoding: str | None = None) -> str:
    """A foreign file as Prolog text for people to read, one fact to a line."""
    return "".join(f"{fact}\n" for _, fact in _converted(path, encoding))


def _own_text(path: Path, encoding: str | None) -> str:
    """Facts may be in a file of any name. But one that has an odd name and starts with no fact is of another kind."""
    suffix = extension(path)
    if suffix in ("", ".pl"):
        return read_text(path, encoding)
    cause = f"a {suffix} file is not read, unless it holds facts" + _SAVE_AS.get(suffix, "")
    try:
        text = read_text(path, encoding)
    except InputError as error:
        raise _unknown(cause, path) if error.hint and error.line is None else error from None
    if not _STARTS_WITH_A_CLAUSE.match(text):
        raise _unknown(cause, path)
    return text


def _unknown(cause: str, path: Path, line: int | None = None) -> InputError:
    return InputError(cause, os.fspath(path), line, hint=f"a theory is Prolog facts (.pl), or one of {listed()}")


def _converted(path: Path, encoding: str | None) -> Iterable[tuple[int, str]]:
    if is_network(path):
        from pdr_lp.formats.facts import network_facts

        return network_facts(read_network(path, encoding))
    facts: Iterable[tuple[int, str]] = _BY_EXTENSION[extension(path)].imported().facts(Source.read(path, encoding))
    return facts
