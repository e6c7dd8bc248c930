"""InfOCF's large belief bases: loading one and deciding its ten queries, beside InfOCF itself."""

import json
import sys
from collections.abc import Iterator
from itertools import groupby

from tests.benchmark.report import Row, reply, seconds, span
from tests.places import CONDITIONALS

LARGE = CONDITIONALS / "large"
CUT_OFF = 120

INFOCF = """
import json, sys, time
from inference.inference_manager import InferenceManager
from parser.Wrappers import parse_belief_base, parse_queries
base, queries, system = json.load(sys.stdin)
start = time.perf_counter()
InferenceManager(parse_belief_base(base), system).inference(parse_queries(queries))
print(json.dumps(time.perf_counter() - start))
"""
SYSTEMS = {"z": "system-z", "lex": "lex_inf"}


def files(record):
    return [str(LARGE / record[key]) for key in ("base", "queries")]


def ours(record, under):
    found = reply([sys.executable, "-m", "tests.benchmark.measure"], CUT_OFF, ["classical", *files(record), under])
    if found["answers"] != record[under]:
        raise AssertionError(f"the answers for {record['base']} under {under} are not the recorded ones")
    return found["seconds"]


def theirs(python, record, under):
    found = reply([python, "-c", INFOCF], CUT_OFF, [*files(record), SYSTEMS[under]], peer=True)
    return CUT_OFF if found == "cut off" else found


def rows(python) -> Iterator[Row]:
    """`python` is an interpreter that has InfOCF installed, or None."""
    if not LARGE.is_dir():
        yield "Classical bases", "skipped: the public belief bases are absent", "3x InfOCF", None
        return
    records = map(json.loads, (LARGE / "answers.jsonl").read_text().splitlines())
    for size, group in groupby(records, lambda record: "_".join(record["base"].split("_")[1:3])):
        bases = list(group)
        for under in SYSTEMS:
            goal = 20 if (size, under) == ("120_200", "lex") else 3
            taken = [ours(record, under) for record in bases]
            text, met = f"{seconds(*taken)}; InfOCF needs --infocf", None
            if python:
                peer = [theirs(python, record, under) for record in bases]
                ratios = [their / our for their, our in zip(peer, taken, strict=True)]
                text, met = f"{seconds(*taken)} against {seconds(*peer)}: {span(*ratios)}x", min(ratios) >= goal
                text += f", or more where InfOCF was cut off at {CUT_OFF} s" * (CUT_OFF in peer)
            yield f"Classical `{size}`, `{under}`", text, f"{goal}x InfOCF", met
