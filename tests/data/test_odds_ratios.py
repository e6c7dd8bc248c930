import math
import re

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import norm

from pdr_lp import InputError, Theory
from tests.data.tables import bounds, counted, drawn, exact, fitted

ONE = "default(claim, fit). odds_ratio(claim | urban, fit)."
TABLE = counted("claim", ({"urban": 1}, 60, 200), ({"urban": 0}, 30, 300))


def sizes(theory):
    return [[*map(float, ends)] for fact in theory.facts for ends in re.findall(r"\[(.*), (.*)\]", fact.text)]


def wald(estimate, variance):
    return estimate + norm.ppf([0.025, 0.975]) * math.sqrt(variance)


def test_one_ratio_gets_the_interval_of_its_two_by_two_table():
    baseline, ratio = sizes(fitted(ONE, TABLE)[0])
    assert ratio == pytest.approx(np.exp(wald(math.log(60 / 140 * 9), 1 / 60 + 1 / 140 + 1 / 30 + 1 / 270)), abs=2e-4)
    assert baseline == pytest.approx(expit(wald(logit(0.1), 1 / 30 + 1 / 270)), abs=2e-4)


def test_a_default_on_the_other_value_is_fitted_as_such():
    low, high = sizes(fitted(ONE, TABLE)[0])[0]
    assert sizes(fitted(ONE.replace("claim", "\\+ claim", 1), TABLE)[0])[0] == pytest.approx([1 - high, 1 - low])


def test_a_factor_that_only_goes_with_another_is_not_counted_again():
    rows = drawn(1, 20_000, lambda rows: expit(-2 + math.log(4) * rows.smoker), smoker=0.4, noise=0.1)
    rows["lighter"] = rows.smoker ^ rows.noise
    text = "default(claim, fit). odds_ratio(claim | smoker, fit). odds_ratio(claim | lighter, fit)."
    _, smoker, lighter = sizes(fitted(text, rows)[0])
    assert 3 < smoker[0] < 4 < smoker[1] < 5
    assert 0.8 < lighter[0] < 1 < lighter[1] < 1.25


def test_a_more_specific_ratio_is_fitted_in_place_of_the_general_one():
    text = f"variable(bmi, real). {ONE.replace('urban', 'bmi >= 25')} odds_ratio(claim | bmi >= 30, fit)."
    rows = counted("claim", ({"bmi": 20}, 100, 1100), ({"bmi": 27.5}, 200, 1200), ({"bmi": 30}, 500, 1500))
    middles = [math.sqrt(low * high) for low, high in sizes(fitted(text, rows)[0])]
    assert middles[1:] == pytest.approx([2, 5], rel=1e-3)


def test_a_ratio_that_is_written_is_an_offset_at_both_its_ends():
    point = sizes(fitted(ONE.replace("urban, fit", "urban, [3, 3.0001]"), TABLE)[0])[0]
    wide = sizes(fitted(ONE.replace("urban, fit", "urban, [2, 5]"), TABLE)[0])[0]
    assert wide[0] < point[0] < 0.115 < point[1] < wide[1]
    assert point[1] - point[0] < 0.06


def test_a_baseline_class_without_a_claim_gets_an_upper_bound():
    rows = [*({"young": 0, **row} for row in TABLE), *counted("claim", ({"young": 1, "urban": 0}, 0, 50))]
    *others, young = sizes(fitted(f"{ONE} default(claim | young, fit).", rows)[0])
    assert young == pytest.approx(exact(0, 50), abs=2e-4)
    assert others == sizes(fitted(ONE, TABLE)[0])


def test_beside_causes_a_default_is_the_rate_without_them():
    theory, _ = fitted("default(claim, fit). cause(claim | urban, 0.2).", TABLE)
    assert bounds(theory, "claim", "\\+ urban") == pytest.approx(exact(30, 300), abs=1e-4)


@pytest.mark.parametrize(
    ("more", "cell", "cause", "named"),
    [
        ("odds_ratio(claim | x, fit).", lambda row: row["claim"] and row["urban"], "separation", ["x"]),
        ("odds_ratio(claim | x, fit).", lambda row: not row["claim"], "separation", ["x"]),
        ("odds_ratio(claim | x, fit).", lambda row: row["urban"], "collinear", ["urban", "x"]),
        ("odds_ratio(claim | x, fit).", lambda row: not row["urban"], "collinear", ["urban", "x"]),
        ("odds_ratio(claim | x, fit).", lambda row: False, "needs cases", ["x"]),
        ("cause(x | urban, fit).", lambda row: True, "a cause cannot be fitted", ["urban"]),
    ],
)
def test_what_has_no_estimate_gets_a_message_that_names_the_facts(more, cell, cause, named):
    with pytest.raises(InputError, match=cause) as refusal:
        Theory.parse(f"{ONE} {more}").fit([{**row, "x": cell(row)} for row in TABLE])
    assert all(f"| {name}, fit)" in str(refusal.value) for name in named)


def test_factors_are_audited_by_the_counts_that_the_theory_expects():
    text = "default(claim, 0.1). odds_ratio(claim | urban, [{}]). odds_ratio(claim | other, 9)."
    rows = [*({"other": 0, **row} for row in TABLE), *counted("claim", ({"other": 1, "urban": 0}, 50, 100))]
    checks = {each.fact.id: each for each in Theory.parse(text.format("3, 5")).audit(rows).rules}
    assert [(checks[n].hits, checks[n].cases, checks[n].status) for n in (1, 2, 3)] == [
        (140, 600, "fits"),
        (60, 200, "fits"),
        (50, 100, "fits"),
    ]
    assert checks[2].expected == pytest.approx((3 / 12, 5 / 14), abs=1e-4)
    worst = Theory.parse(text.format("1, 1.2")).audit(rows).rules[0]
    assert (worst.fact.id, worst.status) == (2, "contradicted")
