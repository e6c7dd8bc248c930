"""From what Prolog replies to the results of the API."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from pdr_lp.errors import warn
from pdr_lp.exact import printable
from pdr_lp.results import Answer, Fact, Ranking

# The details of an explanation that hold exact numbers, of which janus turns the whole ones into `int`.
_EXACT_KEYS = frozenset({"lower", "upper", "value", "probability", "reached"})


class Reply(NamedTuple):
    """What `question/5` of `prolog/pdr/api/python.pl` gives."""

    inputs: list[str]
    under: str
    value: Any
    notes: list[list[str]]

    def answer(self, fields: dict[str, Any]) -> Answer:
        query, given = self.inputs
        return as_answer(query=query, given=given, under=self.under, notes=[text for _, text in self.notes], **fields)

    def ranking(self, pairs: Iterable[tuple[Any, Any]]) -> Ranking[Any]:
        *query, given = self.inputs
        return Ranking(pairs, query[0] if query else None, given, [text for _, text in self.notes])

    def warn(self, wanted: str) -> None:
        """For a note that must reach a caller who looks only at the value."""
        for kind, text in self.notes:
            if kind == wanted:
                warn(text)


def as_facts(records: list[dict[str, Any]]) -> list[Fact]:
    return [Fact(**record) for record in records]


def as_answer(**fields: Any) -> Answer:
    for side in ("lower", "upper"):
        if isinstance(fields.get(side), int):
            fields[side] = printable(fields[side])
    if "attained" in fields:
        fields["inner"] = tuple(fields.pop("attained"))
    return Answer(**fields)


def with_fractions(value: Any) -> Any:
    if isinstance(value, list):
        return [with_fractions(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: Fraction(item) if key in _EXACT_KEYS and type(item) is int else with_fractions(item)
        for key, item in value.items()
    }
