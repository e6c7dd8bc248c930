"""Forces small theories down the paths that only large ones take by themselves, where brute force can follow."""

from contextlib import contextmanager

import pytest

from pdr_lp import Theory, _prolog
from pdr_lp.solver import constraints, junction, pricing

NO_TREE = (junction, "solve_on_tree", lambda program: None)
PRICED = (constraints, "FEW_ATOMS", 0)
FLOATS = (constraints, "FEW_ROWS", 0)

PYTHON = {
    "elimination": [PRICED],
    "maxsat": [PRICED, (pricing, "_WIDTH", 0)],
    "junction tree": [PRICED, FLOATS],
    "junction tree of cut formulas": [FLOATS, (junction, "_WIDEST_FORMULA", 2)],
    "column generation": [PRICED, FLOATS, NO_TREE],
    "column generation among all worlds": [FLOATS, NO_TREE],
    "crowd": [PRICED, NO_TREE, (constraints, "MANY_ROWS", 2)],
}
PROLOG = {
    "anchors": ("pdr_common_slices:least_watchers(32)", "pdr_common_slices:least_watchers(1)"),
    "one solver for the whole theory": ("pdr_slice:dense_sizes(20, 2000)", "pdr_slice:dense_sizes(0, 2000)"),
}


def _swap(old, new):
    assert _prolog.janus().query_once(f"retract({old}), assertz({new})")["truth"]


@contextmanager
def forced(method):
    Theory.parse("")  # loads the reasoner
    with pytest.MonkeyPatch.context() as patch:
        for setting in PYTHON.get(method, []):
            patch.setattr(*setting)
        if method in PROLOG:
            _swap(*PROLOG[method])
        try:
            yield
        finally:
            if method in PROLOG:
                _swap(*reversed(PROLOG[method]))
