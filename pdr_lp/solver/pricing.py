"""Exact pricing: is there a world with a positive gain?

A world's gain is the sum of the integer weights of the literals that are true in it, and only worlds that
satisfy every hard literal count. A dual solution holds of all worlds exactly when there is no such world.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdr_lp.budget import tick
from pdr_lp.solver.circuit import Circuit
from pdr_lp.solver.pool import Pool
from pdr_lp.solver.sat import Sat, relaxations
from pdr_lp.solver.triangulation import eliminated

World = dict[int, bool]
Factor = tuple[tuple[int, ...], NDArray[Any]]

# The most atoms in one table of the elimination.
_WIDTH = 14


def integer_type(magnitude: int) -> type:
    """The array type that holds sums of this size exactly."""
    return np.int64 if magnitude < 1 << 62 else object


class Pricer:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._atoms: dict[int, tuple[int, ...]] = {}
        self._tables: dict[int, NDArray[np.uint8]] = {}

    def gainful(self, weights: Mapping[int, int], hard: Sequence[int]) -> World | None:
        """Values for the atoms of the literals that give a positive gain, or None if there are none."""
        order = eliminated([self._scope(literal) for literal in (*weights, *hard)], _WIDTH)
        return self._by_maxsat(weights, hard) if order is None else self._by_elimination(weights, hard, list(order))

    def _scope(self, literal: int) -> tuple[int, ...]:
        if literal not in self._atoms:
            self._atoms[literal] = tuple(self._circuit.inputs(self._circuit.cone([literal])))
        return self._atoms[literal]

    def _table(self, literal: int) -> NDArray[np.uint8]:
        if literal not in self._tables:
            atoms = self._scope(literal)
            self._tables[literal] = Pool.every_world(self._circuit, atoms).bits([literal]).reshape((2,) * len(atoms))
        return self._tables[literal]

    def _by_elimination(self, weights: Mapping[int, int], hard: Sequence[int], order: list[int]) -> World | None:
        """Max-sum bucket elimination (Dechter). Breaking a hard literal costs more than all weights can gain."""
        penalty = sum(map(abs, weights.values())) + 1
        kind = integer_type(penalty * (len(hard) + 1))
        position = {atom: index for index, atom in enumerate(order)}
        buckets: list[list[Factor]] = [[] for _ in range(len(order) + 1)]

        def file(atoms: tuple[int, ...], table: NDArray[Any]) -> None:
            buckets[min([position[atom] for atom in atoms], default=-1)].append((atoms, table))

        for literal, weight in (*weights.items(), *((-literal, -penalty) for literal in hard)):
            file(self._scope(literal), np.array([0, weight], kind)[self._table(literal)[np.newaxis]])
        choices = []
        for atom, bucket in zip(order, buckets, strict=False):
            tick()
            atoms = sorted({other for scope, _ in bucket for other in scope})
            total: Any = sum(table.reshape([1] + [2 if a in scope else 1 for a in atoms]) for scope, table in bucket)
            before = (slice(None),) * (atoms.index(atom) + 1)
            off, on = total[(*before, 0)], total[(*before, 1)]
            atoms.remove(atom)
            choices.append((atom, atoms, on > off))
            file(tuple(atoms), np.maximum(off, on))
        if sum(table.item() for _, table in buckets[-1]) <= 0:
            return None
        world: World = {}
        for atom, atoms, better_on in reversed(choices):
            world[atom] = bool(better_on[(0, *[int(world[other]) for other in atoms])])
        return world

    def _by_maxsat(self, weights: Mapping[int, int], hard: Sequence[int]) -> World | None:
        sat = Sat(self._circuit)
        for literal in hard:
            sat.add([literal])
        sat.define(weights)
        if sat.conflict([]) is not None:
            return None
        soft: dict[int, int] = {}
        for literal, weight in weights.items():
            wanted = literal if weight > 0 else -literal
            soft[wanted] = soft.get(wanted, 0) + abs(weight)
        ceiling = sum(weight for weight in weights.values() if weight > 0)
        for cost, accepted in relaxations(self._circuit, soft, sat.conflict):
            if cost >= ceiling:
                break
            if accepted is not None:
                model = sat.model()
                if sum(weight for literal, weight in weights.items() if _true_in(model, literal)) > 0:
                    atoms = self._circuit.inputs(self._circuit.cone([*weights, *hard]))
                    return {atom: atom in model for atom in atoms}
        return None


def _true_in(model: set[int], literal: int) -> bool:
    """An atom that no clause mentions is missing from the model, and counts as false."""
    return (abs(literal) in model) == (literal > 0)
