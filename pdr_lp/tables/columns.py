"""Which proposition or variable a column names, and from that, the case that a row describes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from pdr_lp.errors import InputError
from pdr_lp.tables import cells
from pdr_lp.tables.cells import CellError

T = TypeVar("T")
Uncertain = tuple[int, Fraction, Fraction]
_REMEMBERED_CELLS = 128
_LISTED = 8


class Case(NamedTuple):
    """Propositions are numbered from 1, and a negative number denies one."""

    certain: tuple[int, ...]
    uncertain: tuple[Uncertain, ...]
    observed: tuple[int, ...]


class _Names(Generic[T]):
    """Finds things by their exact name, and failing that by ever looser spellings of it."""

    def __init__(self, named: Sequence[tuple[str, T]], *spellings: Callable[[str], object]) -> None:
        self._indexes = [(spelling, defaultdict[object, list[T]](list)) for spelling in (cells.exact, *spellings)]
        for spelling, index in self._indexes:
            for name, thing in named:
                if (key := spelling(name)) not in (None, ""):
                    index[key].append(thing)

    def find(self, name: str) -> list[T]:
        return next((found for spelling, index in self._indexes if (found := index.get(spelling(name)))), [])

    def nearest(self, name: str) -> T | None:
        """The thing whose loosest spelling is most like that of `name`, if any is."""
        spelling, index = self._indexes[-1]
        near = get_close_matches(str(spelling(name))[:100], [key for key in index if isinstance(key, str)], 1, 0.8)
        return index[near[0]][0] if near else None


def _heading(column: str) -> str:
    return cells.loose(column).rstrip("?:")


class Proposition:
    def __init__(self, name: str, number: int) -> None:
        self.name = name
        self.number = number

    def read(self, cell: str) -> int | Uncertain | None:
        bounds = cells.bounds(cell)
        if bounds in (cells.YES, cells.NO):
            return self.number if bounds == cells.YES else -self.number
        return bounds and (self.number, *bounds)


class Variable:
    def __init__(self, name: str, states: Sequence[tuple[str, Proposition]]) -> None:
        self.name = name
        self.states = states
        self._states = _Names(states, cells.plain, cells.loose, cells.number)
        # A variable whose states are true and false, as networks write them, is a proposition in all but name.
        truths = {cells.TRUTHS.get(cells.plain(state)): proposition for state, proposition in states}
        self._truths = truths if len(states) == 2 and truths.keys() == {cells.YES, cells.NO} else {}

    def read(self, cell: str) -> int | Uncertain | None:
        found = self._states.find(cell)
        if len(found) > 1:
            raise CellError(f"could mean {' or '.join(state.name for state in found)}")
        if found:
            return found[0].number
        if cells.plain(cell) in cells.UNKNOWN:
            return None
        if not self._truths:
            raise CellError(f"is none of the states {listed(state for state, _ in self.states)}")
        said = self._truths[cells.YES].read(cell)
        return self._truths[cells.NO].number if isinstance(said, int) and said < 0 else said


Subject = Proposition | Variable


class Vocabulary:
    """What a column may name. Each entry is (proposition, variable, state), and the last two may be None."""

    def __init__(self, entries: Iterable[Sequence[Any]]) -> None:
        self.subjects: list[Subject] = []
        variables = defaultdict(list)
        for number, (name, variable, state) in enumerate(entries, 1):
            self.subjects.append(proposition := Proposition(name, number))
            if variable is not None and state is not None:
                variables[variable].append((state, proposition))
        self.subjects[:0] = [Variable(name, states) for name, states in variables.items()]
        names = _Names([(each.name, each) for each in self.subjects], cells.plain, _heading)
        self.find, self.nearest = names.find, names.nearest

    def subject(self, column: str) -> Subject | None:
        found = self.find(column)
        if len(found) > 1:
            choices = " or ".join(subject.name for subject in found)
            raise InputError(f"the column {column!r} could mean {choices}", hint="spell it as the theory does")
        return found[0] if found else None

    def observed(self, columns: Iterable[str]) -> list[Subject]:
        subjects = []
        for column in columns:
            if (subject := self.subject(column)) is None:
                raise InputError(f"the observed column {column!r} names nothing in the theory", hint=self.sample())
            subjects.append(subject)
        return subjects

    def sample(self) -> str:
        return f"the theory has {listed(subject.name for subject in self.subjects) or 'no propositions'}"


class Layout:
    """A header, matched with a theory. `passed` lists the columns that the theory does not know."""

    def __init__(
        self, header: Sequence[str], vocabulary: Vocabulary, observed: Sequence[Subject], added: Sequence[str]
    ) -> None:
        self.columns: dict[Subject, str] = {}
        self.passed: list[str] = []
        self._readers = []
        for position, column in enumerate(header):
            if column in added:
                hint = "rename it, or give the added columns a prefix"
                raise InputError(f"the table already has a column {column!r}, which the answers need", hint=hint)
            subject = vocabulary.subject(column)
            if subject is None:
                self.passed.append(column)
            elif subject in self.columns:
                cause = f"the columns {self.columns[subject]!r} and {column!r} both name {subject.name}"
                raise InputError(cause, hint="remove or rename one of them")
            else:
                self.columns[subject] = column
                self._readers.append(
                    (position, column, subject in observed, lru_cache(_REMEMBERED_CELLS)(subject.read))
                )

    def case(self, row: Sequence[str]) -> Case | str:
        """The case that `row` describes, or all that is wrong with it."""
        certain: list[int] = []
        uncertain: list[Uncertain] = []
        observed: list[int] = []
        faults = []
        for position, column, is_observed, read in self._readers:
            if not (cell := row[position]):
                continue
            try:
                said = read(cell)
                if isinstance(said, int):
                    (observed if is_observed else certain).append(said)
                elif said and is_observed:
                    raise CellError("is uncertain, and an observation must be certain")
                elif said:
                    uncertain.append(said)
            except CellError as error:
                faults.append(f"{column.strip()}: {cell[:40] + '...' * (len(cell) > 40)!r} {error}")
        return "; ".join(faults) or Case(tuple(sorted(certain)), tuple(sorted(uncertain)), tuple(sorted(observed)))


def listed(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:_LISTED]) + (f" and {len(every) - _LISTED} more" if len(every) > _LISTED else "")
