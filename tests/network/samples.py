"""Random interval networks, each made twice: for the engine from rules and cpt rows, and for the reference in full."""

import math
from fractions import Fraction as F  # noqa: N817
from itertools import product

from pdr_lp.bayes import Variable, from_rows, rules
from pdr_lp.bayes.rule_tables import RowsNeeded
from tests.reference.networks import Node, choices, holds, vertices

WEIGHTS = {"narrow": [2, 3, 5, 9], "zeros": [0, 0, 1, 2, 5], "tiny": [0, 1, F(1, 10**12), F(1, 10**40), 3]}
HIDDEN = 1000  # The reference numbers the atoms of ranges from here.


class Sample:
    """Variables are added while the choices of vertices stay under `most`."""

    def __init__(self, rng, style, most=64, count=5):
        self.rng, self.style = rng, style
        self.nodes, self.atoms, self.places = [], [], []
        self._cpt, self._rules, self._rows = [], [], {}
        for _ in range(rng.randint(2, count)):
            self._add(most)
        variables = [Variable(f"v{v}", "abcde"[: len(own)]) for v, own in enumerate(self.atoms)]
        self.network = from_rows(variables, self._cpt, self._rules)

    def answer(self, function, *arguments, **options):
        """Supplies rows as Prolog would."""
        while True:
            try:
                return function(self.network, *arguments, **options)
            except RowsNeeded as need:
                for key in need.rows:
                    rules.supply(self.network, *key, *self._rows[key])

    def formula(self, depth=1, among=None):
        rng = self.rng
        if not depth or rng.random() < 0.5:
            return rng.choice(rng.choice(among or self.atoms)) * rng.choice([1, 1, -1])
        return rng.choice(["and", "or", "iff", "amo"]), [self.formula(depth - 1, among) for _ in range(2)]

    def _add(self, most):
        first = 1 + sum(map(len, self.atoms))
        own = list(range(first, first + self.rng.choice([2, 2, 2, 2, 2, 3, 3, 4])))
        for wide in (0.8, 0.4, 0.15, 0):
            parents = self.rng.sample(self.atoms, min(len(self.atoms), self.rng.choice([1, 1, 2, 2])))
            make = self._by_cpt if not wide or self.rng.random() < 0.4 else self._by_rules
            nodes, cpt, rule, rows = make(own, parents, wide)
            if choices(self.nodes + nodes) <= most:
                break
        self.nodes += nodes
        self.atoms.append(own)
        self.places.append(len(self.nodes) - 1)
        self._cpt += cpt
        self._rules += rule
        self._rows |= rows

    def _point(self, size):
        weights = [self.rng.choice(WEIGHTS[self.style]) for _ in range(size)]
        weights[self.rng.randrange(size)] += 1
        return [F(weight) / sum(weights) for weight in weights]

    def _around(self, p, wide):
        if self.rng.random() >= wide:
            return p, p
        if self.style == "zeros":
            return max(p - F(self.rng.randrange(4), 8), F(0)), min(p + F(self.rng.randrange(4), 8), F(1))
        shares = [F(1, 20), F(1, 5)] if self.style == "narrow" else [F(1, 2), F(1)]
        return tuple(p + sign * self.rng.choice(shares) * min(p, 1 - p) for sign in (-1, 1))

    def _places(self, parents):
        return [self.places[self.atoms.index(parent)] for parent in parents]

    def _by_cpt(self, own, parents, wide):
        cpt, rows = [], {}
        for case in product(*parents):
            loose = self.rng.random() < wide
            bounds = [self._around(p, loose) for p in self._point(len(own))]
            cpt += [(atom, ("and", [*case]), *pair) for atom, pair in zip(own, bounds, strict=True)]
            rows[case] = vertices(
                len(own), [([a == b for b in own], *pair) for a, pair in zip(own, bounds, strict=True)]
            )
        return [Node(own, self._places(parents), rows)], cpt, [], {}

    def _row(self, groups, wide):
        """Alternatives and strict constraints, each a list of (flags for the ranges, lower, upper)."""
        rng, size, point = self.rng, len(groups), self._point(len(groups))

        def bound(members, loose):
            return members, *self._around(sum(p for p, inside in zip(point, members, strict=True) if inside), loose)

        def some(count):
            return [bound([rng.random() < 0.5 for _ in groups], 1) for _ in range(count)]

        ladder = [bound([s <= top for s in range(size)], wide) for top in range(size - 1)]
        return [ladder + some(rng.randrange(2)), *[some(3)][: rng.random() < wide / 3]], some(rng.random() < 0.3)

    def _by_rules(self, own, parents, wide):
        rng, variable = self.rng, len(self.atoms)
        ranges = (
            [0, *sorted(rng.sample([0, 1, 1, 2][: len(own)], len(own) - 1))]
            if len(own) > 2 and rng.random() < 0.4
            else []
        )
        ranges = [sorted(set(ranges)).index(each) for each in ranges]
        groups = [[a for a, r in zip(own, ranges, strict=True) if r == g] for g in sorted(set(ranges))] or [
            [a] for a in own
        ]
        conditions = ["true", *[self.formula(1, parents) for _ in range(rng.randrange(3) if parents else 0)]]
        kind, head, sizes = rng.choice(["cause", "odds_ratio"]), rng.randrange(2), []
        for _ in range(rng.randrange(4) if parents and len(groups) == 2 else 0):
            ends = self._around(self._point(2)[0], wide)
            sizes.append(
                (self.formula(1, parents), *(ends if kind == "cause" else [F(1, 9) + 5 * end for end in ends]))
            )
        mentioned = str([conditions, [size[0] for size in sizes]]).translate(str.maketrans("-[](),", "      ")).split()
        parents = [parent for parent in parents if any(str(atom) in mentioned for atom in parent)]
        made, rows = {}, {}
        for case in product(*parents):
            holding = tuple(n for n, condition in enumerate(conditions) if holds(condition, case))
            if holding not in made:
                alternatives, strict = self._row(groups, wide)
                points = set().union(*[vertices(len(groups), each + strict) for each in alternatives])
                made[holding] = alternatives, strict, points
            _, strict, rows[case] = made[holding]
            if sizes:
                in_force = [ends for condition, *ends in sizes if holds(condition, case)]
                rows[case] = _moved(rows[case], vertices(2, strict), kind, head, in_force)

        def wire(bounds):
            return [
                (("or", [a for g, on in zip(groups, flags, strict=True) if on for a in g]), *ends)
                for flags, *ends in bounds
            ]

        supplied = {(variable, holding): ([*map(wire, row[0])], wire(row[1])) for holding, row in made.items()}
        rule = (variable, conditions, ranges, (kind, ("or", groups[head]), sizes) if sizes else (), None, None)
        if not ranges:
            return [Node(own, self._places(parents), rows)], [], [rule], supplied
        hidden = [HIDDEN + group[0] for group in groups]
        shares = {(HIDDEN + g[0],): [tuple(int(a == b) for b in own) for a in g] for g in groups}
        return [Node(hidden, self._places(parents), rows), Node(own, [len(self.nodes)], shares)], [], [rule], supplied


def _moved(points, allowed, kind, head, sizes):
    ends = set()
    for side, pick in enumerate((min, max)):
        p = pick(point[head] for point in points)
        if kind == "cause":
            p = 1 - (1 - p) * math.prod(1 - size[side] for size in sizes)
        else:
            ratio = math.prod(size[side] for size in sizes)
            p = p * ratio / (p * ratio + 1 - p)
        p = max(min(point[head] for point in allowed), min(p, max(point[head] for point in allowed)))
        ends.add((1 - p, p) if head else (p, 1 - p))
    return ends
