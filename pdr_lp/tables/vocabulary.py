"""Everything in a theory that a column can name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from pdr_lp import _prolog
from pdr_lp.errors import InputError
from pdr_lp.tables import cells, units
from pdr_lp.tables.names import Names, listed
from pdr_lp.tables.ranges import ABOVE, BELOW, END, START, Cut, Range
from pdr_lp.tables.subjects import NumericVariable, Proposition, Subject, Variable, can_read
from pdr_lp.theory import Theory

_SIDES = {">=": [BELOW], "<": [BELOW], ">": [ABOVE], "=<": [ABOVE], "=:=": [BELOW, ABOVE]}
_MOST_VOCABULARIES = 16

_vocabularies: WeakKeyDictionary[Theory, dict[tuple[Entry, ...], Vocabulary]] = WeakKeyDictionary()


class Entry(NamedTuple):
    """A proposition, as `prolog/pdr/api/table.pl` describes it. It may be a `state`, or compare with a `threshold`."""

    name: str
    text: str
    variable: str
    variable_name: str
    state: str | None
    operator: str | None
    threshold: Fraction | int | None


class Vocabulary:
    """Propositions are numbered from 1 in the order of their entries, and then come the numeric variables' pieces."""

    def __init__(self, entries: Sequence[Entry], numeric: Sequence[Any], aliases: Sequence[Sequence[str]]) -> None:
        self._declarations = numeric, aliases
        self._entries = dict.fromkeys(entries)
        self._aliases = defaultdict[str, list[str]](list)
        for target, spelling in aliases:
            self._aliases[target].append(spelling)
        self.propositions = [Proposition(*entry[:3], number) for number, entry in enumerate(entries, 1)]
        self.numbered: list[Proposition | NumericVariable] = [*self.propositions]
        variables = self._variables()
        self.variables = {name: each for each in variables for name in (each.name, each.text)}
        measures = [*self._numeric_variables(numeric)]
        self.numeric_variables = {name: each for each in measures for name in (each.name, each.text)}
        self.subjects: list[Subject] = [*measures, *variables, *self.propositions]

    def _numeric_variables(self, declared: Sequence[Any]) -> Iterable[NumericVariable]:
        cuts = defaultdict[str, list[Cut]](list)
        for entry in self._entries:
            if entry.operator is not None and entry.threshold is not None:
                cuts[entry.variable] += [Cut(Fraction(entry.threshold), side) for side in _SIDES[entry.operator]]
        for name, text, kind, ends, unit in declared:
            limits = Range(Cut(Fraction(ends[0]), BELOW), Cut(Fraction(ends[1]), ABOVE)) if ends else Range(START, END)
            variable = NumericVariable(name, text, kind == "integer", limits, unit, len(self.numbered) + 1, cuts[text])
            self.numbered += [variable] * len(variable.pieces)
            yield variable

    def _variables(self) -> list[Variable]:
        states = defaultdict[tuple[str, str], dict[Proposition, list[str]]](dict)
        for entry, proposition in zip(self._entries, self.propositions, strict=True):
            if entry.state is not None:
                states[entry.variable_name, entry.variable][proposition] = [
                    entry.state,
                    *self._aliases.pop(entry.text, []),
                ]
        return [Variable(name, text, spellings) for (name, text), spellings in states.items()]

    @cached_property
    def _names(self) -> Names[Subject]:
        named = [(name, each) for each in self.subjects for name in (each.name, *self._aliases.get(each.text, ()))]
        return Names(named, cells.plain, heading)

    def find(self, column: str) -> list[Subject]:
        """What a header may name. Brackets at its end may hold a number's unit, or list the cells, as in `(Y/N)`."""
        if found := self._names.find(column):
            return found
        name, bracketed = units.split_header(column)
        if bracketed is None:
            return []
        choices = bracketed.replace(",", "/").split("/")
        return [
            subject
            for subject in self._names.find(name)
            if isinstance(subject, NumericVariable) or (len(choices) > 1 and can_read(subject, choices))
        ]

    def nearest(self, column: str) -> Subject | None:
        """What a header that names nothing may have been meant to name."""
        first_word = next(iter(column.replace("_", " ").split()), "")
        numeric = (each for each in self._names.find(first_word) if isinstance(each, NumericVariable))
        return self._names.nearest(units.split_header(column)[0]) or self._names.nearest(column) or next(numeric, None)

    def subject(self, column: str) -> Subject | None:
        found = self.find(column)
        if len(found) > 1:
            choices = " or ".join(subject.name for subject in found)
            raise InputError(f"the column {column!r} could mean {choices}", hint="spell it as the theory does")
        return found[0] if found else None

    def named(self, role: str, columns: Iterable[str]) -> dict[Subject, str]:
        """The subjects of the `columns` that an option gives a `role`."""
        subjects = {}
        for column in columns:
            if (subject := self.subject(column)) is None:
                raise InputError(f"the {role} column {column!r} names nothing in the theory", hint=self.sample())
            subjects[subject] = column
        return subjects

    def literal(self, number: int) -> str:
        """The text of a proposition, or of its denial."""
        text = self.propositions[abs(number) - 1].text
        return text if number > 0 else f"\\+ ({text})"

    def numeric(self, piece: int) -> NumericVariable:
        variable = self.numbered[piece - 1]
        assert isinstance(variable, NumericVariable)
        return variable

    def sample(self) -> str:
        return f"the theory has {listed(subject.name for subject in self.subjects) or 'no propositions'}"


def vocabulary_of(theory: Theory, mentioned: Iterable[Entry] = ()) -> Vocabulary:
    """That of `theory`, and of the propositions that only its questions have `mentioned`."""
    known = _vocabularies.setdefault(theory, {})
    if (own := known.get(())) is None:
        entries, numeric, aliases = request("table_vocabulary", theory)
        own = known[()] = Vocabulary([Entry(*entry) for entry in entries], numeric, aliases)
    extra = tuple(dict.fromkeys(entry for entry in mentioned if entry not in own._entries))
    found = known.get(extra) or Vocabulary([*own._entries, *extra], *own._declarations)
    if len(known) < _MOST_VOCABULARIES:
        known[extra] = found
    return found


def request(name: str, theory: Theory, *arguments: object) -> Any:
    """Ask `prolog/pdr/api/table.pl` about `theory`."""
    return _prolog.request(name, theory._handle, *arguments, module="api/table")


def heading(column: str) -> str:
    return cells.loose(column).rstrip("?:")
