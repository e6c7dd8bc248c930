"""The engine agrees with the brute-force reading of the definitions. Longer runs: tests/reference/compare.py."""

from hypothesis import given

from pdr_lp import Theory, _prolog
from tests.places import ROOT
from tests.reference.compare import bounds, disagreement
from tests.reference.generate import linked, problem
from tests.reference.seeds import SEEDS, examples


@examples(100)
@given(SEEDS)
def test_partitions_intervals_and_verdicts_follow_the_definitions(seed):
    report = disagreement(seed)
    assert report is None, report


def test_priorities_lead_through_a_part_that_the_query_does_not_touch():
    theory = Theory.load(ROOT / "tests" / "faults" / "linked_parts.pl")
    [asked] = theory.queries
    answer = theory.tight(asked.query, asked.given, "ce")
    assert (answer.lower, answer.upper) == (0, 0)


def test_generated_theories_reach_the_search_through_linked_parts():
    Theory.parse("")
    prolog, taken_in = _prolog.janus().query_once, "pdr_ce_search:completion(_, _, _, _)"
    prolog(f"wrap_predicate({taken_in}, counted, _Wrapped, (flag(linked, _N, _N + 1), _Wrapped))")
    try:
        assert [disagreement(seed, family=linked, questions=2) for seed in range(3)] == [None] * 3
    finally:
        prolog(f"unwrap_predicate({taken_in}, counted)")
    assert prolog("flag(linked, Count, 0)")["Count"] > 0


@examples(15)
@given(SEEDS)
def test_marginals_are_the_answers_for_each_proposition(seed):
    text, reference, questions = problem(seed, questions=2, max_defaults=4)
    theory, under = Theory.parse(text), "one" if reference.z_partition is None else "ce"
    for evidence, _, _ in questions:
        for name, answer in theory.marginals(evidence, under).items():
            assert bounds(answer) == reference.tight(name, evidence, under)
