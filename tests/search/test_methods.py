"""The methods that only large theories take by themselves give the answers of the definitions."""

from fractions import Fraction

import pytest

from pdr_lp import Theory
from tests.methods import PROLOG, PYTHON, forced
from tests.reference.compare import disagreement


@pytest.mark.parametrize("seed", range(7000, 7005))
@pytest.mark.parametrize("method", [*PYTHON, *PROLOG])
def test_a_forced_method_follows_the_definitions(method, seed):
    with forced(method):
        report = disagreement(seed)
    assert report is None, report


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
