"""Forces small theories down the paths that only large ones take by themselves, where brute force can follow."""

from collections import Counter
from contextlib import contextmanager, nullcontext

import pytest

from pdr_lp import Theory, _prolog
from pdr_lp.solver.logic import projection
from pdr_lp.solver.logic.circuit import FALSE
from pdr_lp.solver.lp import cliques, generation, highs, junction, methods, nested, pricing, sampling

NO_TREE = (junction, "solve_on_tree", lambda program, costs: None)
NO_HIGHS = (highs, "_optimum", lambda *arguments, **options: None)
PRICED = (methods, "FEW_ATOMS", 0)
PRESOLVED = (methods, "SOME_ATOMS", 0)
FLOATS = (methods, "FEW_ROWS", 0)
LARGE = (methods, "MANY_ROWS", 2)


def _with_ladders(circuit, watched, hard, ladders):
    return cliques.Formulas(circuit, watched, hard, True)


# The method that must then answer, and the settings that send programs to it.
PYTHON = {
    "as it is": ("junction tree", []),
    "junction tree": ("junction tree", [PRICED, FLOATS]),
    "junction tree of cut formulas": ("junction tree", [FLOATS, (cliques, "_WIDEST_FORMULA", 2)]),
    "junction tree with shared conditions": ("junction tree", [FLOATS, (junction, "_FEW_SHARE", 0)]),
    "junction tree with ladders": ("junction tree", [FLOATS, (junction, "Formulas", _with_ladders)]),
    "projection and presolve": ("junction tree", [PRESOLVED, (projection, "_MANY_HARD", 0)]),
    "column generation by elimination": ("column generation", [PRICED, NO_TREE, (pricing, "_PATIENCE", 0)]),
    "column generation from levels": ("column generation", [PRICED, NO_TREE, LARGE, (nested, "_NEAR", 1)]),
    "column generation": ("column generation", [PRICED, FLOATS, NO_TREE]),
    "column generation among all worlds": ("column generation", [FLOATS, NO_TREE]),
    "sampling": ("sampling", [PRICED, NO_TREE, PRESOLVED, LARGE, (nested, "_NEAR", -1)]),
    "repair": ("simplex", [PRICED, PRESOLVED, NO_HIGHS]),
}
# A predicate that gives a size, and a body that gives a small one.
PROLOG = {
    "superclasses": ("pdr_common_slices:least_watchers(_Least)", "_Least = 1"),
    "one solver for the whole theory": ("pdr_slice:dense_sizes(_Least, _Most)", "_Least = 0, _Most = 2000"),
}


@contextmanager
def wrapped(head, body):
    run = _prolog.janus().query_once
    assert run(f"wrap_predicate({head}, test, _, ({body}))")["truth"]
    try:
        yield
    finally:
        run(f"unwrap_predicate({head}, test)")


def _watch(patch, answered, method, owner, name, bounds_a_query):
    solve = getattr(owner, name)

    def watched(*arguments):
        outcome = solve(*arguments)
        answered[method] += outcome is not None and bounds_a_query(*arguments)
        return outcome

    patch.setattr(owner, name, watched)


@contextmanager
def forced(method):
    """Yields how many programs that bound a query each method has answered."""
    Theory.parse("")  # loads the reasoner
    answered = Counter()
    with pytest.MonkeyPatch.context() as patch:
        for setting in PYTHON[method][1] if method in PYTHON else []:
            patch.setattr(*setting)
        for watch in [
            ("junction tree", junction, "solve_on_tree", lambda _, costs: costs != [FALSE]),
            ("column generation", generation, "solve_by_generation", lambda program, _: program.cost != FALSE),
            ("sampling", sampling.Sampler, "solve", lambda _, program, __: program.cost != FALSE),
            ("simplex", methods, "solve_exactly", lambda program: program.cost != FALSE),
        ]:
            _watch(patch, answered, *watch)
        with wrapped(*PROLOG[method]) if method in PROLOG else nullcontext():
            yield answered
