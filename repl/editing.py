"""The statements that change the theory or its file."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from pdr_lp import Fact, InputError, budget
from pdr_lp.frontend.progress import status_line
from pdr_lp.frontend.summary import counted, size_line
from pdr_lp.tokens import tokens, words

from . import saving
from .document import TYPED, Document, Entry, matching, request
from .inputs import Part, Slip, pointing, trimmed
from .session import Session, State
from .tokens import FACT_NAMES, closed

_SHOWN = 8


def path_of(argument: Part) -> str:
    """A file's name, with or without quotes, a full stop and a comment."""
    quoted = re.match(r"""(['"])(.*)\1\s*\.?\s*(%.*)?$""", argument.text)
    name = quoted[2] if quoted else re.sub(r"(?<![./])\.$", "", re.sub(r"(^|\s+)%\s.*", "", argument.text)).strip()
    return os.path.expanduser(name)  # noqa: PTH111, as Path raises on an unknown user


def load(session: Session, argument: Part) -> None:
    if not path_of(argument):
        raise Slip("which file?", argument, "write its name, as in :load examples/penguins.pl")
    _replace(session, _read(session, session.existing(path_of(argument))), "Load")


def _read(session: Session, path: str) -> State:
    with budget.limit(session.time_limit):
        return State(Document.read(path, session.loading))


def start_with(session: Session, path: str) -> None:
    session.state = State(Document.read(session.existing(path), session.loading))
    _introduce(session)


def reload(session: Session, argument: Part) -> None:
    old, option = session.document, trimmed(argument)
    if option.text not in ("", "keep"):
        raise Slip(":reload takes nothing, or the word keep", option)
    if old.path is None:
        raise InputError("no file is loaded", hint="use :load FILE")
    state = _read(session, old.path)
    if not option.text:
        _replace(session, state, "Reload")
        return
    if old.fitted and old.unsaved:
        raise InputError("a fit cannot be made again on top of the file", hint=":undo it first, or :save it")
    gone = [fact for fact in state.facts if fact.text in old.retracted]
    kept = state.document.without(gone, state.theory).adding(old.typed)
    session.change(
        State(replace(kept, hidden=(*kept.hidden, *(f for f in old.hidden if f.file == TYPED)))), "reloading"
    )
    _introduce(session)


def new(session: Session, argument: Part) -> None:
    _replace(session, State(Document(loading=session.loading)), "Start afresh")


def _replace(session: Session, state: State, action: str) -> None:
    if not session.may_drop_changes(action):
        return
    dropped = session.document.unsaved
    session.change(state, f"loading {state.document.path}" if state.document.path else "starting afresh")
    if dropped:
        session.display.notes(["the unsaved changes are set aside, and :undo brings them back"])
    _introduce(session)


def _introduce(session: Session) -> None:
    path = session.document.path
    session.display.say(f"loaded {path}: {size_line(session.state.theory)}" if path else "the theory is empty")
    session.inconsistent, session.last_question = False, None
    settle(session)


def settle(session: Session) -> None:
    """Drop the settings that the new theory has no meaning for, and check it."""
    if not set(session.under) <= {"all", *session.state.accepted}:
        session.under = ()
        session.display.notes([f"the semantics is now {session.state.semantics[-1]}"])
    try:
        session.stand_on(session.given)
    except InputError as error:
        session.display.notes([f"the standing evidence {session.given} is dropped: {error.cause}"])
        session.given = "true"
    session.report_consistency()


def add(session: Session, clause: Part) -> None:
    if not trimmed(clause).text:
        raise Slip("there is nothing to add", clause, "write a clause, as in :add kind(penguin, bird).")
    (entry,) = _entries(session, [clause.text])
    with pointing(clause, f"{TYPED}:{entry.number}", TYPED):
        state, replaced = _with(session, [entry])
    before = None if entry.text.startswith(FACT_NAMES) else len(session.state.facts)
    session.change(state, f"adding {trimmed(clause).text}")
    _reporter(session, entry.number, replaced)(entry, before)
    settle(session)


def add_together(session: Session, clauses: list[str]) -> Iterator[Callable[[], None]] | None:
    """Add all of `clauses` for the cost of one, and return what reports each. If there is anything new to complain of,
    add none, so that adding them one by one can say where.
    """
    entries = _entries(session, clauses)
    try:
        state, replaced = _with(session, entries)
        with status_line():
            if not (session.inconsistent or state.lack or state.theory.consistent(session.time_limit)):
                return None
    except Exception:  # whatever it is, it comes again for the one clause that causes it
        return None
    # Each step of the history shares the file's text, but not the tuple of typed clauses.
    steps = entries if len(entries) <= 200 else []
    for index, entry in enumerate(steps):
        session.history.append((f"adding {trimmed(Part(entry.text)).text}", session.document.adding(entries[:index])))
    if not steps:
        session.history.append((f"adding {counted(len(entries), 'clause')}", session.document))
    session.state = state
    report = _reporter(session, entries[0].number, replaced)
    return (partial(report, entry, None) for entry in entries)


def _with(session: Session, entries: list[Entry]) -> tuple[State, list[Fact]]:
    """The state with `entries`, and the rows of a network that they retype and so replace."""
    rows = [entry.text for entry in entries if entry.text.startswith("cpt")]
    numbers = request("same_rows", session.state.theory, rows) if rows else []
    old = [session.state.facts[number - 1] for number in numbers]
    document = session.document.without(old, session.state.theory) if old else session.document
    return State(document.adding(entries)), old


def _entries(session: Session, clauses: list[str]) -> list[Entry]:
    document = session.document
    used = [entry.number for entry in document.typed] + [f.line or 0 for f in document.hidden if f.file == TYPED]
    return [
        Entry(number, text if any(token.kind == "stop" for token in words(text)) else closed(text))
        for number, text in enumerate(clauses, max(used, default=0) + 1)
    ]


def _reporter(session: Session, first: int, replaced: list[Fact]) -> Callable[[Entry, int | None], None]:
    made: dict[int | None, list[Fact]] = {}
    for record in request("typed_facts", session.state.theory, first):
        made.setdefault(record["line"], []).append(Fact(**record))
    waiting = {entry.number for entry in session.document.typed if entry.waiting}

    def report(entry: Entry, size_before: int | None) -> None:
        facts, clause = made.get(entry.number), " ".join(trimmed(Part(entry.text)).text.split())
        if replaced and entry.number == first:
            _show(session, "retracted", replaced)
        if facts:
            _show(session, "added", facts)
        elif entry.number in waiting:
            session.display.say(f"kept {clause}, which no rule calls yet")
        elif size_before is None:
            session.display.say(f"added {clause}")
        else:
            more = counted(len(session.state.facts) - size_before, "new fact")
            session.display.say(f"added {clause}, which gives {more}")

    return report


def _show(session: Session, verb: str, facts: list[Fact]) -> None:
    if len(facts) == 1:
        numbered = "ce" in session.state.semantics
        repeated = verb == "added" and facts[0].kind == "default" and numbered and facts[0].number is None
        repeated = repeated and not facts[0].text.partition(", [priority")[0].removesuffix(")").endswith(", fit")
        session.display.say(f"{verb} {facts[0].text}" + (", which the theory already had" if repeated else ""))
        return
    session.display.say(f"{verb} {counted(len(facts), 'fact')}:")
    session.display.lines(f"  {fact.text}" for fact in facts[:_SHOWN])
    if len(facts) > _SHOWN:
        session.display.say(f"  and {len(facts) - _SHOWN:,} more")


def retract(session: Session, argument: Part) -> None:
    argument, document = trimmed(argument), session.document
    if found := re.fullmatch(rf"{TYPED}:(\d{{1,9}})", argument.text):
        entry = next((entry for entry in document.typed if entry.number == int(found[1])), None)
        if entry is None:
            raise Slip("nothing that was typed has this number", argument, ":list shows the numbers")
        hidden = tuple(fact for fact in document.hidden if (fact.file, fact.line) != (TYPED, entry.number))
        rest = replace(document, typed=tuple(other for other in document.typed if other is not entry), hidden=hidden)
        _retract_to(session, rest, argument.text)
        session.display.say(f"retracted {trimmed(Part(entry.text)).text}")
    else:
        # A fact that is written twice would still hold.
        texts = {fact.text for fact in _chosen(session, argument)}
        before = session.state.facts
        facts = [fact for fact in before if fact.text in texts]
        what = facts[0].text if len(texts) == 1 else counted(len(facts), "fact")
        _retract_to(session, document.without(facts, session.state.theory), what)
        # Facts that rules made from these have gone too.
        left = {fact.text for fact in session.state.facts}
        _show(session, "retracted", [fact for fact in before if fact.text in texts or fact.text not in left])
        if len(session.document.hidden) > len(document.hidden):
            session.display.notes(["its rule or included file stays, so this can be saved only under a new name"])
    settle(session)


def _retract_to(session: Session, rest: Document, what: str) -> None:
    try:
        state = State(rest)
    except InputError as error:
        cause = f"{what} stays, since without it: {error.cause}"
        raise InputError(cause, error.file, error.line, hint="first retract the facts that use it") from None
    session.change(state, f"retracting {what}")


def _chosen(session: Session, argument: Part) -> list[Fact]:
    facts = session.state.facts
    if not argument.text:
        raise Slip("which fact?", argument, "give its number from :list, or write it: :retract default(fly | bird)")
    if re.fullmatch(r"(\d{1,9}\b[\s,]*)+", argument.text):
        numbers = [int(number) for number in re.findall(r"\d+", argument.text)]
        if not all(1 <= number <= len(facts) for number in numbers):
            raise Slip(f"the theory has {counted(len(facts), 'fact')}", argument, ":list shows their numbers")
        return [facts[number - 1] for number in numbers]
    with pointing(argument, "pattern"):
        found = [facts[number - 1] for number in matching(session.state.theory, argument.text)]
    if not found:
        raise Slip("the theory has no such fact", argument, ":list shows the facts, and :retract takes their numbers")
    if len({fact.text for fact in found}) > 1 and all(token.kind != "variable" for token in tokens(argument.text)):
        choices = "".join(f"\n  {fact.id}  {fact.text}" for fact in found[:_SHOWN])
        raise InputError(f"{len(found)} facts fit:{choices}", hint=f"give a number, as in :retract {found[0].id}")
    return found


def undo(session: Session, argument: Part) -> None:
    if not session.history:
        raise InputError("there is nothing to undo")
    # Clauses that came in together may make sense only together.
    for index in reversed(range(len(session.history))):
        try:
            session.state = State(session.history[index][1])
            break
        except InputError:
            if index == 0 or not session.history[index - 1][0].startswith("adding"):
                raise
    session.display.lines(f"undid {description}" for description, _ in reversed(session.history[index:]))
    del session.history[index:]
    settle(session)


def save(session: Session, argument: Part, force: bool = False) -> None:
    old = session.document
    path = path_of(argument) or old.path
    if path is None:
        raise InputError("this theory has no file yet", hint="give it a name, as in :save my.pl")
    notes = saving.save(old, session.theory, path, force)
    session.state = State(Document.read(path, session.loading))
    # Undoing past this point changes the file that was just written, and must not take it for someone else's.
    same_place = os.path.dirname(path) == os.path.dirname(old.name) and not notes  # noqa: PTH120
    for index, (description, earlier) in enumerate(session.history):
        if same_place and earlier.disk is old.disk and earlier.path == old.path and (old.disk or earlier.text == ""):
            hidden = tuple(replace(f, file=path) if f.file == old.path else f for f in earlier.hidden)
            session.history[index] = description, replace(earlier, path=path, disk=session.document.disk, hidden=hidden)
    session.display.say(f"saved {path}: {size_line(session.theory)}")
    waiting = [f"{entry.text} is not in use, so it is not saved as a clause" for entry in old.typed if entry.waiting]
    session.display.notes([*notes, *waiting])


def save_anyway(session: Session, argument: Part) -> None:
    save(session, argument, force=True)
