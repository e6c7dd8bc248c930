"""A first guess at a model of a large program, from the bounds that propagation finds.

Where probability only leaks away from the evidence, as along the edges of a network, one model has every literal at
just its propagated bound: draw one number, and make each literal true whose bound is above it. That takes few worlds,
which are good first columns, and it shows that the bound of the query is tight.
"""

from __future__ import annotations

from bisect import bisect_right

import numpy as np

from pdr_lp.solver.logic.circuit import TRUE
from pdr_lp.solver.logic.propagation import CERTAIN, Propagator
from pdr_lp.solver.lp.highs import ZERO
from pdr_lp.solver.lp.pool import Pool
from pdr_lp.solver.lp.program import Program

# The share of rows that the guess may break.
_NEAR = 0.1


def seed_with_levels(program: Program, propagator: Propagator) -> list[int] | None:
    """Add the guess's worlds, and return the rows that bound the cost. None if the guess is far from a model."""
    circuit = program.pool.circuit
    rows = [(row, ~position) for position, row in enumerate(program.rows)]  # A step then names its row as its switch.
    derivation = propagator.derive(rows, [(literal, TRUE) for literal in program.hard])
    levels = derivation.levels
    atoms = circuit.inputs(circuit.cone([*program.literals, *program.hard]))
    ends = {atom: (levels.get(atom, 0), levels.get(-atom, 0)) for atom in atoms}
    draws = sorted({CERTAIN, *[level for both in ends.values() for level in both]} - {0})
    worlds = Pool(circuit, count=len(draws))
    below = {level: (1 << bisect_right(draws, level)) - 1 for level in (0, *draws)}
    rare = {atom: below[true] for atom, (true, _) in ends.items()}
    common = {atom: worlds.everywhere & ~below[false] for atom, (_, false) in ends.items()}
    # Where both are wanted, the rarer of an atom and its negation takes the lowest draws, and the other the rest.
    worlds.values = {atom: (common if 0 < false < true else rare)[atom] for atom, (true, false) in ends.items()}
    guess = program.with_worlds(worlds)
    masses = np.diff([0, *[draw / CERTAIN for draw in draws]])[guess.positions]
    yes, no = guess.yes @ masses, guess.no @ masses
    if not len(masses) or np.mean(yes < guess.levels * (yes + no) - ZERO) > _NEAR:
        return None
    asked = circuit.inputs(circuit.cone([program.cost]))
    for extreme in (rare, common):
        program.add(Pool(circuit, worlds.values | {atom: extreme[atom] for atom in asked}, len(draws)))
    best = [(program.cost, step) for step in derivation.steps[program.cost] if step.level >= levels[program.cost]]
    used = {~step.switch for _, step in derivation.leading_to(best[:1]) if step.switch < 0}
    return [position for position, row in enumerate(program.rows) if row.open or position in used]
