"""A first look at a table of cases, with the theory as it stands."""

from __future__ import annotations

import os
import re
from itertools import islice

from pdr_lp.escapes import escaped
from pdr_lp.frontend.tables import count_line, table_reader
from pdr_lp.tables.cases import BadRow
from pdr_lp.tables.csv_files import CsvTable
from pdr_lp.tables.outcomes import Outcome, Tally
from pdr_lp.tables.questions import Options, Questions
from pdr_lp.tables.stream import Executor, outcomes
from pdr_lp.text import open_text

from .asking import reading, semantics
from .inputs import Part, Slip, question_parts
from .session import Session

_SHOWN_ROWS = 50
_LONGEST_NAME = 24
_FILE = re.compile(r"""(?:(['"])(.+?)\1|(\S+))\s+(?=\S)""")


def batch(session: Session, argument: Part) -> None:
    if not (file := _FILE.match(argument.text)):
        raise Slip("which table, and which query?", argument, "write both, as in :batch examples/loans.csv repays")
    path = session.existing(os.path.expanduser(file[2] or file[3]))  # noqa: PTH111, as Path raises on an unknown user
    questions = _questions(session, argument.within(file.end()))
    with open_text(path, encoding=session.loading.get("encoding")) as text:
        table, tally = CsvTable(text, path, questions.vocabulary), Tally("line")
        reader, notes = table_reader(table, questions)
        records = [*islice(table, _SHOWN_ROWS + 1)]
    rows = [(each, BadRow(each.fault) if each.fault else reader.case(each.cells)) for each in records[:_SHOWN_ROWS]]
    lines = [["line", table.header[0], *map(str.strip, questions.added_columns)]]
    for record, outcome in outcomes(rows, questions, Executor()):
        tally.add(outcome, record.line)
        lines.append([str(record.line), record.cells[0][:_LONGEST_NAME], *_cells(outcome)])
    lines = [[escaped(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    session.display.lines("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    notes += ["the standing evidence is not added to the rows"] * (session.given != "true")
    notes += [f"these are the first {_SHOWN_ROWS} rows; pdr batch answers them all"] * (len(records) > _SHOWN_ROWS)
    session.display.notes([*notes, *table.late_notes(), *tally.notes()])
    session.display.say(count_line(tally, questions.semantics, table.empty_rows), "quiet")
    if failure := tally.failure():
        raise failure


def _questions(session: Session, whole: Part) -> Questions:
    parts = question_parts(whole, ("under",))
    query, names = parts["query"], semantics(session, parts.get("under"))
    if len(names) > 1 or names == ("all",):
        raise Slip("a table is answered under one semantics", whole, "name it at the end, as in under ce")
    queries, claims = ([], {"verdict": query.text}) if re.search(r"\bprob\(", query.text) else ([query.text], {})
    under = names[0] if names else None
    # The prefix keeps the added columns apart from the table's own, of which only the first is shown.
    options = Options(queries, claims, under=under, time_limit=session.time_limit, prefix="\n", rounded=True)
    with reading(query):
        return Questions(session.theory, options)


def _cells(outcome: Outcome) -> list[str]:
    return [*(str(value or "") for value in outcome.values), outcome.note]
