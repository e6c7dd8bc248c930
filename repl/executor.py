"""Runs statements, whether they come from a terminal, a pipe or a script."""

from __future__ import annotations

import errno
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import groupby
from os.path import isfile

from pdr_lp import InputError, PdrError, budget
from pdr_lp.frontend import exit_status
from pdr_lp.text import read_text

from . import asking, commands, editing
from .document import is_plain
from .inputs import COMMAND, Part, Slip, Statement, statements, trimmed
from .session import Session

# What newcomers try first. They are queries in a theory that has such propositions.
BARE_COMMAND = re.compile(r"(help|quit|exit|(?:\?-\s*)?halt(?:\((\d{1,3})\))?)\s*\.?\s*")


class Executor:
    """`status` is the exit status of the first failure, and `failures` are the statements that failed."""

    def __init__(self, session: Session, echo: Callable[[Statement], None] = lambda statement: None) -> None:
        self.session = session
        self.status = 0
        self.failures: list[Statement] = []
        self._echo = echo

    def run_stream(self, chunks: Iterable[str]) -> int:
        """Run text as it arrives, and return the exit status. An inconsistency that is left standing fails too."""
        pending, line = "", 1
        for chunk in chunks:
            whole_lines, newline, open_line = (pending + chunk).rpartition("\n")
            found, rest = statements(whole_lines + newline, line=line)
            line += (whole_lines + newline).count("\n") - rest.count("\n")
            pending = rest + open_line
            self.run(found)
            if self.session.finished:
                break
        self.run(statements(pending, final=True, line=line)[0])
        return self.status or int(self.session.inconsistent or self.session.state.lack is not None)

    def run(self, found: list[Statement]) -> None:
        for are_clauses, run in groupby(found, lambda statement: statement.kind in ("clause", "comment")):
            if are_clauses and not self.session.finished:
                self._run_clauses(list(run))
                continue
            for statement in run:
                self._run_one(statement)

    def _run_clauses(self, run: list[Statement]) -> None:
        """Each addition rebuilds the theory, so a long run is added whole, or in halves if something is amiss."""
        clauses = [statement.text for statement in run if statement.kind == "clause"]
        if len(clauses) < 2:
            for statement in run:
                self._run_one(statement)
        elif reports := editing.add_together(self.session, clauses):
            for statement in run:
                self._echo(statement)
                if statement.kind == "clause":
                    next(reports)()
            with self.reporting(run[-1]):
                editing.settle(self.session)
        else:
            self._run_clauses(run[: len(run) // 2])
            self._run_clauses(run[len(run) // 2 :])

    def _run_one(self, statement: Statement) -> None:
        session = self.session
        if session.finished:
            return
        self._echo(statement)
        timing = session.timing and statement.kind != "comment"
        with (
            self.reporting(statement),
            commands.timed(session) if timing else nullcontext(),
            budget.effort(session.effort),
        ):
            self._dispatch(statement)

    def _dispatch(self, statement: Statement) -> None:
        session, whole = self.session, Part(statement.text)
        if odd := re.search("[\ud800-\udfff]", statement.text if statement.kind != "comment" else ""):
            raise Slip("this byte is not a character", whole.within(*odd.span()), "send the text as UTF-8")
        bare = BARE_COMMAND.fullmatch(statement.text)
        if bare and bare[1] not in session.state.vocabulary:
            commands.find(Part("help" if bare[1] == "help" else "quit")).run(session, Part(""))
            self.status = int(bare[2] or 0) or self.status
        elif name := COMMAND.match(statement.text):
            command = commands.find(whole.within(0, name.end()))
            argument = whole.within(len(statement.text) - len(statement.text[name.end() :].lstrip()))
            if not command.arguments and trimmed(argument).text:
                raise Slip(f":{command.name} takes nothing after it", trimmed(argument))
            command.run(session, argument if argument.text != "." else argument.within(0, 0))
        elif statement.kind != "comment":
            {"clause": editing.add, "goal": asking.goal, "query": asking.ask}[statement.kind](session, whole)

    @contextmanager
    def reporting(self, statement: Statement) -> Iterator[None]:
        """No failure may end the session, which would lose its unsaved facts."""
        try:
            yield
        except Exception as failure:
            if isinstance(failure, OSError) and failure.errno in (errno.EPIPE, errno.ENOSPC):  # nothing can be shown
                raise
            error = _in_words(failure)
            self.session.display.error(error, statement, _source_line(error, self.session.loading.get("encoding")))
            self.status = self.status or exit_status(error)
            self.failures.append(statement)


def _in_words(failure: Exception) -> PdrError:
    if isinstance(failure, PdrError):
        return failure
    if isinstance(failure, OSError):
        return InputError((failure.strerror or str(failure)).lower(), failure.filename)
    return PdrError(f"{type(failure).__name__}: {failure}")


def _source_line(error: PdrError, encoding: str | None) -> tuple[str, int] | None:
    if error.file is not None and error.line is not None and is_plain(error.file) and isfile(error.file):  # noqa: PTH113
        with suppress(PdrError, IndexError):
            line = read_text(error.file, encoding).split("\n")[error.line - 1].expandtabs()
            return line, error.column - 1 if error.column else len(line) - len(line.lstrip())
    return None
