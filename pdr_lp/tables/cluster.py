"""The workers of a Dask scheduler."""

from __future__ import annotations

import math
import pickle
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress

from pdr_lp import _prolog
from pdr_lp.budget import POLL_SECONDS, check_interrupt
from pdr_lp.errors import InputError, PdrError
from pdr_lp.tables.columns import Case
from pdr_lp.tables.stream import Crew, Solved
from pdr_lp.tables.survey import Survey

try:
    from distributed import Client, Future, KilledWorker, Worker, WorkerPlugin, get_worker
    from distributed.comm.addressing import get_address_host_port
except ImportError:
    raise PdrError('a scheduler needs Dask: run `pip install ".[dask]"` in the pdr-lp folder') from None

CONNECT_SECONDS = 10
DESERTED_SECONDS = 60
_RECOUNT_SECONDS = 1

_unpacking = threading.Lock()


class _Briefing(WorkerPlugin):
    """The scheduler sends a plugin to each worker once, also to one that joins later, and before any task."""

    def __init__(self, survey: Survey) -> None:
        self.name = f"pdr-lp-{uuid.uuid4().hex}"
        self._packed = pickle.dumps(survey)
        self._survey: Survey | None = None

    def survey(self) -> Survey:
        # Not in `setup`, which would hold up the worker's heartbeat.
        with _unpacking:
            self._survey = self._survey or pickle.loads(self._packed)
            return self._survey


def _solve(name: str, cases: bytes) -> Solved:
    worker: Worker = get_worker()
    briefing = worker.plugins[name]
    assert isinstance(briefing, _Briefing)
    # Dask runs tasks in threads, where each request would otherwise make a Prolog engine of its own.
    janus = _prolog.janus()
    janus.attach_engine()
    try:
        return briefing.survey().solve(pickle.loads(cases))
    finally:
        janus.detach_engine()


class _Cluster(Crew):
    chunk_seconds = 0.2

    def __init__(self, client: Client) -> None:
        self._client = client
        self._tickets: set[Future[Solved]] = set()
        self._counted = -math.inf
        self._staffed = time.monotonic()
        self.briefing: str | None = None

    def brief(self, survey: Survey) -> None:
        plugin = _Briefing(survey)
        self.briefing = plugin.name
        try:
            self._client.register_plugin(plugin)
        except (ImportError, AttributeError) as error:
            raise PdrError(f"the Dask workers need this version of pdr-lp installed ({error})") from None

    def is_free(self) -> bool:
        self._count_threads()
        return len(self._tickets) < 4 * self.size

    def hand_over(self, cases: Sequence[Case]) -> Future[Solved]:
        # Dask would search a list for futures and tasks, cell by cell.
        ticket: Future[Solved] = self._client.submit(_solve, self.briefing, pickle.dumps(cases), pure=False)
        self._tickets.add(ticket)
        return ticket

    def collect(self, ticket: Future[Solved]) -> Solved:
        while True:
            try:
                solved: Solved = ticket.result(POLL_SECONDS)
            except TimeoutError:
                check_interrupt()
                self._count_threads()
            else:
                self._tickets.remove(ticket)
                return solved

    def _count_threads(self) -> None:
        now = time.monotonic()
        if now - self._counted < _RECOUNT_SECONDS:
            return
        threads = sum(self._client.nthreads().values())
        self.size, self._counted = max(1, threads), now
        if threads:
            self._staffed = now
        elif now - self._staffed > DESERTED_SECONDS:
            raise PdrError(f"the Dask scheduler has had no workers for {DESERTED_SECONDS} seconds: start `dask worker`")


@contextmanager
def cluster(address: str) -> Iterator[Crew]:
    try:
        get_address_host_port(address)
    except (ValueError, TypeError):
        raise InputError(f"{address!r} is no scheduler address", hint="it looks like tcp://HOST:8786") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, RuntimeError):
        raise PdrError(
            f"no Dask scheduler answers at {address}: check the address, or start `dask scheduler`"
        ) from None
    crew = _Cluster(client)
    try:
        yield crew
    except KilledWorker:
        raise PdrError("the same rows ended several Dask workers, perhaps for lack of memory") from None
    except Exception as error:
        if isinstance(error, CancelledError) or client.status != "running":
            raise PdrError(f"the connection to the Dask scheduler at {address} was lost") from None
        raise
    finally:
        if crew.briefing and client.status == "running":
            with suppress(OSError, ValueError):
                client.unregister_worker_plugin(crew.briefing)
        client.close()
