"""One answer for a case that is known only to be one of several."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from pdr_lp.tables.outcomes import Note

# Those of an `Answer`, as Prolog gives them.
Fields = dict[str, Any]
Noted = tuple[Fields, Sequence[Note]]


def hull(answers: Sequence[Noted], variables: Iterable[str]) -> Noted:
    """What holds whichever of the `answers` is the case's. They differ in the values of `variables`."""
    least = min(_emptiness(fields) for fields, _ in answers)
    possible = [each for each in answers if _emptiness(each[0]) == least]
    found = [fields for fields, _ in possible]
    notes = [*dict.fromkeys(note for _, each in possible for note in each)]
    if all(fields == found[0] for fields in found):
        return found[0], notes
    crossing = f"a range of {' or '.join(variables)} crosses a threshold that matters"
    notes.append(
        (
            "a range crosses a threshold",
            f"{crossing}, so the answer covers every value in it; one value would narrow it",
        )
    )
    if "verdict" in found[0]:
        return {"verdict": "unknown"}, notes
    return {"lower": min(each["lower"] for each in found), "upper": max(each["upper"] for each in found)}, notes


def _emptiness(fields: Fields) -> int:
    """An alternative that has no answer counts only if none has one."""
    if fields.get("verdict") == "impossible" or fields.get("empty") == "impossible_evidence":
        return 2
    return "empty" in fields
