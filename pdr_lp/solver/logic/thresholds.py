"""Teaches a SAT solver the conflicts that propagation finds.

The steps to a clash become clauses over threshold variables, "Pr(f) is at least this", where a higher threshold implies
a lower one. So n intervals on one formula take about n clauses, which rule out all their n * n conflicts.
"""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from pdr_lp.solver.logic.circuit import FALSE, TRUE, Circuit
from pdr_lp.solver.logic.propagation import CERTAIN, Derivation
from pdr_lp.solver.logic.sat import Sat


class Thresholds:
    def __init__(self, circuit: Circuit, sat: Sat) -> None:
        self._circuit, self._sat = circuit, sat
        self._thresholds: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self._taught: set[tuple[int, ...]] = set()

    def teach(self, derivation: Derivation) -> bool:
        """Give the SAT solver every step that clashes, and the best steps that lead there. False if none does."""
        levels, steps = derivation
        wanted = [(literal, CERTAIN + 1 - levels[-literal]) for literal in levels if -literal in levels]
        wanted = [(literal, least) for literal, least in wanted if levels[literal] >= least]
        todo = [(literal, step) for literal, least in wanted for step in steps[literal] if step.level >= least]
        for literal, (level, switch, premises) in derivation.leading_to(todo):
            unless = [-self._at_least(premise, levels[premise]) for premise in premises]
            clause = (self._at_least(literal, level), -switch, *unless)
            if clause not in self._taught:
                self._taught.add(clause)
                self._sat.add(clause)
        return bool(todo)

    def _at_least(self, literal: int, level: int) -> int:
        """The threshold literal that says so."""
        if literal < 0:
            return -self._at_least(-literal, CERTAIN + 1 - level)
        if level > CERTAIN:
            return FALSE
        if level <= 0 or literal == TRUE:
            return TRUE
        line = self._thresholds[literal]
        position = bisect(line, (level, 0))
        if position == len(line) or line[position][0] != level:
            line.insert(position, (level, self._circuit.new_input()))
            near = [variable for _, variable in line[max(position - 1, 0) : position + 2]]
            for lower, higher in pairwise(near):
                self._sat.add([lower, -higher])
        return line[position][1]
