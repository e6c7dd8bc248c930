"""Formulas as `prolog/pdr/api/data/outline.pl` sends them, in tuples. A set of rows is an integer, a bit to a row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Formula: TypeAlias = str | tuple[Any, ...]
Leaf: TypeAlias = tuple[Any, ...]
Rows: TypeAlias = int

LEAVES = ("is", "compare")


def formula_of(wire: Any) -> Formula:
    if isinstance(wire, str):
        return wire
    return tuple(wire) if wire[0] in LEAVES else (wire[0], *map(formula_of, wire[1:]))


def leaves(*formulas: Formula) -> Iterator[Leaf]:
    for formula in formulas:
        if isinstance(formula, tuple):
            yield from [formula] if formula[0] in LEAVES else leaves(*formula[1:])


def variables(*formulas: Formula) -> tuple[str, ...]:
    return tuple(dict.fromkeys(leaf[1] for leaf in leaves(*formulas)))


def without(formula: Formula, others: Iterable[Formula]) -> Formula:
    excluded = tuple(others)
    return ("and", formula, ("not", ("or", *excluded))) if excluded else formula


def combined(connective: str, parts: Sequence[Rows], every: Rows) -> Rows:
    """The rows where a compound holds, from those where its operands do."""
    if connective == "and":
        for part in parts:
            every &= part
        return every
    if connective == "or":
        return union(parts)
    if connective == "not":
        return every ^ parts[0]
    if connective == "implies":
        return (every ^ parts[0]) | parts[1]
    if connective == "iff":
        return every ^ parts[0] ^ parts[1]
    some, several = coverage(parts)
    return several ^ (some if connective == "exactly_one" else every)


def union(parts: Iterable[Rows]) -> Rows:
    some = 0
    for part in parts:
        some |= part
    return some


def coverage(parts: Iterable[Rows]) -> tuple[Rows, Rows]:
    """The rows in at least one of `parts`, and those in at least two."""
    some = several = 0
    for part in parts:
        several |= some & part
        some |= part
    return some, several


def rows_where(mask: NDArray[np.bool_]) -> Rows:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def words(sets: Sequence[Rows], size: int) -> NDArray[np.uint64]:
    """A line of 64-bit words for each set of rows, in a block of `size` rows."""
    width = (size + 63) // 64
    return np.frombuffer(b"".join(each.to_bytes(8 * width, "little") for each in sets), "<u8").reshape(-1, width)


def masks(sets: Sequence[Rows], size: int) -> NDArray[np.bool_]:
    return np.unpackbits(words(sets, size).view(np.uint8), axis=1, count=size, bitorder="little").view(np.bool_)
