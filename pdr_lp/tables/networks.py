"""The short way through a network: all the cases of a chunk that are plain states, in one pass."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from pdr_lp import budget
from pdr_lp.bayes import Network, posteriors
from pdr_lp.bayes.cases import MISSING
from pdr_lp.bayes.formulas import Formula
from pdr_lp.errors import InputError, LimitExceeded
from pdr_lp.tables.cases import Case
from pdr_lp.tables.hull import Fields
from pdr_lp.tables.vocabulary import request
from pdr_lp.theory import Theory

_CLEAR_MARGIN = 1e-6


class NetworkPass:
    """For a conditional, or for the claim that it lies within the `claimed` bounds."""

    def __init__(self, network: Network, query: Formula, condition: Formula, *claimed: Fraction) -> None:
        self._network, self._query, self._condition, self._claimed = network, query, condition, [*map(float, claimed)]
        self._states: dict[int, tuple[int, int]] = {}
        number = 0
        for index, variable in enumerate(network.variables):
            for state in range(len(variable.states) or 1):
                number += 1
                self._states[number] = index, state
                if network.sizes[index] == 2:
                    self._states[-number] = index, 1 - state

    def answers(self, cases: Sequence[Case], time_limit: float | None) -> list[Fields | None]:
        """The cases that get None must go the ordinary way."""
        found: list[Fields | None] = [None] * len(cases)
        rows = {position: row for position, case in enumerate(cases) if (row := self._row(case))}
        if not rows:
            return found
        table = np.array([*rows.values()])
        columns = np.flatnonzero((table != MISSING).any(axis=0)).tolist()
        try:
            with budget.limit(time_limit):
                answers = posteriors(self._network, self._query, columns, table[:, columns], self._condition)
        except (InputError, LimitExceeded):  # the ordinary way finds the rows to blame
            return found
        for position, answer in zip(rows, answers, strict=True):
            if self._claimed:
                found[position] = None if isinstance(answer, str) else _verdict(answer[0], *self._claimed)
            elif not isinstance(answer, str):
                found[position] = {"lower": answer[0], "upper": answer[1]}
            # Observations count as evidence here, which gives the same numbers but another reason for having none.
            elif not cases[position].observed:
                found[position] = {"empty": answer}
        return found

    def _row(self, case: Case) -> list[int] | None:
        row, literals = [MISSING] * len(self._network.sizes), case.certain + case.observed
        for literal in literals:
            if found := self._states.get(literal):
                row[found[0]] = found[1]
        # Fewer states than literals: one rules out a state among many, or two are about one variable.
        is_plain = not (case.uncertain or case.ranges) and len(row) - row.count(MISSING) == len(literals)
        return row if is_plain else None


def _verdict(posterior: float, lower: float, upper: float) -> Fields | None:
    """None for a close call, which the ordinary way settles with more care."""
    least, greatest = posterior - _CLEAR_MARGIN, posterior + _CLEAR_MARGIN
    if greatest < lower or upper < least:
        return {"verdict": "no"}
    return {"verdict": "yes"} if lower <= max(least, 0) and min(greatest, 1) <= upper else None


def network_pass(theory: Theory, question: Any) -> NetworkPass | None:
    network = theory._numeric()
    if network is None or network.rules or network.imprecise:
        return None
    wire = request("table_wire", theory, question)
    return NetworkPass(network, *wire) if wire else None
