"""The worlds found so far: the columns that the linear programs may use."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pdr_lp.solver.logic.circuit import Circuit

Bits = NDArray[np.uint8]


def unpack(sets: Sequence[int], count: int) -> Bits:
    """One row of zeros and ones for each set of worlds."""
    width = (count + 7) // 8
    data = np.frombuffer(b"".join([worlds.to_bytes(width, "little") for worlds in sets]), np.uint8)
    return np.unpackbits(data.reshape(len(sets), width), axis=1, count=count, bitorder="little")


def pack(row: NDArray[np.uint8] | NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(row, bitorder="little").tobytes(), "little")


@cache
def truth_table(atoms: int) -> tuple[int, ...]:
    """For each atom, the worlds that make it true. The first atom changes slowest."""
    numbers = np.arange(1 << atoms)
    return tuple(pack((numbers >> shift) & 1 == 1) for shift in reversed(range(atoms)))


class Pool:
    """Worlds as bit positions. An atom that `values` lacks is false in all of them."""

    def __init__(self, circuit: Circuit, values: Mapping[int, int] | None = None, count: int = 0) -> None:
        self.circuit = circuit
        self.values = dict(values or {})
        self.count = count

    @classmethod
    def every_world(cls, circuit: Circuit, atoms: Sequence[int]) -> Pool:
        return cls(circuit, dict(zip(atoms, truth_table(len(atoms)), strict=True)), 1 << len(atoms))

    @classmethod
    def of(cls, circuit: Circuit, worlds: Sequence[Iterable[int]]) -> Pool:
        """Each world is given by its true atoms."""
        values: dict[int, int] = {}
        for position, world in enumerate(worlds):
            for atom in world:
                values[atom] = values.get(atom, 0) | 1 << position
        return cls(circuit, values, len(worlds))

    @property
    def everywhere(self) -> int:
        return (1 << self.count) - 1

    def extend(self, other: Pool) -> None:
        for atom, worlds in other.values.items():
            self.values[atom] = self.values.get(atom, 0) | worlds << self.count
        self.count += other.count

    def take(self, positions: Sequence[int] | NDArray[np.intp]) -> Pool:
        rows = unpack(list(self.values.values()), self.count)[:, positions]
        return Pool(self.circuit, dict(zip(self.values, map(pack, rows), strict=True)), len(positions))

    def evaluate(self, cone: Sequence[int]) -> dict[int, int]:
        values = dict(self.values)
        self.circuit.evaluate(cone, values, self.everywhere)
        return values

    def bits(self, literals: Sequence[int]) -> Bits:
        values = self.evaluate(self.circuit.cone(literals))
        return unpack([values[literal] for literal in literals], self.count)
