"""The forms of the facts that have options, sizes or spellings."""

import pickle

import pytest

from pdr_lp import InputError, Theory

DECLARED = "variable(age, integer, [range(0, 120)]). variable(bmi, real). variable(sex, [male, female]).\n"


def texts(theory):
    return [fact.text for fact in theory.facts]


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("default(a | b, [0.9, 1], [priority(-2)])", None),
        ("default(a, 1, [priority(1)])", None),
        ("default(a, 0.5, [priority(0)])", "default(a, 0.5)"),
        ("default(a, 1, [])", "default(a)"),
        ("default(a | b, fit, [priority(1)])", None),
        ("odds_ratio(a | age >= 50, [1/3, 2.5])", None),
        ("odds_ratio(a | b, fit)", None),
        ("cause(a | b, [1, 1])", "cause(a | b, 1)"),
        ("alias(sex = male, 'M')", None),
        ("alias(sex = female, 2)", "alias(sex = female, '2')"),
        ('alias(age, "Age at entry")', "alias(age, 'Age at entry')"),
        (
            "variable(x, real, [unit('kg/m2'), range(-0.5, 1/3)])",
            "variable(x, real, [range(-0.5, 1r3), unit('kg/m2')])",
        ),
        ("variable(x, integer, [])", "variable(x, integer)"),
        ("strict((age >= 50, age < 64.5) | (\\+ bmi = 31.5 ; bmi =< -1 ; bmi > 1r3))", None),
    ],
)
def test_a_fact_is_printed_as_it_reads_back_and_is_stored(written, printed):
    theory = Theory.parse(f"{DECLARED}{written}.")
    assert texts(theory)[-1] == (printed or written)
    assert texts(Theory.parse(".\n".join([*texts(theory), ""]))) == texts(theory)
    assert texts(pickle.loads(pickle.dumps(theory))) == texts(theory)


@pytest.mark.parametrize(
    ("text", "cause", "hint"),
    [
        ("default(a, 1, priority(1)).", "not a list of options", "[priority(1)]"),
        ("default(a, 1, [priority(0.5)]).", "not an option", "whole number"),
        ("default(a, 1, [priority(1), priority(2)]).", "twice", "keep one"),
        ("default(a | b, c, [0.5, 1]).", "list of options", "brackets"),
        ("strict(a, fit).", "neither a probability", "default or a factor"),
        ("odds_ratio(a | b, 0).", "positive", "1.5"),
        ("odds_ratio(a | b, [2, 1]).", "lower first", "1.5"),
        ("odds_ratio(a | b, c, 2).", "takes 2 arguments", "brackets"),
        ("cause(a | b, 2).", "between 0 and 1", "percentage"),
        ("alias(sex = mael, 'M').", "not a value", "male?"),
        ("alias(age = 1, one).", "is about a number", "column"),
        ("alias(age, a-b).", "not the text", "quotes"),
        ("alias(age, Age).", "Age is an unbound", "'Age'"),
        ("variable(x, float).", "integer, real or a list", "variable(age, integer)"),
        ("variable(x, real, [range(2, 1)]).", "no value lies", "Lowest"),
        ("variable(x, integer, [range(0.2, 0.8)]).", "no value lies", "Lowest"),
        ("variable(x, real, [units(kg)]).", "not an option", "unit("),
        ("variable(age, [young, old]).", "declared twice", "keep one"),
        ("strict(weight >= 80).", "not a declared numeric", "variable(weight, real)"),
        ("strict(weight = 80.5).", "not a declared variable", "variable(weight, real)"),
        ("strict(aeg >= 80).", "not a declared numeric", "age?"),
        ("strict(age > bmi).", "another variable", "number"),
        ("strict(age <= 80).", "<= is not", "=<"),
        ("strict(age => 80).", "not a connective", ">="),
        ("strict(age \u2265 80).", "not part of the language", ">="),
        ("strict(age == 80).", "not a connective", "name = value"),
        ("strict(50 < age).", "starts with its number", "variable first"),
        ("strict(40 =< age < 50).", "two comparisons", "(age >= 40, age < 50)"),
        ("strict(age = '64').", "not a number", "quotes"),
        ("strict(age = 40-49).", "not a number", "range"),
        ("strict(age).", "needs a comparison", "age >= N"),
        ("strict(smoker = yes).", "not a declared variable", "\\+ smoker"),
        ("strict(sex = <5).", "starts with a comparison", "age < 5"),
        ("variable(true, real).", "cannot name a variable", "another name"),
        ("strict(sex > 1).", "no order", "sex = male"),
        ("query(a, age = 999).", "outside the range of age, which is 0 to 120", "not known"),
        ("strict(age < -1).", "outside the range", "unit"),
    ],
)
def test_a_mistake_has_its_line_cause_and_hint(text, cause, hint):
    with pytest.raises(InputError) as caught:
        Theory.parse(DECLARED + text)
    assert caught.value.line == 2
    assert cause in caught.value.cause
    assert hint in caught.value.hint


@pytest.mark.parametrize(
    "helper",
    [
        "cause(a, b). default(X | Y) :- cause(X, Y).",
        "alias(X, X). default(X | b) :- alias(a, X).",
        "odds_ratio(a, Y) :- Y = b. default(X | Y) :- G =.. [odds_ratio, X, Y], call(G).",
        "cause(a). default(X | b) :- cause(X).",
    ],
)
def test_a_name_that_rules_call_stays_a_helper(helper):
    assert texts(Theory.parse(helper)) == ["default(a | b)"]


def test_a_name_that_no_rule_calls_is_a_fact_in_its_place():
    text = "short(a, 'A'). alias(X, Y) :- short(X, Y). default(X) :- member(X, [a]). alias(a, aa)."
    assert texts(Theory.parse(text)) == ["alias(a, 'A')", "default(a)", "alias(a, aa)"]


def test_a_question_waits_for_bounds_that_are_to_be_fitted():
    with pytest.raises(InputError, match=r":2: the bounds of default\(a \| b, fit\) have not been fitted"):
        Theory.parse("default(a, 0.5).\ndefault(a | b, fit).").tight("a", "b")


def test_an_alias_of_a_comparison_says_what_aliases_are_for():
    with pytest.raises(InputError, match="age >= 65 is about a number"):
        Theory.parse(DECLARED + "alias(age >= 65, 'Senior').")


@pytest.mark.parametrize("question", [Theory.z_partition, Theory.conflicts, Theory.priorities, Theory.check])
def test_ranks_wait_for_the_bounds_that_are_to_be_fitted(question):
    with pytest.raises(InputError, match="have not been fitted"):
        question(Theory.parse("default(a, 0.5). default(a | b, fit)."))
