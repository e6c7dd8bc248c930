"""What a theory answers."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, TypeVar

from pdr_lp.exact import printable
from pdr_lp.floats import float_allowance
from pdr_lp.rounding import bound_texts

T = TypeVar("T")
Verdict = Literal["yes", "no", "unknown", "impossible"]
Number = int | float | Fraction | Decimal | str


@dataclass(frozen=True)
class Fact:
    """`id` is its position in the theory. A default also has a `number` among the defaults, `rank` and `priority`."""

    id: int
    kind: str
    text: str
    file: str | None
    line: int | None
    number: int | None
    rank: int | None
    priority: int | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Conflict:
    """No case that meets the condition of `defaults` satisfies all `members`, so one of those gives way."""

    defaults: list[Fact]
    members: list[Fact]


@dataclass(frozen=True)
class Node:
    """A variable of a network. Its `name`, `states` and `parents` are plain text, without quotes.

    A proposition has no `states`. `propositions` are its keys in `Theory.marginals`: one for each state, or itself.
    """

    name: str
    states: list[str]
    parents: list[str]
    propositions: list[str]


@dataclass(frozen=True)
class Query:
    """A `query` fact. `under` is None if it names no semantics."""

    query: str
    given: str
    under: str | None
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class Answer:
    """The question as it was understood, and an interval, the reason why there is none, or for a claim a verdict."""

    query: str
    given: str
    under: str
    notes: list[str]
    lower: Fraction | float | None = None
    upper: Fraction | float | None = None
    empty: Literal["impossible_evidence", "impossible_condition"] | None = None
    verdict: Verdict | None = None
    inner: tuple[float, float] | None = field(default=None, repr=False)
    """What is `attained`, if that falls short of the bounds."""

    @property
    def attained(self) -> tuple[Fraction | float, Fraction | float] | None:
        """Two posteriors that networks within the rows do have. Where the answer is tight, they are its bounds."""
        return None if self.lower is None or self.upper is None else self.inner or (self.lower, self.upper)

    @property
    def rounded(self) -> tuple[str, str] | None:
        """The bounds to six significant digits: outward, but a network's single posterior to the nearest."""
        return None if self.lower is None or self.upper is None else bound_texts(self.lower, self.upper)

    def at_least(self, bound: Number) -> bool:
        """Whether the whole interval is at or above `bound`, taken as written. False if there is no interval."""
        return self.lower is not None and self.lower >= _eased(bound, self.lower, -1)

    def at_most(self, bound: Number) -> bool:
        """Whether the whole interval is at or below `bound`, taken as written. False if there is no interval."""
        return self.upper is not None and self.upper <= _eased(bound, self.upper, 1)

    @property
    def question(self) -> str:
        return self.query if self.given == "true" else f"{self.query} given {self.given}"

    @property
    def result(self) -> str:
        """The answer alone, as text."""
        if self.rounded is None:
            return self.verdict or f"empty ({str(self.empty).replace('_', ' ')})"
        low, high = self.rounded
        if self.inner:
            return "[{}, {}] (attained [{:.6g}, {:.6g}])".format(low, high, *self.inner)
        if isinstance(self.lower, float):
            return low if low == high else f"[{low}, {high}]"
        short = self.lower == self.upper and low != high and len(str(self.lower)) < 20
        return f"[{low}, {high}]" + (f" (exactly {self.lower})" if short else "")

    def __str__(self) -> str:
        return f"{self.question} under {self.under}: {self.result}"

    def _repr_html_(self) -> str:
        return _html(self, [])

    def as_dict(self) -> dict[str, Any]:
        """The object that `pdr ask --json` prints."""
        bounds = [None if bound is None else float(bound) for bound in (self.lower, self.upper)]
        exact = [str(printable(bound)) for bound in (self.lower, self.upper) if isinstance(bound, Fraction)]
        record = {"query": self.query, "given": self.given, "under": self.under, "lower": bounds[0], "upper": bounds[1]}
        more: dict[str, Any] = {"verdict": self.verdict} if self.verdict else {}
        if self.under == "bayes" and not self.verdict:
            more["attained"] = self.attained and list(self.attained)
        return {**record, "exact": exact or None, "empty": self.empty, **more, "notes": self.notes}


@dataclass(frozen=True)
class Explanation:
    """An answer with its reasons: in a few `lines`, in `all_lines`, and as the `details` of docs/explanations.md."""

    answer: Answer
    lines: list[str]
    details: dict[str, Any]
    all_lines: list[str] = field(default_factory=list, repr=False)

    def __str__(self) -> str:
        return "\n".join([str(self.answer), *self.lines])

    def _repr_html_(self) -> str:
        return _html(self.answer, self.lines)

    def as_dict(self) -> dict[str, Any]:
        """The object that `pdr ask --why --json` prints. Exact numbers are fraction strings."""
        return {**self.answer.as_dict(), "why": json.loads(json.dumps(self.details, default=str))}


def _html(answer: Answer, reasons: list[str]) -> str:
    from pdr_lp.notebook import answer_html

    asked = f"{answer.question} under {answer.under}"
    return answer_html(asked, answer.result, (answer.lower, answer.upper), answer.notes, reasons)


class Ranking(list[tuple[T, float]]):
    """A list of pairs, best first. It also has the question as it was understood, and its `notes`."""

    def __init__(self, pairs: Iterable[tuple[T, float]], query: str | None, given: str, notes: list[str]) -> None:
        super().__init__(pairs)
        self.query, self.given, self.notes = query, given, notes


def _eased(bound: Number, found: Fraction | float, direction: int) -> Fraction:
    """The bound, moved by what rounding may have done to the number that it is compared with."""
    exact = _as_written(bound)
    return exact + direction * float_allowance(exact) if isinstance(found, float) else exact


def _as_written(number: Number) -> Fraction:
    return Fraction(f"{number:.15g}" if isinstance(number, float) else number)
