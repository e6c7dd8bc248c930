"""Re-checks every statement of an explanation in plain fractions, from the text of the facts that it cites."""

from functools import reduce
from math import inf

from .semantics import Reference
from .syntax import Constraint, constraint, read_term
from .worlds import belief, constraints_of, holds, probability, satisfies, telling_values


class Audit:
    """One question to one theory, whose text has a fact on each line."""

    def __init__(self, text, reference, asked, given, under):
        self.lines, self.reference = text.splitlines(), reference
        self.asked, self.given, self.under = asked, given, under
        self.logic = "zero" if under == "zero" else "one"

    def check(self, explanation):
        answer, details = explanation.answer, explanation.details
        if answer.empty or answer.verdict == "impossible":
            self.contradiction(details["contradiction"], answer.empty or "impossible_evidence")
        elif answer.verdict == "yes":
            self.just_enough(details["support"], lambda few: few.entails(self.asked, self.given, self.logic))
        elif answer.verdict:
            self.counter_model(details["counter_model"])
        else:
            assert [bound["value"] for bound in details["bounds"]] == [answer.lower, answer.upper]
            for side, bound in enumerate(details["bounds"]):
                self.bound(side, bound)
            self.ranges(details["ranges"], answer)
            assert (details["vacuous"] is not None) == ((answer.lower, answer.upper) == (0, 1))
        if self.under != "zero":
            self.fates(details)

    def only(self, facts):
        """The declarations, and the cited facts as they stand on the cited lines."""
        declarations = [line for line in self.lines if line.startswith(("variable", "case"))]
        return Reference("\n".join(dict.fromkeys(declarations + [self.lines[fact["line"] - 1] for fact in facts])))

    def just_enough(self, facts, suffice):
        assert suffice(self.only(facts))
        for spared in facts:
            assert spared["kind"] == "variable" or not suffice(self.only([fact for fact in facts if fact != spared]))

    def contradiction(self, found, reason):
        query = self.asked if reason == "impossible_condition" else "true"

        def is_empty(few, pieces):
            return isinstance(few.tight(query, ", ".join(f"({piece})" for piece in pieces) or "true", self.logic), str)

        pieces = found["evidence"]
        self.just_enough(found["facts"], lambda few: is_empty(few, pieces))
        for spared in range(len(pieces)):
            assert not is_empty(self.only(found["facts"]), pieces[:spared] + pieces[spared + 1 :])

    def bound(self, side, found):
        self.just_enough(
            found["forced_by"], lambda few: few.tight(self.asked, self.given, self.logic)[side] == found["value"]
        )
        model = self.model(found["witness"])
        psi, phi, _, _ = self.conditioned(constraint(read_term(self.asked)))
        assert probability((",", psi, phi), model) / probability(phi, model) == found["reached"]
        if found["attained"]:
            assert found["reached"] == found["value"]
        else:
            assert 0 < abs(found["reached"] - found["value"]) * 1000 <= 1

    def counter_model(self, worlds):
        claim, model = belief(read_term(self.asked), self.reference.cases), self.model(worlds)
        true = {leaf for leaf, rule in constraints_of(claim).items() if satisfies(model, self.conditioned(rule))}
        assert not holds(claim, true)

    def conditioned(self, rule):
        if self.under != "zero":
            return rule
        certain = constraints_of(belief(read_term(self.given), self.reference.cases)).values()
        return rule._replace(antecedent=_all([rule.antecedent, *(each.consequent for each in certain)]))

    def model(self, worlds):
        """The distribution, which must be the marginal of a preferred model."""
        assert all(world["probability"] > 0 for world in worlds)
        assert sum(world["probability"] for world in worlds) == 1
        shares = [
            Constraint(
                _all([*map(read_term, world["true"]), *(("\\+", read_term(name)) for name in world["false"])]),
                "true",
                world["probability"],
                world["probability"],
            )
            for world in worlds
        ]
        assert self.reference.allows(shares, *(("true", "one") if self.under == "zero" else (self.given, self.under)))
        return {self.world(world["true"]): world["probability"] for world in worlds}

    def world(self, texts):
        """The propositions, with a value for each numeric variable that they compare."""
        true = frozenset(map(read_term, texts))
        for name, (kind, options) in self.reference.variables.items():
            if kind in ("integer", "real"):
                own = [each for each in true if each[1:2] == (name,) and not isinstance(each, str)]
                values = [{("=", name, value)} for value in telling_values(name, kind, options, own)]
                true |= next(value for value in values if holds(_all(own), value))
        return true

    def ranges(self, ranges, answer):
        if ranges:
            assert min(each["lower"] for each in ranges) == answer.lower
            assert max(each["upper"] for each in ranges) == answer.upper
            subsets = self.reference.chosen_subsets(self.given, self.under)
            for each in ranges:
                assert any({fact["number"] for fact in each["keeps"]} <= subset for subset in subsets)

    def fates(self, details):
        subsets = self.reference.chosen_subsets(self.given, self.under)
        for fact in details["kept"]:
            assert {fact["number"] in subset for subset in subsets} == {True}
        for key, expected in (("overridden", {False}), ("disputed", {True, False})):
            for loss in details[key]:
                assert {loss["fact"]["number"] in subset for subset in subsets} == expected
                assert self.under == "z" or not loss["drowned"]
                winners = [fact["priority"] for fact in loss["conflict"] if fact["kind"] == "default"]
                assert loss["by_priority"] == (min(winners, default=-inf) > loss["fact"]["priority"])
                conflict = loss["conflict"] if loss["drowned"] else [loss["fact"], *loss["conflict"]]
                self.just_enough(conflict, lambda few: not few.chosen_subsets(self.given, "one"))


def _all(formulas):
    return reduce(lambda left, right: (",", left, right), formulas, "true")
