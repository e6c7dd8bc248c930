"""The commands that rank a network's explanations, tests and numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pdr_lp import budget
from pdr_lp.frontend import rankings

from .asking import evidence, reading
from .inputs import Part, Slip, question_parts, trimmed
from .plots import ranked_bars
from .session import Session


def most_probable(session: Session, argument: Part) -> None:
    # The keywords need a query before them. Bare names are those to explain.
    lead = "_ " if re.match(r"(given|of|top)\b\s*[^\s,;.]|$", trimmed(argument).text) else "_ of "
    parts = question_parts(Part(lead + argument.text, argument.start - len(lead)), ("of", "given", "top"))
    with _asking(session, parts, parts.get("of", argument)) as (given, top):
        listing = rankings.most_probable(session.theory, _names(parts.get("of")), given, top)
    _show(session, listing, full=1.0)


def next_test(session: Session, argument: Part) -> None:
    parts = question_parts(argument, ("among", "given", "top"))
    with _asking(session, parts, parts["query"]) as (given, top):
        listing = rankings.next_test(session.theory, parts["query"].text, _names(parts.get("among")), given, top)
    _show(session, listing)


def sensitivity(session: Session, argument: Part) -> None:
    parts = question_parts(argument, ("given", "top"))
    with _asking(session, parts, parts["query"]) as (given, top):
        listing = rankings.sensitivity(session.theory, parts["query"].text, given, top)
    _show(session, listing)


def _names(part: Part | None) -> list[str] | None:
    return [part.text] if part else None


@contextmanager
def _asking(session: Session, parts: dict[str, Part], query: Part) -> Iterator[tuple[str, int | None]]:
    """Gives the evidence and the number of rows."""
    top = parts.get("top")
    if top and not re.fullmatch(r"[1-9][0-9]{0,8}", top.text):
        raise Slip("this is no number of rows", top, "write top 5")
    given = evidence(session, parts.get("given"))
    with reading(query), budget.limit(session.time_limit):
        yield given, int(top.text) if top else None


def _show(session: Session, listing: rankings.Listing, full: float | None = None) -> None:
    session.display.say(listing.heading)
    ranked_bars(
        session.display, [(label, number, rankings.number_text(number)) for label, number in listing.rows], full
    )
    session.display.lines(listing.more)
    session.display.notes(listing.notes)
