"""Uncertain evidence on one variable, by Jeffrey's rule: P'(x) is the sum over cells of weight(cell) P(x | cell).

The cells are the sets of states that the evidence does not tell apart. Certain evidence is applied first.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from pdr_lp.bayes.boxes import MAX_ENTRIES, Box
from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.formulas import Formula
from pdr_lp.bayes.network import Network
from pdr_lp.errors import InputError, LimitExceeded

Uncertain: TypeAlias = Sequence[tuple[Formula, Fraction, Fraction]]


class Partition:
    """The cells of `variable`, and bounds on their weights. `members` is 1 where a state is in a cell."""

    def __init__(self, network: Network, uncertain: Uncertain) -> None:
        scope = network.mentioned(("and", [formula for formula, _, _ in uncertain]))
        if len(scope) != 1:
            names = ", ".join(network.variables[variable].name for variable in scope) or "none"
            raise InputError(
                f"under bayes, uncertain evidence must be about exactly one variable, and this is about {names}",
                hint="make the rest certain, or add a variable for each unreliable observation",
            )
        self.variable = scope[0]
        sets = np.array([network.truth(formula, scope) for formula, _, _ in uncertain])
        cells, cell_of = np.unique(sets, axis=1, return_inverse=True)
        self.members: Array = np.eye(cells.shape[1])[cell_of.ravel()]
        self.separates_states = cells.shape == sets.shape
        self._bounds = [(Fraction(0), Fraction(1))] * cells.shape[1]
        self._satisfiable = True
        for inside, (_, lower, upper) in zip(cells, uncertain, strict=True):
            if inside.sum() > 1:
                inside, lower, upper = ~inside, 1 - upper, 1 - lower
            if inside.sum() > 1:
                raise InputError(
                    f"the uncertain evidence on {network.variables[self.variable].name} names sets that overlap",
                    hint="Jeffrey's rule needs sets of values that exclude each other",
                )
            if inside.any():
                cell = int(inside.argmax())
                self._bounds[cell] = max(lower, self._bounds[cell][0]), min(upper, self._bounds[cell][1])
            elif lower > 0:
                self._satisfiable = False
        first = network.first_atom[self.variable]
        self.cells: list[Formula] = [("or", (first + cell.nonzero()[0]).tolist()) for cell in self.members.T]

    def weights(self, possible: Sequence[bool]) -> Array | None:
        """The extreme weights of the cells, a row each, or None if no weights leave the impossible ones at zero."""
        bounds = [(low, high * alive) for (low, high), alive in zip(self._bounds, possible, strict=True)]
        box = Box.of(bounds)
        if not self._satisfiable or any(low > high for low, high in bounds) or box.nearest_total() != box.whole:
            return None
        if (vertices := box.tight().vertices(MAX_ENTRIES)) is None:
            raise LimitExceeded(
                f"the uncertain evidence has intervals for {len(bounds)} values, which have too many vertices to list",
                hint="give some of the values a single probability",
            )
        return vertices
