"""The commands that show the theory."""

from __future__ import annotations

import os
import re

from pdr_lp import Fact, InputError, budget
from pdr_lp.files import atomically
from pdr_lp.formats import WRITTEN, extension
from pdr_lp.frontend import graph
from pdr_lp.frontend.progress import status_line
from pdr_lp.frontend.rankings import exported
from pdr_lp.frontend.summary import counted, network_lines, partition_lines, size_line
from pdr_lp.text import is_gzipped
from pdr_lp.tokens import is_rule

from .asking import question_of, reading
from .document import TYPED
from .editing import path_of
from .inputs import Part, Slip, trimmed
from .session import Session
from .tokens import FACT_NAMES

_SHOWN = 100


def _request(argument: Part) -> tuple[str, bool]:
    """What to look for, and whether to show all that is found."""
    text = trimmed(argument).text
    wanted = re.sub(r"^all(\s+|$)", "", text)
    return wanted, wanted != text


def _mention(facts: list[Fact], wanted: str) -> bool:
    return not wanted or any(graph.mentions(fact, wanted) for fact in facts)


def _show(session: Session, items: list[str], everything: bool, command: str) -> None:
    session.display.lines(items if everything else items[:_SHOWN])
    if not everything and len(items) > _SHOWN:
        more = f"and {len(items) - _SHOWN:,} more: narrow it with :{command} PROPOSITION, or see :{command} all"
        session.display.say(more, "quiet")


def list_facts(session: Session, argument: Part) -> None:
    wanted, everything = _request(argument)
    kind = wanted.removesuffix("s") if wanted.removesuffix("s") in FACT_NAMES else None
    facts = [fact for fact in session.state.facts if fact.kind == kind or _mention([fact], wanted)]
    digits = len(str(len(session.state.facts)))
    _show(session, [f"{f.id:>{digits}}  {f.text}  ({f.file}:{f.line})" for f in facts], everything, "list")
    if not facts:
        session.display.say(f"no fact mentions {wanted}" if wanted else "there are no facts yet")
    for entry in [] if wanted else session.document.typed:
        if entry.waiting or is_rule(entry.text) or not entry.text.startswith(FACT_NAMES):
            session.display.say(f"{TYPED}:{entry.number}{' (waiting)' if entry.waiting else ''}  {entry.text}")


def check(session: Session, argument: Part) -> None:
    with status_line():
        notes = session.theory.check(session.time_limit, under=session.reading)
    session.display.say(f"the theory is consistent: {size_line(session.theory, session.reading)}")
    session.display.notes(notes)


def partition(session: Session, argument: Part) -> None:
    if nodes := session.theory.nodes(session.reading):
        session.display.say("a network has no ranks; these are its variables:")
        session.display.lines(network_lines(nodes, _request(argument)[1]))
        return
    with status_line():
        levels = session.theory.z_partition(session.time_limit)
    session.display.lines(partition_lines(levels, _request(argument)[1]) if levels else ["there are no defaults"])


def conflicts(session: Session, argument: Part) -> None:
    wanted, everything = _request(argument)
    with status_line():
        found = session.theory.conflicts(session.time_limit)
    items = []
    for conflict in found:
        if _mention([*conflict.defaults, *conflict.members], wanted):
            members = "".join(f"\n  {fact.text}  (rank {fact.rank})" for fact in conflict.members)
            items.append(f"where {conflict.defaults[0].text} applies, these cannot all hold:{members}")
    _show(session, items or ["there are no conflicts"], everything, "conflicts")


def priorities(session: Session, argument: Part) -> None:
    wanted, everything = _request(argument)
    with status_line():
        pairs = session.theory.priorities(session.time_limit, declared=False)
        defaults = [fact for level in session.theory.z_partition(session.time_limit) for fact in level]
    below: dict[str, str] = {}
    for low, high in pairs:
        if _mention([low, high], wanted):
            below[high.text] = f"{below.get(high.text, high.text)}\n  has priority over {low.text}"
    lowest = min((fact.priority for fact in defaults if fact.priority is not None), default=0)
    for high in defaults:
        if high.priority != lowest and _mention([high], wanted):
            declared = f"has priority over every default of a priority below {high.priority}"
            below[high.text] = f"{below.get(high.text, high.text)}\n  {declared}"
    _show(session, [*below.values()] or ["no default has priority over another"], everything, "priorities")


def draw(session: Session, argument: Part) -> None:
    keyword = re.search(r"(?<=\.)\w+['\"]?(\s+for\b)", argument.text)
    path = path_of(argument.within(0, keyword.start(1)) if keyword else argument)
    if not path:
        raise Slip("which file should the picture go to?", argument, "write :graph ranks.svg, .png or .dot")
    if keyword:
        question = question_of(session, argument.within(keyword.end()))
        with reading(question.query):
            asked = question.query.text, question.given, question.under[-1], session.time_limit
            picture = graph.query_picture(session.theory, *asked)
    else:
        given = session.given if session.theory.nodes(session.reading) and session.given != "true" else None
        with status_line():
            picture = graph.picture(session.theory, given, time_limit=session.time_limit, under=session.reading)
    with status_line():
        graph.write(picture, path)
    session.display.say(f"drew {counted(picture.size, 'node')} in {path}")
    session.display.notes(picture.notes)


def export(session: Session, argument: Part) -> None:
    path = path_of(argument)
    names = [name for name, kind in WRITTEN.items() if extension(path) in kind.extensions and not is_gzipped(path)]
    if not names:
        endings = " or ".join(kind.extensions[0] for kind in WRITTEN.values())
        raise Slip("which file should the network go to?", argument, f"give a name that ends in {endings}")
    if os.path.lexists(path):
        raise InputError("this file exists already", path, hint="give another name")
    with status_line(), budget.limit(session.time_limit):
        text, notes = exported(session.theory, names[0])
    with atomically(path) as file:
        file.write(text.encode())
    session.display.say(f"wrote the network to {path}")
    session.display.notes(notes)
