"""The patterns of inference."""

import random
from fractions import Fraction as F  # noqa: N817
from itertools import product

import pytest

from pdr_lp.bayes import Variable, from_rows, influences, posterior

BATTERY, LIFTABLE, MOVES = 1, 3, 5
ARM = from_rows(
    [Variable("battery"), Variable("liftable"), Variable("moves")],
    [
        (head, condition, F(p), F(p))
        for head, condition, p in [
            (BATTERY, "true", "0.5"),
            (LIFTABLE, "true", "0.5"),
            (MOVES, ("and", [BATTERY, LIFTABLE]), "0.9"),
            (MOVES, ("and", [BATTERY, -LIFTABLE]), "0.05"),
            (MOVES, -BATTERY, "0"),
        ]
    ],
)


def generic(parents, rng):
    """A network whose numbers hide no dependence. Variable v is true at atom 2v + 1."""
    rows = [
        (2 * v + 1, ("and", case), *[F(rng.randrange(10**5, 9 * 10**5), 10**6)] * 2)
        for v, own in enumerate(parents)
        for case in product(*[(2 * parent + 1, 2 * parent + 2) for parent in own])
    ]
    return from_rows([Variable(f"v{v}") for v in range(len(parents))], rows)


def test_the_robot_arm_shows_the_three_patterns():
    assert posterior(ARM, MOVES, LIFTABLE)[0] == pytest.approx(0.45)
    assert influences(ARM, MOVES, [LIFTABLE])[0].trails == [("causal", [1, 2])]
    assert influences(ARM, -LIFTABLE, [-MOVES]) == [([("diagnostic", [2, 1])], (0.5, 0.5))]
    assert posterior(ARM, -LIFTABLE, ("and", [-MOVES, -BATTERY]))[0] == pytest.approx(0.5)
    battery = influences(ARM, -LIFTABLE, [-MOVES, -BATTERY])[1]
    assert battery.trails == [("explaining_away", [0, 2, 1])]
    assert battery.without[0] == pytest.approx(0.63934, abs=1e-5)


def test_a_common_effect_is_closed_until_something_opens_it():
    assert influences(ARM, LIFTABLE, [BATTERY])[0].trails == []
    assert influences(ARM, LIFTABLE, [BATTERY], condition=MOVES)[0].trails == [("explaining_away", [0, 2, 1])]
    either = influences(ARM, LIFTABLE, [BATTERY, ("or", [BATTERY, LIFTABLE])])
    assert [found.trails for found in either] == [[("explaining_away", [0, 1])], [("direct", [1])]]


def test_uncertain_evidence_comes_last():
    battery, moves = influences(ARM, LIFTABLE, [BATTERY], uncertain=[(MOVES, F(1, 2), F(1, 2))])
    assert battery.trails == [("explaining_away", [0, 2, 1])]
    assert moves == ([("diagnostic", [2, 1])], (0.5, 0.5))


@pytest.mark.parametrize(
    ("parents", "others", "trails"),
    [
        ([[2], [2], []], [], [("common_cause", [0, 2, 1])]),
        ([[2], [0, 2], []], [], [("causal", [0, 1]), ("common_cause", [0, 2, 1])]),
        ([[], [2], [0]], [5], []),
        ([[], [2], [0], [2]], [7], [("causal", [0, 2, 1])]),
        ([[], [], [0, 1], [2]], [7], [("explaining_away", [0, 2, 1])]),
    ],
)
def test_each_way_in_which_a_piece_acts_is_named(parents, others, trails):
    assert influences(generic(parents, random.Random(0)), 3, [1, *others])[0].trails == trails


def test_a_piece_has_a_trail_exactly_when_it_moves_the_answer():
    rng = random.Random(0)
    for _ in range(300):
        network = generic([rng.sample(range(v), min(v, rng.randint(0, 2))) for v in range(7)], rng)
        query, *pieces = rng.sample(range(1, 14, 2), rng.randint(2, 5))
        answer = posterior(network, query, ("and", pieces))
        for trails, without in influences(network, query, pieces):
            assert bool(trails) == (abs(answer[0] - without[0]) > 1e-12)
            assert all(len(set(trail)) == len(trail) for _, trail in trails)
