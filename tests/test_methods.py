"""The methods that only large theories take by themselves give the answers of the definitions."""

import pytest

from tests.methods import PROLOG, PYTHON, forced
from tests.reference.compare import disagreement

# These pay for a solver process or a crowd of worlds at every step, however small the theory.
SLOW = {"column generation", "crowd", "junction tree of cut formulas"}


@pytest.mark.parametrize(
    ("method", "seed"),
    [(method, seed) for method in (*PYTHON, *PROLOG) for seed in range(7000, 7003 if method in SLOW else 7008)],
)
def test_a_forced_method_follows_the_definitions(method, seed):
    with forced(method):
        report = disagreement(seed)
    assert report is None, report
