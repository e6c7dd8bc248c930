"""HiGHS stops when the work does, and BLAS is limited only while we use it."""

import signal
import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from pdr_lp import blas, budget
from pdr_lp.errors import TimeLimitExceeded
from pdr_lp.solver.lp import highs


def dense_program(size):
    random = np.random.default_rng(0)
    return random.random(2 * size), random.random((size, 2 * size)) - 0.45, [1] * size


@pytest.fixture
def long_run(monkeypatch):
    """Every program outlasts its moment in linprog."""
    monkeypatch.setattr(highs, "_UNINTERRUPTED_SECONDS", 0.0)


def test_a_long_run_has_the_optimum_of_a_short_one(monkeypatch):
    short = highs.minimise(*dense_program(40))
    monkeypatch.setattr(highs, "_UNINTERRUPTED_SECONDS", 0.0)
    pivots = []
    with budget.progress(pivots.append):
        long = highs.minimise(*dense_program(40))
    assert len(pivots) > 20
    for found, expected in zip(long, short, strict=True):
        assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("stop", "error"),
    [
        (lambda: signal.raise_signal(signal.SIGINT), KeyboardInterrupt),
        (lambda: budget.push_limit(0), TimeLimitExceeded),
    ],
    ids=["Ctrl-C", "time limit"],
)
def test_highs_stops_at_the_next_pivot_and_leaves_no_thread(long_run, stop, error):
    threads, pivots = threading.enumerate(), []

    def listener(_):
        pivots.append(threading.enumerate())
        if len(pivots) == 10:
            stop()

    with pytest.raises(error), budget.orderly_interrupts(), budget.progress(listener):
        highs.minimise(*dense_program(100))
    if error is TimeLimitExceeded:
        budget.pop_limit()
    assert len(pivots) == 10
    assert set(pivots[-1]) <= set(threads)


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_blas_has_one_thread_until_the_last_user_leaves():
    with threadpool_limits(2):
        before = blas_threads()
        first, second = blas.one_thread(), blas.one_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert blas_threads() <= {1}
        assert blas_threads() == before
