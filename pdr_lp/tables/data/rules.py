"""A theory's rules, with the rows that each is counted over."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from pdr_lp import _prolog
from pdr_lp.errors import InputError
from pdr_lp.results import Fact
from pdr_lp.tables.cells import NO, YES
from pdr_lp.tables.data.formulas import Formula, Leaf, formula_of, leaves, variables, without
from pdr_lp.tables.questions import read_questions
from pdr_lp.tables.vocabulary import Entry, Vocabulary, vocabulary_of
from pdr_lp.theory import Theory
from pdr_lp.tokens import with_argument

Bounds = tuple[Fraction, Fraction]
FACTORS = ("odds_ratio", "cause")


class Measure(NamedTuple):
    """What to count: `head`, among the rows that meet `condition` and decide all of `needed`."""

    head: Formula
    condition: Formula
    needed: frozenset[Leaf]

    @classmethod
    def of(cls, head: Formula, condition: Formula) -> Measure:
        return cls(head, condition, frozenset(leaves(head, condition)))


@dataclass(eq=False)
class Rule:
    """A fact with bounds, which are None if they are marked `fit`. `outline.pl` describes the fields after those."""

    id: int
    kind: str
    bounds: Bounds | None
    head: Formula
    condition: Formula
    group: str = ""
    sign: int = 1
    priority: int = 0
    wider: Sequence[int] = ()
    above: Sequence[int] = ()
    replacing: Sequence[int] = ()
    cutting: Sequence[int] = ()
    side: int = 0
    twins: Sequence[int] = ()
    about: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self.about = frozenset(variables(self.head))

    @property
    def is_certain(self) -> bool:
        return self.kind == "strict" and self.bounds in (YES, NO)


class Subclass(NamedTuple):
    conjuncts: list[str]
    condition: Formula


class Outline:
    """The `rules` of a theory by their ids, as one semantics reads them."""

    def __init__(self, theory: Theory, under: str | None) -> None:
        self.theory = theory
        self.under, self.inherits, records, relations = self.request("outline", "outline", under or "default")
        self.rules: dict[int, Rule] = {}
        self.families = defaultdict[frozenset[str], list[Rule]](list)
        related = defaultdict[int, dict[str, Any]](dict)
        for relation in relations:
            related[relation.pop("id")].update(relation)
        for id_, kind, lower, upper, head, condition in records:
            bounds = None if lower == "fit" else (lower, upper)
            rule = Rule(id_, kind, bounds, formula_of(head), formula_of(condition), **related.get(id_, {}))
            self.rules[id_] = rule
            self.families[rule.about].append(rule)
        self._needed = {
            about: frozenset(leaves(*{part for rule in family for part in (rule.head, rule.condition)}))
            for about, family in self.families.items()
        }

    def request(self, module: str, name: str, *arguments: object) -> Any:
        return _prolog.request(name, self.theory._handle, *arguments, module=f"api/data/{module}")

    @cached_property
    def facts(self) -> dict[int, Fact]:
        return {fact.id: fact for fact in self.theory.facts}

    def fact(self, id_: int) -> Fact:
        """Quicker than `facts`, for a few among many."""
        return Fact(**_prolog.request("fact_record", self.theory._handle, id_, module="reasons/citation"))

    def vocabulary(self, mentioned: Iterable[Entry] = ()) -> Vocabulary:
        """A proposition that only unfitted facts mention is not yet one of the theory's."""
        known = {each.text for each in vocabulary_of(self.theory).propositions}
        texts = {leaf[2] for needed in self._needed.values() for leaf in needed if leaf[0] == "is"}
        questions = (read_questions(self.theory, "conditional", text, text)[0] for text in sorted(texts - known))
        return vocabulary_of(self.theory, [*mentioned, *(entry for each in questions for entry in each.mentioned)])

    def measure(self, rule: Rule) -> Measure:
        if self.under != "bayes":
            return Measure.of(rule.head, rule.condition)
        return Measure(rule.head, self.in_force(rule), self._needed[rule.about])

    def in_force(self, rule: Rule) -> Formula:
        """Where `rule` applies and is not replaced."""
        return without(self._left(rule), (self._left(self.rules[other]) for other in rule.cutting))

    def _left(self, rule: Rule) -> Formula:
        return without(rule.condition, (self.rules[other].condition for other in rule.replacing))

    def factors(self, about: frozenset[str]) -> list[Rule]:
        return [rule for rule in self.families[about] if rule.kind in FACTORS]

    def subclass(self, inside: Iterable[int], outside: Iterable[int], further: Iterable[Leaf] = ()) -> Subclass | None:
        """See `subclass/5` of `new_facts.pl`."""
        found = self.request("new_facts", "subclass", [*inside], [*outside], [[*leaf] for leaf in further])
        return found and Subclass(found[0], formula_of(found[1]))

    def default_text(self, like: Rule, conjuncts: Sequence[str], priority: int, bounds: str) -> str:
        """A default with the head of `like`."""
        return with_argument(self.request("new_facts", "default_text", like.id, [*conjuncts], priority), 1, bounds)

    def refusal(self, cause: str, rules: Sequence[Rule], hint: str) -> InputError:
        """An error that lists the facts, and has the place of the first."""
        facts = [self.fact(rule.id) for rule in rules]
        lines = "".join(f"\n  {cited(fact)}" for fact in facts)
        return InputError(cause + lines, facts[0].file, facts[0].line, hint=hint)


def cited(fact: Fact) -> str:
    return f"{fact.text} ({fact.file}:{fact.line})" if fact.file else fact.text
