"""How a query's bounds move as one piece of evidence goes from 0 to 1."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from pdr_lp import Answer, budget
from pdr_lp.frontend.evidence import joined
from pdr_lp.tokens import tokens, words

from .asking import evidence, reading, semantics
from .document import request
from .inputs import KEYWORDS, Part, Slip, question_parts
from .plots import band
from .session import Session
from .tokens import pieces
from .value_sweep import numeric_name, sweep_values

_STEPS = 40
_SMALL, _COARSE = 24, 5
_STEP = Fraction(1, _STEPS)
_PRECISION = Fraction(1, 10**10)
# Any stretch as short as _PRECISION holds a fraction with a denominator near 10^5, but rarely one as simple as this.
_SIMPLE = 10_000
_USAGE = "write :sweep fly over penguin given bird"


@dataclass(frozen=True)
class Fates:
    """The defaults that are not kept: (text, `overridden` or `disputed`). `possible` if the evidence has a model.

    An explanation names only the defaults that bear on the query, so one that is no longer lost need not be `kept`.
    """

    lost: frozenset[tuple[str, str]]
    possible: bool
    kept: frozenset[str] = field(default=frozenset(), compare=False)


@dataclass(frozen=True)
class Change:
    """`after` holds from `point` on if it is `inclusive`, and otherwise only above it."""

    point: Fraction
    inclusive: bool
    before: Fates
    after: Fates


def sweep(session: Session, argument: Part) -> None:
    parts = question_parts(argument, KEYWORDS)
    names = semantics(session, parts.get("under"))
    under = names[0] if len(names) == 1 and names != ("all",) else session.state.semantics[-1]
    moving, rest = _moving(parts)
    numeric = numeric_name(session, moving)
    if (under == "zero" and not numeric) or ("under" in parts and (under,) != names):
        cause = "a sweep needs one semantics that takes uncertain evidence"
        raise Slip(cause, parts.get("under", argument), f"add: under {session.state.semantics[-1]}")
    if numeric:
        sweep_values(session, parts["query"], numeric, rest, under)
    else:
        _sweep_probability(session, parts["query"], _evidence_at(session, moving, rest), under)


class _Probes:
    """The questions of one sweep. What became of the defaults is remembered, and is quicker to find than the bounds."""

    def __init__(self, session: Session, query: Part, given_at: Callable[[str], str], under: str) -> None:
        self._session, self._query, self._given_at, self._under = session, query, given_at, under
        self._fates: dict[Fraction, Fates] = {}
        self._size = 0

    def noted(self, point: Fraction) -> Answer:
        with reading(self._query):
            return self._session.theory.ask(*self._question(point), self._session.time_limit)

    def answer(self, point: Fraction, want: str = "answer") -> Answer:
        if self._under in ("one", "bayes"):
            answer, kept, lost = self.noted(point), [], set()
        else:
            question = self._question(point)
            with reading(self._query), budget.limit(self._session.time_limit):
                reply = request("probe", self._session.theory, *question, want, module="sweep")
            fields, size, kept, overridden, disputed = reply
            self._size = max(self._size, size)
            lower, upper = (Fraction(fields[end]) if end in fields else None for end in ("lower", "upper"))
            answer = Answer(*question, [], lower, upper, fields.get("empty"))
            lost = {(text, "overridden") for text in overridden} | {(text, "disputed") for text in disputed}
        self._fates[point] = Fates(frozenset(lost), answer.empty != "impossible_evidence", frozenset(kept))
        return answer

    def fates(self, point: Fraction) -> Fates:
        if point not in self._fates:
            self.answer(point, "fates")
        return self._fates[point]

    def plotted(self, grid: list[Fraction]) -> dict[Fraction, Answer]:
        """An answer for each point of `grid`, but among many defaults none within a stretch whose ends are alike."""
        found = {point: self.answer(point) for point in grid[::_COARSE]}
        stretches = [(start, start + _COARSE) for start in range(0, len(grid) - 1, _COARSE)]
        while stretches:
            start, end = stretches.pop()
            low, half, high = grid[start], (start + end) // 2, grid[end]
            alike = self._size > _SMALL and self.fates(low) == self.fates(high) and _close(found[low], found[high])
            if half > start and not alike:
                found[grid[half]] = self.answer(grid[half])
                stretches += [(half, end), (start, half)]
        return found

    def _question(self, point: Fraction) -> tuple[str, str, str]:
        return self._query.text, self._given_at(f"{point.numerator}/{point.denominator}"), self._under


def _sweep_probability(session: Session, query: Part, given_at: Callable[[str], str], under: str) -> None:
    probes = _Probes(session, query, given_at, under)
    first, middle = probes.noted(Fraction(0)), probes.noted(Fraction(1, 2))
    if first.verdict:
        raise Slip("a claim has no bounds to plot", query, _USAGE)
    grid = [step * _STEP for step in range(_STEPS + 1)]
    probed = probes.plotted(grid)
    answers = [probed[min(probed, key=lambda other: abs(other - point))] for point in grid]
    stops = sorted({*probed, *_own_bounds(map(probes.fates, probed))})
    found = [each for each in changes(probes.fates, stops) if _differences(each.before, each.after)]
    display = session.display
    display.say(f"{first.query} given {given_at('P')} under {under}, as P goes from 0 to 1")
    band(display, answers, [float(change.point) for change in found])
    display.say(f"at P = 0: {answers[0].result}")
    display.lines(_differences(Fates(frozenset(), True), probes.fates(grid[0])))
    for change in found:
        if change.inclusive:
            display.say(f"at P = {_number(change.point)}: {probes.answer(change.point).result}")
        else:
            display.say(f"just above P = {_number(change.point)}: {_roughly(probes.answer(change.point + _PRECISION))}")
        display.lines(_differences(change.before, change.after))
    if not any(change.inclusive and change.point == 1 for change in found):
        display.say(f"at P = 1: {answers[-1].result}")
    display.notes(note for note in first.notes if note in middle.notes)


def _close(one: Answer, other: Answer) -> bool:
    """Whether the plot could hardly tell them apart."""
    ends = (one.lower, other.lower), (one.upper, other.upper)
    return all(a == b or (a is not None and b is not None and abs(float(a - b)) <= _STEP) for a, b in ends)


def _own_bounds(seen: Iterable[Fates]) -> list[Fraction]:
    """A default may be kept only between two steps of the plot, most likely at one of its bounds or their negation."""
    texts = sorted({text for fates in seen for text, _ in fates.lost})[:_STEPS]
    ends = [
        found for text in texts if (found := re.search(r", \[?([\d./]+)(?:, ([\d./]+)\])?(?:, \[priority.*)?\)$", text))
    ]
    bounds = [Fraction(number) for found in ends for number in found.groups() if number]
    return [point for bound in bounds for point in (bound, 1 - bound) if 0 < point < 1]


def _moving(parts: dict[str, Part]) -> tuple[Part, Part | None]:
    """The piece of evidence that moves, and the rest. It is the one after `over`, or else the one that has a variable
    for a bound, or else the last.
    """
    rest = parts.get("given")
    if "over" in parts:
        return parts["over"], rest
    if rest is None:
        raise Slip("which piece of evidence is to move?", parts["query"], _USAGE)
    *others, last = pieces(rest.text)
    if any(map(_has_variable, others)):
        return rest, None
    before = rest.text.removesuffix(last).rstrip().removesuffix(",")
    return rest.within(len(rest.text) - len(last)), rest.within(0, len(before)) if before else None


def _evidence_at(session: Session, moving: Part, rest: Part | None) -> Callable[[str], str]:
    """What gives the whole evidence for a probability."""
    if any(left.text[-1] in "=<>" and right.kind == "variable" for left, right in pairwise(words(moving.text))):
        raise Slip("a variable can stand only for a probability here", moving, "write :sweep ill over age given smoker")
    fixed = evidence(session, rest)
    if _has_variable(moving.text):
        template = moving.text
        evidence(session, Part(_filled(template, None), moving.start))
    else:
        evidence(session, moving)
        template = f"prob({moving.text if len(pieces(moving.text)) == 1 else f'({moving.text})'}, P)"
    plain = ";" not in fixed + template and fixed != "true"
    return lambda value: f"{fixed}, {_filled(template, value)}" if plain else joined(fixed, _filled(template, value))


def _has_variable(text: str) -> bool:
    return any(token.kind == "variable" for token in tokens(text))


def _filled(template: str, value: str | None) -> str:
    """With no value, each variable becomes a zero of its own length, so that a mistake keeps its place."""
    return "".join(
        (value or "0".ljust(len(token.text))) if token.kind == "variable" else token.text for token in tokens(template)
    )


def changes(fates: Callable[[Fraction], Fates], grid: list[Fraction]) -> Iterator[Change]:
    """Bisect each step of `grid` whose ends differ, and name each change by the simplest fraction that fits it."""
    for low, high in pairwise(grid):
        if fates(low) == fates(high):
            continue
        point = simplest(low, high)
        if point.denominator <= _SIMPLE and (high - low >= _STEP or (high - low) * point.denominator**2 < 0.2):
            # Most changes are at simple fractions, so a look to either side of one saves most of the bisection.
            # Within a step, that pays only for one far simpler than such a short stretch holds by chance.
            left, right = max(low, point - _PRECISION), min(high, point + _PRECISION)
            if fates(left) != fates(point) or fates(point) != fates(right):
                yield from changes(fates, [low, left])
                if fates(left) != fates(point):
                    yield Change(point, True, fates(left), fates(point))
                if fates(point) != fates(right):
                    yield Change(point, False, fates(point), fates(right))
                yield from changes(fates, [right, high])
                continue
        if high - low <= _PRECISION:
            yield Change(high, True, fates(low), fates(high))
        else:
            yield from changes(fates, [low, (low + high) / 2, high])


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator from `low` to `high`."""
    whole = math.ceil(low)
    if whole <= high:
        return Fraction(whole)
    return whole - 1 + 1 / simplest(1 / (high - whole + 1), 1 / (low - whole + 1))


def _number(point: Fraction) -> str:
    if point.denominator > _SIMPLE:
        return f"{float(point):.6g} (rounded)"
    if 10**6 % point.denominator == 0:
        return str(Decimal(point.numerator) / point.denominator)
    return f"{point} ({float(point):.4g})"


def _roughly(answer: Answer) -> str:
    if answer.lower is None or answer.upper is None:
        return answer.result
    return f"about [{round(float(answer.lower), 4):g}, {round(float(answer.upper), 4):g}]"


def _differences(before: Fates, after: Fates) -> list[str]:
    possibility = f"  the evidence is {'possible' if after.possible else 'impossible'}"
    return [
        *([possibility] if before.possible != after.possible else []),
        *(f"  {fate}: {text}" for text, fate in sorted(after.lost - before.lost)),
        *(f"  kept again: {text}" for text, _ in sorted(before.lost) if text in after.kept),
    ]
