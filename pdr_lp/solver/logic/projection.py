"""What hard literals say about some of their atoms.

An ontology has hundreds of definitions, and few of its atoms have a probability that anything speaks of. The others are
eliminated by resolution, wherever that leaves no more clauses than before (Eén and Biere).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import product
from math import prod

from pdr_lp.budget import tick
from pdr_lp.solver.logic.circuit import Circuit

Clause = frozenset[int]

_MANY_HARD = 24
_LARGEST_FORMULA = 24


class Projection:
    """Remembers the last result, until another atom becomes visible."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._nodes: set[int] = set()
        self._seen = 0
        self._result: list[int] | None = None

    def of(self, hard: list[int], visible: list[int]) -> list[int]:
        """`hard` is always the same, and the list of visible literals only grows."""
        if len(hard) < _MANY_HARD:
            return hard
        new, self._seen = self._circuit.cone(visible[self._seen :], self._nodes), len(visible)
        self._nodes.update(new)
        if self._result is None or self._circuit.inputs(new):
            self._result = _projected(self._circuit, hard, self._nodes)
        return self._result


def _projected(circuit: Circuit, hard: Iterable[int], visible: Container[int]) -> list[int]:
    """Literals that allow the same combinations of the visible atoms."""
    whole: list[int] = []
    holding: dict[int, set[Clause]] = defaultdict(set)
    for literal in circuit.conjuncts(hard):
        clauses = _clauses(circuit, literal) if len(circuit.cone([literal])) <= _LARGEST_FORMULA else None
        if clauses is None:
            whole.append(literal)
        for clause in clauses or ():
            _add(clause, holding)
    fixed = set(circuit.cone(whole))
    hidden = {abs(literal) for literal in holding if literal and abs(literal) not in visible} - fixed
    while gone := [
        atom
        for atom in sorted(hidden, key=lambda atom: len(holding[atom]) * len(holding[-atom]))
        if _eliminated(atom, holding)
    ]:
        hidden.difference_update(gone)
    return [*whole, *[circuit.any_of(clause) for clause in holding[0]]]


def _clauses(circuit: Circuit, literal: int) -> list[Clause] | None:
    """None if there would be many."""
    if abs(literal) not in circuit.gates:
        return [frozenset([literal])]
    found = [_clauses(circuit, part if literal > 0 else -part) for part in circuit.gates[abs(literal)]]
    parts = [clauses for clauses in found if clauses is not None]
    if parts != found or (literal < 0 and prod(map(len, parts)) > _LARGEST_FORMULA):
        return None
    if literal > 0:
        return [clause for clauses in parts for clause in clauses]
    return [frozenset().union(*chosen) for chosen in product(*parts)]


def _add(clause: Clause, holding: dict[int, set[Clause]]) -> None:
    """`holding` lists the clauses by each of their literals, and all of them under 0."""
    if _is_news(clause, holding):
        for literal in (0, *clause):
            holding[literal].add(clause)


def _is_news(clause: Clause, holding: dict[int, set[Clause]]) -> bool:
    if any(-literal in clause for literal in clause):
        return False
    return len(clause) < 3 or not any(other <= clause for literal in clause for other in holding[literal])


def _eliminated(atom: int, holding: dict[int, set[Clause]]) -> bool:
    tick()
    old = holding[atom] | holding[-atom]
    if len(holding[atom]) * len(holding[-atom]) > 8 * len(old):
        return False
    resolvents = {(one | other) - {atom, -atom} for one, other in product(holding[atom], holding[-atom])}
    new = [clause for clause in resolvents - holding[0] if _is_news(clause, holding)]
    if len(new) > len(old):
        return False
    for clause in old:
        for literal in (0, *clause):
            holding[literal].remove(clause)
    for clause in sorted(new, key=len):
        _add(clause, holding)
    return True
