"""Evidence that a Python program gives as a mapping, which is read like a row."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pdr_lp.errors import ImpossibleEvidence, InputError
from pdr_lp.replies import Reply
from pdr_lp.tables.cases import BadRow, CaseReader, combinations
from pdr_lp.tables.cells import cell_text
from pdr_lp.tables.columns import Column, Layout
from pdr_lp.tables.hull import hull
from pdr_lp.tables.questions import read_questions
from pdr_lp.tables.ranges import written
from pdr_lp.tables.subjects import NumericVariable, Spanning, Uncertain
from pdr_lp.tables.vocabulary import Vocabulary, vocabulary_of
from pdr_lp.theory import Theory


def ask_row(
    theory: Theory, query: str | None, row: Mapping[Any, Any], under: str | None, ask: Callable[[str], Reply]
) -> Reply:
    """The reply for the evidence in `row`. `ask` puts `query`, if the question has one, given evidence as text."""
    questions = read_questions(theory, "query", query, query) if query is not None else []
    vocabulary = vocabulary_of(theory, (entry for each in questions for entry in each.mentioned))
    outcomes = {variable: [str(query)] for each in questions for variable in each.about}
    keys = [*row.keys()]
    header, cells = [*map(cell_text, keys)], [cell_text(row[key]) for key in keys]
    reader = CaseReader(Layout(header, vocabulary), outcomes, outcomes, remedy="give the evidence as text")
    if isinstance(case := reader.case(cells), BadRow):
        column, cell = case.cells[0]
        raise InputError(case.reason, hint=column.subject.advice([cell]))
    texts = {column.subject.text: _text(column, cells[column.position], vocabulary) for column in reader.columns}
    if case.ranges and str(under or theory.semantics[-1]) != "bayes":
        reply = _over_ranges([spanning for spanning, _ in case.ranges], texts, vocabulary, ask)
    else:
        reply = ask(_joined(texts))
    notes = [["row", note] for note in (*reader.layout.passed_note(), *reader.notes)]
    return reply._replace(notes=[*notes, *reply.notes])


def _text(column: Column, cell: str, vocabulary: Vocabulary) -> str | None:
    """What the cell says, in the language of theories. Its own text never gets there."""
    if isinstance(column.subject, NumericVariable):
        return (values := column.subject.values(cell, column.notation)) and column.subject.formula(values)
    said = column.read(cell) if cell else None
    if isinstance(said, Uncertain):
        return f"prob(({vocabulary.literal(said.number)}), [{written(said.lower)}, {written(said.upper)}])"
    return vocabulary.literal(said) if isinstance(said, int) else None


def _joined(texts: Mapping[str, str | None]) -> str:
    return ", ".join(f"({text})" for text in texts.values() if text not in (None, "true")) or "true"


def _over_ranges(
    ranges: list[Spanning], texts: Mapping[str, str | None], vocabulary: Vocabulary, ask: Callable[[str], Reply]
) -> Reply:
    variables, replies, refusals = [vocabulary.numeric(each.pieces[0]) for each in ranges], [], []
    for pieces in combinations(ranges):
        values = {
            variable.text: variable.formula(variable.example(variable.piece(piece).within(spanning.values)))
            for variable, spanning, piece in zip(variables, ranges, pieces, strict=True)
        }
        try:
            replies.append(ask(_joined({**texts, **values})))
        except ImpossibleEvidence as refusal:
            refusals.append(refusal)
    if not replies:
        raise refusals[0]
    first, names = replies[0], [variable.name for variable in variables]
    noted = [(reply.value, [(kind, text) for kind, text in reply.notes]) for reply in replies]
    value: Any
    if isinstance(first.value, dict):
        value, notes = hull(noted, names)
    elif all(isinstance(each, dict) for each in first.value):
        value, notes = (
            [hull([(each, ()) for each in row], names)[0] for row in zip(*(v for v, _ in noted), strict=True)],
            [],
        )
    elif all(reply.value == first.value for reply in replies):
        value, notes = noted[0]
    else:
        cause = f"a range of {' or '.join(names)} crosses a threshold, so this is several cases"
        raise InputError(cause, hint="ask about one value at a time")
    given = ", ".join(text for text in texts.values() if text not in (None, "true"))
    return Reply([*first.inputs[:-1], given], first.under, value, [[*note] for note in notes])
