"""Narrower classes in which a default clearly fails.

A default is tested where it has the last word: outside the classes of whatever outranks it, and of any rival that
allows more. There each row's risk is within its bounds, if the theory is right. So each class has an exact binomial
test at either bound, and Bonferroni's correction covers all of them. A class is suggested only if it also differs from
the rest of those rows, as otherwise it is the default that is wrong. Its interval is at the corrected level too, since
the most striking of many counts overstates its rate.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, ndtri

from pdr_lp import blas
from pdr_lp.audit import Suggestion
from pdr_lp.tables.data.candidates import Candidate
from pdr_lp.tables.data.changes import bounds_text
from pdr_lp.tables.data.coding import Floats
from pdr_lp.tables.data.factors import Model
from pdr_lp.tables.data.formulas import Rows, masks, union, variables, without, words
from pdr_lp.tables.data.intervals import Count, are_apart, binomial_bounds, floats, outward, signed, surprise
from pdr_lp.tables.data.rules import Outline, Rule
from pdr_lp.tables.data.sample import Block, Sample

MOST_DEFAULTS = 10
MOST_OF_A_DEFAULT = 3
# The level at which, among all of one default's classes, one differs from the rest.
_DIFFERENT = 0.01
_LINES = 64

# The variables of a head, and those that it depends on.
_Link = tuple[frozenset[str], frozenset[str]]


class _Choice(NamedTuple):
    """One of a candidate's two classes: 0 where it holds, and 1 where it fails."""

    candidate: Candidate
    side: int

    @property
    def opposite(self) -> _Choice:
        return _Choice(self.candidate, 1 - self.side)


@dataclass(eq=False)
class _Search:
    """For rows where the head of `rule` is too common, or too rare if `sign` is negative.

    They are `outside` the conditions of some rules, and `within` the opposites of the exceptions found so far.
    No class is about one of the head's `effects`.
    """

    outline: Outline
    rule: Rule
    sign: int
    outside: list[Rule]
    model: Model | None
    effects: frozenset[str]
    within: list[_Choice] = field(default_factory=list)

    @property
    def bound(self) -> float:
        assert self.rule.bounds
        return float(signed(self.rule.bounds, self.sign)[1])

    def rows(self, block: Block, further: Sequence[_Choice] = (), outside: Sequence[Rule] | None = None) -> Rows:
        others = (each.condition for each in (self.outside if outside is None else outside))
        rows = block.holding(without(self.rule.condition, others)) & block.deciding(
            self.outline.measure(self.rule).needed
        )
        for candidate, side in (*self.within, *further):
            rows &= candidate.truth(block)[side]
        return rows


class _Tests:
    """For each search, candidate and side: the `events`, the `cases`, and the most events that are `expected`."""

    def __init__(self, sample: Sample, searches: Sequence[_Search], candidates: Sequence[Candidate]) -> None:
        totals = np.zeros((3, len(searches), len(candidates), 2))
        for block in sample.blocks():
            totals += _tallied(block, searches, candidates)
        self.events, self.cases, self.expected = totals
        self.expected += self.cases * np.reshape([0 if each.model else each.bound for each in searches], (-1, 1, 1))
        usable = np.array([[each.variable not in search.effects for each in candidates] for search in searches])
        self.divides = ((self.cases > 0).all(axis=2) & usable)[..., None].repeat(2, axis=2)
        self.chance = _chance(self.events, self.cases, self.expected)

    @property
    def contrast(self) -> Floats:
        """By how many standard errors a class is further beyond what is expected than the other side is."""
        events, cases, expected = (each.sum(axis=2, keepdims=True) for each in (self.events, self.cases, self.expected))
        with np.errstate(all="ignore"):
            share = np.where(expected > 0, self.expected / expected, self.cases / cases)
            variance = events * (1 - events / cases) * share * (1 - share)
            errors: Floats = (self.events - events * share) / np.sqrt(variance)
        return np.nan_to_num(errors, posinf=0, neginf=0)

    def merits(self, level: float) -> Floats:
        """The contrast of each class that is an exception, and 0 for the others."""
        contrast, tried = self.contrast, np.maximum(2, self.divides.sum(axis=(1, 2), keepdims=True))
        return np.where(self.divides & (self.chance < level) & (contrast > -ndtri(_DIFFERENT / tried)), contrast, 0)


class _Finding(NamedTuple):
    importance: float
    suggestion: Suggestion
    link: _Link


def suggestions(
    outline: Outline,
    sample: Sample,
    candidates: Sequence[Candidate],
    models: Mapping[frozenset[str], Model],
    confidence: float,
) -> tuple[list[Suggestion], list[str]]:
    """Those for the defaults that fail most clearly, and a note if there are others."""
    links = {(rule.about, frozenset(variables(rule.condition, rule.head))) for rule in outline.rules.values()}
    searches = []
    for about, family in outline.families.items():
        # A test's result is no exception to the risk of a disease.
        effects = _effects(links, about) if any(rule.kind == "default" for rule in family) else about
        searches += [search for rule in family for search in _searches(outline, rule, models.get(about), effects)]
    if not (searches and candidates):
        return [], []
    tests, found = _Tests(sample, searches, candidates), list[_Finding]()
    # The first round gets half of what the confidence allows, which leaves a clear margin.
    level = (1 - confidence) / 2 / max(1, int(tests.divides.sum()))
    clearest = sorted(zip(tests.merits(level).max(axis=(1, 2)), searches, strict=True), key=lambda each: -each[0])
    failing = [*dict.fromkeys(search.rule for merit, search in clearest if merit > 0)]
    for rounds_left in reversed(range(MOST_OF_A_DEFAULT)):
        pairs = zip(searches, tests.merits(level).round(6), strict=True)
        merits = {search: each for search, each in pairs if search.rule in failing[:MOST_DEFAULTS]}
        searches = []
        for _, group in groupby(merits, lambda search: search.rule):
            own = [*group]
            best = max(own, key=lambda search: merits[search].max())
            if is_found := merits[best].max() > 0:
                place, side = divmod(int(merits[best].argmax()), 2)
                choice = _refined(sample, best, _Choice(candidates[place], side), level)
                found += _suggested(sample, best, [choice], level)
                for search in own:
                    search.within.append(choice.opposite)
            if is_found and rounds_left:
                searches += own
            elif best.within:  # what the exceptions leave may be one too
                found += [each for search in own for each in _suggested(sample, search, [], level)]
        if not searches:
            break
        tests = _Tests(sample, searches, candidates)
    more = f"{len(failing):,} defaults have exceptions, and those of the worst {MOST_DEFAULTS} are suggested"
    ordered = sorted(_one_way(found, links), key=lambda each: -each.importance)
    return [each.suggestion for each in ordered], [more] * (len(failing) > MOST_DEFAULTS)


def _one_way(found: list[_Finding], links: set[_Link]) -> Iterator[_Finding]:
    """Two variables that go together make exceptions to each other. One that has causes already keeps its own."""
    outcomes = {about for about, causes in links if causes > about}
    for each in sorted(found, key=lambda each: (each.link[0] not in outcomes, -each.importance)):
        if _effects(links, each.link[0]).isdisjoint(each.link[1]):
            links = links | {each.link}
            yield each


def _searches(outline: Outline, rule: Rule, model: Model | None, effects: frozenset[str]) -> Iterator[_Search]:
    if rule.kind != "default" or not rule.bounds or (model and not rule.side):
        return
    family = outline.families[rule.about]
    above = [outline.rules[other] for other in rule.above]
    binding = [other for other in family if other.kind == "strict" and other.condition != "true"]
    rivals = [each for each in family if each.group == rule.group and rule.id not in each.above and each not in above]
    for sign in (1, -1):
        bound = signed(rule.bounds, sign)[1]
        more = [each for each in rivals if each.bounds and signed(each.bounds, sign * rule.sign * each.sign)[1] > bound]
        if bound < 1:
            yield _Search(outline, rule, sign, [*above, *binding, *more], model, effects)


def _effects(links: set[_Link], about: frozenset[str]) -> frozenset[str]:
    """These variables, and those that depend on them."""
    while more := {name for heads, causes in links if not about.isdisjoint(causes) for name in heads} - about:
        about |= more
    return about


@blas.one_thread()
def _tallied(block: Block, searches: Sequence[_Search], candidates: Sequence[Candidate]) -> Floats:
    truths = [each.truth(block) for each in candidates]
    # Most columns are filled in the same rows, so the second side is cheaper to find as what the first one leaves.
    sets = {rows: None for truth in truths for rows in (truth[0], union(truth))}
    lines = {rows: line for line, rows in enumerate(sets)}
    first, both = ([lines[rows] for rows in side] for side in ([each[0] for each in truths], map(union, truths)))
    matrix, counted = words([*sets], block.size), dict[Rows, Floats]()

    def counts(rows: Rows) -> Floats:
        if rows not in counted:
            region = words([rows], block.size)[0]
            used = np.flatnonzero(region)
            common = matrix & region if 2 * len(used) > len(region) else matrix[:, used] & region[used]
            counted[rows] = np.bitwise_count(common).sum(axis=1, dtype=np.uint32).astype(float)
        return counted[rows]

    totals, bounds = np.zeros((3, len(searches), len(sets))), {}
    risks = cache(lambda model: model.risks(model.patterns_of(block)[0]))
    for index, search in enumerate(searches):
        if rows := search.rows(block):
            hits, cases = counts(rows & block.holding(search.rule.head)), counts(rows)
            totals[:2, index] = hits if search.sign > 0 else cases - hits, cases
            if model := search.model:
                low, high = risks(model)
                most = (high if search.sign == search.rule.side else 1 - low).astype(np.float32)
                bounds[index] = most.take(model.patterns_of(block)[1]) * masks([rows], block.size)[0]
    for start in range(0, len(sets) if bounds else 0, _LINES):
        members = masks([*sets][start : start + _LINES], block.size).astype(np.float32)
        totals[2, [*bounds], start : start + _LINES] = np.array([*bounds.values()]) @ members.T
    return np.stack([totals[..., first], totals[..., both] - totals[..., first]], axis=3)


def _chance(events: Floats, cases: Floats, expected: Floats) -> Floats:
    """That of so many events or more. Where the rows' risks differ it is less than this, by Hoeffding's theorem."""
    rate = np.clip(expected / np.maximum(cases, 1), 0, 1)
    chance, is_over = np.ones(events.shape), events > expected + 0.5
    chance[is_over] = betainc(events[is_over], (cases - events + 1)[is_over], rate[is_over])
    return chance


def _refined(sample: Sample, search: _Search, choice: _Choice, level: float) -> _Choice:
    """The best threshold on the same side, among many more."""
    if choice.candidate.finer is None:
        return choice
    finer = [choice.candidate, *choice.candidate.finer()]
    return _Choice(finer[_Tests(sample, [search], finer).merits(level)[0, :, choice.side].argmax()], choice.side)


def _suggested(sample: Sample, search: _Search, further: Sequence[_Choice], level: float) -> Iterator[_Finding]:
    """The fact for a class, if its interval is apart from the default's."""
    outline, rule, model, choices = search.outline, search.rule, search.model, _tightest([*search.within, *further])
    hits, cases, met = 0, 0, set[Rule]()
    for block in sample.blocks():
        rows, whole = search.rows(block, further), search.rows(block, further, ())
        hits, cases = hits + (rows & block.holding(rule.head)).bit_count(), cases + rows.bit_count()
        met.update(other for other in search.outside if whole & block.holding(other.condition))
    comparisons = [candidate.comparisons[side] for candidate, side in choices if candidate.comparisons]
    subclass = outline.subclass([rule.id], [other.id for other in search.outside if other in met], comparisons)
    if not (subclass and cases and rule.bounds):
        return
    if model:
        patterns = (model.weighed(block, search.rows(block, further)) for block in sample.blocks())
        shifts = ((model.shifts(in_force), weights) for in_force, weights in patterns)
        count = Count(hits if rule.side > 0 else cases - hits, cases)
        bounds = signed(outward(*model.baseline(count, shifts, 1 - 2 * level)), rule.side)
    else:
        [bounds] = binomial_bounds([Count(hits, cases)], 1 - 2 * level)
    # The ends meet where causes alone give more than was seen, which no default can mend.
    if bounds[0] < bounds[1] and are_apart(bounds, rule.bounds) and (bounds > rule.bounds) == (search.sign > 0):
        conjuncts = [*subclass.conjuncts, *(candidate.texts[side] for candidate, side in choices)]
        declaration = " ".join(
            dict.fromkeys(each.candidate.declaration for each in choices if each.candidate.declaration)
        )
        text = f"{declaration} {outline.default_text(rule, conjuncts, rule.priority, bounds_text(bounds))}.".lstrip()
        importance = surprise(round(cases * sum(floats(bounds)) / 2), cases, floats(rule.bounds))
        link = rule.about, frozenset(each.candidate.variable for each in choices)
        yield _Finding(importance, Suggestion(text, hits, cases, outline.facts[rule.id], declaration), link)


def _tightest(choices: Sequence[_Choice]) -> list[_Choice]:
    """Of the thresholds on one side of a variable, the last one found implies the others."""
    latest = {(each.candidate.variable, each.side) if each.candidate.comparisons else each: each for each in choices}
    return [*latest.values()]
