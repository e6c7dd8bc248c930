"""The methods that only large theories take by themselves give the answers of the definitions."""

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
