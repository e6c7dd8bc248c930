"""What fitted defaults need beside their own bounds, where a class inherits defaults.

A default's count is an average over its class. It says little of a case that is known to lie outside an exception, or
inside a second class. Yet that case would inherit it, and where two intervals overlap, both would hold. So the
defaults with one head divide the rows into cells, by which of them are not outranked. Each cell gets a default with
its own count, and a default that pools several cells stays only where it can do no harm.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from pdr_lp.tables.data.changes import Change, NewFact, bounds_text
from pdr_lp.tables.data.formulas import Rows, coverage, leaves, union
from pdr_lp.tables.data.intervals import Count, are_apart, binomial_bounds, signed
from pdr_lp.tables.data.rules import Bounds, Measure, Outline, Rule, Subclass
from pdr_lp.tables.data.sample import Block, Sample
from pdr_lp.tables.names import listed

MOST_OVERLAPS = 64


@dataclass(eq=False)
class _Class:
    """The head of `like` in some rows. They meet the condition of `source`, or for a cell, of `subclass`."""

    like: Rule
    source: Rule
    is_fitted: bool
    subclass: Subclass | None = None
    count: Count = field(default_factory=Count)
    bounds: Bounds | None = None
    above: list[_Class] = field(default_factory=list)
    cells: list[_Class] = field(default_factory=list)
    overlaps: bool = False
    left_out: str | None = None

    @property
    def measure(self) -> Measure:
        return Measure.of(self.like.head, (self.subclass or self.source).condition)

    @property
    def interval(self) -> Bounds:
        """For one head of the family, whichever of it and its negation was written."""
        assert self.bounds
        return signed(self.bounds, self.like.sign)

    @property
    def answer(self) -> Bounds:
        """What a case gets that is known only to be in this class."""
        return _hull(self.parts) if self.left_out and self.parts else self.interval

    @property
    def parts(self) -> list[_Class]:
        return [*self.cells, *(each for other in self.above for each in (other, *other.cells) if not each.left_out)]


class _Family:
    """The defaults with one head."""

    def __init__(self, outline: Outline, members: list[_Class]) -> None:
        self.outline, self.members = outline, members
        by_source = {member.source.id: member for member in members}
        for member in members:
            member.above = [by_source[other] for other in member.source.above if other in by_source]
        self.fitted = [member for member in members if member.is_fitted]
        self.cells: list[_Class] = []
        self._alone: set[_Class] = set()
        self._together: dict[tuple[_Class, ...], None] = {}

    @property
    def is_crowded(self) -> bool:
        return len(self._together) > MOST_OVERLAPS

    def survey(self, block: Block) -> None:
        """Notes which of the fitted defaults are left together in some row."""
        if self.is_crowded or len(self.fitted) < 2:
            return
        meets = {member: block.holding(member.source.condition) for member in self.members}
        stands = {member: meets[member] & ~union(meets[other] for other in member.above) for member in self.fitted}
        _, several = coverage(stands.values())
        self._alone.update(member for member, rows in stands.items() if rows & ~several)
        self._together.update(dict.fromkeys(islice(_combinations(several, stands), MOST_OVERLAPS + 1)))

    def divide(self) -> None:
        together = [] if self.is_crowded else [*self._together]
        seen = Counter(member for cell in (*together, self._alone) for member in cell)
        pooled = [member for member in self.fitted if member.above or seen[member] > 1]
        # A default whose rows are all in one cell is that cell's own.
        cells = [(member,) for member in pooled] + [cell for cell in together if {*cell} <= {*pooled}]
        for cell in cells:
            rivals = {member for other in together if not {*other}.isdisjoint(cell) for member in other} - {*cell}
            beside = {rival for rival in rivals if {*rival.above}.isdisjoint(cell)}
            outside = beside.union(*(member.above for member in cell))
            excluded = [member.source.id for member in self.members if member in outside]
            if subclass := self.outline.subclass([member.source.id for member in cell], excluded):
                self.cells.append(_Class(cell[-1].like, cell[-1].source, True, subclass, overlaps=len(cell) > 1))
                for member in cell:
                    member.cells.append(self.cells[-1])
                    member.overlaps |= any(not _are_nested(member, rival) for rival in rivals)
        for member in pooled:
            member.overlaps |= any(_share_an_exception(member, other) for other in pooled)

    def prune(self) -> None:
        """Exceptions come before the defaults that they outrank."""
        for member in sorted(self.members, key=lambda each: (-each.source.priority, len(each.above))):
            member.left_out = self._harm(member)
            if member.left_out and not member.is_fitted:
                subclass = self.outline.subclass([member.source.id], [other.source.id for other in member.above])
                member.cells = [_Class(member.like, member.source, False, subclass, bounds=member.bounds)] * bool(
                    subclass
                )
                self.cells += member.cells

    def _harm(self, member: _Class) -> str | None:
        if member.is_fitted and any(each.overlaps for each in (member, *member.above)):
            return "it averages over classes that overlap, and each of their combinations has its own default"
        for other in (*member.above, *member.parts):
            if (member.is_fitted or other.is_fitted) and _cuts(member.interval, other.answer):
                return f"it would cut down the interval for {self._name(other)}"
        if member.is_fitted and member.cells and member.above and are_apart(member.interval, _hull(member.parts)):
            return "the rows that give its exceptions' variables have another rate"
        return None

    def _name(self, member: _Class) -> str:
        subclass = member.subclass or self.outline.subclass([member.source.id], [])
        return ", ".join(subclass.conjuncts if subclass else ["false"]) or "every case"

    def record(self, changes: dict[int, Change]) -> Iterator[str]:
        """Puts the outcome into `changes`, and gives any further notes."""
        for member in (*self.members, *self.cells):
            if member.subclass or member.source is not member.like:
                self._add(member, changes.setdefault(member.like.id, Change()))
            elif member.left_out:
                changes.setdefault(member.like.id, Change()).left_out = member.left_out
        head = self.outline.default_text(self.members[0].like, [], 0, "fit")[len("default(") : -len(", fit)")]
        remedy = "for narrower answers, write each class as an odds_ratio, which fits them jointly"
        if self.is_crowded:
            yield (
                f"the classes of {head} overlap in more than {MOST_OVERLAPS} combinations, too many to fit one by one, "
                "so a case in several gets an interval that no count supports; write each class as an odds_ratio"
            )
        elif overlapping := [self._name(member) for member in self.fitted if member.overlaps]:
            names = listed(f"({name})" if ", " in name else name for name in overlapping)
            yield f"the classes {names} overlap, so {head} is fitted in each combination; {remedy}"

    def _add(self, member: _Class, change: Change) -> None:
        subclass = member.subclass or self.outline.subclass([member.source.id], [])
        if member.left_out or not (subclass and member.bounds):
            return
        text = self.outline.default_text(
            member.like, subclass.conjuncts, member.source.priority, bounds_text(member.bounds)
        )
        if not member.is_fitted:
            change.added.append(NewFact(text, None, "the same bounds, outside the exceptions"))
        elif member.subclass:
            change.added.append(NewFact(text, member.count, "a combination" if member.overlaps else "the remainder"))
        else:
            change.added.append(NewFact(text, member.count, "a class that has its own rate for another value"))


def complete(outline: Outline, sample: Sample, changes: dict[int, Change], confidence: float) -> list[str]:
    """Adds to the `changes`, which have the fitted bounds, what must be added and left out. Gives notes."""
    families = [_Family(outline, members) for members in _members(outline, sample, changes) if len(members) > 1]
    for block in sample.blocks() if families else ():
        for family in families:
            family.survey(block)
    for family in families:
        family.divide()
    new = [each for family in families for each in (*family.members, *family.cells) if each.bounds is None]
    counts = sample.counts([each.measure for each in new])
    for each, count, bounds in zip(new, counts, binomial_bounds(counts, confidence), strict=True):
        each.count, each.bounds = count, bounds
    for family in families:
        family.prune()
    return [note for family in families for note in family.record(changes)]


def _members(outline: Outline, sample: Sample, changes: dict[int, Change]) -> Iterator[list[_Class]]:
    groups = defaultdict[tuple[frozenset[str], str], list[_Class]](list)
    for rule in outline.rules.values():
        if rule.kind == "default" and not sample.lacking(leaves(rule.condition)):
            bounds = changes[rule.id].bounds if rule.id in changes else rule.bounds
            groups[rule.about, rule.group].append(_Class(rule, rule, rule.id in changes, bounds=bounds))
    for members in groups.values():
        fitted = [member.like for member in members if member.is_fitted]
        # A class with its own rate for one value of a variable must not inherit the rates of the other values.
        for rule, other in ((each, outline.rules[id_]) for each in fitted for id_ in each.above):
            if not any(_is_same_class(member.source, other) for member in members):
                members += [] if sample.lacking(leaves(other.condition)) else [_Class(rule, other, True)]
        if fitted:
            yield members


def _combinations(rows: Rows, stands: dict[_Class, Rows]) -> Iterator[tuple[_Class, ...]]:
    """Each distinct set of classes that one of the `rows` is in."""
    present = {member: inside for member, its in stands.items() if (inside := its & rows)}
    while rows:
        first, alike = rows & -rows, rows
        for inside in present.values():
            alike &= inside if inside & first else ~inside
        yield tuple(member for member, inside in present.items() if inside & first)
        rows ^= alike


def _is_same_class(one: Rule, other: Rule) -> bool:
    return one.id in other.wider and other.id in one.wider


def _are_nested(one: _Class, other: _Class) -> bool:
    return one.source.id in other.source.wider or other.source.id in one.source.wider


def _share_an_exception(one: _Class, other: _Class) -> bool:
    """With both remainders written, neither of the two would be tolerated: there would be no z-partition."""
    both: Collection[int] = {one.source.id, other.source.id}
    return (
        one.source.priority == other.source.priority
        and not _are_nested(one, other)
        and any({*both} <= {*exception.source.wider} for exception in one.above)
    )


def _cuts(general: Bounds, specific: Bounds) -> bool:
    """Intervals that meet both hold. One that lies apart is overridden, and one that holds the other adds nothing."""
    return not are_apart(general, specific) and (general[0] > specific[0] or general[1] < specific[1])


def _hull(classes: Iterable[_Class]) -> Bounds:
    intervals: Sequence[Bounds] = [each.interval for each in classes]
    return min(low for low, _ in intervals), max(high for _, high in intervals)
