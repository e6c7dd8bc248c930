"""The most probable values, the next test, sensitivity, interventions and reports."""

import math
import random
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from pdr_lp import ImpossibleEvidence, InputError, Theory
from tests.places import EXAMPLES, NETWORKS
from tests.reference import cases
from tests.reference.seeds import SEEDS, examples

ENGINE = (EXAMPLES / "engine.pl").read_text()
RULES = """variable(grade, [low, mid, high]).
default(grade = low, 0.5). default(grade = mid, 0.3). default(grade = high, 0.2).
default(smokes, 0.25).
default(ill, 0.1). default(ill | grade = high, 0.3). odds_ratio(ill | smokes, 3).
default(cough, 0.05). cause(cough | ill, 0.6). cause(cough | smokes, 0.2).
cpt(scan | ill, 0.8). cpt(scan | \\+ ill, 0.1).
"""


@cache
def public(name):
    return Theory.load(NETWORKS / name)


@pytest.mark.skipif(not NETWORKS.is_dir(), reason="the public networks are not beside the checkout")
def test_the_recorded_answers_are_given():
    for case in cases.load("diagnosis"):
        theory = public(case["network"])
        if "p" in case:
            found, expected = theory.tight(case["query"], case["given"]).lower, case["p"]
        elif "top" in case:
            found = [p for _, p in theory.most_probable(case["of"], case["given"], len(case["top"]))]
            expected = case["top"]
        else:
            bits = dict(theory.next_test(case["query"], case["given"], case["among"]))
            found, expected = [bits.get(name, bits.get(name.strip("'"))) for name in case["among"]], case["bits"]
        assert found == pytest.approx(expected, rel=1e-5, abs=1e-12 if "top" in case else 1e-7), case


class Drawn:
    """A small network as plain arrays, with evidence of every kind as a weight for each world."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.sizes = [rng.choice([2, 2, 3]) for _ in range(rng.randint(2, 5))]
        self.parents = [rng.sample(range(v), min(v, rng.randint(0, 2))) for v in range(len(self.sizes))]
        self.rows = {
            (v, case): self._row(size)
            for v, size in enumerate(self.sizes)
            for case in product(*[range(self.sizes[parent]) for parent in self.parents[v]])
        }
        self.worlds = list(product(*map(range, self.sizes)))
        self.forced, self.weights, pieces = {}, np.ones(len(self.worlds)), []
        for v in rng.sample(range(len(self.sizes)), rng.randint(0, 2)):
            pieces.append(self._evidence(v, rng.randrange(self.sizes[v])))
        self.given = ", ".join(pieces)
        self.theory = Theory.parse(self._text())

    def _row(self, size):
        weights = [self.rng.choice([0, 1, 2, 3, 7]) for _ in range(size)]
        weights[self.rng.randrange(size)] += 1
        return [Fraction(weight, sum(weights)) for weight in weights]

    def _evidence(self, v, state):
        holds, other = self.holds(v, state), self.holds(0, 0)
        text, weights = self.rng.choice(
            [
                ("{}", holds),
                ("\\+ {}", ~holds),
                ("({} ; v0 = 0)", holds | other),
                ("likelihood({}, 2.5)", np.where(holds, 2.5, 1)),
                ("do({})", holds),
            ]
        )
        self.weights *= weights
        self.forced |= {v: state} if text.startswith("do") else {}
        return text.format(f"v{v} = {state}")

    def _text(self):
        facts = [f"variable(v{v}, {list(range(size))})." for v, size in enumerate(self.sizes)]
        for (v, case), row in self.rows.items():
            condition = ", ".join(f"v{parent} = {s}" for parent, s in zip(self.parents[v], case, strict=True))
            facts += [f"cpt(v{v} = {state} | ({condition or 'true'}), {p})." for state, p in enumerate(row)]
        return "\n".join(facts)

    def holds(self, v, state):
        return np.array([world[v] == state for world in self.worlds])

    def posterior(self, rows=None):
        def chance(v, world):
            return (rows or self.rows)[v, tuple(world[parent] for parent in self.parents[v])][world[v]]

        free = [v for v in range(len(self.sizes)) if v not in self.forced]
        joint = self.weights * [float(math.prod(chance(v, world) for v in free)) for world in self.worlds]
        return joint / joint.sum() if joint.any() else None

    def marginal(self, posterior, variables):
        return np.einsum(posterior.reshape(self.sizes), range(len(self.sizes)), variables)


@given(SEEDS)
@examples(60)
def test_the_most_probable_values_are_those_of_the_joint_table(seed):
    drawn = Drawn(seed)
    chosen = drawn.rng.sample(range(len(drawn.sizes)), drawn.rng.randint(1, len(drawn.sizes)))
    if (posterior := drawn.posterior()) is None:
        with pytest.raises(ImpossibleEvidence):
            drawn.theory.most_probable(given=drawn.given)
        return
    table = drawn.marginal(posterior, chosen)
    ranking = drawn.theory.most_probable([f"v{v}" for v in chosen], drawn.given, top=7)
    assert [p for _, p in ranking] == pytest.approx(sorted(table[table > 0], reverse=True)[:7])
    assert len(dict(ranking)) == len(ranking)
    for text, p in ranking:
        assert table[tuple(int(piece[-1]) for piece in text.split(", "))] == pytest.approx(p)
    assert drawn.theory.most_probable([f"v{v}" for v in chosen], drawn.given, top=2) == ranking[:2]


@given(SEEDS)
@examples(60)
def test_the_bits_are_the_mutual_information_of_the_joint_table(seed):
    drawn = Drawn(seed)
    if (posterior := drawn.posterior()) is None:
        return
    target, *others = drawn.rng.sample(range(len(drawn.sizes)), len(drawn.sizes))
    for query, outcomes in ((f"v{target}", slice(None)), (f"v{target} = 0", 0)):
        ranking = drawn.theory.next_test(query, drawn.given, [f"v{v}" for v in others])
        for name, bits in ranking:
            joint = drawn.marginal(posterior, [target, int(name[1:])])
            joint = np.array([joint[0], joint[1:].sum(0)]) if outcomes == 0 else joint
            apart = np.outer(joint.sum(1), joint.sum(0))[joint > 0]
            assert bits == pytest.approx((joint[joint > 0] * np.log2(joint[joint > 0] / apart)).sum(), abs=1e-12)
        assert [bits for _, bits in ranking] == pytest.approx(sorted(dict(ranking).values(), reverse=True))


@given(SEEDS)
@examples(25)
def test_a_rows_effect_is_its_finite_difference(seed):
    drawn, step = Drawn(seed), Fraction(1, 10**8)
    if (posterior := drawn.posterior()) is None:
        return
    query = drawn.holds(last := len(drawn.sizes) - 1, 0)
    expected = []
    for key, row in drawn.rows.items():
        for state, p in enumerate(row):
            move = -step if p == 1 else step
            moved = [other - move * (other / (1 - p) if p < 1 else Fraction(1, len(row) - 1)) for other in row]
            moved[state] = p + move
            expected.append((drawn.posterior({**drawn.rows, key: moved}) - posterior)[query].sum() / move)
    ranking = drawn.theory.sensitivity(f"v{last} = 0", drawn.given)
    assert [effect for _, effect in sorted(ranking, key=lambda pair: pair[0].id)] == pytest.approx(expected, abs=1e-4)
    assert [abs(e) for _, e in ranking] == pytest.approx(sorted([abs(e) for _, e in ranking], reverse=True))


def effects(text, query, evidence):
    return {fact.text: effect for fact, effect in Theory.parse(text).sensitivity(query, evidence)}


def answer(text, query, evidence):
    return Theory.parse(text).tight(query, evidence, "bayes")


@pytest.mark.parametrize("evidence", ["\\+ starts", "prob(starts, 0.3), lights"])
@pytest.mark.parametrize(
    ("fact", "old", "new"),
    [
        ("cpt(starts | (\\+ fuel ; battery = flat), 0)", "flat), 0)", "flat), 1.0e-7)"),
        ("cpt(fuel, 0.95)", "0.95", "0.9500001"),
    ],
)
def test_a_row_that_covers_several_cases_or_leaves_a_rest_has_one_effect(evidence, fact, old, new):
    before, after = (answer(text, "fuel", evidence).lower for text in (ENGINE, ENGINE.replace(old, new)))
    assert effects(ENGINE, "fuel", evidence)[fact] == pytest.approx((after - before) / 1e-7, rel=1e-4)


@pytest.mark.parametrize(
    ("fact", "changes"),
    [
        ("default(smokes, 0.25)", {"0.25": "0.2500001"}),
        ("odds_ratio(ill | smokes, 3)", {"smokes, 3": "smokes, 3.0000001"}),
        ("cause(cough | ill, 0.6)", {"0.6": "0.6000001"}),
        ("cpt(scan | ill, 0.8)", {"0.8": "0.8000001"}),
        (
            "default(grade = low, 0.5)",
            {"low, 0.5": "low, 0.5000001", "mid, 0.3": "mid, 0.29999994", "= high, 0.2": "= high, 0.19999996"},
        ),
    ],
)
def test_a_rules_effect_is_its_finite_difference(fact, changes):
    moved = RULES
    for old, new in changes.items():
        moved = moved.replace(old, new)
    before, after = (answer(text, "ill", "cough, scan").lower for text in (RULES, moved))
    assert effects(RULES, "ill", "cough, scan")[fact] == pytest.approx((after - before) / 1e-7, rel=1e-4)


@pytest.mark.parametrize(
    ("text", "query", "evidence", "points"),
    [
        (ENGINE, "fuel", "\\+ starts", {"0.95": "[0.93, 0.97]", "0.4": "[0.2, 0.6]", "0.7": "[0.6, 0.8]"}),
        (RULES, "ill", "cough", {"0.25": "[0.2, 0.3]", "3": "[2, 4]", "0.6": "[0.5, 0.7]"}),
    ],
)
def test_an_intervals_effect_is_how_much_its_midpoint_narrows_the_answer(text, query, evidence, points):
    def widened(but=None):
        wide = text.partition("query(")[0]
        for point, interval in points.items():
            wide = wide if point == but else wide.replace(f" {point})", f" {interval})")
        return wide

    def width(text):
        return answer(text, query, evidence).upper - answer(text, query, evidence).lower

    found = effects(widened(), query, evidence)
    for point, interval in points.items():
        [effect] = [effect for fact, effect in found.items() if interval in fact]
        assert effect == pytest.approx(width(widened()) - width(widened(but=point)))


def test_a_network_of_rules_is_explained_and_tested_like_its_posteriors():
    theory = Theory.parse(RULES)
    ranking = theory.most_probable(given="cough", top=100)
    assert (len(ranking), sum(p for _, p in ranking)) == (24, pytest.approx(1))
    assert ranking[3][1] == pytest.approx(theory.tight(ranking[3][0], "cough").lower)
    assert [name for name, _ in theory.next_test("ill", "cough")] == ["scan", "grade", "smokes"]


def test_uncertain_evidence_revises_the_distribution_that_is_ranked():
    theory = Theory.parse(ENGINE)
    for text, p in theory.most_probable("battery, fuel", "prob(starts, 0.2), lights", top=4):
        assert p == pytest.approx(theory.tight(text, "prob(starts, 0.2), lights").lower)


def test_a_numeric_variables_values_are_its_pieces():
    theory = Theory.parse("variable(age, integer). default(age < 40, 0.3). default(age < 60, 0.8).")
    assert theory.states("age") == ["age < 40", "age >= 40, age < 60", "age >= 60"]
    assert [text for text, _ in theory.most_probable(top=2)] == ["age >= 40, age < 60", "age < 40"]


def test_thousands_of_variables_do_not_underflow():
    theory = Theory.parse("cpt(c(N), 0.6) :- between(1, 2000, N).")
    (best, p), (second, q) = theory.most_probable(top=2)
    assert (best.count("\\+"), second.count("\\+")) == (0, 1)
    assert (float(p / Fraction(3, 5) ** 2000), float(q / p)) == pytest.approx((1, 2 / 3))


def test_derivatives_survive_evidence_too_rare_for_floats():
    text = "cpt(a, 0.3). cpt(c(N) | a, 0.001) :- between(1, 150, N). cpt(c(N) | \\+ a, 0.001) :- between(1, 150, N)."
    found = effects(text, "a", ", ".join(f"c({n})" for n in range(1, 151)))
    assert (found["cpt(a, 0.3)"], found["cpt(c(7) | a, 0.001)"]) == pytest.approx((1, 0.21 / 0.001))


def test_ties_break_the_same_way_each_time():
    rankings = [Theory.parse("cpt(a, 0.5). cpt(b, 0.5). cpt(c | a, 0.5). cpt(c | \\+ a, 0.5).") for _ in range(2)]
    assert rankings[0].most_probable(top=8) == rankings[1].most_probable(top=8)
    assert rankings[0].most_probable()[0][0] == "a, b, c"
    assert rankings[0].next_test("a") == [("b", 0), ("c", 0)]


def test_an_interval_network_ranks_tests_at_its_centre_and_has_no_most_probable_values():
    theory = Theory.parse(ENGINE.replace("0.95", "[0.93, 0.97]"))
    with pytest.warns(UserWarning, match="central network"):
        ranking = theory.next_test("fuel", "\\+ starts")
    assert dict(ranking) == pytest.approx(dict(Theory.parse(ENGINE).next_test("fuel", "\\+ starts")))
    with pytest.raises(InputError, match="point network"):
        theory.most_probable("battery")


@pytest.mark.parametrize(
    ("given", "blamed"),
    [("true", "smoker"), ("do(smoker), age >= 40", "age"), ("do(smoker), likelihood(ill, [2, 3])", "the evidence")],
)
def test_a_refusal_of_most_probable_values_names_what_has_intervals(given, blamed):
    theory = Theory.parse(
        "variable(age, integer). default(age >= 60, 0.4). default(ill, 0.1). cause(ill | smoker, 0.5)."
    )
    with pytest.raises(InputError, match=f"but {blamed} has intervals") as caught:
        theory.most_probable("ill", given)
    assert ("a rate is missing" in caught.value.hint) == (blamed != "the evidence")


def test_a_comparison_in_a_report_is_printed_like_any_other():
    theory = Theory.parse("variable(age, integer). default(age >= 60, 0.4).")
    given = "do(age >= 60), likelihood(\\+ age < 60, 2)"
    assert theory.tight("age >= 60", given, "bayes").given == given


def test_evidence_may_be_a_mapping():
    theory = Theory.parse(ENGINE)
    assert theory.most_probable(given={"starts": False}) == theory.most_probable(given="\\+ starts")
    assert theory.next_test("battery", {"starts": False}) == theory.next_test("battery", "\\+ starts")
    assert theory.sensitivity("fuel", {"starts": False}) == theory.sensitivity("fuel", "\\+ starts")


def test_a_name_may_be_plain_or_quoted():
    theory = Theory.parse("variable('HR', [low, high]). cpt('HR' = low, 0.2). cpt('a b', 0.5). cpt(f(x), 0.1).")
    [(text, _)] = theory.most_probable(["HR", "'a b'", "f(x)", "a b, HR"])
    assert text == "'HR' = high, 'a b', \\+ f(x)"
    assert theory.states("HR") == theory.states("'HR'") == ["'HR' = low", "'HR' = high"]
    assert theory.next_test("HR", among="a b") == [("'a b'", 0)]


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("most_probable", {"of": ["feul"]}, "no variable feul\n.*fuel"),
        ("most_probable", {"of": ["Feul"]}, "no variable 'Feul'"),
        ("most_probable", {"of": [3]}, "must be text"),
        ("most_probable", {"top": 0}, "whole number above 0"),
        ("most_probable", {"top": 1.5}, "whole number above 0"),
        ("next_test", {"query": "prob(fuel, 0.5)"}, "prob"),
        ("sensitivity", {"query": "battery"}, "needs a value"),
        ("tight", {"query": "do(fuel)"}, "part of the evidence by itself"),
        ("tight", {"query": "fuel", "given": "(do(fuel) ; lights)"}, "part of the evidence by itself"),
        ("tight", {"query": "fuel", "given": "do(lights)", "under": "zero"}, "only under bayes"),
        ("tight", {"query": "fuel", "given": "do(\\+ battery = good)"}, "exactly one value"),
        ("tight", {"query": "fuel", "given": "likelihood((fuel, lights), 2)"}, "exactly one variable"),
        ("tight", {"query": "fuel", "given": "likelihood(fuel, -2)"}, "needs a ratio"),
    ],
)
def test_a_mistake_is_named(method, arguments, cause):
    with pytest.raises(InputError, match=cause):
        getattr(Theory.parse(ENGINE), method)(**arguments)


def test_a_case_can_hold_interventions_and_reports_and_why_weighs_them():
    theory = Theory.parse(ENGINE + "case(swapped, (do(battery = good), likelihood(\\+ fuel, 3), \\+ starts)).")
    reasons = theory.why("fuel", "case(swapped)")
    assert theory.applicable("case(swapped)") == ["bayes"]
    assert reasons.answer.lower == pytest.approx(0.95 * 0.02 / (0.95 * 0.02 + 3 * 0.05))
    assert [each["evidence"] for each in reasons.details["influences"]] == [
        "do(battery = good)",
        "likelihood(\\+ fuel, 3)",
        "\\+ starts",
    ]


def test_do_and_likelihood_take_nothing_from_a_theory_that_uses_those_names():
    theory = Theory.parse("cpt(a, 0.5). cpt(do(a) | a, 0.9). cpt(do(a) | \\+ a, 0.3).")
    assert theory.tight("a", "do(a)").lower == pytest.approx(0.75)
    assert "only under bayes" in Theory.parse("default(a, 0.5).").tight("a", "do(a)").notes[0]
