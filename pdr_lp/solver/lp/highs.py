"""The calls of scipy's HiGHS, in floating point.

`linprog` has no way to interrupt a run or to resume one, so it gets a moment only. A program that needs longer goes to
the solver object behind `linprog`, which calls back after each pivot. No thread is left running either way.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.sparse import csc_array

from pdr_lp.budget import seconds_left, tick

Floats = NDArray[np.float64]

ZERO = 1e-9
_TOLERANCES = {"primal_feasibility_tolerance": ZERO, "dual_feasibility_tolerance": ZERO}
_UNINTERRUPTED_SECONDS = 0.5
_OUT_OF_TIME = 1


class Optimum(NamedTuple):
    value: float
    masses: Floats
    multipliers: Floats


def minimise(costs: Floats, matrix: Floats, demand: Sequence[int]) -> Optimum | None:
    """Minimise costs.x where matrix x >= demand and x >= 0. None if HiGHS finds no optimum."""
    found = _optimum(costs, csc_array(matrix), np.array(demand, float), np.zeros(len(costs)), equal=False)
    return found and found._replace(multipliers=np.maximum(found.multipliers, 0))


def minimise_standard(costs: Floats, matrix: csc_array, wanted: Floats, lowest: Floats) -> Optimum | None:
    """Minimise costs.x where matrix x = wanted and x >= lowest. None if HiGHS finds no optimum."""
    return _optimum(costs, matrix, wanted, lowest, equal=True)


def _optimum(costs: Floats, matrix: csc_array, wanted: Floats, lowest: Floats, equal: bool) -> Optimum | None:
    tick()
    # Presolving pays on the sparse programs, which are those with equations.
    options = {"presolve": equal, "time_limit": min(seconds_left(), _UNINTERRUPTED_SECONDS), **_TOLERANCES}
    rows = {"A_eq": matrix, "b_eq": wanted} if equal else {"A_ub": -matrix, "b_ub": -wanted}
    bounds = np.column_stack([lowest, np.full(len(lowest), np.inf)])
    result = linprog(costs, bounds=bounds, method="highs-ds", options=options, **rows)
    if result.status == _OUT_OF_TIME:
        return _interruptibly(costs, matrix, wanted, bounds, equal)
    if not result.success:
        return None
    return Optimum(result.fun, result.x, result.eqlin.marginals if equal else -result.ineqlin.marginals)


def _interruptibly(costs: Floats, matrix: csc_array, wanted: Floats, bounds: Floats, equal: bool) -> Optimum | None:
    from scipy.optimize._highspy import _core

    tick()
    stops: list[BaseException] = []

    def after_pivot(_kind: int, _message: str, _state: Any, orders: Any, _data: None) -> None:
        try:
            tick()
        except BaseException as stop:  # It must not unwind through HiGHS.
            stops.append(stop)
            orders.user_interrupt = True

    highs = _core._Highs()
    options = {"output_flag": False, "solver": "simplex", "presolve": "on" if equal else "off", **_TOLERANCES}
    for name, value in {**options, "time_limit": seconds_left()}.items():
        highs.setOptionValue(name, value)
    height, width = matrix.shape
    most = wanted if equal else np.full(height, np.inf)
    form = int(_core.MatrixFormat.kColwise), int(_core.ObjSense.kMinimize)
    entries = matrix.indptr, matrix.indices, matrix.data
    highs.passModel(width, height, matrix.nnz, *form, 0, costs, *bounds.T, wanted, most, *entries, np.zeros(width))
    highs.setCallback(after_pivot, None)
    highs.startCallback(_core.cb.HighsCallbackType.kCallbackSimplexInterrupt)
    highs.run()
    if stops:
        raise stops[0]
    tick()
    if highs.getModelStatus() != _core.HighsModelStatus.kOptimal:
        return None
    solution = highs.getSolution()
    return Optimum(highs.getObjectiveValue(), np.array(solution.col_value), np.array(solution.row_dual))
