"""Bounds under uncertain evidence, by Jeffrey's rule.

The result has the axes cell, condition and query. If no interval moves the probabilities of the cells, the rule is a
likelihood, and the question an ordinary one. Otherwise the answer is a sum of ratios: `bisection` finds its extremes if
there are few vertices, and else each cell is bounded on its own.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from pdr_lp.bayes.credal.bisection import MAX_CORNERS, searched_bounds
from pdr_lp.bayes.credal.bounds import Odds, bounded_odds, probability
from pdr_lp.bayes.credal.descent import Descent, Gradient
from pdr_lp.bayes.credal.problem import Factor, Listing, Problem, log_combinations, log_odds
from pdr_lp.bayes.credal.vertices import corner_logs
from pdr_lp.bayes.elimination import Array, log
from pdr_lp.bayes.row_sets import RowSets

_MOST_ODDS = 600.0  # Between two cells, as a logarithm. Past that, one over their probabilities is no float.
_NUDGE = 1e-6


def mixed(logs: Array, weights: Array) -> Array:
    """For each row of weights, the logarithms of the revised masses of the condition with the query and without."""
    with np.errstate(invalid="ignore"):
        within = logs[:, 0] - np.logaddexp.reduce(logs.reshape(len(logs), -1), 1)[:, None]
        terms = np.where(weights[..., None] > 0, within + log(weights)[..., None], -np.inf)
        return np.asarray(np.logaddexp.reduce(terms, -2))


def revised_bounds(listed: Listing, centre: Array, weights: Array, cells_vary: bool) -> tuple[float, float] | None:
    """None if the condition is impossible. `centre` is the result at the centre, and `weights` has a column a cell."""
    masses = np.logaddexp.reduce(centre.reshape(len(centre), -1), 1)
    possible = masses > -np.inf
    if not cells_vary and np.ptp(masses[possible]) < _MOST_ODDS:
        inverse = np.where(possible, np.exp(masses[possible].min() - np.where(possible, masses, 0)), 0)
        odds = bounded_odds(lambda most: _weighted(listed(most), inverse, weights))
        return odds.answer() if odds else None
    if np.isnan(log_odds(mixed(centre, weights))).all():
        return None
    problem = listed(MAX_CORNERS)
    if log_combinations(problem.region.values()) <= math.log2(MAX_CORNERS):
        corners = corner_logs(problem)[..., possible, :, :]
        if bounds := searched_bounds(corners, weights[:, possible], problem.rounding):
            return bounds
    lower, upper = _cell_by_cell(listed, possible, weights)
    least, greatest = (sign * _descended(problem, weights, sign) for sign in (1, -1))
    return Odds(min(lower, least), least, greatest, max(upper, greatest)).rounded(problem.rounding).answer()


def _weighted(problem: Problem, inverse: Array, weights: Array) -> Problem:
    cell, condition, query = problem.keep
    rows = RowSets(weights[None], np.array([len(weights)])) if len(weights) > 1 else None
    more = [Factor((cell,), inverse, False), Factor((cell,), weights.mean(0), True, rows), _fixed(condition, 0, 2)]
    return Problem(problem.network, [*problem.factors, *more], (query,))


def _fixed(variable: int, state: int, size: int) -> Factor:
    return Factor((variable,), np.eye(size)[state], False)


def _within(listed: Listing, cell: int, output: int) -> Listing:
    """The question in one cell: of the condition if `output` is 1, or of the query given the condition if it is 2."""

    def problem(most: int) -> Problem:
        whole = listed(most)
        cells, condition, query = whole.keep
        parts = [*whole.factors, _fixed(cells, cell, whole.sizes[cells])]
        if output == 2:
            return Problem(whole.network, [*parts, _fixed(condition, 0, 2)], (query,))
        return Problem(whole.network, [part for part in parts if query not in part.scope], (condition,))

    return problem


def _cell_by_cell(listed: Listing, possible: np.typing.NDArray[np.bool_], weights: Array) -> tuple[float, float]:
    """Guaranteed log odds, as if each cell had a network of its own."""
    ends = np.zeros((2, 2, len(possible)))  # Least or greatest, query or negation, cell.
    for cell in possible.nonzero()[0].tolist():
        met, query = (bounded_odds(_within(listed, cell, output)) for output in (1, 2))
        if met and query:
            for end, (chance, true, false) in enumerate(
                [(met.lower, query.lower, -query.upper), (met.upper, query.upper, -query.lower)]
            ):
                ends[end, :, cell] = [probability(chance, end) * probability(odds, end) for odds in (true, false)]
    (true, false), (most_true, most_false) = log(ends @ weights.T)
    with np.errstate(invalid="ignore"):
        # Weights that leave the condition no mass give no answer. One side without any makes the other sure.
        alive = np.maximum(most_true, most_false) > -np.inf
        lower, upper = (true - most_false)[alive], (most_true - false)[alive]
    return float(np.where(np.isnan(lower), np.inf, lower).min()), float(np.where(np.isnan(upper), -np.inf, upper).max())


def _descended(problem: Problem, weights: Array, sign: int) -> float:
    def objective(logs: Array) -> float:
        return float(np.fmin.reduce(sign * log_odds(mixed(logs, weights))))

    descent = Descent(Gradient(problem), objective, lambda logs: _slope(objective, logs))
    return descent.lowest(descent.point(problem.centres)).value


def _slope(objective: Callable[[Array], float], logs: Array) -> Array:
    here = objective(logs)
    nudges = _NUDGE * np.eye(logs.size).reshape(-1, *logs.shape)
    return np.reshape([objective(logs + nudge) - here for nudge in nudges], logs.shape)
