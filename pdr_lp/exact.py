"""Exact numbers of any length.

Python refuses to turn an integer of over 4,300 digits into decimal text, and janus passes a `Fraction` as such text.
That limit belongs to the host program, so it is left alone.
"""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

# A host may lower the limit to 640 digits. `base/bridge.pl` has the same number.
_SHORT_BITS = 2000
# A number that is not a plain decimal of at most 15 characters. Prolog lets blanks group digits.
_ODD_NUMBER = re.compile(r"\d(?<!\w\d)[0-9.]{0,14}+(?:[\w'.]|\s+\d)")


class LongFraction(Fraction):
    """A `Fraction` that can always be printed, and so can cross to Prolog."""

    __slots__ = ()

    def __str__(self) -> str:
        top, bottom = Decimal(self.numerator), Decimal(self.denominator)
        return str(top) if bottom == 1 else f"{top}/{bottom}"

    def __repr__(self) -> str:
        return f"Fraction({Decimal(self.numerator)}, {Decimal(self.denominator)})"

    def __format__(self, specification: str) -> str:
        return super().__format__(specification) if specification else str(self)


def printable(number: Fraction | int) -> Fraction:
    """`number` as a plain `Fraction` if it is short, and otherwise as a `LongFraction`."""
    bits = max(number.numerator.bit_length(), number.denominator.bit_length())
    return (Fraction if bits <= _SHORT_BITS else LongFraction)(number)


def floats_suffice(text: str) -> bool:
    """Whether each number in the Prolog `text` is surely the only short decimal that rounds to its float."""
    return not _ODD_NUMBER.search(text)
