"""Programs whose constraints overlap like a tree.

Group the atoms into cliques that form a junction tree. Masses on the states of each clique come from one
distribution over all worlds exactly when neighbouring cliques agree on what they share. So the program needs
one column for each state of each clique, and no pricing (Andersen and Hooker).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import lcm

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pdr_lp.budget import tick
from pdr_lp.solver.logic.circuit import FALSE, TRUE, Circuit
from pdr_lp.solver.lp.pool import FEW_ATOMS, Pool
from pdr_lp.solver.lp.program import Model, Outcome, Program, Refutation, Solution
from pdr_lp.solver.lp.refinement import Vector, solve_sparse
from pdr_lp.triangulation import greedy_order

_MOST_ENTRIES = 1 << 60  # Hard literals may rule out nearly all of them.
_WIDEST_FORMULA = 8
# Past this many states or coefficients for each row, generating columns does better.
_STATES_A_ROW = 40
_TERMS_A_ROW = 150


@dataclass
class _Clique:
    """Bit k of a state is the value of atom k from the end. State i has column `first` + i."""

    atoms: list[int]
    parent: _Clique | None
    states: NDArray[np.intp]
    first: int

    def shared(self, other: _Clique) -> list[int]:
        """For each state, its values on the atoms that `other` has too, as one number."""
        keys = np.zeros_like(self.states)
        for index, atom in enumerate(self.atoms):
            if atom in other.atoms:
                keys = keys * 2 + (self.states >> (len(self.atoms) - 1 - index) & 1)
        return list(keys.tolist())


def solve_on_tree(program: Program, costs: Sequence[int]) -> list[Outcome] | None:
    """The outcome with each of `costs`, from one block-diagonal program.

    None if the cliques would be too large, or floating point cannot settle the program.
    """
    narrow = _Narrowed(program, costs)
    tree = _Tree(narrow, 2000 + _STATES_A_ROW * len(program.rows))
    if not tree.cliques or sum(map(len, tree.columns.values())) > 5000 + _TERMS_A_ROW * len(program.rows):
        return None
    tick(f"solving a linear program of {len(program.rows)} rows on a junction tree")
    # After the states come the shortfall, which only a check of satisfiability has, and each row's slack.
    shortfall, width = tree.size, tree.size + 1 + len(program.rows)
    block: list[Vector] = []
    for slack, row in enumerate(program.rows, shortfall + 1):
        total = row.gain + row.loss
        terms = dict.fromkeys(tree.columns[narrow.literal(row.yes)] if row.gain else (), fmpq(row.gain, total))
        terms |= dict.fromkeys(tree.columns[narrow.literal(row.no)] if row.loss else (), fmpq(-row.loss, total))
        terms[slack] = fmpq(-1)
        if row.open and FALSE in costs:
            terms[shortfall] = fmpq(1)
        block.append(terms)
    block += tree.agreements()
    costly = [[shortfall] if cost == FALSE else tree.columns[narrow.literal(cost)] for cost in costs]
    stack = range(len(costs))
    optimum = solve_sparse(
        [{k * width + column: term for column, term in terms.items()} for k in stack for terms in block],
        {k * len(block) + index: fmpq(1) for k in stack for index, row in enumerate(program.rows) if row.open},
        {k * width + column: fmpq(1) for k in stack for column in costly[k]},
        width * len(costs),
    )
    if optimum is None:
        return None
    primal, dual = optimum
    outcomes: list[Outcome] = []
    for k in stack:
        masses = [primal.get(k * width + column, fmpq(0)) for column in range(shortfall + 1)]
        duals = [dual.get(i, fmpq(0)) / (row.gain + row.loss) for i, row in enumerate(program.rows, k * len(block))]
        scale = lcm(*[int(each.q) for each in duals])
        multipliers = [int((each * scale).p) for each in duals]
        cost = _fraction(sum([masses[column] for column in costly[k]], fmpq(0)))
        model = partial(tree.model, masses, program.pool.circuit, narrow.atoms)
        outcomes.append(Refutation(multipliers) if masses[shortfall] else Solution(cost, multipliers, model))
    return outcomes


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


class _Narrowed:
    """The program's formulas in a new circuit, where wide ones are cut into links that new atoms name."""

    def __init__(self, program: Program, costs: Sequence[int]) -> None:
        old, self.circuit = program.pool.circuit, Circuit()
        self.atoms: dict[int, int] = {}  # from new to old
        self.scopes: dict[int, frozenset[int]] = {TRUE: frozenset()}
        self.hard: list[int] = []
        self._nodes: dict[int, int] = {}
        self._names: dict[int, int] = {}
        hard = list(program.hard)
        conjuncts: list[int] = []
        while hard:
            literal = hard.pop()
            (hard if literal in old.gates else conjuncts).extend(old.gates.get(literal, [literal]))
        for node in old.cone([*program.literals, *costs, *conjuncts]):
            if node in old.gates:
                self._nodes[node] = self._conjunction([self.literal(part) for part in sorted(old.gates[node], key=abs)])
            else:
                self._nodes[node] = self._new_atom()
                self.atoms[self._nodes[node]] = node
        self.hard += map(self.literal, conjuncts)
        self.watched = {self.literal(literal) for literal in (*program.literals, *costs)}

    def literal(self, old: int) -> int:
        return self._nodes[old] if old > 0 else -self._nodes[-old]

    def scope(self, *literals: int) -> frozenset[int]:
        return frozenset().union(*[self.scopes[abs(literal)] for literal in literals])

    def _new_atom(self) -> int:
        atom = self.circuit.new_input()
        self.scopes[atom] = frozenset([atom])
        return atom

    def _gate(self, *parts: int) -> int:
        gate = self.circuit.all_of(parts)
        self.scopes.setdefault(abs(gate), self.scope(*parts))
        return gate

    def _conjunction(self, parts: list[int]) -> int:
        if len(self.scope(*parts)) <= _WIDEST_FORMULA:
            return self._gate(*parts)
        link = parts[0]
        for part in parts[1:]:
            link = self._gate(self._named(link), self._named(part))
        return link

    def _named(self, literal: int) -> int:
        node = abs(literal)
        if len(self.scopes[node]) < 2:
            return literal
        if node not in self._names:
            name = self._names[node] = self._new_atom()
            self.hard += [-self._gate(name, -node), -self._gate(-name, node)]
        return self._names[node] if literal > 0 else -self._names[node]


class _Tree:
    """`cliques` has each parent before its children, and is empty if there would be over `most` states."""

    def __init__(self, narrow: _Narrowed, most: int) -> None:
        self.cliques: list[_Clique] = []
        self.columns: dict[int, list[int]] = {}  # the states where a literal is true, in one clique
        self.size = 0
        layout = _layout([narrow.scope(literal) for literal in (*narrow.watched, *narrow.hard)])
        watched, hard = _by_atom(narrow, narrow.watched), _by_atom(narrow, narrow.hard)
        for atoms, parent in layout:
            tick()
            inside = set(atoms)
            wanted, needed = (
                [each for atom in (0, *atoms) for each in index.get(atom, ()) if narrow.scope(each) <= inside]
                for index in (watched, hard)
            )
            wanted = [literal for literal in wanted if literal not in self.columns]
            worlds = _states(narrow, atoms, needed, most - self.size)
            if worlds is None:
                self.cliques = []
                return
            bits = worlds.bits([*atoms, *wanted])
            states = (1 << np.arange(len(atoms))[::-1]) @ bits[: len(atoms)]
            for literal, row in zip(wanted, bits[len(atoms) :], strict=True):
                self.columns[literal] = (np.flatnonzero(row) + self.size).tolist()
            self.cliques.append(_Clique(atoms, None if parent is None else self.cliques[parent], states, self.size))
            self.size += len(states)

    def agreements(self) -> list[Vector]:
        equations: list[Vector] = []
        for clique in self.cliques:
            if clique.parent is not None:
                by_key: dict[int, Vector] = {}
                for side, other, sign in ((clique, clique.parent, fmpq(1)), (clique.parent, clique, fmpq(-1))):
                    for column, key in enumerate(side.shared(other), side.first):
                        by_key.setdefault(key, {})[column] = sign
                equations += by_key.values()
        return equations

    def model(self, solved: Sequence[fmpq], circuit: Circuit, atoms: dict[int, int]) -> Model:
        """Peel off one world at a time, along states that agree and still have mass."""
        left, masses, worlds = list(solved), {}, Pool(circuit)
        below, above = [], []
        for clique in self.cliques:
            parent = clique.parent or _Clique([], None, np.zeros(1, np.intp), 0)
            stacks: dict[int, list[int]] = {}
            for column, key in enumerate(clique.shared(parent), clique.first):
                if left[column]:
                    stacks.setdefault(key, []).append(column)
            below.append(stacks)
            above.append(parent.shared(clique))
        while below[0].get(0):
            tick()
            path: dict[int, list[int]] = {}
            values = {}
            for clique, stacks, keys in zip(self.cliques, below, above, strict=True):
                key = keys[path[clique.parent.first][-1] - clique.parent.first] if clique.parent else 0
                stack = path[clique.first] = stacks[key]
                state = int(clique.states[stack[-1] - clique.first])
                values.update({atom: state >> shift & 1 for shift, atom in enumerate(reversed(clique.atoms))})
            mass = min(left[stack[-1]] for stack in path.values())
            for stack in path.values():
                left[stack[-1]] -= mass
                if not left[stack[-1]]:
                    stack.pop()
            masses[worlds.count] = _fraction(mass)
            worlds.extend(Pool(circuit, {old: values.get(new, 0) for new, old in atoms.items()}, 1))
        return Model(worlds, masses)


def _states(narrow: _Narrowed, atoms: list[int], hard: list[int], most: int) -> Pool | None:
    """The worlds over `atoms` that satisfy `hard`, or None if on the way there are over `most`."""
    checks = _by_atom(narrow, hard)
    worlds = Pool.every_world(narrow.circuit, atoms[:FEW_ATOMS])
    worlds = worlds.where([literal for atom in (0, *atoms[:FEW_ATOMS]) for literal in checks.get(atom, ())])
    for atom in atoms[FEW_ATOMS:]:
        if worlds.count > most:
            break
        worlds.extend(Pool(narrow.circuit, {**worlds.values, atom: worlds.everywhere}, worlds.count))
        worlds = worlds.where(checks.get(atom, []))
    return worlds if worlds.count <= most else None


def _by_atom(narrow: _Narrowed, literals: Sequence[int] | set[int]) -> dict[int, list[int]]:
    """The literals by the last atom of their scope, or by 0 if they have none."""
    index: dict[int, list[int]] = {}
    for literal in literals:
        index.setdefault(max(narrow.scope(literal), default=0), []).append(literal)
    return index


def _layout(scopes: list[frozenset[int]]) -> list[tuple[list[int], int | None]]:
    """The atoms of each clique, and the position of its parent. Empty if a clique would be too wide."""
    work, order = greedy_order(scopes, {atom: 2 for scope in scopes for atom in scope}, _MOST_ENTRIES)
    if work > _MOST_ENTRIES:
        return []
    position = {atom: index for index, atom in enumerate(order)}
    layout: list[tuple[list[int], int | None]] = [([], None)]
    home: dict[int, int] = {}
    for atom, around in reversed(order.items()):
        parent = home[min(around, key=position.__getitem__)] if around else 0
        if len(layout[parent][0]) == len(around):
            layout[parent] = (sorted([atom, *around]), layout[parent][1])
            home[atom] = parent
        else:
            home[atom] = len(layout)
            layout.append((sorted([atom, *around]), parent))
    return layout
