"""Networks made of rules, against recorded answers and against the definition read by brute force."""

import random

import pytest
from hypothesis import given

from pdr_lp import InconsistentTheory, InputError, Theory
from tests.reference import cases
from tests.reference.generate_networks import Draft, Lineage, consistent_draft
from tests.reference.rule_networks import RuleNetwork, TooLarge
from tests.reference.seeds import SEEDS, examples

RECORDED = cases.load("rule_networks")


def bounds(theory, query, evidence):
    answer = theory.tight(query, evidence, "bayes")
    return None if answer.empty else (answer.lower, answer.upper)


def near(expected):
    return expected and pytest.approx(tuple(expected), abs=1e-7)


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["name"])
def test_the_recorded_answers_are_given(case):
    theory = Theory.parse(case["theory"])
    for entry in case["tight"] + case["do"]:
        assert bounds(theory, entry["query"], entry["given"]) == near(entry["bayes"]), entry


@pytest.mark.parametrize("case", RECORDED[::6], ids=lambda case: case["name"])
def test_the_reference_gives_the_recorded_answers(case):
    reference = RuleNetwork(case["theory"])
    for entry in case["tight"] + case["do"]:
        assert reference.tight(entry["query"], entry["given"]) == near(entry["bayes"]), entry


def test_the_referral_bounds_hold_the_attained_ones_closely():
    theory = Theory.load(cases.FOLDER / "referral.pl")
    for case in cases.load("referral"):
        (lower, upper), (least, greatest) = bounds(theory, case["query"], case["given"]), case["attained"]
        assert lower - 1e-9 <= least <= greatest <= upper + 1e-9
        assert upper - lower <= 1.25 * (greatest - least)


def compare(seed, family):
    """How many answers agreed, and how many refusals."""
    draft, reference, refused = consistent_draft(random.Random(seed), family)
    for each in refused:
        with pytest.raises((InputError, InconsistentTheory)):
            Theory.parse(each.text).check(under="bayes")
    theory, count = Theory.parse(draft.text), 0
    for query, evidence in [draft.question() for _ in range(4)] + [draft.row_question() for _ in range(6)]:
        try:
            expected = reference.tight(query, evidence)
        except TooLarge:
            continue
        assert bounds(theory, query, evidence) == near(expected), f"{draft.text}\n{query} given {evidence}"
        count += 1
    return count, len(refused)


@pytest.mark.parametrize("family", [Draft, Lineage])
@given(SEEDS)
@examples(50)
def test_generated_theories_agree_with_the_definition(family, seed):
    compare(seed, family)
