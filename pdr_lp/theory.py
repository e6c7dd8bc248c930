"""The Python API."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

from pdr_lp import _prolog, budget
from pdr_lp.audit import Audit
from pdr_lp.errors import InputError, warn
from pdr_lp.exact import printable
from pdr_lp.replies import Reply, as_answer, as_facts, with_fractions
from pdr_lp.results import Answer, Conflict, Explanation, Fact, Node, Query, Ranking, Verdict

if TYPE_CHECKING:
    from pdr_lp.bayes import Network

_Path = str | os.PathLike[str]
_Names = str | Iterable[str]
# Text, or a mapping that is read like a row of a table.
Given = str | Mapping[Any, Any] | None


class Theory:
    """Strict facts and defaults, or a network. A theory never changes, and threads may share it.

    Queries and evidence are text in the language of theory files; evidence may also be a row, as a mapping.
    `under` names a semantics, and None stands for the theory's default.
    `time_limit` is in seconds, past which `LimitExceeded` is raised. `effort` is the number of steps that
    the search for an interval network's bounds may take.
    """

    def __init__(self, handle: Any) -> None:
        if not isinstance(handle, _prolog.janus().Term):
            raise InputError("a Theory is made by Theory.load(path) or Theory.parse(text)")
        self._handle = handle
        weakref.finalize(self, _prolog.dropped.append, handle)

    @classmethod
    def load(
        cls, path: _Path, *, root: _Path | None = None, encoding: str | None = None, time_limit: float | None = None
    ) -> Theory:
        """Read a file of facts, or another tool's file. It is data: its rules can reach nothing outside it.

        It may include files below `root`, or else below its own folder. `encoding` replaces a guess.
        """
        with budget.limit(time_limit):
            return cls(_request("load", os.fspath(path), _folder(root), encoding))

    @classmethod
    def parse(
        cls,
        text: str,
        name: str = "<text>",
        *,
        root: _Path | None = None,
        encoding: str | None = None,
        time_limit: float | None = None,
    ) -> Theory:
        """Read facts from `text`. Messages give `name` as its file. It may include files only if it has a `root`."""
        with budget.limit(time_limit):
            return cls(_request("parse", _text(text, "theory"), name, _folder(root), encoding))

    def tight(
        self,
        query: str,
        given: Given = "true",
        under: str | None = None,
        time_limit: float | None = None,
        *,
        effort: int | None = None,
    ) -> Answer:
        """The tightest interval that follows for the conditional `query`."""
        return self._answer("tight", query, given, under, time_limit, effort=effort)

    def entails(
        self,
        belief: str,
        given: Given = "true",
        under: str | None = None,
        time_limit: float | None = None,
        vacuous: bool = False,
        *,
        effort: int | None = None,
    ) -> bool:
        """Whether `belief` follows. Evidence that leaves no model raises `ImpossibleEvidence`, unless `vacuous`."""
        options = {"vacuous": "true" if vacuous else "false", "effort": effort}
        return self._claim("entails", belief, given, under, time_limit, **options) == "yes"

    def verdict(
        self,
        belief: str,
        given: Given = "true",
        under: str | None = None,
        time_limit: float | None = None,
        *,
        effort: int | None = None,
    ) -> Verdict:
        """`yes`, `no` (the negation follows), `unknown`, or `impossible` (the evidence leaves no model)."""
        return self._claim("verdict", belief, given, under, time_limit, effort=effort)

    def ask(
        self,
        query: str,
        given: Given = "true",
        under: str | None = None,
        time_limit: float | None = None,
        *,
        effort: int | None = None,
    ) -> Answer:
        """A verdict if `query` holds `prob`, and otherwise the tightest interval."""
        return self._answer("ask", query, given, under, time_limit, effort=effort)

    def why(
        self,
        query: str,
        given: Given = "true",
        under: str | None = None,
        time_limit: float | None = None,
        *,
        brief: bool = False,
        effort: int | None = None,
    ) -> Explanation:
        """What `ask` answers, with the reasons. If `brief`, only what `Explanation.lines` says is worked out."""
        inputs = [_text(query, "query"), _evidence(given)]
        reply = self._question("why", inputs, time_limit, under, brief=str(brief).lower(), effort=effort)
        fields, details, lines, all_lines = reply.value
        return Explanation(reply.answer(fields), lines, with_fractions(details), all_lines)

    def marginals(
        self,
        given: Given = "true",
        under: str | None = None,
        time_limit: float | None = None,
        *,
        effort: int | None = None,
    ) -> dict[str, Answer]:
        """What `tight` answers for each of `propositions`. A network finds them all in one pass."""
        (evidence,), semantics, replies, _ = self._question(
            "marginals", [_evidence(given)], time_limit, under, effort=effort
        )
        return {
            text: Answer(text, evidence, semantics, [], reply, reply)
            if isinstance(reply, float)
            else as_answer(query=text, given=evidence, under=semantics, notes=[], **reply)
            for text, reply in zip(self._propositions, replies, strict=True)
        }

    def states(self, variable: str) -> list[str]:
        """A query for each value of `variable`, or for each piece of a numeric one. Empty for any other formula."""
        return list(self._question("states", [_text(variable, "variable")], None).value)

    def most_probable(
        self, of: _Names | None = None, given: Given = "true", top: int = 1, time_limit: float | None = None
    ) -> Ranking[str]:
        """The `top` most probable values of the variables in `of`, or of all: each as evidence, with its posterior."""
        options = {"top": int(top) if isinstance(top, Integral) else 0, **_variables("of", of)}
        reply = self._question("most_probable", [_evidence(given)], time_limit, "bayes", **options)
        return reply.ranking((text, p if isinstance(p, float) else printable(p)) for text, p in reply.value)

    def next_test(
        self, query: str, given: Given = "true", among: _Names | None = None, time_limit: float | None = None
    ) -> Ranking[str]:
        """The variables `among`, or all that are still unknown, with their bits of mutual information with `query`."""
        inputs = [_text(query, "query"), _evidence(given)]
        reply = self._question("next_test", inputs, time_limit, "bayes", **_variables("among", among))
        reply.warn("central_network")
        return reply.ranking(map(tuple, reply.value))

    def sensitivity(self, query: str, given: Given = "true", time_limit: float | None = None) -> Ranking[Fact]:
        """Each number's fact: for a point with the posterior's derivative, for an interval with its narrowing."""
        with budget.limit(time_limit):
            reply = self._question("sensitivity", [_text(query, "query"), _evidence(given)], None, "bayes")
            ids, effects = reply.value
            return reply.ranking(zip(map(self._facts_by_id.__getitem__, ids), effects, strict=True))

    @cached_property
    def _facts_by_id(self) -> dict[int, Fact]:
        return {fact.id: fact for fact in self.facts}

    def export(self, format: str, time_limit: float | None = None) -> str:
        """A point network as the text of a `bif` or `xmlbif` file. A warning lists the names that had to change."""
        reply = self._question("export", [], time_limit, "bayes", format=_text(format, "format"))
        reply.warn("renamed")
        return str(reply.value)

    def batch(
        self,
        rows: Any,
        queries: _Names = (),
        observed: _Names = (),
        under: str | None = None,
        time_limit: float | None = None,
        *,
        claims: Mapping[str, str] | None = None,
        evidence: _Names = (),
        ignore: _Names = (),
        effort: int | None = None,
        rounded: bool = False,
        prefix: str = "",
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Any:
        """Each row, in order, with `QUERY_lower`, `QUERY_upper`, a verdict for each claim and `note` added.

        Mappings give an iterator of dictionaries, with the bounds of `Answer`, and a DataFrame gives a DataFrame, with
        floats. With `rounded`, bounds are the text of `Answer.rounded`. The notes of `pdr batch` are warnings.
        """
        from pdr_lp.tables.mappings import batch
        from pdr_lp.tables.questions import Options

        asked, seen, used, ignored = map(_listed, (queries, observed, evidence, ignore))
        options = Options(asked, claims or {}, seen, used, ignored, under, time_limit, prefix, rounded, effort)
        return batch(self, rows, options, jobs, scheduler)

    def fit(
        self,
        rows: Any,
        confidence: float = 0.95,
        under: str | None = None,
        time_limit: float | None = None,
        *,
        all: bool = False,
    ) -> Theory:
        """A new theory, with intervals from `rows` for the bounds marked `fit`, or for `all` that are not strict.

        `rows` are mappings or a DataFrame. The notes of `pdr fit`, on what was added and left out, are warnings.
        """
        from pdr_lp.tables.data.fitting import Fit

        with budget.limit(time_limit):
            found = Fit(self, rows, confidence, all, under)
        for note in found.notes:
            warn(note)
        return found.theory

    def audit(
        self,
        rows: Any,
        queries: _Names = (),
        confidence: float = 0.95,
        under: str | None = None,
        time_limit: float | None = None,
        *,
        observed: _Names = (),
        ignore: _Names = (),
    ) -> Audit:
        """Each rule beside its count in `rows`, the exceptions that they suggest, and a back-test of each query."""
        from pdr_lp.tables.data.auditing import audit
        from pdr_lp.tables.questions import Options

        options = Options(_listed(queries), observed=_listed(observed), ignore=_listed(ignore), under=under)
        with budget.limit(time_limit):
            return audit(self, rows, options, confidence)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the facts themselves, so it needs none of the files that they came from."""
        return self._unpacked, (_request("pack", self._handle),)

    @classmethod
    def _unpacked(cls, text: str) -> Theory:
        return cls(_request("unpack", text))

    def applicable(self, given: Given = "true", time_limit: float | None = None) -> list[str]:
        """The semantics that answer for this evidence."""
        return list(self._question("applicable", [_evidence(given)], time_limit).value)

    def consistent(self, time_limit: float | None = None, *, under: str | None = None) -> bool:
        """Whether the strict facts have a model and the defaults a z-partition; under `bayes`, each variable's own."""
        return bool(self._question("consistent", [], time_limit, under).value)

    def z_partition(self, time_limit: float | None = None) -> list[list[Fact]]:
        """The defaults by rank, most general first. `InconsistentTheory` names the facts that prevent it."""
        return [as_facts(level) for level in self._question("z_partition", [], time_limit).value]

    def conflicts(self, time_limit: float | None = None, *, of: Iterable[Fact] | None = None) -> list[Conflict]:
        """The conflicts that give the defaults their ranks within a tier, and those that declared priorities settle.

        With `of`, only the first three for each of those defaults.
        """
        options: dict[str, Any] = {} if of is None else {"of": [fact.id for fact in of]}
        found = self._question("conflicts", [], time_limit, **options).value
        return [Conflict(as_facts(above), as_facts(members)) for above, members in found]

    def priorities(self, time_limit: float | None = None, *, declared: bool = True) -> list[tuple[Fact, Fact]]:
        """Pairs (lower, higher) that every admissible ordering has, less those that follow by transitivity.

        Without `declared`, only those within a tier.
        """
        pairs = self._question("priorities", [], time_limit, declared=str(declared).lower()).value
        return [(Fact(**low), Fact(**high)) for low, high in pairs]

    def check(self, time_limit: float | None = None, *, under: str | None = None) -> list[str]:
        """Notes on facts that probably do not say what was meant. Raises `InconsistentTheory`."""
        return list(self._question("check", [], time_limit, under).value)

    @property
    def semantics(self) -> list[str]:
        """The semantics of this kind of theory. The last is the default."""
        return list(_request("semantics", self._handle))

    @property
    def facts(self) -> list[Fact]:
        """Every fact in order, with those that rules made."""
        return as_facts(_request("facts", self._handle))

    @property
    def propositions(self) -> list[str]:
        return list(self._propositions)

    @cached_property
    def _propositions(self) -> tuple[str, ...]:
        return tuple(_request("propositions", self._handle))

    @property
    def network(self) -> list[Node] | None:
        """The variables of a network, or None for a default theory."""
        return self.nodes()

    def nodes(self, under: str | None = None) -> list[Node] | None:
        """As `network`, but under `bayes` a default theory is one too."""
        if (found := self._as_network(under)) is None:
            return None
        numeric, propositions = found
        names = [variable.name for variable in numeric.variables]
        return [
            Node(name, [*states], [names[parent] for parent in table.parents], texts)
            for (name, states, _, _), table, texts in zip(numeric.variables, numeric.tables, propositions, strict=True)
        ]

    def _numeric(self, under: str | None = None) -> Network | None:
        """The network that `pdr_lp.bayes` works on. Its variables are those of `nodes`, in order.

        State s of variable v is the atom `first_atom[v] + s`. A proposition has the states 0 for true and 1 for false.
        """
        found = self._as_network(under)
        return found and found[0]

    def _as_network(self, under: str | None) -> tuple[Network, list[list[str]]] | None:
        found: tuple[Network, list[list[str]]] | None = _prolog.request(
            "network", self._handle, _semantics(under), module="api/networks"
        )
        return found

    @property
    def queries(self) -> list[Query]:
        return [
            Query(query, given, None if under == "default" else under, *place)
            for query, given, under, place in _request("queries", self._handle)
        ]

    def _question(
        self, name: str, inputs: list[Any], time_limit: float | None, under: str | None = None, **options: object
    ) -> Reply:
        """Ask a question from the table in `prolog/pdr/api/questions.pl`. Evidence is its last input."""
        if inputs and not isinstance(inputs[-1], str):
            from pdr_lp.tables.given import ask_row

            def ask(evidence: str) -> Reply:
                return self._question(name, [*inputs[:-1], evidence], None, under, **options)

            with budget.limit(time_limit):
                return ask_row(self, inputs[0] if inputs[1:] else None, inputs[-1], under, ask)
        options = {"under": _semantics(under), "notes": "all", **options}
        with budget.limit(time_limit), budget.effort(options.pop("effort", None)):
            return Reply(*_prolog.request("question", name, self._handle, inputs, options, module="api/python"))

    def _answer(
        self, name: str, query: str, given: Given, under: str | None, time_limit: float | None, **options: object
    ) -> Answer:
        reply = self._question(name, [_text(query, "query"), _evidence(given)], time_limit, under, **options)
        return reply.answer(reply.value)

    def _claim(
        self, name: str, belief: str, given: Given, under: str | None, time_limit: float | None, **options: object
    ) -> Verdict:
        """For the methods that return no notes, where a misspelt name must not pass for "not entailed"."""
        answer = self._answer(name, belief, given, under, time_limit, notes="unknown", **options)
        for note in answer.notes:
            warn(note)
        return answer.verdict or "unknown"


def _request(name: str, *arguments: object) -> Any:
    return _prolog.request(name, *arguments, module="api/theories")


def _folder(root: _Path | None) -> str | None:
    return None if root is None else os.fspath(root)


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"the {what} must be text, not {type(value).__name__}")
    return value


def _semantics(under: str | None) -> str:
    return "default" if under is None else _text(under, "semantics")


def _variables(option: str, names: _Names | None) -> dict[str, Any]:
    return {} if names is None else {option: [_text(name, "name of a variable") for name in _listed(names)]}


def _listed(names: _Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names if names is not None else ())


def _evidence(given: Given) -> Given:
    if hasattr(given, "keys"):  # also a row of a DataFrame, which is no Mapping
        return given
    return "true" if given is None else _text(given, "evidence").strip() or "true"
