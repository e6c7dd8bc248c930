"""Bounds as people read them, for Python and for Prolog."""

from __future__ import annotations

from decimal import MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction

from pdr_lp.floats import float_allowance

_DIGITS = 6
_OUTWARD = {
    "lower": Context(_DIGITS, ROUND_FLOOR, MIN_EMIN),
    "upper": Context(_DIGITS, ROUND_CEILING, MIN_EMIN),
}


def bound_text(side: str, bound: Fraction | float) -> str:
    """Six significant digits. An exact bound moves outward, so it is still entailed, and a float to the nearest."""
    if isinstance(bound, float):
        return f"{bound:.{_DIGITS}g}"
    context = _OUTWARD[side]
    rounded = context.normalize(context.divide(bound.numerator, bound.denominator))
    if rounded.adjusted() >= -_DIGITS:
        return f"{rounded:f}"
    mantissa, exponent = f"{rounded:e}".split("e")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}e{exponent}"


def bound_texts(lower: Fraction | float, upper: Fraction | float) -> tuple[str, str]:
    """The ends of an interval move outward also if they are floats, though not for the error of floats alone."""
    if isinstance(lower, float) and lower != upper:
        low, high = Fraction(lower), Fraction(upper)
        low, high = low + float_allowance(low), high - float_allowance(high)
        if low < high:
            lower, upper = float(bound_text("lower", low)), float(bound_text("upper", high))
    return bound_text("lower", lower), bound_text("upper", upper)
