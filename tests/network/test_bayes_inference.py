"""Posteriors, against enumeration in fractions and against published networks."""

import json
import math
import random
import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F  # noqa: N817
from functools import cache
from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import budget
from pdr_lp.bayes import (
    Variable,
    buckets,
    circuit,
    elimination,
    from_rows,
    marginals,
    posterior,
    posteriors,
    propagation,
)
from pdr_lp.bayes.credal import vertices
from pdr_lp.errors import InputError, LimitExceeded
from pdr_lp.formats import read_network
from tests.places import NETWORKS
from tests.reference.networks import holds

public = pytest.mark.skipif(not NETWORKS.is_dir(), reason="the public networks are absent")
seeded = settings(max_examples=200)
seeds = st.integers(0, 2**32).map(random.Random)


def corners(bounds):
    """Each order of the states gives a vertex: fill them up one after another."""
    found = set()
    for order in permutations(range(len(bounds))):
        point = [low for low, _ in bounds]
        for state in order:
            point[state] += min(bounds[state][1] - point[state], 1 - sum(point))
        found.add(tuple(point))
    return found


def distribution(rng, size, wide=False):
    weights = [rng.choice([0, 1, 2, 3, 5]) for _ in range(size)]
    weights[rng.randrange(size)] += 1
    points = [F(weight, sum(weights)) for weight in weights]
    slack = [F(rng.randrange(4) * wide, 10) for _ in range(2 * size)]
    return [(max(p - slack.pop(), F(0)), min(p + slack.pop(), F(1))) for p in points]


class Sample:
    """A random network with zeros, and the joint distribution of each of its extreme networks."""

    def __init__(self, rng, interval_rows=0):
        self.rng = rng
        sizes = [rng.choice([1, 2, 2, 2, 2, 3, 3]) for _ in range(rng.randint(1, 4 if interval_rows else 6))]
        self.atoms = [range(1 + sum(sizes[:v]), 1 + sum(sizes[: v + 1])) for v in range(len(sizes))]
        cases = [
            (own, case)
            for v, own in enumerate(self.atoms)
            for case in product(*rng.sample(self.atoms[:v], min(v, rng.randint(0, 3))))
        ]
        wide = rng.choices(cases, k=interval_rows)
        bounds = [distribution(rng, len(own), (own, case) in wide) for own, case in cases]
        rows = [
            (atom, ("and", list(case)), *pair)
            for (own, case), pairs in zip(cases, bounds, strict=True)
            for atom, pair in zip(own, pairs, strict=True)
        ]
        rng.shuffle(rows)
        self.network = from_rows([Variable(f"v{v}", "abc"[:size]) for v, size in enumerate(sizes)], rows)
        terms = {
            world: [(row, a - own[0]) for row, (own, case) in enumerate(cases) for a in own if {a, *case} <= world]
            for world in map(frozenset, product(*self.atoms))
        }
        self.joints = [
            {world: math.prod(points[row][state] for row, state in term) for world, term in terms.items()}
            for points in product(*map(corners, bounds))
        ]

    def formula(self, depth=2):
        rng = self.rng
        if not depth or rng.random() < 0.4:
            return rng.choice(rng.choice(self.atoms)) * rng.choice([1, 1, -1]) if rng.random() < 0.95 else "true"
        op = rng.choice(["and", "and", "or", "or", "iff", "amo", "many"])
        return op, [self.formula(depth - 1) for _ in range(2 if op == "iff" else rng.choice([0, 1, 2, 2, 3, 7]))]

    def expected(self, query, evidence, condition="true", cells=("true",), weights=((1,),)):
        def mass(joint, *formulas):
            return sum(p for world, p in joint.items() if p and holds(("and", formulas), world))

        shares, possible = [], False
        for joint, row in product(self.joints, weights):
            used = [(w, cell, mass(joint, evidence, cell)) for w, cell in zip(row, cells, strict=True) if w]
            if all(total for _, _, total in used):
                possible = True
                top, bottom = (
                    sum(w * mass(joint, evidence, cell, condition, part) / total for w, cell, total in used)
                    for part in (query, "true")
                )
                shares += [top / bottom] if bottom else []
        if not shares:
            return "impossible_condition" if possible else "impossible_evidence"
        return pytest.approx((float(min(shares)), float(max(shares))), abs=1e-12)

    def uncertain(self):
        """Bounds on a partition of one variable's states, with its cells and their extreme weights."""
        states = list(self.rng.choice(self.atoms))
        cells = [("or", states[:2]), states[2]] if len(states) == 3 and self.rng.random() < 0.5 else states
        bounds = distribution(self.rng, len(cells), self.rng.random() < 0.5)
        return [(cell, *pair) for cell, pair in zip(cells, bounds, strict=True)], cells, corners(bounds)


def propositions(count, rows):
    """Rows are (variable, condition, lower[, upper]). Variable v is true at atom 2v + 1."""
    rows = [(2 * v + 1, condition, F(bounds[0]), F(bounds[-1])) for v, condition, *bounds in rows]
    return from_rows([Variable(f"v{v}") for v in range(count)], rows)


def children(parent, variables, if_true, if_false):
    return [row for v in variables for row in ((v, 2 * parent + 1, *if_true), (v, -2 * parent - 1, *if_false))]


def grid(side):
    rows = [(v, "true", "0.5") for v in range(side * side) if v < side or v % side == 0]
    for v in sorted(set(range(side * side)) - {row[0] for row in rows}):
        same = ("iff", [2 * (v - 1) + 1, 2 * (v - side) + 1])
        rows += [(v, same, "0.9"), (v, ("iff", [same, "false"]), "0.2")]
    return propositions(side * side, rows)


@cache
def load(name):
    return read_network(NETWORKS / name)


@pytest.fixture(scope="class", params=["as shipped", "by the paths for large inputs"])
def _either_way(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param != "as shipped":
            patch.setattr(circuit, "_SMALL_GATE", 1)
            patch.setattr(elimination, "_SMALL_STEP", 0)
            patch.setattr(elimination, "TINY", 2.0)
            patch.setattr(elimination, "SMALL", 2.0)
            patch.setattr(elimination, "_BAND", 1.0)
            patch.setattr(propagation, "_STEP_OVERHEAD", 0)
            patch.setattr(buckets, "_MAX_BUCKET", 0)
            patch.setattr(vertices, "_MOST_WORK", 0)
            patch.setattr(vertices, "_ALWAYS", 0)
        yield


@pytest.mark.usefixtures("_either_way")
class TestAgainstEnumeration:
    @seeded
    @given(seeds, st.sampled_from([0, 0, 1, 3]))
    def test_any_formula_may_be_query_evidence_or_condition(self, rng, interval_rows):
        sample = Sample(rng, interval_rows)
        question = sample.formula(), sample.formula(), rng.choice(["true", sample.formula(1)])
        assert posterior(sample.network, *question) == sample.expected(*question)

    @seeded
    @given(seeds)
    def test_uncertain_evidence_follows_jeffreys_rule(self, rng):
        sample = Sample(rng)
        uncertain, cells, _ = sample.uncertain()
        question = sample.formula(), sample.formula(1), rng.choice(["true", sample.formula(1)])
        alive = [sample.expected("true", ("and", [question[1], cell])) != "impossible_evidence" for cell in cells]
        bounds = [(low, high * ok) for (_, low, high), ok in zip(uncertain, alive, strict=True)]
        sound = all(low <= high for low, high in bounds)
        weights = [point for point in corners(bounds) if sound and sum(point) == 1]
        assert posterior(sample.network, *question, uncertain) == sample.expected(*question, cells, weights)

    @settings(seeded, max_examples=60)
    @given(seeds, st.sampled_from([0, 0, 2]), st.booleans())
    def test_marginals_are_the_posteriors_of_all_atoms(self, rng, interval_rows, unsure):
        sample = Sample(rng, interval_rows)
        evidence, uncertain = sample.formula(), sample.uncertain()[0] if unsure and not interval_rows else ()
        each = [posterior(sample.network, a, evidence, uncertain=uncertain) for own in sample.atoms for a in own]
        expected = each[0] if isinstance(each[0], str) else [pytest.approx(answer) for answer in each]
        assert marginals(sample.network, evidence, uncertain) == expected

    @settings(seeded, max_examples=60)
    @given(seeds, st.sampled_from([0, 0, 0, 1]))
    def test_each_case_of_a_table_has_its_own_missing_cells(self, rng, interval_rows):
        sample = Sample(rng, interval_rows)
        columns = rng.choices(range(len(sample.atoms)), k=rng.randint(0, 3))
        cases = [[rng.randrange(-1, len(sample.atoms[v])) for v in columns] for _ in range(rng.randint(0, 5))]
        query, condition = sample.formula(), rng.choice(["true", sample.formula(1)])
        seen = [[sample.atoms[v][s] for v, s in zip(columns, case, strict=True) if s >= 0] for case in cases]
        expected = [sample.expected(query, ("and", atoms), condition) for atoms in seen]
        assert posteriors(sample.network, query, columns, cases, condition) == expected


@public
def test_published_networks_give_the_reference_answers():
    cases = [json.loads(line) for line in (NETWORKS / "answers.jsonl").read_text().splitlines()]
    assert cases
    for case in cases:
        network = load(case["network"])
        names = [(name, state) for name, states, _, _ in network.variables for state in states]
        pairs = re.findall(r"'(.*?)' = '(.*?)'", case["query"] + case["given"])
        query, *evidence = [names.index(pair) + 1 for pair in pairs]
        assert posterior(network, query, ("and", evidence)) == pytest.approx((case["p"],) * 2, abs=1e-6)


@public
@pytest.mark.parametrize("name", ["andes.bif", "munin1.bif"])
def test_marginals_of_a_dense_network_agree_with_single_posteriors(name):
    network = load(name)
    evidence = ("and", [network.first_atom[40], -network.first_atom[100]])
    for atom, bounds in list(enumerate(marginals(network, evidence), 1))[::23]:
        assert bounds == pytest.approx(posterior(network, atom, evidence))


def test_impossible_evidence_is_found_in_a_part_the_query_does_not_need():
    network = propositions(4, [(0, "true", "0.3"), (1, "true", "0.5"), *children(1, [2, 3], [1], [0])])
    assert posterior(network, 1, ("and", [5, 7])) == pytest.approx((0.3, 0.3))
    assert posterior(network, 1, ("and", [5, -7])) == "impossible_evidence"
    assert posterior(network, 1, 5, condition=-7) == "impossible_condition"


def test_observations_that_first_sink_a_cause_and_then_raise_it_do_not_underflow():
    network = propositions(802, [(0, "true", "0.5"), *children(0, range(1, 802), ["0.999"], ["0.001"])])
    states = [1] * 400 + [0] * 401
    evidence = ("and", [2 * v + 1 + state for v, state in enumerate(states, 1)])
    expected = pytest.approx((0.999, 0.999))
    assert posterior(network, 1, evidence) == expected
    assert marginals(network, evidence)[0] == expected
    assert posteriors(network, 1, range(1, 802), [states, [-1] * 801]) == [expected, pytest.approx((0.5, 0.5))]


def test_a_long_disjunction_in_any_order_costs_no_more_than_its_length():
    links = [row for v in range(399) for row in children(v, [v + 1], ["0.5"], ["0.001"])]
    network = propositions(400, [(0, "true", "0.001"), *links])
    anywhere = ("or", random.Random(0).sample(range(1, 800, 2), 400))
    assert posterior(network, anywhere)[0] == pytest.approx(1 - 0.999**400)
    assert posterior(network, 1, anywhere)[0] == pytest.approx(0.001 / (1 - 0.999**400))


def test_a_query_that_would_exhaust_memory_is_refused():
    network = grid(40)
    for ask in (lambda: posterior(network, 2 * 1600), lambda: marginals(network)):
        with pytest.raises(LimitExceeded, match=r"memory.* around v\d+"):
            ask()
    assert posterior(network, 2 * 41 + 1)[0] == pytest.approx(0.55)


def test_interval_rows_may_lie_above_or_below_uncertain_evidence():
    network = propositions(2, [(0, "true", 0, 1), *children(0, [1], ["0.8", "0.9"], ["0.1"])])
    assert posterior(network, 3, uncertain=[(1, F(1, 2), F(1, 2))]) == pytest.approx((0.45, 0.5))
    assert posterior(network, 1, uncertain=[(3, F(1, 2), F(1, 2))]) == pytest.approx((0, 1))


def test_uncertain_evidence_must_partition_one_variable():
    rows = [(atom, "true", F(1, 4), F(1, 4)) for atom in range(1, 6)]
    network, half = from_rows([Variable("x", "abcd"), Variable("y")], rows), (F(1, 2), F(1, 2))
    assert posterior(network, 2, uncertain=[(-1, *half)]) == pytest.approx((1 / 6, 1 / 6))
    assert posterior(network, 2, uncertain=[(1, *half), (1, F(0), F(1, 4))]) == "impossible_evidence"
    with pytest.raises(InputError, match="about x, y"):
        posterior(network, 1, uncertain=[(1, *half), (5, *half)])
    with pytest.raises(InputError, match="overlap"):
        posterior(network, 1, uncertain=[(("or", [1, 2]), *half), (("or", [2, 3]), *half)])


def test_threads_share_a_network():
    network = grid(5)
    questions = [(query, evidence) for query in range(1, 50, 2) for evidence in range(1, 50, 5)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda question: posterior(network, *question), questions))
    fresh = grid(5)
    assert answers == [posterior(fresh, *question) for question in questions]


def test_inference_heeds_the_time_limit():
    network = grid(5)
    budget.push_limit(0)
    try:
        with pytest.raises(LimitExceeded, match="time limit"):
            posterior(network, 49)
    finally:
        budget.pop_limit()
