"""Exact pricing: is there a world with a positive gain?

A world's gain is the sum of the integer weights of the literals that are true in it, and only worlds that
satisfy every hard literal count. A dual solution holds of all worlds exactly when there is no such world.
MaxSAT decides that. It is slow on many unlike weights, so there, if the formulas are sparse, elimination takes over.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdr_lp.budget import tick
from pdr_lp.solver.logic.circuit import Circuit
from pdr_lp.solver.logic.sat import Sat, relaxations
from pdr_lp.solver.lp.pool import Pool
from pdr_lp.triangulation import greedy_order

_PATIENCE = 40  # steps of MaxSAT
_MOST_ENTRIES = 1 << 17  # in all tables of the elimination


class Pricer:
    """After a search that finds no world, `blamed` holds the hard literals that it took to show that."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._sat, self._worn_at = Sat(circuit), 0
        self.blamed: set[int] = set()

    def gainful(self, weights: Mapping[int, int], hard: Sequence[int]) -> set[int] | None:
        """The true literals of a world with a positive gain, or None if there is none."""
        circuit = self._circuit
        if circuit.size > self._worn_at:  # Each search leaves counters behind, which slow the next.
            self._sat, self._worn_at = Sat(circuit), circuit.size + 4 * len(hard) + 200
        self._sat.define(weights)
        self.blamed = set(self._sat.conflict(hard) or ())
        if self.blamed:
            return None
        soft: dict[int, int] = {}
        for literal, weight in weights.items():
            wanted = literal if weight > 0 else -literal
            soft[wanted] = soft.get(wanted, 0) + abs(weight)
        ceiling, certain = sum(weight for weight in weights.values() if weight > 0), set(hard)

        def conflict(active: list[int]) -> list[int] | None:
            core = self._sat.conflict([*hard, *active])
            self.blamed |= certain.intersection(core or ())
            return core and [*set(active).intersection(core) - certain]

        for step, (cost, accepted) in enumerate(relaxations(circuit, soft, conflict)):
            if cost >= ceiling:
                break
            if accepted is not None:
                # An atom that no clause mentions is missing from the model, and counts as false.
                world = self._sat.model()
                if sum(weight for literal, weight in weights.items() if (abs(literal) in world) == (literal > 0)) > 0:
                    return world
            if step == _PATIENCE:
                scopes = {literal: circuit.inputs(circuit.cone([literal])) for literal in (*weights, *hard)}
                states = {atom: 2 for scope in scopes.values() for atom in scope}
                if order := greedy_order(scopes.values(), states, _MOST_ENTRIES)[1]:
                    self.blamed = certain
                    return self._eliminated(weights, hard, scopes, order)
        return None

    def _eliminated(
        self, weights: Mapping[int, int], hard: Sequence[int], scopes: Mapping[int, list[int]], order: Collection[int]
    ) -> set[int] | None:
        """Max-sum bucket elimination (Dechter). Breaking a hard literal costs more than all weights can gain."""
        position = {atom: index for index, atom in enumerate(order)}
        buckets: list[list[tuple[list[int], NDArray[Any]]]] = [[] for _ in range(len(order) + 1)]

        def file(atoms: list[int], table: NDArray[Any]) -> None:
            buckets[min([position[atom] for atom in atoms], default=-1)].append((atoms, table))

        penalty = sum(map(abs, weights.values())) + 1
        terms = [(literal, 0, -penalty) for literal in hard]
        for literal, if_true, if_false in (*terms, *[(literal, weight, 0) for literal, weight in weights.items()]):
            truth = Pool.every_world(self._circuit, scopes[literal]).bits([literal])
            file(scopes[literal], np.array([if_false, if_true], object)[truth])
        choices = []
        for atom, bucket in zip(order, buckets, strict=False):
            tick()
            atoms = sorted({other for scope, _ in bucket for other in scope})
            total: Any = sum(table.reshape([1] + [2 if a in scope else 1 for a in atoms]) for scope, table in bucket)
            off, on = np.moveaxis(total, atoms.index(atom) + 1, 0)
            atoms.remove(atom)
            choices.append((atom, atoms, on > off))
            file(atoms, np.maximum(off, on))
        if sum(table.item() for _, table in buckets[-1]) <= 0:
            return None
        world: set[int] = set()
        for atom, atoms, better_on in reversed(choices):
            if better_on[(0, *[int(other in world) for other in atoms])]:
                world.add(atom)
        return world
