"""Tables on local processes and on Dask."""

import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path

import psutil
import pytest

from pdr_lp import PdrError, Theory
from pdr_lp.tables import cluster, stream

PENGUINS = Path(__file__).resolve().parents[2] / "examples" / "penguins.pl"
RAIN = "default(wet | rain, 0.5). default(wet | \\+ rain, 0)."
PRIME = 1_000_003

# Each Dask worker runs this first, and so leaves one line for each theory that it unpacks.
PRELOAD = """
import os
from pdr_lp import Theory

def dask_setup(worker):
    def counted(text, unpacked=Theory._unpacked):
        with open({log!r}, "a") as log:
            print(os.getpid(), file=log)
        return unpacked(text)

    Theory._unpacked = counted
"""


def distinct_rows(numbers):
    return ({"id": number, "rain": Fraction(number, PRIME)} for number in numbers)


def assert_each_row_has_its_answer(rows, count):
    assert [(row["id"], row["wet_upper"]) for row in rows] == [(n, Fraction(n, 2 * PRIME)) for n in range(count)]


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def workers_of(pid):
    """A spawned worker says so, and a forked one has the command line of its parent."""
    parent = psutil.Process(pid)
    return [
        child
        for child in parent.children()
        if "--multiprocessing-fork" in command_line(child) or command_line(child) == parent.cmdline()
    ]


def command_line(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


def test_jobs_keep_the_order_and_read_a_bounded_way_ahead():
    numbers = itertools.count()
    rows = Theory.parse(RAIN).batch(distinct_rows(numbers), "wet", jobs=3)
    assert_each_row_has_its_answer(itertools.islice(rows, 400), 400)
    assert len(workers_of(os.getpid())) == 2
    rows.close()
    assert next(numbers) <= 400 + 8 * stream.MOST_ROWS
    assert workers_of(os.getpid()) == []


def test_a_worker_that_cannot_unpack_the_theory_ends_the_run_with_its_error():
    # In a process of its own, since the failure to guard against is a wait without end.
    script = f"""
from pdr_lp import Theory
Theory.__reduce__ = lambda self: (int, ("no theory",))
list(Theory.parse({RAIN!r}).batch([{{"rain": 0.5}}], "wet", jobs=2))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert done.stderr.strip().endswith("'no theory'")


@pytest.fixture
def long_run(tmp_path):
    """A run with two jobs, once it has written rows. It has a process group of its own, as at a terminal."""
    (tmp_path / "cases.csv").write_text("penguin\n" + "".join(f"{n}/{PRIME}\n" for n in range(500_000)))
    (tmp_path / "out.csv").write_text("good")
    options = ["cases.csv", "--query", "fly", "--jobs", "2", "-o", "out.csv"]
    with subprocess.Popen(
        [sys.executable, "-m", "pdr_lp", "batch", PENGUINS, *options],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as run:
        try:
            until(lambda: any(draft.stat().st_size for draft in tmp_path.glob(".*")))
            yield run
        finally:
            run.kill()


@pytest.mark.parametrize(
    ("blow", "status", "said"),
    [
        (lambda run: os.killpg(run.pid, signal.SIGINT), 130, "interrupted"),
        (lambda run: run.terminate(), 130, "interrupted"),
        (lambda run: run.send_signal(signal.SIGHUP), 130, "interrupted"),
        (lambda run: workers_of(run.pid)[0].kill(), 1, "error: a worker process died, perhaps for lack of memory"),
    ],
    ids=["ctrl-c", "terminated", "hung up", "dead worker"],
)
def test_a_run_that_is_cut_short_stops_its_workers_and_keeps_the_old_output(long_run, tmp_path, blow, status, said):
    [worker] = workers_of(long_run.pid)
    blow(long_run)
    errors = long_run.communicate(timeout=30)[1]
    assert (long_run.returncode, errors.strip().partition("\n  hint")[0]) == (status, said)
    assert not worker.is_running()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cases.csv", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "good"


def test_a_worker_does_not_outlive_a_run_that_is_killed(long_run):
    assert len(workers_of(long_run.pid)) == 1
    long_run.kill()
    long_run.communicate(timeout=30)  # returns once the worker has closed standard error too


class Dask:
    """A real scheduler and its workers, on loopback only."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.log = folder / "unpacked"
        self.log.touch()
        (folder / "preload.py").write_text(PRELOAD.format(log=str(self.log)))
        card = folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", card)
        until(lambda: card.exists() and card.read_text().endswith("}"))
        self.address = json.loads(card.read_text())["address"]

    def start(self, *arguments):
        # Even without a dashboard there is a small web server, which would listen everywhere.
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *loopback]
        process = self.stack.enter_context(subprocess.Popen(command, cwd=self.folder))
        self.stack.callback(process.kill)
        return process

    def worker(self):
        options = ["--no-nanny", "--nthreads", "2", "--local-directory", self.folder, "--preload", "preload.py"]
        return self.start("worker", self.address, *options)

    def unpackers(self):
        return sorted(map(int, self.log.read_text().split()))


@pytest.fixture
def dask(tmp_path):
    with ExitStack() as stack:
        yield Dask(tmp_path, stack)


def test_dask_loses_and_doubles_no_row_when_a_worker_is_killed(dask):
    workers, sent = [dask.worker(), dask.worker()], itertools.count(1)

    def numbers():
        counter, deadline = itertools.count(), time.monotonic() + 120
        for working in (2, 3):
            while len(dask.unpackers()) < working:
                assert time.monotonic() < deadline, "a worker never got the theory"
                yield next(counter)
            yield from itertools.islice(counter, 200)
            if working == 2:
                workers[0].kill()
                workers.append(dask.worker())

    counted = (number for number, _ in zip(numbers(), sent, strict=False))
    rows = list(Theory.parse(RAIN).batch(distinct_rows(counted), "wet", scheduler=dask.address))
    assert_each_row_has_its_answer(rows, next(sent) - 1)
    assert dask.unpackers() == sorted(worker.pid for worker in workers)

    command = [sys.executable, "-m", "pdr_lp", "batch", PENGUINS, PENGUINS.with_suffix(".csv"), "--query", "fly"]
    there, here = (
        subprocess.run([*command, *options], capture_output=True, text=True, timeout=60, check=True)
        for options in (["--scheduler", dask.address], [])
    )
    assert (there.stdout, there.stderr) == (here.stdout, here.stderr)


def test_a_scheduler_without_workers_or_one_that_dies_is_an_error(dask, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "NO_WORKER_SECONDS", 0)
        with pytest.raises(PdrError, match="no workers"):
            list(Theory.parse(RAIN).batch(distinct_rows([1]), "wet", scheduler=dask.address))

    def numbers():
        yield 1
        dask.scheduler.kill()
        yield 2

    with pytest.raises(PdrError, match=r"connection to the Dask scheduler .* was lost"):
        list(Theory.parse(RAIN).batch(distinct_rows(numbers()), "wet", scheduler=dask.address))


def test_a_scheduler_that_does_not_answer_is_one_sentence(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(PdrError, match=f"^no Dask scheduler answers at {address}: [^\n]*$"):
            list(Theory.parse(RAIN).batch([], "wet", scheduler=address))


@pytest.mark.parametrize("address", ["", "127.0.0.1:port", "xyz://127.0.0.1:1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(PdrError, match="is no scheduler address"):
        list(Theory.parse(RAIN).batch([], "wet", scheduler=address))


def test_a_missing_dask_is_one_sentence(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "pdr_lp.tables.cluster")
    with pytest.raises(PdrError, match=r'^a scheduler needs Dask: run `pip install ".\[dask\]"`[^\n]*$'):
        Theory.parse(RAIN).batch([], "wet", scheduler="tcp://127.0.0.1:1")
