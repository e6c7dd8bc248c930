"""Bayes networks through the public API, beside pgmpy and pyAgrum.

Each tool works on each network in a process of its own, a peer on one thread, and is cut off at 60 seconds. Times are
processor seconds, after a warm-up on another network and a first question to this one. All tools get the same
questions, each with fresh evidence drawn from the network itself, and their answers must agree.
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
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmark.network_files import WRITERS, written
from tests.benchmark.report import Row, peak_megabytes, reply
from tests.places import NETWORKS

SMALL = ["cancer", "asia", "child", "alarm", "insurance", "hepar2", "win95pts"]
LARGE = ["water", "andes", "pigs", "munin1"]
CUT_OFF = 60
POSTERIORS = 100
ROUNDS = {"marginals": 20, "most_probable": 10, "next_test": 5, "sensitivity": 10}  # A quarter on a large network.


class Ours:
    def __init__(self, path):
        from pdr_lp import Theory

        self.theory = Theory.load(path)
        self.firsts = None

    def posterior(self, name, state, evidence):
        return self.theory.tight(f"'{name}' = '{state}'", self._text(evidence)).lower

    def marginals(self, name, state, evidence):
        answers = self.theory.marginals(self._text(evidence))
        self.firsts = self.firsts or [
            node.propositions[0] for node in sorted(self.theory.network, key=lambda n: n.name)
        ]
        return [answers[first].lower for first in self.firsts]

    def most_probable(self, name, state, evidence):
        return [float(self.theory.most_probable(given=self._text(evidence))[0][1])]

    def next_test(self, name, state, evidence):
        return [bits for _, bits in self.theory.next_test(name, self._text(evidence))]

    def sensitivity(self, name, state, evidence):
        return [self.theory.sensitivity(f"'{name}' = '{state}'", self._text(evidence))[0][1]]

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

    def marginals(self, name, state, evidence):
        self._infer(evidence)
        return [self.engine.posterior(each)[0] for each in sorted(self.network.names())]

    def most_probable(self, name, state, evidence):
        self._observe(evidence)
        return [2 ** self.engine.mpeLog2Posterior()[1]]

    def next_test(self, name, state, evidence):
        """One pass for each state of the query, which is quicker than a joint posterior for each test."""
        tests = [each for each in self.network.names() if each != name and each not in evidence]
        self._infer(evidence)
        joints = [[] for _ in tests]
        for label, weight in zip(
            self.network.variable(name).labels(), self.engine.posterior(name).tolist(), strict=True
        ):
            if weight:
                self._infer({**evidence, name: label})
                for joint, test in zip(joints, tests, strict=True):
                    joint.append(weight * self.engine.posterior(test).toarray())
        return sorted((_bits(np.array(joint)) for joint in joints), reverse=True)

    def _observe(self, evidence):
        self.engine.setEvidence({name: self.network.variable(name).index(state) for name, state in evidence.items()})

    def _infer(self, evidence):
        self._observe(evidence)
        self.engine.makeInference()


def _bits(joint):
    return float((joint[joint > 0] * np.log2(joint[joint > 0] / np.outer(joint.sum(1), joint.sum(0))[joint > 0])).sum())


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


def loading(tool, name, suffix):
    """The best of three, or None if pyAgrum lacks the format. Its time leaves out its inference engine."""
    load = tool
    if tool is Pyagrum:
        from pyagrum import loadBN as load  # noqa: N813

        if suffix == ".dne":
            return None
    with TemporaryDirectory() as folder:
        path = written(NETWORKS / f"{name}.bif", suffix, folder)
        return min(timed(lambda: load(path))[0] for _ in range(3))


def measure(tool, name, job, asked):
    path, other = str(NETWORKS / f"{name}.bif"), "asia" if name == "cancer" else "cancer"
    warm = tool(str(NETWORKS / f"{other}.bif"))
    sample = ("smoke", "yes", {"xray": "no"}) if other == "asia" else ("Smoker", "True", {"Xray": "positive"})
    if job == "files":
        return {"answers": [], **{suffix: loading(tool, name, suffix) for suffix in WRITERS}}
    if job in ROUNDS:
        getattr(warm, job)(*sample)
        ask, rounds = getattr(tool(path), job), ROUNDS[job] // (4 if name in LARGE else 1)
        first, _ = timed(lambda: ask(*asked[0]))
        seconds, found = timed(lambda: [ask(*question) for question in asked[1 : 1 + rounds]])
        return {job: seconds / rounds, "first": first, "answers": [number for each in found for number in each]}
    warm.posterior(*sample)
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
            gap = np.abs(np.subtract(ours[name]["answers"], peer["answers"])).max(initial=0)
            if gap > 1e-5:
                raise AssertionError(f"the answers on {name} differ by {gap}")
            found[name] = peer[key] / ours[name][key]
    return found


def left_out(peer, figures):
    return "".join(f"; {peer} {word} on {name}" for name, word in figures.items() if isinstance(word, str))


def milliseconds(figures, key):
    times = [each[key] * 1000 for each in figures.values() if not isinstance(each, str)]
    return f"{min(times):.3g} to {max(times):.3g} ms" if times else "no answer"


def figures_of(tool, names, job):
    return {name: run(tool, name, job) for name in names if tool == "ours" or find_spec(tool)}


def beside(peer, ours, theirs, key):
    """Text on how we compare, and the ratio on each network."""
    found = ratios(ours, theirs, key)
    if not found:
        return left_out(peer, theirs) or f"; {peer} is not installed", found
    worst = min(found, key=found.get)
    text = f"; {geometric_mean(found.values()):.1f}x {peer}, least {found[worst]:.1f}x ({worst})"
    return text + left_out(peer, theirs), found


def twice(found):
    return geometric_mean(found.values()) >= 2 if found else None


def rows(slow: bool) -> Iterator[Row]:
    """Without `slow`, the four large networks are left out."""
    if not NETWORKS.is_dir():
        yield "Networks", "skipped: the public networks are absent", "", None
        return
    names, goal = SMALL + LARGE if slow else SMALL, "2x pyAgrum (geometric mean)"
    ours, pgmpy, agrum = (figures_of(tool, names, "posteriors") for tool in TOOLS)
    text, found = beside("pgmpy", ours, pgmpy, "load")
    met = min(found.values()) >= 10 if found else None
    yield "Network: load and one posterior", milliseconds(ours, "load") + text, "10x pgmpy on every network", met
    text, found = beside("pyAgrum", ours, agrum, "posterior")
    text = milliseconds(ours, "posterior") + beside("pgmpy", ours, pgmpy, "posterior")[0] + text
    yield "Network: further posteriors", text, goal, twice(found)

    marginals = figures_of("ours", names, "marginals")
    text, found = beside("pyAgrum", marginals, figures_of("pyagrum", names, "marginals"), "marginals")
    peak = max([each["megabytes"] for each in marginals.values() if not isinstance(each, str)], default=0)
    met = twice(found) and min(found.values()) >= 1 and peak < 2000
    text = f"{milliseconds(marginals, 'marginals')}, {peak} MB{text}"
    yield "Network: all marginals", text, f"{goal}, slower on none, under 2 GB", met

    for job, work in (("most_probable", "most probable explanation"), ("next_test", "ranking all tests")):
        ours = figures_of("ours", names, job)
        text, found = beside("pyAgrum", ours, figures_of("pyagrum", names, job), job)
        yield f"Network: {work}", milliseconds(ours, job) + text, goal, twice(found)

    ours = figures_of("ours", names, "sensitivity")
    cost = geometric_mean(ours[name]["sensitivity"] / marginals[name]["marginals"] for name in names)
    text = (
        f"{milliseconds(ours, 'sensitivity')}, {cost:.1f}x all marginals; the first time {milliseconds(ours, 'first')}"
    )
    yield "Network: sensitivity to every row", text, "within 5x all marginals (geometric mean)", cost <= 5

    ours, agrum = (figures_of(tool, names, "files") for tool in ("ours", "pyagrum"))
    for suffix in WRITERS:
        text, found = ("; pyAgrum does not read it", {}) if suffix == ".dne" else beside("pyAgrum", ours, agrum, suffix)
        yield f"Network: loading `{suffix}`", milliseconds(ours, suffix) + text, goal, twice(found)


def main(arguments):
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    tool, name, job = arguments
    figures = measure(TOOLS[tool], name, job, json.load(sys.stdin))
    print(json.dumps(figures | {"megabytes": peak_megabytes()}))


if __name__ == "__main__":
    main(sys.argv[1:])
