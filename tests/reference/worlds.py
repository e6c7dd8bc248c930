"""Truth in worlds and in distributions, and the rows that say the same.

A world is the frozenset of its true propositions, with `name = value` for a numeric variable.
A distribution is a dict from worlds to probabilities.
"""

import math
import operator
from itertools import pairwise, product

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
COMPARISONS = {">=": operator.ge, ">": operator.gt, "=<": operator.le, "<": operator.lt}


def operands(formula):
    return formula[1][1:] if formula[0] in ("exactly_one", "at_most_one") else formula[1:]


def holds(formula, world):
    if functor(formula) in CONNECTIVES:
        return CONNECTIVES[formula[0]](*(holds(operand, world) for operand in operands(formula)))
    if functor(formula) in COMPARISONS:
        (value,) = (each[2] for each in world if each[:2] == ("=", formula[1]))
        return COMPARISONS[formula[0]](value, formula[2])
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


def telling_values(name, kind, options, atoms):
    """A value of a numeric variable for each way in which the comparisons among `atoms` can turn out."""
    own = sorted(atom for atom in atoms if functor(atom) in ("=", *COMPARISONS) and atom[1] == name)
    ends = next((option[1:] for option in options[1:] if option[0] == "range"), ())
    marks = sorted({0, *ends, *(atom[2] for atom in own)})
    near = [marks[0] - 1, *marks, marks[-1] + 1, *((low + high) / 2 for low, high in pairwise(marks))]
    if kind == "integer":
        near = [math.floor(value) + step for value in near for step in (-1, 0, 1)]
    allowed = [value for value in near if not ends or ends[0] <= value <= ends[1]]
    return [*{tuple(holds(atom, {("=", name, value)}) for atom in own): value for value in allowed}.values()]


class Space:
    """All worlds over some propositions, where each variable takes exactly one of its values.

    `variables` has each one's list of values or its type, and its options.
    """

    def __init__(self, atoms, variables):
        values = {
            name: kind[1:] if functor(kind) == "[]" else telling_values(name, kind, options, atoms)
            for name, (kind, options) in variables.items()
        }
        choices = [[{("=", name, value)} for value in each] for name, each in values.items()]
        choices += [[set(), {atom}] for atom in sorted(atoms, key=repr) if functor(atom) not in ("=", *COMPARISONS)]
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
