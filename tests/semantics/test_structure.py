"""What is said of a theory's ranks, conflicts, priorities and inconsistency follows the definitions."""

import re

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from pdr_lp import InconsistentTheory, Theory
from tests.places import ROOT
from tests.reference import Reference
from tests.reference.generate import problem
from tests.reference.seeds import SEEDS, examples


def refusal(text):
    with pytest.raises(InconsistentTheory) as caught:
        Theory.parse(text, "t.pl").z_partition()
    return caught.value


def assert_conflicts_are_minimal(theory, reference):
    for conflict in theory.conflicts():
        members = {fact.number for fact in conflict.members}
        for default in conflict.defaults:
            assert not reference.allows_antecedent(members, default.number)
            for spared in members:
                assert reference.allows_antecedent(members - {spared}, default.number)


def test_a_default_is_not_blamed_where_a_strict_bound_is_enough():
    theory = Theory.load(ROOT / "tests" / "faults" / "spare_conflict.pl")
    found = [[fact.text for fact in each.members] for each in theory.conflicts() if each.defaults[0].line == 6]
    assert found[0] == ["default(a | d, [0.6, 1])"]


TENTHS = st.lists(st.integers(0, 10), min_size=2, max_size=2).map(lambda ends: [end / 10 for end in sorted(ends)])


@examples(40)
@given(TENTHS, TENTHS, TENTHS)
@example([0, 0.5], [0.1, 0.3], [0.6, 1])
@example([0.5, 1], [0.7, 0.9], [0, 0.4])
def test_conflicts_among_intervals_on_one_head_are_minimal(strict, first, second):
    text = (
        f"strict(c | b).\nstrict(d | b).\nstrict(a | b, {strict}).\n"
        f"default(a | c, {first}).\ndefault(a | d, {second}).\ndefault(x | b)."
    )
    reference = Reference(text)
    assume(reference.z_partition is not None)
    assert_conflicts_are_minimal(Theory.parse(text), reference)


@examples(40)
@given(SEEDS)
def test_conflicts_are_minimal_and_priorities_are_in_every_admissible_ordering(seed):
    text, reference, _ = problem(seed, questions=0)
    assume(reference.z_partition is not None)
    theory = Theory.parse(text)
    assert_conflicts_are_minimal(theory, reference)
    explained = {default.number for conflict in theory.conflicts() for default in conflict.defaults}
    assert explained == set().union(*reference.z_partition[1:])
    for low, high in theory.priorities():
        assert all((low.number, high.number) in order for order in reference.orderings)


@examples(40)
@given(SEEDS, SEEDS)
def test_an_inconsistent_theory_is_refused_with_a_minimal_set_of_facts(first, second):
    # Two generated theories share their names, and so they often clash.
    lines = [line for seed in (first, second) for line in problem(seed, questions=0).text.splitlines()]
    lines = [line for line in lines if not line.startswith(("variable", "case")) and "=" not in line]
    assume(not Theory.parse("\n".join(lines)).consistent())
    blamed = [lines[int(line) - 1] for line in re.findall(r"t\.pl:(\d+): ", refusal("\n".join(lines)).cause)]
    assert Reference("\n".join(blamed)).z_partition is None
    for spared in blamed:
        assert Reference("\n".join(line for line in blamed if line != spared)).z_partition is not None


def test_strict_facts_without_a_model_are_told_from_defaults_without_a_partition():
    assert "its strict facts have no model" in refusal(r"strict(a, 0.7). strict(\+ a, 0.7).").cause
    assert "its defaults have no z-partition" in refusal("default(a | b, 0.7). default(a | b, 0.2).").cause


def test_a_strict_base_rate_points_to_default():
    assert refusal("strict(ill, 0.01). default(fever | ill, 0.9).").hint.endswith("write default(ill, 0.01)")


def test_a_fact_about_one_individual_points_to_case():
    text = r"strict(penguin). strict(bird | penguin). default(fly | bird). default(\+ fly | penguin)."
    assert "write case(name, penguin)" in refusal(text).hint


def test_zero_and_one_still_answer_without_a_partition():
    theory = Theory.parse("default(a | b, 0.7). default(a | b, 0.2).")
    assert theory.applicable() == ["zero", "one"]
    assert theory.tight("b", under="one").upper == 0
