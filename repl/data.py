"""The commands that read a table of past cases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pdr_lp import InputError, budget
from pdr_lp.audit import aligned
from pdr_lp.frontend.calibration import plot
from pdr_lp.frontend.progress import status_line
from pdr_lp.text import open_text

from .editing import path_of, settle
from .inputs import Part, Slip
from .session import Session, State

_SHOWN = 20


def fit(session: Session, argument: Part) -> None:
    from pdr_lp.tables.data.fitting import Fit
    from pdr_lp.tables.data.rewriting import File, rewritten, theory_of

    everything = re.match(r"all\s+(?=\S)", argument.text)
    path, confidence = _table_and_confidence(argument, argument.text[everything.end() if everything else 0 :], "fit")
    document, theory = session.document, session.theory
    file, text = File(document.name, **document.loading), None
    if not (document.unconverted or document.hidden):
        # Read again, typed facts have their places in the whole text.
        theory = theory_of(text := document.whole(), file)
    with _table(session, path) as rows:
        found = Fit(theory, rows, confidence, bool(everything), _semantics(session))
        result, notes = rewritten(found, text, file)
    state = State(replace(document, text=result, typed=(), hidden=(), unconverted=False, fitted=True))
    session.change(state, f"fitting to {path}")
    session.display.say(found.summary)
    fitted = [id_ for id_, change in found.changes.items() if change.count and not change.left_out]
    session.display.lines(f"  {found.text_of(id_)}  % {found.changes[id_].count}" for id_ in sorted(fitted)[:_SHOWN])
    if len(fitted) > _SHOWN:
        session.display.say(f"  and {len(fitted) - _SHOWN:,} more, which :list shows")
    session.display.notes([*found.notes, *notes])
    settle(session)


def audit(session: Session, argument: Part) -> None:
    text, _, query = argument.text.partition(" query ")
    path, confidence = _table_and_confidence(argument, text, "audit")
    queries = [query.strip().removesuffix(".")] if query else []
    with _table(session, path) as rows:
        found = session.theory.audit(rows, queries, confidence, _semantics(session))
    session.display.lines(found.lines())
    for backtest in found.backtests:
        session.display.lines([backtest.title, *aligned(backtest.table)])
        for line in plot(backtest):
            session.display.draw(*line)
    session.display.notes(found.notes)


def _table_and_confidence(argument: Part, text: str, name: str) -> tuple[str, float]:
    level = re.search(r"\s+confidence\s+(\d*\.?\d+)\s*\.?\s*$", text)
    if not (path := path_of(Part(text[: level.start() if level else None].strip()))):
        raise Slip("which table?", argument, f"write its name, as in :{name} cases.csv")
    return path, float(level[1]) if level else 0.95


@contextmanager
def _table(session: Session, path: str) -> Iterator[Any]:
    from pdr_lp.tables.data.sources import CsvFile

    name, encoding = session.existing(path), session.loading.get("encoding")
    with budget.limit(session.time_limit), status_line(), open_text(name, encoding=encoding) as text:
        yield CsvFile(text, name)


def _semantics(session: Session) -> str | None:
    if len(session.under) > 1 or "all" in session.under:
        raise InputError("a table is counted under one semantics", hint="choose it with :under, as in :under ce")
    return next(iter(session.under), None)
