"""Bayes networks in the Bayesian Interchange Format.

    variable Wet { type discrete [ 2 ] { yes, no }; property position = (10, 20); }
    probability ( Wet | Rain ) { (yes) 0.9, 0.1; default 0.2, 0.8; }

A `table` lists its numbers in the counting order of the variables in the heading: the block's own variable changes
slowest, and the last parent fastest. Comments are as in C.

The grammar takes commas and bars for white space. But tools also write names such as `heavy rain` and `(0, 40]`
without quotes, so a list of names is kept as text until it is known how many it must hold, or which.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

from pdr_lp.bayes.network import Network
from pdr_lp.budget import tick
from pdr_lp.errors import InputError
from pdr_lp.formats import xmlbif
from pdr_lp.formats.export import Plain, written
from pdr_lp.formats.source import Source
from pdr_lp.formats.tables import Family, Tables

_COMMENT = r"//[^\n]*+|/\*.*?\*/"
_QUOTED = r'"[^"\n]*+"'
_GAP = rf"(?:[\s,|]++|{_COMMENT})*+"
_WORD = r'(?:[^\s,|;{}()"/]++|/(?![/*]))++'
_END = r'[^\s,;{}()\[\]"]{1,40}+'
_BRACKETED = rf'[(\[\]] ?{_END} ?[,;] ?{_END} ?[)\]\[]|\([^(){{}}"\n]*+\)'
_LETTER = r'[^\s,|;{}()"/]|/(?![/*])'

_TOKEN = re.compile(rf"{_GAP}({_WORD}|{_QUOTED}|/\*|.|\Z)", re.DOTALL)
_TYPE = re.compile(rf"{_GAP}discrete{_GAP}\[{_GAP}([0-9]{{1,9}}){_GAP}\]", re.DOTALL | re.IGNORECASE)
_PROPERTY = re.compile(rf"(?:{_QUOTED}|\{{[^{{}}\n]*+\}}|[^;}}\n]|\n(?![ \t]*+(?:\(|(?:table|default|type)\s)))*+")
_NAMES = re.compile(rf"(?:{_QUOTED}|{_COMMENT}|{_BRACKETED}|{_LETTER}|[\s,|])*+", re.DOTALL)
_PLAIN_NAMES = re.compile(r'[^()\[\];{}"/]*+(?=[){}])')
_PLAIN_NUMBERS = re.compile(r"[-+.,0-9eE\s]*+(?=;)")
_PLAIN_ROW = re.compile(r'\s*+\(([^()\[\];{}"/]*+)\)([-+.,0-9eE\s]*+);')
_QUOTED_OR_COMMENT = re.compile(rf"({_QUOTED})|{_COMMENT}", re.DOTALL)

# What a name may be, from the longest reading to the shortest.
_NAME_READINGS = [
    re.compile(rf"{_QUOTED}|(?:{_BRACKETED}|{_LETTER})(?:[ \t|]*+(?:{_BRACKETED}|{_LETTER}))*+"),
    re.compile(rf"{_QUOTED}|(?:{_BRACKETED}|{_LETTER})(?:[ \t]*+(?:{_BRACKETED}|{_LETTER}))*+"),
    re.compile(rf"{_QUOTED}|(?:{_BRACKETED}|{_LETTER})++"),
    re.compile(rf"{_QUOTED}|{_WORD}"),
]


class _Entry(NamedTuple):
    """`kind` is "table", "default", or "(" for a row, whose `labels` are the parents' states."""

    kind: str
    labels: str
    numbers: list[str]
    offset: int


class _Block(NamedTuple):
    heading: str
    entries: list[_Entry]
    offset: int


def read(source: Source) -> Network:
    if source.text.lstrip().startswith("<"):  # Weka gives its XMLBIF files this extension.
        return xmlbif.read(source)
    parser = _Parser(source)
    tables = Tables(source.file, parser.variables)
    for block in parser.blocks:
        _fill(tables, source, block)
    return tables.network()


def write(variables: list[Plain]) -> Iterator[str]:
    """Other tools read only identifiers as names, so `variables` must have no others."""
    yield "network unknown {\n}\n"
    for name, states, _, _ in variables:
        yield f"variable {name} {{\n  type discrete [ {len(states)} ] {{ {', '.join(states)} }};\n}}\n"
    for name, _, parents, rows in variables:
        given = ", ".join([variables[parent].name for parent in parents])
        yield f"probability ( {name} | {given} ) {{\n" if parents else f"probability ( {name} ) {{\n"
        for labels, row in zip(product(*[variables[parent].states for parent in parents]), written(rows), strict=True):
            yield f"  ({', '.join(labels)}) {', '.join(row)};\n" if parents else f"  table {', '.join(row)};\n"
        yield "}\n"


def _readings(text: str) -> Iterator[list[str]]:
    if "/" in text:
        text = _QUOTED_OR_COMMENT.sub(lambda match: match[1] or " ", text)
    for name in _NAME_READINGS:
        yield [each.strip('"') for each in name.findall(text)]


def _names(text: str, count: int) -> list[str]:
    """The reading that has `count` names, or else the longest."""
    return next((names for names in _readings(text) if len(names) == count), None) or next(_readings(text))


class _Parser:
    """The variables and the probability blocks of a text."""

    def __init__(self, source: Source) -> None:
        self.source, self.text = source, source.text
        if '"' not in self.text:
            self.text = self.text.replace("\u201c", '"').replace("\u201d", '"')
        self.start = self.end = 0
        self.variables: list[tuple[str, list[str], int]] = []
        self.blocks: list[_Block] = []
        while word := self._token().lower():
            tick()
            if word == "network":
                self._list("{")
                self._statement("}")
            elif word == "variable":
                self._variable()
            elif word == "probability":
                self._probability()
            elif word != ";":
                raise self._unexpected("network, variable or probability")

    def _unexpected(self, wanted: str, hint: str | None = None) -> InputError:
        return self.source.unexpected(wanted, self.text[self.start : self.end], self.start, hint)

    def _token(self) -> str:
        match = _TOKEN.match(self.text, self.end)
        assert match  # The last two alternatives match anywhere.
        self.start, self.end = match.span(1)
        return match[1]

    def _expect(self, mark: str) -> None:
        if self._token() != mark:
            raise self._unexpected(f"'{mark}'")

    def _list(self, closer: str) -> str:
        """The text of some names, up to `closer`."""
        match = _PLAIN_NAMES.match(self.text, self.end) or _NAMES.match(self.text, self.end)
        assert match  # It may be empty.
        self.end = match.end()
        if self._token() != closer:
            raise self._unexpected(f"a name or '{closer}'", "put a name with odd marks in double quotes")
        return match[0]

    def _statement(self, *words: str) -> str:
        """The word that opens the next statement of a block, which must be one of these. Properties are skipped."""
        while (word := self._token().lower()) not in words:
            if word == "property" and (match := _PROPERTY.match(self.text, self.end)):
                self.end = match.end()
            elif word != ";":
                raise self._unexpected(" or ".join(f"'{word}'" for word in words))
        return word

    def _variable(self) -> None:
        offset, error = self.start, self.source.error
        names = _names(self._list("{"), 1)
        if len(names) != 1:
            raise error("a variable needs one name", offset, "put a name with commas in double quotes")
        self._statement("type")
        if not (size := _TYPE.match(self.text, self.end)):
            raise error("expected 'discrete [ N ]' after 'type'", self.start, "only discrete variables are read")
        self.end = size.end()
        self._expect("{")
        states = _names(self._list("}"), int(size[1]))
        if len(states) != int(size[1]):
            cause = f"{names[0]} is declared with {size[1]} states, but lists {len(states)}"
            raise error(cause, size.end(), "put commas between the states, and double quotes around one with a comma")
        self._statement("}")
        self.variables.append((names[0], states, self.source.line(offset)))

    def _probability(self) -> None:
        offset = self.start
        self._expect("(")
        block = _Block(self._list(")"), [], offset)
        self._expect("{")
        while True:
            while row := _PLAIN_ROW.match(self.text, self.end):
                self.end = row.end()
                block.entries.append(_Entry("(", row[1], row[2].replace(",", " ").split(), row.start(1)))
            kind = self._statement("(", "table", "default", "}")
            if kind == "}":
                break
            offset = self.start
            block.entries.append(_Entry(kind, self._list(")") if kind == "(" else "", self._numbers(), offset))
        self.blocks.append(block)

    def _numbers(self) -> list[str]:
        """They end at a semicolon, or where that is left out, before the next statement."""
        if plain := _PLAIN_NUMBERS.match(self.text, self.end):
            self.end = plain.end()
            return plain[0].replace(",", " ").split()
        numbers = []
        while (token := self._token()).lower() not in (";", "}", "(", "table", "default", "property"):
            tick()
            if token in ("", '"', "/*"):
                raise self._unexpected("a probability or ';'")
            numbers.append(token)
        self.end = self.start
        return numbers


def _fill(tables: Tables, source: Source, block: _Block) -> None:
    family = _family(tables, block.heading, source.line(block.offset))
    given, default = _given(tables, source, family, block.entries)
    entries = [given.get(case, default) for case in range(family.cases)]
    if None in entries:
        row = tables.describe(family, entries.index(None))
        raise tables.error(f"there is no row for {row}", family.line, "the rows must cover every case")
    offsets = [entry.offset for entry in entries if entry]
    numbers = list(chain.from_iterable([entry.numbers for entry in entries if entry]))
    tables.fill(family, numbers, lambda case: source.line(offsets[case]))


def _family(tables: Tables, heading: str, line: int) -> Family:
    """Of the readings of a heading, the one with the fewest unknown names is meant."""
    names = heading.replace("|", " ").replace(",", " ").split()
    if not all(map(tables.numbers.__contains__, names)):
        readings = reversed(list(_readings(heading)))
        names = min(readings, key=lambda names: sum(len(name) for name in names if name not in tables.numbers))
    if not names:
        raise tables.error("a heading names a variable, then each of its parents", line)
    return tables.family(names[0], names[1:], line)


def _given(
    tables: Tables, source: Source, family: Family, entries: list[_Entry]
) -> tuple[dict[int, _Entry], _Entry | None]:
    """The entry of each case that has one, and the default."""
    given: dict[int, _Entry] = {}
    usual = _usual_labels(tables, family) if len(entries) == family.cases else {}
    for entry in entries:
        kind, labels, numbers, offset = entry
        if len(numbers) != (needed := family.size * family.cases if kind == "table" else family.size):
            tables.check_count(family, len(numbers), needed, source.line(offset))
        if kind == "table":
            rows = [(case, _Entry(kind, "", numbers[case :: family.cases], offset)) for case in range(family.cases)]
        elif kind == "default":
            rows = [(-1, entry)]
        else:
            rows = [(usual[labels] if labels in usual else _case(tables, family, labels, source.line(offset)), entry)]
        for case, row in rows:
            if (earlier := given.setdefault(case, row)) is not row:
                raise source.error(f"this row overlaps the row at line {source.line(earlier.offset)}", offset)
    return given, given.get(-1)


def _usual_labels(tables: Tables, family: Family) -> dict[str, int]:
    """The case of each row's labels, as most tools write them."""
    states = [tables.variables[parent].states for parent in family.parents]
    if any("," in state for each in states for state in each):
        return {}
    return {labels: case for case, labels in enumerate(map(", ".join, product(*states)))}


def _case(tables: Tables, family: Family, text: str, line: int) -> int:
    tick()
    labels, case = _names(text, len(family.parents)), 0
    if len(labels) != len(family.parents):
        raise tables.error(f"this row needs {len(family.parents)} labels, one for each parent", line)
    for parent, label in zip(family.parents, labels, strict=True):
        case = case * len(tables.variables[parent].states) + tables.state(parent, label, line)
    return case
