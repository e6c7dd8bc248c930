"""From a problem to its answer: how much work it gets, and the rounding of what was found."""

from __future__ import annotations

import math
from itertools import count, tee
from typing import NamedTuple

from pdr_lp import budget
from pdr_lp.bayes.credal.descent import Gradient
from pdr_lp.bayes.credal.problem import Listing, Problem, log_combinations, log_odds
from pdr_lp.bayes.credal.schedule import schedules
from pdr_lp.bayes.credal.search import CLOSED, Search
from pdr_lp.bayes.credal.vertices import exact_odds, reduced
from pdr_lp.bayes.row_sets import FEW_VERTICES
from pdr_lp.blas import one_thread
from pdr_lp.floats import BELOW_ONE

SMALL_QUESTION = 24  # With up to 2 to this power combinations of vertices, the search goes on until it is tight.
DEFAULT_EFFORT = 200
# By default the search also stops past some work, as schedules count it. The more the gaps add to the attained width,
# the more work they are worth.
_DEFAULT_WORK = [(0, 1_500_000), (0.1, 20_000_000), (0.25, 50_000_000), (0.8, 90_000_000)]


class Enclosure(tuple[float, float]):
    """Guaranteed bounds that may not be tight. Some networks have the posteriors in `attained`."""

    attained: tuple[float, float]

    def __new__(cls, bounds: tuple[float, float], attained: tuple[float, float] = (0, 0)) -> Enclosure:
        enclosure = super().__new__(cls, bounds)
        enclosure.attained = attained
        return enclosure


def attained(bounds: tuple[float, float]) -> tuple[float, float]:
    return bounds.attained if isinstance(bounds, Enclosure) else bounds


def complement(bounds: tuple[float, float]) -> tuple[float, float]:
    """The bounds of the negation."""
    lower, upper = (
        1 - end if end in (0, 1) else math.nextafter(1 - end, to) for end, to in zip(bounds[::-1], (0, 1), strict=True)
    )
    if bounds[0] == bounds[1] != 0:
        lower = upper = min(1 - bounds[0], BELOW_ONE)
    least, greatest = attained(bounds)
    return Enclosure((lower, upper), (1 - greatest, 1 - least)) if isinstance(bounds, Enclosure) else (lower, upper)


class Odds(NamedTuple):
    """Log odds in rising order: two that are guaranteed, around two that are attained."""

    lower: float
    least: float
    greatest: float
    upper: float

    @property
    def is_tight(self) -> bool:
        return not (self.least - self.lower > 10 * CLOSED or self.upper - self.greatest > 10 * CLOSED)

    def rounded(self, error: float) -> Odds:
        return self._replace(lower=self.lower - error, upper=self.upper + error)

    def answer(self) -> tuple[float, float]:
        bounds = probability(self.lower, 0), probability(self.upper, 1)
        return bounds if self.is_tight else Enclosure(bounds, (probability(self.least), probability(self.greatest)))


def probability(odds: float, towards: int | None = None) -> float:
    """From log odds. It is 0 or 1 only if they are infinite, or if it is rounded `towards` that."""
    if math.isinf(odds):
        return float(odds > 0)
    lesser = math.exp(-abs(odds)) / (1 + math.exp(-abs(odds)))
    nearest = min(max(1 - lesser if odds > 0 else lesser, math.ulp(0)), BELOW_ONE)
    return nearest if towards is None else math.nextafter(nearest, towards)


@one_thread()
def bounded_odds(listed: Listing) -> Odds | None:
    """None if no network allows the evidence."""
    problem = listed(FEW_VERTICES)
    odds = _bounded(problem)
    if odds and not odds.is_tight and _may_be_small(problem):
        problem = listed(2**SMALL_QUESTION)
        if log_combinations(problem.region.values()) <= SMALL_QUESTION:
            return _bounded(problem)
    return odds


def _may_be_small(problem: Problem) -> bool:
    unlisted = sum(len(rows) for each in problem.region.values() for _, rows in each.unlisted)
    listed = sum(math.log2(count) for each in problem.region.values() for count in each.counts.tolist())
    return unlisted > 0 and unlisted * math.log2(FEW_VERTICES) + listed <= SMALL_QUESTION


def _bounded(whole: Problem) -> Odds | None:
    if exact := exact_odds(whole, whole.region):
        least, greatest = exact
        return Odds(least, least, greatest, greatest).rounded(whole.rounding) if least <= greatest else None
    problem = reduced(whole)
    centre = problem.plan.logs(problem.centres)
    # The centre allows whatever any network does.
    if not math.isfinite(odds := float(log_odds(centre))):
        return None if math.isnan(odds) else Odds(odds, odds, odds, odds)
    gradient = Gradient(problem)
    low, high = (
        Search(gradient, ways, centre, sign) for sign, ways in zip((1, -1), tee(schedules(problem)), strict=True)
    )
    _narrow(low, high, log_combinations(problem.region.values()) <= SMALL_QUESTION)
    return Odds(low.bound, low.best, -high.best, -high.bound).rounded(whole.rounding + problem.rounding)


def _narrow(low: Search, high: Search, small: bool) -> None:
    """Each step goes to the bound that is further from what is attained."""
    effort = budget.allowed_steps()
    for _ in count() if small else range(DEFAULT_EFFORT if effort is None else effort):
        if not (searches := [search for search in (low, high) if search.is_open]):
            return
        gaps = [_gap(search.bound, search.best) for search in searches]
        search, width = searches[gaps.index(max(gaps))], _gap(low.best, -high.best)
        allowed = max(work for share, work in _DEFAULT_WORK if sum(gaps) >= share * width or not share)
        if effort is None and not small and low.work + high.work + search.next_work > allowed:
            return
        search.step()


def _gap(lower: float, upper: float) -> float:
    """Between two probabilities that are given as log odds."""
    return probability(upper) - probability(lower) if lower < 0 else probability(-lower) - probability(-upper)
