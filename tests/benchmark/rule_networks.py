"""Networks made of rules: the referral model, and four shapes that would be too large as tables.

Times are processor seconds in a process of their own, after a warm-up, and include loading the theory.
"""

from __future__ import annotations

import json
import random
import sys
import time
from collections.abc import Iterator
from statistics import geometric_mean

from tests.benchmark.intervals import baseline, within
from tests.benchmark.report import Row, reply, seconds
from tests.places import ROOT

CASES = ROOT / "tests" / "cases"


def interval(rng, low, high, width):
    start = rng.uniform(low, high)
    return f"[{start:.4f}, {start + width:.4f}]"


def observed(rng, names):
    return ", ".join(rng.choice(["", "\\+ "]) + name for name in names)


def chain(rng):
    facts = ["default(x0, [0.3, 0.4])."]
    for n in range(1, 1000):
        facts.append(f"default(x{n}, {interval(rng, 0, 0.001, 0.001)}).")
        facts.append(f"default(x{n} | x{n - 1}, {interval(rng, 0.998, 0.999, 0.001)}).")
    return facts, "x0", "x999"


def tests(rng):
    facts = ["default(ill, [0.01, 0.02])."]
    for n in range(100):
        facts.append(f"default(t{n} | ill, {interval(rng, 0.5, 0.6, 0.01)}).")
        facts.append(f"default(t{n} | \\+ ill, {interval(rng, 0.4, 0.5, 0.01)}).")
    return facts, "ill", observed(rng, [f"t{n}" for n in range(100)])


def noisy_or(rng):
    facts = ["default(alarm, 0.01)."]
    for n in range(200):
        facts.append(
            f"default(c{n}, {rng.uniform(0.001, 0.02):.4f}). cause(alarm | c{n}, {rng.uniform(0.1, 0.9):.2f})."
        )
    return facts, "c0", "alarm"


def odds_ratios(rng):
    facts = ["default(ill, [0.01, 0.02])."]
    for n in range(100):
        facts.append(f"default(r{n}, {interval(rng, 0.05, 0.4, 0.05)}).")
        facts.append(f"odds_ratio(ill | r{n}, {interval(rng, 0.7, 1.4, 0.05)}).")
    return facts, "ill", observed(rng, [f"r{n}" for n in range(90)])


SHAPES = {
    "an interval chain of 1,000 nodes": chain,
    "one disease with 100 interval tests": tests,
    "a noisy OR of 200 unobserved causes": noisy_or,
    "100 odds ratios, of which 90 are observed": odds_ratios,
}


def timed(text, query, given):
    from pdr_lp import Theory

    start = time.process_time()
    answer = Theory.parse(text).tight(query, given, "bayes")
    return time.process_time() - start, answer


def measure(seed):
    timed("default(a, [0.1, 0.2]). default(b, 0.1). odds_ratio(b | a, 2).", "a", "b")
    found = {}
    for name, shape in SHAPES.items():
        facts, query, given = shape(random.Random(seed))
        taken, answer = timed("\n".join(facts), query, given)
        found[name] = taken, answer.attained == (answer.lower, answer.upper)
    text, found["referral"] = (CASES / "referral.pl").read_text(), []
    for case in map(json.loads, (CASES / "referral.jsonl").read_text().splitlines()):
        taken, answer = timed(text, case["query"], case["given"])
        least, greatest = case["attained"]
        if answer.lower > least + 1e-9 or answer.upper < greatest - 1e-9:
            raise AssertionError(f"the bounds miss a posterior that is attained: {answer}")
        found["referral"].append((taken, (answer.upper - answer.lower) / (greatest - least)))
    return found


def rows(seeds) -> Iterator[Row]:
    b = baseline("diagnosis", 300, 1)
    runs = [reply([sys.executable, "-m", "tests.benchmark.rule_networks", seed], 300) for seed in seeds]
    for name in SHAPES:
        work, measured, goal, met = within(f"Rules: {name}", [run[name][0] for run in runs], b, 20)
        tight = all(run[name][1] for run in runs)
        yield work, f"{measured}, {'tight' if tight else 'not tight'}", goal, met and (tight or "interval" not in name)
    times, ratios = zip(*runs[0]["referral"], strict=True)
    mean = geometric_mean(ratios)
    yield (
        f"Rules: {len(times)} referral questions, and their width beside the attained one",
        f"{seconds(*times)}; {mean:.3f}x on average, {max(ratios):.3f}x at most",
        "B/10; 1.25x and 2x",
        max(times) <= b / 10 and mean <= 1.25 and max(ratios) < 2,
    )


if __name__ == "__main__":
    print(json.dumps(measure(int(sys.argv[1]))))
