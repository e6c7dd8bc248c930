"""One freshly loaded theory and its queries, timed in this process after the imports. The request is JSON."""

import json
import random
import sys
import time
from importlib import import_module

from pdr_lp import Theory
from pdr_lp.formats import cl
from tests.benchmark import hard, shapes, workloads
from tests.benchmark.report import peak_megabytes

FAMILIES = workloads.FAMILIES | hard.FAMILIES


def text(family, size, seed):
    if family in shapes.SHAPES:
        return shapes.text(family, size, seed)
    return workloads.as_prolog(FAMILIES[family](size, random.Random(seed)))


def warm_up():
    """Loads the modules that the reasoner would load on first use."""
    for name in ("methods", "junction", "sampling", "generation", "nested", "presolve"):
        import_module(f"pdr_lp.solver.lp.{name}")
    Theory.parse("default(a, 0.5). default(b, 0.5). default(a | c, 0).").tight("(a, b)", "c")


def workload(path, under):
    start = time.perf_counter()
    theory = Theory.load(path)
    theory.z_partition()
    answers, times = [], []
    for query in theory.queries:
        asked = time.perf_counter()
        answer = theory.tight(query.query, query.given, under)
        times.append(time.perf_counter() - asked)
        answers.append([float(answer.lower), float(answer.upper)])
    return {"seconds": time.perf_counter() - start, "queries": times, "answers": answers}


def classical(base, queries, under):
    start = time.perf_counter()
    theory = Theory.load(base)
    answers, times = [], []
    for each in cl.queries(queries):
        asked = time.perf_counter()
        answers.append(theory.entails(each.consequent, each.antecedent, under, vacuous=True))
        times.append(time.perf_counter() - asked)
    return {"seconds": time.perf_counter() - start, "queries": times, "answers": answers}


if __name__ == "__main__":
    job, *arguments = json.load(sys.stdin)
    warm_up()
    figures = {"workload": workload, "classical": classical}[job](*arguments)
    print(json.dumps(figures | {"megabytes": peak_megabytes()}))
