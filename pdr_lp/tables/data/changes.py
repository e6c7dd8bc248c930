"""What fitting does to each fact."""

from __future__ import annotations

from dataclasses import dataclass, field

from pdr_lp.tables.data.intervals import Count
from pdr_lp.tables.data.rules import Bounds
from pdr_lp.tables.ranges import written


@dataclass(frozen=True)
class NewFact:
    """`text` has no full stop. `role` says in a few words what it is for."""

    text: str
    count: Count | None
    role: str


@dataclass
class Change:
    """New `bounds` if the fact is fitted, why it is `left_out` if it is, and the facts that are `added` after it."""

    bounds: Bounds | None = None
    count: Count | None = None
    left_out: str | None = None
    added: list[NewFact] = field(default_factory=list)


def bounds_text(bounds: Bounds) -> str:
    return f"[{written(bounds[0])}, {written(bounds[1])}]"
