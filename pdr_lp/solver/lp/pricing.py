"""Exact pricing, by MaxSAT: is there a world with a positive gain?

A world's gain is the sum of the integer weights of the literals that are true in it, and only worlds that
satisfy every hard literal count. A dual solution holds of all worlds exactly when there is no such world.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pdr_lp.solver.logic.circuit import Circuit
from pdr_lp.solver.logic.sat import Sat, relaxations


class Pricer:
    """After a search that finds no world, `blamed` holds the hard literals that it took to show that."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._sat, self._worn_at = Sat(circuit), 0
        self.blamed: set[int] = set()

    def gainful(self, weights: Mapping[int, int], hard: Sequence[int]) -> set[int] | None:
        """The true literals of a world with a positive gain, or None if there is none."""
        if self._circuit.size > self._worn_at:  # Each search leaves counters behind, which slow the next.
            self._sat, self._worn_at = Sat(self._circuit), 2 * self._circuit.size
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

        for cost, accepted in relaxations(self._circuit, soft, conflict):
            if cost >= ceiling:
                break
            if accepted is not None:
                # An atom that no clause mentions is missing from the model, and counts as false.
                world = self._sat.model()
                if sum(weight for literal, weight in weights.items() if (abs(literal) in world) == (literal > 0)) > 0:
                    return world
        return None
