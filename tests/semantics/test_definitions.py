"""The engine agrees with the brute-force reading of the definitions. Longer runs: tests/reference/compare.py."""

from hypothesis import given

from tests.reference.compare import disagreement
from tests.reference.seeds import SEEDS, examples


@examples(100)
@given(SEEDS)
def test_partitions_intervals_and_verdicts_follow_the_definitions(seed):
    report = disagreement(seed)
    assert report is None, report
