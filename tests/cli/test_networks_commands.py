"""Networks on the command line."""

import json

import pytest

from tests.places import pdr

ARM = "examples/robot_arm.pl"


def lines(*arguments, status=0):
    return pdr(*arguments, status=status).stdout.splitlines()


def test_marginals_print_a_line_for_each_proposition():
    assert lines("ask", ARM, "--marginals", "--given", "not(moves)") == [
        r"marginals given \+ moves under bayes:",
        "  battery   0.344262",
        "  liftable  0.360656",
        "  moves     0",
    ]


def test_marginals_in_json_are_answers_like_any_other():
    records = [json.loads(line) for line in lines("ask", ARM, "--marginals", "--json", "--under", "all")]
    found = [(each["under"], each["upper"], each["exact"]) for each in records if each["query"] == "moves"]
    assert found == [("zero", 0.45, ["1/40", "9/20"]), ("bayes", pytest.approx(0.2375), None)]


def test_marginals_take_no_query():
    assert lines("ask", ARM, "moves", "--marginals", status=2) == []


def test_why_in_json_names_the_patterns():
    records = [json.loads(line) for line in lines("ask", ARM, "--why", "--json")]
    assert [each["why"]["influences"][-1]["kind"] for each in records] == ["causal", "diagnostic", "explaining_away"]


def test_check_shows_the_structure():
    shown = lines("check", "examples/sprinkler.pl")
    assert shown[0].endswith("is consistent: a network of 4 variables and 4 arcs")
    assert shown[2] == "  rain depends on sky"


def test_a_posterior_serves_as_evidence_for_defaults():
    assert [line.split("liftable ")[1] for line in lines("prolog", "examples/arm_policy.pl")] == [
        "0.947, delivered 0.900 to 0.953",
        "0.361, delivered 0.343 to 0.425",
        "0.500, delivered 0.475 to 0.550",
    ]
