"""The Python API: its values and errors, threads, memory and time limits."""

import gc
import os
import pickle
import random
import signal
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import psutil
import pytest

from pdr_lp import ImpossibleEvidence, InputError, LimitExceeded, Theory, budget
from tests.benchmark import workloads
from tests.places import EXAMPLES
from tests.reference.cases import load, recorded


@pytest.fixture(scope="module")
def penguins():
    return Theory.load(EXAMPLES / "penguins.pl")


def test_a_bound_is_compared_as_written_and_not_as_its_binary_neighbour():
    answer = Theory.parse("strict(a, [0.1, 0.3]).").tight("a")
    assert Fraction(0.3) < answer.upper
    assert (answer.at_least(0.1), answer.at_most(0.3), answer.at_most(1 - 0.7), answer.at_most("3/10")) == (True,) * 4
    assert (answer.at_least(0.1000001), answer.at_most(0.2999999)) == (False, False)


def test_a_file_name_given_to_the_constructor_points_to_load():
    with pytest.raises(InputError, match=r"Theory\.load"):
        Theory("penguins.pl")


def test_text_rounds_outward():
    assert str(Theory.parse("strict(a, [1/3, 2/3]).").tight("a")) == "a under ce: [0.333333, 0.666667]"


def test_an_empty_answer_has_a_reason_and_no_numbers(penguins):
    answer = penguins.tight("fly", r"penguin, \+ bird")
    assert (answer.lower, answer.upper, answer.empty) == (None, None, "impossible_evidence")
    assert not answer.at_most(1)
    assert penguins.tight(r"fly | \+ bird", "penguin").empty == "impossible_condition"


def test_impossible_evidence_entails_everything_only_on_request(penguins):
    with pytest.raises(ImpossibleEvidence):
        penguins.entails("fly", r"penguin, \+ bird")
    assert penguins.entails("fly", r"penguin, \+ bird", vacuous=True)
    assert penguins.verdict("fly", r"penguin, \+ bird") == "impossible"


def test_the_partition_and_the_queries_say_where_they_stand(penguins):
    [specific] = penguins.z_partition()[1]
    assert (specific.number, specific.text, specific.line) == (3, "default(fly | penguin, [0, 0.05])", 9)
    assert specific.file.endswith("penguins.pl")
    assert [(each.query, each.given, each.under) for each in penguins.queries[:1]] == [("fly", "bird", None)]


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": None},
        {"query": "Fly"},
        {"query": "fly", "given": ["penguin"]},
        {"query": "fly", "under": "best"},
        {"query": "fly", "given": "prob(bird, 0.5)", "under": "zero"},
        {"query": "fly", "time_limit": -1},
        {"query": "fly", "time_limit": "soon"},
    ],
    ids=str,
)
def test_a_bad_argument_is_an_input_error(penguins, arguments):
    with pytest.raises(InputError):
        penguins.tight(**arguments)


def test_a_formula_nested_to_the_limit_is_answered():
    formula = "a"
    for depth in range(990):
        formula = f"(b{depth % 5}{',;'[depth % 2]} {formula})"
    assert Theory.parse(f"default({formula} | c, 0.25).").tight(formula, "c").upper == 0.25


def test_a_variable_may_have_a_thousand_values():
    values = ", ".join(f"v{number}" for number in range(1000))
    theory = Theory.parse(f"variable(x, [{values}]). default(x = v1, 0.25). default(x = v2, 0.5).")
    assert theory.tight("x = v999").upper == 0.25


def test_a_theory_survives_pickling(penguins):
    assert pickle.loads(pickle.dumps(penguins)).why("fly", "penguin") == penguins.why("fly", "penguin")


def test_four_threads_share_theories_and_get_the_right_answers():
    cases = [case for case in load("random")[:16] if case["z_partition"] is not None]
    theories = [Theory.parse(case["theory"]) for case in cases]

    def wrong(_):
        return [
            (case["name"], query, under)
            for case, shared in zip(cases, theories, strict=True)
            for theory in (shared, Theory.parse(case["theory"]))
            for query, given, under, expected in recorded(case["tight"][:1], "query")
            if ((answer := theory.tight(query, given, under)).lower, answer.upper) != (expected or (None, None))
        ]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(wrong, range(4))) == [[]] * 4


def test_ten_thousand_queries_over_a_thousand_theories_hold_memory_flat():
    def use(numbers):
        for n in numbers:
            theory = Theory.parse(f"strict(b{n} | p). default(f | b{n}, 0.9). default(f | p, 0.1). default(l, 0.5).")
            for query in ["f"] * 9 + ["(f, l)" if n % 10 == 0 else "f"]:
                assert theory.tight(query, "p").upper == Fraction(1, 10)
        gc.collect()
        return psutil.Process().memory_info().rss

    warm = use(range(200))
    assert use(range(200, 1200)) - warm < 4_000_000


@pytest.fixture
def slow():
    """A theory with a part that takes seconds, and a query about it."""
    workload = workloads.tangled(400, random.Random(1))
    theory = Theory.parse(workloads.as_prolog(workload))
    return theory, theory.queries[0].query


def test_a_time_limit_raises_and_leaves_the_theory_usable(slow):
    theory, query = slow
    for limit in (0, 0.01, 0.05):
        with pytest.raises(LimitExceeded):
            theory.tight(query, time_limit=limit)
    assert theory.tight(query).upper == Fraction(63, 100)


@pytest.mark.parametrize("ticks", [1, 10, 30])
def test_ctrl_c_inside_the_solver_leaves_the_theory_usable(slow, ticks):
    theory, query = slow
    countdown = iter(range(ticks, -(10**9), -1))
    with (
        pytest.raises(KeyboardInterrupt),
        budget.progress(lambda _: next(countdown) or os.kill(os.getpid(), signal.SIGINT)),
    ):
        theory.tight(query)
    assert theory.tight(query).upper == Fraction(63, 100)
