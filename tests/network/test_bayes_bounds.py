"""Guaranteed and attained bounds, against every choice of vertices in fractions."""

import random
from fractions import Fraction as F  # noqa: N817
from itertools import product

import numpy as np
import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from pdr_lp.bayes import IMPOSSIBLE_EVIDENCE, Variable, from_rows, posterior, row_sets, rule_tables
from pdr_lp.bayes.credal import bisection, bounds, descent, relaxation, schedule, vertices
from pdr_lp.bayes.credal.bounds import Enclosure, attained
from pdr_lp.bayes.polytopes import polytope
from tests.network.samples import WEIGHTS, Sample
from tests.reference import networks as reference

seeds = st.integers(0, 2**32).map(random.Random)
styles = st.sampled_from(sorted(WEIGHTS))


def shuffled(problem):
    return random.Random(0).sample(sorted(problem.sizes.keys() - problem.keep), len(problem.sizes) - 1)


NO_LISTS = [(vertices, "_MOST_WORK", 0), (vertices, "_ALWAYS", 0)]
NO_SEARCH = [*NO_LISTS, (bounds, "SMALL_QUESTION", 0), (bounds, "DEFAULT_EFFORT", 0)]
BUCKETS = [(schedule, "_MAX_CHAIN", -(10**9))]
TIGHT_WAYS = {
    "as shipped": [],
    "by search": NO_LISTS,
    "by search, without the relaxation": [*NO_LISTS, *BUCKETS, (schedule, "_MAX_WORK", -(10**9))],
}
ROUGH_WAYS = {
    "without a search": NO_SEARCH,
    "in buckets": [*NO_SEARCH, *BUCKETS],
    "in any order": [*NO_SEARCH, *BUCKETS, (schedule, "_smallest_first", shuffled)],
    "near underflow": [*NO_SEARCH, (relaxation, "MOST_DEPTH", 3), (relaxation, "_FLOOR", 0.01)],
    "with no vertex listed": [*NO_SEARCH, (row_sets, "_MAX_LISTED", 0)],
    "with every table decomposed": [*NO_LISTS, (rule_tables, "SMALL_TABLE", 1)],
}


def near(found, exact):
    return abs(F(found) - exact) <= F(2, 10**9) * min(exact, 1 - exact) + F(1, 10**15) * exact


def check(answer, exact, tight):
    """`exact` has the posterior of every choice of vertices, and every value between them is some network's."""
    if not exact:
        assert answer == IMPOSSIBLE_EVIDENCE
        return
    lower, upper = answer
    if lower != upper:
        assert lower <= exact[0] <= exact[-1] <= upper
    for end in attained(answer):
        assert exact[0] <= end <= exact[-1] or near(end, exact[0]) or near(end, exact[-1])
    if not isinstance(answer, Enclosure):
        assert (near(lower, exact[0]), near(upper, exact[-1])) == (True, True)
    assert not (tight and isinstance(answer, Enclosure))


def question(sample):
    return sample.formula(), ("and", [sample.formula() for _ in range(sample.rng.randrange(4))])


@settings(max_examples=40)
@given(seeds, styles)
def test_the_bounds_hold_every_network_and_the_attained_ones_are_some_networks(rng, style):
    sample = Sample(rng, style)
    for _ in range(2):
        query, evidence = question(sample)
        exact = reference.posteriors(sample.nodes, query, evidence)
        for way, changes in (TIGHT_WAYS | ROUGH_WAYS).items():
            note(way)
            with pytest.MonkeyPatch.context() as patch:  # Makes a small network go the way that large ones do.
                for change in changes:
                    patch.setattr(*change)
                for rules in sample.network.rules.values():
                    rules.layouts.clear()
                check(sample.answer(posterior, query, evidence), exact, way in TIGHT_WAYS)


def tangled(rng):
    """Six propositions with up to two parents each, and an interval in every row."""
    rows, width = [], rng.choice([F(1, 20), F(1, 4)])
    for variable in range(6):
        parents = rng.sample(range(variable), min(variable, rng.randint(1, 2)))
        for case in product(*[(2 * parent + 1, 2 * parent + 2) for parent in parents]):
            p = F(rng.randint(1, 9), 10)
            rows.append((2 * variable + 1, ("and", [*case]), max(p - width, F(0)), min(p + width, F(1))))
    return from_rows([Variable(f"v{variable}") for variable in range(6)], rows)


@settings(max_examples=80)
@given(seeds)
def test_the_relaxation_holds_the_listed_vertices_where_rows_have_many_contexts(rng):
    network, query, evidence = tangled(rng), rng.randint(1, 6), ("and", [rng.choice([9, 10]), rng.choice([11, 12])])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vertices, "_MOST_WORK", 19)
        exact = posterior(network, query, evidence)
        for change in NO_SEARCH:
            patch.setattr(*change)
        # Without local search, no bound is right merely because the best network was found.
        patch.setattr(descent.Descent, "moved", lambda self, start, changes: start)
        lower, upper = posterior(network, query, evidence)
    assert lower - 1e-12 <= exact[0] <= exact[1] <= upper + 1e-12


@settings(max_examples=30)
@given(seeds, styles)
def test_an_intervention_cuts_the_parents_off_and_a_report_weighs_the_worlds(rng, style):
    sample = Sample(rng, style, most=rng.choice([1, 16]))
    query, evidence = question(sample)
    atom = rng.choice(rng.choice(sample.atoms))
    reports = [(sample.formula(1, [rng.choice(sample.atoms)]), rng.choice([F(1, 3), 7, 0])) for _ in range(2)]
    special = [("do", [atom]), *[("likelihood", [formula], ratio, ratio) for formula, ratio in reports]]
    exact = reference.posteriors(reference.intervened(sample.nodes, atom), query, evidence, reports)
    check(sample.answer(posterior, query, ("and", [evidence, *special])), exact, tight=True)


@pytest.mark.parametrize("corners", [bisection.MAX_CORNERS, 1])
@settings(max_examples=15)
@given(seeds, st.sampled_from(["narrow", "zeros"]))
def test_bounds_under_uncertain_evidence_hold_every_network(corners, rng, style):
    sample = Sample(rng, style, most=16, count=4)
    (query, evidence), condition, cell = question(sample), rng.choice(["true", sample.formula()]), sample.formula(0)
    weights = sorted(F(rng.randrange(1, 5), 5) for _ in range(2))
    exact = []
    for joint in reference.joints(sample.nodes):

        def mass(*formulas, joint=joint):
            return sum(p for world, p in joint.items() if reference.holds(("and", [evidence, *formulas]), world))

        for w in weights if mass(cell) and mass(-cell) else ():
            top, bottom = (
                w * mass(cell, condition, part) / mass(cell) + (1 - w) * mass(-cell, condition, part) / mass(-cell)
                for part in (query, "true")
            )
            exact += [top / bottom] if bottom else []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pdr_lp.bayes.credal.revision.MAX_CORNERS", corners)
        patch.setattr(bisection, "MAX_EFFORT", 2**17)
        answer = sample.answer(posterior, query, evidence, condition, [(cell, *weights)])
    if exact:
        assert answer[0] - 1e-15 <= min(exact) <= max(exact) <= answer[1] + 1e-15
        assert answer[0] <= attained(answer)[0] <= attained(answer)[1] <= answer[1]


@settings(max_examples=40)
@given(seeds)
def test_a_polytope_has_the_vertices_and_least_expectations_of_its_constraints(rng):
    size = rng.randint(2, 5)
    constraints = [
        ([rng.random() < 0.5 for _ in range(size)], *sorted(F(rng.choice([0, 1, 2, 3, 5, 6, 6]), 6) for _ in range(2)))
        for _ in range(rng.randint(0, 3))
    ]
    exact, found = reference.vertices(size, constraints), polytope(size, constraints)
    assert (found is None) == (not exact)
    if found:
        points = np.array(sorted(exact), float)
        assert sorted(found.vertices(1000).tolist()) == points.tolist()
        costs = np.array([[rng.randrange(-3, 4) for _ in range(size)] for _ in range(6)], float)
        assert (found.cheapest(costs) * costs).sum(1) == pytest.approx((costs @ points.T).min(1))
        assert (np.array(found.centre()) > 0).tolist() == points.any(0).tolist()
