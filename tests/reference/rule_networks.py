"""A theory read as a network, by brute force: every row from the definition, and every vertex network.

A world is a dict from variables to values. A number stands for the piece of its variable that it lies in.
"""

import operator
from fractions import Fraction
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, product
from math import prod
from typing import NamedTuple

import numpy as np

from .semantics import Reference
from .syntax import constraint, functor, read_facts, read_term
from .worlds import CONNECTIVES, leaves, operands

COMPARISONS = {">=": operator.ge, ">": operator.gt, "=<": operator.le, "<": operator.lt, "=": operator.eq}
FACTORS = ("odds_ratio", "cause")
MOST_NETWORKS = 2**16


class Refused(Exception):
    """The theory is no network."""


class TooLarge(Exception):
    """There are too many vertex networks to list."""


class Rule(NamedTuple):
    kind: str
    head: object
    condition: object
    lower: Fraction
    upper: Fraction
    priority: int


def holds(formula, world):
    if functor(formula) in CONNECTIVES:
        return CONNECTIVES[formula[0]](*(holds(operand, world) for operand in operands(formula)))
    if functor(formula) in COMPARISONS:
        return COMPARISONS[formula[0]](world[formula[1]], formula[2])
    return formula == "true" or (formula != "false" and world[formula])


def about(*formulas):
    return {leaf[1] if functor(leaf) in COMPARISONS else leaf for formula in formulas for leaf in leaves(formula)}


def worlds(values):
    return [dict(zip(values, choice, strict=True)) for choice in product(*values.values())]


class RuleNetwork:
    def __init__(self, text):
        self.declared, rules = {}, []
        for kind, *arguments in read_facts(text):
            if kind == "variable":
                self.declared[arguments[0]] = arguments[1]
            else:
                priority = dict(arguments[2][1:]).get("priority", 0) if len(arguments) == 3 else 0
                rules.append(Rule(kind, *constraint(*arguments[:2]), priority))
        if any(len(about(rule.head)) != 1 for rule in rules):
            raise Refused("head")
        self.formulas = [formula for rule in rules for formula in (rule.head, rule.condition)]
        names = sorted(about(*self.formulas) | set(self.declared))
        self.own = {name: [rule for rule in rules if about(rule.head) == {name}] for name in names}
        self.parents = {name: sorted(about(*[rule.condition for rule in own])) for name, own in self.own.items()}
        try:
            self.order = list(TopologicalSorter(self.parents).static_order())
        except CycleError:
            raise Refused("cycle") from None
        self.pieces = {name: self._values(name, self.formulas) for name in names}
        self.ranges = {name: self._values(name, [rule.head for rule in self.own[name]]) for name in names}
        self._reference = cache(Reference)
        self.rows = {name: self._table(name) for name in self.order}

    def _values(self, name, formulas):
        """The values of a variable; for a number, the least sample of each piece that the formulas cut."""
        kind = self.declared.get(name)
        if kind not in ("integer", "real"):
            return list(kind[1:]) if kind else [True, False]
        marks = [leaf for formula in formulas for leaf in leaves(formula) if about(leaf) == {name}]
        step = Fraction(1) if kind == "integer" else Fraction(1, 1000)
        cuts = {n + step for sign, _, n in marks if sign in (">", "=<", "=")}
        cuts |= {n for sign, _, n in marks if sign in (">=", "<", "=")}
        return [Fraction(-(10**6)), *sorted(cuts)]

    def _within(self, name, value, values):
        return max(v for v in values if v <= value) if self.declared.get(name) in ("integer", "real") else value

    def ancestors(self, names, cut=()):
        found = set(names)
        for name in reversed(self.order):
            if name in found and name not in cut:
                found.update(self.parents[name])
        return found

    def _table(self, name):
        own = self.own[name]
        kinds = {rule.kind for rule in own}
        if "cpt" in kinds and len(kinds) > 1:
            raise Refused("both")
        factors = [rule for rule in own if rule.kind in FACTORS]
        if factors and (len(self.ranges[name]) != 2 or len({(f.kind, self._event(name, f)) for f in factors}) > 1):
            raise Refused("factors")
        above = self.ancestors(self.parents[name])
        certain = [r for a in above for r in self.own[a] if r.kind == "strict" and r.lower == r.upper in (0, 1)]
        every = worlds({other: self.pieces[other] for other in above})
        allowed = [w for w in every if all(holds(r.head, w) == r.lower for r in certain if holds(r.condition, w))]
        table = {}
        for row in worlds({parent: self.pieces[parent] for parent in self.parents[name]}):
            reached = any(row.items() <= world.items() for world in allowed)
            table[tuple(row.values())] = self._row(name, row, *((allowed, certain) if reached else (every, [])))
        if self._small([rule for rule in own if rule.kind in ("strict", "default")]).z_partition is None:
            raise Refused("inconsistent")
        return table

    def _event(self, name, rule):
        return tuple(holds(rule.head, {name: value}) for value in self.ranges[name])

    def _vertices(self, name, rules):
        return vertices(len(self.ranges[name]), tuple((self._event(name, r), r.lower, r.upper) for r in rules))

    def _row(self, name, row, possible, certain):
        """The vertices of one row."""

        def extent(rule):
            return frozenset(index for index, world in enumerate(possible) if holds(rule.condition, world))

        def outranks(one, other):
            return one.priority > other.priority or (one.priority == other.priority and extent(one) < extent(other))

        def head(rule):
            event = self._event(name, rule)
            return min(event, tuple(not member for member in event))

        def cuts_down(one, other):
            values = [probability(self._event(name, other), point) for point in self._vertices(name, [one])]
            return bool(values) and (min(values) > other.lower or max(values) < other.upper)

        applying = [rule for rule in self.own[name] if holds(rule.condition, row)]
        strict = [rule for rule in applying if rule.kind in ("strict", "cpt")]
        if not self._vertices(name, strict):
            raise Refused("no model")
        defaults = [rule for rule in applying if rule.kind == "default"]
        left = [d for d in defaults if not any(head(e) == head(d) and outranks(e, d) for e in defaults)]
        left = [d for d in left if not any(outranks(e, d) and cuts_down(d, e) for e in left)]
        points = set()
        for taken in product(*[[d for d in left if head(d) == each] for each in set(map(head, left))]):
            for kept in self._chosen(name, row, taken, certain):
                points.update(self._vertices(name, [*strict, *kept]))
        factors = [rule for rule in applying if rule.kind in FACTORS]
        return self._moved(name, points, factors, extent, strict) if factors else sorted(points)

    def _chosen(self, name, row, taken, certain):
        if not taken:
            return [[]]
        small = self._small([*taken, *[rule for rule in self.own[name] if rule.kind == "strict"], *certain])
        if small.z_partition is None:
            raise Refused("inconsistent")
        known = [self._state(parent, value) for parent, value in row.items() if parent in small.variables]
        subsets = small.chosen_subsets(", ".join(known) or "true", "ce")
        return [[taken[number - 1] for number in subset] for subset in subsets]

    def _moved(self, name, points, factors, extent, strict):
        event = self._event(name, factors[0])
        remaining = {extent(f) for f in factors if not any(extent(g) < extent(f) for g in factors)}
        if any(one < extent(f) and other < extent(f) for one, other in combinations(remaining, 2) for f in factors):
            raise Refused("twice")
        firm = [probability(event, point) for point in self._vertices(name, strict)]
        found = set()
        for end in (min, max):
            p = end(probability(event, point) for point in points)
            for each in remaining:
                size = end(bound for f in factors if extent(f) == each for bound in (f.lower, f.upper))
                p = 1 - (1 - p) * (1 - size) if factors[0].kind == "cause" else p * size / (p * size + 1 - p)
            p = min(max(p, min(firm)), max(firm))
            found.add(tuple(p if member else 1 - p for member in event))
        return sorted(found)

    def _small(self, rules):
        """The rules as a default theory, in which every variable lists its states."""
        names = sorted(about(*[formula for rule in rules for formula in (rule.head, rule.condition)]))
        lines = [f"variable({n}, [{', '.join(f's{i}' for i in range(len(self.pieces[n])))}])." for n in names]
        for kind, head, condition, lower, upper, priority in rules:
            options = f", [priority({priority})]" if kind == "default" else ""
            lines.append(f"{kind}({self._text(head)} | {self._text(condition)}, [{lower}, {upper}]{options}).")
        return self._reference("\n".join(lines))

    def _state(self, name, value):
        return f"{name} = s{self.pieces[name].index(value)}"

    def _text(self, formula):
        cases = worlds({name: self.pieces[name] for name in sorted(about(formula))})
        true = [", ".join(["true", *(self._state(*pair) for pair in w.items())]) for w in cases if holds(formula, w)]
        return "(" + " ; ".join(["false", *true]) + ")"

    def tight(self, query, given="true"):
        """The least and the greatest posterior, or None if no network allows the evidence and the condition."""
        asked, (evidence, done) = constraint(read_term(query)), _interventions(read_term(given))
        formulas = [asked.consequent, asked.antecedent, evidence, *done]
        cut = about(*done)
        names = [name for name in self.order if name in self.ancestors(about(*formulas), cut)]
        fine = {name: self._values(name, self.formulas + formulas) for name in names}
        cases = [w for w in worlds(fine) if all(holds(f, w) for f in (asked.antecedent, evidence, *done))]
        entries = [
            [entry for name in names if name not in cut for entry in self._entries(name, w, fine)] for w in cases
        ]
        choices = {key: len(values) for world in entries for key, values in world if len(values) > 1}
        if prod(choices.values()) > MOST_NETWORKS:
            raise TooLarge
        both = whole = np.zeros([*choices.values(), 1])
        for world, parts in zip(cases, entries, strict=True):
            mass = prod(np.reshape(v, [*[-1 if k == key else 1 for k in choices], 1]).astype(float) for key, v in parts)
            whole, both = whole + mass, both + mass * holds(asked.consequent, world)
        posteriors = both[whole > 0] / whole[whole > 0]
        return (posteriors.min(), posteriors.max()) if posteriors.size else None

    def _entries(self, name, world, fine):
        """The choices that weigh a world, each with its weight at every vertex: a row, and the shares of a range."""
        row = tuple(self._within(parent, world[parent], self.pieces[parent]) for parent in self.parents[name])
        own = self._within(name, world[name], self.ranges[name])
        yield (name, row), [point[self.ranges[name].index(own)] for point in self.rows[name][row]]
        yield (name, own), [v == world[name] for v in fine[name] if self._within(name, v, self.ranges[name]) == own]


def _interventions(evidence):
    """The evidence without its `do` conjuncts, and their formulas."""
    if functor(evidence) == "do":
        return "true", [evidence[1]]
    if functor(evidence) != ",":
        return evidence, []
    (left, first), (right, second) = map(_interventions, evidence[1:])
    return (",", left, right), first + second


def probability(event, point):
    return sum(mass for member, mass in zip(event, point, strict=True) if member)


@cache
def vertices(size, bounds):
    """The vertices of the distributions over `size` values that meet each (event, lower, upper)."""
    planes = {(event, end) for event, *ends in bounds for end in ends}
    planes |= {(tuple(i == j for j in range(size)), 0) for i in range(size)}
    points = {_solved([((True,) * size, 1), *chosen]) for chosen in combinations(planes, size - 1)} - {None}
    return [p for p in points if min(p) >= 0 and all(low <= probability(e, p) <= high for e, low, high in bounds)]


def _solved(equations):
    rows = [[*map(Fraction, event), Fraction(value)] for event, value in equations]
    for column in range(len(rows)):
        pivot = next((index for index in range(column, len(rows)) if rows[index][column]), None)
        if pivot is None:
            return None
        rows[column], rows[pivot] = rows[pivot], rows[column]
        unit = [entry / rows[column][column] for entry in rows[column]]
        rows = [[a - row[column] * b for a, b in zip(row, unit, strict=True)] for row in rows]
        rows[column] = unit
    return tuple(row[-1] for row in rows)
