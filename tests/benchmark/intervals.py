"""Interval theories beside the baseline, through Python, Prolog, the REPL and the command line.

Each theory is measured in a process of its own. A line gives the range over the seeds, and its worst decides.
B is what the baseline takes for the z-partition of `diagnosis 300`, with seed 1.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median

from tests.benchmark import measure
from tests.benchmark.report import Row, reply, seconds, span
from tests.places import PDR, ROOT, SWIPL
from tests.reference.cases import load

CUT_OFF = 180
HARD = [("chain", 100), ("chain", 1000), ("ladder", 100), ("ladder", 1000), ("hub", 3000), ("hub", 30_000)]
HARD += [("doubtful", 1000), ("doubtful", 10_000), ("joined", 20), ("joined", 200)]

_folder = tempfile.TemporaryDirectory()


@cache
def file(family, size, seed):
    path = Path(_folder.name, f"{family}_{size}_{seed}.pl")
    path.write_text(measure.text(family, size, seed))
    return str(path)


@cache
def ours(family, size, seed, under):
    """The figures of a run whose answers are the recorded ones, where there are any."""
    request = ["workload", file(family, size, seed), under]
    found = reply([sys.executable, "-m", "tests.benchmark.measure"], CUT_OFF, request)
    if isinstance(found, str):
        raise AssertionError(f"{family} {size}, seed {seed}, under {under}: {found}")
    for case in load("workloads"):
        if (case["family"], case["size"], case["seed"]) == (family, size, seed) and under in case["answers"][0]:
            agree(found["answers"], [answers[under] for answers in case["answers"]])
    return found


def agree(found, expected):
    if any(abs(a - b) > 1e-5 for pair in zip(found, expected, strict=True) for a, b in zip(*pair, strict=True)):
        raise AssertionError(f"the answers {found} are not {expected}")


@cache
def baseline(family, size, seed):
    """Its seconds. One that is cut off counts as having taken just that long."""
    found = reply([sys.executable, "-m", "tests.benchmark.baseline", family, size, seed], CUT_OFF, peer=True)
    if found == "cut off":
        return CUT_OFF
    if "bounds" in found:
        agree(ours(family, size, seed, "lex")["answers"], found["bounds"])
    return found["seconds"]


def times(family, size, seeds, under="lex"):
    return [ours(family, size, seed, under)["seconds"] for seed in seeds]


def beside_baseline(family, size, seeds, goal, slow) -> Row:
    work, taken = f"`{family} {size}`, `lex`", times(family, size, seeds)
    if not slow:
        return work, f"{seconds(*taken)}; the baseline needs --slow", f"{goal}x the baseline", None
    theirs = [baseline(family, size, seed) for seed in seeds]
    ratios = [their / our for their, our in zip(theirs, taken, strict=True)]
    text = f"{seconds(*taken)} against {seconds(*theirs)}: {span(*ratios)}x"
    text += f", or more where the baseline was cut off at {CUT_OFF} s" * (CUT_OFF in theirs)
    return work, text, f"{goal}x the baseline", min(ratios) >= goal


def within(work, taken, b, share) -> Row:
    return work, f"{seconds(*taken)}, B/{span(b / max(taken))}", f"B/{share}", max(taken) <= b / share


def large(family, seeds, b) -> Iterator[Row]:
    taken = times(family, 10_000, seeds)
    growth = [big / small for big, small in zip(taken, times(family, 1000, seeds), strict=True)]
    peak = max(ours(family, 10_000, seed, "lex")["megabytes"] for seed in seeds)
    text = f"{seconds(*taken)}, B/{span(b / max(taken))}; {span(*growth)} times size 1,000; {peak} MB"
    yield (
        f"`{family} 10000`, `lex`",
        text,
        "B, about linear, 1 GB",
        max(taken) <= b and max(growth) < 15 and peak < 1000,
    )
    for under in ("lex", "ce"):
        medians = [median(ours(family, 10_000, seed, under)["queries"]) for seed in seeds]
        yield within(f"A new query to it, `{under}`, median", medians, b, 500)
    program = [*SWIPL, ROOT / "tests" / "benchmark" / "own_module.pl"]
    runs = [reply([*program, "--", file(family, 10_000, seed), "ce"], CUT_OFF) for seed in seeds]
    work, text, *goal = within("The same from a Prolog module", [median(run["queries"]) for run in runs], b, 500)
    yield work, f"{text}; the first call takes {seconds(*(run['partition'] for run in runs))}", *goal


def wall_times(repeats, *commands, typed=""):
    """The median of each command. They take turns, so that a busy spell slows them alike."""
    taken = [[] for _ in commands]
    for _ in range(repeats):
        for command, its in zip(commands, taken, strict=True):
            start = time.perf_counter()
            subprocess.run(command, cwd=ROOT, input=typed, text=True, capture_output=True, check=True)
            its.append(time.perf_counter() - start)
    return map(median, taken)


def processes(seed) -> Iterator[Row]:
    imports = [sys.executable, "-c", "import janus_swi, scipy.optimize"]
    we, they = wall_times(9, [*PDR, "ask", "examples/penguins.pl"], imports)
    text = f"{seconds(we)} against {seconds(they)}: {we / they:.2f} times"
    yield "`pdr ask examples/penguins.pl`, whole process", text, "1.5 times importing janus and scipy", we <= 1.5 * they
    path = file("taxonomy", 10_000, seed)
    command, repl = wall_times(3, [*PDR, "ask", path], [*PDR, path], typed=":queries\n")
    yield "`taxonomy 10000`, `ce`, whole process", f"`pdr ask` {seconds(command)}; the REPL {seconds(repl)}", "", None


def rows(seeds, slow) -> Iterator[Row]:
    b = baseline("diagnosis", 300, 1)
    yield "B", seconds(b), "", None
    for family in ("taxonomy", "diagnosis"):
        yield beside_baseline(family, 300, seeds, 10, slow)
        yield from large(family, seeds, b)
        for under in ("w", "ce"):
            yield within(f"`{family} 1000`, `{under}`", times(family, 1000, seeds, under), b, 2)
    for under in ("lex", "w", "ce"):
        yield within(f"`diamonds 200`, `{under}`", times("diamonds", 200, seeds, under), b, 10)
    for size, goal in ((200, 5), (400, 5), (1000, 10)):
        yield beside_baseline("tangled", size, seeds, goal, slow)
    yield from processes(seeds[-1])


def hard_rows(seeds) -> Iterator[Row]:
    for family, size in HARD:
        text = "; ".join(f"`{under}` {seconds(*times(family, size, seeds, under))}" for under in ("lex", "ce"))
        yield f"`{family} {size}`", text, "", None
