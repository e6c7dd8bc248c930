"""The value or range that a numeric cell gives, exactly as written."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from pdr_lp.tables.cells import LONGEST, CellError

BELOW, ABOVE = 0, 1


class Cut(NamedTuple):
    """The place on the number line just BELOW or just ABOVE a value. Cuts sort from left to right."""

    value: Fraction | float
    side: int


START, END = Cut(-math.inf, ABOVE), Cut(math.inf, BELOW)


class Range(NamedTuple):
    """The values between two cuts. It is empty unless `low < high`."""

    low: Cut
    high: Cut

    @classmethod
    def of(cls, value: Fraction) -> Range:
        return cls(Cut(value, BELOW), Cut(value, ABOVE))

    def within(self, other: Range) -> Range:
        return Range(max(self.low, other.low), min(self.high, other.high))


class Marks(NamedTuple):
    """What the mark in `1,234` or `1.234` may be in one table. All other numbers can be read in only one way."""

    decimal: str = ".,"
    thousands: str = ","


_NUMBER = r"(-?\d+r[1-9]\d*|[-+]?(?:\d{1,3}(?:[., ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,3})?)"
_VALUE = re.compile(rf"=? ?{_NUMBER}")
_BETWEEN = re.compile(rf"([\[(]?) ?{_NUMBER} ?(-|\.{{2,3}}|to|;|,) ?(<?) ?{_NUMBER} ?([\])]?)")
_ONE_SIDED = [
    (re.compile(f"(?:{before}) ?{_NUMBER}|{_NUMBER} ?(?:{after})"), is_low, side)
    for before, after, is_low, side in (
        (">=|=>|≥|at least", r"\+|(?:and|or) (?:over|above|more|older)", True, BELOW),
        (">|over|above|more than|greater than", "(?!)", True, ABOVE),
        ("<=|=<|≤|at most|up to", "(?:and|or) (?:under|below|less|younger)", False, ABOVE),
        ("<|under|below|less than", "(?!)", False, BELOW),
    )
]
_UNBOUNDED = re.compile(r"^[\[(]-inf[,;] ?(.+)([\])])$|^([\[(])(.+)[,;] ?inf[\])]$")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")
_DECIMAL = re.compile(r"[-+]?\d*([.,]?)\d*(?:e[-+]?\d+)?")
# Not NFKC, which would turn 10² into 102.
_PLAIN = str.maketrans(dict.fromkeys("\u2010\u2013\u2014\u2212", "-") | {"\u2019": "'", "\u200b": "", "\ufeff": ""})


def plain(cell: str) -> str:
    """Spreadsheets mark text with a quote in front. One at the end alone means feet or inches."""
    text = " ".join(cell.translate(_PLAIN).split())
    return text[1:].removesuffix(text[0]) if text.startswith(("'", '"')) else text


def values(text: str, marks: Marks) -> list[Fraction]:
    """What the `plain` text may mean, if it is one number."""
    found = len(text) <= LONGEST and _VALUE.fullmatch(text.lower())
    return _meanings(found[1], marks) if found else []


def ranges(text: str, marks: Marks) -> list[Range]:
    """What the `plain` text may mean, if it is a range such as `<4`, `65+`, `40-49` or `(40, 50]`."""
    if len(text) > LONGEST:
        return []
    text = _UNBOUNDED.sub(_one_sided, text.lower())
    for pattern, is_low, side in _ONE_SIDED:
        if found := pattern.fullmatch(text):
            cuts = [Cut(value, side) for value in _meanings(found[1] or found[2], marks)]
            return [Range(cut, END) if is_low else Range(START, cut) for cut in cuts]
    if not (found := _BETWEEN.fullmatch(text)):
        return []
    opening, low, between, below, high, closing = found.groups()
    if len(opening) != len(closing) or (between == "," and not (opening and (", " in text or text.count(",") == 1))):
        return []
    low_side, high_side = ABOVE if opening == "(" else BELOW, BELOW if below or closing == ")" else ABOVE
    pairs = [(one, other) for one in _meanings(low, marks) for other in _meanings(high, marks)]
    if pairs and all(one > other for one, other in pairs):
        raise CellError("has its lower end above its upper end")
    return [Range(Cut(one, low_side), Cut(other, high_side)) for one, other in pairs]


def marks_of(cells: Iterable[str], separator: str) -> Marks:
    """The marks of a table, from those of its numeric `cells` that show which is the decimal one."""
    plainly = (cell for cell in map(plain, cells) if len(cell) > 1 and not _AMBIGUOUS.fullmatch(cell))
    seen = {found[1] for cell in plainly if (found := _DECIMAL.fullmatch(cell))} - {""}
    if seen == {"."}:
        return Marks(".", ",")
    if seen == {","}:
        return Marks("," if separator == ";" else ".,", ".")
    return Marks(".,", ".,") if separator == ";" else Marks()


def written(value: Fraction | float) -> str:
    """A number from a cell or a theory, as exact text in the language of theories."""
    top, bottom = value.as_integer_ratio()
    places = next((places for places in range(16) if 10**places % bottom == 0), None)
    if places is None:
        return f"{top}r{bottom}"
    whole, part = divmod(abs(top) * 10**places // bottom, 10**places)
    return f"{'-' * (top < 0)}{whole}" + f".{part:0{places}}" * (places > 0)


def _one_sided(found: re.Match[str]) -> str:
    """`(65, inf]`, as pandas writes a bin, is `>65`."""
    return {"]": "<=", ")": "<", "[": ">=", "(": ">"}[found[2] or found[3]] + (found[1] or found[4])


def _meanings(number: str, marks: Marks) -> list[Fraction]:
    if found := _AMBIGUOUS.fullmatch(number):
        forms = [number.replace(",", ".")] * (found[1] in marks.decimal)
        forms += [number.replace(found[1], "")] * (found[1] in marks.thousands)
    elif "r" in number or _DECIMAL.fullmatch(number):
        forms = [number.replace(",", ".").replace("r", "/")]
    elif found := _GROUPED.fullmatch(number):
        forms = [found[1].replace(found[2], "") + (found[3] or "").replace(",", ".")]
    else:
        forms = []
    return [Fraction(form) for form in forms]
