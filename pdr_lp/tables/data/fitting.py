"""A theory with bounds from a table."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

from pdr_lp.errors import InconsistentTheory, InputError
from pdr_lp.tables.data.changes import Change, bounds_text
from pdr_lp.tables.data.classes import complete
from pdr_lp.tables.data.formulas import without
from pdr_lp.tables.data.intervals import binomial_bounds, checked_confidence
from pdr_lp.tables.data.rules import Measure, Outline, Rule, cited
from pdr_lp.tables.data.sample import Sample
from pdr_lp.tables.names import listed
from pdr_lp.theory import Theory
from pdr_lp.tokens import with_argument

_ESTIMATED = ("default", "cpt", "odds_ratio")
_MOST_RECOUNTS = 3
_SHOWN_OF_A_KIND = 20


class Fit:
    """`changes` has what happens to each fact of `outline.theory`, by its id, and `theory` is the result."""

    def __init__(
        self,
        theory: Theory,
        rows: Any,
        confidence: float = 0.95,
        everything: bool = False,
        under: str | None = None,
        ignore: Collection[str] = (),
    ) -> None:
        self.confidence = checked_confidence(confidence)
        self.outline = outline = Outline(theory, under)
        chosen = _chosen(outline, everything)
        self.sample = Sample(rows, outline.vocabulary(), ignore)
        self._notes = [*self.sample.notes]
        self._wanted = self._countable(chosen)
        self.changes: dict[int, Change] = {}
        self._estimate(outline)
        if outline.inherits:
            self._notes += complete(outline, self.sample, self.changes, self.confidence)
        self.theory = self._refitted()
        if outline.under == "bayes":
            self._recount()
            self._notes += self._rivals()
        self._notes += self._inconsistency()

    def _countable(self, rules: Sequence[Rule]) -> list[Rule]:
        """A fact that has bounds keeps them if the table lacks one of its variables."""
        lacks = {rule: self.sample.lacking(self.outline.measure(rule).needed) for rule in rules}
        if stuck := [rule for rule in rules if lacks[rule] and rule.bounds is None]:
            names = listed(dict.fromkeys(name for rule in stuck for name in lacks[rule]))
            near = [f"{name!r} for {each.name}" for name, each in self.sample.layout.passed if each]
            hint = "rename a column, or declare its spelling with alias" + f"; perhaps {listed(near)}" * bool(near)
            raise self.outline.refusal(f"the table has no column for {names}, which these need:", stuck[:8], hint)
        if kept := [rule for rule in rules if lacks[rule]]:
            names = listed(dict.fromkeys(name for rule in kept for name in lacks[rule]))
            self._notes.append(f"the table has no column for {names}, so {len(kept):,} of the facts keep their bounds")
        return [rule for rule in rules if not lacks[rule]]

    def _estimate(self, outline: Outline) -> None:
        rules = [outline.rules[rule.id] for rule in self._wanted]
        counts = self.sample.counts([_measure(outline, rule) for rule in rules])
        for rule, count, bounds in zip(rules, counts, binomial_bounds(counts, self.confidence), strict=True):
            self.changes[rule.id] = Change(bounds, count)
        for about in dict.fromkeys(rule.about for rule in rules):
            if any(rule.kind == "odds_ratio" for rule in outline.families[about]):
                from pdr_lp.tables.data.logistic import fitted_jointly

                wanted = [rule.id for rule in rules if rule.about == about]
                found = fitted_jointly(outline, self.sample, about, wanted, self.confidence)
                for id_ in wanted:
                    self.changes[id_].bounds = found.get(id_, self.changes[id_].bounds)

    def _recount(self) -> None:
        """Where a default is replaced can depend on the bounds that were just found."""
        before = self.outline
        if all(len(rule.above) == len(rule.replacing) for rule in self._wanted if rule.kind == "default"):
            return
        for _ in range(_MOST_RECOUNTS):
            after = Outline(self.theory, "bayes")
            if all(after.rules[rule.id].cutting == before.rules[rule.id].cutting for rule in self._wanted):
                return
            self._estimate(after)
            before, self.theory = after, self._refitted()

    def _refitted(self) -> Theory:
        changes = []
        for id_, change in self.changes.items():
            own = [[*change.bounds]] if change.bounds and not change.left_out else []
            changes.append([id_, [*own, *(each.text for each in change.added)]])
        return Theory(self.outline.request("new_facts", "refitted", changes))

    def _rivals(self) -> Iterator[str]:
        """A network takes the hull of rivals, which need not hold the rate of their combination."""
        outline, wanted = self.outline, {rule.id for rule in self._wanted if rule.kind == "default"}
        groups: dict[tuple[frozenset[str], str], list[Rule]] = {}
        for rule in (outline.rules[id_] for id_ in sorted(wanted)):
            groups.setdefault((rule.about, rule.group), []).append(rule)
        rivals = [rules for rules in groups.values() if len(rules) > 1]
        measures = [
            outline.measure(rules[0])._replace(condition=("not", ("at_most_one", *map(outline.in_force, rules))))
            for rules in rivals
        ]
        for rules, count in zip(rivals, self.sample.counts(measures), strict=True):
            if count.cases:
                yield (
                    f"in {count.cases:,} rows several defaults about {listed(rules[0].about)} apply and none replaces "
                    "the others, so such a case gets their hull; add a default marked fit for their combination"
                )

    def _inconsistency(self) -> Iterator[str]:
        """The fitted defaults agree with each other, but may clash with what was written."""
        if self.outline.inherits:
            try:
                self.theory.z_partition()
            except InconsistentTheory as error:
                yield f"the fitted theory cannot be used as it is: {error}"

    @property
    def summary(self) -> str:
        added = sum(len(change.added) for change in self.changes.values())
        left_out = sum(bool(change.left_out) for change in self.changes.values())
        parts = [(len(self._wanted), "fitted"), (added, "added"), (left_out, "left out")]
        done = ", ".join(f"{count:,} {what}" for count, what in parts if count or what == "fitted")
        rows = f"{self.sample.size:,} row{'s' * (self.sample.size != 1)}"
        return f"{rows} under {self.outline.under}, at {100 * self.confidence:g}% confidence: {done}"

    def text_of(self, id_: int) -> str:
        """The fact with its new bounds."""
        text, change = self.outline.fact(id_).text, self.changes.get(id_)
        return with_argument(text, 1, bounds_text(change.bounds)) if change and change.bounds else text

    @cached_property
    def notes(self) -> list[str]:
        added, left_out, lost, unseen = (list[str]() for _ in range(4))
        for id_, change in sorted(self.changes.items()):
            counted = [(new.text, new.count) for new in change.added]
            added += [f"added {new.text}, for {new.role}" for new in change.added]
            if change.left_out:
                left_out.append(f"left out {self._cited(id_)}: {change.left_out}")
            elif change.count and (change.count.lost or not change.count.cases):
                counted.insert(
                    0,
                    (
                        self._cited(id_) if len(lost if change.count.cases else unseen) <= _SHOWN_OF_A_KIND else "",
                        change.count,
                    ),
                )
            for text, count in counted:
                if count and count.lost:
                    lost.append(f"{text} lost {count.lost:,} row{'s' * (count.lost > 1)} to empty cells")
                if count and not count.cases:
                    unseen.append(text)
        notes = [*self._notes]
        for kind, each in (("added", added), ("left out", left_out), ("lost rows", lost)):
            more = len(each) - _SHOWN_OF_A_KIND
            notes += each[:_SHOWN_OF_A_KIND] + [f"{kind}: {more:,} more facts"] * (more > 0)
        return notes + [f"no cases, so nothing is known: {listed(unseen)}"] * bool(unseen)

    def _cited(self, id_: int) -> str:
        fact = self.outline.fact(id_)
        return cited(fact).replace(fact.text, self.text_of(id_), 1)


def _chosen(outline: Outline, everything: bool) -> list[Rule]:
    rules = [rule for rule in outline.rules.values() if rule.bounds is None or (everything and rule.kind in _ESTIMATED)]
    if causes := [rule for rule in rules if rule.kind == "cause"]:
        hint = "write its strength yourself, or make the variable's factors odds ratios, which can be fitted"
        raise outline.refusal("a cause cannot be fitted:", causes, hint)
    if not rules:
        if everything:
            raise InputError("the theory has no default, cpt row or odds ratio to fit")
        hint = "write fit in place of the bounds, as in default(claim | young, fit), or use --all (all=True in Python)"
        raise InputError("no bounds are marked fit", hint=hint)
    return rules


def _measure(outline: Outline, rule: Rule) -> Measure:
    """A default beside causes gives the risk where none of them applies."""
    measure = outline.measure(rule)
    causes = (each.condition for each in outline.factors(rule.about) if each.kind == "cause") if rule.side else ()
    return measure._replace(condition=without(measure.condition, causes))
