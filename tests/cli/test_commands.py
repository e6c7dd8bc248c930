"""pdr ask, check, convert and prolog, as processes."""

import json
import re
from fractions import Fraction

import pytest

from tests.places import pdr
from tests.reference.cases import load

PENGUINS = "examples/penguins.pl"
BASE = "signature\n p, b, f, Has-Wings\nconditionals\nbirds { (f|b), (!f|p), (b|p), (Has-Wings|b), }\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "birds.cl").write_text(BASE)
    (tmp_path / "asked.clq").write_text("(!f|p),\n(Has-Wings|p),\n(f|p,!p)")
    (tmp_path / "clash.pl").write_text("default(a | b, 0.7).\ndefault(c).\ndefault(a | b, 0.2).\n")
    (tmp_path / "typo.pl").write_text("strict(a).\ndefault(a | b, [90, 95]).\n")
    (tmp_path / "unfit.pl").write_text("default(a | b).\nquery(a, prob(b, 0.5), zero).\n")
    return tmp_path


def records(*arguments, **options):
    return [json.loads(line) for line in pdr("ask", *arguments, "--json", status=0, **options).stdout.splitlines()]


def test_ask_answers_the_files_own_queries():
    done = pdr("ask", PENGUINS, status=0)
    assert (done.stdout.splitlines()[1], done.stderr) == ("fly given penguin under ce: [0, 0.05]", "")


def test_json_holds_floats_and_exact_fractions():
    assert records(PENGUINS, "fly", "--given", "penguin", "--under", "lex") == [
        {"query": "fly", "given": "penguin", "under": "lex", "lower": 0, "upper": 0.05, "exact": ["0", "1/20"]}
        | {"empty": None, "notes": []}
    ]


def test_under_all_answers_with_each_semantics_that_applies():
    found = [
        (each["under"], each["empty"] or each["lower"])
        for each in records(PENGUINS, "legs", "--given", "penguin", "--under", "all")
    ]
    assert found == [("zero", 0), ("one", "impossible_evidence"), ("z", 0), ("lex", 0.95), ("w", 0.95), ("ce", 0.95)]


def test_a_belief_gets_a_verdict_and_why_adds_its_reasons():
    [record] = records(PENGUINS, "prob(fly, [0.5, 1])", "--given", "penguin", "--why")
    assert (record["verdict"], record["lower"], record["why"]["counter_model"][0]["probability"]) == ("no", None, "1")


def test_repeated_evidence_is_joined():
    [record] = records(PENGUINS, "fly", "--given", "penguin ; yellow", "--given", r"\+ yellow.")
    assert (record["given"], record["upper"]) == (r"(penguin ; yellow), \+ yellow", 0.05)


def test_evidence_joins_the_antecedent_of_a_classical_conditional(folder):
    assert [records("birds.cl", "(f|b)", *more, cwd=folder)[0]["verdict"] for more in ([], ["--given", "p"])] == [
        "yes",
        "no",
    ]


def test_notes_go_to_standard_error():
    done = pdr("ask", PENGUINS, "fly", "--given", "bird, yellow", status=0)
    assert done.stdout == "fly given bird, yellow under ce: [0.9, 0.95]\n"
    assert done.stderr.startswith("note: the theory does not mention yellow")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["ask", "typo.pl", "a"], 1, r"typo\.pl:2: .*\n  hint: "),
        (["ask", "missing.pl", "a"], 1, "missing.pl: cannot read the file"),
        (["ask", "birds.cl"], 1, "there is nothing to ask"),
        (["ask", "clash.pl", "a"], 1, r"inconsistent.*\n  clash\.pl:1: .*\n  clash\.pl:3: "),
        (["ask", "unfit.pl"], 1, r"unfit\.pl:2: .*must be certain"),
        (["ask", "unfit.pl", "a given b"], 1, "--given"),
        (["ask", "unfit.pl", "a", "--given", "b = yes"], 1, r"written b or \\\+ b"),
        (["ask", "unfit.pl", "age = <5"], 1, "quote a state"),
        (["check", "clash.pl"], 1, "no z-partition"),
        (["convert", "clash.pl"], 1, "read as facts already"),
        (["ask", "birds.cl", "f", "--under", "best"], 2, "'best' is not one of"),
        (["chek", "birds.cl"], 2, "Did you mean 'check'"),
        (["ask", "birds.cl", "f", "--time-limit", "0"], 3, "time limit"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_failure_has_its_status_and_its_cause_and_no_answer(folder, arguments, status, said):
    done = pdr(*arguments, cwd=folder, status=status)
    assert re.search(said, done.stderr)
    assert (done.stdout, "Traceback" in done.stderr) == ("", False)


def test_check_shows_the_ranks():
    lines = pdr("check", PENGUINS, status=0).stdout.splitlines()
    assert lines[0] == f"{PENGUINS} is consistent: 1 strict fact, 3 defaults"
    assert lines[-2:] == ["rank 1", f"  default(fly | penguin, [0, 0.05])  ({PENGUINS}:9)"]


@pytest.mark.parametrize(("under", "expected"), [("z", ["yes", "unknown", "yes"]), ("w", ["yes", "yes", "yes"])])
def test_a_file_of_conditionals_is_decided_with_the_textbook_reading(folder, under, expected):
    found = records("birds.cl", "--queries", "asked.clq", "--under", under, cwd=folder)
    assert [each["verdict"] for each in found] == expected


def test_a_converted_base_answers_as_the_original(folder):
    (folder / "birds.pl").write_text(pdr("convert", "birds.cl", cwd=folder, status=0).stdout)
    original, converted = (records(name, "--queries", "asked.clq", cwd=folder) for name in ("birds.cl", "birds.pl"))
    assert converted == original != []


def test_the_example_program_prints_the_papers_tables():
    printed = re.findall(r"^\((\d+)\) (.*)", pdr("prolog", "examples/paper_tables.pl", status=0).stdout, re.MULTILINE)
    for number, case in enumerate(load("paper"), 1):
        lines = [re.split(r" {2,}", line.replace("] ", "]  "))[2:] for row, line in printed if row == str(number)]
        [entry] = case["tight"]
        for cell, under in zip(lines[0][:2] + lines[1][:3], ("zero", "one", "z", "lex", "ce"), strict=True):
            if entry.get(under):
                assert json.loads(cell) == [float(Fraction(bound)) for bound in entry[under]]
            else:
                assert cell == ("empty" if under in entry else "undefined")


@pytest.mark.parametrize(("goal", "status"), [("true", 0), ("fail", 1), ("tight(-a, true, _)", 1)])
def test_a_programs_goal_decides_the_status(goal, status):
    assert pdr("prolog", PENGUINS, "-g", goal).returncode == status
