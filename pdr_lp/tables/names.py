"""Finding a thing by its name, however a table spells that."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Generic, TypeVar

from pdr_lp.tables import cells

T = TypeVar("T")
_LISTED = 8


class Names(Generic[T]):
    """Finds things by their exact name, and failing that by ever looser spellings of it."""

    def __init__(self, named: Sequence[tuple[str, T]], *spellings: Callable[[str], object]) -> None:
        self._indexes = [(spelling, defaultdict[object, list[T]](list)) for spelling in (cells.exact, *spellings)]
        for spelling, index in self._indexes:
            for name, thing in named:
                if (key := spelling(name)) not in (None, "") and thing not in index[key]:
                    index[key].append(thing)

    def find(self, name: str) -> list[T]:
        return next((found for spelling, index in self._indexes if (found := index.get(spelling(name)))), [])

    def nearest(self, name: str) -> T | None:
        """The thing whose loosest spelling is most like that of `name`, if any is."""
        spelling, index = self._indexes[-1]
        near = get_close_matches(str(spelling(name))[:100], [key for key in index if isinstance(key, str)], 1, 0.8)
        return index[near[0]][0] if near else None


def listed(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:_LISTED]) + (f" and {len(every) - _LISTED} more" if len(every) > _LISTED else "")
