"""Compares the engine with the reference on generated theories.

    ./run python -m tests.reference.compare FIRST_SEED COUNT [--tiers]

prints each disagreement, with a theory from which no further fact can be dropped, and exits with 1 if there was any.
"""

import argparse
import sys

import pdr_lp

from .generate import problem
from .semantics import SEMANTICS, Inconsistent, Reference

TIME_LIMIT = 60


def bounds(answer):
    """An answer of the engine in the reference's form."""
    return answer.empty or (answer.lower, answer.upper)


def numbers(levels):
    return [sorted(default.number for default in level) for level in levels]


def calls(generated):
    yield ("z_partition",)
    for given, query, claim in generated.questions:
        for under in SEMANTICS:
            if under != "zero" or generated.reference.is_certain(given):
                yield "tight", query, given, under
                yield "verdict", claim, given, under
                yield "entails", claim, given, under


def reference_answer(reference, method, *arguments):
    if method == "z_partition":
        return "inconsistent" if reference.z_partition is None else [sorted(level) for level in reference.z_partition]
    try:
        if method == "entails" and reference.verdict(*arguments) == "impossible":
            return "impossible"
        return getattr(reference, method)(*arguments)
    except Inconsistent:
        return "inconsistent"


def engine_answer(theory, method, *arguments):
    try:
        if method == "z_partition":
            return numbers(theory.z_partition())
        asked, given, under = arguments
        answer = getattr(theory, method)(asked, given=given, under=under, time_limit=TIME_LIMIT)
    except pdr_lp.InconsistentTheory:
        return "inconsistent"
    except pdr_lp.ImpossibleEvidence:
        return "impossible" if method == "entails" else "raised ImpossibleEvidence"
    except Exception as error:  # a campaign reports a crash like any other wrong answer, and goes on
        return f"raised {error!r}"
    return bounds(answer) if method == "tight" else answer


def difference(theory, reference, call):
    """The two answers to one call, if they differ."""
    found, expected = engine_answer(theory, *call), reference_answer(reference, *call)
    return None if found == expected else f"engine:    {_shown(found)}\nreference: {_shown(expected)}"


def disagreement(seed, **options):
    """A report on the first call where the engine departs from the reference, or None."""
    generated = problem(seed, **options)
    try:
        theory = pdr_lp.Theory.parse(generated.text)
    except pdr_lp.PdrError as error:
        return f"% seed {seed}\n{generated.text}refused: {error}"
    for call in calls(generated):
        if answers := difference(theory, generated.reference, call):
            text, answers = _reduced(generated.text, call, answers)
            return f"% seed {seed}\n{text}{call[0]}: {'  ::  '.join(call[1:])}\n{answers}"
    return None


def _reduced(text, call, answers):
    """Drop facts while the answers differ. A fault that needs the earlier calls keeps the whole theory."""
    for fact in text.splitlines(keepends=True):
        if not fact.startswith("variable"):
            shorter = text.replace(fact, "")
            if still := difference(pdr_lp.Theory.parse(shorter), Reference(shorter), call):
                return _reduced(shorter, call, still)
    return text, answers


def _shown(answer):
    return "[{}, {}]".format(*answer) if isinstance(answer, tuple) else answer


def main():
    parser = argparse.ArgumentParser(description="Compare the engine with the reference on generated theories.")
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--tiers", action="store_true", help="declare priorities")
    options = parser.parse_args()
    failures = 0
    for seed in range(options.first_seed, options.first_seed + options.count):
        if report := disagreement(seed, tiers=options.tiers):
            failures += 1
            print(report, end="\n\n", flush=True)
    print(f"{failures} of {options.count} theories disagree")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
