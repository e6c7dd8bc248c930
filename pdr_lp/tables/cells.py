"""What one cell says, and when two spellings are one name."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction

Bounds = tuple[Fraction, Fraction]

YES: Bounds = (Fraction(1), Fraction(1))
NO: Bounds = (Fraction(0), Fraction(0))

# Spreadsheets save TRUE and FALSE in the language of their user.
_YES = "yes y true t on positive pos present ✓ ✔ ja wahr waar oui vrai si sí verdadero vero sim verdadeiro"
_NO = "no n false f off negative neg absent ✗ ✘ nein falsch nee onwaar non faux falso não"
TRUTHS = dict.fromkeys(_YES.split(), YES) | dict.fromkeys(_NO.split(), NO)
UNKNOWN = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "unknown"})

LONGEST = 400
_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,3})?"
_SIGNED = re.compile(rf"[-+]?{_NUMBER}")
_AMOUNT = rf"\+?({_NUMBER})(?: ?[/r] ?(0*[1-9]\d*))? ?(%?)"
_POINT = re.compile(_AMOUNT)
_ONE_SIDED = re.compile(rf"(>=|≥|<=|≤) ?{_AMOUNT}")
_INTERVAL = re.compile(rf"(\[?) ?{_AMOUNT} ?(-|\.{{2,3}}|to|;|,) ?{_AMOUNT} ?(\]?)")
_PLAIN = str.maketrans(dict.fromkeys("\u2010\u2013\u2014\u2212", "-") | dict.fromkeys("'\"\u200b\ufeff"))


class CellError(Exception):
    """Why a cell cannot be read."""


def cell_text(value: object) -> str:
    """A Python value as the cell that says the same."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, Fraction):  # as Prolog writes it, since a numeric cell such as 120/80 is no fraction
        return str(value).replace("/", "r")
    if isinstance(value, tuple | list):
        ends = [cell_text(end) or ("inf" if place else "-inf") for place, end in enumerate(value)]
        return f"[{'; '.join(ends)}]"
    return "" if value is None else str(value)


def exact(text: str) -> str:
    """Composed and decomposed accents are one spelling."""
    return unicodedata.normalize("NFC", text.strip())


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold().split())


def loose(text: str) -> str:
    """A name without its case and spacing. The gap in 1_2 and the sign of -1 are not spacing."""
    spaced = re.sub(r"[ _]+|(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])", " ", plain(text))
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)


def number(text: str) -> Fraction | None:
    """The value of a plain decimal, with a point or a comma."""
    text = plain(text)
    return _decimal(text) if len(text) <= LONGEST and _SIGNED.fullmatch(text) else None


def bounds(cell: str) -> Bounds | None:
    """The probability that a cell gives to a proposition, or None if it says nothing."""
    text = plain(cell)
    if text in UNKNOWN:
        return None
    found = TRUTHS.get(text) or (len(text) <= LONGEST and _numeric(text))
    if not found:
        raise CellError("is not yes, no, a probability, a percentage or an interval such as [0.2, 0.4]")
    lower, upper = found
    if max(found) > 1:
        raise CellError("is above 1, so it is no probability (a percentage needs its % sign)")
    if lower > upper:
        raise CellError("has its lower bound above its upper bound")
    return None if upper - lower == 1 else found


def _numeric(text: str) -> Bounds | None:
    if match := _POINT.fullmatch(text):
        return (_amount(*match.groups()),) * 2
    if match := _ONE_SIDED.fullmatch(text):
        amount = _amount(*match.groups()[1:])
        return (amount, Fraction(1)) if match[1] in (">=", "≥") else (Fraction(0), amount)
    if match := _INTERVAL.fullmatch(text):
        opening, low, low_parts, low_percent, between, high, high_parts, high_percent, closing = match.groups()
        # In [0,0,1] either comma could be the decimal one.
        unclear = between == "," and ", " not in text and text.count(",") == 2
        if high_percent and not low_percent and 0 < _amount(low, low_parts, "") < 1:
            raise CellError("could start with a probability or a percentage: put a % sign on both ends")
        if len(opening) == len(closing) and not unclear:
            return _amount(low, low_parts, low_percent or high_percent), _amount(high, high_parts, high_percent)
    return None


def _amount(decimal: str, parts: str | None, percent: str) -> Fraction:
    return _decimal(decimal) / int(parts or 1) / (100 if percent else 1)


def _decimal(text: str) -> Fraction:
    return Fraction(text.replace(",", "."))
