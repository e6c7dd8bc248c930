"""The text that a reader works on, and places in it."""

from __future__ import annotations

import os
import unicodedata
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import TypeAlias

from pdr_lp.errors import InputError, LimitExceeded
from pdr_lp.text import read_text

Path: TypeAlias = str | os.PathLike[str]

MAX_NESTING = 1_000
MAX_PARTS = 2_000_000  # elements or statements in one file

_UNFINISHED = {"": "the end of the file", '"': "a quote that is not closed", "/*": "a comment that is not closed"}


class UnknownFormat(InputError):
    """A reader's finding that a file is of another kind altogether. The caller says which kinds are read."""


class Source:
    """A name is the same however its accents were typed. Places are kept as offsets until a line is needed."""

    def __init__(self, text: str, file: str | None = None) -> None:
        self.text = unicodedata.normalize("NFC", text)
        self.file = file

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> Source:
        return cls(read_text(path, encoding), os.fspath(path))

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.text.split("\n")], initial=0))

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def error(self, cause: str, offset: int, hint: str | None = None) -> InputError:
        return InputError(cause, self.file, self.line(offset), hint=hint)

    def too_large(self, parts: int, line: int) -> LimitExceeded:
        excess = f"{MAX_PARTS:,} elements" if parts > MAX_PARTS else f"{MAX_NESTING:,} levels of nesting"
        return LimitExceeded(f"the file has more than {excess}", self.file, line)

    def unexpected(self, wanted: str, token: str, offset: int, hint: str | None = None) -> InputError:
        """`token` is empty at the end of the file, and is only the opening mark of what is never closed."""
        found = _UNFINISHED.get(token, repr(token[:40]))
        return self.error(f"expected {wanted}, but found {found}", offset if token else len(self.text.rstrip()), hint)
