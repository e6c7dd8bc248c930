"""A table that has been read once, and can be counted many times. Its rows are kept as codes, in a spool."""

from __future__ import annotations

import operator
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from pdr_lp.budget import tick
from pdr_lp.errors import InputError
from pdr_lp.tables.columns import Layout
from pdr_lp.tables.data.coding import Coder, Codes
from pdr_lp.tables.data.formulas import LEAVES, Formula, Leaf, Rows, combined, rows_where, union
from pdr_lp.tables.data.intervals import Count
from pdr_lp.tables.data.rules import Measure
from pdr_lp.tables.data.sources import Slab, Source
from pdr_lp.tables.data.spool import Spool
from pdr_lp.tables.subjects import NumericVariable, Proposition, Reading, Spanning, Variable
from pdr_lp.tables.vocabulary import Vocabulary

T = TypeVar("T")
_COMPARISONS = {">=": operator.ge, ">": operator.gt, "=<": operator.le, "<": operator.lt, "=:=": operator.eq}


class Observer(Protocol):
    def observe(self, slab: Slab, sample: Sample) -> dict[int, Any]:
        """More to keep of each column, as `Block.extra`."""


class Sample:
    """`coders` has the columns that the theory names, by position."""

    def __init__(
        self, rows: Any, vocabulary: Vocabulary, ignore: Collection[str] = (), observer: Observer | None = None
    ) -> None:
        self.source, self.vocabulary, self._ignore = Source(rows, vocabulary), vocabulary, ignore
        self.coders: dict[int, Coder] = {}
        self.columns_of = defaultdict[str, list[int]](list)
        self.size = 0
        self.codes_for = cache(self._find_codes)
        self._spool, self._sizes = Spool(), list[int]()
        self._tickets = defaultdict[Hashable, "array[int]"](lambda: array("q"))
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
        slab, number = slab._replace(column=cache(slab.column)), len(self._sizes)
        kept: dict[Hashable, Any] = {"places": slab.places.astype(np.min_scalar_type(slab.places.max()))}
        kept |= {("codes", at): coder.codes(slab.column(at), slab.places) for at, coder in self.coders.items()}
        kept |= {("extra", at): extra for at, extra in (observer.observe(slab, self) if observer else {}).items()}
        for key, value in kept.items():
            self.remembered(key, number, lambda: value)  # noqa: B023, as it is called at once
        self._sizes.append(len(slab.places))
        self.size += len(slab.places)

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
        for number, size in enumerate(self._sizes):
            tick()
            yield Block(self, number, size)

    def remembered(self, key: Hashable, number: int, make: Callable[[], T]) -> T:
        """What `make` gave when it was first asked about `key` in the block with this number."""
        tickets = self._tickets[key]
        tickets.extend([-1] * (number + 1 - len(tickets)))
        if tickets[number] >= 0:
            known: T = self._spool.get(tickets[number])
            return known
        tickets[number] = self._spool.put(made := make())
        return made

    def counts(self, measures: Sequence[Measure]) -> list[Count]:
        totals = np.zeros((len(measures), 3), np.int64)
        for block in self.blocks() if measures else ():
            totals += [block.count(measure) for measure in measures]
        return [Count(*each) for each in totals.tolist()]

    def _states(self, leaf: Leaf) -> tuple[set[int], set[int]]:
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

    def _find_codes(self, leaf: Leaf) -> list[list[list[tuple[int, NDArray[np.bool_]]]]]:
        """For its truth and its falsity, the ways to allow it. A way has the codes that allow it in each column."""
        positions, (yes, states) = self.columns_of.get(leaf[1], []), self._states(leaf)
        # With a column for each state, all must allow the same one.
        sides = [[side] if len(positions) < 2 else [{each} for each in side] for side in (yes, states - yes)]

        def allowing(position: int, wanted: set[int]) -> tuple[int, NDArray[np.bool_]]:
            return position, np.array([_allows(each, wanted, states) for each in self.coders[position].readings])

        return [[[allowing(at, wanted) for at in positions] for wanted in side if wanted] for side in sides]


class Block:
    """Some rows of a sample."""

    def __init__(self, sample: Sample, number: int, size: int) -> None:
        self.size = size
        self.every: Rows = (1 << size) - 1
        self._sample, self._number = sample, number
        self._known: dict[Hashable, Any] = {}

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make` is called once for these rows, however often the sample is gone through."""
        if key not in self._known:
            self._known[key] = self._sample.remembered(key, self._number, make)
        known: T = self._known[key]
        return known

    @property
    def places(self) -> NDArray[Any]:
        """They need not be in order."""
        return self.remembered("places", lambda: np.zeros(0))

    def codes(self, position: int) -> Codes:
        """Mappings that lack a key have an empty cell."""
        return self.remembered(("codes", position), lambda: np.zeros(self.size, np.uint8))

    def extra(self, position: int) -> Any:
        return self.remembered(("extra", position), lambda: None)

    def count(self, measure: Measure) -> Count:
        known = self.deciding(measure.needed)
        holds, fails = self.truth(measure.condition)
        cases = holds & known
        lost = 0 if known == self.every else (self.every ^ (known | fails)).bit_count()
        return Count((cases & self.truth(measure.head)[0]).bit_count(), cases.bit_count(), lost)

    def deciding(self, needed: frozenset[Leaf]) -> Rows:
        if needed not in self._known:
            self._known[needed] = combined("and", [union(self.truth(leaf)) for leaf in needed], self.every)
        rows: Rows = self._known[needed]
        return rows

    def holding(self, formula: Formula) -> Rows:
        return self.truth(formula)[0]

    def truth(self, formula: Formula) -> tuple[Rows, Rows]:
        """The rows where `formula` is known to hold, and those where it is known to fail."""
        if isinstance(formula, str):
            return (self.every, 0) if formula == "true" else (0, self.every)
        connective = formula[0]
        if connective in LEAVES:
            return self._known.get(formula) or self.remembered(formula, lambda: self._leaf(formula))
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
        can_hold, can_fail = (
            union(combined("and", [self._having(*column) for column in way], self.every) for way in ways)
            for ways in self._sample.codes_for(leaf)
        )
        return can_hold & ~can_fail, can_fail & ~can_hold

    def _having(self, position: int, wanted: NDArray[np.bool_]) -> Rows:
        """A few comparisons are quicker than looking each code up."""
        codes, is_most = self.codes(position), 2 * wanted.sum() > len(wanted)
        fewer = np.flatnonzero(wanted != is_most).tolist()
        if len(fewer) > 8:
            return rows_where(wanted.take(codes))
        found = union(rows_where(codes == code) for code in fewer)
        return self.every ^ found if is_most else found


def _allows(reading: Reading, wanted: set[int], states: set[int]) -> bool:
    if isinstance(reading, Spanning):
        return not wanted.isdisjoint(reading.pieces)
    if not isinstance(reading, int):
        return bool(wanted)
    return reading in wanted if reading in states else len(wanted) > (-reading in wanted)
