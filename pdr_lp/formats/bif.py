"""Bayes networks in the Bayesian Interchange Format.

    variable Wet { type discrete [ 2 ] { yes, no }; property position = (10, 20); }
    probability ( Wet | Rain ) { (yes) 0.9, 0.1; default 0.2, 0.8; }

Commas and bars count as white space, and comments are as in C. A `table` lists its numbers in the counting order of
the variables in the heading: the block's own variable changes slowest, and the last parent fastest.
"""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.formulas import literals
from pdr_lp.bayes.network import LONGEST_ODDS, Builder, Network, Place, Row, Table, Variable
from pdr_lp.budget import tick
from pdr_lp.errors import InputError
from pdr_lp.text import read_text

_DEFAULT = -1  # The default entry's place among the numbers of the cases.
_GAP = r"(?:[\s,|]++|//[^\n]*+|/\*.*?\*/)*+"
_WORD = r'(?:[^\s,|;{}()"/]++|/(?![/*]))++'
_TOKEN = re.compile(rf'{_GAP}({_WORD}|"[^"\n]*+"|/\*|.|\Z)', re.DOTALL)
_TYPE = re.compile(rf"{_GAP}discrete{_GAP}\[{_GAP}([0-9]{{1,9}}){_GAP}\]", re.DOTALL | re.IGNORECASE)
_PROPERTY = re.compile(r'(?:"[^"\n]*+"|[^;\n]|\n(?![ \t]*+(?:[}(]|(?:table|default|type)\s)))*+;')
_NUMBER = re.compile(r"[-+]?(?=\.?[0-9])[0-9]{0,20}+(?:\.[0-9]{0,400}+)?+(?:[eE][-+]?[0-9]{1,3})?")
_PLAIN_ROW = re.compile(r'\s*+\(([^()|;{}"/]*+)\)((?:[\s,]*+[01](?:\.[0-9]{1,200}+)?+(?![^\s,;]))++)\s*+;')
_PLAIN_NAMES = re.compile(r'([^()|;{}"/]*+)([)}])')


class _Entry(NamedTuple):
    """`labels` are the parents' states, or the word "table" or "default"."""

    labels: list[str] | str
    numbers: list[str]
    offset: int


class _Block(NamedTuple):
    names: list[str]
    entries: list[_Entry]
    offset: int


def read_network(text: str, file: str | None = None) -> Network:
    """The network that `text` describes, with its variables in the order of their declarations."""
    if '"' not in text:
        text = text.replace("\u201c", '"').replace("\u201d", '"')
    return _Tables(_Parser(text, file)).network()


def load(path: str | os.PathLike[str]) -> Network:
    return read_network(read_text(path), os.fspath(path))


def facts(path: str | os.PathLike[str]) -> Iterator[tuple[int, str]]:
    """The network of a file as variable/2 and cpt/2 facts, each with the line that it comes from."""
    return to_facts(load(path))


def to_facts(network: Network) -> Iterator[tuple[int, str]]:
    atoms = [""]
    for name, states, _, line in network.variables:
        yield line or 1, f"variable({_quoted(name)}, [{', '.join(map(_quoted, states))}])."
        atoms += [f"{_quoted(name)} = {_quoted(state)}" for state in states]
    for row in network.rows():
        parents = [atoms[atom] for atom in literals(row.condition)]
        condition = f" | ({', '.join(parents)})" if len(parents) > 1 else "".join(f" | {atom}" for atom in parents)
        yield row.line or 1, f"cpt({atoms[row.head]}{condition}, {_written(row.lower)})."


def _quoted(name: str) -> str:
    """Always in quotes, so that no name is read as a number, a variable or an operator."""
    escaped = (f"\\{c}" if c in "\\'" else c if c.isprintable() else f"\\x{ord(c):x}\\" for c in name)
    return f"'{''.join(escaped)}'"


def _written(number: Fraction) -> str:
    decimal = Context(prec=250).divide(Decimal(number.numerator), Decimal(number.denominator))
    return f"{decimal:f}" if decimal == number else str(number)


class _Parser:
    """The variables and the probability blocks of a text. Places are kept as offsets until a line is needed."""

    def __init__(self, text: str, file: str | None) -> None:
        self.text, self.file = text, file
        self.start = self.end = 0
        self.variables: list[Variable] = []
        self.blocks: list[_Block] = []
        while word := self._token().lower():
            tick()
            if word == "network":
                self._names("{")
                self._statement("}")
            elif word == "variable":
                self._variable()
            elif word == "probability":
                self._probability()
            elif word != ";":
                raise self._unexpected("network, variable or probability")
        if not self.variables:
            raise InputError("there is no variable in this BIF text", file, 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *[match.end() for match in re.finditer("\n", self.text)]]

    def place(self, offset: int) -> Place:
        return self.file, bisect_right(self._line_starts, offset)

    def error(self, cause: str, offset: int, hint: str | None = None) -> InputError:
        return InputError(cause, *self.place(offset), hint=hint)

    def _unexpected(self, wanted: str, hint: str | None = None) -> InputError:
        token = self.text[self.start : self.end]
        unfinished = {
            "": "the end of the file",
            '"': "a quote that is not closed",
            "/*": "a comment that is not closed",
        }
        offset = self.start if token else len(self.text.rstrip())
        return self.error(f"expected {wanted}, but found {unfinished.get(token, repr(token[:40]))}", offset, hint)

    def _token(self) -> str:
        match = _TOKEN.match(self.text, self.end)
        assert match  # The last two alternatives match anywhere.
        self.start, self.end = match.span(1)
        return match[1]

    def _expect(self, mark: str) -> None:
        if self._token() != mark:
            raise self._unexpected(f"'{mark}'")

    def _names(self, closer: str) -> list[str]:
        if (plain := _PLAIN_NAMES.match(self.text, self.end)) and plain[2] == closer:
            self.end = plain.end()
            return plain[1].replace(",", " ").split()
        names = []
        while (token := self._token()) != closer:
            if token in ("", ";", "{", "}", "(", ")", '"', "/*"):
                raise self._unexpected(f"a name or '{closer}'", "put a name with brackets or spaces in double quotes")
            names.append(token.strip('"'))
        return names

    def _statement(self, *words: str) -> str:
        """The word that opens the next statement of a block, which must be one of these. Properties are skipped."""
        while (word := self._token().lower()) not in words:
            if word == "property":
                if not (match := _PROPERTY.match(self.text, self.end)):
                    raise self.error("this property does not end with ';'", self.start)
                self.end = match.end()
            elif word != ";":
                raise self._unexpected(" or ".join(f"'{word}'" for word in words))
        return word

    def _variable(self) -> None:
        offset = self.start
        names = self._names("{")
        if len(names) != 1:
            raise self.error("a variable needs one name", offset, "put a name with spaces in double quotes")
        self._statement("type")
        if not (size := _TYPE.match(self.text, self.end)):
            raise self.error("expected 'discrete [ N ]' after 'type'", self.start, "only discrete variables are read")
        self.end = size.end()
        self._expect("{")
        states = self._names("}")
        if not states or len(states) != int(size[1]):
            cause = f"{names[0]} is declared with {size[1]} states, but lists {len(states)}"
            raise self.error(cause, size.end(), "put a state with spaces in double quotes")
        if len(set(states)) < len(states):
            raise self.error(f"{names[0]} lists a state twice", size.end())
        self._statement("}")
        self.variables.append(Variable(names[0], states, *self.place(offset)))

    def _probability(self) -> None:
        offset = self.start
        self._expect("(")
        block = _Block(self._names(")"), [], offset)
        self._expect("{")
        while True:
            while row := _PLAIN_ROW.match(self.text, self.end):
                self.end = row.end()
                labels, numbers = row[1].replace(",", " ").split(), row[2].replace(",", " ").split()
                block.entries.append(_Entry(labels, numbers, row.start(1)))
            word = self._statement("(", "table", "default", "}")
            if word == "}":
                break
            offset = self.start
            block.entries.append(_Entry(self._names(")") if word == "(" else word, self._numbers(), offset))
        self.blocks.append(block)

    def _numbers(self) -> list[str]:
        numbers = []
        while (token := self._token()) != ";":
            tick()
            if not _NUMBER.fullmatch(token):
                raise self._unexpected("a probability or ';'")
            if not 1 / LONGEST_ODDS <= float(token) < 2 and (number := Decimal(token)):
                fault = "negative" if number < 0 else "above 1" if number > 1 else "below 1e-300, but not 0"
                raise self.error(f"the probability {token} is {fault}", self.start)
            numbers.append(token.lstrip("+-"))
        return numbers


class _Tables:
    """Matches the entries of each block with the cases of its table."""

    def __init__(self, parser: _Parser) -> None:
        self.parser = parser
        self.builder = Builder(parser.variables)
        self.numbers: dict[str, int] = {}
        self.cases: dict[int, list[_Entry]] = {}
        for number, (name, _, file, line) in enumerate(parser.variables):
            if self.numbers.setdefault(name, number) != number:
                raise InputError(f"the variable {name} is declared twice", file, line)

    def network(self) -> Network:
        for block in self.parser.blocks:
            tick()
            self._add(block)
        return self.builder.finish(self._rows)

    def _unknown(self, cause: str, name: str, known: Sequence[str], offset: int) -> InputError:
        near = get_close_matches(name, known) or known[:10]
        return self.parser.error(cause, offset, f"the nearest known are {', '.join(near)}")

    def _add(self, block: _Block) -> None:
        for name in block.names:
            if name not in self.numbers:
                raise self._unknown(f"the variable {name} is not declared", name, list(self.numbers), block.offset)
        if not block.names or len(set(block.names[1:])) < len(block.names) - 1:
            raise self.parser.error("a heading names a variable, then each of its parents once", block.offset)
        variable, parents = self.numbers[block.names[0]], tuple([self.numbers[name] for name in block.names[1:]])
        if variable in self.cases:
            raise self.parser.error(f"{block.names[0]} has a second probability block", block.offset)
        place = self.parser.place(block.offset)
        shape = self.builder.reserve(variable, parents, place)
        cases = self.cases[variable] = self._cases(block, variable, parents)
        numbers = map(float, chain.from_iterable([entry.numbers for entry in cases]))
        values = np.fromiter(numbers, float).reshape(len(cases), -1)
        totals = values.sum(1)
        self.builder.check_totals(variable, parents, totals, lambda case: self.parser.place(cases[case].offset))
        self.builder.tables[variable] = Table(parents, (values / totals[:, None]).reshape(shape), place)

    def _cases(self, block: _Block, variable: int, parents: tuple[int, ...]) -> list[_Entry]:
        """The entry for each case. One that is missing holds NaN."""
        size, error = self.builder.sizes[variable], self.parser.error
        strides: list[dict[str, int]] = []
        count = 1
        for parent in reversed(parents):
            strides.insert(0, {name: count * state for state, name in enumerate(self.builder.variables[parent].states)})
            count *= self.builder.sizes[parent]
        given: dict[int, _Entry] = {}
        for entry in block.entries:
            labels, numbers, offset = entry
            needed = size * count if labels == "table" else size
            if len(numbers) != needed:
                raise error(f"{block.names[0]} needs {needed} probabilities here, not {len(numbers)}", offset)
            if labels == "table":
                rows = [(case, _Entry(labels, numbers[case::count], offset)) for case in range(count)]
            elif labels == "default":
                rows = [(_DEFAULT, entry)]
            else:
                try:
                    rows = [(sum([stride[label] for stride, label in zip(strides, labels, strict=True)]), entry)]
                except (KeyError, ValueError):
                    raise self._mislabelled(entry, parents) from None
            for case, row in rows:
                if (earlier := given.setdefault(case, row)) is not row:
                    raise error(f"this row overlaps the row at line {self.parser.place(earlier.offset)[1]}", offset)
        default = given.get(_DEFAULT) or _Entry("default", ["nan"] * size, block.offset)
        return [given.get(case, default) for case in range(count)]

    def _mislabelled(self, entry: _Entry, parents: tuple[int, ...]) -> InputError:
        if len(entry.labels) == len(parents):
            for label, parent in zip(entry.labels, parents, strict=True):
                name, states, _, _ = self.builder.variables[parent]
                if label not in states:
                    return self._unknown(f"{label} is not a state of {name}", label, states, entry.offset)
        return self.parser.error(f"this row needs {len(parents)} labels, one for each parent", entry.offset)

    def _rows(self) -> Iterator[Row]:
        first, exact = self.builder.first_atom, lru_cache(4096)(Fraction)
        for variable, table in self.builder.tables.items():
            conditions = product(*[range(first[parent], first[parent + 1]) for parent in table.parents])
            for atoms, entry in zip(conditions, self.cases[variable], strict=True):
                tick()
                numbers = [exact(number) for number in entry.numbers]
                if max(numbers) > 1:  # Rounding can do this, but no cpt fact may say it.
                    numbers = [number / sum(numbers) for number in numbers]
                condition, place = ("and", list(atoms)) if atoms else "true", self.parser.place(entry.offset)
                for head, number in enumerate(numbers, first[variable]):
                    yield Row(head, condition, number, number, *place)
