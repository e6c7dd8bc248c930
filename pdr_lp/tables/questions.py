"""The questions that are put to every case. `prolog/pdr/api/table.pl` is the other half."""

from __future__ import annotations

import time
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pdr_lp import _prolog, budget
from pdr_lp.errors import InputError, LimitExceeded
from pdr_lp.rounding import bound_texts
from pdr_lp.tables.columns import Case, Vocabulary
from pdr_lp.theory import Theory

Bound = Fraction | float | str | None
Status = Literal["answered", "bad", "contradictory", "past a limit"]
# Two bounds, the reason why there are none, or None past a limit.
_Result = Sequence[Fraction | float] | str | None

_EMPTY = {
    "impossible_evidence": "impossible evidence: the cells contradict each other or the theory",
    "impossible_condition": "impossible condition: what is observed or assumed has probability 0 in this case",
}


class Outcome(NamedTuple):
    """A lower and an upper bound for each query, in one tuple."""

    bounds: tuple[Bound, ...]
    note: str
    status: Status


class Questions:
    """Making one raises whatever is wrong with the queries. With `rounded`, bounds are text, as in `Answer.rounded`."""

    def __init__(
        self, theory: Theory, queries: Sequence[str], under: str | None, time_limit: float | None, rounded: bool
    ) -> None:
        if not queries or not all(isinstance(query, str) for query in queries):
            raise InputError("a table needs at least one query, as text")
        time_limit = None if time_limit is None else budget.checked_limit(time_limit)
        self._arguments = theory, queries, under, time_limit, rounded
        self._theory, self._under, self._time_limit, self._rounded = theory, under, time_limit, rounded
        questions, entries = _request("table_terms", theory._handle, [query.strip() for query in queries])
        self._questions, self._labels, texts = zip(*questions, strict=True)
        self._propositions = [None, *(handle for handle, *_ in entries)]
        self._entries = [names for _, *names in entries]
        self._network_pass = None
        if (network := theory._numeric()) is not None:
            from pdr_lp.tables.networks import NetworkPass

            self._network_pass = NetworkPass(network, [theory._wire_query(text)[:2] for text in texts])

    def __reduce__(self) -> tuple[Any, ...]:
        return Questions, self._arguments

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._entries)

    @cached_property
    def semantics(self) -> str:
        """Raises what would fail every row. It also does the work that they share, which no row's limit pays for."""
        return self._theory.tight("true", under=self._under).under

    def added_columns(self, prefix: str) -> list[str]:
        names = [f"{label}_{side}" for label in self._labels for side in ("lower", "upper")]
        return [prefix + name for name in (*names, "note")]

    def refusal(self, reason: str) -> Outcome:
        return Outcome((None, None) * len(self._questions), reason, "bad")

    def solve(self, cases: Sequence[Case]) -> tuple[list[Outcome], float]:
        """The outcomes, and the seconds that they took."""
        semantics, start = self.semantics, time.perf_counter()
        quick = (
            self._network_pass.answers(cases, self._time_limit) if self._network_pass and semantics == "bayes" else {}
        )
        found = [self._outcome(quick[n]) if n in quick else self._reasoned(case) for n, case in enumerate(cases)]
        return found, time.perf_counter() - start

    def _reasoned(self, case: Case) -> Outcome:
        terms = self._propositions
        certain, observed = ([(terms[abs(n)], n > 0) for n in part] for part in (case.certain, case.observed))
        uncertain = [(terms[number], lower, upper) for number, lower, upper in case.uncertain]
        results: list[_Result] = []
        notes: list[str] = []
        start = time.monotonic()
        for question in self._questions:
            left = self._time_limit and max(0.0, self._time_limit - (time.monotonic() - start))
            try:
                reply, remarks = _request(
                    "table_answer", self._theory._handle, question, certain, uncertain, observed, self.semantics, left
                )
            except InputError as error:
                return self.refusal(_one_line(error))
            except LimitExceeded as error:
                results.append(None)
                notes.append(_one_line(error))
            else:
                results.append(reply.get("empty") or (reply["lower"], reply["upper"]))
                notes += remarks
        return self._outcome(results, notes)

    def _outcome(self, results: Sequence[_Result], notes: Sequence[str] = ()) -> Outcome:
        bounds: list[Bound] = []
        for result in results:
            bounds += (None, None) if result is None or isinstance(result, str) else self._shown(*result)
        reasons = [_EMPTY[result] for result in results if isinstance(result, str)]
        status: Status = "contradictory" if reasons else "past a limit" if None in results else "answered"
        return Outcome(tuple(bounds), "; ".join(dict.fromkeys([*reasons, *notes])), status)

    def _shown(self, *bounds: Fraction | float) -> Sequence[Bound]:
        return bound_texts(*bounds) if self._rounded else [Fraction(b) if isinstance(b, int) else b for b in bounds]


def _request(name: str, *arguments: object) -> Any:
    return _prolog.request(name, *arguments, module="api/table")


def _one_line(error: InputError | LimitExceeded) -> str:
    return " ".join(error.cause.split()) + (f" ({error.hint})" if error.hint else "")
