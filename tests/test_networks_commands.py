"""Networks on the command line, and from Prolog."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ARM = "examples/robot_arm.pl"


def pdr(*arguments, status=0):
    done = subprocess.run([sys.executable, "-m", "pdr_lp", *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout.splitlines()


def test_marginals_print_a_line_for_each_proposition():
    assert pdr("ask", ARM, "--marginals", "--given", "not(moves)") == [
        r"marginals given \+ moves under bayes:",
        "  battery   0.344262",
        "  liftable  0.360656",
        "  moves     0",
    ]


def test_marginals_in_json_are_answers_like_any_other():
    records = [json.loads(line) for line in pdr("ask", ARM, "--marginals", "--json", "--under", "all")]
    found = [(each["under"], each["upper"], each["exact"]) for each in records if each["query"] == "moves"]
    assert found == [("zero", 0.45, ["1/40", "9/20"]), ("bayes", pytest.approx(0.2375), None)]


def test_marginals_take_no_query():
    assert pdr("ask", ARM, "moves", "--marginals", status=2) == []


def test_why_in_json_names_the_patterns():
    records = [json.loads(line) for line in pdr("ask", ARM, "--why", "--json")]
    assert [each["why"]["influences"][-1]["kind"] for each in records] == ["causal", "diagnostic", "explaining_away"]


def test_check_shows_the_structure():
    lines = pdr("check", "examples/sprinkler.pl")
    assert lines[0].endswith("is consistent: a network of 4 variables and 4 arcs")
    assert lines[2] == "  rain depends on sky"


def test_a_posterior_serves_as_evidence_for_defaults():
    assert [line.split("liftable ")[1] for line in pdr("prolog", "examples/arm_policy.pl")] == [
        "0.947, delivered 0.900 to 0.953",
        "0.361, delivered 0.343 to 0.425",
        "0.500, delivered 0.475 to 0.550",
    ]


def test_the_prolog_library_answers_from_networks():
    pdr("prolog", "tests/prolog/test_networks.pl", "-g", "run_tests(networks)", status=0)
