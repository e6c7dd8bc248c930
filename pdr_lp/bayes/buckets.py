"""Bucket elimination for small questions, where making a plan would cost more than following it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce
from itertools import chain
from string import ascii_letters

import numpy as np

from pdr_lp.bayes.elimination import SMALL, Array
from pdr_lp.bayes.ordering import Scope
from pdr_lp.budget import tick
from pdr_lp.floats import BELOW_ONE

_LETTERS = sorted(ascii_letters)
_MAX_BUCKET = 2048  # Entries of the product that one einsum call walks through.


def bucket_share(scopes: Sequence[Scope], tables: Sequence[Array], output: int) -> float | None:
    """The probability of the output's first state, or None if the question needs a plan.

    The tables come nearest to the output first, so variables are summed out from the far end, one call for each.
    """
    if len(scopes) >= len(_LETTERS):
        return None
    tick()
    states = dict(zip(chain(*scopes), chain(*[table.shape for table in tables]), strict=True))
    letters = dict(zip({output: 2} | states, _LETTERS, strict=False))
    sizes = {letter: states[variable] for variable, letter in letters.items()}
    buckets: dict[str, tuple[list[str], list[Array]]] = {letter: ([], []) for letter in sizes}

    def drop(subscript: str, table: Array) -> None:
        subscripts, operands = buckets[max(subscript or "A")]
        subscripts.append(subscript)
        operands.append(table)

    for scope, table in zip(scopes, tables, strict=True):
        drop("".join([letters[variable] for variable in scope]), table)
    while len(buckets) > 1:
        letter, (subscripts, operands) = buckets.popitem()
        axes = "".join(dict.fromkeys("".join(subscripts)))
        if math.prod(map(sizes.__getitem__, axes)) > _MAX_BUCKET:
            return None
        rest = axes.replace(letter, "")
        drop(rest, np.einsum(f"{','.join(subscripts)}->{rest}", *operands))
    true, false = reduce(np.multiply, buckets["A"][1]).tolist()
    return float(min(true / (true + false), BELOW_ONE if false else 1)) if true + false > SMALL else None
