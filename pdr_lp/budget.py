"""How long work is stopped: a deadline and a progress callback for each thread."""

from __future__ import annotations

import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pdr_lp.errors import TimeLimitExceeded

T = TypeVar("T")
_POLL_SECONDS = 0.05


class _Budget(threading.local):
    deadline = math.inf
    listener: Callable[[str], None] | None = None
    activity = "reasoning"
    interrupted = False


_budget = _Budget()


def set_limit(seconds: float | None) -> None:
    """Give this thread `seconds` from now, or as long as it takes."""
    _budget.deadline = math.inf if seconds is None else time.monotonic() + seconds


def seconds_left() -> float:
    return max(0.0, _budget.deadline - time.monotonic())


def keep_lost_interrupts() -> None:
    """Python drops a Ctrl-C that lands in a finaliser, and each SAT solver has one. From now on it is put off."""
    report = sys.unraisablehook

    def hook(lost: sys.UnraisableHookArgs) -> None:
        if lost.exc_type is KeyboardInterrupt:
            _budget.interrupted = True
        else:
            report(lost)

    sys.unraisablehook = hook


def raise_lost_interrupt() -> None:
    if _budget.interrupted:
        _budget.interrupted = False
        raise KeyboardInterrupt


def tick(activity: str | None = None) -> None:
    """Raise LimitExceeded past the deadline, and report progress. Every long loop calls this."""
    raise_lost_interrupt()
    if time.monotonic() >= _budget.deadline:
        raise TimeLimitExceeded("the time limit ran out")
    if _budget.listener is not None:
        _budget.activity = activity or _budget.activity
        _budget.listener(_budget.activity)


@contextmanager
def progress(listener: Callable[[str], None]) -> Iterator[None]:
    """Tell `listener`, often, what this thread is working on."""
    before, _budget.listener, _budget.activity = _budget.listener, listener, _Budget.activity
    try:
        yield
    finally:
        _budget.listener = before


def interruptibly(work: Callable[[], T], cancel: Callable[[], None] = lambda: None) -> T:
    """Run foreign code that releases the GIL but cannot be stopped, and walk away from it on Ctrl-C or time-out."""
    results: list[T] = []
    failures: list[Exception] = []

    def run() -> None:
        try:
            results.append(work())
        except Exception as failure:
            failures.append(failure)

    worker = threading.Thread(target=run, daemon=True)
    worker.start()
    try:
        while worker.is_alive():
            worker.join(_POLL_SECONDS)
            tick()
    except BaseException:
        cancel()
        raise
    if failures:
        raise failures[0]
    return results[0]
