"""What each part of the definition of a network made of rules does, and what is refused."""

import pickle

import pytest

from pdr_lp import InconsistentTheory, InputError, LimitExceeded, Theory


def bounds(text, query, given="true"):
    answer = (Theory.parse(text) if isinstance(text, str) else text).tight(query, given, "bayes")
    return answer.empty or pytest.approx((answer.lower, answer.upper), abs=1e-9)


FAMILY = """
default(two, 0.1). default(history, 0.2). strict(history | two).
default(ill, 0.2). odds_ratio(ill | history, 2). odds_ratio(ill | two, 4).
"""
MARKER = """
variable(marker, real). default(ill, 0.1).
default(marker >= 10 | ill, 0.9). default(marker >= 10 | \\+ ill, 0.1).
default(scan | marker >= 50, 0.8). default(scan | marker < 50, 0.2).
"""
VALUES = "variable(v, [x, y, z]). "


@pytest.mark.parametrize(
    ("text", "query", "given", "expected"),
    [
        pytest.param("default(x, [0.1, 0.5]). default(x | a, [0.4, 0.9]).", "x", "a", (0.4, 0.9), id="specific"),
        pytest.param("default(x, 0.1, [priority(1)]). default(\\+ x | a, 0.4).", "x", "a", (0.1, 0.1), id="priority"),
        pytest.param("default(x | a, [0.1, 0.3]). default(x | b, [0.2, 0.6]).", "x", "a, b", (0.1, 0.6), id="rivals"),
        pytest.param("default(x | a, 0.5).", "a", "true", (0, 1), id="no facts"),
        pytest.param(
            VALUES + "default(v = x, [0.5, 0.6]). default(v = y | a, [0.3, 0.7]).",
            "v = y",
            "a",
            (0.3, 0.7),
            id="a general interval does not cut down a specific one",
        ),
        pytest.param(
            VALUES + "default(v = x | a, 0.7). default(v = y | b, 0.6).", "v = x", "a, b", (0, 0.7), id="ce's choices"
        ),
        pytest.param("default(x, 0.2). cause(x | a, 0.5). cause(x | b, 0.5).", "x", "a, b", (0.8, 0.8), id="causes"),
        pytest.param(
            "default(x, 0.2). odds_ratio(x | a, 2). odds_ratio(x | (a ; a), 4).", "x", "a", (1 / 3, 0.5), id="hull"
        ),
        pytest.param("default(x, 0.2). odds_ratio(x | a, 9). strict(x, [0, 0.4]).", "x", "a", (0.4, 0.4), id="clamp"),
        pytest.param(FAMILY, "ill", "two", (0.5, 0.5), id="specific by an ancestor's strict fact"),
        pytest.param(FAMILY, "ill", "two, do(\\+ history)", (0.5, 0.5), id="a row that only do reaches"),
        pytest.param(
            "strict(b | a). default(x | b, 0.1). default(x | (a ; c), 0.2). default(x | (b ; c), 0.9).",
            "x",
            "a, c, do(\\+ b)",
            (0.2, 0.9),
            id="an excluded row ignores the ancestors",
        ),
        pytest.param(MARKER, "ill", "marker = 11", (0.5, 0.5), id="a value observes its range"),
        pytest.param(MARKER, "marker >= 50", "marker = 11", (0, 0), id="a value rules out the rest of its range"),
        pytest.param(MARKER, "scan", "marker = 60", (0.8, 0.8), id="children have a row for each piece"),
        pytest.param(MARKER, "marker >= 20", "ill", (0, 0.9), id="shares are unknown"),
        pytest.param(MARKER, "marker >= 12", "marker = 11", (0, 0), id="two thresholds of the question"),
        pytest.param(MARKER, "scan", "do(marker >= 10)", (0.2, 0.8), id="do keeps the unknown shares of a range"),
        pytest.param(MARKER, "ill", "do(marker >= 10), scan", (0.1, 0.1), id="do on a range cuts its parents off"),
        pytest.param(MARKER, "marker >= 70", "do(marker >= 50)", (0, 1), id="do on a piece that the question cuts"),
        pytest.param(MARKER, "marker >= 5", "do(marker >= 50)", (1, 1), id="do on a range settles other thresholds"),
        pytest.param("cpt(a, 0.5). default(x, 0.1). default(x | a, 0.3).", "a", "x", (0.75, 0.75), id="both sorts"),
        pytest.param(
            "variable(n, integer). cpt(n >= 5, 0.25). cpt(x | n >= 5, 1). cpt(x | n < 5, 0).",
            "x",
            "true",
            (0.25, 0.25),
            id="cpt rows with a number",
        ),
    ],
)
def test_rules_fill_in_the_rows(text, query, given, expected):
    assert bounds(text, query, given) == expected


@pytest.mark.parametrize(
    ("text", "error", "words", "lines"),
    [
        ("default(a | b, 0.5).\ndefault(c).\ndefault(b | a, 0.5).", InputError, "cycle: a -> b -> a", [1, 3]),
        ("default(c).\ndefault(a | (a ; b), 0.5).", InputError, "cycle: a -> a", [2]),
        ("default(c).\nstrict(implies(a, b)).", InputError, "about a and b", [2]),
        ("cpt(a, 0.5).\ndefault(c).\ndefault(a, 0.5).", InputError, "both cpt rows and rules", [1, 3]),
        ("default(x | a, 0.1).\ndefault(a).\ndefault(x | a, 0.2).", InconsistentTheory, "z-partition", [1, 3]),
        ("strict(x | a).\nstrict(x | c).\nstrict(\\+ x | (b, \\+ c)).", InconsistentTheory, "no model", [1, 3]),
        ("strict(\\+ x | a).\nstrict(a | b).\ndefault(x | b).", InconsistentTheory, "z-partition", [1, 2, 3]),
        ("odds_ratio(x | a, 2).\ndefault(x, 0.1).\ncause(x | b, 0.1).", InputError, "ratios and causes", [1, 3]),
        ("odds_ratio(x | a, 2).\nodds_ratio(\\+ x | b, 2).", InputError, "same one of its values", [1, 2]),
        (VALUES + "\nodds_ratio(v = x | a, 2).", InputError, "two values, but v has 3", [2]),
        (
            "cause(x | a, 0.1).\ncause(x | (a, b), 0.2).\ncause(x | d, 0.1).\ncause(x | (a, c), 0.3).",
            InputError,
            "count twice",
            [1, 2, 4],
        ),
    ],
)
def test_an_error_names_its_facts(text, error, words, lines):
    with pytest.raises(error, match=words) as caught:
        Theory.parse(text, "t").marginals(under="bayes")
    assert [number for number in range(1, 5) if f"  t:{number}: " in str(caught.value)] == lines


def test_do_refuses_a_range_that_spans_two_values():
    with pytest.raises(InputError, match="exactly one value"):
        bounds(MARKER, "scan", "do(marker >= 5)")


def test_a_factor_on_the_combination_ends_the_double_count():
    text = "default(x, 0). cause(x | a, 0.1). cause(x | (a, b), 0.2). cause(x | (a, c), 0.3)."
    assert bounds(text + " cause(x | (a, b, c), 0.4).", "x", "a, b, c") == (0.4, 0.4)


def test_only_factors_or_both_sorts_make_bayes_the_default():
    plain = Theory.parse("default(a | b). default(b | a).")
    assert plain.semantics[-1] == "ce"
    assert "bayes" not in plain.applicable()
    assert plain.consistent()
    assert plain.network is None
    for text in (FAMILY, "cpt(a, 0.5). strict(b | a)."):
        theory = Theory.parse(text)
        assert theory.semantics == theory.applicable() == ["bayes"]
        with pytest.raises(InputError, match="does not apply"):
            theory.tight("true", under="ce")


def test_consistency_is_judged_under_the_semantics_asked_for():
    theory = Theory.parse("default(x | a). default(\\+ x | b). strict(x | c). strict(\\+ x | d).")
    assert theory.consistent()
    assert not theory.consistent(under="bayes")


def test_a_default_theory_shows_its_network_under_bayes():
    marker, _, scan = Theory.parse(MARKER).nodes("bayes")
    assert (marker.states, marker.parents) == (["under 10", "10 to under 50", "50 or more"], ["ill"])
    assert (marker.propositions, scan.parents) == (["marker >= 10", "marker >= 50"], ["marker"])


@pytest.mark.parametrize("text", [MARKER, FAMILY, "default(a | v = y, 0.3). default(v = x, 0.5). " + VALUES])
def test_marginals_agree_with_single_questions(text):
    theory = Theory.parse(text)
    for proposition, answer in theory.marginals(under="bayes").items():
        assert bounds(theory, proposition) == (answer.lower, answer.upper)


def test_a_pickle_keeps_factors_and_numbers():
    theory = pickle.loads(pickle.dumps(Theory.parse(FAMILY + MARKER.replace("default(ill, 0.1).", ""))))
    assert bounds(theory, "ill", "two, marker = 12") == (0.9, 0.9)


def test_only_a_question_that_needs_an_unfitted_fact_is_refused():
    theory = Theory.parse("default(a, 0.25). default(x, 0.1). odds_ratio(x | a, fit).")
    assert theory.consistent()
    assert bounds(theory, "a") == (0.25, 0.25)
    with pytest.raises(InputError, match=r"not been fitted(.|\n)*odds_ratio\(x \| a, fit\)"):
        theory.tight("x")


def test_causes_under_strict_facts_stay_a_chain():
    theory = Theory.parse("""
        default(x, 0).
        default(severe(I), 0.01) :- between(1, 30, I).
        default(fault(I) | \\+ severe(I), 0.1) :- between(1, 30, I).
        strict(fault(I) | severe(I)) :- between(1, 30, I).
        cause(x | fault(I), 0.1) :- between(1, 30, I).
        cause(x | severe(I), 0.5) :- between(1, 30, I).
    """)
    expected = 1 - (1 - 0.01 * 0.5 - 0.99 * 0.1 * 0.1) ** 30
    assert bounds(theory, "x") == (expected, expected)


def test_a_variable_with_many_parents_gets_only_the_rows_that_a_case_needs():
    theory = Theory.parse("default(x, 0.01). default(x | r(I), 0.5) :- between(1, 60, I).")
    given = ", ".join(f"\\+ r({number})" for number in range(2, 61))
    assert bounds(theory, "x", given) == (0.01, 0.5)
    with pytest.raises(LimitExceeded, match="x"):
        theory.tight("x", under="bayes")
