"""The recorded theories in tests/cases, with their answers."""

import json
from fractions import Fraction
from pathlib import Path

from .semantics import SEMANTICS

FOLDER = Path(__file__).parent.parent / "cases"


def load(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text().splitlines()]


def recorded(entries, key):
    """(query or formula, evidence, semantics, answer) for each semantics that an entry has an answer for."""
    for entry in entries:
        for under in SEMANTICS:
            if under in entry:
                answer = entry[under]
                yield (
                    entry[key],
                    entry["given"],
                    under,
                    tuple(map(Fraction, answer)) if type(answer) is list else answer,
                )
