"""Theories that are large in their thresholds or in their number of facts. B is as in `intervals`."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tests.benchmark import intervals
from tests.benchmark.report import Row, reply, seconds, span
from tests.places import PDR, run

THRESHOLDS = 1000
CONDITIONS = {
    "nested": "age >= {low}",
    "in bands": "(age >= {low}, age < {high})",
    "in bands for each sex": "(sex = {sex}, age >= {low}, age < {high})",
}


def thresholds(condition, size):
    """A risk that rises at every threshold, and questions between them."""
    yield f"variable(age, real).\nvariable(sex, [female, male]).\ndefault(ill, [0, 1/{4 * size}]).\n"
    for low in range(1, size + 1):
        written = condition.format(low=low, high=low + 1, sex=["female", "male"][low % 2])
        yield f"default(ill | {written}, [{2 * low - 1}/{2 * size}, {4 * low - 1}/{4 * size}]).\n"
    for step in range(1, 6):
        yield f"query(ill, (sex = female, age = {step * size // 10 * 2}.5)).\n"


def threshold_rows(b) -> Iterator[Row]:
    for name, condition in CONDITIONS.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "thresholds.pl")
            path.write_text("".join(thresholds(condition, THRESHOLDS)))
            request = ["workload", str(path), "ce"]
            found = reply([sys.executable, "-m", "tests.benchmark.measure"], intervals.CUT_OFF, request)
        expected = [[step / 5 - 1 / (2 * THRESHOLDS), step / 5 - 1 / (4 * THRESHOLDS)] for step in range(1, 6)]
        intervals.agree(found["answers"], expected)
        yield intervals.within(f"{THRESHOLDS:,} thresholds, {name}, `ce`", [found["seconds"]], b, 20)


def million_row(family, b) -> Row:
    found = intervals.ours(family, 1_000_000, 1, "ce")
    text = f"{seconds(found['seconds'])}, {span(found['seconds'] / b)} B; {found['megabytes']:,} MB"
    return f"`{family} 1000000`, `ce`", text, "2B, 2 GB", found["seconds"] <= 2 * b and found["megabytes"] <= 2048


def edit_row(edits=5) -> Row:
    def session(count):
        start = time.perf_counter()
        typed = "".join(f"default(new{number} | class7, 0.5).\n" for number in range(count))
        # A command between the facts keeps the REPL from adding them together.
        run(*PDR, intervals.file("taxonomy", 10_000, 1), input=typed.replace("\n", "\n:limit off\n"), status=0)
        return time.perf_counter() - start

    return "A fact typed into the REPL, at `taxonomy 10000`", seconds((session(edits) - session(0)) / edits), "", None


def rows(slow) -> Iterator[Row]:
    b = intervals.baseline("diagnosis", 300, 1)
    yield from threshold_rows(b)
    yield edit_row()
    for family in ("taxonomy", "diagnosis") if slow else ():
        yield million_row(family, b)
