"""Classical default reasoning, which ranks worlds and knows no probabilities. All bounds must be 0 or 1."""

from functools import cache
from itertools import combinations, permutations

from .syntax import constraint, read_term
from .worlds import holds


def subsets(items):
    return [frozenset(chosen) for size in range(len(items) + 1) for chosen in combinations(items, size)]


@cache
def strict_partial_orders(size):
    """Every irreflexive and transitive relation on 1..size: those that agree with <, under every renaming."""
    items = range(1, size + 1)
    ascending = [
        pairs
        for pairs in subsets(list(combinations(items, 2)))
        if all((a, d) in pairs for a, b in pairs for c, d in pairs if b == c)
    ]
    return {
        frozenset((names[a - 1], names[b - 1]) for a, b in pairs)
        for names in permutations(items)
        for pairs in ascending
    }


def falsifies(world, rule):
    return holds(rule.antecedent, world) and not rule.lower <= holds(rule.consequent, world) <= rule.upper


class Classical:
    """Takes its facts and worlds from a Reference, and none of its reasoning."""

    def __init__(self, reference, *formulas):
        self.defaults = reference.defaults
        self.violated = {
            world: frozenset(number for number, rule in self.defaults.items() if falsifies(world, rule))
            for world in reference.space([constraint(read_term(formula)) for formula in formulas]).worlds
            if not any(falsifies(world, rule) for rule in reference.strict)
        }

    def tolerates(self, subset, number):
        return any(
            holds(self.defaults[number].antecedent, world)
            for world, violated in self.violated.items()
            if not violated & (subset | {number})
        )

    def ranks(self):
        ranks, rest = {}, frozenset(self.defaults)
        for rank in range(len(self.defaults)):
            ranks |= {number: rank for number in rest if self.tolerates(rest, number)}
            rest -= ranks.keys()
        return ranks

    def admissible_orders(self):
        conflicts = [(s, d) for s in subsets(self.defaults) for d in self.defaults if not self.tolerates(s, d)]
        return [
            order
            for order in strict_partial_orders(len(self.defaults))
            if all(any((other, number) in order for other in subset) for subset, number in conflicts)
        ]

    def preferred_worlds(self, given, under):
        evidence = read_term(given)
        worlds = [world for world in self.violated if holds(evidence, world)]
        records = {self.violated[world] for world in worlds}
        if under == "ce":
            best = {
                record
                for order in self.admissible_orders()
                for record in records
                if not any(_is_better(rival, record, order) for rival in records)
            }
        else:
            ranks = self.ranks()
            depth = 1 if under == "z" else None
            costs = {record: sorted((ranks[number] for number in record), reverse=True)[:depth] for record in records}
            best = {record for record in records if costs[record] == min(costs.values())}
        return [world for world in worlds if self.violated[world] in best]


def _is_better(violated, other, order):
    return violated != other and all(any((d, e) in order for e in other - violated) for d in violated - other)
