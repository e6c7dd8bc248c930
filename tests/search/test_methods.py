"""The methods that only large theories take by themselves give the answers of the definitions."""

import subprocess
import sys
from fractions import Fraction

import pytest

from pdr_lp import Theory
from pdr_lp.solver.lp import highs
from pdr_lp.solver.problem import Problem
from tests.methods import PROLOG, PYTHON, forced
from tests.places import ROOT
from tests.reference.compare import disagreement
from tests.search import systems


@pytest.mark.parametrize("method", PYTHON)
def test_a_method_answers_by_itself_and_agrees_with_brute_force(method):
    with forced(method) as answered:
        for seed in range(18):
            systems.check(seed)
    assert answered[PYTHON[method][0]] >= 10
    assert method == "repair" or answered["simplex"] <= 1


@pytest.mark.parametrize("seed", range(7000, 7005))
@pytest.mark.parametrize("method", PROLOG)
def test_a_way_to_slice_follows_the_definitions(method, seed):
    with forced(method):
        report = disagreement(seed)
    assert report is None, report


def test_both_bounds_of_a_small_query_take_one_call_of_linprog(monkeypatch):
    calls, linprog = [], highs.linprog
    monkeypatch.setattr(highs, "linprog", lambda *given, **options: calls.append(1) or linprog(*given, **options))
    problem = Problem([[1, "true", Fraction(1, 2), Fraction(3, 5)], [2, 1, Fraction(4, 5), Fraction(9, 10)]], [])
    assert problem.bounds([], 2, "true") == [Fraction(2, 5), Fraction(19, 20)]
    assert len(calls) == 1


def test_a_variable_that_nothing_else_mentions_may_take_any_value():
    half = Fraction(1, 2)
    problem = Problem(
        [[["amo", [3, 4, 5]], "true", Fraction(1), Fraction(1)], [1, "true", half, half], [2, 1, half, half]], []
    )
    assert problem.bounds([], 2, "true") == [Fraction(1, 4), Fraction(3, 4)]


def test_intervals_on_one_conditional_and_classical_questions_import_no_scipy():
    program = """if True:
        import sys
        from pdr_lp import Theory
        rivals = Theory.parse("default(a | b, [0.2, 0.5]). default(a | c, [0.4, 0.7]). default(a | d, 0.9).")
        classical = Theory.parse("default(f | b). default(b | p). default(f | p, 0). default((w ; h) | b).")
        answers = [rivals.tight("a", "b, c"), rivals.tight("a", "b, d"), classical.tight("(w ; h)", "p")]
        print(*[f"{each.lower} {each.upper}" for each in answers], "scipy" in sys.modules)"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)
    assert done.stdout == "2/5 1/2 1/5 9/10 1 1 False\n"


@pytest.mark.parametrize("method", PYTHON)
def test_a_world_that_gains_less_than_the_float_tolerance_is_not_overlooked(method):
    text = r"""variable(colour, [red, green, blue]).
        strict(t | \+ colour = blue, [0, 1.0e-9]). strict(t | colour = red, [0.999999999, 1])."""
    with forced(method):
        assert Theory.parse(text).tight("other", "colour = red", "zero", time_limit=20).upper == 1


@pytest.mark.parametrize("method", PYTHON)
@pytest.mark.parametrize("digits", [18, 19, 20, 400])
def test_bounds_around_the_size_of_machine_integers_stay_exact(method, digits):
    bound = f"0.5{'0' * (digits - 2)}1"
    with forced(method):
        theory = Theory.parse(f"strict(a | b, [0, {bound}]). strict(b | c, [0.1, 1]).")
        assert theory.verdict(f"prob(a | b, [0, {bound}]), prob(c | b, [0, 1])", "prob(c, 0.5)") == "yes"
        assert theory.tight("(a, b)").upper == Fraction(bound)
