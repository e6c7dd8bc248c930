"""Sparse linear programs, solved exactly by iterative refinement (Gleixner, Steffy and Wolter).

HiGHS solves the program, and then its own error, magnified, as often as it takes to tell which variables
and reduced costs are zero. Those determine the exact optimum, which is checked before it is returned.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence

import numpy as np
from flint import fmpq
from scipy.sparse import csc_array

from pdr_lp.budget import tick
from pdr_lp.solver.lp.highs import Floats, minimise_standard

Vector = dict[int, fmpq]  # What it lacks is 0.

_MAGNIFICATION = 1 << 13
_MOST_ROUNDS = 100
_MOST_FAILURES = 4
_NOISE = 1e-8
_HUGE = fmpq(10**5)


def solve_sparse(rows: Sequence[Vector], wanted: Vector, costs: Vector, size: int) -> tuple[Vector, Vector] | None:
    """Minimise costs.x where rows.x = wanted and x >= 0, for costs >= 0. Returns x and the duals, or None."""
    columns: list[Vector] = [{} for _ in range(size)]
    for row, terms in enumerate(rows):
        for column, term in terms.items():
            columns[column][row] = term
    starts = np.cumsum([0, *map(len, columns)])
    entries = [float(term) for terms in columns for term in terms.values()]
    matrix = csc_array((entries, [row for terms in columns for row in terms], starts), (len(rows), size))

    # `near` magnifies the variables and `fine` the reduced costs. Whatever that makes huge is clipped.
    primal: Vector = {}
    dual: Vector = {}
    missing, reduced, near, fine, failures = wanted, costs, 1, 1, 0
    for _ in range(_MOST_ROUNDS):
        prices, room = _rough(reduced, fine, size), _rough(primal, near, size)
        step = minimise_standard(prices, matrix, _rough(missing, near, len(rows)), -room)
        if step is None:
            failures += 1
            if near == fine == 1 or failures > _MOST_FAILURES:
                return None
            near, fine = max(1, near // _MAGNIFICATION**2), max(1, fine // _MAGNIFICATION)
            continue
        primal, dual = _corrected(primal, step.masses, near), _corrected(dual, step.multipliers, fine)
        missing, reduced = _left(wanted, columns, primal), _left(costs, rows, dual)
        used, free = _rough(primal, near, size) > _NOISE, _rough(reduced, fine, size) < _NOISE
        # A step that clipping has cut short is taken again, less magnified.
        cramped = used & ~free
        if cramped[room == float(_HUGE)].any():
            near = max(1, near // _MAGNIFICATION)
            continue
        if cramped[prices == float(_HUGE)].any():
            fine = max(1, fine // _MAGNIFICATION)
            continue
        guess = {j: primal[j] for j in np.flatnonzero(used).tolist()}
        on_support = ({j: term for j, term in terms.items() if j in guess} for terms in rows)
        exact = _solution(enumerate(on_support), wanted, guess)
        if exact is not None and min(exact.values(), default=0) >= 0:
            if not any(exact.get(j) for j in costs):  # No cost is negative, so 0 needs no proof.
                return exact, {}
            tight = np.flatnonzero(free | used).tolist()
            proof = _solution(
                [(j, {i: term for i, term in columns[j].items() if i in dual}) for j in tight], costs, dual
            )
            if proof is not None and min(_left(costs, rows, proof).values(), default=0) >= 0:
                return exact, proof
        near, fine = near * _MAGNIFICATION, fine * _MAGNIFICATION
    return None


def _rough(values: Vector, scale: int, size: int) -> Floats:
    rough = np.zeros(size)
    rough[list(values)] = [float(max(-_HUGE, min(each * scale, _HUGE))) for each in values.values()]
    return rough


def _corrected(values: Vector, steps: Floats, scale: int) -> Vector:
    moved = np.flatnonzero(steps).tolist()
    return values | {j: values.get(j, 0) + fmpq(*steps[j].as_integer_ratio()) / scale for j in moved}


def _left(start: Vector, vectors: Sequence[Vector], weights: Vector) -> Vector:
    """`start`, less the weighted sum of the vectors."""
    tick()
    left = dict(start)
    for index, weight in weights.items():
        if weight:
            for j, term in vectors[index].items():
                left[j] = left.get(j, 0) - term * weight
    return left


def _solution(equations: Iterable[tuple[int, Vector]], wanted: Vector, guess: Vector) -> Vector | None:
    """Gaussian elimination in place, shortest row first. What the equations leave open stays as guessed."""
    rows = dict(equations)
    sides = {index: wanted.get(index, 0) for index in rows}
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
    values = dict(guess)
    for pivot, lead, terms, side in reversed(pivots):
        values[pivot] = (side - sum([term * values.get(variable, 0) for variable, term in terms.items()])) / lead
    return values
