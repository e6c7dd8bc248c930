"""Tables of cases, from CSV file to CSV file.

Each run is a process of its own, and its time is wall time from start to exit: the best of three, or of five with
--slow. The pyAgrum loop reads and writes the same tables, and its answers must agree with ours.
"""

from __future__ import annotations

import csv
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

from tests.benchmark import workloads
from tests.benchmark.intervals import baseline
from tests.benchmark.report import Row
from tests.places import EXAMPLES, NETWORKS, ROOT

ALARM = NETWORKS / "alarm.bif"
REFERRAL = ROOT / "tests" / "cases" / "referral.pl"

PYAGRUM_LOOP = """
import csv, sys, pyagrum
pyagrum.setNumberOfThreads(1)
network = pyagrum.loadBN(sys.argv[1])
engine = pyagrum.LazyPropagation(network)
engine.addTarget("HYPOVOLEMIA")
with open(sys.argv[2], newline="") as cases, open(sys.argv[3], "w", newline="") as answers:
    writer = csv.writer(answers)
    for row in csv.DictReader(cases):
        engine.setEvidence({name: state for name, state in row.items() if state})
        engine.makeInference()
        writer.writerow([*row.values(), engine.posterior("HYPOVOLEMIA")[0]])
"""

# A child's peak starts from its parent's, so the parent must be a small one.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def write_table(path: Path, header: list[str], count: int, draw) -> Path:
    """`count` distinct rows from `draw`."""
    seen: dict[str, None] = {}
    while len(seen) < count:
        seen[",".join(draw())] = None
    path.write_text("".join(f"{line}\n" for line in [",".join(header), *seen]))
    return path


def diagnosis(folder: Path, count: int) -> list[str | Path]:
    """Eight findings a case, as in the workload's own queries, and one disease to ask about."""
    theory, draws = folder / "diagnosis.pl", random.Random(count)
    workload = workloads.diagnosis(1000, random.Random(1))
    theory.write_text(workloads.as_prolog(workload))
    findings = sorted({condition for _, condition, _, _ in workload.defaults if isinstance(condition, str)})
    pairs = [condition[1:] for _, condition, _, _ in workload.defaults if isinstance(condition, tuple)]

    def draw() -> list[str]:
        seen = {*draws.choice(pairs), *draws.sample(findings, 6)}
        return ["yes" if finding in seen else "" for finding in findings]

    return [theory, write_table(folder / "findings.csv", findings, count, draw), "--query", "disease0"]


def alarm_cases(folder: Path, count: int) -> Path:
    """Cases drawn from the network. Its leaves are the readings, and a third of them are missing."""
    from pdr_lp.formats import read_network

    network, draws = read_network(ALARM), random.Random(1)
    parents = {variable: table.parents for variable, table in enumerate(network.tables)}
    order = list(TopologicalSorter(parents).static_order())
    leaves = sorted(parents.keys() - {parent for each in parents.values() for parent in each})

    def draw() -> list[str]:
        case: dict[int, int] = {}
        for variable in order:
            row = network.values[variable][tuple(case[parent] for parent in parents[variable])]
            case[variable] = draws.choices(range(len(row)), row)[0]
        return [network.variables[leaf].states[case[leaf]] if draws.random() < 2 / 3 else "" for leaf in leaves]

    return write_table(folder / "readings.csv", [network.variables[leaf].name for leaf in leaves], count, draw)


def patients(folder: Path, count: int) -> list[str | Path]:
    """Rows like those of referral.csv, of which no two are alike even between thresholds."""
    draws = random.Random(count)
    answer = ["Y", "N", "N", ""]
    cells = {
        "Age": ["38", "55", "64", "79"],
        "Sex": ["M", "F"],
        "BMI": ["23.8", "29.3", "36.8", ""],
        "Smoking": ["Never", "Ex-smoker", "Current", ""],
        **dict.fromkeys(["Family History", "Lynch", "Diabetes", "IBD", "Anticoagulant", "Clear colonoscopy?"], answer),
        "FIT (ug/g)": ["<4", "40", ">=400", ""],
        "CEA": ["2.1", "7.5", ""],
        "Hb [g/L]": ["92", "112", "135", ""],
    }
    table = write_table(folder / "patients.csv", [*cells], count, lambda: [*map(draws.choice, cells.values())])
    return [REFERRAL, table, "--query", "cancer", "-o", folder / "referred.csv"]


def python(*arguments: str | Path) -> str:
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout


def batch(*arguments: str | Path) -> list[str | Path]:
    return ["-m", "pdr_lp", "batch", *arguments]


def best_times(repeats: int, *commands: list[str | Path]) -> list[float]:
    """The commands take turns, so that a busy spell slows them alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(repeats):
        for command, taken in zip(commands, times, strict=True):
            start = time.perf_counter()
            python(*command)
            taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def two_jobs(folder: Path, repeats: int) -> tuple[str, bool]:
    task, outputs = diagnosis(folder, 2000), {jobs: folder / f"{jobs}.csv" for jobs in "12"}
    one, two = best_times(repeats, *(batch(*task, "--jobs", jobs, "-o", path) for jobs, path in outputs.items()))
    if outputs["1"].read_bytes() != outputs["2"].read_bytes():
        raise AssertionError("two jobs give another table than one")
    return f"{one / two:.2f}x ({one:.2f} s with 1 job, {two:.2f} s with 2)", one / two >= 1.6


def memory(folder: Path) -> tuple[str, bool]:
    small, large = (
        float(python("-c", PEAK, sys.executable, *batch(*diagnosis(folder, count), "-o", folder / "out.csv")))
        for count in (10_000, 100_000)
    )
    return f"{large / small:.2f}x ({small:.0f} MB and {large:.0f} MB)", large / small <= 1.5


def loans(folder: Path) -> str:
    draws, work = random.Random(1), ["Full time", "Self-employed", "Retired", "Not working", ""]

    def draw() -> list[str]:
        numbers = [str(draws.randint(300, 850)), f"{draws.uniform(0, 70):.2f}"]
        return [*numbers, draws.choice(work), draws.choice("YNN"), draws.choice("YNNN")]

    header = ["Credit score", "DTI (%)", "Employment", "Guarantor", "In arrears?"]
    table = write_table(folder / "applicants.csv", header, 100_000, draw)
    questions = ["--query", "repays", "--claim", "approve", "prob(repays, [0.85, 1])"]
    return f"{best_times(1, batch(EXAMPLES / 'loans.pl', table, *questions, '-o', folder / 'out.csv'))[0]:.1f} s"


def referral(folder: Path) -> tuple[str, bool]:
    few = float(python("-c", PEAK, sys.executable, *batch(*patients(folder, 200))))
    task, start = batch(*patients(folder, 2000)), time.perf_counter()
    many = float(python("-c", PEAK, sys.executable, *task))
    taken, b = time.perf_counter() - start, baseline("diagnosis", 300, 1)
    if not all(row["cancer_upper"] for row in csv.DictReader((folder / "referred.csv").read_text().splitlines())):
        raise AssertionError("a patient got no answer")
    return (
        f"{taken:.1f} s, or {taken / b:.2f}B; {many:.0f} MB, and {few:.0f} MB for 200",
        taken <= 2 * b and many <= 1.5 * few,
    )


def network(folder: Path, repeats: int) -> tuple[str, bool | None]:
    if not ALARM.exists():
        return "skipped: the public networks are absent", None
    cases, ours, theirs = alarm_cases(folder, 10_000), folder / "ours.csv", folder / "theirs.csv"
    command = batch(ALARM, cases, "--query", "'HYPOVOLEMIA' = 'TRUE'", "-o", ours)
    if not find_spec("pyagrum"):
        return f"{best_times(repeats, command)[0]:.2f} s; pyAgrum is not installed", None
    we, they = best_times(repeats, command, ["-c", PYAGRUM_LOOP, ALARM, cases, theirs])
    found, expected = (list(csv.reader(path.read_text().splitlines())) for path in (ours, theirs))
    gap = max(abs(float(one[-2]) - float(other[-1])) for one, other in zip(found[1:], expected, strict=True))
    if gap > 1e-5:
        raise AssertionError(f"the answers on alarm differ by {gap}")
    return f"{they / we:.1f}x ({we:.2f} s against {they:.2f} s)", they / we >= 3


def rows(slow: bool) -> Iterator[Row]:
    """The line on memory takes minutes, and needs `slow`."""
    repeats = 5 if slow else 3
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measured, met = two_jobs(folder, repeats)
        yield "Table: 2 jobs on 2,000 distinct `diagnosis 1000` cases", measured, "1.6x one job", met
        measured, met = memory(folder) if slow else ("skipped: needs --slow", None)
        yield "Table: peak memory for 100,000 distinct rows", measured, "at most 1.5x that for 10,000", met
        measured, met = network(folder, repeats)
        yield "Table: 10,000 distinct cases on `alarm.bif`", measured, "3x a pyAgrum loop", met
        measured, met = referral(folder)
        yield "Table: 2,000 distinct patients on a network made of rules, one job", measured, "2B, in flat memory", met
        yield "Table: bounds and a verdict for 100,000 applicants under `loans.pl`", loans(folder), "", None
