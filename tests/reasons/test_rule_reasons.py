"""What `why`, the notes and `pdr check` say of a network made of rules, through each interface."""

import pytest

from pdr_lp import Theory
from pdr_lp.frontend import graph
from tests.places import EXAMPLES, pdr

TESTS = """default(ill, 0.01).
default(one | ill, 0.9).
default(one | \\+ ill, 0.05).
default(other | ill, 0.8).
default(other | \\+ ill, 0.1).
"""


@pytest.fixture(scope="module")
def coeliac():
    return Theory.load(EXAMPLES / "coeliac.pl")


def variable(explanation, name):
    (found,) = [each for each in explanation.details["variables"] if each["name"] == name]
    return found


def lines(facts):
    return [fact["line"] for fact in facts]


def test_why_names_the_rules_of_the_rows_in_use_and_what_they_overrode(coeliac):
    test = variable(coeliac.why("coeliac", "ttg = 3, iga_deficient, \\+ gluten_free"), "ttg")
    used = {rule["fact"]["line"]: lines(rule["overrode"]) for rule in test["rules"]}
    assert (test["rows"], used) == (2, {29: [], 30: [], 32: [27, 28]})


def test_why_names_rivals(coeliac):
    test = variable(coeliac.why("ttg >= 10", "coeliac, iga_deficient, gluten_free"), "ttg")
    assert {rule["fact"]["line"]: lines(rule["rivals"]) for rule in test["rules"]} == {31: [32], 32: [31]}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("twin", {"twin": (True, True)}),
        ("relative", {"relative": (True, False), "twin": (False, False)}),
        ("\\+ relative", {}),
        ("do(\\+ relative)", {"twin": (False, False)}),
    ],
)
def test_why_tells_which_factors_a_case_meets(coeliac, given, expected):
    explanation = coeliac.why("coeliac", f"{given}, sex = male, \\+ diabetes, \\+ iga_deficient")
    factors = variable(explanation, "coeliac")["factors"]
    assert {factor["condition"]: (factor["applies"], factor["sure"]) for factor in factors} == expected


def test_the_short_text_is_short_and_the_rest_is_there_on_request(coeliac):
    explanation = coeliac.why("coeliac", "relative, diabetes, sex = female, ttg = 30, ferritin = 9, \\+ gluten_free")
    assert len(explanation.lines) <= 14
    assert any("odds times [5, 7] for diabetes" in line for line in explanation.lines)
    assert sum(" moves it from " in line for line in explanation.all_lines) == 6
    assert any("default(twin, " in line for line in explanation.all_lines)


def test_an_answer_notes_a_missing_base_rate_only_where_it_matters():
    theory = Theory.parse(TESTS + "default(smoker, 0.2). odds_ratio(ill | smokr, 2).")
    (note,) = theory.tight("ill", "one").notes
    assert note.startswith("smokr has no base rate")
    assert note.endswith("did you mean smoker?")
    assert theory.tight("ill", "one, smokr").notes == theory.tight("one", "ill").notes == []


def said(text, words):
    return [note for note in Theory.parse(text, "t").check(under="bayes") if words in note]


def test_check_names_each_variable_with_no_base_rate():
    notes = said(
        "default(x | a, 0.1). default(y | a, 0.1). default(y | \\+ a, 0.2). cause(z | y, 0.5).", "no base rate"
    )
    assert [note.split()[0] for note in notes] == ["x", "a", "z"]


def test_check_names_each_row_that_rivals_left_wide():
    text = "default(x, 0.1).\ndefault(x | a, 0.2).\ndefault(\\+ x | b, 0.6).\n"
    (note,) = said(text, "left wide")
    assert all(part in note for part in ("[0.2, 0.4]", "(t:2)", "(t:3)", "add default(x | (a, b), [Low, High])"))
    assert said(text + "default(x | (a, b), 0.5).", "left wide") == []
    assert said("variable(v, [x, y, z]). default(v = x | a, 0.7). default(v = y | b, 0.6).", "cannot all hold")


def test_check_shows_the_overall_rate_beside_a_baseline():
    (note,) = said("default(a, 0.5).\ndefault(x, 0.2).\nodds_ratio(x | a, 4).", "overall")
    assert note == "default(x, 0.2) (t:2) is the rate with none of the factors; overall, the network gives x 0.35"


def test_check_says_what_is_taken_to_be_independent():
    assert said(TESTS, "one and other are taken to be independent of each other once ill is known")
    assert not said(TESTS + "default(other | (ill, one), 0.9).", "one and other")


def test_a_picture_of_a_default_theory_under_bayes_is_its_network():
    theory = Theory.parse("variable(n, integer). default(n >= 5, 0.25). default(x | n >= 5, 0.5).")
    assert r'"n\nn >= 5: 0.25\n"' in graph.picture(theory, "true", under="bayes").dot


def test_the_command_checks_under_the_semantics_that_it_is_given(tmp_path):
    (tmp_path / "t.pl").write_text(TESTS + "strict(x | a). strict(\\+ x | b).")
    done = pdr("check", tmp_path / "t.pl", "--under", "bayes")
    assert (done.returncode, done.stdout) == (1, "")
    assert "leave a row of the network no model" in done.stderr


def test_a_program_gives_factors_in_its_own_module(tmp_path):
    (tmp_path / "p.pl").write_text(
        ":- use_module(library(pdr)).\ndefault(x, 0.2).\ndefault(a, 0.5).\nodds_ratio(x | a, 4).\n"
        "main :- consistent, tight(x, a, [L, _]), why(x, a, Why), get_dict(variables, Why, [V]), get_dict(name, V, N),"
        " format('~4f ~s', [L, N]).\n"
    )
    assert pdr("prolog", tmp_path / "p.pl", "-g", "main", status=0).stdout == "0.5000 x"
