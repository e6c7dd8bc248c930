"""The table of commands, which drives dispatch, help and completion."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

from pdr_lp.formats import listed

from . import asking, data, editing, ranking, sweep, viewing
from .inputs import Part, Slip, trimmed
from .session import Session


@dataclass(frozen=True)
class Command:
    """`arguments` is shown in help, and decides what is completed. `examples` are lines of input."""

    name: str
    run: Callable[[Session, Part], None]
    arguments: str
    summary: str
    examples: tuple[str, ...] = ()
    details: str = ""


_OVERVIEW = (
    ("default(fly | bird, [0.9, 0.95]).", "add a rule that has exceptions"),
    ("strict(bird | penguin).", "add a rule that has none"),
    ("fly given penguin, yellow.", "ask for the tightest interval"),
    ("ill | positive given adult.", "condition on an observation"),
    ("fly given penguin under all.", "compare the semantics"),
    ("prob(fly, [0, 0.1]) given penguin.", "test a claim"),
    ("?- tight(What, penguin, Interval).", "run a Prolog goal"),
)
_KEYS = "Tab completes. Up and Ctrl-R bring back earlier input. Ctrl-C stops a query. Ctrl-D leaves."
_TOPICS = {
    "facts": (
        ("strict(bird | penguin).", "every penguin is a bird"),
        ("default(fly | bird, [0.9, 1]).", "as a rule, 90% to 100% of birds fly"),
        ("default(rain, 0.3).", "a base rate"),
        ("variable(size, [small, large]).", "exactly one of size = small and size = large"),
        ("case(tweety, (penguin, yellow)).", "named evidence: fly given case(tweety)"),
        ("query(fly, penguin).", "a query for :queries and pdr ask"),
        ("cpt(wet | rain, 0.9).", "a row of a Bayes network"),
        ("default(T | bird) :- member(T, [beak, legs]).", "a rule that makes facts"),
    ),
    "formulas": (
        ("\\+ a", "not a"),
        ("(a, b)", "a and b"),
        ("(a ; b)", "a or b"),
        ("implies(a, b)", "also iff(a, b)"),
        ("exactly_one([a, b, c])", "also at_most_one([a, b, c])"),
        ("prob(a | b, [0.2, 0.4])", "uncertain evidence, or a claim"),
    ),
    "semantics": (
        ("zero", "conditioning on certain evidence"),
        ("one", "logical entailment from all the facts at once"),
        ("z", "gives up whole ranks of defaults, the most general first"),
        ("lex", "keeps as many defaults as it can, the highest rank first"),
        ("w", "as lex, but compares sets of defaults without counting"),
        ("ce", "lets only a more specific default win; the default"),
        ("bayes", "inference in a network, and the default for one"),
    ),
}


def _help(session: Session, argument: Part) -> None:
    topic, say = trimmed(argument), session.display.say
    if topic.text in _TOPICS:
        _table(session, _TOPICS[topic.text])
    elif topic.text:
        command = find(topic)
        say(f":{command.name} {command.arguments}".rstrip(), "answer")
        say(f"  {command.summary[0].upper()}{command.summary[1:]}. {command.details}".rstrip())
        session.display.lines(f"    {example}" for example in command.examples)
    else:
        say("Type facts and queries. Each ends with a full stop.", "answer")
        _table(session, _OVERVIEW)
        say("Commands need no full stop.", "answer")
        _table(session, tuple((f":{each.name} {each.arguments}", each.summary) for each in COMMANDS))
        say(f"More: :help COMMAND, {', '.join(f':help {name}' for name in _TOPICS)}.\n{_KEYS}")


def _table(session: Session, rows: tuple[tuple[str, str], ...]) -> None:
    width = max(len(left) for left, _ in rows)
    fits = width + max(len(right) for _, right in rows) + 4 <= session.display.width
    session.display.lines(f"  {left:<{width}}  {right}" if fits else f"  {left}\n      {right}" for left, right in rows)


@contextmanager
def timed(session: Session) -> Iterator[None]:
    start = time.perf_counter()
    yield
    session.display.say(f"time: {time.perf_counter() - start:.3f} s", "quiet", aside=True)


def _time(session: Session, argument: Part) -> None:
    word = trimmed(argument).text
    if word in ("", "on", "off"):
        session.timing = word == "on" if word else not session.timing
        session.display.say(f"timing is {'on' if session.timing else 'off'}")
    elif session.timing:
        asking.ask(session, argument)
    else:
        with timed(session):
            asking.ask(session, argument)


def _batch(session: Session, argument: Part) -> None:
    from .tables import batch  # most sessions read no table

    batch(session, argument)


def _quit(session: Session, argument: Part) -> None:
    session.finished = session.may_drop_changes("Leave")


# fmt: off
COMMANDS = (
    Command("load", editing.load, "FILE", "read a theory", (":load examples/penguins.pl",),
            f"It replaces the present theory, unless it cannot be read. Besides facts, it reads {listed()}."),
    Command("reload", editing.reload, "[keep]", "read the file again", (":reload", ":reload keep"),
            "With keep, your unsaved changes are made again on top of it."),
    Command("new", editing.new, "", "start an empty theory"),
    Command("list", viewing.list_facts, "[all] [WORD]", "show the facts, with their numbers",
            (":list", ":list penguin", ":list defaults"), "WORD is a proposition, or a kind of fact."),
    Command("add", editing.add, "CLAUSE", "add a helper fact for rules to call",
            (":add trait(beak).", "default(T | bird, [0.9, 1]) :- trait(T)."), "Without :add it would be a query."),
    Command("retract", editing.retract, "FACT", "take a fact out",
            (":retract 3", ":retract default(fly | bird)", ":retract default(_ | penguin)", ":retract typed:2"),
            "Give its number from :list, or enough of it to tell which. With a variable, all that fit go."),
    Command("undo", editing.undo, "", "take back the last change to the theory"),
    Command("save", editing.save, "[FILE]", "write the theory to its file, or a new one", (":save", ":save my.pl"),
            "Comments and rules stay. New facts go at the end, and retracted ones become comments."),
    Command("save!", editing.save_anyway, "[FILE]", "save over another file, keeping a .bak copy", (":save! my.pl",)),
    Command("why", asking.why, "[all] [QUERY]", "explain an answer, or the last one",
            (":why fly given penguin", ":why", ":why all"), "With all, every reason is given, not only the main ones."),
    Command("sweep", sweep.sweep, "QUERY over F", "plot the bounds as F goes from 0 to 1",
            (":sweep fly over penguin given bird", ":sweep fly given bird, prob(penguin, [P, 1]) under lex"),
            "The plot marks where the kept defaults change. A variable can stand for the bound that moves."),
    Command("marginals", asking.marginals, "[given E]", "answer for every proposition at once",
            (":marginals", ":marginals given \\+ moves")),
    Command("most-probable", ranking.most_probable, "[of NAMES]", "find the likeliest explanation",
            (":most-probable given dysp = yes", ":most-probable of lung, tub top 3 given dysp = yes")),
    Command("next-test", ranking.next_test, "QUERY [among NAMES]", "rank what to observe next",
            (":next-test lung given dysp = yes", ":next-test lung = yes among xray, smoke"),
            "The numbers are bits of mutual information with the query."),
    Command("sensitivity", ranking.sensitivity, "QUERY [top N]", "rank the numbers that matter",
            (":sensitivity lung = yes given dysp = yes",),
            "A point has the posterior's derivative. An interval has how much its midpoint would narrow the answer."),
    Command("batch", _batch, "FILE QUERY", "answer for the first rows of a CSV table",
            (":batch examples/loans.csv repays", ":batch 'my cases.csv' prob(repays, [0.85, 1]) under lex"),
            "pdr batch answers every row, and writes the table."),
    Command("queries", asking.queries, "", "answer the theory's query facts"),
    Command("given", asking.given, "[EVIDENCE]", "set evidence for every query",
            (":given penguin, yellow", ":given true"), "A query's own evidence is added to it."),
    Command("under", asking.under, "[SEMANTICS]", "set the semantics", (":under lex", ":under z, ce", ":under all"),
            "See :help semantics."),
    Command("check", viewing.check, "", "look for conflicts and suspicious facts"),
    Command("partition", viewing.partition, "[all]", "show the ranks, or a network's variables"),
    Command("conflicts", viewing.conflicts, "[all] [WORD]", "show the conflicts behind the ranks",
            (":conflicts", ":conflicts fly")),
    Command("priorities", viewing.priorities, "[all] [WORD]", "show which default wins over which",
            (":priorities", ":priorities fly"), "These are the priorities that every admissible ordering has."),
    Command("graph", viewing.draw, "FILE [for QUERY]", "draw the theory as .svg, .png or .dot",
            (":graph ranks.svg", ":graph fly.svg for fly given penguin"), "A query draws only what bears on it."),
    Command("export", viewing.export, "FILE", "write a point network for other tools", (":export lungs.bif",),
            "The name's extension chooses BIF or XMLBIF. No file is replaced."),
    Command("fit", data.fit, "[all] TABLE", "estimate the bounds marked fit from a CSV file",
            (":fit claims.csv", ":fit all claims.csv confidence 0.9"),
            "With all, every default, row and odds ratio is fitted. :save keeps the result, and :undo drops it."),
    Command("audit", data.audit, "TABLE [query Q]", "check the rules against a CSV file",
            (":audit claims.csv", ":audit claims.csv confidence 0.99 query claim"),
            "It suggests exceptions, which can be pasted in. With a query, it also back-tests the answers."),
    Command("time", _time, "[on|off|QUERY]", "time one query, or all input", (":time fly given penguin", ":time on")),
    Command("limit", asking.limit, "[SECONDS|off]", "give up on answers that take longer", (":limit 10",)),
    Command("effort", asking.effort, "[STEPS|auto]", "narrow an interval network's bounds further", (":effort 1000",)),
    Command("help", _help, "[TOPIC]", "show this, or more about one thing", (":help sweep", ":help facts")),
    Command("quit", _quit, "", "leave"),
)
# fmt: on
HELP_TOPICS = (*_TOPICS, *(command.name for command in COMMANDS))
_ALIASES = {"": "help", "?": "help", "q": "quit", "exit": "quit", "ls": "list", "semantics": "under",
            "evidence": "given", "ranks": "partition", "sa": "save", "sav": "save", "m": "marginals", "n": "new",
            "ne": "new", "most_probable": "most-probable", "next_test": "next-test"}  # fmt: skip


def find(word: Part) -> Command:
    """The command that `word` names, or is the start of."""
    name = word.text.lower().removeprefix(":")
    name = _ALIASES.get(name, name)
    fitting = [each for each in COMMANDS if each.name == name] or [e for e in COMMANDS if e.name.startswith(name)]
    if len(fitting) == 1:
        return fitting[0]
    near = [each.name for each in fitting] or get_close_matches(name, [each.name for each in COMMANDS], 1)
    hint = f"did you mean {' or '.join(f':{each}' for each in near)}?" if near else ":help lists the commands"
    raise Slip(f"there is no command :{name}", word, hint)
