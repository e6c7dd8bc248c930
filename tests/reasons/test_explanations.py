"""Explanations are true, as checked outside the engine, and short."""

import json
import random
from fractions import Fraction

import pytest
from hypothesis import assume, given

from pdr_lp import Theory
from tests.benchmark import clinical, workloads
from tests.places import EXAMPLES
from tests.reference import SEMANTICS, Reference
from tests.reference.cases import load
from tests.reference.generate import measures, problem
from tests.reference.reasons import Audit
from tests.reference.seeds import SEEDS, examples


def audit(text, reference, questions):
    theory = Theory.parse(text)
    for evidence, *asked in questions:
        for under in SEMANTICS if reference.z_partition is not None else ("zero", "one"):
            for each in asked if under != "zero" or reference.is_certain(evidence) else []:
                explanation = theory.why(each, evidence, under)
                assert explanation.answer == theory.ask(each, evidence, under)
                Audit(text, reference, each, evidence, under).check(explanation)


@examples(30)
@given(SEEDS)
def test_the_reasons_for_generated_questions_hold(seed):
    audit(*problem(seed))


@pytest.mark.parametrize("seed", range(28, 36))
def test_the_reasons_for_questions_about_numbers_hold(seed):
    audit(*problem(seed, family=measures, questions=1))


@pytest.mark.parametrize("case", load("paper"), ids=lambda case: case["name"])
def test_the_reasons_for_the_papers_questions_hold(case):
    text = case["theory"].replace(". ", ".\n")
    audit(text, Reference(text), [(entry["given"], entry["query"]) for entry in case["tight"]])


@pytest.mark.parametrize(
    "forge",
    [
        lambda details: details["bounds"][1]["forced_by"].clear(),
        lambda details: details["bounds"][1]["forced_by"].append(details["overridden"][0]["conflict"][0] | {"line": 5}),
        lambda details: details["bounds"][1]["witness"][0].update(probability=Fraction(1, 2)),
        lambda details: details["kept"].append(details["overridden"][0]["fact"]),
    ],
    ids=["too few facts", "too many facts", "wrong witness", "wrong fate"],
)
def test_the_audit_notices_a_forged_reason(forge):
    text = (EXAMPLES / "penguins.pl").read_text()
    explanation = Theory.parse(text).why("fly", "penguin")
    checker = Audit(text, Reference(text), "fly", "penguin", "ce")
    checker.check(explanation)
    forge(explanation.details)
    with pytest.raises(AssertionError):
        checker.check(explanation)


def test_an_overridden_default_is_cited_with_its_conflict_and_rank():
    [loss] = Theory.load(EXAMPLES / "penguins.pl").why("fly", "penguin").details["overridden"]
    cited = [(fact["line"], fact["rank"]) for fact in (loss["fact"], *loss["conflict"])]
    assert cited == [(8, 0), (5, None), (9, 1)]


def test_the_ranges_behind_a_hull_are_shown_apart():
    explanation = Theory.load(EXAMPLES / "metal_wings.pl").why("fly", "case(oscar)")
    ranges = [(each["lower"], each["upper"]) for each in explanation.details["ranges"]]
    assert ranges == [(0, Fraction(1, 20)), (Fraction(19, 20), 1)]


@pytest.mark.parametrize(
    ("example", "query", "evidence", "under", "reason"),
    [
        ("penguins", "swim", "penguin", "ce", "nothing_known"),
        ("penguins", "swim", "penguin", "z", "nothing_known"),
        ("penguins", "legs", "penguin", "z", "drowned"),
        ("metal_wings", "fly", "case(oscar)", "ce", "conflict"),
    ],
)
def test_a_vacuous_answer_says_why_it_is(example, query, evidence, under, reason):
    assert Theory.load(EXAMPLES / f"{example}.pl").why(query, evidence, under).details["vacuous"] == reason


def test_a_bound_of_open_evidence_is_only_approached():
    explanation = Theory.parse("").why("a", r"\+ prob(a, [0, 0.5])")
    assert [bound["attained"] for bound in explanation.details["bounds"]] == [False, True]
    assert "approached but never attained" in "".join(explanation.all_lines)


@pytest.mark.parametrize("family", ["taxonomy", "diagnosis"])
def test_explanations_stay_short_on_ten_thousand_facts(family):
    theory = Theory.parse(workloads.as_prolog(workloads.FAMILIES[family](10_000, random.Random(5))))
    for query in theory.queries[:8]:
        explanation = theory.why(query.query, query.given)
        assert len(explanation.lines) < 15
        assert len(json.dumps(explanation.as_dict())) < 30_000


@pytest.mark.parametrize(
    ("query", "given"), [("ill", "smoker, obese, elderly, bleeding, active"), ("ill | stool_test", "elderly")]
)
def test_the_short_text_of_a_large_model_leads_with_the_facts_that_set_the_bounds(query, given):
    explanation = Theory.parse(clinical.TEXT).why(query, given, brief=True)
    assert len(str(explanation).splitlines()) <= 15
    assert "forced by" in explanation.lines[0]
    assert explanation.details["bounds"][0]["forced_by"][0]["text"] in explanation.lines[1]


def test_the_rest_comes_on_request():
    theory = Theory.parse("default(a, 0.5).\n" + "".join(f"default(a | c{n}, {n}/100).\n" for n in range(1, 21)))
    given = ", ".join(f"c{n}" for n in range(1, 21))
    explanation = theory.why("a", given)
    assert len(explanation.lines) <= 14
    assert all(any(fact.text in line for line in explanation.all_lines) for fact in theory.facts)


@examples(8)
@given(SEEDS)
def test_a_brief_explanation_agrees_with_the_whole_one(seed):
    text, reference, questions = problem(seed, tiers=True)
    assume(reference.z_partition is not None)
    audit(text, reference, questions[:1])
    theory = Theory.parse(text)
    for evidence, query, _ in questions:
        brief, whole = (theory.why(query, evidence, brief=brief) for brief in (True, False))
        assert (brief.answer, brief.details["vacuous"]) == (whole.answer, whole.details["vacuous"])
        for fate in ("overridden", "disputed"):
            told, all_told = ({loss["fact"]["id"] for loss in each.details[fate]} for each in (brief, whole))
            assert told <= all_told
            assert fate == "disputed" or told == all_told & set(brief.details["bearing"])
