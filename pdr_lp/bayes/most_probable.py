"""The most probable values of some variables.

The other variables are summed out first, one connected group at a time. The chosen ones are then maximised out, in
logarithms, so nothing underflows. Each bucket tells exactly what any state costs given the variables eliminated after
it, so the next best assignment is the cheapest deviation from one that is already listed.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from heapq import heappop, heappush, nsmallest
from itertools import count
from typing import TypeAlias

import numpy as np

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.elimination import MAX_ALIVE, MAX_ENTRIES, Array
from pdr_lp.bayes.ordering import Scope, aligned, best_order, too_large
from pdr_lp.budget import tick

Factor: TypeAlias = tuple[Scope, Array]

_IN_SLICES = 2**15  # A bucket of more entries is never held whole.


def best_assignments(circuit: Circuit, chosen: Sequence[int], top: int) -> Iterator[tuple[list[int], float]]:
    """The best `top` lists of states of `chosen`, each with the logarithm of its joint probability with the evidence.

    Those of probability 0 are left out. Among equals the order is always the same.
    """
    buckets = _Buckets(_factors(circuit, chosen))
    for states, score in buckets.best(top):
        states |= circuit.fixed
        yield [states[variable] for variable in chosen], score


def _factors(circuit: Circuit, chosen: Sequence[int]) -> list[Factor]:
    """Tables of logarithms over the chosen variables, and the gates that those decide."""
    users = circuit.ancestors([*chosen, *circuit.fixed])
    kept = {*chosen, *circuit.fixed}
    for gate in sorted(variable for variable in users if variable >= len(circuit.network.sizes)):
        if kept.issuperset(circuit.scopes[gate][:-1]) and circuit.values[gate].max(-1).min() == 1:
            kept.add(gate)
    whole = [variable for variable in users if kept.issuperset(circuit.scopes[variable])]
    scopes, tables = circuit.factors(whole)
    with np.errstate(divide="ignore"):
        factors = [(scope, np.log(table)) for scope, table in zip(scopes, tables, strict=True)]
    summed = set(whole)
    for variable in users:
        if variable not in summed:
            group = circuit.connected([variable], users, kept)
            summed.update(group)
            scopes, tables = circuit.factors(group)
            keep = tuple(dict.fromkeys(member for scope in scopes for member in scope if member in kept))
            factors.append((keep, circuit.network.plan(scopes, tables, keep).logs(tables)))
    return factors


class _Buckets:
    """Each holds the factors whose first variable to be eliminated is its own. That variable is their first axis."""

    def __init__(self, factors: list[Factor]) -> None:
        sizes = {variable: size for scope, table in factors for variable, size in zip(scope, table.shape, strict=True)}
        order = best_order([scope for scope, _ in factors], sizes, ())
        entries = [math.prod([sizes[member] for member in neighbours]) for neighbours in order.values()]
        if max(entries, default=0) > MAX_ENTRIES or sum(entries) > MAX_ALIVE:
            raise too_large()
        self._turn = {variable: turn for turn, variable in enumerate(order)}
        self._buckets: dict[int, list[Factor]] = {variable: [] for variable in order}
        self._score = 0.0
        for scope, table in factors:
            axes = tuple(sorted(scope, key=self._turn.__getitem__))
            self._drop(axes, aligned(table, scope, axes))
        for (variable, neighbours), size in zip(order.items(), entries, strict=True):
            rest = tuple(sorted(neighbours, key=self._turn.__getitem__))
            self._drop(rest, self._maximised(variable, rest, size * sizes[variable] > _IN_SLICES))

    def _drop(self, scope: Scope, table: Array) -> None:
        if scope:
            self._buckets[scope[0]].append((scope, table))
        else:
            self._score += float(table)

    def _maximised(self, variable: int, rest: Scope, in_slices: bool) -> Array:
        bucket, axes = self._buckets[variable], (variable, *rest)
        parts = sorted([aligned(table, scope, axes) for scope, table in bucket], key=lambda part: part.size)
        if not in_slices:
            return np.asarray(np.maximum.reduce(reduce(np.add, parts)))
        best = np.array(reduce(np.add, [part[0] for part in parts]))
        for state in range(1, len(parts[0])):
            tick()
            np.maximum(best, reduce(np.add, [part[state] for part in parts]), out=best)
        return best

    def best(self, top: int) -> Iterator[tuple[dict[int, int], float]]:
        """A candidate is its loss, its age, and the states up to its last deviation. The rest follow greedily."""
        variables, age = list(reversed(self._buckets)), count()
        candidates: list[tuple[float, int, list[int], int, int]] = [(0.0, next(age), [], 0, -1)]
        while top and candidates and self._score > -math.inf:
            tick()
            top -= 1
            loss, _, earlier, position, deviation = heappop(candidates)
            chosen = earlier[:position] + [deviation] * (deviation >= 0)
            states = dict(zip(variables, chosen, strict=False))
            for variable in variables[len(chosen) :]:
                scores = self._scores(variable, states)
                state = states[variable] = scores.index(greatest := max(scores))
                for other, score in enumerate(scores if top else ()):
                    if other != state and score > -math.inf:
                        heappush(candidates, (loss + (greatest - score), next(age), chosen, len(chosen), other))
                chosen.append(state)
            if len(candidates) > 4 * top:
                candidates = nsmallest(top, candidates)
            yield states, self._score - loss

    def _scores(self, variable: int, states: dict[int, int]) -> list[float]:
        bucket = self._buckets[variable]
        rows = [table.T[tuple([states[member] for member in scope[:0:-1]])] for scope, table in bucket]
        scores: list[float] = reduce(np.add, rows).tolist()
        return scores
