"""The reference is itself right, and its generator keeps producing hard problems."""

from collections import Counter
from fractions import Fraction

import pytest

from tests.reference import DEFAULT_SEMANTICS, Reference, read_constraint, satisfies
from tests.reference.cases import load, recorded
from tests.reference.classical import strict_partial_orders
from tests.reference.generate import problem

SAMPLE = [*load("paper"), *load("edges"), *load("random")[::5], *load("priorities")[::4]]
QUICK = [case for case in SAMPLE if case["theory"].count("default") <= 7]


@pytest.mark.parametrize("case", QUICK, ids=lambda case: case["name"])
def test_the_reference_gives_the_recorded_answers(case):
    reference = Reference(case["theory"])
    assert (reference.z_partition and [sorted(level) for level in reference.z_partition]) == case["z_partition"]
    for *asked, expected in recorded(case["tight"], "query"):
        answer = reference.tight(*asked)
        assert (None if isinstance(answer, str) else answer) == expected, asked
    for *asked, expected in recorded(case["entails"], "formula"):
        assert reference.entails(*asked) is expected, asked


@pytest.mark.parametrize("under", ["zero", "one", "ce"])
def test_an_empty_answer_tells_evidence_from_condition(under):
    reference = Reference("variable(sky, [sun, rain]). strict(wet | sky = rain). case(dry, \\+ wet).")
    assert reference.tight("sky = sun", "case(dry)", under) == (1, 1)
    assert reference.tight("cold | sky = rain", "case(dry)", under) == "impossible_condition"
    assert reference.tight("cold", "(case(dry), sky = rain)", under) == "impossible_evidence"


def test_a_distribution_is_checked_against_a_constraint():
    distribution = {
        frozenset({"a", "b"}): Fraction(1, 6),
        frozenset({"b"}): Fraction(1, 3),
        frozenset(): Fraction(1, 2),
    }
    assert satisfies(distribution, read_constraint("default(a | b, 1/3)."))
    assert satisfies(distribution, read_constraint("strict(a | c, 0.2)"))
    assert not satisfies(distribution, read_constraint("prob(a | b, [0, 0.333333333333])"))


def test_every_strict_partial_order_is_listed():
    assert [len(strict_partial_orders(size)) for size in range(1, 6)] == [1, 3, 19, 219, 4231]


def test_generated_problems_tell_the_semantics_apart():
    differences = Counter()
    for _, reference, questions in map(problem, range(30)):
        for given, query, _ in questions if reference.z_partition else ():
            answers = {under: reference.tight(query, given, under) for under in DEFAULT_SEMANTICS}
            differences.update(under for under in answers if answers[under] != answers["w"])
    assert min(differences[under] for under in ("z", "lex", "ce")) >= 2
