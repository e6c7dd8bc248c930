"""One end of a conditional constraint, as a homogeneous inequality over the masses of worlds."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from pdr_lp.solver.logic.circuit import FALSE, TRUE


class Row(NamedTuple):
    """gain * mass(yes) - loss * mass(no) is at least 0, or if the row is open, above 0. `given` is yes or no."""

    yes: int
    no: int
    given: int
    gain: int
    loss: int
    open: bool = False

    @classmethod
    def possible(cls, literal: int) -> Row:
        return cls(literal, FALSE, literal, 1, 0, open=True)

    @classmethod
    def certain(cls, literal: int) -> Row:
        return cls(literal, -literal, TRUE, 0, 1)

    @property
    def bound(self) -> Fraction:
        return Fraction(self.loss, self.gain + self.loss)

    def is_tighter(self, other: Row) -> bool:
        """Whether its bound is above that of `other`."""
        return self.loss * other.gain > other.loss * self.gain


SOME_MASS = Row.possible(TRUE)


def one_world(rows: Iterable[Row]) -> list[int]:
    """Literals such that a world that makes them true is by itself a model of the rows."""
    return [row.yes if row.open else -row.no for row in rows]
