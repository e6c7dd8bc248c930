"""The shortcuts for hierarchies, many values, long chains and total orders change no rank and no answer."""

import random
from contextlib import ExitStack

import pytest
from hypothesis import given

from pdr_lp import InconsistentTheory, Theory
from tests.methods import wrapped
from tests.reference.compare import disagreement
from tests.reference.generate import HIGH, LOW, MIDDLE, hierarchy, kinds, overcommitted, rivals
from tests.reference.seeds import SEEDS, examples

NO_HIERARCHY = ("pdr_hierarchy:hierarchy_levels(_, _, _Classes, _Levels, _Others)", "_Levels = [], _Others = _Classes")
NO_TOTAL_ORDERS = ("pdr_total_orders:by_total_orders(_, _, _, _, _Verdict)", "_Verdict = unknown")
NO_DEFEAT = ("pdr_defeat:undefeated(_, _, _)", "fail")
NONE_FLAT = ("pdr_flat_slices:flat_parts(_, _, _)", "fail")
EVERY_VARIABLE = ("pdr_watches:least_values(_Least)", "_Least = 2")
NO_VARIABLE = ("pdr_watches:least_values(_Least)", "_Least = 1000")
ALL_DEEP = ("pdr_common_slices:first_depth(_Depth)", "_Depth = 1")
SMALL_STEPS = ("pdr_deep_slices:depths(_Depths)", "_Depths = [2, 3, inf]")
NONE_DEEP = ("pdr_common_slices:first_depth(_Depth)", "_Depth = inf")
NO_TABLES = ("pdr_pruning:most_compared(_Most)", "_Most = 0")


def classes(rng):
    """Several parents, base rates, strict traits, tiers, and some classes that are not plain."""
    size, traits = rng.randint(6, 14), [f"t{number}" for number in range(rng.randint(1, 3))]

    def bounds():
        return rng.choice(HIGH + LOW + MIDDLE)

    facts = [f"default({trait}, {bounds()})." for trait in traits if rng.random() < 0.3]
    for number in range(size):
        parents = rng.sample(range(number), min(number, rng.choice([1, 2, 2, 3])))
        facts += [f"strict(c{parent} | c{number})." for parent in parents]
        for trait in rng.sample(traits, rng.randint(0, len(traits))):
            tier = ", [priority(1)]" if rng.random() < 0.1 else ""
            facts.append(f"default({rng.choice(['', 'not'])}({trait}) | c{number}, {bounds()}{tier}).")
    one, other = (f"c{number}" for number in rng.sample(range(size), 2))
    oddities = [
        f"strict({traits[0]} | {one}, [0.05, 0.95]).",
        f"strict((s, {other}) | {one}).",
        f"default(s | {other}, {bounds()}).",
        f"default({traits[0]} | ({one}, {other}), {bounds()}).",
        f"default(not({other}) | {one}).",
        f"strict(not({other}) | {one}).",
        f"strict((s, not({other})) | {one}).",
        f"default({other} | {one}, [0.9, 1]).",
        f"default({one}, 0.5).",
    ]
    facts += rng.sample(oddities, rng.randint(0, 3))
    questions = [(rng.choice(traits), f"c{rng.randrange(size // 2, size)}") for _ in range(3)]
    return "\n".join(rng.sample(facts, len(facts))), questions


def districts(rng):
    """Two variables whose values stand in conditions, heads and evidence."""
    values = [[f"{name} = v{number}" for number in range(rng.randint(3, 5))] for name in "uw"]
    facts = [f"variable(u, [{', '.join(value[4:] for value in values[0])}])."]
    if rng.random() < 0.5:
        facts.append(f"variable(w, [{', '.join(value[4:] for value in values[1])}]).")
    else:
        values[1] = [value[4:] for value in values[1]]
        facts.append(f"strict(at_most_one([{', '.join(values[1])}])).")

    def literal():
        atom = rng.choice([*values[0], *values[0], *values[1], "young", "claim"])
        return f"not({atom})" if rng.random() < 0.2 else atom

    def formula():
        return rng.choice([literal(), literal(), f"({literal()}, {literal()})", f"({literal()} ; {literal()})"])

    for _ in range(rng.randint(4, 8)):
        head, condition = rng.choice(["claim", "claim", formula()]), rng.choice([formula(), formula(), "true"])
        facts.append(f"default({head} | {condition}, {rng.choice(HIGH + LOW + MIDDLE)}).")
    facts += [f"strict({literal()} | {literal()})." for _ in range(rng.randint(0, 2))]
    given = [f"{rng.choice(values[0])}, {formula()}", formula(), f"{rng.choice(values[1])}, prob({literal()}, 0.5)"]
    return "\n".join(facts), [(rng.choice(["claim", formula()]), each) for each in given]


def chains(rng):
    """Steps that are certain, likely or a Markov chain, with a few exceptions and shortcuts."""
    size, facts = rng.randint(5, 9), []
    usual = rng.choice(["1", "[0.6, 1]", "[0.9, 0.92]"])
    for step in range(size):
        facts.append(f"default(s{step + 1} | s{step}, {usual if rng.random() < 0.8 else rng.choice(HIGH)}).")
        extras = [
            f"default(s{step + 1} | not(s{step}), {rng.choice(LOW)}).",
            f"default(s{step + 1} | (s{step}, act{step}), {rng.choice(LOW)}).",
            f"default(t | s{step}, {rng.choice(HIGH + LOW + MIDDLE)}).",
            f"default(s{rng.randrange(size)} | s{step}, {rng.choice(HIGH + MIDDLE)}).",
            f"strict(t | (s{step}, act{step})).",
        ]
        facts += [
            extra for extra, chance in zip(extras, [0.4, 0.2, 0.2, 0.1, 0.1], strict=True) if rng.random() < chance
        ]
    questions = [(f"s{rng.randrange(size)}", f"s0, act{rng.randrange(size)}"), ("t", f"s{rng.randrange(size)}")]
    return "\n".join(rng.sample(facts, len(facts))), questions


def thresholds(rng):
    """Stretches of a numeric variable that are mostly nested or apart, with base rates, tiers and other conditions."""
    traits = [f"t{number}" for number in range(rng.randint(1, 2))]

    def bounds():
        return rng.choice(HIGH + LOW + MIDDLE)

    def stretches(low, high):
        ends = [f"x >= {low}"] * (low > 0) + [f"x < {high}"] * (high < 12)
        if ends and rng.random() < 0.7:
            yield f"({', '.join(ends)})"
        if high - low > 2 and rng.random() < 0.9:
            middle = rng.randrange(low + 1, high)
            yield from stretches(low, middle)
            yield from stretches(middle, high)

    facts = [f"variable(x, {rng.choice(['integer', 'real'])})."]
    facts += [f"default({trait}, {bounds()})." for trait in traits if rng.random() < 0.4]
    for context in rng.choice([["true"], ["true"], ["c"], ["c", "not(c)"], ["(c, d)", "(c, not(d))"]]):
        for condition in stretches(0, 12):
            tier = ", [priority(1)]" if rng.random() < 0.1 else ""
            facts.append(f"default({rng.choice(traits)} | ({context}, {condition}), {bounds()}{tier}).")
    cut = rng.randint(1, 11)
    oddities = [
        f"strict(t0 | x >= {cut}, [0.05, 0.95]).",
        f"strict(x < {cut}).",
        f"default(t0 | x > {cut}, {bounds()}).",
        f"default(t0 | (x >= {cut}, c), {bounds()}).",
        f"default(t0 | c, {bounds()}).",
        f"default(t0 | not(c), {bounds()}).",
        f"default(c | t0, {bounds()}).",
        f"default(c | x >= {cut}, {bounds()}).",
        f"default(x >= {cut}, 0.5).",
        f"default(x >= 1 | x >= {cut}).",
        f"default(c, {bounds()}).",
        f"strict(t0 | c, {bounds()}).",
    ]
    facts += rng.sample(oddities, rng.randint(0, 2))
    return "\n".join(rng.sample(facts, len(facts))), [("t0", f"c, x = {rng.randrange(12)}")]


def findings(rng):
    """Findings point to diseases, alone or in pairs, and some diseases exclude or cause others."""
    seen, ills = [f"f{number}" for number in range(4)], [f"d{number}" for number in range(4)]

    def default(head, condition):
        return f"default({rng.choice([head, head, f'not({head})'])} | {condition}, {rng.choice(HIGH + LOW + MIDDLE)})."

    conditions = [*seen, *(f"({', '.join(rng.sample(seen, rng.choice([2, 2, 3])))})" for _ in range(4))]
    facts = [default(ill, condition) for condition in conditions for ill in rng.sample(ills, rng.randint(0, 2))]
    for _ in range(rng.randint(0, 3)):
        one, other = rng.sample(rng.choice([ills, ills + seen]), 2)
        oddities = [f"strict(not({one}) | {other}).", f"strict({one} | {other}).", f"strict({one}, [0.1, 0.9])."]
        facts.append(rng.choice([*oddities, default(one, "true"), default(one, other), default(one, f"not({other})")]))
    return "\n".join(rng.sample(facts, len(facts))), []


def outcome(text, questions, *settings):
    with ExitStack() as stack:
        for setting in settings:
            stack.enter_context(wrapped(*setting))
        theory = Theory.parse(text)
        try:
            levels = [[fact.id for fact in level] for level in theory.z_partition()]
        except InconsistentTheory:
            return None
        answers = [theory.tight(*question, under) for question in questions for under in ("z", "ce")]
        return levels, [(answer.lower, answer.upper, answer.empty) for answer in answers]


@examples(40)
@given(SEEDS)
def test_a_hierarchy_has_the_ranks_and_answers_of_the_general_search(seed):
    text, questions = classes(random.Random(seed))
    assert outcome(text, questions) == outcome(text, questions, NO_HIERARCHY, NO_TOTAL_ORDERS, NO_DEFEAT), text


@examples(30)
@given(SEEDS)
def test_thresholds_have_the_ranks_and_answers_of_the_general_search(seed):
    text, questions = thresholds(random.Random(seed))
    assert outcome(text, questions) == outcome(text, questions, NO_HIERARCHY, NO_DEFEAT), text


@examples(60)
@given(SEEDS)
def test_flat_slices_give_the_ranks_of_propagation(seed):
    text, questions = findings(random.Random(seed))
    assert outcome(text, questions) == outcome(text, questions, NONE_FLAT, NO_HIERARCHY), text


@examples(30)
@given(SEEDS)
def test_choosing_a_value_at_once_is_like_ruling_out_each_other(seed):
    text, questions = districts(random.Random(seed))
    assert outcome(text, questions, EVERY_VARIABLE) == outcome(text, questions, NO_VARIABLE), text


@examples(15)
@given(SEEDS)
def test_chains_have_the_ranks_and_answers_of_whole_slices(seed):
    text, questions = chains(random.Random(seed))
    assert outcome(text, questions, ALL_DEEP, SMALL_STEPS) == outcome(text, questions, NONE_DEEP, NO_TABLES), text


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("setting", "family"),
    [
        (EVERY_VARIABLE, kinds),
        (EVERY_VARIABLE, rivals),
        (NO_TOTAL_ORDERS, overcommitted),
        (NO_TOTAL_ORDERS, hierarchy),
        (NO_DEFEAT, hierarchy),
        (ALL_DEEP, None),
    ],
    ids=lambda each: each[0].split(":")[0] if isinstance(each, tuple) else getattr(each, "__name__", "any"),
)
def test_with_a_shortcut_forced_or_left_out_the_definitions_still_hold(setting, family, seed):
    with wrapped(*setting):
        report = disagreement(seed, family=family)
    assert report is None, report
