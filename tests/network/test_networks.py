"""Networks through the Python API: their answers, verdicts, reasons and errors."""

import gc
import gzip
import json
import signal
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import ImpossibleEvidence, InputError, LimitExceeded, Node, Theory, budget
from pdr_lp.formats import converted_text
from tests.places import EXAMPLES, NETWORKS
from tests.reference import Reference

public = pytest.mark.skipif(not NETWORKS.is_dir(), reason="the public networks are absent")

BIF = """network test { }
variable table { type discrete [ 3 ] { <5, 1, true }; }
variable Mod { type discrete [ 2 ] { yes, no }; }
probability ( table ) { table 0.33, 0.33, 0.33; }
probability ( Mod | table ) {
  (true) 0.9, 0.1;
  default 0.3, 0.7;
}
"""
ROUGH = r"cpt(a, [0.2, 0.6]). cpt(b | a, 0.9). cpt(b | \+ a, 0.1). cpt(c, [0, 0.5]). cpt(d, 0.3)."


@cache
def arm():
    return Theory.load(EXAMPLES / "robot_arm.pl")


def published(name):
    cases = map(json.loads, (NETWORKS / "answers.jsonl").read_text().splitlines())
    return [case for case in cases if case["network"] == f"{name}.bif"]


def bounds(answer):
    return answer.lower, answer.upper


def test_the_robot_arm_shows_the_three_patterns():
    found = [arm().why(each.query, each.given) for each in arm().queries]
    assert [each.answer.result for each in found] == ["0.45", "0.639344", "0.5"]
    last = [each.details["influences"][-1] for each in found]
    assert [each["kind"] for each in last] == ["causal", "diagnostic", "explaining_away"]
    assert [each["shift"][0] for each in last] == pytest.approx([0.2125, 39 / 61 - 0.5, 0.5 - 39 / 61])
    assert "lowers it by 0.139344, from 0.639344 to 0.5" in found[2].lines[1]
    assert found[2].lines[2].endswith("battery -> moves <- liftable")


def test_evidence_that_is_d_separated_does_not_act():
    reasons = arm().why("battery", "liftable")
    assert [(each["kind"], each["shift"]) for each in reasons.details["influences"]] == [("d_separated", [0, 0])]
    assert "d-separated" in reasons.lines[1]


def test_impossible_evidence_is_empty_and_why_names_the_pieces():
    evidence = r"moves, liftable, \+ battery"
    assert arm().tight("liftable", evidence).empty == "impossible_evidence"
    assert {answer.empty for answer in arm().marginals(evidence).values()} == {"impossible_evidence"}
    assert arm().why("liftable", evidence).details["posteriors"][0]["contradiction"] == ["moves", r"\+ battery"]
    assert arm().tight("liftable | moves", r"\+ battery").empty == "impossible_condition"
    assert arm().verdict("prob(moves, 0.3)", evidence) == "impossible"
    assert arm().entails("prob(moves, 0.3)", evidence, vacuous=True)
    with pytest.raises(ImpossibleEvidence):
        arm().entails("prob(moves, 0.3)", evidence)


def test_uncertain_evidence_follows_jeffreys_rule():
    assert arm().tight("moves", "liftable, prob(battery, 0.2)").lower == pytest.approx(0.18)
    assert bounds(arm().marginals("prob(battery, [0.2, 0.4])")["moves"]) == pytest.approx((0.095, 0.19))
    assert arm().tight("moves", "prob(battery, 0)").upper == 0
    assert arm().tight("battery", "prob(liftable | battery, 1)").lower == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ("prob(battery, 0.2), prob(liftable, 0.3)", "exactly one variable"),
        ("prob((battery ; liftable), 0.2)", "exactly one variable"),
        ("prob(moves | battery, 0.2)", "has no meaning"),
        ("prob(battery, 0.2) ; prob(battery, 0.3)", "has no meaning"),
    ],
)
def test_other_uncertain_evidence_is_refused(evidence, cause):
    with pytest.raises(InputError, match=cause):
        arm().tight("moves", evidence)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("prob(d, 0.3000000002)", "yes"),
        ("prob(d, 0.300000002)", "no"),
        (r"\+ prob(d, 0.3)", "no"),
        ("prob(a, [0.2, 0.6]), prob(b, [0.26, 0.58])", "yes"),
        ("prob(a, 0.4)", "unknown"),
        ("prob(a, [0.7, 1])", "no"),
        (r"prob(a, [0, 0.4]) ; prob(\+ a, [0, 0.6])", "yes"),
        ("prob(a, [0, 0.39]) ; prob(a, [0.41, 1])", "unknown"),
        ("exactly_one([prob(a, [0, 0.7]), prob(d, 0.3)])", "no"),
        ("prob(a, [0, 0.3]), prob(c, [0, 0.2])", "unknown"),
        ("prob(d | c, 0.9)", "unknown"),  # It holds, vacuously, only where c is impossible.
        ("prob(d | false, 0.9)", "yes"),
    ],
)
def test_claims_are_decided_over_all_the_networks_within_the_intervals(claim, verdict):
    theory = Theory.parse(ROUGH)
    assert (theory.verdict(claim), theory.entails(claim)) == (verdict, verdict == "yes")


RARE = r"cpt(fault, {0}). cpt(loss | fault, {0}). cpt(loss | \+ fault, 0). cpt(coin, 0.5)."


@pytest.mark.parametrize("rate", ["3r100000", "3r1000000000000"])
@pytest.mark.parametrize("given", ["true", "prob(coin, 0.3)"])
def test_a_claim_on_a_rare_event_allows_for_rounding_only(rate, given):
    theory, rare = Theory.parse(RARE.format(rate)), Fraction(rate.replace("r", "/")) ** 2
    for share, verdict in ((0, "no"), (Fraction(5, 3), "no"), (Fraction(100_001, 100_000), "no"), (1, "yes")):
        for head, p in (("loss", share * rare), (r"(\+ loss ; \+ fault)", 1 - share * rare)):
            assert theory.verdict(f"prob({head}, {p.numerator}r{p.denominator})", given) == verdict
    loss = theory.tight("loss", given)
    assert (loss.at_least(rare), loss.at_most(rare), loss.at_most(0), loss.at_least(2 * rare)) == (1, 1, 0, 0)
    none = theory.tight(r"\+ loss", given)
    assert (none.at_least(1 - rare), none.at_most(1 - rare), none.at_least(1)) == (True, True, False)
    assert theory.tight(r"loss ; \+ loss", given).at_least(1)


def test_a_claim_that_bounds_cannot_decide_is_refused():
    theory, claim = Theory.parse(ROUGH), "prob(a, [0, 0.3]), prob(b, [0.5, 1])"
    assert not theory.entails(claim)
    with pytest.raises(InputError, match="bounds do not decide"):
        theory.verdict(claim)


@settings(max_examples=60)
@given(st.lists(st.integers(0, 10), min_size=6, max_size=6), st.sampled_from(["{}, {}", "{} ; {}", "iff({}, {})"]))
def test_a_verdict_is_true_of_every_member_network(tenths, shape):
    low, high, *ends = (number / 10 for number in (*sorted(tenths[:2]), *sorted(tenths[2:4]), *sorted(tenths[4:])))
    claim = shape.format(f"prob(a, {ends[:2]})", f"prob(b, {ends[2:]})")
    rows = r"cpt(a, {}). cpt(b | a, 1). cpt(b | \+ a, 0.5)."
    members = {Theory.parse(rows.format(n / 20)).verdict(claim) for n in range(round(low * 20), round(high * 20) + 1)}
    try:
        verdict = Theory.parse(rows.format([low, high])).verdict(claim)
    except InputError as refusal:
        verdict = refusal.cause
    assert "do not decide" in verdict or members == ({"yes", "no"} if verdict == "unknown" else {verdict})


def test_bounds_under_uncertain_evidence_may_lie_between_the_vertices():
    rows = r"cpt(ill, {}). cpt(test | ill, {}). cpt(test | \+ ill, 0.3)."
    answer = Theory.parse(rows.format([0.4, 0.5], [0.1, 0.9])).tight("ill", "prob(test, 0.5)")
    grid = [
        (p * s / (p * s + (1 - p) * 0.3) + p * (1 - s) / (p * (1 - s) + (1 - p) * 0.7)) / 2
        for p, s in product([0.4, 0.5], [0.1 + n / 100_000 for n in range(80_001)])
    ]
    assert bounds(answer) == pytest.approx((min(grid), max(grid)), abs=1e-9)
    assert answer.upper > max(grid[80_001], grid[-1]) + 0.01


def test_a_long_disjunction_keeps_its_digits_when_it_is_tiny():
    query = " ; ".join(f"fault({n})" for n in range(1, 201))
    for rate, expected in (("0.001", 1 - 0.999**200), ("1.0e-30", 2e-28)):
        theory = Theory.parse(f"cpt(fault(N), {rate}) :- between(1, 200, N).")
        assert theory.tight(query).lower == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("cpt(a, 0.5).\ncpt((a, b), 0.2).", 2, "one value of one variable"),
        ("cpt(a, 0.5).\ncpt(b | a, 0.2).", 2, "no row for b given"),
        ("cpt(a, 0.5).\n\ncpt(a, 0.5).", 3, "overlaps"),
        ("cpt(a, 0.5).\ncpt(\\+ a, 0.7).", 2, "add up to 1.2"),
        ("cpt(a | (b ; \\+ b), 0.5).\ncpt(b | (a ; \\+ a), 0.5).", 2, "cycle"),
        ("cpt(rain, 0.5).\nquery(rian).", 2, "did you mean rain"),
        ("cpt(rain, 0.5).\ncase(today, rian).", 2, "did you mean rain"),
        ("cpt(rain, 0.5).\nvariable(sky, [clear]).", 2, "sky has no probabilities"),
    ],
)
def test_a_faulty_network_is_refused_with_its_line(text, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        Theory.parse(text)
    assert error.value.line == line


@pytest.mark.parametrize("under", ["bayes", "zero"])
def test_an_unknown_proposition_is_an_error_that_lists_near_ones(under):
    for query, evidence in (("batery", "true"), ("moves", "batery"), ("prob(batery, 0.5)", "true")):
        with pytest.raises(InputError, match="did you mean battery"):
            arm().ask(query, evidence, under)


def test_a_network_has_its_own_semantics_and_no_ranks():
    assert (arm().semantics, arm().applicable("prob(moves, 0.5)")) == (["zero", "bayes"], ["bayes"])
    assert arm().consistent()
    penguins = Theory.load(EXAMPLES / "penguins.pl")
    assert penguins.network is None
    assert bounds(penguins.marginals("penguin")["fly"]) == (0, Fraction(1, 20))
    for refused in (arm().z_partition, lambda: arm().tight("moves", under="ce")):
        with pytest.raises(InputError, match="a network"):
            refused()


def test_check_points_out_idle_parts():
    notes = Theory.parse("cpt(a, 0.5).\ncpt(b | a, 0). cpt(b | \\+ a, 0).\ncpt(c, 0.5).").check()
    assert [note.split(":")[1][0] for note in notes] == ["3", "2", "2"]
    assert arm().check() == []


class TestBif:
    @pytest.fixture(params=["plain.bif", "PACKED.BIF.GZ"])
    def path(self, request, tmp_path):
        path = tmp_path / request.param
        path.write_bytes(gzip.compress(BIF.encode()) if path.suffix == ".GZ" else BIF.encode())
        return path

    def test_names_and_states_need_no_renaming(self, path):
        theory = Theory.load(path)
        assert theory.network[1] == Node("Mod", ["yes", "no"], ["table"], ["'Mod' = yes", "'Mod' = no"])
        assert list(theory.marginals()) == theory.propositions
        for state, expected in (("'<5'", 0.3), ("1", 0.3), ("'1'", 0.3), ("true", 0.9)):
            assert theory.tight("'Mod' = yes", f"table = {state}").lower == pytest.approx(expected)

    @pytest.mark.parametrize(
        ("query", "hint"),
        [("Mod = yes", "as in 'Mod'"), ("tabel = 1", "mean table"), ("'Mod' = yess", "mean yes"), ("table", "value")],
    )
    def test_a_slip_in_a_name_gets_a_hint(self, path, query, hint):
        with pytest.raises(InputError, match=hint):
            Theory.load(path).tight(query)

    def test_rows_are_facts_with_their_lines(self, path):
        facts = Theory.load(path).facts
        assert [fact.line for fact in facts] == [2, 3, 4, 4, 4, 7, 7, 7, 7, 6, 6]
        assert [fact.text for fact in facts] == [fact.text for fact in Theory.parse(converted_text(path)).facts]

    def test_zero_takes_the_normalised_rows(self, path):
        reasons = Theory.load(path).why("table = 1", under="zero")
        assert bounds(reasons.answer) == (Fraction(1, 3), Fraction(1, 3))
        assert {fact["line"] for fact in reasons.details["bounds"][0]["forced_by"]} <= {2, 4}

    def test_a_theory_may_include_one(self, path):
        (path.parent / "more.pl").write_text(f":- include('{path.name}').\ncase(big, table = true).")
        assert Theory.load(path.parent / "more.pl").tight("'Mod' = yes", "case(big)").lower == pytest.approx(0.9)


@public
@pytest.mark.parametrize("name", sorted(path.stem for path in NETWORKS.glob("*.bif")))
def test_published_answers_hold_of_the_file_and_of_its_facts(name):
    path, cases = NETWORKS / f"{name}.bif", published(name)
    assert cases
    for theory in (Theory.load(path), Theory.parse(converted_text(path))):
        for case in cases:
            assert bounds(theory.tight(case["query"], case["given"])) == pytest.approx((case["p"],) * 2, abs=1e-6)
    answer = theory.tight(cases[0]["query"], cases[0]["given"])
    assert theory.marginals(cases[0]["given"])[answer.query].lower == pytest.approx(answer.lower)


@public
@pytest.mark.parametrize("name", ["asia", "cancer"])
def test_zero_agrees_with_the_reference_and_holds_the_posterior(name):
    path = NETWORKS / f"{name}.bif"
    theory, reference = Theory.load(path), Reference(converted_text(path).replace("cpt(", "strict("))
    for number, case in enumerate(published(name)):
        lower, upper = bounds(theory.tight(case["query"], case["given"], "zero"))
        assert lower - 1e-6 <= case["p"] <= upper + 1e-6
        if number < 2:
            assert (lower, upper) == reference.tight(case["query"], case["given"], "zero")


def test_a_query_compiles_for_many_cases_at_once():
    query = r"(moves ; \+ battery) | liftable"
    rows = arm().batch([{"battery": True}, {"battery": False}], query, evidence="battery")
    assert [row[f"{query}_lower"] for row in rows] == pytest.approx([0.9, 1])


def test_a_formula_too_deep_for_python_is_refused():
    with pytest.raises(LimitExceeded, match="nested too deeply"):
        arm().tight("(battery, (liftable ; " * 495 + "moves" + "))" * 495)


def test_a_time_limit_and_ctrl_c_stop_the_work_and_leave_the_theory_usable():
    with pytest.raises(LimitExceeded, match="time limit"):
        arm().marginals("moves", time_limit=0)
    with pytest.raises(KeyboardInterrupt), budget.progress(lambda _: signal.raise_signal(signal.SIGINT)):
        arm().tight("liftable", "moves")
    assert arm().tight("moves", "liftable").lower == pytest.approx(0.45)


def test_threads_may_share_a_network(tmp_path):
    (tmp_path / "net.bif").write_text(BIF)
    theory = Theory.load(tmp_path / "net.bif")
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda under: theory.tight("'Mod' = yes", under=under).lower, ["zero", "bayes"] * 8)
    assert list(found) == pytest.approx([0.5] * 16)


def test_a_dropped_theory_frees_its_network():
    theory = Theory.parse(ROUGH)
    theory.marginals("b")
    network = weakref.ref(theory._numeric())
    del theory
    arm().tight("moves")
    assert network() is None


def test_questions_leave_next_to_nothing_behind():
    def blocks_after(count):
        for _ in range(count):
            arm().marginals("(moves ; liftable), prob(battery, 0.3)")
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(100)
    assert blocks_after(500) - before < 500
