"""Guaranteed bounds on interval networks: how narrow and how quick, also beside pyAgrum's credal inference.

Times are processor seconds. A width is given as a multiple of the attained one: the recorded one where there is one.
pyAgrum samples vertices on one thread until its own rule or `PEER_SECONDS` stops it, and guarantees nothing.
"""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from statistics import geometric_mean

from pdr_lp import Theory
from tests.benchmark import widened
from tests.benchmark.intervals import baseline
from tests.benchmark.networks import timed
from tests.benchmark.report import Row, reply, seconds
from tests.places import NETWORKS
from tests.reference.cases import load

NAMES = ["asia", "child", "alarm", "insurance", "hepar2", "win95pts"]
NARROW = "at most 1.25x as a geometric mean, never 2x; none over B/10"
PEER_SECONDS = 5


@cache
def theory(name):
    return Theory.parse(widened.widened(name))


def measured(case):
    """The seconds, the answer, and the attained interval that it is measured against."""
    model = theory(case["network"])
    model.tight("true")
    taken, answer = timed(lambda: model.tight(case["query"], case["given"]))
    least, greatest = case.get("attained") or answer.attained
    if not answer.lower - 1e-8 <= least <= greatest <= answer.upper + 1e-8:
        raise AssertionError(f"{answer} does not hold the attained [{least}, {greatest}]")
    return taken, answer, greatest - least


def narrowness(work, results, b) -> Row:
    ratios = [(answer.upper - answer.lower) / width for _, answer, width in results if width > 1e-9]
    tight = sum(answer.attained == (answer.lower, answer.upper) for _, answer, _ in results)
    mean, times = geometric_mean(ratios), [taken for taken, _, _ in results]
    text = f"{mean:.3f}x, at most {max(ratios):.2f}x, {tight} of {len(results)} tight; {seconds(*times)}"
    return work, text, NARROW, mean <= 1.25 and max(ratios) < 2 and max(times) <= b / 10


def beside_pyagrum(cases, results, slow) -> Row:
    work, goal = "Bounds: the recorded questions beside pyAgrum's credal sampling", "aim at 10x its speed"
    if not slow or not find_spec("pyagrum"):
        return work, "skipped: needs --slow and pyAgrum", goal, None
    command = [sys.executable, "-m", "tests.benchmark.bounds"]
    pairs = [
        (ours, reply(command, 6 * PEER_SECONDS, case, peer=True)) for case, ours in zip(cases, results, strict=True)
    ]
    done = [(ours, theirs) for ours, theirs in pairs if not isinstance(theirs, str) and theirs["width"] >= 0]
    speed = geometric_mean(theirs["seconds"] / ours[0] for ours, theirs in done)
    mine = geometric_mean((answer.upper - answer.lower) / width for (_, answer, width), _ in done)
    other = geometric_mean(max(theirs["width"] / ours[2], 1e-3) for ours, theirs in done)
    text = f"{speed:.0f}x its speed (it takes {seconds(*[theirs['seconds'] for _, theirs in done])}); "
    text += f"our width is {mine:.2f}x the attained, and its {other:.2f}x; it answered {len(done)} of {len(pairs)}"
    return work, text, goal, speed >= 10


def pyagrum_bounds(case):
    import pyagrum

    pyagrum.setNumberOfThreads(1)
    network = widened.public(case["network"])
    names, ends = [variable.name for variable in network.variables], [pyagrum.BayesNet(), pyagrum.BayesNet()]
    pairs = re.findall(r"'(.*?)' = '(.*?)'", case["query"] + case["given"])
    (name, state), *seen = [(name, network.variables[names.index(name)].states.index(value)) for name, value in pairs]
    for side, model in enumerate(ends):
        # Version 3.3 reports only on as many variables as it has threads, so the query goes first.
        for each in sorted(names, key=name.__ne__):
            model.add(each, network.sizes[names.index(each)])
        for each, table in zip(names, network.tables, strict=True):
            for parent in reversed(table.parents):
                model.addArc(names[parent], each)
            model.cpt(each).fillWith(widened.ends(table.values)[side].ravel().tolist())
    credal = pyagrum.CredalNet(*ends)
    credal.intervalToCredal()
    engine = pyagrum.CNMonteCarloSampling(credal)
    engine.setMaxTime(PEER_SECONDS)
    lines = [[each, *[str(int(s == value)) for s in range(network.sizes[names.index(each)])]] for each, value in seen]
    with tempfile.NamedTemporaryFile("w", suffix=".evi") as evidence:
        print("[EVIDENCE]", *map(" ".join, lines), sep="\n", file=evidence, flush=True)
        engine.insertEvidenceFile(evidence.name)
    taken, _ = timed(engine.makeInference)
    lower, upper = (float(end(name).toarray()[state]) for end in (engine.marginalMin, engine.marginalMax))
    return {"seconds": taken, "width": upper - lower}


def rows(seeds, slow: bool) -> Iterator[Row]:
    if not NETWORKS.is_dir():
        yield "Bounds: widened public networks", "skipped: the public networks are absent", NARROW, None
        return
    cases, b = load("interval_networks"), baseline("diagnosis", 300, 1)
    results = [*map(measured, cases)]
    yield narrowness("Bounds: recorded questions to six widened public networks", results, b)
    fresh = [case for name in NAMES for case in widened.fresh_questions(name, seeds[-1])]
    yield narrowness("Bounds: fresh questions to them", [*map(measured, fresh)], b)
    yield beside_pyagrum(cases, results, slow)


if __name__ == "__main__":
    print(json.dumps(pyagrum_bounds(json.load(sys.stdin))))
