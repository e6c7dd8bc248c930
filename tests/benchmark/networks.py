"""Bayes networks through the public API, beside pgmpy and pyAgrum.

Each tool works on each network in a process of its own, a peer on one thread, and is cut off at 60 seconds. Times are
processor seconds, after a warm-up on another network. All tools get the same questions, each with fresh evidence
drawn from the network itself, and their answers must agree.
"""

from __future__ import annotations

import json
import logging
import random
import sys
import time
import warnings
from collections.abc import Iterator
from graphlib import TopologicalSorter
from importlib.util import find_spec
from statistics import geometric_mean

from tests.benchmark.report import Row, peak_megabytes, reply
from tests.places import NETWORKS

SMALL = ["cancer", "asia", "child", "alarm", "insurance", "hepar2", "win95pts"]
LARGE = ["water", "andes", "pigs", "munin1"]
CUT_OFF = 60
POSTERIORS = 100
MARGINALS = 3


class Ours:
    def __init__(self, path):
        from pdr_lp import Theory

        self.theory = Theory.load(path)

    def posterior(self, name, state, evidence):
        return self.theory.tight(f"'{name}' = '{state}'", self._text(evidence)).lower

    def marginals(self, evidence):
        answers = self.theory.marginals(self._text(evidence))
        return {node.name: answers[node.propositions[0]].lower for node in self.theory.network}

    def _text(self, evidence):
        return ", ".join(f"'{name}' = '{state}'" for name, state in evidence.items())


class Pgmpy:
    def __init__(self, path):
        from pgmpy.inference import VariableElimination
        from pgmpy.readwrite import BIFReader

        self.engine = VariableElimination(BIFReader(path).get_model())

    def posterior(self, name, state, evidence):
        factor = self.engine.query([name], evidence, show_progress=False)
        return float(factor.values[factor.name_to_no[name][state]])


class Pyagrum:
    def __init__(self, path):
        import pyagrum

        pyagrum.setNumberOfThreads(1)
        self.network = pyagrum.loadBN(path)
        self.engine = pyagrum.LazyPropagation(self.network)
        self.engine.setNumberOfThreads(1)

    def posterior(self, name, state, evidence):
        self.engine.eraseAllTargets()
        self.engine.addTarget(name)
        self._infer(evidence)
        return self.engine.posterior(name)[self.network.variable(name).index(state)]

    def marginals(self, evidence):
        self._infer(evidence)
        return {name: self.engine.posterior(name)[0] for name in self.network.names()}

    def _infer(self, evidence):
        self.engine.setEvidence({name: self.network.variable(name).index(state) for name, state in evidence.items()})
        self.engine.makeInference()


TOOLS = {"ours": Ours, "pgmpy": Pgmpy, "pyagrum": Pyagrum}


def questions(name):
    """A value to ask about, and three or six observations, all from one sampled case."""
    from pdr_lp.formats import read_network

    network, draws, found = read_network(NETWORKS / f"{name}.bif"), random.Random(1), []
    order = list(TopologicalSorter({v: table.parents for v, table in enumerate(network.tables)}).static_order())
    for _ in range(POSTERIORS + 1):
        case = {}
        for v in order:
            row = network.values[v][tuple(case[parent] for parent in network.tables[v].parents)]
            case[v] = draws.choices(range(len(row)), row)[0]
        chosen = draws.sample(order, min(len(order), draws.choice([4, 7])))
        query, *seen = [(network.variables[v].name, network.variables[v].states[case[v]]) for v in chosen]
        found.append((*query, dict(seen)))
    return found


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def measure(tool, name, job, asked):
    path, other = str(NETWORKS / f"{name}.bif"), "asia" if name == "cancer" else "cancer"
    warm = tool(str(NETWORKS / f"{other}.bif"))
    if job == "marginals":
        warm.marginals({} if tool is Ours else {"Smoker": "True"})
        model = tool(path)
        seconds, found = timed(lambda: [model.marginals(evidence) for _, _, evidence in asked[:MARGINALS]])
        answers = [each[variable] for each in found for variable in sorted(each)]
        return {"marginals": seconds / MARGINALS, "answers": answers}
    warm.posterior(*(("smoke", "yes", {"xray": "no"}) if other == "asia" else ("Smoker", "True", {"Xray": "positive"})))
    loads = []
    while len(loads) < 5 and sum(loads) < 2:
        loads.append(timed(lambda: tool(path).posterior(*asked[0]))[0])
    model = tool(path)
    seconds, answers = timed(lambda: [model.posterior(*question) for question in asked[1:]])
    return {"load": min(loads), "posterior": seconds / POSTERIORS, "answers": answers}


def run(tool, name, job):
    """The tool's figures, or the word for why there are none."""
    command = [sys.executable, "-m", "tests.benchmark.networks", tool, name, job]
    return reply(command, CUT_OFF, questions(name), peer=tool != "ours")


def ratios(ours, theirs, key):
    """How many times faster we are, on each network that both finished. Ours counts as 0 if it did not."""
    found = {}
    for name, peer in theirs.items():
        if isinstance(ours[name], str):
            found[name] = 1e-9
        elif not isinstance(peer, str):
            gap = max(abs(one - other) for one, other in zip(ours[name]["answers"], peer["answers"], strict=True))
            if gap > 1e-5:
                raise AssertionError(f"the answers on {name} differ by {gap}")
            found[name] = peer[key] / ours[name][key]
    return found


def left_out(peer, figures):
    return "".join(f"; {peer} {word} on {name}" for name, word in figures.items() if isinstance(word, str))


def milliseconds(figures, key):
    times = [each[key] * 1000 for each in figures.values() if not isinstance(each, str)]
    return f"{min(times):.3g} to {max(times):.3g} ms" if times else "no answer"


def rows(slow: bool) -> Iterator[Row]:
    """Without `slow`, the posteriors leave out the four large networks."""
    works = [
        ("Network: load and one posterior", "10x pgmpy on every network"),
        ("Network: further posteriors", "2x pgmpy (geometric mean)"),
        ("Network: all marginals", "2x pyAgrum (geometric mean), under 2 GB"),
    ]
    if not NETWORKS.is_dir():
        yield from ((work, "skipped: the public networks are absent", goal, None) for work, goal in works)
        return
    names = SMALL + LARGE if slow else SMALL
    ours, pgmpy, agrum = (
        {name: run(tool, name, "posteriors") for name in names if tool == "ours" or find_spec(tool)} for tool in TOOLS
    )

    text, met = milliseconds(ours, "load"), None
    if found := ratios(ours, pgmpy, "load"):
        worst = min(found, key=found.get)
        text += f"; {found[worst]:.0f}x ({worst}) to {max(found.values()):.0f}x pgmpy"
        met = found[worst] >= 10
    yield works[0][0], text + (left_out("pgmpy", pgmpy) if pgmpy else "; pgmpy is not installed"), works[0][1], met

    text, means = milliseconds(ours, "posterior"), {}
    for peer, figures in (("pgmpy", pgmpy), ("pyAgrum", agrum)):
        if found := ratios(ours, figures, "posterior"):
            means[peer] = geometric_mean(found.values())
            text += f"; {means[peer]:.2f}x {peer}"
        text += left_out(peer, figures) if figures else f"; {peer} is not installed"
    yield works[1][0], text, works[1][1], means["pgmpy"] >= 2 if "pgmpy" in means else None

    if not slow:
        yield works[2][0], "skipped: pyAgrum is slow on these networks", works[2][1], None
        return
    ours = {name: run("ours", name, "marginals") for name in LARGE}
    agrum = {name: run("pyagrum", name, "marginals") for name in LARGE if find_spec("pyagrum")}
    peak = max([each["megabytes"] for each in ours.values() if not isinstance(each, str)], default=0)
    text, met = f"{milliseconds(ours, 'marginals')}, {peak} MB", None
    if found := ratios(ours, agrum, "marginals"):
        mean = geometric_mean(found.values())
        text += f"; {mean:.1f}x pyAgrum ({', '.join(f'{name} {ratio:.1f}x' for name, ratio in found.items())})"
        met = mean >= 2 and peak < 2000
    yield works[2][0], text + (left_out("pyAgrum", agrum) if agrum else "; pyAgrum is not installed"), works[2][1], met


def main(arguments):
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    tool, name, job = arguments
    figures = measure(TOOLS[tool], name, job, json.load(sys.stdin))
    print(json.dumps(figures | {"megabytes": peak_megabytes()}))


if __name__ == "__main__":
    main(sys.argv[1:])
