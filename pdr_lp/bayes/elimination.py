"""Sums of products of tables, by variable elimination.

A plan is a binary tree of steps. Each multiplies two tables and sums out the variables that no other table holds.
Walking the tree back gives every marginal for twice the cost again (Darwiche's differential approach).

No entry exceeds 1, so what underflows on the way is lost in the rounding of any total above TINY. A smaller total
is computed again in logarithms, which also tells a tiny total from zero.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from string import ascii_letters
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pdr_lp.bayes.ordering import MAX_WORK, Scope, best_order, too_large
from pdr_lp.blas import one_thread
from pdr_lp.budget import tick
from pdr_lp.floats import BELOW_ONE

Array: TypeAlias = NDArray[np.float64]

MAX_ENTRIES = 2**26
MAX_ALIVE = 3 * 2**25  # With the copies that a step makes, this stays under 2 GB.
TINY = 1e-250
SMALL = 1e-50  # Of a total above this, even a share of 1e-200 is above TINY.
_SMALLEST = 2.0**-1022
_SMALL_STEP = 1500  # Up to here einsum wins on overhead, and from here matmul on throughput.
THREADED = 2**13  # BLAS starts no threads for less work than this.
_BAND = 340.0  # The product of two numbers above exp(-_BAND) is a normal float.
CASE = -1  # The variable that numbers independent cases. It is the innermost axis, along which einsum is fast.


class Step:
    """The product of two tables, summed down to `scope`. What is summed out occurs in both."""

    __slots__ = ("left", "right", "scope", "sizes", "subscripts", "work")

    def __init__(self, left: Scope, right: Scope, scope: Scope, sizes: dict[int, int]) -> None:
        self.left, self.right, self.scope, self.sizes = left, right, scope, sizes
        letters = dict(zip({*left, *right}, ascii_letters, strict=False))
        self.work = math.prod(map(sizes.__getitem__, letters))
        self.subscripts = None
        if self.work <= _SMALL_STEP or CASE in letters:
            spell = letters.__getitem__
            self.subscripts = f"{''.join(map(spell, left))},{''.join(map(spell, right))}->{''.join(map(spell, scope))}"

    def multiply(self, left: Array, right: Array) -> Array:
        if self.subscripts:
            product: Array = np.einsum(self.subscripts, left, right)
            return product
        tick()
        shared = [v for v in self.left if v in self.right and v in self.scope]
        summed = [v for v in self.left if v not in self.scope]
        rows = [v for v in self.left if v not in self.right]
        columns = [v for v in self.right if v not in self.left]
        left = self._grouped(left, self.left, shared, rows, summed)
        right = self._grouped(right, self.right, shared, summed, columns)
        axes = shared + rows + columns
        with one_thread() if summed and self.work > THREADED else nullcontext():
            product = left @ right if summed else left * right
        return product.reshape([self.sizes[v] for v in axes]).transpose([axes.index(v) for v in self.scope])

    def multiply_logs(self, left: Array, right: Array) -> Array:
        total = np.full([self.sizes[v] for v in self.scope], -np.inf)
        for left_shift, left_band in _bands(left):
            for right_shift, right_band in _bands(right):
                tick()
                total = np.logaddexp(total, log(self.multiply(left_band, right_band)) + (left_shift + right_shift))
        return total

    def _grouped(self, table: Array, scope: Scope, *groups: list[int]) -> Array:
        shape = [math.prod([self.sizes[v] for v in group]) for group in groups]
        return table.transpose([scope.index(v) for group in groups for v in group]).reshape(shape)


Multiply: TypeAlias = Callable[[Step, Array, Array], Array]


def log(table: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(table)


def _bounded_exp(logs: Array) -> Array:
    return np.exp(np.minimum(logs, 2 * _BAND))


def _bands(logs: Array) -> Iterator[tuple[float, Array]]:
    """Split a table of logarithms into plain tables, each with its own scale."""
    while (top := logs.max()) > -np.inf:
        inside = logs > top - _BAND
        yield top, np.exp(logs - top) * inside
        logs = np.where(inside, -np.inf, logs)


def normalised(weights: Array) -> Array:
    """Shares along the last axis, NaN where there is no weight. Only what is sure gets 1."""
    with np.errstate(invalid="ignore"):
        shares: Array = weights / weights.sum(-1, keepdims=True)
    if (whole := shares == 1).any():
        shares[whole & (np.count_nonzero(weights, -1, keepdims=True) > 1)] = BELOW_ONE
    return shares


def log_shares(logs: Array) -> Array:
    """The same from logarithms. Only what is impossible gets 0."""
    with np.errstate(invalid="ignore"):
        weights = np.exp(logs - logs.max(-1, keepdims=True))
    return normalised(np.where(logs > -np.inf, np.maximum(weights, _SMALLEST), weights))


class Plan:
    """How to multiply tables of these scopes and shapes, and sum out all but `keep`.

    A variable that is not kept must occur in two tables at least. `work` counts multiplications, and `sizes` holds
    the entries of each table: first those given, then one for each step.
    """

    def __init__(
        self, scopes: Sequence[Scope], shapes: Sequence[Scope], keep: Scope, leaves_first: bool = False
    ) -> None:
        self._states: dict[int, int] = {}
        self._holders: dict[int, set[int]] = {}
        for slot, scope in enumerate(scopes):
            for variable, states in zip(scope, shapes[slot], strict=True):
                self._states[variable] = states
                self._holders.setdefault(variable, set()).add(slot)
        for variable in keep:
            self._holders[variable].add(-1)
        self._scopes = list(scopes)
        self.sizes = [math.prod(shape) for shape in shapes]
        self.steps: list[tuple[int, int, Step]] = []
        self.work = 0
        self._unused = set(range(len(scopes)))
        for variable in best_order(scopes, self._states, keep, leaves_first):
            if variable in self._holders:
                self._join(self._holders[variable])
        self._join(self._unused)
        self._axes = [self._scopes[-1].index(variable) for variable in keep]
        del self._holders, self._unused

    def _join(self, slots: set[int]) -> None:
        left, *others = sorted(slots, key=self.sizes.__getitem__)
        for right in others:
            slot, scope = len(self._scopes), []
            for variable in dict.fromkeys(self._scopes[right] + self._scopes[left]):
                holders = self._holders[variable]
                holders.discard(left)
                holders.discard(right)
                if holders:
                    holders.add(slot)
                    scope.append(variable)
                else:
                    del self._holders[variable]
            step = Step(self._scopes[left], self._scopes[right], tuple(scope), self._states)
            self.work += step.work
            self.steps.append((left, right, step))
            self._scopes.append(step.scope)
            self.sizes.append(math.prod(map(self._states.__getitem__, scope)))
            if self.sizes[-1] > MAX_ENTRIES or self.work > MAX_WORK:
                raise too_large()
            self._unused -= {left, right}
            self._unused.add(slot)
            left = slot

    def fits(self, kept: bool = False) -> bool:
        """Whether the tables that are alive at one time fit in memory, if all are `kept` or not."""
        alive = 0
        for slot, (left, right, _) in enumerate(self.steps, len(self.steps) + 1):
            alive += self.sizes[slot]
            if alive > MAX_ALIVE:
                return False
            if not kept:
                alive -= sum(self.sizes[used] for used in (left, right) if used > len(self.steps))
        return True

    def _total(self, tables: Sequence[Array], multiply: Multiply) -> Array:
        if self.work > MAX_ALIVE and not self.fits():
            raise too_large()
        tick()
        alive = dict(enumerate(tables))
        for slot, (left, right, step) in enumerate(self.steps, len(tables)):
            alive[slot] = multiply(step, alive.pop(left), alive.pop(right))
        return alive.popitem()[1].transpose(self._axes)

    def logs(self, tables: Sequence[Array]) -> Array:
        """The logarithm of the result."""
        total = self._total(tables, Step.multiply)
        return log(total) if total.min() > TINY else self._total([*map(log, tables)], Step.multiply_logs)

    def shares(self, tables: Sequence[Array]) -> Array:
        """The result, normalised along its last axis. Where that sums to zero it is NaN."""
        total = self._total(tables, Step.multiply)
        if np.all((total.min(-1) > TINY) | (total.sum(-1) > SMALL)):
            return normalised(total)
        return log_shares(self._total([*map(log, tables)], Step.multiply_logs))

    def marginals(self, tables: Sequence[Array], wanted: dict[int, int]) -> dict[int, Array] | None:
        """The marginal of each wanted variable, which is mapped to a slot that holds it. None if the total is zero."""
        values = self._upward(tables, Step.multiply)
        if values[-1] > SMALL:
            return {v: normalised(part) for v, part in self._marginals(values, wanted, Step.multiply, 1.0)}
        del values
        values = self._upward([*map(log, tables)], Step.multiply_logs)
        if values[-1] == -np.inf:
            return None
        return {v: log_shares(part) for v, part in self._marginals(values, wanted, Step.multiply_logs, 0.0)}

    def share_gradients(self, tables: Sequence[Array], slots: Sequence[int]) -> tuple[Array, dict[int, Array]] | None:
        """The two shares of the one variable that is kept, and the gradient of the first for the tables in `slots`.

        None if the total is zero.
        """
        if not self.fits(kept=True):
            raise too_large()
        values = self._upward(tables, Step.multiply)
        if (total := values[-1].sum()) > SMALL:
            true, false = shares = values[-1] / total
            return shares, self._downward(values, slots, Step.multiply, np.array([false, -true]) / total)
        values = self._upward([*map(log, tables)], Step.multiply_logs)
        if (total := np.logaddexp(*values[-1])) == -np.inf:
            return None
        true, false = logs = values[-1] - total
        gains, losses = (
            self._downward(values.copy(), slots, Step.multiply_logs, np.array(seed) - total)
            for seed in ([false, -np.inf], [-np.inf, true])
        )
        return np.exp(logs), {slot: _bounded_exp(gains[slot]) - _bounded_exp(losses[slot]) for slot in slots}

    def _upward(self, tables: Sequence[Array], multiply: Multiply) -> list[Array]:
        values = list(tables)
        for left, right, step in self.steps:
            values.append(multiply(step, values[left], values[right]))
        return values

    def _marginals(
        self, values: list[Array], wanted: dict[int, int], multiply: Multiply, one: float
    ) -> Iterator[tuple[int, Array]]:
        outside = self._downward(values, wanted.values(), multiply, np.array(one))
        for variable, slot in wanted.items():
            scope = self._scopes[slot]
            yield variable, multiply(Step(scope, scope, (variable,), self._states), outside[slot], values[slot])

    def _downward(self, values: list[Array], slots: Iterable[int], multiply: Multiply, seed: Array) -> dict[int, Array]:
        """For each slot, the product of `seed` and all other tables, summed down to its scope. Consumes `values`."""
        needed = set(slots)
        outside = {len(values) - 1: seed} if needed else {}
        for slot, (left, right, _) in enumerate(self.steps, len(self.steps) + 1):
            if left in needed or right in needed:
                needed.add(slot)
        for left, right, step in reversed(self.steps):
            values.pop()
            if len(values) in needed:
                around = outside.pop(len(values))
                for this, other in ((left, right), (right, left)):
                    if this in needed:
                        back = Step(step.scope, self._scopes[other], self._scopes[this], self._states)
                        outside[this] = multiply(back, around, values[other])
        return outside
