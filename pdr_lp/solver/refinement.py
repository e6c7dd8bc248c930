"""Sparse linear programs, solved exactly by iterative refinement (Gleixner, Steffy and Wolter).

HiGHS solves the program, and then its own error, magnified, as often as it takes to tell which variables
and reduced costs are zero. Those determine the exact optimum, which is checked before it is returned.
"""

from __future__ import annotations

import heapq
from collections.abc import Sequence

import numpy as np
from flint import fmpq
from numpy.typing import NDArray
from scipy.sparse import csc_array

from pdr_lp.budget import tick
from pdr_lp.solver.highs import minimise_standard

Equation = tuple[dict[int, fmpq], int]

_MAGNIFICATION = 1 << 13
_MOST_ROUNDS = 100
_MOST_FAILURES = 4
_NOISE = 1e-8
_HUGE = fmpq(10**5)


def solve_sparse(
    equations: Sequence[Equation], costly: Sequence[int], size: int
) -> tuple[list[fmpq], list[fmpq]] | None:
    """Minimise the sum of the `costly` variables, all being nonnegative. Returns them and the duals, or None."""
    costs = [0] * size
    for column in costly:
        costs[column] = 1
    columns: list[Equation] = [({}, cost) for cost in costs]
    for row, (terms, _) in enumerate(equations):
        for column, term in terms.items():
            columns[column][0][row] = term
    starts = np.cumsum([0, *[len(terms) for terms, _ in columns]])
    entries = [float(term) for terms, _ in columns for term in terms.values()]
    matrix = csc_array((entries, [row for terms, _ in columns for row in terms], starts), (len(equations), size))

    # `near` magnifies the variables and `fine` the reduced costs. Whatever that makes huge is clipped.
    primal, dual, near, fine = [fmpq(0)] * size, [fmpq(0)] * len(equations), 1, 1
    missing, reduced = [fmpq(wanted) for _, wanted in equations], [fmpq(cost) for cost in costs]
    failures = 0
    for _ in range(_MOST_ROUNDS):
        prices, room = _rough(reduced, fine), _rough(primal, near)
        step = minimise_standard(prices, matrix, _rough(missing, near), -room)
        if step is None:
            failures += 1
            if near == fine == 1 or failures > _MOST_FAILURES:
                return None
            near, fine = max(1, near // _MAGNIFICATION**2), max(1, fine // _MAGNIFICATION)
            continue
        primal, dual = _corrected(primal, step.masses, near), _corrected(dual, step.multipliers, fine)
        missing, reduced = _shortfalls(equations, primal), _shortfalls(columns, dual)
        used, free = _rough(primal, near) > _NOISE, _rough(reduced, fine) < _NOISE
        # A step that clipping has cut short is taken again, less magnified.
        cramped = used & ~free
        if cramped[room == float(_HUGE)].any():
            near = max(1, near // _MAGNIFICATION)
            continue
        if cramped[prices == float(_HUGE)].any():
            fine = max(1, fine // _MAGNIFICATION)
            continue
        on_support = [({j: term for j, term in terms.items() if used[j]}, wanted) for terms, wanted in equations]
        exact = _solution(on_support, [value if used[j] else fmpq(0) for j, value in enumerate(primal)])
        if exact is not None and min(exact) >= 0:
            proof = _solution([columns[j] for j in np.flatnonzero(free | used)], dual)
            if proof is not None and min(_shortfalls(columns, proof)) >= 0:
                return exact, proof
        near, fine = near * _MAGNIFICATION, fine * _MAGNIFICATION
    return None


def _rough(values: Sequence[fmpq], scale: int) -> NDArray[np.float64]:
    clipped = [float(max(-_HUGE, min(value * scale, _HUGE))) if value else 0.0 for value in values]
    return np.array(clipped)


def _corrected(values: Sequence[fmpq], steps: NDArray[np.float64], scale: int) -> list[fmpq]:
    return [
        value + fmpq(*step.as_integer_ratio()) / scale if step else value
        for value, step in zip(values, steps.tolist(), strict=True)
    ]


def _shortfalls(equations: Sequence[Equation], values: Sequence[fmpq]) -> list[fmpq]:
    tick()
    return [
        wanted - sum([term * values[index] for index, term in terms.items() if values[index]], fmpq(0))
        for terms, wanted in equations
    ]


def _solution(equations: Sequence[Equation], guess: Sequence[fmpq]) -> list[fmpq] | None:
    """Gaussian elimination, shortest row first. What the equations leave open stays as guessed."""
    rows = {index: dict(terms) for index, (terms, _) in enumerate(equations)}
    sides = [fmpq(wanted) for _, wanted in equations]
    holding: dict[int, set[int]] = {}
    for index, terms in rows.items():
        for variable in terms:
            holding.setdefault(variable, set()).add(index)
    heap = [(len(terms), index) for index, terms in rows.items()]
    heapq.heapify(heap)
    pivots = []
    while heap:
        length, index = heapq.heappop(heap)
        if index not in rows or len(rows[index]) != length:
            continue
        terms = rows.pop(index)
        if not terms:
            if sides[index]:
                return None
            continue
        tick()
        for variable in terms:
            holding[variable].discard(index)
        pivot = min(terms, key=lambda variable: len(holding[variable]))
        lead = terms.pop(pivot)
        pivots.append((pivot, lead, terms, sides[index]))
        for other in holding.pop(pivot):
            target = rows[other]
            factor = target.pop(pivot) / lead
            sides[other] -= factor * sides[index]
            for variable, term in terms.items():
                target[variable] = target.get(variable, 0) - factor * term
                if target[variable]:
                    holding[variable].add(other)
                else:
                    del target[variable]
                    holding[variable].discard(other)
            heapq.heappush(heap, (len(target), other))
    values = list(guess)
    for pivot, lead, terms, side in reversed(pivots):
        values[pivot] = (side - sum([term * values[variable] for variable, term in terms.items()])) / lead
    return values
