"""The questions that are put to every case. `prolog/pdr/api/table.pl` is the other half."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from pdr_lp import budget
from pdr_lp.errors import InputError, LimitExceeded
from pdr_lp.rounding import bound_texts
from pdr_lp.tables.cases import BadRow, Case, CaseReader
from pdr_lp.tables.columns import Layout
from pdr_lp.tables.hull import Fields, Noted, hull
from pdr_lp.tables.outcomes import Note, Outcome, Value, note_cell
from pdr_lp.tables.ranges import Marks
from pdr_lp.tables.subjects import NumericVariable
from pdr_lp.tables.vocabulary import Entry, request, vocabulary_of
from pdr_lp.theory import Theory

if TYPE_CHECKING:
    from pdr_lp.tables.networks import NetworkPass

_REMEMBERED_ANSWERS = 4096

# The fields of an answer, or None past a limit, and its notes.
_Reply = tuple[Fields | None, Sequence[Note]]


@dataclass(frozen=True)
class Options:
    """Those of `pdr batch`. With `rounded`, bounds are text, as in `Answer.rounded`."""

    queries: Sequence[str] = ()
    claims: Mapping[str, str] = field(default_factory=dict)
    observed: Sequence[str] = ()
    evidence: Sequence[str] = ()
    ignore: Sequence[str] = ()
    under: str | None = None
    time_limit: float | None = None
    prefix: str = ""
    rounded: bool = False
    effort: int | None = None


class Question(NamedTuple):
    """`about` has the variables in its head, or in the heads of a claim."""

    label: str
    is_claim: bool
    handle: Any
    about: frozenset[str]
    mentioned: list[Entry]

    @property
    def columns(self) -> list[str]:
        return [self.label] if self.is_claim else [f"{self.label}_lower", f"{self.label}_upper"]


def read_questions(theory: Theory, kind: str, text: str, label: str) -> list[Question]:
    """`kind` is `conditional`, `claim`, or `query` for either. A variable's name asks for each of its states."""
    states = _states(theory, text.strip()) if kind != "claim" else []
    questions = []
    for each, name in states or [(text, label)]:
        handle, about, entries = request("table_question", theory, kind, each)
        questions.append(
            Question(name, kind == "claim", handle, frozenset(about), [Entry(*entry) for entry in entries])
        )
    return questions


def _states(theory: Theory, name: str) -> list[tuple[str, str]]:
    """The text and the label of each state of the variable with this name, if there is one."""
    vocabulary = vocabulary_of(theory)
    if variable := vocabulary.variables.get(name):
        return [(state.text, state.name) for state in variable.states]
    numeric = vocabulary.numeric_variables.get(name)
    return [(piece, piece) for piece in theory.states(numeric.text)] if numeric else []


class Questions:
    """Making one raises whatever is wrong with the options."""

    def __init__(self, theory: Theory, options: Options) -> None:
        self._theory, self.options = theory, options
        self._time_limit = None if options.time_limit is None else budget.checked_limit(options.time_limit)
        budget.checked_effort(options.effort)
        self.asked = _checked_questions(theory, options)
        self.vocabulary = vocabulary_of(theory, (entry for each in self.asked for entry in each.mentioned))
        self.added_columns = _added_columns(self.asked, options.prefix)
        sides = ([None] if each.is_claim else ["lower", "upper"] for each in self.asked)
        self.added_sides = [*chain.from_iterable(sides), None]
        self._observed = self.vocabulary.named("observed", options.observed)
        self._evidence = self.vocabulary.named("evidence", options.evidence)
        # A back-test that saw the outcome would score perfectly.
        self._outcomes = [each.about - {subject.variable for subject in self._evidence} for each in self.asked]
        self._withheld = [
            {number for number, subject in enumerate(self.vocabulary.numbered, 1) if subject.variable in variables}
            for variables in self._outcomes
        ]
        self._unread = frozenset.intersection(*self._outcomes)
        self._formula = lru_cache(_REMEMBERED_ANSWERS)(lambda text: request("table_formula", theory, text))
        self._literal = lru_cache(None)(self._new_literal)
        self._piece_answer = lru_cache(_REMEMBERED_ANSWERS)(self._answer)

    def __reduce__(self) -> tuple[Any, ...]:
        return Questions, (self._theory, self.options)

    @cached_property
    def semantics(self) -> str:
        """Raises what would fail every row. It also does the work that they share, which no row's limit pays for."""
        semantics = self._theory.tight("true", under=self.options.under).under
        for each in self.asked if "bayes" in (semantics, self._theory.semantics[-1]) else ():
            request("table_known", self._theory, each.handle)
        return semantics

    def reader(self, header: Sequence[str], marks: Marks = Marks(), is_whole: bool = True) -> CaseReader:  # noqa: B008
        """How to read rows with this header. If it `is_whole`, it must have the columns that the options name."""
        if taken := [column for column in header if column in self.added_columns]:
            hint = "rename it, or give the added columns a prefix"
            raise InputError(f"the table already has a column {taken[0]!r}, which the answers need", hint=hint)
        layout = Layout(header, self.vocabulary, self.options.ignore, marks)
        missing = [(name, "ignore") for name in layout.unmatched if is_whole or not self.vocabulary.find(name)]
        for purpose, named in (("observe", self._observed), ("take as evidence", self._evidence)):
            missing += [(name, purpose) for subject, name in named.items() if subject not in layout.columns]
        if missing and is_whole:
            raise InputError("the table has no column {!r} to {}".format(*missing[0]))
        labels: dict[str, list[str]] = {}
        for question, variables in zip(self.asked, self._outcomes, strict=True):
            for variable in variables:
                labels.setdefault(variable, []).append(question.label)
        reader = CaseReader(layout, labels, self._unread, self._observed)
        reader.notes += [f"there is no column {name!r} to ignore" for name, purpose in missing if purpose == "ignore"]
        return reader

    def refusal(self, row: BadRow) -> Outcome:
        return Outcome((None,) * (len(self.added_columns) - 1), row.reason, "bad", (), row.cells)

    def solve(self, cases: Sequence[Case]) -> tuple[list[Outcome], float]:
        """The outcomes, and the seconds that they took."""
        _, start = self.semantics, time.perf_counter()
        asked = [
            [case.without(numbers) for case in cases] if variables > self._unread else cases
            for variables, numbers in zip(self._outcomes, self._withheld, strict=True)
        ]
        with budget.effort(self.options.effort):
            quick = [
                network_pass.answers(each, self._time_limit) if network_pass else [None] * len(cases)
                for network_pass, each in zip(self._network_passes, asked, strict=True)
            ]
            rows = zip(zip(*asked, strict=True), zip(*quick, strict=True), strict=True)
            return [self._outcome(*row) for row in rows], time.perf_counter() - start

    @cached_property
    def _network_passes(self) -> list[NetworkPass | None]:
        if self.semantics != "bayes":
            return [None] * len(self.asked)
        from pdr_lp.tables.networks import network_pass

        return [network_pass(self._theory, each.handle) for each in self.asked]

    def _outcome(self, cases: Sequence[Case], known: Sequence[Fields | None]) -> Outcome:
        """That of one row, which gives each question a case."""
        replies: list[_Reply] = [(fields, ()) for fields in known]
        deadline = None if self._time_limit is None else time.monotonic() + self._time_limit
        for index, case in enumerate(cases):
            if known[index] is not None:
                continue
            try:
                with budget.limit(deadline and max(0.0, deadline - time.monotonic())):
                    replies[index] = self._reply(index, case)
            except InputError as error:
                return self.refusal(BadRow(_one_line(error)))
            except LimitExceeded as error:
                replies[index] = None, [("limit", _one_line(error))]
        return self._laid_out(replies)

    def _reply(self, index: int, case: Case) -> _Reply:
        if not case.ranges or self.semantics == "bayes":
            return self._answer(index, case)
        variables = (self.vocabulary.numeric(spanning.pieces[0]).name for spanning, _ in case.ranges)
        return hull([self._piece_answer(index, each) for each in case.alternatives()], variables)

    def _answer(self, index: int, case: Case) -> Noted:
        certain = [self._literal(number, False) for number in case.certain]
        observed = [self._literal(number, True) for number in case.observed]
        for (pieces, values), is_observed in case.ranges:
            variable = self.vocabulary.numeric(pieces[0])
            (observed if is_observed else certain).append(self._formula(variable.formula(values)))
        uncertain = [[self._literal(number, False), lower, upper] for number, lower, upper in case.uncertain]
        question, case_terms = self.asked[index], (certain, uncertain, observed, self.semantics)
        # Every claim holds of a condition that cannot be, so impossible observations must not pass for a yes.
        if question.is_claim and observed:
            fields, _ = request("table_answer", self._theory, self._truth.handle, *case_terms)
            if "empty" in fields:
                return {"verdict": "impossible", **fields}, ()
        fields, notes = request("table_answer", self._theory, question.handle, *case_terms)
        return fields, [(kind, text) for kind, text in notes]

    @cached_property
    def _truth(self) -> Question:
        return read_questions(self._theory, "conditional", "true", "true")[0]

    def _new_literal(self, number: int, is_observed: bool) -> Any:
        subject = self.vocabulary.numbered[abs(number) - 1]
        if not isinstance(subject, NumericVariable):
            return self._formula(self.vocabulary.literal(number))
        piece = subject.piece(number)
        # Only `zero`, which conditions on the evidence, tells a value from the piece that holds it.
        return self._formula(
            subject.formula(subject.example(piece) if self.semantics == "zero" and not is_observed else piece)
        )

    def _laid_out(self, replies: Sequence[_Reply]) -> Outcome:
        values: list[Value] = []
        notes: list[Note] = []
        status = "answered"
        for question, (fields, remarks) in zip(self.asked, replies, strict=True):
            if fields is None:
                values += [None] * len(question.columns)
                status = "past a limit" if status == "answered" else status
            elif "lower" in fields:
                bounds = fields["lower"], fields["upper"]
                values += bound_texts(*bounds) if self.options.rounded else map(_exact_or_float, bounds)
            elif (verdict := fields.get("verdict")) and verdict != "impossible":
                values.append(verdict)
            else:
                values += [verdict] if verdict else [None, None]
                notes.append((fields.get("empty") or "impossible_evidence", ""))
                status = "contradictory"
            notes += remarks
        distinct = tuple(dict.fromkeys(notes))
        return Outcome(tuple(values), note_cell(distinct) if distinct else "", status, distinct)


def _checked_questions(theory: Theory, options: Options) -> list[Question]:
    if not isinstance(options.claims, Mapping):
        raise InputError("claims must be a mapping from the name of a column to a belief")
    if not all(isinstance(name, str) for name in (*options.observed, *options.evidence, *options.ignore)):
        raise InputError("the columns of observed, evidence and ignore must be named by text")
    texts = [*options.queries, *options.claims, *options.claims.values()]
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        raise InputError("a table needs at least one query or claim, as text")
    queries = {
        each.label: each
        for text in options.queries
        for each in read_questions(theory, "conditional", text, text.strip())
    }
    claims = [each for name, text in options.claims.items() for each in read_questions(theory, "claim", text, name)]
    return [*queries.values(), *claims]


def _added_columns(questions: Sequence[Question], prefix: str) -> list[str]:
    names = [*(name for each in questions for name in each.columns), "note"]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two added columns would be called {repeated[0]!r}", hint="give the claim another name")
    return [prefix + name for name in names]


def _exact_or_float(bound: Fraction | float) -> Fraction | float:
    return Fraction(bound) if isinstance(bound, int) else bound


def _one_line(error: InputError | LimitExceeded) -> str:
    return " ".join(error.cause.split()) + (f" ({error.hint})" if error.hint else "")
