"""What the confidence promises, on tables drawn from known rates.

`python -m tests.data.test_simulations RUNS` prints the shares from more runs.
"""

import sys
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import binom

from pdr_lp import Theory
from tests.data.tables import bounds, drawn, fitted

GENERAL = "default(claim, fit). default(claim | young, fit)."
CELLS = ("\\+ young, \\+ urban", "\\+ young, urban", "young, \\+ urban", "young, urban")
MULTIPLIED = expit(logit(0.1) + np.log([1, 2, 3, 6]))

# A theory, the rate of each cell, and the rows of a table.
WORLDS = {
    "a clear exception": (GENERAL, [0.05, 0.05, 0.5, 0.5], 1000),
    "intervals that barely overlap": (GENERAL, [0.1, 0.1, 0.2, 0.2], 500),
    "nested exceptions": (f"{GENERAL} default(claim | (young, urban), fit).", [0.1, 0.1, 0.25, 0.45], 800),
    "overlapping classes": (f"{GENERAL} default(claim | urban, fit).", [0.05, 0.15, 0.3, 0.6], 800),
    "odds ratios": ("default(claim, fit). odds_ratio(claim | F, fit) :- member(F, [young, urban]).", MULTIPLIED, 800),
}


def coverage(world, runs):
    """For each class, in how many of the runs its answer holds its true rate."""
    text, rates, size = WORLDS[world]
    truths, theory, held = dict(zip(CELLS, rates, strict=True)), Theory.parse(text), Counter()
    truths |= {"young": 0.6 * rates[2] + 0.4 * rates[3], "\\+ young": 0.6 * rates[0] + 0.4 * rates[1]}
    for seed in range(runs):
        rows = drawn(seed, size, lambda rows: np.take(rates, 2 * rows.young + rows.urban), young=0.2, urban=0.4)
        result, _ = fitted(theory, rows)
        for given, rate in truths.items():
            low, high = bounds(result, "claim", given)
            held[given] += int(low <= rate <= high)
    return held


def by_rules(rows):
    return np.where(rows.young, np.where(rows.urban, 0.6, 0.3), 0.1)


# Each has exact rates, which is the hardest case, and columns that it does not mention.
TRUE_THEORIES = {
    "defaults": ("default(claim, 0.1). default(claim | young, 0.3). default(claim | (young, urban), 0.6).", by_rules),
    "factors": (
        "default(claim, 0.1). odds_ratio(claim | young, 3). odds_ratio(claim | urban, 2).",
        lambda rows: MULTIPLIED[2 * rows.young + rows.urban],
    ),
}


def quiet_audits(name, runs):
    text, risk = TRUE_THEORIES[name]
    theory, quiet = Theory.parse(text), 0
    for seed in range(runs):
        rows = drawn(seed, 3000, risk, young=0.3, urban=0.4, **{f"other{n}": n / 10 for n in range(1, 9)})
        random = np.random.default_rng([seed, 1])
        rows = rows.assign(age=random.integers(18, 40, 3000) + 30 * ~rows.young, town=random.choice([*"abcde"], 3000))
        quiet += not theory.audit(rows).exceptions
    return quiet


@pytest.mark.parametrize("world", WORLDS)
def test_the_answer_for_each_class_holds_its_rate_as_often_as_promised(world):
    assert min(coverage(world, 40).values()) >= binom.ppf(0.01, 40, 0.95)


@pytest.mark.parametrize("name", TRUE_THEORIES)
def test_nineteen_audits_in_twenty_of_a_true_theory_suggest_nothing(name):
    assert quiet_audits(name, 40) >= 38


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 500
    for each in WORLDS:
        print(f"{each}:", "; ".join(f"{given} {held / count:.3f}" for given, held in coverage(each, count).items()))
    for each in TRUE_THEORIES:
        print(f"audits of true {each} that suggest nothing: {quiet_audits(each, count) / count:.3f}")
