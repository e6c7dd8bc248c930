"""The conditions that an exception may add: a value or a threshold of any column, even one that the theory lacks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from pdr_lp.errors import InputError
from pdr_lp.escapes import escaped
from pdr_lp.tables import cells
from pdr_lp.tables.data.coding import Floats, plain_numbers, text_of
from pdr_lp.tables.data.formulas import Leaf, Rows, rows_where
from pdr_lp.tables.data.sample import Block, Sample
from pdr_lp.tables.data.sources import Slab
from pdr_lp.tables.data.splitting import Cells
from pdr_lp.tables.ranges import Marks, written
from pdr_lp.tables.subjects import NumericVariable, Variable
from pdr_lp.theory import Theory

Truth = Callable[[Block], tuple[Rows, Rows]]

MOST_STATES = 20
_SAMPLED = 4096
_QUANTILES = np.array([1, 3, 7, 15, 25, 37, 50, 63, 75, 85, 93, 97, 99]) / 100
_FINE_QUANTILES = np.linspace(0, 1, 201)
_WORD = re.compile(r"[a-z][a-z0-9_]*")


@dataclass(frozen=True, eq=False)
class Candidate:
    """It divides the rows in two. `texts` has the condition and its opposite, and `find` gives the rows of each.

    A threshold has `comparisons` for the two, and `finer` ones to try once it has proved its worth.
    """

    variable: str
    texts: tuple[str, str]
    find: Truth
    declaration: str = ""
    comparisons: tuple[Leaf, ...] = ()
    finer: Callable[[], list[Candidate]] | None = None

    def truth(self, block: Block) -> tuple[Rows, Rows]:
        return block.remembered(self, lambda: self.find(block))


class _Numbers:
    """An even sample of a column's values, of bounded size."""

    def __init__(self) -> None:
        self.values, self._stride, self.are_whole = np.zeros(0), 1, True

    def add(self, numbers: Floats) -> None:
        self.values = np.append(self.values, numbers[:: self._stride])
        while len(self.values) > _SAMPLED:
            self.values, self._stride = self.values[::2].copy(), 2 * self._stride

    def thresholds(self, quantiles: Floats) -> list[Fraction]:
        """Round numbers near the quantiles, each with some of the values below it."""
        values = np.sort(self.values[np.isfinite(self.values)])
        distinct = np.unique(values)
        if len(distinct) <= len(quantiles):
            return [Fraction(f"{value:.15g}") for value in distinct[1:]]
        places = np.unique(values.searchsorted(np.quantile(values, quantiles, method="higher"))).tolist()
        reach = len(values) // (4 * len(quantiles))
        spans = ((values[max(0, at - reach - 1)], values[min(len(values) - 1, at + reach)]) for at in places if at)
        return sorted({_roundest(*span) for span in spans})


class _Stranger:
    """A column that the theory does not name, for as long as it may be of states or of numbers."""

    def __init__(self, name: str, marks: Marks) -> None:
        self.name, self._marks = name.strip(), marks
        self.states: dict[str, tuple[int, str]] | None = {}
        self.numbers: _Numbers | None = _Numbers()
        self.values = [np.nan]

    def keep(self, column: Cells) -> Any:
        """The code of each cell's state, from 1, or if there are too many of those, its number."""
        numbers = plain_numbers(column.values, self._marks)
        if self.numbers:
            others = (cells.plain(text_of(value)) for value in column.values[np.isnan(numbers)])
            is_whole = bool((np.isnan(numbers) | (numbers == np.floor(numbers))).all())
            is_serial = is_whole and len(numbers) == len(column.rows) > 2 * MOST_STATES
            self.numbers.add(numbers.take(column.rows))
            self.numbers.are_whole &= is_whole
            self.numbers = self.numbers if all(each in cells.UNKNOWN for each in others) and not is_serial else None
        if self.states is not None and len(numbers) <= 10 * MOST_STATES:
            codes = [self._code(text_of(value), number) for value, number in zip(column.values, numbers, strict=True)]
            if len(self.states) <= MOST_STATES:
                return np.array(codes, np.uint8).take(column.rows)
        self.states = None
        return (numbers.take(column.rows),) * 2 if self.numbers else None

    def _code(self, cell: str, number: float) -> int:
        assert self.states is not None
        if (key := cells.plain(cell)) in cells.UNKNOWN:
            return 0
        if key not in self.states:
            self.states[key] = len(self.values), cell.strip()
            self.values.append(number)
        return self.states[key][0]

    def candidates(self, position: int) -> Iterator[Candidate]:
        name, codes = _atom(self.name), {key: code for key, (code, _) in (self.states or {}).items()}
        truths = {code: cells.TRUTHS.get(key, (self.values[code],) * 2) for key, code in codes.items()}
        if {*truths.values()} == {cells.YES, cells.NO}:
            yes = [code for code, truth in truths.items() if truth == cells.YES]
            yield Candidate(name, (name, f"\\+ {name}"), partial(_having, position, yes))
        elif self.numbers:
            declaration = f"variable({name}, {'integer' if self.numbers.are_whole else 'real'})."
            yield from _thresholds(name, position, self.numbers, declaration, np.array(self.values))
        elif self.states and len(self.states) > 1:
            states = {code: _atom(spelling) for code, spelling in self.states.values()}
            declaration = f"variable({name}, [{', '.join(sorted(states.values()))}])."
            for code, texts in zip(
                states, _alternatives([f"{name} = {each}" for each in states.values()]), strict=False
            ):
                yield Candidate(name, texts, partial(_having, position, [code]), declaration)


class Survey:
    """Keeps, while a table is read, what the candidates need beyond the codes of the theory's own columns."""

    def __init__(self) -> None:
        self._numbers: dict[int, _Numbers] = {}
        self._strangers: dict[int, _Stranger] = {}

    def observe(self, slab: Slab, sample: Sample) -> dict[int, Any]:
        extras: dict[int, Any] = {}
        for position, coder in sample.coders.items():
            if isinstance(coder.column.subject, NumericVariable):
                extras[position] = coder.ends(slab.column(position))
                self._numbers.setdefault(position, _Numbers()).add(extras[position][0])
        unknown = {name for name, near in sample.layout.passed if cells.plain(name) and not near}
        for position, name in enumerate(sample.source.header):
            if name in unknown and sample.source.header.count(name) == 1:
                stranger = self._strangers.setdefault(position, _Stranger(name, sample.source.marks))
                if stranger.numbers or stranger.states is not None:
                    extras[position] = stranger.keep(slab.column(position))
        return extras

    def candidates(self, sample: Sample) -> list[Candidate]:
        found: list[Candidate] = []
        for variable, (position, *_) in sample.columns_of.items():
            subject = sample.vocabulary.variables.get(variable) or sample.coders[position].column.subject
            if position in self._numbers and isinstance(subject, NumericVariable):
                found += _thresholds(variable, position, self._numbers[position])
            else:
                texts = [state.text for state in subject.states] if isinstance(subject, Variable) else [variable]
                found += [
                    Candidate(variable, pair, partial(_leaf, ("is", variable, pair[0])))
                    for pair in _alternatives(texts)
                ]
        for position, stranger in self._strangers.items():
            own = [*stranger.candidates(position)]
            found += own if own and _can_be_written(own[0]) else []
        return found


def _alternatives(states: Sequence[str]) -> list[tuple[str, str]]:
    """Each state beside its opposite. Two states are each other's."""
    if len(states) == 2:
        return [(states[0], states[1])]
    return [(text, f"\\+ {text}" if len(states) == 1 else f"\\+ ({text})") for text in states]


def _thresholds(
    name: str, position: int, numbers: _Numbers, declaration: str = "", values: Floats | None = None
) -> list[Candidate]:
    """`values` has the number for each code, in blocks that kept codes."""

    def at(quantiles: Floats, finer: Callable[[], list[Candidate]] | None = None) -> list[Candidate]:
        return [
            Candidate(
                name,
                (f"{name} >= {written(threshold)}", f"{name} < {written(threshold)}"),
                partial(_reaching, position, float(threshold), values),
                declaration,
                (("compare", name, ">=", threshold), ("compare", name, "<", threshold)),
                finer,
            )
            for threshold in numbers.thresholds(quantiles)
        ]

    return at(_QUANTILES, cache(partial(at, _FINE_QUANTILES)))


def _leaf(leaf: Leaf, block: Block) -> tuple[Rows, Rows]:
    return block.truth(leaf)


def _having(position: int, wanted: list[int], block: Block) -> tuple[Rows, Rows]:
    if (codes := block.extra(position)) is None:
        return 0, 0
    holds = rows_where(codes == wanted[0] if len(wanted) == 1 else np.isin(codes, wanted))
    return holds, rows_where(codes > 0) ^ holds


def _reaching(position: int, threshold: float, values: Floats | None, block: Block) -> tuple[Rows, Rows]:
    if (kept := block.extra(position)) is None:
        return 0, 0
    if values is not None and not isinstance(kept, tuple):
        kept = (values.take(kept),) * 2
    return rows_where(kept[0] >= threshold), rows_where(kept[1] < threshold)


def _roundest(low: float, high: float) -> Fraction:
    """The number with the fewest digits that is above `low` and at most `high`."""
    for digits in range(1, 16):
        for number in (0, float(f"{(low + high) / 2:.{digits}g}"), float(f"{high:.{digits}g}")):
            if low < number <= high:
                return Fraction(f"{number:.15g}")
    return Fraction(f"{high:.15g}")


def _atom(text: str) -> str:
    """A name that this text is a spelling of: a plain word, or else in quotes, so that it is only a name."""
    word = "_".join(cells.plain(text).split())
    return word if _WORD.fullmatch(word) else "'" + escaped(text.replace("\\", "\\\\").replace("'", "\\'")) + "'"


def _can_be_written(candidate: Candidate) -> bool:
    """A column may be called by a word of the language."""
    try:
        return bool(Theory.parse(f"{candidate.declaration} default({candidate.texts[0]}).").propositions)
    except InputError:
        return False
