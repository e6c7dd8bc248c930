"""Tolerance, the z-partition and the six kinds of entailment. A set of defaults is a frozenset of their numbers."""

from functools import cache, cached_property
from itertools import combinations

from .lp import possible, satisfiable, supremum
from .syntax import constraint, functor, read_facts, read_term
from .worlds import Space, belief, certain, constraints_of, propositions

DEFAULT_SEMANTICS = ("z", "lex", "w", "ce")
SEMANTICS = ("zero", "one", *DEFAULT_SEMANTICS)


class Inconsistent(Exception):
    """The semantics needs a z-partition, and the theory has none."""


class Reference:
    """A theory of strict, default, variable and case facts. For the logical consequences of facts, ask under "one"."""

    def __init__(self, text):
        facts = {name: [] for name in ("strict", "default", "variable", "case", "query")}
        for name, *arguments in read_facts(text):
            facts[name].append(arguments)
        self.strict = [constraint(*arguments) for arguments in facts["strict"]]
        self.variables = {name: (kind, *(options or [()])) for name, kind, *options in facts["variable"]}
        self.cases = dict(facts["case"])
        written = list(dict.fromkeys(map(_with_priority, facts["default"])))
        self.atoms = propositions([*self.strict, *(rule for rule, _ in written)])
        self._space = cache(lambda atoms: Space(atoms, self.variables))
        standing = [one for one in written if not any(self._restates(other, one) for other in written)]
        self.defaults = {number: rule for number, (rule, _) in enumerate(standing, 1)}
        self.priority = {number: priority for number, (_, priority) in enumerate(standing, 1)}
        self.all = frozenset(self.defaults)
        self.tiers = [self.tier(priority) for priority in sorted(set(self.priority.values()))]
        self._chosen = cache(self._chosen_subsets)
        self._maximal = cache(self._maximal_subsets)

    def space(self, constraints=()):
        """The worlds over the propositions of the theory and of some further constraints."""
        return self._space(self.atoms | propositions(constraints))

    def _restates(self, higher, lower):
        if higher[1] <= lower[1]:
            return False
        space, one, other = self.space(), higher[0], lower[0]
        heads = space.mask(one.consequent), space.mask(("\\+", one.consequent))
        return space.mask(other.consequent) in heads and space.mask(one.antecedent) == space.mask(other.antecedent)

    def tier(self, priority):
        return frozenset(number for number in self.all if self.priority[number] == priority)

    def tolerates(self, subset, number):
        return self.verifiable(subset & self.tier(self.priority[number]), number)

    def verifiable(self, subset, number):
        """Whether a model of the defaults in `subset`, whatever their tiers, verifies this one."""
        return self.allows_antecedent({*subset, number}, number)

    def allows_antecedent(self, subset, number):
        """Whether this default's antecedent is certain in some model of the defaults in `subset`."""
        space = self.space()
        sure = space.rows([certain(self.defaults[number].antecedent)])
        return satisfiable(space.everything, self._rows(space, subset) | sure)

    @cached_property
    def z_partition(self):
        """The levels from most general to most specific, or None for an inconsistent theory."""
        if not satisfiable(self.space().everything, self._rows(self.space(), ())):
            return None
        levels = []
        for rest in self.tiers:
            while rest:
                level = frozenset(number for number in rest if self.tolerates(rest, number))
                if not level:
                    return None
                levels.append(level)
                rest -= level
        return levels

    @cached_property
    def orderings(self):
        """Admissible priority orderings, as sets of (lower, higher) pairs, among them all the minimal ones.

        Each default must stand above a member of every set in conflict with it. That is, the defaults that are not
        below it must tolerate it. It also stands above every default of a lower priority.
        """
        priority = self.priority
        orders = {frozenset((low, high) for low in self.all for high in self.all if priority[low] < priority[high])}
        for number in self.all:
            tolerant = _maximal(self.all, lambda subset, number=number: self.tolerates(subset, number))
            grown = {_placed_above(order, number, self.all - subset) for order in orders for subset in tolerant}
            orders = {order for order in grown if (number, number) not in order}
        return orders

    def tight(self, query, given="true", under="ce"):
        """The pair of bounds, or the reason for the empty answer."""
        target = constraint(read_term(query))
        space, within, models = self._models(given, under, [target])
        if not models:
            return "impossible_evidence"
        event, condition = space.mask(target.consequent), space.mask(target.antecedent) & space.mask(within)
        models = [rows for rows in models if satisfiable(space.everything, rows | {possible(condition)})]
        if not models:
            return "impossible_condition"
        against, towards = (
            max(supremum(space.everything, rows, side, condition) for rows in models) for side in (~event, event)
        )
        return 1 - against, towards

    def verdict(self, claim, given="true", under="ce"):
        claim = belief(read_term(claim), self.cases)
        space, within, models = self._models(given, under, constraints_of(claim).values())
        can_hold, can_fail = (
            any(satisfiable(space.everything, rows | more) for more in space.branches(side, within) for rows in models)
            for side in (claim, ("\\+", claim))
        )
        return [["impossible", "no"], ["yes", "unknown"]][can_hold][can_fail]

    def entails(self, claim, given="true", under="ce"):
        """The textbook reading: with no model, everything is entailed."""
        return self.verdict(claim, given, under) in ("yes", "impossible")

    def chosen_subsets(self, given, under):
        """The sets of defaults whose models, with the strict facts and the evidence, are the preferred ones."""
        evidence = belief(read_term(given), self.cases)
        return self._chosen(self.space(constraints_of(evidence).values()), evidence, under)

    def allows(self, constraints, given, under):
        """Whether some preferred model meets the constraints."""
        space, _, models = self._models(given, under, constraints)
        return any(satisfiable(space.everything, rows | space.rows(constraints)) for rows in models)

    def is_certain(self, given):
        """Whether the evidence is one that "zero" accepts."""
        return _certain_formula(belief(read_term(given), self.cases)) is not None

    def _rows(self, space, subset):
        return space.rows([*self.strict, *(self.defaults[number] for number in subset)])

    def _models(self, given, under, asked):
        """The space, the formula to condition on, and satisfiable sets of rows that cover the preferred models."""
        evidence = belief(read_term(given), self.cases)
        space = self.space([*asked, *constraints_of(evidence).values()])
        if under == "zero":
            within = _certain_formula(evidence)
            if within is None:
                raise ValueError(f"0-entailment is undefined for the evidence {given}")
            models = [self._rows(space, self.all) | {possible(space.mask(within))}]
        else:
            within, branches = "true", space.branches(evidence)
            models = [self._rows(space, kept) | rows for kept in self.chosen_subsets(given, under) for rows in branches]
        return space, within, [rows for rows in models if satisfiable(space.everything, rows)]

    def _has_model(self, space, branches, subset):
        return any(satisfiable(space.everything, self._rows(space, subset) | rows) for rows in branches)

    def _maximal_subsets(self, space, evidence):
        branches = space.branches(evidence)
        return _maximal(self.all, lambda subset: self._has_model(space, branches, subset))

    def _chosen_subsets(self, space, evidence, under):
        if under == "one":
            return [self.all] if self._has_model(space, space.branches(evidence), self.all) else []
        levels = self.z_partition
        if levels is None:
            raise Inconsistent
        # A model that satisfies more defaults is never worse, so only maximal subsets need to be compared.
        candidates = self._maximal(space, evidence)
        if under == "z":
            tails = [frozenset().union(*levels[start:]) for start in range(len(levels) + 1)]
            return [tail for tail in tails if any(tail <= subset for subset in candidates)][:1]
        preferences = {
            "lex": lambda: [lambda a, b: _counts(a, levels) > _counts(b, levels)],
            "w": lambda: [lambda a, b: _includes_first(a, b, levels)],
            "ce": lambda: [lambda a, b, order=order: _outweighs(a, b, order) for order in self.orderings],
        }[under]()
        return [
            subset
            for subset in candidates
            if any(not any(prefers(rival, subset) for rival in candidates) for prefers in preferences)
        ]


def _with_priority(arguments):
    options = arguments[2][1:] if len(arguments) == 3 else ()
    return constraint(*arguments[:2]), dict(options).get("priority", 0)


def _maximal(universe, is_good):
    """The maximal subsets with a property that subsets inherit."""
    if not is_good(frozenset()):
        return []
    found = []
    for size in range(len(universe), -1, -1):
        for subset in map(frozenset, combinations(universe, size)):
            if not any(subset <= other for other in found) and is_good(subset):
                found.append(subset)
    return found


def _placed_above(order, top, below):
    """The transitive closure of a transitive order with `below` put under `top`."""
    lower = below | {low for low, high in order if high in below}
    higher = {top} | {high for low, high in order if low == top}
    return order | {(low, high) for low in lower for high in higher}


def _counts(kept, levels):
    return [len(kept & level) for level in reversed(levels)]


def _includes_first(kept, rival, levels):
    return next((kept & level > rival & level for level in reversed(levels) if kept & level != rival & level), False)


def _outweighs(kept, rival, order):
    return kept != rival and all(any((lost, won) in order for won in kept - rival) for lost in rival - kept)


def _certain_formula(evidence):
    if functor(evidence) == ",":
        parts = [_certain_formula(part) for part in evidence[1:]]
        return None if None in parts else (",", *parts)
    if functor(evidence) == "prob":
        rule = constraint(*evidence[1:])
        return rule.consequent if rule == certain(rule.consequent) else None
    return None
