"""A theory in a few lines of text, for the front ends."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from pdr_lp import Answer, Fact, Theory
from pdr_lp._prolog import fact_kinds, request
from pdr_lp.escapes import escaped
from pdr_lp.results import Node

_SHOWN_OF_A_RANK = 40


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size_line(theory: Theory, under: str | None = None) -> str:
    if nodes := theory.nodes(under):
        arcs = sum(len(node.parents) for node in nodes)
        return f"a network of {counted(len(nodes), 'variable')} and {counted(arcs, 'arc')}"
    kinds = request("kind_counts", theory._handle, module="api/theories")
    parts = [counted(kinds[kind], noun) for kind, noun in fact_kinds().items() if noun and kind in kinds]
    return ", ".join(parts) or "no facts"


def rank_titles(levels: list[list[Fact]]) -> list[str]:
    if any(level[0].priority for level in levels):
        return [f"rank {rank} (priority {level[0].priority})" for rank, level in enumerate(levels)]
    return [f"rank {rank}" + " (most general)" * (rank == 0 and len(levels) > 1) for rank in range(len(levels))]


def partition_lines(levels: list[list[Fact]], everything: bool = False) -> Iterator[str]:
    for title, level in zip(rank_titles(levels), levels, strict=True):
        yield title
        shown = level if everything else level[:_SHOWN_OF_A_RANK]
        for fact in shown:
            yield f"  {fact.text}" + (f"  ({fact.file}:{fact.line})" if fact.file else "")
        if len(shown) < len(level):
            yield f"  and {len(level) - len(shown):,} more"


def network_lines(nodes: list[Node], everything: bool = False) -> Iterator[str]:
    shown = nodes if everything else nodes[:_SHOWN_OF_A_RANK]
    for node in shown:
        states = f" ({', '.join(node.states)})" if node.states else ""
        yield escaped(f"  {node.name}{states}" + (f" depends on {', '.join(node.parents)}" if node.parents else ""))
    if len(shown) < len(nodes):
        yield f"  and {len(nodes) - len(shown):,} more"


def marginal_lines(marginals: Mapping[str, Answer]) -> Iterator[str]:
    """A heading that echoes the evidence, then a line for each proposition, unless the evidence is impossible."""
    if not marginals:
        return
    first = next(iter(marginals.values()))
    heading = f"marginals{'' if first.given == 'true' else f' given {first.given}'} under {first.under}:"
    if first.empty == "impossible_evidence":
        yield f"{heading} {first.result}"
        return
    yield heading
    width = max(map(len, marginals))
    for text, answer in marginals.items():
        yield f"  {text:{width}}  {answer.result}"
