"""Guaranteed bounds on interval networks: how narrow and how quick, also beside pyAgrum's credal inference.

Times are processor seconds. A width is given as a multiple of the attained one: the recorded one where there is one.
pyAgrum samples vertices on one thread, with its own stopping rule or for `PEER_SECONDS`, and guarantees nothing.
"""

import json
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from statistics import geometric_mean

from pdr_lp import Theory
from tests.benchmark import widened
from tests.benchmark.intervals import baseline
from tests.benchmark.networks import timed
from tests.benchmark.report import Row, reply, seconds
from tests.places import NETWORKS, ROOT
from tests.reference.cases import load

NAMES = ["asia", "child", "alarm", "insurance", "hepar2", "win95pts"]
NARROW = "at most 1.25x as a geometric mean, never 2x; none over B/10"
PEER_SECONDS = 10
SHAPES = [
    ("a chain of 1,000", widened.chain, 1000, True),
    ("one disease with 100 tests", widened.one_disease, 100, True),
    ("a noisy OR of 200 causes", widened.noisy_or, 200, True),
    ("100 odds ratios, 90 observed", widened.odds_ratios, 100, False),
]


@cache
def theory(name):
    return Theory.parse(widened.widened(name)) if name else Theory.load(ROOT / "tests" / "cases" / "referral.pl")


def measured(case):
    """The seconds, the answer, and the attained interval that it is measured against."""
    model = theory(case.get("network"))
    model.tight("true")
    taken, answer = timed(lambda: model.tight(case["query"], case["given"]))
    least, greatest = case.get("attained") or answer.attained
    if not answer.lower - 1e-9 <= least <= greatest <= answer.upper + 1e-9:
        raise AssertionError(f"{answer} does not hold the attained [{least}, {greatest}]")
    return taken, answer, greatest - least


def narrowness(work, results, b) -> Row:
    ratios = [(answer.upper - answer.lower) / width for _, answer, width in results if width > 1e-9]
    tight = sum(answer.attained == (answer.lower, answer.upper) for _, answer, _ in results)
    mean, times = geometric_mean(ratios), [taken for taken, _, _ in results]
    text = f"{mean:.3f}x, at most {max(ratios):.2f}x, {tight} of {len(results)} tight; {seconds(*times)}"
    return work, text, NARROW, mean <= 1.25 and max(ratios) < 2 and max(times) <= b / 10


def shape(work, make, size, must_be_tight, b) -> Row:
    text, questions = make(size)
    loading, model = timed(lambda: Theory.parse(text))
    times, answers = zip(*[timed(lambda each=each: model.tight(*each)) for each in questions], strict=True)
    tight = sum(answer.attained == (answer.lower, answer.upper) for answer in answers)
    met = loading + max(times) <= b / 20 and (tight == len(answers) or not must_be_tight)
    figures = f"{seconds(*times)} a question, after {seconds(loading)} of loading; {tight} of {len(answers)} tight"
    return f"Bounds: {work}", figures, "tight, within B/20" if must_be_tight else "within B/20", met


def beside_pyagrum(cases, results, slow) -> Row:
    work, goal = "Bounds: the recorded questions beside pyAgrum's credal sampling", "aim at 10x its speed"
    if not slow or not find_spec("pyagrum"):
        return work, "skipped: needs --slow and pyAgrum", goal, None
    command = [sys.executable, "-m", "tests.benchmark.bounds"]
    pairs = [
        (ours, reply(command, 6 * PEER_SECONDS, case, peer=True)) for case, ours in zip(cases, results, strict=True)
    ]
    done = [(ours, theirs) for ours, theirs in pairs if not isinstance(theirs, str)]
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
    low, high = (pyagrum.loadBN(str(NETWORKS / f"{case['network']}.bif")) for _ in range(2))
    for variable in network.variables:
        table = low.cpt(variable.name).toarray()
        for model, values in zip((low, high), widened.ends(table / table.sum(-1, keepdims=True)), strict=True):
            model.cpt(variable.name).fillWith(values.ravel().tolist())
    credal = pyagrum.CredalNet(low, high)
    credal.intervalToCredal()
    (name, state), *seen = re.findall(r"'(.*?)' = '(.*?)'", case["query"] + case["given"])
    states = {variable.name: [*variable.states] for variable in network.variables}
    engine = pyagrum.CNMonteCarloSampling(credal)
    engine.setMaxTime(PEER_SECONDS)
    for variable, value in seen:
        engine.addEvidence(variable, states[variable].index(value))
    taken, _ = timed(engine.makeInference)
    lower, upper = (end(name).toarray()[states[name].index(state)] for end in (engine.marginalMin, engine.marginalMax))
    return {"seconds": taken, "width": float(upper - lower)}


def rows(seeds, slow: bool) -> Iterator[Row]:
    b = baseline("diagnosis", 300, 1)
    yield narrowness("Bounds: the referral model's 12 patients", [*map(measured, load("referral"))], b)
    yield from (shape(*each, b) for each in SHAPES)
    if not NETWORKS.is_dir():
        yield "Bounds: widened public networks", "skipped: the public networks are absent", NARROW, None
        return
    cases = load("interval_networks")
    results = [*map(measured, cases)]
    yield narrowness("Bounds: recorded questions to six widened public networks", results, b)
    fresh = [case for name in NAMES for case in widened.fresh_questions(name, seeds[-1])]
    yield narrowness("Bounds: fresh questions to them", [*map(measured, fresh)], b)
    yield beside_pyagrum(cases, results, slow)


if __name__ == "__main__":
    print(json.dumps(pyagrum_bounds(json.load(sys.stdin))))
