"""The last few large problems of one theory, with the worlds and cores that they have found."""

from __future__ import annotations

from collections import OrderedDict
from contextlib import suppress

from pdr_lp.solver.problem import Problem

_ROOM = 4


class Recent:
    """A problem in use is taken out, so no two threads share it, and one that was interrupted never returns."""

    def __init__(self) -> None:
        self._problems: OrderedDict[str, Problem] = OrderedDict()

    def take(self, key: str) -> Problem | None:
        return self._problems.pop(key, None)

    def put(self, key: str, problem: Problem) -> None:
        if problem.worth_keeping():
            self._problems[key] = problem
        if len(self._problems) > _ROOM:
            with suppress(KeyError):  # other threads took them all
                self._problems.popitem(last=False)
