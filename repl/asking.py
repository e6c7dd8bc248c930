"""Queries, goals, and the settings that they use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches

from pdr_lp import Answer, InputError
from pdr_lp.frontend.evidence import joined
from pdr_lp.frontend.progress import status_line
from pdr_lp.frontend.rankings import states_of
from pdr_lp.frontend.summary import marginal_lines

from .document import request
from .inputs import Part, Slip, pointing, question_parts, trimmed
from .plots import bars, side_by_side
from .session import Session
from .tokens import FACT_NAMES, closed


@dataclass(frozen=True)
class Question:
    """`given` holds the standing evidence too. None in `under` is the theory's default."""

    query: Part
    given: str
    under: list[str | None]
    every: bool


def evidence(session: Session, part: Part | None) -> str:
    """The standing evidence and that of `part`."""
    return session.given if part is None else joined(session.given, _understood(session, part))


def _understood(session: Session, part: Part) -> str:
    with pointing(part, "evidence"):
        return str(request("understood_evidence", session.theory, part.text))


def semantics(session: Session, part: Part | None) -> tuple[str, ...]:
    if part is None:
        return session.under
    known, names = [*session.state.accepted, "all"], []
    for word in re.finditer(r"[^\s,]+", part.text):
        if word[0].lower() not in known:
            hint = f"choose from {', '.join(known)}"
            raise Slip(f"{word[0]} is not a semantics of this theory", part.within(*word.span()), hint)
        names.append(word[0].lower())
    return ("all",) if "all" in names else tuple(dict.fromkeys(names))


def question_of(session: Session, whole: Part) -> Question:
    parts = question_parts(whole)
    given, names = evidence(session, parts.get("given")), semantics(session, parts.get("under"))
    if names != ("all",):
        return Question(parts["query"], given, [*names] or [None], False)
    with status_line():
        return Question(parts["query"], given, [*session.theory.applicable(given, session.time_limit)], True)


@contextmanager
def reading(query: Part) -> Iterator[None]:
    """Point at a mistake in `query`, and tell if it looks like a misspelt fact."""
    try:
        with pointing(query, "query"), status_line():
            yield
    except Slip as slip:
        name = re.match(r"(\w+)\s*\(", query.text)
        near = get_close_matches(name[1].lower(), FACT_NAMES, 1, 0.7) if name else []
        if near:
            slip.hint = f"this was read as a query; to add a fact, start with {near[0]}("
        raise


def ask(session: Session, whole: Part) -> None:
    question = question_of(session, whole)
    if states := states_of(session.theory, question.query.text):
        _ask_states(session, question, states)
        return
    answers: list[Answer] = []
    try:
        for under in question.under:
            with reading(question.query):
                answers.append(session.theory.ask(question.query.text, question.given, under, session.time_limit))
    finally:
        # What was found before a limit or Ctrl-C is still worth having.
        if answers:
            session.last_question = answers[-1]
            if len(question.under) > 1 or question.every:
                side_by_side(session.display, answers)
            else:
                session.display.answer(answers[0])
            session.display.notes(note for answer in answers for note in answer.notes)
    if question.every and session.inconsistent:
        session.display.notes(["the other semantics refuse an inconsistent theory; :check shows the conflict"])


def _ask_states(session: Session, question: Question, states: list[str]) -> None:
    for under in question.under:
        with reading(question.query):
            answers = [session.theory.ask(state, question.given, under, session.time_limit) for state in states]
        session.display.say(f"{replace(answers[0], query=question.query.text).question} under {answers[0].under}:")
        bars(session.display, [*zip(states, answers, strict=True)])
        session.display.notes(note for answer in answers for note in answer.notes)
        session.last_question = answers[0]


def why(session: Session, argument: Part) -> None:
    # Before a connective or a keyword, `all` is a proposition.
    everything = re.match(r"\s*all\b(?!\s*[|,;=<>]|\(|\s+(given|under)\b)", argument.text)
    argument = argument.within(everything.end()) if everything else argument
    last, notes = session.last_question, []
    if last and not trimmed(argument).text:
        question = Question(Part(last.query), last.given, [last.under], False)
    else:
        question = question_of(session, argument)
    for under in question.under:
        with reading(question.query):
            asked = question.query.text, question.given, under, session.time_limit
            explanation = session.theory.why(*asked, brief=not everything)
        session.display.answer(explanation.answer)
        session.display.lines(explanation.all_lines)
        notes += explanation.answer.notes
        session.last_question = explanation.answer
    session.display.notes(notes)


def marginals(session: Session, argument: Part) -> None:
    # The keywords need a query before them. A bare formula is evidence.
    lead = "_ " if re.match(r"(given|under)\b\s*[^\s,;.]|$", trimmed(argument).text) else "_ given "
    question = question_of(session, Part(lead + argument.text, argument.start - len(lead)))
    for name in question.under:
        with status_line():
            found = session.theory.marginals(question.given, name, session.time_limit)
        heading, *rows = [*marginal_lines(found)] or ["there are no propositions yet"]
        session.display.say(heading)
        if rows:
            bars(session.display, [*found.items()])


def queries(session: Session, argument: Part) -> None:
    if not session.theory.queries:
        raise InputError("the theory has no query facts", hint="add one, as in query(fly, penguin).")
    for each in session.theory.queries:
        text = f"{each.query} given {each.given}" + (f" under {each.under}" if each.under else "")
        ask(session, Part(text))


def given(session: Session, argument: Part) -> None:
    if trimmed(argument).text:
        session.stand_on(_understood(session, trimmed(argument)))
    if session.given == "true":
        session.display.say("there is no standing evidence")
    else:
        session.display.say(f"every query is given {session.given}; :given true clears that")


def under(session: Session, argument: Part) -> None:
    if trimmed(argument).text:
        session.under = semantics(session, trimmed(argument))
    session.display.say(f"queries are answered under {', '.join(session.under) or session.state.semantics[-1]}")


def limit(session: Session, argument: Part) -> None:
    value = trimmed(argument)
    if value.text == "off":
        session.time_limit = None
    elif re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,9}", value.text):
        session.time_limit = float(value.text)
    elif value.text:
        raise Slip("this is no time limit", value, "give a number of seconds, or off")
    seconds = session.time_limit
    session.display.say("there is no time limit" if seconds is None else f"each answer may take {seconds:g} s")


def effort(session: Session, argument: Part) -> None:
    value = trimmed(argument)
    if value.text == "auto":
        session.effort = None
    elif re.fullmatch(r"[0-9]{1,12}", value.text):
        session.effort = int(value.text)
    elif value.text:
        raise Slip("this is no effort", value, "give a whole number of steps, or auto")
    steps = "chooses its own effort" if session.effort is None else f"may take {session.effort:,} steps"
    session.display.say(f"the search for a network's bounds {steps}")


class _Solutions:
    """What `prolog/pdr/api/repl/goals.pl` reports to."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.shown = 0

    def solution(self, bindings: list[str], last: bool) -> bool:
        self.shown += 1
        self.session.display.say((", ".join(bindings) or "true") + ("." if last else " ;"))
        if last or self.session.dialogue.another(self.shown):
            return not last
        self.session.display.say("stopped, though there may be more", "quiet")
        return False

    def note(self, text: str) -> None:
        self.session.display.notes([text])


def goal(session: Session, whole: Part) -> None:
    part, listener = whole.within(whole.text.index("?-") + 2), _Solutions(session)
    if not trimmed(part).text:
        raise Slip("there is no goal", part, "write one, as in ?- tight(fly, penguin, Interval).")
    name = session.under[0] if len(session.under) == 1 and session.under != ("all",) else "default"
    with pointing(part, "goal"):
        arguments = name, session.time_limit, closed(part.text), listener
        exhausted = request("goal", session.theory, *arguments, module="goals")
    if exhausted:
        session.display.say("no more solutions." if listener.shown else "false.")
