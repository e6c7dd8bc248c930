"""The surprises of the definitions are pointed out, with advice that works, and plain cases get no noise."""

import re
from fractions import Fraction

import pytest

from pdr_lp import Theory, _prolog
from tests.benchmark import clinical
from tests.places import EXAMPLES, ROOT
from tests.reference.cases import load, recorded

SCREENING = r"default(ill, 0.01). default(positive | ill, 0.9). default(positive | \+ ill, 0.05). "
SUBGROUP = SCREENING + "default(positive | (ill, weak), 0.6)."
YOUNG = "default(crash | driver, [0.02, 0.05]). default(crash | (driver, young), [0.05, 0.3])."
VOTES = "default(risk | fit, [0, 0.1]). default(risk | young, [0, 0.1]). default(risk | smoker, [0.6, 1])."
FACTORS = "default(ill, 0.01). default(ill | a, 0.02). default(ill | b, 0.02). default(ill | c, 0.025)."
TESTS = SCREENING + r"default(marker | ill, 0.8). default(marker | \+ ill, 0.1)."
SLIVER = "default(ill | a, [0.021, 0.033]). default(ill | b, [0.031, 0.042])."
CLASH = "default(repays | rich, [0.9, 0.97]). default(repays | bankrupt, [0.3, 0.45])."


def advice(text, *question):
    [note] = Theory.parse(text).tight(*question).notes
    return note


def interval(text, *question):
    answer = Theory.parse(text).tight(*question)
    return answer.lower, answer.upper, answer.notes


def test_an_observation_given_as_evidence_gets_the_conditional_form_and_its_answer():
    assert advice(SCREENING, "ill", "positive").endswith("ask ill | positive, which gives [0.153846, 0.153847]")
    assert interval(SCREENING, "ill | positive") == (Fraction(2, 13), Fraction(2, 13), [])


MEASURED = "variable(fit, real). " + SCREENING.replace("positive", "fit >= 10")
BANDED = MEASURED + r"default(fit >= 100 | ill, 0.6). default(fit >= 100 | \+ ill, 0.02)."


@pytest.mark.parametrize(
    ("text", "finding", "observed"),
    [
        (MEASURED, "fit = 160", "fit >= 10"),
        (MEASURED, "fit < 4", "fit < 10"),
        (BANDED, "fit = 10", "(fit >= 10, fit < 100)"),
        (BANDED, "fit > 400", "fit >= 100"),
    ],
)
def test_a_measured_finding_gets_the_range_to_observe_whether_evidence_or_condition(text, finding, observed):
    ending = f"ask ill | {observed}, which gives " + str(Theory.parse(text).tight(f"ill | {observed}")).split(": ")[1]
    for note in (advice(text, "ill", finding), advice(text, f"ill | {finding}")):
        assert ending.partition(" (exactly")[0] in note


def test_two_measured_findings_get_the_note_on_their_dependence():
    text = MEASURED + r"variable(cea, real). default(cea > 5 | ill, 0.9). default(cea > 5 | \+ ill, 0.05)."
    assert "go together" in advice(text, "ill | (fit = 160, cea = 2)")


def test_a_condition_forced_to_zero_gets_the_rate_to_restate():
    fact = advice(SUBGROUP, "ill", "weak").rpartition(": ")[2]
    assert fact == "default(ill | weak, [Low, High])"
    assert interval(f"{SUBGROUP} {fact.replace('[Low, High]', '1/8')}.", "ill", "weak") == (0.125, 0.125, [])


def test_a_clipped_interval_gets_the_general_default_rewritten():
    fact = advice(YOUNG, "crash", "driver, young").rpartition("write the general one as ")[2]
    repaired = f"{fact}. {YOUNG.partition('. ')[2]}"
    assert interval(repaired, "crash", "driver, young") == (Fraction(1, 20), Fraction(3, 10), [])


@pytest.mark.parametrize("given", ["a, b, c", "a, b"])
def test_factors_that_do_not_add_up_are_shown_as_ratios_whether_or_not_they_agree(given):
    assert re.search(
        r"both raise the rate.*odds_ratio\(ill \| ., 2\.(02|54)\).*under bayes", advice(FACTORS, "ill", given)
    )


def test_the_ratio_that_a_note_offers_gives_back_the_factors_own_rate():
    [ratio] = re.findall(r"odds_ratio\(.*?\)", advice(FACTORS, "ill", "a, b"))
    assert Theory.parse(f"default(ill, 0.01). {ratio}.").tight("ill", "a").lower == pytest.approx(0.02, rel=0.01)


def test_factors_that_protect_are_noted_whichever_way_the_head_is_written():
    text = r"default(ill, 0.2). default(ill | a, 0.1). default(\+ ill | b, 0.9)."
    assert "both lower the rate" in advice(text, r"\+ ill", "a, b")


def test_two_tests_are_pointed_to_independence():
    assert "If they are independent once ill is known, ask under bayes" in advice(TESTS, r"ill | (positive, \+ marker)")
    assert "under bayes" in advice(TESTS, "ill", r"positive, \+ marker")


def test_a_sliver_of_two_intervals_gets_a_repair_that_works():
    assert advice(SLIVER, "ill", "a, b").startswith("[0.031, 0.033] is only what")
    repaired = SLIVER.replace("| a", r"| (a, \+ b)").replace("| b", r"| (b, \+ a)") + " default(ill | (a, b), 0.05)."
    assert interval(repaired, "ill", "a, b") == (Fraction(1, 20), Fraction(1, 20), [])


@pytest.mark.parametrize("under", ["z", "lex", "w", "ce"])
def test_a_clash_is_offered_a_priority_or_a_rule_and_either_settles_it(under):
    question = "repays", "rich, bankrupt", under
    priority, rule = re.search(r"Give one of them (\S+), .*: (.*)", advice(CLASH, *question)).groups()
    assert interval(f"{CLASH[:-2]}, {priority}).", *question) == (Fraction(3, 10), Fraction(9, 20), [])
    assert interval(f"{CLASH} {rule.replace('[Low, High]', '0.5')}.", *question) == (0.5, 0.5, [])


def test_a_clash_through_a_strict_fact_is_noted():
    text = r"default(dove | quaker). default(hawk | republican). strict(\+ hawk | dove)."
    assert "clash here" in advice(text, "dove", "quaker, republican")


def test_a_clash_along_a_chain_is_offered_only_a_priority():
    text = r"default(ill | smoker, 0.1). default(cough | \+ ill, 0.1)."
    assert advice(text, "ill", "smoker, prob(cough, 0.5)").endswith("Give one of them [priority(1)]")


def test_an_interval_clipped_by_a_lower_priority_gets_that_default_rewritten():
    higher = "default(repays | bankrupt, [0.3, 0.45], [priority(1)])."
    fact = advice(f"default(repays | rich, [0.4, 0.9]). {higher}", "repays", "rich, bankrupt").rpartition(" as ")[2]
    assert interval(f"{fact}. {higher}", "repays", "rich, bankrupt") == (Fraction(3, 10), Fraction(9, 20), [])


@pytest.mark.parametrize(
    ("text", "query", "given"),
    [
        (FACTORS, "ill", "a"),
        (FACTORS + " default(ill | (a, b), [0.02, 0.04]).", "ill", "a, b"),
        (FACTORS + " strict(a | b).", "ill", "a, b"),
        ("default(fly, 0.9). default(fly | a, [0, 0.1]). default(fly | b, [0, 0.2]).", "fly", "a, b"),
        ("default(fly | a, [0.9, 1]). default(fly | b, [0.85, 0.99]).", "fly", "a, b"),
        (TESTS + " default(marker | (ill, positive), [0.7, 0.9]).", "ill | (positive, marker)", "true"),
        (CLASH + " default(rich | lucky, 0.5).", "rich", "lucky"),
        (clinical.TEXT, "ill", "smoker"),
    ],
    ids=["one", "combined", "nested", "at the end", "wide overlap", "related tests", "elsewhere", "harmless zero"],
)
def test_no_note_comes_where_there_is_nothing_to_act_on(text, query, given):
    assert Theory.parse(text).tight(query, given).notes == []


def test_every_pitfall_has_a_few_words():
    Theory.parse(FACTORS).tight("ill", "a, b")
    _prolog.janus().consult(str(ROOT / "prolog" / "pdr" / "reasons" / "note_kinds.pl"))
    kinds = "clause(pdr_advice:wording(_Pitfall, _, _, _, _), _), functor(_Pitfall, _Kind, _)"
    assert _prolog.janus().query_once(f"\\+ \\+ ({kinds}), forall(({kinds}), pdr_note_kinds:note_kind(_Kind, _))")[
        "truth"
    ]


def test_a_conflict_that_counting_settled_gets_the_cautious_answer():
    assert "ce leaves that conflict open and gives [0, 1]" in advice(VOTES, "risk", "fit, young, smoker", "lex")
    assert interval(VOTES, "risk", "fit, young, smoker", "ce")[:2] == (0, 1)


@pytest.mark.parametrize("under", ["z", "lex", "w"])
def test_a_conflict_that_ranks_settled_is_noted(under):
    [note] = Theory.load(EXAMPLES / "metal_wings.pl").tight("fly", "case(oscar)", under).notes
    assert note.startswith(f"{under} preferred default(fly | penguin")


def test_an_unknown_proposition_is_answered_and_named_with_the_nearest_spelling():
    answer = Theory.load(EXAMPLES / "penguins.pl").tight("fly", "pengiun")
    assert (answer.lower, answer.upper) == (0, 1)
    assert answer.notes == ["the theory does not mention pengiun; did you mean penguin?"]


@pytest.mark.parametrize("case", [case for case in load("paper") if "T5" not in case["name"]], ids=lambda c: c["name"])
def test_the_papers_plain_cases_get_no_advice(case):
    theory = Theory.parse(case["theory"])
    for query, given, under, _ in recorded(case["tight"], "query"):
        assert [note for note in theory.tight(query, given, under).notes if "mention yellow" not in note] == []
    assert theory.check() == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SCREENING, "An observation belongs in the condition"),
        (SUBGROUP, "is forced to probability 0"),
        (YOUNG, r"is clipped to \[0.05, 0.05\]"),
        (FACTORS, "do not add up"),
        (VOTES, "by rank or count alone"),
        ("default(a | b).\ndefault(a | b, [1, 1]).", ":2.* repeats an earlier default"),
        ("default(a | b, [0, 1]).", "says nothing"),
        ("default(fly | bird). strict(bird | penguin). default(swim | pengiun).", "did you mean penguin"),
        ("default(late | overseas). case(parcel, oversaes).", "did you mean overseas"),
        ("variable(sky, [sun, rain]). default(late | rain, 0.2).", "nothing to do with sky = rain"),
    ],
)
def test_check_finds_the_same_without_a_query(text, expected):
    assert any(re.search(expected, note) for note in Theory.parse(text).check())


def test_a_claim_gets_the_notes_of_its_conditional():
    answer = Theory.parse(SUBGROUP).ask("prob(ill, [0, 0.001])", "weak")
    assert (answer.verdict, answer.notes) == ("yes", [advice(SUBGROUP, "ill", "weak")])


@pytest.mark.parametrize(
    "claim", ["prob(ill, [0, 0.03])", r"\+ prob(ill, [0.1, 1])", "ill", "prob(ill, 0) ; prob(c, 0)"]
)
def test_any_form_of_claim_gets_them(claim):
    assert Theory.parse(FACTORS).ask(claim, "a, b, c").notes == [advice(FACTORS, "ill", "a, b, c")]


def test_a_settled_conflict_is_never_one_that_specificity_settles():
    text = """strict(applicant | owner). default(bad | applicant, [0.02, 0.05]). default(bad | owner, [0, 0.01]).
              default(bad | (applicant, jobless), [0.04, 0.25])."""
    fact = advice(text, "bad", "owner, jobless", "lex").rpartition(": ")[2].replace("[Low, High]", "0.25")
    assert interval(f"{text} {fact}.", "bad", "owner, jobless", "lex") == (0.25, 0.25, [])


@pytest.mark.parametrize(("written", "meant"), [("ann", "case(ann)"), ("salaried", "job = salaried")])
def test_a_bare_case_or_value_is_shown_how_it_is_written(written, meant):
    text = "variable(job, [salaried, none]). case(ann, job = none). default(bad | job = none, 0.2)."
    assert advice(text, "bad", written).endswith(f"did you mean {meant}?")


@pytest.mark.parametrize(("method", "expected"), [("entails", False), ("verdict", "unknown")])
def test_a_method_that_returns_no_notes_warns_of_an_unknown_proposition(method, expected):
    with pytest.warns(UserWarning, match="did you mean penguin") as caught:
        assert getattr(Theory.load(EXAMPLES / "penguins.pl"), method)("bird", "pengiun") == expected
    assert caught[0].filename == __file__
