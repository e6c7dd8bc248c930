"""A table that has been read once, and can be counted many times.

Its rows are kept as codes, in a temporary file without a name once they outgrow a few megabytes.
"""

from __future__ import annotations

import operator
import pickle
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from tempfile import SpooledTemporaryFile
from typing import Any, Generic, Protocol, TypeVar
from weakref import finalize

import numpy as np
from numpy.typing import NDArray

from pdr_lp.budget import tick
from pdr_lp.errors import InputError, PdrError
from pdr_lp.tables.columns import Layout
from pdr_lp.tables.data.coding import Coder, Codes
from pdr_lp.tables.data.formulas import LEAVES, Formula, Leaf, Rows, combined, rows_where, union
from pdr_lp.tables.data.intervals import Count
from pdr_lp.tables.data.rules import Measure
from pdr_lp.tables.data.sources import Slab, Source
from pdr_lp.tables.subjects import NumericVariable, Proposition, Reading, Spanning, Variable
from pdr_lp.tables.vocabulary import Vocabulary

T = TypeVar("T")
_IN_MEMORY = 1 << 22
_COMPARISONS = {">=": operator.ge, ">": operator.gt, "=<": operator.le, "<": operator.lt, "=:=": operator.eq}


class Spool(Generic[T]):
    """A list that does not take more memory as it grows."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._starts = [0]
        finalize(self, self._file.close)

    def append(self, item: T) -> None:
        try:
            self._file.seek(self._starts[-1])
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        except OSError as error:
            cause = f"cannot keep the rows in a temporary file: {(error.strerror or str(error)).lower()}"
            raise PdrError(cause, hint="set TMPDIR to a folder with room") from None
        self._starts.append(self._file.tell())

    def __iter__(self) -> Iterator[T]:
        for start in self._starts[:-1]:
            tick()
            self._file.seek(start)
            yield pickle.load(self._file)


class Observer(Protocol):
    def observe(self, slab: Slab, sample: Sample) -> dict[int, Any]:
        """More to keep of each column, as `Block.extras`."""


class Sample:
    """`coders` has the columns that the theory names, by position."""

    def __init__(
        self, rows: Any, vocabulary: Vocabulary, ignore: Collection[str] = (), observer: Observer | None = None
    ) -> None:
        self.source, self.vocabulary, self._ignore = Source(rows, vocabulary), vocabulary, ignore
        self.coders: dict[int, Coder] = {}
        self.columns_of = defaultdict[str, list[int]](list)
        self.size = 0
        self._spool = Spool[tuple[NDArray[Any], dict[int, Codes], dict[int, Any]]]()
        self._propositions = {each.text: each for each in vocabulary.propositions}
        self._lay_out()
        for slab in self.source.slabs:
            tick(f"reading {self.source.unit} {slab.places[0]:,}")
            if len(self.source.header) > self._width:
                self._lay_out()
            self._keep(slab, observer)
        self.notes = [*self.source.notes, *self._notes()]

    def _lay_out(self) -> None:
        source, self._width = self.source, len(self.source.header)
        try:
            self.layout = Layout(source.header, self.vocabulary, self._ignore, source.marks)
            self._unit_notes = [note for each in self.layout.columns.values() if (note := each.assumed_unit())]
        except InputError as error:
            raise InputError(error.cause, source.name, source.line, hint=error.hint) from None
        for column in self.layout.columns.values():
            if column.position not in self.coders:
                self.coders[column.position] = Coder(column)
                self.columns_of[column.subject.variable].append(column.position)

    def _keep(self, slab: Slab, observer: Observer | None) -> None:
        if observer:  # it reads some columns again
            columns = {position: slab.column(position) for position in self.coders}
            slab = Slab(slab.places, lambda at, read=slab.column: columns.get(at) or read(at))  # type: ignore[misc]
        codes = {position: coder.codes(slab.column(position), slab.places) for position, coder in self.coders.items()}
        places = slab.places.astype(np.min_scalar_type(slab.places.max()))
        self._spool.append((places, codes, observer.observe(slab, self) if observer else {}))
        self.size += len(places)

    def _notes(self) -> Iterator[str]:
        source = self.source
        if source.header and self.layout.unmatched:
            raise InputError(f"the table has no column {self.layout.unmatched[0]!r} to ignore", source.name)
        if source.header and not self.coders:
            cause = "no column names a proposition or variable of the theory"
            raise InputError(cause, source.name, source.line, hint=self.vocabulary.sample())
        near = (f"{name!r} (did you mean {subject.name}?)" for name, subject in self.layout.passed if subject)
        yield from (f"the theory does not name the column {each}" for each in near)
        yield from self._unit_notes
        for coder in self.coders.values():
            if fault := coder.fault():
                cause, advice = fault
                if coder.is_spoilt:
                    if source.name is None:
                        raise InputError(f"row {coder.first_unread}: {cause}", hint=advice)
                    raise InputError(cause, source.name, coder.first_unread, hint=advice)
                yield f"{cause} ({source.unit} {coder.first_unread}); such cells count as empty"
            if count := coder.uncertain:
                yield f"the column {coder.column.name!r} has {count:,} uncertain cells, which count as empty"

    def lacking(self, needed: Iterable[Leaf]) -> list[str]:
        """The variables that have no column. Without a single mapping there is no header to lack them."""
        return sorted({leaf[1] for leaf in needed if self.source.header and leaf[1] not in self.columns_of})

    def blocks(self) -> Iterator[Block]:
        return (Block(self, *stored) for stored in self._spool)

    def counts(self, measures: Sequence[Measure]) -> list[Count]:
        totals = np.zeros((len(measures), 3), np.int64)
        for block in self.blocks() if measures else ():
            totals += [block.count(measure) for measure in measures]
        return [Count(*each) for each in totals.tolist()]

    def states(self, leaf: Leaf) -> tuple[set[int], set[int]]:
        """The numbers, as in `subjects`, of the values of the leaf's variable for which it holds, and of all."""
        if leaf[0] == "compare":
            numeric = next(each for each in self.vocabulary.subjects if each.text == leaf[1])
            assert isinstance(numeric, NumericVariable)
            values = {n: numeric.example(piece).low.value for n, piece in enumerate(numeric.pieces, numeric.first)}
            return {n for n, value in values.items() if _COMPARISONS[leaf[2]](value, leaf[3])}, {*values}
        number = self._propositions[leaf[2]].number
        variable: Variable | None = self.vocabulary.variables.get(leaf[1]) if leaf[1] != leaf[2] else None
        states: Iterable[Proposition] = variable.states if variable else ()
        return {number}, {state.number for state in states} or {number, -number}


class Block:
    """Some rows of a sample. Its `places` need not be in order."""

    def __init__(self, sample: Sample, places: NDArray[Any], codes: dict[int, Codes], extras: dict[int, Any]) -> None:
        self.places, self.codes, self.extras = places, codes, extras
        self.size = len(places)
        self.every: Rows = (1 << self.size) - 1
        self._sample = sample
        self._leaves: dict[Leaf, tuple[Rows, Rows]] = {}
        self._deciding: dict[frozenset[Leaf], Rows] = {}

    def count(self, measure: Measure) -> Count:
        known = self.deciding(measure.needed)
        holds, fails = self.truth(measure.condition)
        cases = holds & known
        lost = 0 if known == self.every else (self.every ^ (known | fails)).bit_count()
        return Count((cases & self.truth(measure.head)[0]).bit_count(), cases.bit_count(), lost)

    def deciding(self, needed: frozenset[Leaf]) -> Rows:
        if needed not in self._deciding:
            self._deciding[needed] = combined("and", [union(self.truth(leaf)) for leaf in needed], self.every)
        return self._deciding[needed]

    def holding(self, formula: Formula) -> Rows:
        return self.truth(formula)[0]

    def truth(self, formula: Formula) -> tuple[Rows, Rows]:
        """The rows where `formula` is known to hold, and those where it is known to fail."""
        if isinstance(formula, str):
            return (self.every, 0) if formula == "true" else (0, self.every)
        connective = formula[0]
        if connective in LEAVES:
            return self._leaves.get(formula) or self._leaves.setdefault(formula, self._leaf(formula))
        parts = [self.truth(part) for part in formula[1:]]
        holds, fails = [each for each, _ in parts], [each for _, each in parts]
        if connective == "not":
            return fails[0], holds[0]
        if connective == "and":
            return combined("and", holds, self.every), union(fails)
        if connective == "or":
            return union(holds), combined("and", fails, self.every)
        known = combined("and", [*map(union, parts)], self.every)
        found = combined(connective, holds, self.every) & known
        return found, known ^ found

    def _leaf(self, leaf: Leaf) -> tuple[Rows, Rows]:
        positions = [each for each in self._sample.columns_of.get(leaf[1], ()) if each in self.codes]
        if not positions:
            return 0, 0
        yes, states = self._sample.states(leaf)
        sides = yes, states - yes
        if len(positions) == 1:
            can_hold, can_fail = (self._allowing(positions[0], side, states) for side in sides)
        else:  # a column for each state
            can_hold, can_fail = (
                union(
                    combined("and", [self._allowing(at, {each}, states) for at in positions], self.every)
                    for each in side
                )
                for side in sides
            )
        return can_hold & ~can_fail, can_fail & ~can_hold

    def _allowing(self, position: int, wanted: set[int], states: set[int]) -> Rows:
        """The rows whose cell allows one of the `wanted` values."""
        allows = np.array([_allows(each, wanted, states) for each in self._sample.coders[position].readings])
        codes, is_most = self.codes[position], 2 * allows.sum() > len(allows)
        fewer = np.flatnonzero(allows != is_most).tolist()
        if len(fewer) > 8:
            return rows_where(allows.take(codes))
        found = union(rows_where(codes == code) for code in fewer)
        return self.every ^ found if is_most else found


def _allows(reading: Reading, wanted: set[int], states: set[int]) -> bool:
    if isinstance(reading, Spanning):
        return not wanted.isdisjoint(reading.pieces)
    if not isinstance(reading, int):
        return bool(wanted)
    return reading in wanted if reading in states else len(wanted) > (-reading in wanted)
