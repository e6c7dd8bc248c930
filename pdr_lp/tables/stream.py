"""From rows to outcomes, in order and in bounded memory, wherever the work is done."""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pdr_lp.errors import InputError
from pdr_lp.tables.columns import Case
from pdr_lp.tables.survey import Outcome, Survey

T = TypeVar("T")
Solved = tuple[list[Outcome], float]

MAX_JOBS = 256
RECENT_CASES = 4096
MOST_ROWS = 1024  # in one chunk


class Crew:
    """Who solves the chunks: this process alone, unless a subclass finds it help.

    A ticket stands for a chunk that was handed over, and has the method `done` of a future.
    """

    size = 1
    chunk_seconds = 0.04

    def brief(self, survey: Survey) -> None:
        """Called once, before the first chunk."""

    def is_free(self) -> bool:
        """Whether a chunk could be started now."""
        return True

    def hand_over(self, cases: Sequence[Case]) -> Any | None:
        """A ticket, or None if the chunk is for this process."""
        return None

    def collect(self, ticket: Any) -> Solved:
        raise NotImplementedError


def crew(jobs: int, scheduler: str | None) -> AbstractContextManager[Crew]:
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
    if scheduler is not None:
        if jobs > 1:
            raise InputError("jobs and a scheduler exclude each other")
        from pdr_lp.tables.cluster import cluster

        return cluster(scheduler)
    if jobs > 1:
        from pdr_lp.tables.workers import workers

        return workers(jobs - 1)
    return nullcontext(Crew())


@dataclass
class _Chunk(Generic[T]):
    """Each row has a slot: a list that is empty until its outcome is known. Rows with equal cases share one."""

    rows: list[tuple[T, list[Outcome]]] = field(default_factory=list)
    unsolved: list[tuple[Case, list[Outcome]]] = field(default_factory=list)
    ticket: Any | None = None


def outcomes(rows: Iterable[tuple[T, Case | str]], survey: Survey, crew: Crew) -> Iterator[tuple[T, Outcome]]:
    """Pair each row with the outcome of its case. In place of a case, a row may have the reason why it is bad."""
    source = iter(rows)
    recent: OrderedDict[Case, list[Outcome]] = OrderedDict()
    waiting: deque[_Chunk[T]] = deque()
    size, held = 1, 0

    def next_chunk() -> _Chunk[T]:
        chunk: _Chunk[T] = _Chunk()
        for row, case in source:
            if isinstance(case, str):
                slot = [survey.refusal(case)]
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
        size = max(1, min(4 * size, int(len(found) * crew.chunk_seconds / max(seconds, 1e-6))))

    while True:
        ready = waiting and (waiting[0].ticket is None or waiting[0].ticket.done())
        room = not waiting or (held < 2 * MOST_ROWS * crew.size and crew.is_free())
        if not ready and room and (chunk := next_chunk()).rows:
            if cases := [case for case, _ in chunk.unsolved]:
                chunk.ticket = crew.hand_over(cases)
                if chunk.ticket is None:
                    record(chunk, survey.solve(cases))
            waiting.append(chunk)
            held += len(chunk.rows)
        elif waiting:
            chunk = waiting.popleft()
            held -= len(chunk.rows)
            if chunk.ticket is not None:
                record(chunk, crew.collect(chunk.ticket))
            yield from ((row, slot[0]) for row, slot in chunk.rows)
        else:
            return
