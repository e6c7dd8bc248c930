"""Theories as modellers write them, under `ce`. B is as in `intervals`."""

import csv
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.benchmark import classical, clinical
from tests.benchmark.intervals import CUT_OFF, baseline, file, wall_times, within
from tests.benchmark.report import Row, reply, seconds
from tests.places import BRCA, PDR

MEASURE = [sys.executable, "-m", "tests.benchmark.measure"]
# These must take B/20, and B at ten times the size.
SCALING = {
    "diagnoses": 50,
    "district_known": 2000,
    "district_unknown": 1000,
    "inheritance": 10_000,
    "age_bands": 300,
    "factors": 1000,
    "doubtful_factors": 100,
    "persistence": 300,
}
# A family, its size, and the share of B that it may take.
OTHERS = [("friends", 100, 5), ("soft_inheritance", 200, 5), ("chain", 1000, 10), ("joined", 200, 10)]
OTHERS += [("all_symptoms", 50, 10), ("factor_pairs", 100, 10), ("fire", 15, 10)]
SWEEPS = ["ill over elderly", "ill over bleeding given elderly", "ill over stool_test given smoker"]


def measured(work, paths, b, share) -> Row:
    runs = [reply(MEASURE, min(CUT_OFF, 3 * b), ["workload", path, "ce"]) for path in paths]
    if failures := [run for run in runs if isinstance(run, str)]:
        return work, f"{failures[0]} on {len(failures)} of {len(runs)} seeds", f"B/{share}", False
    _, text, goal, met = within(work, [run["seconds"] for run in runs], b, share)
    peak = max(run["megabytes"] for run in runs)
    return work, f"{text}; {peak} MB", f"{goal}, 1 GB", met and peak <= 1000


def public(folder, b) -> Iterator[Row]:
    if BRCA.is_dir():
        records = map(json.loads, (BRCA / "answers.jsonl").read_text().splitlines())
        path = folder / "brca.pl"
        queries = [f"query({record['query']}, ({record['given']})).\n" for record in records]
        path.write_text((BRCA / "brca.pl").read_text() + "".join(queries))
        yield measured("Pronto's breast-cancer ontology, eight questions", [str(path)], b, 20)
    if classical.LARGE.is_dir():
        records = map(json.loads, (classical.LARGE / "answers.jsonl").read_text().splitlines())
        runs = [reply(MEASURE, CUT_OFF, ["classical", *classical.files(record), "ce"]) for record in records]
        yield within("The slowest of InfOCF's large queries", [max(max(run["queries"]) for run in runs)], b, 10)


def commands(folder, seed, b) -> Iterator[Row]:
    """Whole processes on the clinical model."""
    model, table = folder / "clinical.pl", folder / "patients.csv"
    model.write_text(clinical.TEXT)
    patients = clinical.patients(2000, random.Random(seed))
    with table.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(patients[0]))
        writer.writeheader()
        writer.writerows(patients)
    start, check = wall_times(3, [sys.executable, "-c", "import janus_swi, scipy.optimize"], [*PDR, "check", model])
    yield "Clinical model: the imports, which the next four leave out", seconds(start), "", None
    yield within("`pdr check`", [check - start], b, 10)
    for sweep in SWEEPS:
        [taken] = wall_times(1, [*PDR, model], typed=f":sweep {sweep}\n")
        yield within(f"`:sweep {sweep}`", [taken - start], b, 10)
    [taken] = wall_times(1, [*PDR, "batch", model, table, "--query", "ill", "--observed", *clinical.TESTS])
    yield "`pdr batch --observed` on 2,000 distinct rows", seconds(taken), "2B", taken <= 2 * b


def rows(seeds, slow) -> Iterator[Row]:
    b = baseline("diagnosis", 300, 1)
    runs = [(shape, size, 20) for shape, size in SCALING.items()] + OTHERS
    for family, size, share in runs + [(shape, 10 * size, 1) for shape, size in SCALING.items() if slow]:
        yield measured(f"`{family} {size}`", [file(family, size, seed) for seed in seeds], b, share)
    with tempfile.TemporaryDirectory() as folder:
        yield from public(Path(folder), b)
        yield from commands(Path(folder), seeds[-1], b)
