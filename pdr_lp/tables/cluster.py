"""The workers of a Dask scheduler."""

from __future__ import annotations

import asyncio
import math
import pickle
import threading
import time
import uuid
from collections.abc import Awaitable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress

from pdr_lp import _prolog
from pdr_lp.errors import InputError, PdrError
from pdr_lp.tables.cases import Case
from pdr_lp.tables.questions import Questions
from pdr_lp.tables.stream import Executor, Solved

try:
    from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker
    from distributed.comm.addressing import get_address_host_port
except ImportError:
    raise PdrError('a scheduler needs Dask: run `pip install ".[dask]"` in the pdr-lp folder') from None

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
_RECOUNT_SECONDS = 1

_unpacking = threading.Lock()


class _Plugin(WorkerPlugin):
    """The scheduler sends a plugin to each worker once, also to one that joins later, and before any task."""

    def __init__(self, questions: Questions) -> None:
        self.name = f"pdr-lp-{uuid.uuid4().hex}"
        self._packed = pickle.dumps(questions)
        self._questions: Questions | None = None

    def questions(self) -> Questions:
        # Not in `setup`, which would hold up the worker's heartbeat.
        with _unpacking:
            self._questions = self._questions or pickle.loads(self._packed)
            return self._questions


def _solve(name: str, cases: bytes) -> Solved:
    worker: Worker = get_worker()
    plugin = worker.plugins[name]
    assert isinstance(plugin, _Plugin)
    # Dask runs tasks in threads, where each request would otherwise make a Prolog engine of its own.
    janus = _prolog.janus()
    janus.attach_engine()
    try:
        return plugin.questions().solve(pickle.loads(cases))
    finally:
        janus.detach_engine()


async def _fetched(task: Awaitable[Solved]) -> Solved:
    return await task


class _Cluster(Executor):
    chunk_seconds = 0.2

    def __init__(self, client: Client) -> None:
        self._client = client
        self._loop: asyncio.AbstractEventLoop = client.loop.asyncio_loop  # type: ignore[union-attr]
        self._busy: list[Future[Solved]] = []
        self._counted = -math.inf
        self._had_workers = time.monotonic()
        self.plugin_name: str | None = None

    def send(self, questions: Questions) -> None:
        plugin = _Plugin(questions)
        self.plugin_name = plugin.name
        try:
            self._client.register_plugin(plugin)
        except (ImportError, AttributeError) as error:
            raise PdrError(f"the Dask workers need this version of pdr-lp installed ({error})") from None

    def has_room(self) -> bool:
        self._count_threads()
        self._busy = [future for future in self._busy if not future.done()]
        return len(self._busy) < 4 * self.size

    def submit(self, cases: Sequence[Case]) -> Future[Solved]:
        # Dask would search a list for futures and tasks, cell by cell.
        task = self._client.submit(_solve, self.plugin_name, pickle.dumps(cases), pure=False)
        # Waiting with Dask's own time-out cancels a fetch that all waits share, and the next wait dies of that. So the
        # task is awaited once, without one, in the client's event loop.
        self._busy.append(asyncio.run_coroutine_threadsafe(_fetched(task), self._loop))
        return self._busy[-1]

    def _count_threads(self) -> None:
        now = time.monotonic()
        if now - self._counted < _RECOUNT_SECONDS:
            return
        threads = sum(self._client.nthreads().values())
        self.size, self._counted = max(1, threads), now
        if threads:
            self._had_workers = now
        elif now - self._had_workers > NO_WORKER_SECONDS:
            raise PdrError(f"the Dask scheduler had no workers for {NO_WORKER_SECONDS} seconds: start `dask worker`")


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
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
    executor = _Cluster(client)
    try:
        yield executor
    except KilledWorker:
        raise PdrError("the same rows ended several Dask workers, perhaps for lack of memory") from None
    except Exception as error:
        if isinstance(error, CancelledError) or client.status != "running":
            raise PdrError(f"the connection to the Dask scheduler at {address} was lost") from None
        raise
    finally:
        if executor.plugin_name and client.status == "running":
            with suppress(OSError, ValueError):
                client.unregister_worker_plugin(executor.plugin_name)
        client.close()
