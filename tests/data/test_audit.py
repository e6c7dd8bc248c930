import json

import numpy as np
import pytest
from scipy.special import expit, logit

from pdr_lp import InputError, Theory
from tests.data.tables import bounds, counted, csv_file, drawn, exact, is_rounded_outward

RULES = "default(claim, [0.04, 0.06]). default(claim | young, [0.25, 0.35])."


def pasted(text, audit):
    declarations = dict.fromkeys(each.declaration for each in audit.exceptions)
    facts = [each.text.removeprefix(each.declaration) for each in audit.exceptions]
    return Theory.parse(" ".join([text, *declarations, *facts]))


def test_rules_are_listed_with_their_counts_worst_first():
    text = """default(claim | young, [0.4, 0.6]). default(claim | retired, 0.5). default(young, [0.3, 0.4]).
        default(claim | \\+ young, [0.8, 0.9]). default(absent, 0.5)."""
    rows = counted("claim", ({"young": 1, "retired": 0}, 50, 100), ({"young": 0, "retired": 0}, 10, 100), ({}, 1, 2))
    audit = Theory.parse(text).audit(rows)
    assert [(each.fact.id, each.hits, each.cases, each.status) for each in audit.rules] == [
        (4, 10, 100, "contradicted"),
        (3, 100, 200, "contradicted"),
        (1, 50, 100, "fits"),
        (2, 0, 0, "no_cases"),
        (5, 0, 0, "no_cases"),
    ]
    assert is_rounded_outward(audit.rules[0].interval, exact(10, 100))
    assert audit.rules[0].lost == 2
    assert "no column for absent" in audit.notes[0]


def test_the_rows_that_break_a_certain_fact_are_named_by_their_lines():
    theory = Theory.parse("strict(bird | penguin). strict((fly ; swim) | penguin, 0).")
    lines = ["Birds", "", "bird,penguin,fly,swim", *["1,1,0,0"] * 200, "", "0,1,0,0", ",1,0,0", "0,1,1,"]
    audit = theory.audit(csv_file("\n".join(lines)))
    assert [(each.fact.id, each.count, each.places) for each in audit.breaches] == [(1, 2, [205, 207]), (2, 1, [207])]
    assert {each.status for each in audit.rules} == {"contradicted"}
    assert "2 rows break strict(bird | penguin): lines 205, 207" in str(audit)


def test_unfitted_bounds_are_refused():
    with pytest.raises(InputError, match="not been fitted"):
        Theory.parse("default(claim, fit).").audit([{"claim": 1}])


@pytest.mark.parametrize("under", ["ce", "bayes"])
@pytest.mark.parametrize("known", ["", "default(urban, [0, 1])."])
def test_a_planted_exception_is_suggested_and_pasting_it_in_mends_the_theory(known, under):
    def risk(rows):
        return np.where(rows.young, np.where(rows.urban, 0.7, 0.3), 0.05)

    rows = drawn(1, 5000, risk, young=0.3, urban=0.4, male=0.5, owner=0.2)
    audit = Theory.parse(f"{RULES} {known}").audit(rows, under=under)
    [found] = audit.exceptions
    assert found.text.startswith("default(claim | (young, urban), [")
    assert (found.hits, found.cases) == ((rows.young & rows.urban & rows.claim).sum(), (rows.young & rows.urban).sum())
    low, high = bounds(mended := pasted(RULES, audit), "claim", "young, urban", under)
    assert 0.55 < low < 0.7 < high < 0.85
    assert mended.audit(rows, under=under).exceptions == []


@pytest.mark.parametrize("known", ["", "variable(age, integer). default(ill | age >= 30, [0, 1])."])
def test_a_threshold_is_found_where_it_was_planted(known):
    random = np.random.default_rng(2)
    ages = random.integers(18, 90, 8000)
    rows = [{"Age": age, "claim": random.random() < (0.5 if age >= 67 else 0.05)} for age in ages.tolist()]
    audit = Theory.parse(text := f"default(claim, [0.04, 0.06]). {known}").audit(rows)
    [found] = audit.exceptions
    assert found.text.startswith(f"{'' if known else 'variable(age, integer). '}default(claim | age >= 67, [")
    assert bounds(Theory.parse(f"{text} {found.text}"), "claim", "age = 70")[0] > 0.4


def test_a_columns_text_stays_a_name_in_a_suggestion():
    name, state = "x'). strict(false). %", "a\\'b\x1b"
    classes = [({name: cell, "true": cell == state}, 200 if cell == state else 20, 400) for cell in (state, "B c", "9")]
    rows = counted("claim", *classes)
    audit = Theory.parse("default(claim, [0.04, 0.06]).").audit(rows)
    mended = pasted("default(claim, [0.04, 0.06]).", audit)
    assert [fact.kind for fact in mended.facts] == ["default", "variable", "default"]
    assert sorted(each.cases for each in mended.audit(rows).rules) == [400, 1200]
    assert "\x1b" not in str(audit)


def test_a_default_that_is_wrong_everywhere_has_no_exceptions():
    rows = drawn(3, 5000, lambda rows: 0.3, a=0.5, b=0.9, c=0.1)
    audit = Theory.parse("default(claim, [0.04, 0.06]).").audit(rows)
    assert (audit.rules[0].status, audit.exceptions) == ("contradicted", [])


def test_an_effect_of_the_head_is_no_exception_and_a_column_can_be_ignored():
    rows = drawn(4, 3000, lambda rows: 0.05, noise=0.1)
    rows = rows.assign(positive=rows.claim ^ rows.noise, paid=rows.claim).drop(columns="noise")
    theory = Theory.parse("default(claim, 0.05). default(positive | claim, 0.9). default(positive | \\+ claim, 0.1).")
    assert "paid" in theory.audit(rows).exceptions[0].text
    assert theory.audit(rows, ignore="paid").exceptions == []


def test_beside_factors_an_exception_gives_the_risk_without_them():
    def risk(rows):
        return expit(logit(np.where(rows.young, 0.3, 0.05)) + np.log(4) * rows.urban)

    text = "default(claim, [0.04, 0.06]). odds_ratio(claim | urban, [3.8, 4.2])."
    audit = Theory.parse(text).audit(drawn(5, 8000, risk, young=0.2, urban=0.5))
    low, high = bounds(pasted(text, audit), "claim", "young, \\+ urban")
    assert 0.24 < low < 0.3 < high < 0.36


def test_a_back_test_groups_rows_by_their_answer_and_never_sees_the_outcome():
    rows = counted("claim", ({"young": 1, "note": "x"}, 60, 100), ({"young": 0}, 10, 200), ({"young": None}, 0, 7))
    [test] = Theory.parse(RULES).audit([*rows, {"young": 1}], "claim").backtests
    assert [(each.answer, each.hits, each.cases, each.status) for each in test.groups] == [
        ((0.04, 0.06), 10, 207, "fits"),
        ((0.25, 0.35), 60, 100, "contradicted"),
    ]


def test_a_back_test_counts_the_rows_that_meet_the_condition_and_those_without_an_answer():
    theory = Theory.parse("variable(x, real). default(x > 5, 0.5). strict(\\+ (a, b)). default(c, 0.5).")
    rows = [{"x": x, "a": a, "b": 1, "c": c} for x in (1, 7, 9) for a in (0, 1) for c in (0, 1)]
    [test] = theory.audit(rows, "x > 8 | c").backtests
    assert ([(each.hits, each.cases) for each in test.groups], test.unanswered) == ([(1, 3)], 3)
    with pytest.raises(InputError, match="no column for y, so y cannot be back-tested"):
        theory.audit(rows, "y")


def test_many_answers_are_shown_in_bands_that_keep_every_row():
    text = "default(claim, 0.1). " + " ".join(f"odds_ratio(claim | f{n}, 1.{2**n + 10})." for n in range(5))
    rows = drawn(6, 2000, lambda rows: 0.2, **{f"f{n}": 0.5 for n in range(5)})
    [test] = Theory.parse(text).audit(rows, "claim").backtests
    assert (len(test.groups), len(test.bands)) == (32, 10)
    assert sum(each.hits for each in test.bands) == rows.claim.sum()


def test_an_audit_is_json_and_html_with_its_text_escaped():
    audit = Theory.parse("default('<b>' | young, 0.5).").audit(counted("<b>", ({"young": 1}, 1, 50)), "'<b>'")
    record = json.loads(json.dumps(audit.as_dict(), allow_nan=False))
    assert record == audit.as_dict()
    assert {key: record["rules"][0][key] for key in ("fact", "line", "hits", "status")} == {
        "fact": audit.rules[0].fact.text,
        "line": 1,
        "hits": 1,
        "status": "contradicted",
    }
    assert "&lt;b&gt;" in audit._repr_html_()
    assert "<b>" not in audit._repr_html_()


def test_a_cause_that_is_too_strong_is_contradicted_and_no_default_is_blamed():
    rows = counted("claim", ({"urban": 1}, 0, 50), ({"urban": 0}, 5, 50))
    audit = Theory.parse("default(claim, 0.1). cause(claim | urban, 0.5).").audit(rows)
    assert (audit.rules[0].fact.kind, audit.rules[0].status, audit.exceptions) == ("cause", "contradicted", [])
