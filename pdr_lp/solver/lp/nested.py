"""A first guess at a model of a large program, from the bounds that propagation finds.

Where probability only leaks away from the evidence, as along the edges of a network, one model has every literal at
just its propagated bound: draw one number, and make each literal true whose bound is above it. That takes few worlds,
which are good first columns, and it shows that the bound of the query is tight.
"""

from __future__ import annotations

from bisect import bisect_right
from fractions import Fraction

import numpy as np

from pdr_lp.solver.logic.circuit import TRUE
from pdr_lp.solver.logic.propagation import CERTAIN, Propagator
from pdr_lp.solver.logic.rows import SOME_MASS
from pdr_lp.solver.lp.highs import ZERO
from pdr_lp.solver.lp.pool import Pool
from pdr_lp.solver.lp.program import Program

# The share of rows that the guess may break.
_NEAR = 0.1


def seed_with_levels(program: Program, propagator: Propagator) -> Fraction | None:
    """Add the guess's worlds, and return a lower bound on the cost. None if the guess is far from a model."""
    circuit = program.pool.circuit
    levels = propagator.derive([(row, TRUE) for row in program.rows], [(each, TRUE) for each in program.hard]).levels
    atoms = circuit.inputs(circuit.cone([*program.literals, *program.hard]))
    ends = {atom: (levels.get(atom, 0), levels.get(-atom, 0)) for atom in atoms}
    draws = sorted({CERTAIN, *[level for both in ends.values() for level in both]} - {0})
    worlds = Pool(circuit, count=len(draws))
    for atom, (true, false) in ends.items():
        # Where both are wanted, the rarer one takes the lowest draws and the other moves up.
        low, high = ((1 << bisect_right(draws, level)) - 1 for level in (true, false))
        worlds.values[atom] = low if true <= false else worlds.everywhere & ~high if false else low
    guess = program.with_worlds(worlds)
    masses = np.diff([0, *[draw / CERTAIN for draw in draws]])[guess.positions]
    yes, no = guess.yes @ masses, guess.no @ masses
    if not len(masses) or np.mean(yes < guess.levels * (yes + no) - ZERO) > _NEAR:
        return None
    program.add(worlds)
    return Fraction(levels.get(program.cost, 0) & ~1, CERTAIN) if SOME_MASS in program.rows else Fraction(0)
