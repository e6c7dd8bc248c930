"""Local search on many worlds at once, by flipping one atom at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdr_lp.budget import tick
from pdr_lp.solver.lp.pool import Bits, Pool, pack, unpack

# Each sweep's share of the starting noise. The last ones only go uphill.
_COOLING = (1.0, 0.4, 0.0, 0.0)


class Move(NamedTuple):
    """Flipping `atom` changes `nodes`, among them the watched literals at `watched` and the hard ones in `guards`."""

    atom: int
    nodes: list[int]
    watched: list[int]
    guards: list[int]


class Flipper:
    """Changes `worlds` in place. A world that satisfies the hard literals always will."""

    def __init__(self, worlds: Pool, literals: Sequence[int], hard: Sequence[int]) -> None:
        self._worlds, self._literals, circuit = worlds, literals, worlds.circuit
        cone = self._cone = circuit.cone([*literals, *hard])
        self._values = worlds.evaluate(cone)
        above: dict[int, list[int]] = {atom: [] for atom in circuit.inputs(cone)}
        below: dict[int, set[int]] = {}
        for node in cone:
            parts = circuit.gates.get(node)
            below[node] = {node} if parts is None else set().union(*[below[abs(part)] for part in parts])
            for atom in below[node]:
                above[atom].append(node)
        position, required = {literal: index for index, literal in enumerate(literals)}, set(hard)
        self._allowed = 0
        self.moves = []
        for atom, nodes in above.items():
            changed = [*nodes, *[-node for node in nodes]]
            watched = [position[literal] for literal in changed if literal in position]
            self.moves.append(Move(atom, nodes, watched, [literal for literal in changed if literal in required]))

    def bits(self) -> Bits:
        """By watched literal and world, whether it is true."""
        return unpack([self._values[literal] for literal in self._literals], self._worlds.count)

    def resample(self, source: NDArray[np.intp]) -> None:
        """Make each world a copy of its source."""
        self._worlds.values = self._worlds.take(source).values
        self._values = self._worlds.evaluate(self._cone)

    def changes(self, move: Move) -> NDArray[np.int8]:
        """By watched literal and world, what the flip would add to it: 0 throughout where it is not allowed."""
        tick()
        values, everywhere = self._values, self._worlds.everywhere
        literals = [self._literals[index] for index in move.watched]
        trial = _Overlay(values)
        trial[move.atom] = values[-move.atom]
        self._worlds.circuit.evaluate(move.nodes, trial, everywhere)
        self._allowed = everywhere
        for guard in move.guards:
            self._allowed &= trial[guard]
        sets = [each[literal] & self._allowed for each in (trial, values) for literal in literals]
        bits = unpack(sets, self._worlds.count).view(np.int8)
        return bits[: len(literals)] - bits[len(literals) :]

    def flip(self, move: Move, where: NDArray[np.bool_]) -> None:
        """Carry out the move that `changes` was last asked about."""
        self._values[move.atom] ^= pack(where) & self._allowed
        self._worlds.values[move.atom] = self._values[move.atom]
        self._worlds.circuit.evaluate(move.nodes, self._values, self._worlds.everywhere)


class _Overlay(dict[int, int]):
    def __init__(self, under: Mapping[int, int]) -> None:
        self._under = under

    def __missing__(self, key: int) -> int:
        return self._under[key]


def anneal(worlds: Pool, weights: Mapping[int, float], hard: Sequence[int], random: np.random.Generator) -> None:
    """Heuristic pricing: raise the gain of each of `worlds`, by annealing."""
    flipper, scores = Flipper(worlds, list(weights), hard), np.array(list(weights.values()))
    heat = random.random(worlds.count) * np.median(np.abs(scores)) * 0.5
    for cooling in _COOLING:
        for index in random.permutation(len(flipper.moves)):
            move = flipper.moves[index]
            hurdle = random.logistic(size=worlds.count) * heat * cooling if cooling else 1e-12
            flipper.flip(move, scores[move.watched] @ flipper.changes(move) > hurdle)
