"""Local processes that share the work with this one."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing.connection import Connection
from multiprocessing.queues import Queue

from pdr_lp.errors import PdrError
from pdr_lp.tables.cases import Case
from pdr_lp.tables.questions import Questions
from pdr_lp.tables.stream import Executor, Solved
from pdr_lp.theory import Theory

_queue: Queue[bytes]


class _Processes(Executor):
    def __init__(self, count: int, pool: ProcessPoolExecutor, queue: Queue[bytes]) -> None:
        self.size = count + 1
        self._pool = pool
        self._queue = queue
        self._busy: list[Future[Solved]] = []

    def send(self, questions: Questions) -> None:
        packed = pickle.dumps(questions)
        for _ in range(self.size - 1):
            self._queue.put(packed)

    def submit(self, cases: Sequence[Case]) -> Future[Solved] | None:
        self._busy = [future for future in self._busy if not future.done()]
        # A worker needs enough in hand to last while this process solves a chunk, but must not hoard slow cases.
        if len(self._busy) >= (3 if len(cases) > 1 else 2) * (self.size - 1):
            return None
        self._busy.append(self._pool.submit(_solve, cases))
        return self._busy[-1]


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    """They start at once, so they load the reasoner while the caller loads the theory."""
    # A fork is far quicker, but once Prolog or BLAS has started it would copy their locks without their threads.
    alone = threading.active_count() == 1 and {"janus_swi", "numpy"}.isdisjoint(sys.modules)
    forks = alone and sys.platform == "linux"
    context = multiprocessing.get_context("fork") if forks else multiprocessing.get_context("spawn")
    queue: Queue[bytes] = context.Queue()
    queue.cancel_join_thread()
    theirs, ours = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _start, (queue, theirs, ours))
    try:
        with _sigint_blocked():
            for _ in range(count):
                pool.submit(_get_ready)
        yield _Processes(count, pool, queue)
    except BrokenProcessPool:
        raise PdrError(
            "a worker process died, perhaps for lack of memory",
            hint='try fewer jobs; a Python script must start them under `if __name__ == "__main__":`',
        ) from None
    finally:
        ours.close()
        pool.shutdown()
        theirs.close()
        queue.close()


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """Ctrl-C reaches every process of a terminal, and only this one should answer it. Children inherit the mask."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(queue: Queue[bytes], own_end: Connection, parents_end: Connection) -> None:
    global _queue
    _queue = queue
    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("OMP_NUM_THREADS", "1")

    def end_with_the_parent() -> None:
        with suppress(EOFError, OSError):
            own_end.recv()
        os._exit(0)

    threading.Thread(target=end_with_the_parent, daemon=True).start()


def _get_ready() -> None:
    """All that needs no case, in the order in which the caller makes it possible."""
    Theory.parse("default(a).").tight("a")
    _solve([])


@cache
def _packed() -> bytes:
    """There is one for each worker. It is kept, so that a failure to unpack it comes again with the first cases."""
    return _queue.get()


@cache
def _questions() -> Questions:
    questions: Questions = pickle.loads(_packed())
    return questions


def _solve(cases: Sequence[Case]) -> Solved:
    return _questions().solve(cases)
