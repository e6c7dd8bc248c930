"""Whether a distribution that misses 1 was rounded or mistyped."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal

NEGLIGIBLE = 2e-6  # What single precision, written to six digits, leaves of a total.
_MOST = 0.01 + 1e-12  # Three times 0.33 passes.
_FEWEST_DIGITS = 2  # 0.9 beside 0.05 stands for 0.90.


def is_rounded(numbers: Sequence[float]) -> bool:
    """Whether some distribution rounds to these, with one number of decimals or of significant digits for them all."""
    miss = abs(math.fsum(numbers) - 1)
    if not miss <= _MOST:
        return False
    written = [Decimal(repr(number)).normalize() for number in numbers if number]
    significant = max(_FEWEST_DIGITS, *[len(number.as_tuple().digits) for number in written])
    decimals = max(_FEWEST_DIGITS, *[-int(number.as_tuple().exponent) for number in written])
    by_decimals = len(numbers) * 10.0**-decimals
    by_digits = sum(10.0 ** (min(number.adjusted(), -1) + 1 - significant) for number in written)
    return miss < max(by_decimals, by_digits) / 2 * (1 - 1e-6)  # Not every number can have been a tie.
