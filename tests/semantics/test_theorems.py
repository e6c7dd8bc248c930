"""The paper's Theorems 17 and 18, and how the semantics' intervals nest, as properties of the engine."""

from hypothesis import assume, given

from pdr_lp import Theory
from tests.reference import DEFAULT_SEMANTICS, holds, read_term
from tests.reference.classical import Classical
from tests.reference.compare import bounds
from tests.reference.generate import problem
from tests.reference.seeds import SEEDS, examples


def consistent_problem(seed, **options):
    generated = problem(seed, **options)
    assume(generated.reference.z_partition is not None)
    return Theory.parse(generated.text), generated


def lies_in(inner, outer):
    return bool(inner.empty) or (not outer.empty and outer.lower <= inner.lower <= inner.upper <= outer.upper)


@examples(40)
@given(SEEDS)
def test_a_logical_theory_entails_what_its_classical_counterpart_does(seed):
    """Theorem 17."""
    theory, generated = consistent_problem(seed, classical=True, max_defaults=5)
    for evidence, formula, _ in generated.questions:
        classical = Classical(generated.reference, evidence, formula)
        for under in ("z", "lex", "ce"):
            worlds = classical.preferred_worlds(evidence, under)
            for claim in (formula, f"not({formula})"):
                expected = all(holds(read_term(claim), world) for world in worlds)
                found = theory.entails(f"prob({claim}, [1, 1])", given=evidence, under=under, vacuous=True)
                assert found == expected, f"{generated.text}{claim} given {evidence} under {under}"


@examples(40)
@given(SEEDS)
def test_without_a_conflict_every_semantics_is_logical_entailment(seed):
    """Theorem 18."""
    theory, generated = consistent_problem(seed, questions=4, seek_conflict=False)
    peaceful = [asked for asked in generated.questions if generated.reference.chosen_subsets(asked.given, "one")]
    assume(peaceful)
    for evidence, query, claim in peaceful:
        answers = {
            under: (
                bounds(theory.tight(query, given=evidence, under=under)),
                theory.verdict(claim, given=evidence, under=under),
            )
            for under in ("one", *DEFAULT_SEMANTICS)
        }
        assert set(answers.values()) == {answers["one"]}, f"{generated.text}{query} and {claim} given {evidence}"


@examples(40)
@given(SEEDS)
def test_lex_lies_in_w_which_lies_in_z_and_in_ce(seed):
    theory, generated = consistent_problem(seed)
    for evidence, query, _ in generated.questions:
        answers = {under: theory.tight(query, given=evidence, under=under) for under in DEFAULT_SEMANTICS}
        for inner, outer in (("lex", "w"), ("w", "z"), ("w", "ce")):
            assert lies_in(answers[inner], answers[outer]), (
                f"{generated.text}{query} given {evidence}: {inner}, {outer}"
            )
