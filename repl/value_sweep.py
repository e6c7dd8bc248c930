"""How a query's bounds move over the values of a numeric variable."""

from __future__ import annotations

import re
from itertools import groupby
from typing import NamedTuple

from pdr_lp import Answer
from pdr_lp.frontend.evidence import joined

from .asking import evidence, reading
from .document import request
from .inputs import Part, Slip
from .plots import bars
from .session import Session

_MOST_NOTED = 20


class Piece(NamedTuple):
    """The values between two neighbouring thresholds: as `evidence`, and by the comparisons that end them, if any."""

    evidence: str
    lower: str
    upper: str


def numeric_name(session: Session, moving: Part) -> str | None:
    """The numeric variable that `age` or `age = X` names."""
    name = re.sub(r"\s*=\s*[A-Z_]\w*$", "", moving.text)
    found: str | None = request("numeric_name", session.theory, name, module="values")
    return found


def sweep_values(session: Session, query: Part, name: str, rest: Part | None, under: str) -> None:
    """Every value of a piece has the same answer, so one question for each piece misses nothing."""
    fixed = evidence(session, rest)
    with reading(query):
        found = request("pieces", session.theory, name, query.text, fixed, module="values")
        answers = {
            piece: session.theory.ask(query.text, joined(fixed, piece.evidence), under, session.time_limit)
            for piece in map(Piece._make, found)
        }
    if len(answers) == 1:
        raise Slip(f"no fact compares {name} with a number, so its value changes nothing", query, "choose another")
    first = next(iter(answers.values()))
    given = "" if fixed == "true" else f" given {fixed}"
    session.display.say(f"{first.query}{given} under {under}, for each value of {name}")
    runs = [[*run] for _, run in groupby(answers, lambda piece: _outcome(answers[piece]))]
    bars(session.display, [(_label(run) or "any", answers[run[0]]) for run in runs])
    session.display.notes(dict.fromkeys(note for run in runs[:_MOST_NOTED] for note in answers[run[0]].notes))


def _outcome(answer: Answer) -> tuple[object, ...]:
    return answer.lower, answer.upper, answer.result


def _label(run: list[Piece]) -> str:
    return run[0].evidence if len(run) == 1 else ", ".join(filter(None, [run[0].lower, run[-1].upper]))
