"""The further questions for a network, as both front ends ask and show them."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import log10
from typing import Any, NamedTuple

from pdr_lp.errors import InputError
from pdr_lp.results import Ranking
from pdr_lp.rounding import bound_text
from pdr_lp.theory import Theory

_SHOWN = 20


class Listing(NamedTuple):
    """`rows` have a label and a number each, and `records` the same as JSON. `more` tells what the rows leave out."""

    heading: str
    rows: list[tuple[str, float]]
    more: list[str]
    notes: list[str]
    records: list[dict[str, Any]]

    @property
    def lines(self) -> list[str]:
        width = max([len(number_text(number)) for _, number in self.rows], default=0)
        return [self.heading, *[f"  {number_text(number):{width}}  {label}" for label, number in self.rows], *self.more]


def number_text(number: float) -> str:
    return bound_text("lower", number)


def most_probable(theory: Theory, of: Sequence[str] | None, given: str, top: int | None) -> Listing:
    ranking = theory.most_probable(of, given, top or 1)
    records = [{"assignment": text, "probability": float(p), **_logarithm(p)} for text, p in ranking]
    return _listing("most probable", "", ranking, list(ranking), records, top)


def _logarithm(probability: float | Fraction) -> dict[str, float]:
    """JSON's floats cannot hold every posterior."""
    top, bottom = probability.as_integer_ratio()
    return {"log10": log10(top) - log10(bottom)}


def next_test(theory: Theory, query: str, among: Sequence[str] | None, given: str, top: int | None) -> Listing:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # The listing has the notes.
        ranking = theory.next_test(query, given, among)
    records = [{"variable": variable, "bits": bits} for variable, bits in ranking]
    return _listing(f"next test for {ranking.query}", ", in bits", ranking, list(ranking), records, top)


def sensitivity(theory: Theory, query: str, given: str, top: int | None) -> Listing:
    ranking = theory.sensitivity(query, given)
    records = [{"fact": fact.text, "file": fact.file, "line": fact.line, "effect": effect} for fact, effect in ranking]
    rows = [(fact.text + (f"  ({fact.file}:{fact.line})" if fact.file else ""), e) for fact, e in ranking if e]
    units = ", as a point's derivative or an interval's narrowing"
    return _listing(f"sensitivity of {ranking.query}", units, ranking, rows, records, top)


def _listing(
    title: str,
    units: str,
    ranking: Ranking[Any],
    rows: list[tuple[str, float]],
    records: list[dict[str, Any]],
    top: int | None,
) -> Listing:
    heading = title + ("" if ranking.given == "true" else f" given {ranking.given}") + f"{units}:"
    shown = rows[: top or _SHOWN]
    more = [f"  and {len(rows) - len(shown):,} more"] if len(shown) < len(rows) else [] if rows else ["  nothing"]
    question = {**({"query": ranking.query} if ranking.query else {}), "given": ranking.given}
    records = [{**question, **record, "notes": ranking.notes} for record in records[:top]]
    return Listing(heading, shown, more, ranking.notes, records)


def states_of(theory: Theory, query: str) -> list[str]:
    """A query for each state, if `query` is the bare name of a variable. Any mistake is left to the query itself."""
    with suppress(InputError):
        return theory.states(query)
    return []


def exported(theory: Theory, name: str) -> tuple[str, list[str]]:
    """What `Theory.export` gives, and its warnings as notes."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        return theory.export(name), [str(each.message) for each in caught]
