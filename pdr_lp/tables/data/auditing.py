"""A theory's rules beside their counts."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pdr_lp.audit import Audit, Breach, Interval, RuleCheck
from pdr_lp.tables.cells import YES
from pdr_lp.tables.data.backtest import backtests
from pdr_lp.tables.data.candidates import Survey
from pdr_lp.tables.data.exceptions import suggestions
from pdr_lp.tables.data.factors import Model
from pdr_lp.tables.data.formulas import masks
from pdr_lp.tables.data.intervals import Count, checked_confidence, floats, judged, outward, surprise
from pdr_lp.tables.data.rules import Measure, Outline, Rule
from pdr_lp.tables.data.sample import Sample
from pdr_lp.tables.names import listed
from pdr_lp.tables.questions import Options, Questions
from pdr_lp.theory import Theory

MOST_PLACES = 1000


def audit(theory: Theory, rows: Any, options: Options, confidence: float = 0.95) -> Audit:
    """`options` has the queries to back-test, the semantics, and the columns to observe or ignore."""
    confidence, outline = checked_confidence(confidence), Outline(theory, options.under)
    if unfitted := [rule for rule in outline.rules.values() if rule.bounds is None]:
        raise outline.refusal("there are bounds that have not been fitted:", unfitted[:8], "run pdr fit first")
    # No columns are added, so their names must not clash with the table's.
    questions = Questions(theory, replace(options, prefix="\0")) if options.queries else None
    _ = questions and questions.semantics
    survey = Survey()
    sample = Sample(rows, questions.vocabulary if questions else outline.vocabulary(), options.ignore, survey)
    models = {about: Model(outline, about) for about in outline.families if outline.factors(about)}
    tested, notes = backtests(outline, sample, questions, confidence) if questions else ([], [])
    if lacking := sample.lacking(leaf for rule in outline.rules.values() for leaf in outline.measure(rule).needed):
        notes.append(f"the table has no column for {listed(lacking)}, so the rules that need one have no cases")
    breaches = [*_breaches(outline, sample)]
    exceptions, remarks = suggestions(outline, sample, survey.candidates(sample), models, confidence)
    return Audit(
        _checks(outline, sample, models, {breach.fact.id for breach in breaches}, confidence),
        breaches,
        exceptions,
        tested,
        sample.size,
        outline.under,
        confidence,
        sample.source.unit,
        [*sample.notes, *notes, *remarks],
    )


def _checks(
    outline: Outline, sample: Sample, models: dict[frozenset[str], Model], broken: set[int], confidence: float
) -> list[RuleCheck]:
    rules = [*outline.rules.values()]
    counts = sample.counts([outline.measure(rule) for rule in rules])
    expected = {rule.id: floats(rule.bounds or (0, 1)) for rule in rules}
    moved = {id_: mean for model in models.values() for id_, mean in _expectations(model, sample)}
    expected |= moved
    verdicts = judged(counts, [expected[rule.id] for rule in rules], confidence)
    pooled = [rule for rule, (status, _) in zip(rules, verdicts, strict=True) if status == "contradicted"]
    remarks = _outside_exceptions(outline, sample, pooled)
    checks = []
    for rule, count, (status, interval) in zip(rules, counts, verdicts, strict=True):
        bounds = expected[rule.id]
        notes = [remarks.get(rule.id), f"{count.lost:,} lost to empty cells" * bool(count.lost)]
        if rule.id in moved:
            notes.insert(0, "expected {:,.1f} to {:,.1f}".format(*(count.cases * end for end in bounds)))
        status = "contradicted" if rule.id in broken else status
        note = "; ".join(filter(None, notes))
        checks.append(RuleCheck(outline.facts[rule.id], *count[:2], status, interval, bounds, count.lost, note))
    return sorted(checks, key=lambda check: _badness(check, check.fact.id in broken), reverse=True)


def _badness(check: RuleCheck, is_broken: bool) -> tuple[int, float]:
    level = ("no_cases", "fits", "contradicted").index(check.status)
    size = math.inf if is_broken else surprise(check.hits, check.cases, check.expected)
    return level, size


def _expectations(model: Model, sample: Sample) -> Iterator[tuple[int, Interval]]:
    """The mean risk of the rows where each default and factor is in force."""
    sums = np.zeros((3, len(model.rules)))
    for in_force, _, weights in model.patterns(sample)():
        sums += np.vstack([model.risks(in_force) * weights, weights]) @ in_force.T
    for line in (*model.defaults, *model.factors):
        rule, (low, high, cases) = model.rules[line], sums[:, line].tolist()
        if cases:
            ends = (low / cases, high / cases) if rule.side > 0 else (1 - high / cases, 1 - low / cases)
            yield from ((id_, floats(outward(*ends))) for id_ in rule.twins or [rule.id])


def _outside_exceptions(outline: Outline, sample: Sample, rules: Sequence[Rule]) -> dict[int, str]:
    """A general default is counted over its exceptions too, though its author may have meant only the rest."""
    general = [rule for rule in rules if outline.inherits and rule.replacing]
    counts: list[Count] = sample.counts([Measure.of(rule.head, outline.in_force(rule)) for rule in general])
    pairs = zip(general, counts, strict=True)
    return {rule.id: f"{hits:,} of {cases:,} outside its exceptions" for rule, (hits, cases, _) in pairs if cases}


def _breaches(outline: Outline, sample: Sample) -> Iterator[Breach]:
    certain = [rule for rule in outline.rules.values() if rule.is_certain]
    counts, places = dict.fromkeys(certain, 0), {rule: list[int]() for rule in certain}
    for block in sample.blocks() if certain else ():
        for rule in certain:
            if rows := block.holding(rule.condition) & block.truth(rule.head)[rule.bounds == YES]:
                counts[rule] += rows.bit_count()
                found = block.places[masks([rows], block.size)[0]][:MOST_PLACES].tolist()
                places[rule] = sorted([*places[rule], *found])[:MOST_PLACES]
    worst = sorted(certain, key=lambda rule: -counts[rule])
    return (Breach(outline.facts[rule.id], counts[rule], places[rule]) for rule in worst if counts[rule])
