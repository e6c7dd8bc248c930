"""What rounding may have done to a probability that was computed in floats."""

from __future__ import annotations

from fractions import Fraction

RELATIVE_ERROR = Fraction(1, 10**9)
BELOW_ONE = 1 - 2.0**-53
"""The float for whatever is nearer to 1 than this, but not sure. So 0 and 1 are never the result of rounding."""


def allowance(probability: Fraction) -> Fraction:
    """How far a result may lie from this probability and still stand for it. A rare event keeps its digits."""
    return RELATIVE_ERROR * max(Fraction(0), min(probability, 1 - probability))


def float_allowance(probability: Fraction) -> Fraction:
    """The same, where only the float is known and not its complement: near 1 the floats are too far apart for that."""
    return allowance(probability) + (probability / 2**52 if probability < 1 else 0)
