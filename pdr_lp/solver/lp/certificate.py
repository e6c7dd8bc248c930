"""From a vertex in floating point to the same vertex in integers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray
from scipy.linalg import qr

from pdr_lp.budget import tick

_TIGHT = 1e-8


def exact_vertex(
    matrix: NDArray[Any], wanted: Sequence[int], rough: NDArray[np.float64], slack: NDArray[np.float64]
) -> tuple[list[int], int] | None:
    """Numerators and a denominator of some v >= 0 with `matrix` v >= `wanted`, checked exactly; else None.

    `rough` is the matrix in floating point, up to scaling, and `slack` is what the proposed vertex leaves
    in each row. The rows without slack determine the vertex.
    """
    size = matrix.shape[1]
    tight = np.flatnonzero(slack < _TIGHT)
    if not 0 < size <= len(tight):
        return None
    tick("checking the answer in exact arithmetic")
    # Pivoting takes large rows first. Shrinking those with a trace of slack leaves them for last.
    trust = 1 / np.maximum(np.abs(slack[tight]) * 1e13, 1)
    rows = tight[qr(rough[tight].T * trust, mode="r", pivoting=True)[1][:size]]
    try:
        solution: Any = fmpz_mat(matrix[rows].tolist()).solve(fmpz_mat([[wanted[row]] for row in rows]))
    except ZeroDivisionError:
        return None
    tick()
    numerators, denominator = solution.numer_denom()
    values = [int(value) for value in numerators.entries()]
    reached = (fmpz_mat(matrix.tolist()) * numerators).entries()
    if min(values) < 0 or any(got < denominator * least for got, least in zip(reached, wanted, strict=True)):
        return None
    return values, int(denominator)
