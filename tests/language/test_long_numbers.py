"""Exact numbers with more digits than Python turns into text."""

import json
import pickle
import sys
from fractions import Fraction

import pytest

from pdr_lp import Theory
from tests.places import ROOT

SURVIVAL = Fraction("0.999876543210987") ** 365


@pytest.fixture(scope="module")
def year():
    return Theory.load(ROOT / "tests" / "faults" / "long_fraction.pl")


def test_a_long_answer_is_exact_and_can_be_shown_and_stored(year):
    limit = sys.get_int_max_str_digits()
    answer = year.tight("alive(365)")
    assert answer.lower == answer.upper == SURVIVAL
    assert "[0.955935, 0.955936]" in str(answer)
    assert json.loads(json.dumps(answer.as_dict()))["exact"] == [str(answer.lower), f"{answer.upper}"]
    assert repr(answer.lower) in repr(answer)
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert sys.get_int_max_str_digits() == limit


def test_the_reasons_for_a_long_answer_can_be_shown():
    third = "0." + "3" * 3000
    explanation = Theory.parse(f"strict(b, {third}). strict(a | b, {third}). strict(b | a).").why("a")
    assert "0.111111" in str(explanation)
    assert explanation.details["bounds"][0]["value"] == Fraction(third) ** 2
    assert explanation.as_dict()["why"]["bounds"][0]["value"] in explanation.as_dict()["exact"]
    assert "Fraction(" in repr(explanation)


def test_the_reasons_for_a_long_chain_name_every_link():
    links = [f"strict(a{i + 1} | a{i}, 0.999876543210987). strict(a{i} | a{i + 1})." for i in range(70)]
    lower, upper = Theory.parse("\n".join(["strict(a0).", *links])).why("a70").details["bounds"]
    assert lower["value"] == upper["value"] == Fraction("0.999876543210987") ** 70
    assert 71 <= len(lower["forced_by"]) <= len(upper["forced_by"]) == 140


def test_a_table_gets_a_long_answer(year):
    [row] = year.batch([{"id": 1}], "alive(365)")
    assert row["alive(365)_lower"] == SURVIVAL
    assert "Fraction(" in repr(row)


@pytest.mark.parametrize("kind", ["strict", "cpt"])
def test_a_long_number_may_be_written(kind):
    third = "0." + "3" * 5000
    theory = Theory.parse(f"{kind}(b, 0.5). {kind}(a | b, {third}). {kind}(a | \\+ b, 0).")
    assert float(theory.tight("a").lower) == pytest.approx(1 / 6)
    assert theory.verdict(f"prob(a, [0, {third}])", f"prob(b, [{third}, 1])") == "yes"
