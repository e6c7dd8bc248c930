"""Runs the plunit tests in tests/prolog."""

import pytest

from tests.places import ROOT, SWIPL, pdr, run

FILES = sorted((ROOT / "tests" / "prolog").glob("test_*.pl"))

# run_tests/0 also succeeds where no test was loaded.
GOAL = "once(plunit:current_test(_, _, _, _, _)), run_tests"


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_plunit_passes_under_plain_swipl(file):
    run(*SWIPL, "-g", GOAL, "-t", "halt", file, status=0)


@pytest.mark.parametrize("name", ["test_library", "test_networks"])
def test_the_library_passes_under_pdr_prolog(name):
    pdr("prolog", f"tests/prolog/{name}.pl", "-g", GOAL, status=0)
