"""Units, as headers and cells spell them. They are compared, and never converted."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_BRACKETED = re.compile(r"(.*?\S)\s*(?:\(((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\])[\s?:]*", re.DOTALL)
_FULL_WIDTH = str.maketrans("\uff08\uff09\uff3b\uff3d\u3010\u3011\uff05\uff0f", "()[][]%/")
_LONGEST_HEADER = 400
_MICRO = re.compile("[\u00b5\u03bc\u039c]|mc(?=g)|MC(?=G)")
_POWER = re.compile(r"(?<=[^\W\d_])\^?([\d²³])")


def split_header(header: str) -> tuple[str, str | None]:
    """`FIT (ug/g)` is the name `FIT` and the unit `ug/g`."""
    found = len(header) <= _LONGEST_HEADER and _BRACKETED.fullmatch(header.translate(_FULL_WIDTH))
    return (found[1], (found[2] or found[3]).strip() or None) if found else (header, None)


def is_same(declared: str, written: str, header: str) -> bool:
    """Letter case tells only m from M, as milli from mega, and not in a `header` that is all in one case."""
    caseless = header.isupper() or header.islower()
    return bool(re.fullmatch(_pattern(declared, caseless), _folded(written)))


def without(unit: str, cell: str) -> str:
    """The cell less each `unit` after a number, or a currency before one."""
    return _beside_number(unit).sub("", _folded(cell))


@lru_cache
def _beside_number(unit: str) -> re.Pattern[str]:
    pattern = _pattern(unit, caseless=False)
    return re.compile(rf"(?<=[\d+\])]) ?{pattern}(?= ?(?:$|[-+\])]|\.\.|(?i:to|and|or) ))|(?<![\w.,]){pattern} ?(?=\d)")


def _pattern(unit: str, caseless: bool) -> str:
    letters = _folded(unit).replace(" ", "")
    return " ?".join(each if each in "mM" and not caseless else f"(?i:{re.escape(each)})" for each in letters)


def _folded(text: str) -> str:
    text = _MICRO.sub("u", unicodedata.normalize("NFC", " ".join(text.split())))
    return _POWER.sub(lambda power: unicodedata.normalize("NFKC", power[1]), text)
