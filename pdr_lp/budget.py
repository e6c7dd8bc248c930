"""How long work is stopped: a deadline, an effort and a progress callback for each thread."""

from __future__ import annotations

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from pdr_lp.errors import InputError, TimeLimitExceeded

POLL_SECONDS = 0.05


class _Budget(threading.local):
    deadline = math.inf
    listener: Callable[[str], None] | None = None
    activity = "reasoning"
    interrupted = False
    outer: tuple[float, ...] = ()
    efforts: tuple[int | None, ...] = (None,)


_budget = _Budget()


def push_limit(seconds: float) -> None:
    """Give this thread at most `seconds` from now, until `pop_limit`."""
    _budget.outer += (_budget.deadline,)
    _budget.deadline = min(_budget.deadline, time.monotonic() + seconds)


def pop_limit() -> None:
    _budget.deadline, _budget.outer = _budget.outer[-1], _budget.outer[:-1]


def checked_limit(seconds: object) -> float:
    """A caller's time limit, which may be any kind of number, or None for as long as it takes."""
    if seconds is None:
        return math.inf
    with suppress(OverflowError, ValueError):
        if isinstance(seconds, Real | Decimal) and not isinstance(seconds, bool) and float(seconds) >= 0:
            return float(seconds)
    raise InputError(f"{seconds!r} is no time limit", hint="give a number of seconds, such as 10")


@contextmanager
def limit(seconds: object) -> Iterator[Callable[[], None]]:
    """Stop the work in this block, in Python or in Prolog, after `seconds`. An outer limit still holds.

    The function that it yields starts the clock again.
    """
    allowed = checked_limit(seconds)

    def restart() -> None:
        pop_limit()
        push_limit(allowed)

    push_limit(allowed)
    try:
        check_limits()
        yield restart
    finally:
        pop_limit()


def push_effort(steps: int | None) -> None:
    """Give each search for bounds on this thread so many steps, until `pop_effort`. None changes nothing."""
    _budget.efforts += (_budget.efforts[-1] if steps is None else steps,)


def pop_effort() -> None:
    _budget.efforts = _budget.efforts[:-1]


def checked_effort(steps: object) -> int | None:
    if steps is None:
        return None
    if isinstance(steps, Integral) and not isinstance(steps, bool) and int(steps) >= 0:
        return int(steps)
    raise InputError(f"{steps!r} is no effort", hint="give a whole number of steps, such as 1000")


@contextmanager
def effort(steps: object) -> Iterator[None]:
    push_effort(checked_effort(steps))
    try:
        yield
    finally:
        pop_effort()


def allowed_steps() -> int | None:
    """None if the search may choose."""
    return _budget.efforts[-1]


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


def check_limits() -> None:
    """Stop after Ctrl-C or past the deadline."""
    check_interrupt()
    if time.monotonic() >= _budget.deadline:
        raise TimeLimitExceeded("the time limit ran out before the answer was found")


def tick(activity: str | None = None) -> None:
    """Check the limits and report progress. Every long loop calls this."""
    check_limits()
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
