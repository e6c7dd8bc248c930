"""A time limit covers all that the caller waits for."""

import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from pdr_lp import InputError, LimitExceeded, Theory, budget
from tests.benchmark import workloads
from tests.places import EXAMPLES, SWIPL, pdr, run

# Its rules would run for ten seconds, and then be refused for another reason.
SLOW_TO_LOAD = "default(a) :- between(1, inf, _), fail.\nquery(a).\n"


@pytest.mark.parametrize(
    "seconds", [np.float32(30), np.int64(30), Decimal(30), Fraction(61, 2), float("inf")], ids=repr
)
def test_a_limit_may_be_any_kind_of_number(seconds):
    theory = Theory.load(EXAMPLES / "penguins.pl", time_limit=seconds)
    assert theory.tight("fly", "penguin", time_limit=seconds).upper == Fraction(1, 20)
    [row] = theory.batch([{"penguin": True}], "fly", time_limit=seconds)
    assert row["fly_upper"] == Fraction(1, 20)


@pytest.mark.parametrize("seconds", [float("nan"), Decimal("sNaN"), np.float64(-1), True, "10"], ids=repr)
def test_what_is_no_number_of_seconds_is_refused(seconds):
    with pytest.raises(InputError, match="no time limit"):
        Theory.parse("", time_limit=seconds)


def test_reading_plain_facts_is_stopped():
    text = workloads.as_prolog(workloads.taxonomy(10_000, random.Random(1)))
    with pytest.raises(LimitExceeded, match="time limit"):
        Theory.parse(text, time_limit=0.01)


def test_an_outer_limit_holds_inside_a_longer_one_and_ends_with_its_block():
    with pytest.raises(LimitExceeded, match="time limit"), budget.limit(0.1):
        Theory.parse(SLOW_TO_LOAD, time_limit=100)
    assert Theory.parse("default(a).").tight("a").lower == 1


@pytest.mark.parametrize("command", ["ask", "check", "graph"])
def test_a_command_is_stopped_while_it_loads(tmp_path, command):
    (tmp_path / "slow.pl").write_text(SLOW_TO_LOAD)
    assert "time limit" in pdr(command, tmp_path / "slow.pl", "--time-limit", "0.5", status=3).stderr


def test_a_program_is_stopped_in_its_own_rules_and_in_the_search_for_orderings(tmp_path):
    (tmp_path / "program.pl").write_text(r"""
        :- use_module(library(pdr)).
        default(a) :- repeat, fail.
        stopped(Goal) :- catch(( Goal, fail ), error(resource_error(pdr_time), _), true).
        rivals(Fact) :-
            between(1, 150, N),
            member(Fact, [default(a(N)), default(b(N)), default(\+ (a(N), b(N)) | c(N))]).
        main :-
            stopped(tight(a, true, _, [under(_), time_limit(0.1)])),
            findall(Fact, rivals(Fact), Facts),
            facts_theory(Facts, Theory),
            consistent([theory(Theory)]),
            stopped(admissible_ordering(_, [theory(Theory), time_limit(0.01)])).
    """)
    run(*SWIPL, "-g", "main", "-t", "halt", tmp_path / "program.pl", status=0)


def test_each_solution_has_the_whole_limit_and_the_caller_s_own_time_is_free():
    goal = (
        "use_module(library(pdr)), facts_theory([default(a), default(b)], T), consistent([theory(T)]),"
        "findall(X, (tight(X, true, _, [theory(T), time_limit(1)]), sleep(1.1)), [a, b])"
    )
    run(*SWIPL, "-g", goal, "-t", "halt", status=0)


def test_wherever_the_time_runs_out_it_is_reported_as_a_limit():
    text = workloads.as_prolog(workloads.diagnosis(300, random.Random(1)))
    for step in range(60):
        with pytest.raises(LimitExceeded), budget.limit(step / 2000):  # noqa: PT012
            while True:
                Theory.parse(text).z_partition()
