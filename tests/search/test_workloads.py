"""Large theories get their recorded answers, and those known in closed form."""

import json
import random
from fractions import Fraction
from math import prod

import pytest

from pdr_lp import Theory
from pdr_lp.formats import cl
from tests.benchmark import hard, workloads
from tests.places import CONDITIONALS
from tests.reference import SEMANTICS
from tests.reference.cases import load

public = pytest.mark.skipif(not CONDITIONALS.is_dir(), reason="the public belief bases are absent")


@pytest.mark.parametrize("case", load("workloads"), ids=lambda case: f"{case['family']} {case['size']}")
def test_a_workload_gets_its_recorded_answers(case):
    workload = workloads.FAMILIES[case["family"]](case["size"], random.Random(case["seed"]))
    theory = Theory.parse(workloads.as_prolog(workload))
    for query, expected in zip(theory.queries, case["answers"], strict=True):
        for under, bounds in expected.items():
            answer = theory.tight(query.query, query.given, under)
            assert [answer.lower, answer.upper] == pytest.approx(bounds, abs=1e-6), f"{query} under {under}"


def test_a_long_chain_multiplies_its_lower_bounds_exactly():
    workload = hard.chain(80, random.Random(3))
    answer = Theory.parse(workloads.as_prolog(workload)).tight("link80", "link0")
    assert answer.lower == prod(low for _, _, low, _ in workload.defaults)


@pytest.mark.parametrize("under", ["lex", "w", "ce"])
def test_each_subclass_of_a_hub_keeps_what_it_does_not_override(under):
    facts = [f"strict(root | c{i}). default(t{i} | root, 0.9). default(t{i} | c{i}, 0.1)." for i in range(300)]
    theory = Theory.parse("\n".join(facts))
    assert [len(level) for level in theory.z_partition()] == [300, 300]
    assert [theory.tight(trait, "c7", under).upper for trait in ("t7", "t8")] == [Fraction(1, 10), Fraction(9, 10)]


def recorded(folder):
    return [json.loads(line) for line in (folder / "answers.jsonl").read_text().splitlines()]


def entailed(theory, conditional, under):
    return theory.entails(conditional.consequent, conditional.antecedent, under, vacuous=True)


@public
def test_the_published_classical_answers_hold():
    for record in recorded(CONDITIONALS):
        theory, conditional = Theory.load(CONDITIONALS / record["base"]), cl.typed_query(record["query"])
        for under in record.keys() & SEMANTICS:
            assert entailed(theory, conditional, under) is record[under], f"{record} under {under}"


@public
def test_the_answers_for_the_large_classical_bases_hold():
    folder = CONDITIONALS / "large"
    for record in recorded(folder):
        theory, conditionals = Theory.load(folder / record["base"]), cl.queries(folder / record["queries"])
        for under in ("z", "lex"):
            assert [entailed(theory, each, under) for each in conditionals] == record[under], record["base"]
