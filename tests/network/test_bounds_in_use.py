"""Guaranteed and attained bounds through the interfaces, and at sizes where no vertices can be listed."""

import json
import math
import pickle
from fractions import Fraction
from functools import cache

import pytest

from pdr_lp import InputError, LimitExceeded, Theory
from tests.benchmark import widened
from tests.network import shapes
from tests.places import NETWORKS, SWIPL, pdr, run
from tests.reference.cases import load

# Evidence far from a query that it hardly moves, which is where the gap is widest.
DISTANT = r"""
cpt(cause, [0.3, 0.4]).
variable(hub, [a, b, c]).
cpt(hub = a | cause, [0.3, 0.4]).     cpt(hub = b | cause, [0.3, 0.4]).
cpt(hub = a | \+ cause, [0.25, 0.35]). cpt(hub = b | \+ cause, [0.3, 0.4]).
cpt(sign(N) | hub = S, [0.4, 0.6]) :- between(1, 9, N), member(S, [a, b, c]).
"""
SIGNS = ", ".join(f"sign({n})" for n in range(1, 10))


@cache
def distant():
    return Theory.parse(DISTANT)


def test_an_answer_that_is_not_tight_shows_both_pairs_and_rounds_the_guaranteed_one_outward():
    answer = distant().tight("cause", SIGNS, effort=0)
    least, greatest = answer.attained
    assert answer.lower < least < greatest < answer.upper
    assert Fraction(answer.rounded[0]) <= answer.lower < answer.upper <= Fraction(answer.rounded[1])
    assert answer.result == "[{}, {}] (attained [{:.6g}, {:.6g}])".format(*answer.rounded, least, greatest)
    assert answer.as_dict()["attained"] == [least, greatest]
    assert pickle.loads(pickle.dumps(answer)).attained == answer.attained
    assert distant().marginals(SIGNS, effort=0)["cause"].attained == answer.attained
    assert distant().why("cause", SIGNS, effort=0).answer == answer
    row = {f"sign({n})": "yes" for n in range(1, 10)}
    assert next(distant().batch([row], "cause", effort=0, rounded=True))["cause_upper"] == answer.rounded[1]


def test_a_tight_interval_is_printed_outward_too_but_not_for_the_error_of_floats():
    theory = Theory.parse("cpt(a, [2r3, 5r6]). cpt(b, [0.45, 0.7]). cpt(c, 2r3).")
    assert [theory.tight(query).result for query in "abc"] == ["[0.666666, 0.833334]", "[0.45, 0.7]", "0.666667"]


def test_more_effort_narrows_the_gap_until_the_answer_is_tight_and_each_effort_is_repeatable():
    answers = [distant().tight("cause", SIGNS, effort=effort) for effort in (0, 8, 10**6)]
    widths = [answer.upper - answer.lower for answer in answers]
    assert widths[0] > widths[1] > widths[2]
    assert answers[2].attained == (answers[2].lower, answers[2].upper)
    assert Theory.parse(DISTANT).tight("cause", SIGNS, effort=8) == answers[1]


@pytest.mark.parametrize("effort", [-1, 1.5, "many", True])
def test_an_effort_is_a_whole_number(effort):
    with pytest.raises(InputError, match="is no effort"):
        distant().tight("cause", effort=effort)


def test_a_claim_that_turns_on_the_gap_is_unknown_with_a_note_and_cannot_be_entailed():
    rough, exact = (distant().tight("cause", SIGNS, effort=effort) for effort in (0, 10**6))
    claim = f"prob(cause, [0, {(rough.upper + exact.upper) / 2:.6f}])"
    answer = distant().ask(claim, SIGNS, effort=0)
    assert (answer.verdict, len(answer.notes)) == ("unknown", 1)
    assert "raise the effort" in answer.notes[0]
    with pytest.raises(LimitExceeded, match="do not settle"):
        distant().entails(claim, SIGNS, effort=0)
    assert distant().entails(claim, SIGNS, effort=10**6)
    for bounds, verdict in (("[0, 0.9]", "yes"), ("[0.9, 1]", "no"), ("[0, 0.35]", "unknown")):
        settled = distant().ask(f"prob(cause, {bounds})", SIGNS, effort=0)
        assert (settled.verdict, settled.notes) == (verdict, [])


def test_a_joint_claim_that_bounds_leave_open_is_unknown_in_a_network_made_of_rules():
    theory = Theory.parse(r"default(a, [0.2, 0.6]). default(b | a, 0.9). default(b | \+ a, 0.1).")
    answer = theory.ask("prob(a, [0, 0.3]), prob(b, [0.5, 1])", under="bayes")
    assert (answer.verdict, "do not settle" in answer.notes[0]) == ("unknown", True)


def test_the_command_line_the_repl_and_prolog_take_an_effort_and_give_what_is_attained(tmp_path):
    path, expected = tmp_path / "distant.pl", distant().tight("cause", SIGNS, effort=1)
    path.write_text(DISTANT)
    printed = pdr("ask", path, "cause", "--given", SIGNS, "--effort", "1", "--json", status=0).stdout
    assert json.loads(printed) == expected.as_dict()
    assert expected.result in pdr("repl", path, input=f":effort 1\ncause given {SIGNS}\n", status=0).stdout
    goal = f"load_theory('{path}', T), tight(cause, ({SIGNS}), I, [theory(T), effort(1), attained(A)]), print([I, A])"
    printed = run(*SWIPL, "-g", "use_module(library(pdr))", "-g", goal, "-t", "halt", status=0).stdout
    assert json.loads(printed) == [[expected.lower, expected.upper], [*expected.attained]]


def tight_pairs(text, questions):
    theory = Theory.parse(text)
    answers = [theory.tight(*question) for question in questions]
    assert all(answer.attained == (answer.lower, answer.upper) for answer in answers)
    return [answer.attained for answer in answers]


def test_a_long_chain_is_tight_in_both_directions():
    forward, backward, _ = tight_pairs(*shapes.chain(300))

    def last(first, stay, start):
        return start / (1 - stay + start) + (first - start / (1 - stay + start)) * (stay - start) ** 299

    assert forward == pytest.approx((last(0.3, 0.998, 0.001), last(0.4, 0.999, 0.002)), rel=1e-9)
    assert 0.3 < backward[0] < backward[1] < 1


def test_one_disease_with_a_hundred_tests_is_tight():
    odds = [1 / 99 * (0.6 / 0.42 * 0.38 / 0.6) ** 50, 2 / 98 * (0.62 / 0.4 * 0.4 / 0.58) ** 50]
    assert tight_pairs(*shapes.one_disease(100))[0] == pytest.approx([x / (1 + x) for x in odds], rel=1e-9)


def test_a_noisy_or_of_many_causes_with_intervals_needs_no_table():
    text = shapes.noisy_or(60)[0].replace("0.02", "[0.02, 0.03]").replace("0.1)", "[0.1, 0.2])")
    assert tight_pairs(text, [("down",)]) == [pytest.approx((1 - 0.99 * 0.998**60, 1 - 0.99 * 0.994**60))]


def test_a_table_that_is_too_large_is_refused_with_its_variable_and_what_to_observe():
    with pytest.raises(LimitExceeded, match=r"table of ill .* 40 of its parents") as refusal:
        Theory.parse(shapes.odds_ratios(40)[0]).tight("ill")
    assert "f(0)" in refusal.value.hint


def test_a_row_is_never_refused_for_its_vertices():
    states = [f"s{n}" for n in range(40)]
    text = f"variable(x, [{', '.join(states)}])." + "".join(f" cpt(x = {state}, [0, 0.05])." for state in states)
    among = " ; ".join(f"x = {state}" for state in states[:23])
    assert tight_pairs(text, [("x = s0", f"({among})")]) == [pytest.approx((0, 0.05 / (1 - 17 * 0.05)))]


def test_a_ladder_of_many_thresholds_keeps_its_constraints():
    ladder = "".join(f"default(age < {n}, [{3 * n - 1}r90, {3 * n + 1}r90]). " for n in range(1, 30))
    answer = Theory.parse(f"variable(age, integer). {ladder}").tight("age >= 5, age < 20", under="bayes")
    assert (answer.lower, answer.upper) == pytest.approx((43 / 90, 47 / 90))


@pytest.mark.skipif(not NETWORKS.is_dir(), reason="the public networks are absent")
@pytest.mark.parametrize("name", ["asia", "child", "alarm", "win95pts"])
def test_bounds_on_widened_public_networks_hold_the_recorded_posteriors_narrowly(name):
    theory, ratios = Theory.parse(widened.widened(name)), []
    for case in load("interval_networks"):
        if case["network"] == name:
            answer, (least, greatest) = theory.tight(case["query"], case["given"], effort=4), case["attained"]
            assert answer.lower - 1e-8 <= least < greatest <= answer.upper + 1e-8  # The rows have nine decimals.
            assert answer.attained == pytest.approx((least, greatest), abs=1e-4)
            ratios.append((answer.upper - answer.lower) / (greatest - least))
    assert math.prod(ratios) ** (1 / len(ratios)) < 1.25
