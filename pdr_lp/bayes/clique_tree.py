"""A light network, compiled once, so that a question about observed values needs no plan of its own.

The tree's cliques are as large as one numpy call handles for free. Each holds the distribution of its own variables
given its separator, the variables that it shares with its parent. So a clique with no evidence below it has nothing to
tell its parent, and a question touches only the paths from its variables to the root.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pdr_lp.bayes.elimination import SMALL, THREADED, Array
from pdr_lp.bayes.ordering import Scope, aligned
from pdr_lp.budget import tick
from pdr_lp.floats import BELOW_ONE
from pdr_lp.triangulation import Graph, greedy_order

_MOST_VARIABLES = 300
_MOST_WORK = 30_000
_MOST_INDEXED = 200_000  # Past this, a plan for the few tables that bear on a question is quicker.
_MERGED = 512
_LEAST = 5e-324


class _Clique:
    """`table` has a row for each case of `separator`, and a column for each of `own`.

    `rows_in_parent` has, for each entry of the parent's table, the row that it agrees with.
    """

    table: Array
    rows_in_parent: NDArray[np.intp]
    ones: Array

    def __init__(self, own: list[int], separator: Iterable[int], sizes: Sequence[int]) -> None:
        self.own, self.separator = own, list(separator)
        self.rows, self.columns = (math.prod([sizes[v] for v in part]) for part in (self.separator, own))
        self.children: list[_Clique] = []
        self.parent = -1

    def adopt(self, children: list[_Clique]) -> None:
        """Merges with those that leave this clique small, or cost no more inside it than outside."""
        for child in sorted(children, key=lambda child: child.columns):
            size = self.rows * self.columns
            if size * child.columns <= max(_MERGED, size + child.rows * child.columns):
                self.own += child.own
                self.columns *= child.columns
                self.children += child.children
            else:
                self.children.append(child)


def _cliques(order: Graph, sizes: Sequence[int]) -> list[_Clique]:
    """Children come before their parents."""
    turn = {variable: index for index, variable in enumerate(order)}
    waiting: dict[int | None, list[_Clique]] = {}
    for variable, neighbours in order.items():
        clique = _Clique([variable], neighbours, sizes)
        clique.adopt(waiting.pop(variable, []))
        waiting.setdefault(min(neighbours, key=turn.__getitem__, default=None), []).append(clique)
    cliques = [_Clique([], [], sizes)]
    cliques[0].adopt(waiting[None])
    for clique in cliques:
        cliques += clique.children
    cliques.reverse()
    for number, clique in enumerate(cliques):
        for part in (clique.own, clique.separator):
            part.sort(key=turn.__getitem__, reverse=True)
        for child in clique.children:
            child.parent = number
    return cliques


def clique_tree(scopes: Sequence[Scope], tables: Sequence[Array]) -> CliqueTree | None:
    """None if the network is not light. Variable v has the table `tables[v]`, and is the last of its scope."""
    sizes = [table.shape[-1] for table in tables]
    if len(sizes) > _MOST_VARIABLES or 1 in sizes:
        return None
    if not (order := greedy_order(scopes, dict(enumerate(sizes)), _MOST_WORK)[1]):
        return None
    cliques = _cliques(order, sizes)
    entries = [(clique.rows * clique.columns, 1 + len(clique.children)) for clique in cliques]
    if max(entries)[0] > THREADED or sum(size * copies for size, copies in entries) > _MOST_INDEXED:
        return None
    return CliqueTree(cliques, scopes, tables)


class CliqueTree:
    """Evidence is a list of literals. A method gives None where the evidence is too rare for floats, or impossible."""

    def __init__(self, cliques: list[_Clique], scopes: Sequence[Scope], tables: Sequence[Array]) -> None:
        self._cliques, self._sizes = cliques, [table.shape[-1] for table in tables]
        self._atoms = [(variable, state) for variable, size in enumerate(self._sizes) for state in range(size)]
        self._home = {variable: number for number, clique in enumerate(cliques) for variable in clique.own}
        self._masks: dict[int, tuple[int, Array]] = {}
        held: list[list[tuple[Sequence[int], Array]]] = [[] for _ in cliques]
        for scope, table in zip(scopes, tables, strict=True):
            held[min([self._home[variable] for variable in scope])].append((scope, table))
        for clique, factors in zip(cliques, held, strict=True):
            message = self._fill(clique, factors)
            held[clique.parent].append((clique.separator, message.reshape([self._sizes[v] for v in clique.separator])))

    def _fill(self, clique: _Clique, factors: list[tuple[Sequence[int], Array]]) -> Array:
        """Gives the clique its arrays, and returns the totals that its rows were divided by."""
        axes = clique.separator + clique.own
        product: Array = np.ones(())
        for scope, table in sorted(factors, key=lambda factor: factor[1].size):
            product = product * aligned(table, scope, axes)
        product = product.reshape(clique.rows, clique.columns)
        clique.ones = np.ones(clique.columns)
        totals: Array = np.einsum("ij->i", product)
        clique.table = product / np.maximum(totals, _LEAST)[:, None]
        for child in clique.children:
            rows = np.empty([self._sizes[v] for v in axes], np.intp)
            rows[...] = np.arange(child.rows).reshape([self._sizes[v] if v in child.separator else 1 for v in axes])
            child.rows_in_parent = rows.reshape(product.shape)
        return totals

    def _states(self, variable: int) -> NDArray[np.intp]:
        """The variable's state in each column of its clique."""
        clique = self._cliques[self._home[variable]]
        stride = math.prod([self._sizes[v] for v in clique.own[clique.own.index(variable) + 1 :]])
        states: NDArray[np.intp] = np.arange(clique.columns) // stride % self._sizes[variable]
        return states

    def _mask(self, literal: int) -> tuple[int, Array]:
        """A literal's clique, and 1 for each column where it holds."""
        if literal not in self._masks:
            variable, state = self._atoms[abs(literal) - 1]
            self._masks[literal] = self._home[variable], ((self._states(variable) == state) == (literal > 0)) * 1.0
        return self._masks[literal]

    def _upward(self, evidence: Sequence[int]) -> tuple[dict[int, Array], dict[int, Array], float]:
        """For each clique with evidence below it: its table times the chance of that, and the sums of those rows."""
        tick()
        cliques, sums = self._cliques, {}
        weighted: dict[int, Array] = {}
        for literal in evidence:
            number, mask = self._mask(literal)
            weighted[number] = weighted.get(number, cliques[number].table) * mask
        for number, clique in enumerate(cliques):
            if number in weighted:
                sums[number] = weighted[number].dot(clique.ones)
                if (parent := clique.parent) >= 0:
                    weighted[parent] = weighted.get(parent, cliques[parent].table) * sums[number][clique.rows_in_parent]
        return weighted, sums, sums[len(cliques) - 1].item() if sums else 1.0

    def _columns(self, evidence: Sequence[int], wanted: Sequence[int], last: int = -1) -> list[Array] | None:
        """The joint probability of the evidence and each column, for cliques that come after their parents."""
        weighted, sums, total = self._upward(evidence)
        if total <= SMALL:
            return None
        joint: dict[int, Array] = {}
        columns = []
        for number in wanted:
            clique = self._cliques[number]
            table = weighted.get(number, clique.table)
            if clique.parent < 0:
                joint[number] = table
                columns.append(table[0])
                continue
            rows = np.bincount(clique.rows_in_parent.ravel(), joint[clique.parent].ravel(), clique.rows)
            if number in sums:
                rows /= np.maximum(sums[number], _LEAST)
            if last in (-1, number):
                columns.append(rows.dot(table))
            if clique.children and number != last:
                joint[number] = table * rows[:, None]
        return columns

    def total(self, evidence: Sequence[int]) -> float | None:
        total = self._upward(evidence)[2]
        return total if total > SMALL else None

    def share(self, literal: int, evidence: Sequence[int]) -> float | None:
        """The posterior of a literal."""
        (home, holds), (_, fails) = self._mask(literal), self._mask(-literal)
        path = [home]
        while (parent := self._cliques[path[-1]].parent) >= 0:
            path.append(parent)
        if (columns := self._columns(evidence, path[::-1], home)) is None:
            return None
        true, false = float(columns[-1].dot(holds)), float(columns[-1].dot(fails))
        return min(true / (true + false), BELOW_ONE if false else 1.0)

    def shares(self, evidence: Sequence[int]) -> Array | None:
        """The posterior of every atom."""
        if (columns := self._columns(evidence, range(len(self._cliques) - 1, -1, -1))) is None:
            return None
        positions, atoms, variables = self._atom_index
        weights = np.bincount(atoms, np.concatenate(columns)[positions])
        shares: Array = weights / np.bincount(variables, weights)[variables]
        return np.where(np.bincount(variables, weights > 0)[variables] > 1, np.minimum(shares, BELOW_ONE), shares)

    @cached_property
    def _atom_index(self) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
        """Each column of all cliques, once for each atom that holds in it; those atoms; and each atom's variable."""
        first, start = np.cumsum([0, *self._sizes]), 0
        positions, atoms = [], []
        for clique in reversed(self._cliques):
            positions += [np.arange(start, start + clique.columns)] * len(clique.own)
            atoms += [first[variable] + self._states(variable) for variable in clique.own]
            start += clique.columns
        return np.concatenate(positions), np.concatenate(atoms), np.repeat(np.arange(len(self._sizes)), self._sizes)
