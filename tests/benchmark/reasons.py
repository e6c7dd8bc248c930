"""What notes, reasons and `check` cost beside the work before them, in processor time. B is as in `intervals`."""

import json
import sys
import time
from collections.abc import Iterator

from tests.benchmark.intervals import CUT_OFF, baseline, file, within
from tests.benchmark.modelled import SCALING
from tests.benchmark.report import Row, reply, seconds, span


def timed(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(path):
    from pdr_lp import Theory
    from pdr_lp.frontend import graph
    from tests.benchmark.measure import warm_up

    warm_up()
    Theory.parse("default(a, 0.5). default(a | b, 0.1). query(a, b).").check()

    def fresh(work):
        theory = Theory.load(path)
        theory.consistent()
        return timed(lambda: work(theory, theory.queries[0].query, theory.queries[0].given))

    return {
        "partition": timed(lambda: Theory.load(path).consistent()),
        "bare": fresh(lambda theory, query, given: theory._answer("tight", query, given, None, None, notes="unknown")),
        "noted": fresh(Theory.tight),
        "why": fresh(lambda theory, query, given: theory.why(query, given, brief=True)),
        "check": fresh(lambda theory, *_: theory.check()),
        "graph": fresh(lambda theory, *_: graph.picture(theory)),
    }


def rows(seeds) -> Iterator[Row]:
    b = baseline("diagnosis", 300, 1)
    sizes = SCALING | {"inheritance": 1000}
    command = [sys.executable, "-m", "tests.benchmark.reasons"]
    runs = {shape: reply([*command, file(shape, size, seeds[-1])], CUT_OFF) for shape, size in sizes.items()}
    if failures := [f"`{shape}` {run}" for shape, run in runs.items() if isinstance(run, str)]:
        yield "Notes, reasons, `check` and `graph` on the shapes", ", ".join(failures), "", False
        return
    # An answer of a few milliseconds is too short for a ratio.
    ratios = [run["noted"] / max(run["bare"], 0.02) for run in runs.values()]
    yield "An answer with its notes, on eight shapes", f"at most {span(max(ratios))}x without", "3x", max(ratios) <= 3
    yield within("The short `why`, after the partition", [run["why"] for run in runs.values()], b, 10)
    yield within("`graph`, after the partition", [run["graph"] for run in runs.values()], b, 10)
    check, partition = runs["inheritance"]["check"], runs["inheritance"]["partition"]
    measured = f"{seconds(check)}, {span(check / partition)}x loading and the partition"
    yield "`check` on `inheritance 1000`", measured, "5x", check <= 5 * partition


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1])))
