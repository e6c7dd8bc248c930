"""Fitting and auditing, against pandas and pgmpy.

A command's time is the processor time of a process of its own, from start to exit, and so is that of `pandas.read_csv`.
Fitting a network is timed in this process, from a DataFrame to a model, after the imports.
That is the best of three, as are the others with --slow.
"""

from __future__ import annotations

import logging
import random
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from pdr_lp import Theory
from pdr_lp.formats import read_network
from tests.benchmark.report import Row
from tests.benchmark.tables import ALARM, python

ROWS = 1_000_000
FLAGS = [f"flag{number}" for number in range(12)]
OUTCOMES = [f"outcome{number}" for number in range(10)]
REGIONS = ["north", "south", "east", "west", "midlands"]

# A child's peak starts from its parent's, so the parent must be a small one.
USAGE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def write_cases(path: Path, count: int) -> Path:
    """26 columns of the usual kinds. One cell in fifty of three of them is empty."""
    draws = np.random.default_rng(1)
    columns = {"id": np.arange(count), "age": draws.integers(18, 90, count), "region": draws.choice(REGIONS, count)}
    columns["bmi"] = draws.normal(27, 4, count).round(1)
    flags = {name: draws.random(count) < 0.1 + number / 30 for number, name in enumerate(FLAGS)}
    columns |= {name: np.where(flag, "yes", "no") for name, flag in flags.items()}
    for number, name in enumerate(OUTCOMES):
        risk = 0.05 + 0.2 * flags[FLAGS[number]] + 0.1 * (columns["age"] >= 60)
        columns[name] = (draws.random(count) < risk).astype(int)
    frame = pd.DataFrame(columns)
    for name in ("bmi", "region", FLAGS[0]):
        frame[name] = frame[name].mask(draws.random(count) < 0.02)
    frame.to_csv(path, index=False)
    return path


def write_rules(path: Path, kind: str) -> Path:
    """Ten rules for each outcome: a general default, and nine of this kind."""
    draws = random.Random(1)
    conditions = [*FLAGS, "age >= 60", "bmi > 30", "region = north", "region = west"]
    lines = ["variable(age, integer).", "variable(bmi, real).", f"variable(region, [{', '.join(REGIONS)}])."]
    for name in OUTCOMES:
        lines += [f"default({name}, fit).", *(f"{kind}({name} | {each}, fit)." for each in draws.sample(conditions, 9))]
    path.write_text("\n".join(lines))
    return path


def usage(*arguments: str | Path, repeats: int = 3) -> tuple[float, float]:
    """Seconds and megabytes."""
    runs = [python("-c", USAGE, sys.executable, *arguments).split() for _ in range(repeats)]
    return min((float(seconds), float(megabytes)) for seconds, megabytes in runs)


def commands(folder: Path, repeats: int) -> Iterator[Row]:
    cases, few = write_cases(folder / "cases.csv", ROWS), folder / "few.csv"
    with cases.open() as lines:
        few.write_text("".join(next(lines) for _ in range(ROWS // 5)))
    reading, _ = usage("-c", "import pandas, sys; pandas.read_csv(sys.argv[1])", cases, repeats=repeats)
    for kind, words in (("default", "defaults"), ("odds_ratio", "defaults and odds ratios")):
        rules, fitted = write_rules(folder / "rules.pl", kind), folder / "fitted.pl"
        for name, theory, options in (("fit", rules, ["-o", fitted]), ("audit", fitted, [])):
            _, small = usage("-m", "pdr_lp", name, theory, few, *options, repeats=1)
            seconds, large = usage("-m", "pdr_lp", name, theory, cases, *options, repeats=repeats)
            work = f"Data: `pdr {name}`, 100 {words}, {ROWS:,} rows"
            measured = f"{seconds / reading:.1f}x ({seconds:.1f} s against {reading:.1f} s)"
            yield work, measured, "at most 3x `pandas.read_csv`", seconds <= 3 * reading
            measured = f"{large / small:.2f}x ({small:.0f} MB and {large:.0f} MB)"
            yield f"{work}: peak memory", measured, "at most 1.2x that for a fifth", large <= 1.2 * small


def alarm_frame(count: int) -> pd.DataFrame:
    network, draws = read_network(ALARM), np.random.default_rng(1)
    parents = {variable: table.parents for variable, table in enumerate(network.tables)}
    states: dict[int, np.ndarray] = {}
    for variable in TopologicalSorter(parents).static_order():
        rows = network.values[variable][tuple(states[parent] for parent in parents[variable])]
        states[variable] = (draws.random((count, 1)) > rows.cumsum(axis=-1)[..., :-1]).sum(axis=-1)
    return pd.DataFrame({each.name: np.take(each.states, states[n]) for n, each in enumerate(network.variables)})


def best_time(work, repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        with warnings.catch_warnings(action="ignore"):
            work()
        times.append(time.process_time() - start)
    return min(times)


def network(count: int) -> tuple[str, bool | None]:
    if not ALARM.exists():
        return "skipped: the public networks are absent", None
    frame, theories = alarm_frame(count), [Theory.load(ALARM) for _ in range(3)]
    edges = [(parent, node.name) for node in theories[0].network for parent in node.parents]
    we = best_time(lambda: theories.pop().fit(frame, all=True))
    if not find_spec("pgmpy"):
        return f"{we:.2f} s; pgmpy is not installed", None
    from pgmpy.models import DiscreteBayesianNetwork

    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    they = best_time(lambda: DiscreteBayesianNetwork(edges).fit(frame))
    return f"{they / we:.1f}x ({we:.2f} s against {they:.2f} s)", they / we >= 2


def rows(slow: bool) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield from commands(Path(name), 3 if slow else 1)
    for count in (10_000, 100_000):
        measured, met = network(count)
        yield f"Data: the rows of `alarm.bif` from {count:,} cases", measured, "2x pgmpy", met
