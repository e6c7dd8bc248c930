"""From rows to outcomes, in order and in bounded memory, wherever the work is done."""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pdr_lp.budget import POLL_SECONDS, check_interrupt
from pdr_lp.errors import InputError
from pdr_lp.tables.cases import BadRow, Case
from pdr_lp.tables.outcomes import Outcome
from pdr_lp.tables.questions import Questions

T = TypeVar("T")
Solved = tuple[list[Outcome], float]

MAX_JOBS = 256
RECENT_CASES = 4096
MOST_ROWS = 1024  # in one chunk


class Executor:
    """Where chunks of cases are solved: in this process, unless a subclass takes them elsewhere."""

    size = 1
    chunk_seconds = 0.04

    def send(self, questions: Questions) -> None:
        """Called once, before the first chunk."""

    def has_room(self) -> bool:
        """Whether a chunk could be started now. It is also called while waiting, and may raise to end the wait."""
        return True

    def submit(self, cases: Sequence[Case]) -> Future[Solved] | None:
        """None leaves the chunk to this process."""
        return None


def open_executor(jobs: int, scheduler: str | None) -> AbstractContextManager[Executor]:
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
    if scheduler is not None:
        if jobs > 1:
            raise InputError("jobs and a scheduler exclude each other")
        from pdr_lp.tables.cluster import cluster

        return cluster(scheduler)
    if jobs > 1:
        from pdr_lp.tables.processes import processes

        return processes(jobs - 1)
    return nullcontext(Executor())


def _result(future: Future[Solved], executor: Executor) -> Solved:
    while not wait([future], POLL_SECONDS).done:
        check_interrupt()
        executor.has_room()
    return future.result()


@dataclass
class _Chunk(Generic[T]):
    """Each row has a slot: a list that is empty until its outcome is known. Rows with equal cases share one."""

    rows: list[tuple[T, list[Outcome]]] = field(default_factory=list)
    unsolved: list[tuple[Case, list[Outcome]]] = field(default_factory=list)
    future: Future[Solved] | None = None


def outcomes(
    rows: Iterable[tuple[T, Case | BadRow]], questions: Questions, executor: Executor
) -> Iterator[tuple[T, Outcome]]:
    """Pair each row with the outcome of its case."""
    source = iter(rows)
    recent: OrderedDict[Case, list[Outcome]] = OrderedDict()
    waiting: deque[_Chunk[T]] = deque()
    size, held = 1, 0

    def next_chunk() -> _Chunk[T]:
        chunk: _Chunk[T] = _Chunk()
        for row, case in source:
            if isinstance(case, BadRow):
                slot = [questions.refusal(case)]
            elif case in recent:
                slot = recent[case]
                recent.move_to_end(case)
            else:
                slot = recent[case] = []
                chunk.unsolved.append((case, slot))
                if len(recent) > RECENT_CASES:
                    recent.popitem(last=False)
            chunk.rows.append((row, slot))
            if len(chunk.unsolved) >= size or len(chunk.rows) >= MOST_ROWS:
                break
        return chunk

    def record(chunk: _Chunk[T], solved: Solved) -> None:
        # A case takes from microseconds to minutes, so chunks are sized by the time that the last one took.
        nonlocal size
        found, seconds = solved
        for (_, slot), outcome in zip(chunk.unsolved, found, strict=True):
            slot.append(outcome)
        size = max(1, min(4 * size, int(len(found) * executor.chunk_seconds / max(seconds, 1e-6))))

    while True:
        ready = waiting and (waiting[0].future is None or waiting[0].future.done())
        room = not waiting or (held < 2 * MOST_ROWS * executor.size and executor.has_room())
        if not ready and room and (chunk := next_chunk()).rows:
            if cases := [case for case, _ in chunk.unsolved]:
                chunk.future = executor.submit(cases)
                if chunk.future is None:
                    record(chunk, questions.solve(cases))
            waiting.append(chunk)
            held += len(chunk.rows)
        elif waiting:
            chunk = waiting.popleft()
            held -= len(chunk.rows)
            if chunk.future is not None:
                record(chunk, _result(chunk.future, executor))
            yield from ((row, slot[0]) for row, slot in chunk.rows)
        else:
            return
