"""Prints the table of docs/performance.md, and exits with 1 if a line misses its goal."""

import argparse
import random
import sys

from tests.benchmark import (
    bounds,
    classical,
    data,
    intervals,
    loading,
    modelled,
    networks,
    reasons,
    rule_networks,
    tables,
)

PARTS = {
    "intervals": lambda options: intervals.rows(options.seeds, options.slow),
    "hard": lambda options: intervals.hard_rows(options.seeds),
    "loading": lambda options: loading.rows(options.slow),
    "modelled": lambda options: modelled.rows(options.seeds, options.slow),
    "reasons": lambda options: reasons.rows(options.seeds),
    "classical": lambda options: classical.rows(options.infocf),
    "networks": lambda options: networks.rows(options.slow),
    "rules": lambda options: rule_networks.rows(options.seeds),
    "bounds": lambda options: bounds.rows(options.seeds, options.slow),
    "tables": lambda options: tables.rows(options.slow),
    "data": lambda options: data.rows(options.slow),
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmark", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="the parts to run")
    parser.add_argument("--slow", action="store_true", help="add the baseline and peer runs that take minutes")
    parser.add_argument("--infocf", metavar="PYTHON", help="an interpreter that has InfOCF installed")
    fresh = [1, *random.sample(range(100, 10_000), 2)]
    parser.add_argument("--seeds", nargs="+", type=int, default=fresh, help="by default 1, and two at random")
    options = parser.parse_args()
    print(f"Seeds: {', '.join(map(str, options.seeds))}\n\n| Work | Measured | Goal | Met |\n|---|---|---|---|")
    missed = False
    for part in options.only:
        for work, measured, goal, met in PARTS[part](options):
            print(f"| {work} | {measured} | {goal} | {'' if met is None else 'yes' if met else 'NO'} |", flush=True)
            missed |= met is not None and not met
    return int(missed)


sys.exit(main())
