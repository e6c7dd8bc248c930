"""Declared priorities: tiers are ranked by themselves, and each outranks those below."""

import pickle
import re
from fractions import Fraction

import pytest
from hypothesis import assume, given

from pdr_lp import InconsistentTheory, Theory
from tests.reference import DEFAULT_SEMANTICS, Reference
from tests.reference.compare import disagreement
from tests.reference.generate import problem
from tests.reference.seeds import SEEDS, examples

POLICY = """default(approve, [0.5, 0.6]).
            default(approve | rich, [0.9, 0.97]).
            default(approve | bankrupt, [0, 0.05], [priority(1)])."""


def interval(theory, *question):
    answer = theory.tight(*question)
    return answer.lower, answer.upper


@examples(30)
@given(SEEDS)
def test_partitions_intervals_and_verdicts_follow_the_definitions(seed):
    report = disagreement(seed, tiers=True)
    assert report is None, report


@examples(25)
@given(SEEDS)
def test_conflicts_hold_and_priorities_are_in_every_admissible_ordering(seed):
    text, reference, _ = problem(seed, questions=0, tiers=True)
    assume(reference.z_partition is not None)
    theory = Theory.parse(text)
    for conflict in theory.conflicts():
        members = {fact.number for fact in conflict.members}
        assert not any(reference.verifiable(members, default.number) for default in conflict.defaults)
    pairs = {(low.number, high.number) for low, high in theory.priorities()}
    while further := {(low, top) for low, high in pairs for middle, top in pairs if middle == high} - pairs:
        pairs |= further
    priority = reference.priority
    assert {(low, high) for low in priority for high in priority if priority[low] < priority[high]} <= pairs
    assert all(pairs <= order for order in reference.orderings)


@pytest.mark.parametrize("under", DEFAULT_SEMANTICS)
def test_a_higher_tier_wins_a_clash_that_specificity_leaves_open(under):
    assert interval(Theory.parse(POLICY), "approve", "rich, bankrupt", under) == (0, Fraction(1, 20))


def test_a_clash_between_tiers_that_needs_no_evidence_drowns_its_rank_under_z_alone():
    theory = Theory.parse("default(a, 0.1). default((a, b), 0.9, [priority(1)]). default(legs | bird, 0.9).")
    assert interval(theory, "legs", "bird", "z") == (0, 1)
    assert interval(theory, "legs", "bird", "ce") == (Fraction(9, 10), Fraction(9, 10))
    assert theory.tight("legs", "bird", "one").empty == "impossible_evidence"


@pytest.mark.parametrize(
    ("lower", "higher", "dropped"),
    [
        ("a | b", "a | b", True),
        ("a | (b, c)", r"\+ a | \+ (\+ c ; \+ b)", True),
        ("a | b", r"(a, (c ; \+ c)) | (b ; (b, d))", True),
        ("a | (sky = sun ; sky = rain)", r"a | \+ sky = snow", True),
        (r"sky = sun | b", "(sky = rain ; sky = snow) | b", True),
        ("a | sky = sun", r"a | \+ sky = snow", False),
        ("a | b", "a | (b, c)", False),
        ("a | b", "(a, c) | b", False),
        ("a | b", "a | synonym", False),
    ],
)
def test_a_default_is_dropped_where_a_higher_tier_restates_it(lower, higher, dropped):
    text = f"""variable(sky, [sun, rain, snow]). strict(iff(b, synonym)).
               default({lower}, 0.2). default({higher}, 0.7, [priority(1)])."""
    theory = Theory.parse(text)
    assert len(theory.z_partition()) == len(Reference(text).z_partition) == (1 if dropped else 2)
    assert any("is dropped" in note for note in theory.check()) == dropped


@pytest.mark.parametrize(
    ("lower", "higher", "levels"),
    [
        ("age > 17", r"\+ age < 18", 1),
        ("(age >= 18, age >= 60)", "age >= 60", 1),
        ("(age > 17, age < 19)", "age = 18", 1),
        ("age >= 0", "true", 1),
        ("bmi > 30", "bmi >= 30", 2),
        ("age >= 18", "age >= 19", 2),
    ],
)
def test_conditions_on_numbers_are_equivalent_if_the_same_values_meet_them(lower, higher, levels):
    text = f"""variable(age, integer, [range(0, 120)]). variable(bmi, real).
               default(a | {lower}, 0.2). default(a | {higher}, 0.7, [priority(1)])."""
    assert len(Theory.parse(text).z_partition()) == levels


def test_a_class_that_tiers_force_to_zero_is_noted():
    theory = Theory.parse("strict(a | b). default(e | b, 0.2). default(e | (a, b), 0.7, [priority(1)]).")
    answer = theory.tight("b")
    assert answer.upper == 0
    assert all(
        "is forced to probability 0" in notes[0] and "priority" in notes[0] for notes in (answer.notes, theory.check())
    )


def test_a_plain_policy_gets_no_note():
    assert Theory.parse(POLICY).check() == []
    assert Theory.parse(r"default(fly | bird). default(\+ fly | (bird, ill), 1, [priority(1)]).").check() == []


def test_an_inconsistent_tier_is_refused_with_its_own_facts():
    text = "default(a, 0.1).\ndefault((a, b), 0.5, [priority(1)]).\ndefault(b, 0.2, [priority(1)])."
    with pytest.raises(InconsistentTheory) as caught:
        Theory.parse(text, "t.pl").z_partition()
    assert re.findall(r"t\.pl:(\d)", caught.value.cause) == ["2", "3"]


def test_why_tells_a_loss_to_a_priority_from_one_to_specificity():
    theory = Theory.parse(POLICY)
    [loss] = theory.why("approve", "rich").details["overridden"]
    assert not loss["by_priority"]
    explanation = theory.why("approve", "rich, bankrupt")
    assert [loss["by_priority"] for loss in explanation.details["overridden"]] == [True, True]
    assert "declared priority" in str(explanation)


def test_a_conflict_between_tiers_is_listed():
    found = [[fact.line for fact in conflict.members] for conflict in Theory.parse(POLICY).conflicts()]
    assert found == [[1, 2], [1, 3]]


def test_a_pickle_keeps_the_priorities():
    theory = pickle.loads(pickle.dumps(Theory.parse(POLICY)))
    assert [(fact.priority, fact.rank) for level in theory.z_partition() for fact in level] == [(0, 0), (0, 1), (1, 2)]
