"""How long work is stopped: a deadline and a progress callback for each thread."""

from __future__ import annotations

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pdr_lp.errors import TimeLimitExceeded

POLL_SECONDS = 0.05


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


@contextmanager
def orderly_interrupts(terminable: bool = False) -> Iterator[None]:
    """Let Ctrl-C take effect only at a tick, or at the end. A second one takes effect at once.

    Raised just anywhere, it can be dropped in a finaliser, garbled inside janus, or leave a module half loaded.
    With `terminable`, SIGTERM and SIGHUP count as Ctrl-C. A handler that the program has set itself stays in place.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    standard: dict[int, Any] = {signal.SIGINT: signal.default_int_handler}
    if terminable:
        standard |= {each: signal.SIG_DFL for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")}
    taken = [number for number, handler in standard.items() if signal.getsignal(number) is handler]

    def note(*_: object) -> None:
        check_interrupt()
        _budget.interrupted = True

    for number in taken:
        signal.signal(number, note)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, standard[number])
        if taken and _budget.interrupted:
            _budget.interrupted = False
            raise KeyboardInterrupt from None


def check_interrupt() -> None:
    if _budget.interrupted:
        raise KeyboardInterrupt


def tick(activity: str | None = None) -> None:
    """Stop after Ctrl-C or past the deadline, and report progress. Every long loop calls this."""
    check_interrupt()
    if time.monotonic() >= _budget.deadline:
        raise TimeLimitExceeded("the time limit ran out")
    if _budget.listener is not None:
        _budget.activity = activity or _budget.activity
        _budget.listener(_budget.activity)


def listen_by_default(listener: Callable[[str], None]) -> None:
    _Budget.listener = staticmethod(listener)


@contextmanager
def progress(listener: Callable[[str], None]) -> Iterator[None]:
    """Tell `listener`, often, what this thread is working on."""
    before, _budget.listener, _budget.activity = _budget.listener, listener, _Budget.activity
    try:
        yield
    finally:
        _budget.listener = before
