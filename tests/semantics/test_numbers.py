"""Numeric variables mean what trying their values would show."""

from fractions import Fraction

import pytest
from hypothesis import given

from pdr_lp import InconsistentTheory, Theory
from tests.places import ROOT
from tests.reference import Reference
from tests.reference.cases import load, recorded
from tests.reference.compare import disagreement
from tests.reference.generate import measures
from tests.reference.seeds import SEEDS, examples


@examples(12)
@given(SEEDS)
def test_answers_about_numbers_follow_the_definitions(seed):
    report = disagreement(seed, family=measures, tiers=seed % 3 == 0, questions=2)
    assert report is None, report


def test_the_reference_gives_the_recorded_answers_about_numbers():
    for case in load("numbers")[:8]:
        for query, evidence, under, expected in recorded(case["tight"], "query"):
            found = Reference(case["theory"]).tight(query, evidence, under)
            assert (None if isinstance(found, str) else found) == expected


def test_a_lending_policy_has_the_recorded_answers():
    theory = Theory.load(ROOT / "tests" / "cases" / "lending.pl")
    for query, evidence, under, expected in recorded(load("lending"), "query"):
        answer = theory.tight(query, evidence, under)
        assert (answer.lower, answer.upper) == expected


def test_each_threshold_is_one_proposition_in_order():
    theory = Theory.parse(
        "variable(n, integer, [range(0, 9)]). variable(r, real). default(n > 6.5 | (r =< 2, n >= 0)). "
        "default(r = 1 | (n = 2 ; n < 7))."
    )
    assert theory.propositions == ["n >= 2", "n >= 3", "n >= 7", "r >= 1", "r > 1", "r > 2"]
    assert theory.marginals("n = 5")["n >= 3"].lower == 1


def test_a_threshold_that_only_the_question_has_gets_no_note():
    theory = Theory.parse("variable(age, integer). default(ill | age >= 50, 0.1). case(ann, age = 64).")
    answer = theory.tight("ill", "case(ann)")
    assert (answer.lower, answer.notes, theory.check()) == (Fraction(1, 10), [], [])


def test_an_inconsistency_names_just_the_facts_at_fault():
    text = "variable(x, integer).\ndefault(a | x > 17).\ndefault(b | x > 3).\ndefault(a | \\+ x < 18, 0.5)."
    with pytest.raises(InconsistentTheory) as caught:
        Theory.parse(text).z_partition()
    assert [str(caught.value).count(part) for part in ("default(a", "default(b")] == [2, 0]


def test_a_witness_gives_a_value_by_its_nearest_thresholds():
    theory = Theory.parse("variable(x, real). default(a | x >= K, [0.5, 1]) :- between(1, 9, K).")
    for evidence, expected in [("x = 4.5", {"x = 4.5"}), ("x > 2, x > 3, x < 4, x < 8", {"x > 3", "x < 4"})]:
        for world in theory.why("a", evidence).details["bounds"][0]["witness"]:
            assert {*world["true"], *world["false"]} == {"a", *expected}
