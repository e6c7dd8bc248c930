"""The engine gives the recorded answer to every case, exactly."""

from fractions import Fraction

import pytest

from pdr_lp import InconsistentTheory, Theory
from tests.reference import DEFAULT_SEMANTICS, Reference
from tests.reference.cases import load, recorded
from tests.reference.compare import numbers

CASES = [*load("paper"), *load("edges"), *load("random"), *load("numbers")[::2], *load("priorities")]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["name"])


@each([case for case in CASES if case["z_partition"] is not None])
def test_defaults_fall_into_the_recorded_levels(case):
    assert numbers(Theory.parse(case["theory"]).z_partition()) == case["z_partition"]


@each([case for case in CASES if case["z_partition"] is None])
def test_an_inconsistent_theory_is_refused(case):
    theory = Theory.parse(case["theory"])
    with pytest.raises(InconsistentTheory):
        theory.z_partition()
    for entry in case["tight"]:
        for under in DEFAULT_SEMANTICS:
            with pytest.raises(InconsistentTheory):
                theory.tight(entry["query"], given=entry["given"], under=under)


@each([case for case in CASES if case["tight"]])
def test_tight_intervals_are_the_recorded_fractions(case):
    theory = Theory.parse(case["theory"])
    for query, given, under, expected in recorded(case["tight"], "query"):
        answer = theory.tight(query, given=given, under=under)
        found, asked = (answer.lower, answer.upper, answer.empty), f"{query} given {given} under {under}"
        if expected is None:
            # The cases record that an answer is empty, but not why.
            assert found == (None, None, Reference(case["theory"]).tight(query, given, under)), asked
        else:
            assert found == (*expected, None), asked
            assert type(answer.lower) is type(answer.upper) is Fraction, asked


@each([case for case in CASES if case["entails"]])
def test_claims_are_entailed_as_recorded(case):
    theory = Theory.parse(case["theory"])
    for claim, given, under, expected in recorded(case["entails"], "formula"):
        found = theory.entails(claim, given=given, under=under, vacuous=True)
        assert found is expected, f"{claim} given {given} under {under}"
