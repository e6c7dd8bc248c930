"""Verdicts on Boolean combinations of claims about posteriors.

Over the networks within the rows' intervals, one conditional takes every value between its bounds, so whatever is
claimed of it alone is decided. Bounds do not say which values of two conditionals go together. A claim about several
is decided if it comes out the same for all values, or if there are models on both sides; otherwise it is refused.
A claim that turns on the gap between guaranteed and attained bounds is unsettled, and in a network made of
rules so is one that would be refused.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from pdr_lp.bayes.credal.bounds import attained
from pdr_lp.bayes.formulas import CONNECTIVES, Formula, negation
from pdr_lp.bayes.inference import IMPOSSIBLE_EVIDENCE, ROUGH_COMPLEMENT, posterior
from pdr_lp.bayes.jeffrey import Uncertain
from pdr_lp.bayes.network import Network
from pdr_lp.budget import tick
from pdr_lp.errors import InputError, LimitExceeded
from pdr_lp.floats import allowance

Constraint: TypeAlias = tuple[Formula, Formula, Fraction, Fraction]
Interval: TypeAlias = tuple[Fraction, Fraction]
Truths: TypeAlias = dict[int, bool]
Options: TypeAlias = list[list[Truths]]
"""For each conditional, the truth values that its atoms may have together."""

UNSETTLED = "unsettled"
MAX_STEPS = 200_000
_SAMPLES = 64


class Claim:
    """A formula whose atom i says that `parts[i - 1]` holds, given the evidence."""

    def __init__(self, formula: Formula, parts: Sequence[Constraint], evidence: Formula, uncertain: Uncertain) -> None:
        self.formula, self.evidence, self.uncertain = formula, evidence, uncertain
        self.conditionals: dict[str, tuple[Formula, Formula, dict[int, Interval]]] = {}
        self._steps = 0
        for atom, (query, condition, lower, upper) in enumerate(parts, 1):
            if isinstance(query, int) and query < 0:
                query, lower, upper = -query, 1 - upper, 1 - lower
            bounds = self.conditionals.setdefault(repr((query, condition)), (query, condition, {}))[2]
            bounds[atom] = lower - allowance(lower), upper + allowance(upper)

    def verdict(self, network: Network, tell_no: bool = True) -> str:
        """`yes`, `no`, `unknown`, `impossible` or `unsettled`. Without `tell_no`, `unknown` may stand for `no`."""
        if posterior(network, "true", self.evidence, uncertain=self.uncertain) == IMPOSSIBLE_EVIDENCE:
            return "impossible"
        outer, inner = self._options(network)
        for value, verdict in ((False, "yes"), (True, "no")):
            if not self._allows(outer, value):
                return verdict
        missing = {False, True} if tell_no else {False}
        for seen, possible in self._narrowed(network, inner, outer):
            missing = {value for value in missing if not self._shows(seen, possible, value)}
            if not missing:
                return "unknown"
        if inner != outer or network.rules:
            return UNSETTLED
        raise InputError(
            "this claim joins several probabilities that vary within intervals, and their bounds do not decide it",
            hint="ask about each probability on its own",
        )

    def _options(self, network: Network) -> tuple[Options, Options]:
        """By the guaranteed bounds, and by the attained ones. Both are empty if there is no model."""
        options: tuple[Options, Options] = [], []
        for query, condition, bounds in self.conditionals.values():
            answer = self._bounds(network, query, condition)
            if answer == IMPOSSIBLE_EVIDENCE:
                return [], []
            if isinstance(answer, str):
                truths: list[set[tuple[bool, ...]]] = [set(), set()]
                vanishes: Sequence[bool] = True, True
            else:
                truths, vanishes = [_truths(pair, bounds) for pair in answer], self._may_vanish(network, condition)
            for found, rows, vacuous in zip(options, truths, vanishes, strict=True):
                rows |= {(True,) * len(bounds)} if vacuous else set()
                found.append([dict(zip(bounds, row, strict=True)) for row in sorted(rows)])
        return options

    def _bounds(self, network: Network, query: Formula, condition: Formula) -> list[Interval] | str:
        """Guaranteed, and attained. A bound near 1 is taken from the negation, whose float keeps the digits there."""

        def pairs(formula: Formula) -> list[Interval] | str:
            answer = posterior(network, formula, self.evidence, condition, self.uncertain)
            if isinstance(answer, str):
                return answer
            return [(Fraction(lower), Fraction(upper)) for lower, upper in (answer, attained(answer))]

        found = pairs(query)
        if isinstance(found, str) or 1 - found[0][1] >= ROUGH_COMPLEMENT:
            return found
        if isinstance(negated := pairs(negation(query)), str):
            return negated
        return [
            (1 - most if 1 - lower < ROUGH_COMPLEMENT else min(lower, 1 - least), 1 - least)
            for (lower, _), (least, most) in zip(found, negated, strict=True)
        ]

    def _may_vanish(self, network: Network, condition: Formula) -> list[bool]:
        """Whether only some models rule the condition out, by each pair of bounds. There, claims under it hold."""
        if condition == "true" or not (network.imprecise or self.uncertain):
            return [False, False]
        answer = posterior(network, condition, self.evidence, uncertain=self.uncertain)
        if isinstance(answer, str):
            return [False, False]
        return [lower == 0 < answer[1] for lower, _ in (answer, attained(answer))]

    def _narrowed(self, network: Network, inner: Options, outer: Options) -> Iterator[tuple[Options, Options]]:
        """The options that are seen and those that are possible: of all the models, and then of single networks."""
        yield inner, outer
        for sample in range(_SAMPLES if network.imprecise and len(outer) > 1 else 0):
            if narrowed := self._options(network.member(sample, sample / (_SAMPLES - 1)))[0]:
                yield narrowed, narrowed

    def _shows(self, seen: Options, options: Options, value: bool) -> bool:
        """Whether some option seen of one conditional gives the claim this value, whatever the others do."""
        return any(
            not self._allows([[truths], *options[:index], *options[index + 1 :]], not value)
            for index, choices in enumerate(seen)
            for truths in choices
        )

    def _allows(self, options: Options, value: bool) -> bool:
        """Whether some choice of an option for each conditional gives the claim this value."""
        settled = {atom: truth for choices in options if len(choices) == 1 for atom, truth in choices[0].items()}
        varying = [choices for choices in options if len(choices) > 1]
        waiting = [(0, settled)]
        while waiting:
            tick()
            self._steps += 1
            if self._steps > MAX_STEPS:
                raise LimitExceeded(
                    "this claim joins too many probabilities that vary within intervals",
                    hint="ask about fewer of them at once",
                )
            depth, truths = waiting.pop()
            values = _values(self.formula, truths)
            if values == {value}:
                return True
            if value in values:
                waiting += [(depth + 1, truths | choice) for choice in varying[depth]]
        return False


def _truths(answer: Interval, bounds: dict[int, Interval]) -> set[tuple[bool, ...]]:
    """Which of the bounds hold, at each value of the answer."""
    ends = sorted({*answer, *[end for pair in bounds.values() for end in pair if answer[0] < end < answer[1]]})
    found = set()
    for point in ends + [(one + other) / 2 for one, other in pairwise(ends)]:
        tick()
        found.add(tuple([low <= point <= high for low, high in bounds.values()]))
    return found


def _values(formula: Formula, truths: Truths) -> set[bool]:
    """The truth values that are left for the formula when only some atoms have one."""
    if isinstance(formula, str):
        return {formula == "true"}
    if isinstance(formula, int):
        return {truths[abs(formula)] == (formula > 0)} if abs(formula) in truths else {False, True}
    counted, results = CONNECTIVES[formula[0]]
    least = most = 0
    for operand in formula[1]:
        values = _values(operand, truths)
        least += values == {counted}
        most += counted in values
    return set(results[min(least, len(results) - 1) : most + 1])
