"""Seeded theories and questions, rich in the situations where a shortcut could go wrong.

A family drafts a theory with a known kind of conflict, and a few random facts then disturb it. The reference picks,
among several drafts, theories that are consistent and evidence that sets defaults against each other.
"""

import random
from fractions import Fraction
from itertools import count, pairwise
from typing import NamedTuple

from .semantics import DEFAULT_SEMANTICS, Reference
from .syntax import read_term

HIGH = ["[0.9, 1]", "[0.8, 0.95]", "[0.7, 0.7]", "[2/3, 1]", "[0.5, 0.9]", "[0.999999999, 1]", "[1, 1]", "0.75"]
LOW = ["[0, 0.1]", "[0.05, 0.2]", "[0.3, 0.3]", "[0, 1r3]", "[0.1, 0.5]", "[0, 1.0e-9]", "[0, 0]", "0.000001"]
MIDDLE = ["[0.4, 0.6]", "[0.5, 0.5]", "[0.2, 0.8]", "[1/3, 2/3]", "[0.500000000001, 0.7]", "[0.1, 0.9]", "[0, 1]"]
MAX_WORLDS = 256


class Question(NamedTuple):
    given: str
    query: str
    claim: str


class Problem(NamedTuple):
    text: str
    reference: Reference
    questions: list


def negation(formula):
    return formula.removeprefix("\\+ ") if formula.startswith("\\+ ") else f"\\+ {formula}"


def joined(operator, formulas):
    formulas = sorted(set(formulas))
    return formulas[0] if len(formulas) == 1 else f"({operator.join(formulas)})"


class Draft:
    """Facts under construction. Classes are what evidence tends to name, and traits what queries ask about."""

    def __init__(self, rng, classical):
        self.rng, self.classical = rng, classical
        self.facts, self.classes, self.traits = [], [], []
        self.situations = []  # evidence and a query that a family needs in order to show its point
        self._numbers = count(1)

    def chance(self, probability):
        return self.rng.random() < probability

    def some(self, items, fewest, most):
        return self.rng.sample(items, min(len(items), self.rng.randint(fewest, most)))

    def new_class(self):
        name = f"c{next(self._numbers)}"
        self.classes.append(negation(name) if self.chance(0.15) else name)
        return self.classes[-1]

    def new_trait(self):
        self.traits.append(self.rng.choice(["t{}", "t{}", "has(t{})"]).format(next(self._numbers)))
        return self.traits[-1]

    def new_variable(self, role):
        name = f"v{next(self._numbers)}"
        values = ["red", "green", "blue", "grey"][: self.rng.choice([2, 3, 3, 4])]
        self.facts.append(f"variable({name}, [{', '.join(values)}]).")
        made = [f"{name} = {value}" for value in values]
        role += made
        return made

    def bounds(self, high=None):
        if high is None:
            return self.rng.choice(MIDDLE) if self.chance(0.4) and not self.classical else self.bounds(self.chance(0.5))
        if self.classical or self.chance(0.15):
            return "[1, 1]" if high else "[0, 0]"
        return self.rng.choice(HIGH if high else LOW)

    def default(self, consequent, antecedent="true", high=None):
        bounds = self.bounds(high)
        if bounds == "[0, 0]" and self.chance(0.6):
            consequent, bounds = negation(consequent), "[1, 1]"
        self.add("default", consequent, antecedent, bounds)

    def strict(self, consequent, antecedent="true", bounds="[1, 1]"):
        self.add("strict", consequent, antecedent, bounds)

    def add(self, kind, consequent, antecedent, bounds):
        condition = "" if antecedent == "true" else f" | {antecedent}"
        self.facts.append(f"{kind}({consequent}{condition}{'' if bounds == '[1, 1]' else ', ' + bounds}).")

    def subclass(self, parent):
        child = self.new_class()
        if self.chance(0.7):
            self.strict(parent, child)
        else:
            self.default(parent, child, high=True)
        return child

    def literal(self, pool=None):
        atom = self.rng.choice(pool or self.classes + self.traits)
        return negation(atom) if self.chance(0.3) else atom

    def formula(self, pool=None, depth=1):
        if depth == 0 or self.chance(0.4):
            return self.literal(pool)
        parts = [self.formula(pool, depth - 1) for _ in range(3)]
        both, either = joined(", ", parts[:2]), joined(" ; ", parts[:2])
        binary = [f"{name}({parts[0]}, {parts[1]})" for name in ("implies", "iff")]
        counting = [f"{name}([{', '.join(parts)}])" for name in ("exactly_one", "at_most_one")]
        return self.rng.choice([both, both, either, either, f"not(({both}))", *binary, *counting])


def exception(draft):
    """A class and an exceptional subclass: the smallest part with two ranks."""
    trait, parent, high = draft.new_trait(), draft.new_class(), draft.chance(0.5)
    draft.default(trait, parent, high)
    draft.default(trait, draft.subclass(parent), not high)


def diamond(draft):
    """Unrelated classes that disagree on one trait."""
    trait = draft.new_trait()
    for high in [True, False, None][: draft.rng.choice([2, 2, 3])]:
        draft.default(trait, draft.new_class(), high)


def bystander(draft):
    draft.default(draft.new_trait(), draft.rng.choice(["true", draft.new_class()]))


def hierarchy(draft):
    traits = [draft.new_trait() for _ in range(draft.rng.randint(1, 2))]
    root = draft.new_class()
    stances = {root: {trait: draft.chance(0.5) for trait in traits}}
    for trait, high in stances[root].items():
        draft.default(trait, root, high)
    for _ in range(draft.rng.randint(2, 3)):
        parent = list(stances)[-1] if draft.chance(0.6) else draft.rng.choice(list(stances))
        child = draft.subclass(parent)
        stances[child] = dict(stances[parent])
        for trait in draft.some(traits, 1, 1 + draft.chance(0.3)):
            stances[child][trait] ^= draft.chance(0.85)
            draft.default(trait, child, stances[child][trait])
    if draft.chance(0.6):
        draft.default(draft.rng.choice(traits), draft.new_class())


def overcommitted(draft):
    """A subclass that cannot keep all it inherits, though it can keep any two: priorities have a choice."""
    parent = draft.new_class()
    traits = [draft.new_trait() for _ in range(draft.rng.randint(2, 3))]
    for trait in traits:
        draft.default(trait, parent, high=True)
    for _ in range(draft.rng.randint(1, 2)):
        chosen = draft.some(traits, 2, 3)
        limit = draft.rng.choice([negation(joined(", ", chosen)), f"at_most_one([{', '.join(chosen)}])"])
        draft.default(limit, draft.subclass(parent), high=True)
    draft.default(draft.rng.choice(traits), draft.new_class())


def rivals(draft):
    """Values that exclude each other, each backed by a class."""
    if draft.chance(0.6):
        values = draft.new_variable(draft.traits)
    else:
        values = [draft.new_trait() for _ in range(3)]
        draft.strict(f"{draft.rng.choice(['exactly_one', 'at_most_one'])}([{', '.join(values)}])")
    sources = [draft.new_class() for _ in range(2)]
    sources.append(draft.subclass(sources[0]))
    for index, source in enumerate(sources):
        draft.default(values[index % len(values)], source, high=draft.chance(0.85) or None)
    draft.default(draft.formula(values), draft.formula(sources))


def kinds(draft):
    """Classes that are the values of a variable."""
    values = draft.new_variable(draft.classes)
    trait, high = draft.new_trait(), draft.chance(0.5)
    draft.default(trait, draft.rng.choice(["true", negation(values[-1]), joined(" ; ", values[:2])]), high)
    draft.default(trait, values[0], not high)
    draft.default(trait, joined(", ", [draft.rng.choice(values), draft.new_class()]))
    draft.default(draft.rng.choice(values), draft.rng.choice(["true", draft.classes[-1]]))


def measures(draft):
    """Conditions and heads that compare a numeric variable, and questions with thresholds of their own."""
    options = draft.rng.choice(["", "", ", [range(0, 4)]", ", [range(-1, 4.5)]"])
    draft.facts.append(f"variable(x, {draft.rng.choice(['integer', 'real'])}{options}).")

    def comparison():
        sign = draft.rng.choice([">=", ">=", ">", "=<", "<", "="])
        return f"x {sign} {draft.rng.choice([0, 1, 1.5, 2, 2, 3, 4])}"

    trait, high = draft.new_trait(), draft.chance(0.5)
    draft.default(trait, draft.rng.choice(["true", comparison()]), high)
    for _ in range(draft.rng.randint(1, 3)):
        draft.classes.append(comparison())
        high ^= draft.chance(0.7)
        other = draft.rng.choice([draft.classes[-1], comparison(), draft.new_class()])
        draft.default(trait, joined(", ", [draft.classes[-1], other]), high)
    if draft.chance(0.5):
        draft.default(comparison(), draft.rng.choice(["true", trait, comparison()]))
    draft.traits.append(comparison())
    draft.classes.append(f"x = {draft.rng.choice([1, 2, 2.5, 3])}")


def diagnosis(draft):
    """A base rate, a test and subgroups."""
    illness, test, group = draft.new_trait(), draft.new_trait(), draft.new_class()
    draft.default(illness, high=False)
    draft.default(test, illness, high=True)
    draft.default(test, negation(illness), high=False)
    draft.default(illness, group)
    if draft.chance(0.5):
        draft.default(test, joined(", ", [illness, group]))
    if draft.chance(0.6):
        draft.default(illness, draft.new_class())


def crossed(draft):
    """Two conflicts that a switch separates, while each one's exception outranks the other's general rule."""
    switch = draft.new_trait()
    traits = [draft.new_trait(), draft.new_trait()]
    classes = [draft.new_class(), draft.new_class()]
    for trait, own, other in zip(traits, classes, reversed(classes), strict=True):
        draft.default(trait, high=True)
        draft.strict(negation(trait), joined(", ", [own, negation(switch)]))
        draft.default(trait, other, high=False)
        if draft.chance(0.85):
            draft.default(switch, own, high=False)
    draft.classes.append(switch)


def linked(draft):
    """Three pairs of defaults, where each pair must outrank one of the next. Evidence that leaves the middle pair
    no atom in common with the others makes it a part of its own, and the priorities still lead through it.
    """
    traits = [draft.new_trait() for _ in range(3)]
    pairs = [[draft.new_class(), draft.new_class()] for _ in traits]
    certain, draft.classical = draft.classical, True
    for trait, classes in zip(traits, pairs, strict=True):
        for each in classes:
            draft.default(trait, each, high=True)
    draft.classical = certain
    for (lower, lows), (higher, highs) in pairwise(zip(traits, pairs, strict=True)):
        for low, high in zip(draft.some(lows, 2, 2), highs, strict=True):
            draft.strict(joined(", ", [low, negation(lower)]), joined(", ", [high, higher]))
    bottom, middle, top = pairs
    choices = [*zip(top, draft.some(bottom, 2, 2), strict=True), top, middle]
    given = joined(", ", [*map(negation, traits), *(joined(" ; ", choice) for choice in choices)])
    draft.situations.append((given, joined(", ", top)))


def parts(draft):
    """Small theories that share no atom."""
    exception(draft)
    draft.rng.choice([exception, exception, diamond, bystander])(draft)
    if draft.chance(0.3):
        bystander(draft)


def tangle(draft):
    for _ in range(draft.rng.randint(2, 3)):
        draft.new_class()
        draft.new_trait()
    for _ in range(draft.rng.randint(3, 6)):
        draft.default(draft.formula(draft.traits if draft.chance(0.6) else None), draft.formula())


FAMILIES = [
    hierarchy,
    hierarchy,
    overcommitted,
    overcommitted,
    rivals,
    kinds,
    diagnosis,
    crossed,
    linked,
    parts,
    parts,
    tangle,
]


def disturb(draft):
    if draft.chance(0.2):
        bystander(draft)
    if draft.chance(0.25):
        draft.default(draft.formula(depth=2), draft.formula())
    if draft.chance(0.2):
        draft.strict(draft.formula(), draft.formula())
    if draft.chance(0.1):
        draft.strict(draft.literal([draft.new_trait(), *draft.traits, draft.classes[0]]))
    if draft.chance(0.1):
        old = draft.literal()
        draft.strict(f"iff({draft.new_trait()}, {old})")
    if draft.chance(0.25):
        draft.strict(draft.formula(draft.traits), draft.rng.choice(["true", draft.literal()]), draft.bounds())


def put_in_tiers(draft):
    """Declares priorities, and adds what only they make consistent: rivals with no condition, or with the same one."""
    split = len(draft.facts)
    if draft.chance(0.4):
        trait = draft.rng.choice([draft.new_trait(), *draft.traits])
        draft.default(joined(", ", [trait, draft.rng.choice(draft.traits)]), high=True)
        draft.default(trait, high=False)
    if draft.chance(0.4):
        trait, old = draft.rng.choice(draft.traits), draft.rng.choice(draft.classes)
        alike = draft.rng.choice([old, f"not(({negation(old)}))", f"({old} ; ({old}, {trait}))", draft.formula()])
        draft.default(trait, old)
        draft.default(draft.rng.choice([trait, negation(trait)]), alike)
    priorities = draft.rng.choice([[0, 0, 0, 1], [0, 1], [-1, 0, 0, 2]])
    for index, fact in enumerate(draft.facts):
        priority = draft.rng.choice(priorities) if index < split else index % 2
        if fact.startswith("default") and priority:
            certain = ", 1" * (len(read_term(fact)) == 2)
            draft.facts[index] = f"{fact.removesuffix(').')}{certain}, [priority({priority})])."


def draw_theory(rng, classical, max_defaults, family, tiers):
    family = family or rng.choice(FAMILIES)
    fewest_levels = rng.choices([0, 1, 2], [1, 2, 12])[0]
    while True:
        draft = Draft(rng, classical)
        family(draft)
        disturb(draft)
        if tiers:
            put_in_tiers(draft)
        facts = rng.sample(draft.facts, len(draft.facts))
        defaults = [fact for fact in facts if fact.startswith("default")]
        # A repeat may only stand last, where it cannot shift the numbers of the other defaults.
        if draft.chance(0.05):
            facts.append(rng.choice(defaults))
        text = "".join(f"{fact}\n" for fact in facts)
        reference = Reference(text)
        if (
            len(reference.defaults) <= max_defaults
            and (tiers or len(reference.defaults) == len(defaults))
            and len(reference.atoms) <= 10
            and len(reference.space().worlds) <= MAX_WORLDS * (2 if draft.situations else 1)
            and len(reference.z_partition or ()) >= fewest_levels
        ):
            return draft, text, reference
        if draft.chance(0.05):  # this family may never fit the limits
            family = rng.choice(FAMILIES)


def draw_certain(draft):
    facts = draft.some(draft.classes, 1, 4)
    if draft.chance(0.35):
        facts.append(draft.formula())
    if draft.chance(0.05):
        facts.append("unheard_of")
    return joined(", ", facts)


def draw_conditional(draft):
    event = draft.formula(draft.traits if draft.chance(0.8) else [*draft.classes, *draft.traits, "unheard_of"])
    if draft.chance(0.5):
        event = draft.rng.choice(draft.traits)
    return f"{event} | {draft.formula()}" if draft.chance(0.25) and not draft.classical else event


def draw_evidence(draft, form):
    if form == "certain":
        return draw_certain(draft)
    if form == "either":
        return joined(" ; ", [draw_certain(draft) for _ in range(draft.rng.randint(2, 3))])
    likely = [f"prob({draw_certain(draft)}, {draft.bounds(high=True)})" for _ in range(2)]
    other = f"prob({draw_conditional(draft)}, {draft.bounds()})"
    choices = {
        "uncertain": [likely[0], joined(", ", likely), f"({draw_certain(draft)}, {other})", f"({likely[0]}, {other})"],
        "negated": [
            f"({draw_certain(draft)}, \\+ {other})",
            f"({likely[0]}, \\+ {other})",
            f"\\+ prob({draw_certain(draft)}, {draft.bounds(high=False)})",
        ],
        "disjunctive": [
            joined(" ; ", likely),
            f"({draw_certain(draft)}, ({likely[0]} ; {other}))",
            f"({likely[0]}, {draft.rng.choice(['iff', 'implies'])}({likely[1]}, {other}))",
        ],
    }
    return draft.rng.choice(choices[form])


def contention(reference, given):
    """How many different choices of defaults the semantics make; 0 where the evidence meets no conflict."""
    if reference.z_partition is None or reference.chosen_subsets(given, "one"):
        return 0
    return len({frozenset(reference.chosen_subsets(given, under)) for under in DEFAULT_SEMANTICS} - {frozenset()})


def draw_claim(draft, reference, given, query):
    """A belief built around the tight answer, where an open and a closed end give different verdicts."""
    under = draft.rng.choice(DEFAULT_SEMANTICS) if reference.z_partition is not None else "one"
    answer = reference.tight(query, given, under)
    lower, upper = (Fraction(1, 4), Fraction(3, 4)) if isinstance(answer, str) else answer
    middle, hair = (lower + upper) / 2, (upper - lower) / 10**12
    ends = [(lower, upper), (lower, upper), (lower + hair, upper), (lower, upper - hair), (0, lower), (upper, 1)]
    near = "prob({}, [{}, {}])".format(query, *draft.rng.choice([*ends, (middle, middle)]))
    other = f"prob({draw_conditional(draft)}, {draft.bounds()})"
    sides = f"(prob({query}, {draft.bounds(high=False)}) ; prob({query}, {draft.bounds(high=True)}))"
    combined = [f"({near} ; {other})", f"({near}, \\+ {other})", f"implies({other}, {near})", f"iff({near}, {other})"]
    bare = [draft.formula(), f"({draft.literal()}, {near})"]
    return draft.rng.choice([near, near, near, f"\\+ {near}", f"\\+ {near}", sides, *combined, *bare])


def draw_question(draft, reference, seek_conflict):
    forms = ["certain"] * 4 + ["either"]
    if not draft.classical:
        forms += ["uncertain", "uncertain", "negated", "disjunctive"]
    form = draft.rng.choice(forms)
    candidates = [draw_evidence(draft, form) for _ in range(draft.rng.choice([1, 3, 3]) if seek_conflict else 1)]
    given = "true" if draft.chance(0.04) else max(candidates, key=lambda given: contention(reference, given))
    query = draw_conditional(draft)
    if draft.situations and draft.chance(0.6):
        given, query = draft.rng.choice(draft.situations)
    return Question(given, query, draw_claim(draft, reference, given, query))


def problem(rng, *, classical=None, max_defaults=7, questions=3, seek_conflict=True, family=None, tiers=False):
    """A theory with questions, from a random.Random or a seed.

    With `classical`, all bounds are 0 or 1, the evidence is a formula and queries have no condition. Left open, some
    theories are classical while their questions need not be. With `tiers`, defaults have declared priorities.
    """
    rng = rng if isinstance(rng, random.Random) else random.Random(rng)
    certain = rng.random() < 0.25 if classical is None else classical
    draft, text, reference = draw_theory(rng, certain, max_defaults, family, tiers)
    if classical is None and rng.random() < 0.5:
        draft.classical = False
    return Problem(text, reference, [draw_question(draft, reference, seek_conflict) for _ in range(questions)])
