"""Large theories get their recorded answers, and those known in closed form."""

import json
import random
import re
from fractions import Fraction
from math import prod

import pytest

from pdr_lp import Theory
from pdr_lp.formats import cl
from tests.benchmark import hard, shapes, workloads
from tests.places import BRCA, CONDITIONALS
from tests.reference import SEMANTICS
from tests.reference.cases import load
from tests.reference.compare import difference
from tests.reference.semantics import Reference

public = pytest.mark.skipif(not CONDITIONALS.is_dir(), reason="the public belief bases are absent")


@pytest.mark.parametrize("case", load("workloads"), ids=lambda case: f"{case['family']} {case['size']}")
def test_a_workload_gets_its_recorded_answers(case):
    workload = workloads.FAMILIES[case["family"]](case["size"], random.Random(case["seed"]))
    theory = Theory.parse(workloads.as_prolog(workload))
    for query, expected in zip(theory.queries, case["answers"], strict=True):
        for under, bounds in expected.items():
            answer = theory.tight(query.query, query.given, under)
            assert [answer.lower, answer.upper] == pytest.approx(bounds, abs=1e-6), f"{query} under {under}"


@pytest.mark.parametrize("case", load("shapes"), ids=lambda case: case["shape"])
def test_a_modellers_shape_gets_its_recorded_answer(case):
    theory = Theory.parse(shapes.text(case["shape"], case["size"], case["seed"]))
    [query] = theory.queries
    answer = theory.tight(query.query, query.given, "ce")
    assert [answer.lower, answer.upper] == pytest.approx(case["ce"], abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", ["doubtful_factors", "factor_pairs", "district_unknown", "factors"])
def test_a_small_shape_follows_the_definitions(shape, seed):
    text = shapes.text(shape, 4, seed)
    theory, reference = Theory.parse(text), Reference(text)
    [query] = theory.queries
    for under in ("lex", "w", "ce"):
        assert difference(theory, reference, ("tight", query.query, query.given, under)) is None


@pytest.mark.parametrize("seed", range(12))
def test_rates_for_the_values_of_a_variable_are_pruned_only_where_they_cannot_matter(seed):
    r = random.Random(seed)
    conditions = ["c = a", "c = b", "c = d", r.choice(["c = a", "(c = b, x)", "not(c = a)", "k = a", "x"])]
    facts = [f"strict(s | {condition}, {shapes.band(r, 0, 90, 10)})." for condition in conditions]
    text = "\n".join(["variable(c, [a, b, d]). variable(k, [a, b]).", "strict(c = a, [0.1, 0.8]).", *facts])
    for query in ("c = a", "c = b", "(c = b, x)", "(c = b, k = a)"):
        assert difference(Theory.parse(text), Reference(text), ("tight", query, "true", "one")) is None


def test_a_fire_spreads_along_the_likeliest_path_however_long_the_fraction():
    text = shapes.text("fire", 11, 1)
    edges = re.findall(r"default\((.*) \| (.*), \[(.*), 1.0\]\)", text)
    best = {"burns(0, 0)": Fraction(1)}
    for _ in range(40):
        for head, condition, low in edges:
            best[head] = max(best.get(head, 0), best.get(condition, 0) * Fraction(low))
    answer = Theory.parse(text).tight("burns(10, 10)", "burns(0, 0)", time_limit=60)
    assert answer.lower == best["burns(10, 10)"] > 0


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


@pytest.mark.skipif(not BRCA.is_dir(), reason="the public ontology is absent")
def test_the_recorded_answers_of_the_breast_cancer_ontology_hold():
    theory = Theory.load(BRCA / "brca.pl")
    for record in recorded(BRCA):
        for under in ("lex", "ce"):
            answer = theory.tight(record["query"], record["given"], under)
            assert [answer.lower, answer.upper] == [*map(Fraction, record[under])]
