"""What is said of a theory's ranks, conflicts, priorities and inconsistency follows the definitions."""

import re

import pytest
from hypothesis import assume, given

from pdr_lp import InconsistentTheory, Theory
from tests.reference import Reference
from tests.reference.generate import problem
from tests.reference.seeds import SEEDS, examples


def refusal(text):
    with pytest.raises(InconsistentTheory) as caught:
        Theory.parse(text, "t.pl").z_partition()
    return caught.value


@examples(40)
@given(SEEDS)
def test_conflicts_are_minimal_and_priorities_are_in_every_admissible_ordering(seed):
    text, reference, _ = problem(seed, questions=0)
    assume(reference.z_partition is not None)
    theory, explained = Theory.parse(text), set()
    for conflict in theory.conflicts():
        members = {fact.number for fact in conflict.members}
        for default in conflict.defaults:
            explained.add(default.number)
            assert not reference.tolerates(members, default.number)
            for spared in members - {default.number} if default.number in members else ():
                assert reference.tolerates(members - {spared}, default.number)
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
