"""Truth in worlds and in distributions, and the rows that say the same.

A world is the frozenset of its true propositions. A distribution is a dict from worlds to probabilities.
"""

from itertools import product

from .lp import Row
from .syntax import Constraint, constraint, functor

CONNECTIVES = {
    "\\+": lambda a: not a,
    ",": lambda a, b: a and b,
    ";": lambda a, b: a or b,
    "implies": lambda a, b: b or not a,
    "iff": lambda a, b: a == b,
    "exactly_one": lambda *values: sum(values) == 1,
    "at_most_one": lambda *values: sum(values) <= 1,
}


def operands(formula):
    return formula[1][1:] if formula[0] in ("exactly_one", "at_most_one") else formula[1:]


def holds(formula, world):
    if functor(formula) in CONNECTIVES:
        return CONNECTIVES[formula[0]](*(holds(operand, world) for operand in operands(formula)))
    return formula == "true" or formula in world


def leaves(formula):
    """The propositions of a formula, or the prob terms of a belief, in order and with repeats."""
    if functor(formula) in CONNECTIVES:
        return [leaf for operand in operands(formula) for leaf in leaves(operand)]
    return [] if formula in ("true", "false") else [formula]


def propositions(constraints):
    return frozenset(leaf for each in constraints for leaf in leaves((",", each.consequent, each.antecedent)))


def probability(formula, distribution):
    return sum(mass for world, mass in distribution.items() if holds(formula, world))


def satisfies(distribution, rule):
    condition = probability(rule.antecedent, distribution)
    both = probability((",", rule.consequent, rule.antecedent), distribution)
    return rule.lower * condition <= both <= rule.upper * condition


def belief(term, cases):
    """The term as a Boolean combination of prob terms alone."""
    if functor(term) == "case":
        return belief(cases[term[1]], cases)
    if functor(term) == "prob":
        return term
    if not any(functor(leaf) in ("prob", "case") for leaf in leaves(term)):
        return ("prob", term)
    parts = [belief(operand, cases) for operand in operands(term)]
    return (term[0], ("[]", *parts)) if functor(term[1]) == "[]" else (term[0], *parts)


def constraints_of(combination):
    return {leaf: constraint(*leaf[1:]) for leaf in leaves(combination)}


def certain(formula):
    return Constraint(formula, "true", 1, 1)


class Space:
    """All worlds over some propositions, where each variable takes exactly one of its values."""

    def __init__(self, atoms, variables):
        choices = [[{("=", name, value)} for value in values] for name, values in variables.items()]
        choices += [[set(), {atom}] for atom in sorted(atoms, key=repr) if functor(atom) != "="]
        self.worlds = [frozenset().union(*choice) for choice in product(*choices)]
        self._masks = {}
        self.everything = self.mask("true")

    def mask(self, formula):
        if formula not in self._masks:
            self._masks[formula] = sum(1 << index for index, world in enumerate(self.worlds) if holds(formula, world))
        return self._masks[formula]

    def rows(self, constraints, within="true"):
        """Rows that hold exactly when Pr( . | within) satisfies the constraints."""
        rows = set()
        for consequent, antecedent, lower, upper in constraints:
            condition = self.mask(antecedent) & self.mask(within)
            yes, no = condition & self.mask(consequent), condition & ~self.mask(consequent)
            rows.add(Row(lower.denominator - lower.numerator, yes, lower.numerator, no))
            rows.add(Row(upper.numerator, no, upper.denominator - upper.numerator, yes))
        return frozenset(row for row in rows if row.loss and row.losers)

    def branches(self, combination, within="true"):
        """Sets of rows whose models, taken together, are the models of a belief."""
        constraints = constraints_of(combination)
        found = []
        for truths in product((True, False), repeat=len(constraints)):
            true = {leaf for leaf, truth in zip(constraints, truths, strict=True) if truth}
            if holds(combination, true):
                kept = self.rows([constraints[leaf] for leaf in true], within)
                broken = [self.rows([rule], within) for leaf, rule in constraints.items() if leaf not in true]
                found += [kept | {_negation(row) for row in rows} for rows in product(*broken)]
        return found


def _negation(row):
    return Row(row.loss, row.losers, row.gain, row.gainers, strict=True)
