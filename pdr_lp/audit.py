"""What a table of past cases says of a theory's rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from pdr_lp.notebook import tables_html
from pdr_lp.results import Fact

Status = Literal["fits", "contradicted", "no_cases"]
Interval = tuple[float, float]
Table = list[list[str]]

_SHOWN_PLACES = 10


@dataclass(frozen=True)
class RuleCheck:
    """The head held in `hits` of `cases` rows, and `lost` rows could not be counted.

    `interval` is the data's, and `expected` the rule's. With factors, that is the mean of the rows' risks.
    """

    fact: Fact
    hits: int
    cases: int
    status: Status
    interval: Interval
    expected: Interval
    lost: int = 0
    note: str = ""


@dataclass(frozen=True)
class Breach:
    """`count` rows break a certain strict `fact`. `places` has the first: lines of a file, or rows counted from 1."""

    fact: Fact
    count: int
    places: list[int]


@dataclass(frozen=True)
class Suggestion:
    """`text` is an exception to `fact`, ready to paste in. It starts with its `declaration`, if it needs one."""

    text: str
    hits: int
    cases: int
    fact: Fact
    declaration: str = ""


@dataclass(frozen=True)
class Group:
    """Rows that got one `answer`, and how often the query then held."""

    answer: Interval
    hits: int
    cases: int
    status: Status
    interval: Interval


@dataclass(frozen=True)
class BackTest:
    """`groups` has one for each answer, from the lowest. `bands` is the same, but with neighbours merged if many.

    `unanswered` rows have an outcome, but got no answer.
    """

    query: str
    groups: list[Group]
    bands: list[Group]
    unanswered: int

    @property
    def title(self) -> str:
        rows = f"{sum(group.cases for group in self.groups):,} rows"
        merged = f"; {len(self.groups):,} answers in {len(self.bands)} bands, each with its mean bounds"
        unanswered = f"; {self.unanswered:,} more got no answer" * bool(self.unanswered)
        return f"back-test of {self.query}: {rows}{merged * (len(self.bands) < len(self.groups))}{unanswered}"

    @property
    def table(self) -> Table:
        rows = [[_shown(each.answer), *_counted(each), each.status] for each in self.bands]
        return [["answer", "count", "rate", "data", "status"], *rows]


@dataclass(frozen=True)
class Audit:
    """`rules` and `exceptions` are worst first. `unit` is what places count: `line` or `row`."""

    rules: list[RuleCheck]
    breaches: list[Breach]
    exceptions: list[Suggestion]
    backtests: list[BackTest]
    rows: int
    under: str
    confidence: float
    unit: str
    notes: list[str]

    @property
    def title(self) -> str:
        statuses = [rule.status for rule in self.rules]
        kinds = (("contradicted", "contradicted"), ("fits", "not contradicted"), ("no_cases", "without cases"))
        counts = ", ".join(f"{statuses.count(status):,} {words}" for status, words in kinds if status in statuses)
        rows = f"{self.rows:,} row{'s' * (self.rows != 1)}"
        return f"{rows} under {self.under}, at {100 * self.confidence:g}% confidence: {counts or 'no rules'}"

    @property
    def table(self) -> Table:
        rows = [
            [each.status.replace("_", " "), *_counted(each), each.fact.text + f"  % {each.note}" * bool(each.note)]
            for each in self.rules
        ]
        return [["status", "count", "rate", "data", "rule"], *rows]

    def lines(self) -> Iterator[str]:
        """All but the back-tests and the notes."""
        yield self.title
        yield from aligned(self.table) if self.rules else ()
        yield from self._findings()

    def _findings(self) -> Iterator[str]:
        for breach in self.breaches:
            places = ", ".join(map(str, breach.places[:_SHOWN_PLACES])) + ", ..." * (breach.count > _SHOWN_PLACES)
            rows = f"{breach.count:,} rows break" if breach.count > 1 else "1 row breaks"
            yield f"{rows} {breach.fact.text}: {self.unit}{'s' * (breach.count > 1)} {places}"
        yield "suggested exceptions:" if self.exceptions else "no exceptions to suggest"
        yield from (f"  {each}" for each in dict.fromkeys(each.declaration for each in self.exceptions) if each)
        for each in self.exceptions:
            fact = each.text.removeprefix(each.declaration).strip()
            yield f"  {fact}  % {each.hits:,} of {each.cases:,}, against {each.fact.text}"

    def __str__(self) -> str:
        backtests = (line for each in self.backtests for line in (each.title, *aligned(each.table)))
        return "\n".join([*self.lines(), *backtests, *(f"note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        backtests = [(each.title, each.table, ()) for each in self.backtests]
        return tables_html([(self.title, self.table, [*self._findings()]), *backtests], self.notes)

    def as_dict(self) -> dict[str, Any]:
        """The object that `pdr audit --json` prints. A fact is its text, with its `file` and `line` beside it."""
        return asdict(self, dict_factory=_record)


def _record(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {name: [*value] if isinstance(value, tuple) else value for name, value in fields}
    if fact := record.get("fact"):
        record.update(fact=fact["text"], file=fact["file"], line=fact["line"])
    return record


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table]


def _counted(each: RuleCheck | Group) -> list[str]:
    rate = f"{each.hits / each.cases:.3g}" if each.cases else "-"
    return [f"{each.hits:,} of {each.cases:,}", rate, _shown(each.interval)]


def _shown(interval: Interval) -> str:
    return f"[{interval[0]:.6g}, {interval[1]:.6g}]"
