"""A theory in a few lines of text, for the front ends."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from pdr_lp import Fact, Theory

_NOUNS = {"strict": "strict fact", "default": "default", "variable": "variable", "cpt": "row", "case": "case"}
_SHOWN_OF_A_RANK = 40


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size_line(theory: Theory) -> str:
    kinds = Counter(fact.kind for fact in theory.facts)
    return ", ".join(counted(kinds[kind], noun) for kind, noun in _NOUNS.items() if kinds[kind]) or "no facts"


def partition_lines(levels: list[list[Fact]], everything: bool = False) -> Iterator[str]:
    for rank, level in enumerate(levels):
        yield f"rank {rank}" + (" (most general)" if rank == 0 and len(levels) > 1 else "")
        shown = level if everything else level[:_SHOWN_OF_A_RANK]
        for fact in shown:
            yield f"  {fact.text}" + (f"  ({fact.file}:{fact.line})" if fact.file else "")
        if len(shown) < len(level):
            yield f"  and {len(level) - len(shown):,} more"
