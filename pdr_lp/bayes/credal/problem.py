"""A question to an interval network, as a sum of products whose factors may vary row by row."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.elimination import Array, Plan
from pdr_lp.bayes.network import Network
from pdr_lp.bayes.ordering import Scope
from pdr_lp.bayes.row_sets import RowSets

MOST_DEPTH = 300.0  # The product of two numbers above exp(-MOST_DEPTH) is a normal float.

Region: TypeAlias = dict[int, RowSets]
"""Some of the networks: the rows that are left to each table that varies, by its position among the factors."""

Listing: TypeAlias = Callable[[int], "Problem"]
"""Makes a problem, in which rows with up to so many vertices have them listed."""


class Factor(NamedTuple):
    """With `has_head`, each row is a distribution of the scope's last variable. Otherwise each entry is a row."""

    scope: Scope
    centre: Array
    has_head: bool
    rows: RowSets | None = None


class Problem:
    """The product of the factors, summed down to `keep`. To be bounded, that is one output: the query, true or not."""

    def __init__(self, network: Network, parts: Sequence[Factor], keep: Scope) -> None:
        self.network, self.factors, self.keep = network, parts, keep
        self.scopes = [factor.scope for factor in parts]
        self.centres = [factor.centre for factor in parts]
        self.region: Region = {slot: factor.rows for slot, factor in enumerate(parts) if factor.rows}
        self.sizes = {v: size for scope, centre, *_ in parts for v, size in zip(scope, centre.shape, strict=True)}

    @cached_property
    def plan(self) -> Plan:
        return self.network.plan(self.scopes, self.centres, self.keep, leaves_first=True)

    @cached_property
    def depths(self) -> list[float]:
        """For each factor, minus the logarithm of the least positive value that an entry of a vertex can take."""
        tables = [self.region[slot].vertices if slot in self.region else t for slot, t in enumerate(self.centres)]
        depths = [-math.log(table.min(where=table > 0, initial=1)) for table in tables]
        for slot, rows in self.region.items():
            depths[slot] = max([depths[slot], *[math.log(p.whole) for hull, _ in rows.unlisted for p in hull.parts]])
        return depths

    @cached_property
    def rounding(self) -> float:
        """More than floats can err by in the logarithm of the odds. No step subtracts, so errors just add up."""
        return 2**-50 * (sum(self.sizes.values()) + len(self.factors) + sum(self.depths))


def listing(circuit: Circuit, members: list[int], varying: Collection[int], keep: Scope) -> Listing:
    """For the tables of `members`, cut down to the evidence. Only those `varying` may leave their centres."""

    @cache
    def problem(most: int) -> Problem:
        factors = []
        for variable, scope, centre in zip(members, *circuit.factors(members), strict=True):
            rows, state = None, circuit.fixed.get(variable)
            if variable in varying:
                rows = circuit.rows[variable].cut(circuit.index(circuit.scopes[variable][:-1]), state, most)
                rows = rows if rows.unlisted or rows.counts.max() > 1 else None
            factors.append(Factor(scope, np.asarray(centre), state is None, rows))
        return Problem(circuit.network, factors, keep)

    return problem


def log_combinations(rows: Iterable[RowSets]) -> float:
    return sum(each.log_combinations for each in rows)


def log_odds(logs: Array) -> Array:
    """From the logarithms of the masses for and against, on the last axis. NaN where there are none."""
    with np.errstate(invalid="ignore"):
        return logs[..., 0] - logs[..., 1]
