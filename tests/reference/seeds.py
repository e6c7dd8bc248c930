"""Hypothesis draws the seeds of generated problems, so that any failure can be replayed by `compare`."""

from hypothesis import Phase, settings
from hypothesis import strategies as st

SEEDS = st.integers(0, 2**32)


def examples(count):
    """Settings without shrinking: a smaller seed is not a smaller theory."""
    return settings(max_examples=count, phases=[Phase.explicit, Phase.generate])
