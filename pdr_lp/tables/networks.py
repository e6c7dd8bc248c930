"""The short way through a network: all the cases of a chunk that are plain states, in one pass."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pdr_lp import budget
from pdr_lp.bayes import Answer, Network, posteriors
from pdr_lp.bayes.cases import MISSING
from pdr_lp.bayes.formulas import Formula
from pdr_lp.errors import InputError, LimitExceeded
from pdr_lp.tables.columns import Case


class NetworkPass:
    def __init__(self, network: Network, questions: Sequence[tuple[Formula, Formula]]) -> None:
        self._network = network
        self._questions = questions
        self._states: dict[int, tuple[int, int]] = {}
        number = 0
        for index, variable in enumerate(network.variables):
            for state in range(len(variable.states) or 1):
                number += 1
                self._states[number] = index, state
                if network.sizes[index] == 2:
                    self._states[-number] = index, 1 - state

    def answers(self, cases: Sequence[Case], time_limit: float | None) -> dict[int, tuple[Answer, ...]]:
        """An answer to each question, by the position of the case. The cases left out must go the ordinary way."""
        blank, rows = [MISSING] * len(self._network.sizes), {}
        for position, case in enumerate(cases):
            row, literals = blank.copy(), case.certain + case.observed
            for literal in literals:
                if found := self._states.get(literal):
                    row[found[0]] = found[1]
            # Fewer states than literals: one rules out a state among many, or two are about one variable.
            if not case.uncertain and len(row) - row.count(MISSING) == len(literals):
                rows[position] = row
        if not rows:
            return {}
        table = np.array([*rows.values()])
        columns = np.flatnonzero((table != MISSING).any(axis=0)).tolist()
        try:
            with budget.limit(time_limit):
                answers = [
                    posteriors(self._network, psi, columns, table[:, columns], phi) for psi, phi in self._questions
                ]
        except (InputError, LimitExceeded):  # the ordinary way finds the rows to blame
            return {}
        # Observations count as evidence here, which gives the same numbers but another reason for having none.
        return {
            position: each
            for position, each in zip(rows, zip(*answers, strict=True), strict=True)
            if not (cases[position].observed and any(isinstance(answer, str) for answer in each))
        }
