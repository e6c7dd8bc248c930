"""From a row to the case that it describes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from pdr_lp.errors import LimitExceeded
from pdr_lp.tables.cells import CellError
from pdr_lp.tables.columns import Column, Layout
from pdr_lp.tables.subjects import Spanning, Subject, Uncertain

MOST_COMBINATIONS = 10_000


class Case(NamedTuple):
    """It is numbers only, so rows that the theory cannot tell apart are equal. See `subjects` for the numbering.

    `observed` goes into each question's condition. Each of `ranges` says whether it does too.
    """

    certain: tuple[int, ...]
    uncertain: tuple[Uncertain, ...]
    observed: tuple[int, ...]
    ranges: tuple[tuple[Spanning, bool], ...] = ()

    def without(self, numbers: Collection[int]) -> Case:
        return Case(
            tuple(number for number in self.certain if abs(number) not in numbers),
            tuple(each for each in self.uncertain if each.number not in numbers),
            tuple(number for number in self.observed if abs(number) not in numbers),
            tuple(each for each in self.ranges if each[0].pieces[0] not in numbers),
        )

    def alternatives(self) -> Iterator[Case]:
        """This case with each way of taking one piece of each of its ranges."""
        for pieces in combinations([spanning for spanning, _ in self.ranges]):
            certain, observed = [*self.certain], [*self.observed]
            for piece, (_, is_observed) in zip(pieces, self.ranges, strict=True):
                (observed if is_observed else certain).append(piece)
            yield Case(tuple(sorted(certain)), self.uncertain, tuple(sorted(observed)))


class BadRow(NamedTuple):
    """Why a row describes no case, and the `cells` that could not be read."""

    reason: str
    cells: Sequence[tuple[Column, str]] = ()


class CaseReader:
    """Reads rows with the header of `layout`. `outcomes` has the labels of the questions about each variable.

    The column of such a variable is no evidence for them, and is not read at all if it is one of the `unread`.
    """

    def __init__(
        self,
        layout: Layout,
        outcomes: Mapping[str, Sequence[str]],
        unread: Collection[str],
        observed: Collection[Subject] = (),
        remedy: str = "name it with --evidence (evidence= in Python)",
    ) -> None:
        self.layout = layout
        self.columns = [column for column in layout.columns.values() if column.subject.variable not in unread]
        self.notes = [note for column in self.columns if (note := column.assumed_unit())]
        self.notes += [
            f"the column {column.name!r} records an outcome, so it is no evidence for {' or '.join(labels)}; "
            f"to use it all the same, {remedy}"
            for column in layout.columns.values()
            if (labels := outcomes.get(column.subject.variable))
        ]
        self._readers = [(each.position, each.read, each.subject in observed, each) for each in self.columns]

    def case(self, row: Sequence[str]) -> Case | BadRow:
        certain: list[int] = []
        uncertain: list[Uncertain] = []
        observed: list[int] = []
        ranges = []
        faults = {}
        for position, read, is_observed, column in self._readers:
            if not (cell := row[position]):
                continue
            try:
                said = read(cell)
            except CellError as error:
                faults[column, cell] = str(error)
                continue
            if isinstance(said, int):
                (observed if is_observed else certain).append(said)
            elif isinstance(said, Spanning):
                ranges.append((said, is_observed))
            elif said and is_observed:
                faults[column, cell] = "is uncertain, and an observation must be certain"
            elif said:
                uncertain.append(said)
        if faults:
            reasons = (
                f"{each.name}: {cell[:40] + '...' * (len(cell) > 40)!r} {why}" for (each, cell), why in faults.items()
            )
            return BadRow("; ".join(reasons), [*faults])
        return Case(tuple(sorted(certain)), tuple(sorted(uncertain)), tuple(sorted(observed)), tuple(ranges))


def combinations(ranges: Sequence[Spanning]) -> Iterator[tuple[int, ...]]:
    """Each way of taking one piece of each range."""
    if (count := prod(len(each.pieces) for each in ranges)) > MOST_COMBINATIONS:
        cause = f"the ranges cross thresholds in {count:,} combinations, and the limit is {MOST_COMBINATIONS:,}"
        raise LimitExceeded(cause, hint="give narrower ranges")
    return product(*(each.pieces for each in ranges))
