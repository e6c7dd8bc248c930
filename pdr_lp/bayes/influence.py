"""How each piece of evidence acts on a query: along which active trails, and what the answer is without it.

    direct           the piece is about a variable of the query
    causal           piece -> ... -> query
    diagnostic       piece <- ... <- query
    common_cause     piece <- ... <- cause -> ... -> query
    explaining_away  the trail passes a common effect, which other evidence has opened: ... -> effect <- ...

A piece can act in several ways at once. One with no trail is d-separated from the query by the other pieces.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.formulas import Formula
from pdr_lp.bayes.inference import Answer, posterior
from pdr_lp.bayes.jeffrey import Partition, Uncertain
from pdr_lp.bayes.network import Network

_DOWNWARD = {"direct": "causal", "diagnostic": "common_cause"}


class Influence(NamedTuple):
    """`trails` has a shortest trail of each kind found, shortest first, as variables from the piece to the query."""

    trails: list[tuple[str, list[int]]]
    without: Answer


class _Visit(NamedTuple):
    variable: int
    kind: str
    from_parent: bool


def influences(
    network: Network, query: Formula, pieces: Sequence[Formula], condition: Formula = "true", uncertain: Uncertain = ()
) -> list[Influence]:
    """One for each piece of certain evidence, and then one for the uncertain evidence, if there is any."""
    partition = Partition(network, uncertain) if uncertain else None
    # Under Jeffrey's rule the condition reweighs the cells, so what bears on it bears on the answer.
    asked, observed = (("and", [query, condition]), "true") if uncertain else (query, condition)
    found, cells = [], partition.cells if partition else []
    for number, piece in enumerate(pieces):
        others = [*pieces[:number], *pieces[number + 1 :]]
        circuit = Circuit(network, ("and", [*others, observed]), ("and", [piece, asked, *cells]))
        sources = network.mentioned(piece)
        if partition:
            blocks = partition.separates_states and partition.variable not in sources
            circuit.fixed[partition.variable if blocks else circuit.gate((partition.variable,), partition.members)] = 0
        without = posterior(network, query, ("and", others), condition, uncertain)
        found.append(Influence(_trails(circuit, sources, network.mentioned(asked)), without))
    if partition:
        evidence = ("and", pieces)
        trails = _trails(
            Circuit(network, evidence, ("and", [asked, *cells])), [partition.variable], network.mentioned(asked)
        )
        found.append(Influence(trails, posterior(network, query, evidence, condition)))
    return found


def contradiction(network: Network, pieces: Sequence[Formula], condition: Formula, uncertain: Uncertain) -> list[int]:
    """The positions of pieces that rule out `condition`, none of which can be spared. Uncertain evidence comes last."""
    needed = list(range(len(pieces) + bool(uncertain)))
    runs = [range(len(needed))]  # Whole runs are spared at once, and halved only if they cannot be.
    while runs:
        run = runs.pop()
        rest = [number for number in needed if number not in run]
        certain = ("and", [pieces[number] for number in rest if number < len(pieces)])
        if isinstance(posterior(network, "true", certain, condition, uncertain if len(pieces) in rest else ()), str):
            needed = rest
        elif len(run) > 1:
            runs += [run[len(run) // 2 :], run[: len(run) // 2]]
    return needed


def _trails(circuit: Circuit, sources: Sequence[int], targets: Sequence[int]) -> list[tuple[str, list[int]]]:
    """A breadth-first search over trails that visit no variable twice."""
    users = circuit.ancestors([*sources, *targets, *circuit.fixed])
    opened = circuit.ancestors(circuit.fixed)
    queue = [_Visit(source, "direct", False) for source in sources if source not in circuit.fixed]
    before: dict[_Visit, _Visit | None] = dict.fromkeys(queue)
    reached, goals = set(sources), set(targets).difference(circuit.fixed)
    trails: dict[str, list[int]] = {}

    def back(visit: _Visit | None) -> Iterator[int]:
        while visit:
            yield visit.variable
            visit = before[visit]

    for visit in queue:
        variable, kind, from_parent = visit
        if variable in goals:
            trails.setdefault(kind, [v for v in back(visit) if v < len(circuit.network.sizes)][::-1])
            continue
        steps = []
        if variable not in circuit.fixed:
            steps += [_Visit(child, _DOWNWARD.get(kind, kind), True) for child in users[variable] if child != variable]
        if variable in opened if from_parent else variable not in circuit.fixed:
            upward = "explaining_away" if from_parent or kind == "explaining_away" else "diagnostic"
            steps += [_Visit(parent, upward, False) for parent in circuit.scopes[variable][:-1]]
        for step in steps:
            if step not in before and not (step.variable in reached and step.variable in back(visit)):
                before[step] = visit
                reached.add(step.variable)
                queue.append(step)
    return list(trails.items())
