"""A junction tree for the formulas of a program, and the states of its cliques.

A variable of the tree is one atom, or many atoms of which only a few combinations are possible: the values of one
quantity, or a ladder of thresholds. It takes one of n + 1 values, so such atoms do not make a clique wide.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from pdr_lp.budget import tick
from pdr_lp.solver.logic.circuit import TRUE, Circuit
from pdr_lp.triangulation import fill, greedy_order

_WIDEST_FORMULA = 5


class Formulas:
    """The formulas in a new circuit, where wide ones are cut into links that new atoms name.

    An atom is true where its variable has a value in its span. A variable goes by its first atom.
    """

    def __init__(self, old: Circuit, watched: Sequence[int], hard: Sequence[int], ladders: bool) -> None:
        self.circuit = Circuit()
        self.sizes: dict[int, int] = {}
        self.spans: dict[int, tuple[int, range]] = {}
        self.nodes: dict[int, int] = {}  # from old to new
        self.hard: list[int] = []
        self._scopes: dict[int, frozenset[int]] = {TRUE: frozenset()}
        self._names: dict[int, int] = {}
        conjuncts = [literal for literal in old.conjuncts(hard) if not self._choice(old, literal)]
        for ladder in _ladders(old, conjuncts, self.nodes) if ladders else ():
            self.nodes.update(zip(ladder, self._variable(len(ladder), ladder=True), strict=True))
        self.atoms = {new: atom for atom, new in self.nodes.items()}
        for node in old.cone([*watched, *conjuncts], self.nodes):
            if node in old.gates:
                self.nodes[node] = self._conjunction([self.literal(part) for part in sorted(old.gates[node], key=abs)])
            else:
                [self.nodes[node]] = self._variable(1)
                self.atoms[self.nodes[node]] = node
        self.hard += map(self.literal, conjuncts)
        self.watched = {self.literal(literal) for literal in watched}

    def literal(self, old: int) -> int:
        return self.nodes[old] if old > 0 else -self.nodes[-old]

    def scope(self, *literals: int) -> frozenset[int]:
        return frozenset().union(*[self._scopes[abs(literal)] for literal in literals])

    def _choice(self, old: Circuit, literal: int) -> bool:
        """Make one variable of the atoms, if the literal says that at most one of them is true."""
        atoms = old.exclusive.get(literal, ())
        if len({atom for atom in atoms if atom > 0 and atom not in old.gates and atom not in self.nodes}) < max(
            len(atoms), 1
        ):
            return False
        self.nodes.update(zip(atoms, self._variable(len(atoms)), strict=True))
        return True

    def _variable(self, count: int, ladder: bool = False) -> list[int]:
        atoms = [self.circuit.new_input() for _ in range(count)]
        self.sizes[atoms[0]] = count + 1
        self._scopes |= dict.fromkeys(atoms, frozenset(atoms[:1]))
        for value, atom in enumerate(atoms, 1):
            self.spans[atom] = atoms[0], range(1 if ladder else value, value + 1)
        return atoms

    def _gate(self, *parts: int) -> int:
        gate = self.circuit.all_of(parts)
        self._scopes.setdefault(abs(gate), self.scope(*parts))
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
        if len(self._scopes[node]) < 2:
            return literal
        if node not in self._names:
            [name] = [self._names[node]] = self._variable(1)
            self.hard += [-self._gate(name, -node), -self._gate(-name, node)]
        return self._names[node] if literal > 0 else -self._names[node]


def _ladders(circuit: Circuit, hard: Iterable[int], taken: Iterable[int]) -> list[list[int]]:
    """Disjoint lines of atoms in which the hard literals make each imply the next."""
    after: dict[int, int] = {}
    implied, excluded = set(), {*taken, *circuit.gates}
    for literal in hard:
        if len(parts := sorted(circuit.gates.get(-literal, ()))) == 2:
            weaker, stronger = -parts[0], parts[1]
            atoms = min(weaker, stronger) > 0 and excluded.isdisjoint((weaker, stronger))
            if atoms and stronger not in after and weaker not in implied:
                after[stronger] = weaker
                implied.add(weaker)
    lines = [[first] for first in after if first not in implied]
    for line in lines:
        while line[-1] in after:
            line.append(after[line[-1]])
    return lines


class Clique:
    """A state gives each of `variables` a value. State i has column `first` + i."""

    def __init__(self, formulas: Formulas, variables: list[int], states: list[tuple[int, ...]]) -> None:
        self.variables, self.states = variables, states
        self.parent: Clique | None = None
        self.first = 0
        self._formulas = formulas
        self._sets: dict[int, tuple[set[int], bool]] = {}

    def where(self, literal: int) -> set[int]:
        """The states in which the literal is true."""
        circuit = self._formulas.circuit
        for node in circuit.cone([literal], self._sets):
            self._sets[node] = self._of_gate(node) if node in circuit.gates else (self._of_atom(node), True)
        states, true = self._sets[abs(literal)]
        return states if true == (literal > 0) else set(range(len(self.states))) - states

    def shared(self, other: Clique) -> list[tuple[int, ...]]:
        """For each state, its values on the variables that `other` has too."""
        positions = [position for position, variable in enumerate(self.variables) if variable in other.variables]
        return [tuple([state[position] for position in positions]) for state in self.states]

    @cached_property
    def _by_value(self) -> dict[tuple[int, int], list[int]]:
        index = defaultdict(list)
        for number, state in enumerate(self.states):
            for key in zip(self.variables, state, strict=True):
                index[key].append(number)
        return index

    def _of_atom(self, atom: int) -> set[int]:
        variable, span = self._formulas.spans[atom]
        return {number for value in span for number in self._by_value[variable, value]}

    def _of_gate(self, gate: int) -> tuple[set[int], bool]:
        """Some states, and the gate's value in just those. Never taking a complement keeps rare formulas cheap."""
        inside: list[set[int]] = []
        outside: list[set[int]] = []
        for part in self._formulas.circuit.gates[gate]:
            states, true = self._sets[abs(part)]
            (inside if true == (part > 0) else outside).append(states)
        if not inside:
            return set().union(*outside), False
        states = set.intersection(*sorted(inside, key=len))
        for other in outside:
            states = states - other
        return states, True


class Tree:
    """`cliques` has each parent before its children, and is empty if there would be over `most` states."""

    def __init__(self, formulas: Formulas, most: int) -> None:
        self.formulas = formulas
        self.cliques: list[Clique] = []
        self.size = 0
        self._columns: dict[int, list[int]] = {}
        watched, hard = _by_variable(formulas, formulas.watched), _by_variable(formulas, formulas.hard)
        for variables, parent in _layout(formulas, most):
            tick()
            clique = _clique(formulas, variables, hard, most - self.size)
            if clique is None:
                self.cliques = []
                return
            clique.first, clique.parent = self.size, None if parent is None else self.cliques[parent]
            for variable in (0, *variables):
                for scope in [scope for scope in watched[variable] if scope.issubset(variables)]:
                    for literal in watched[variable].pop(scope):
                        self._columns[literal] = [self.size + state for state in clique.where(literal)]
            self.cliques.append(clique)
            self.size += len(clique.states)

    def columns(self, literal: int) -> list[int]:
        """The states of one clique where a watched literal of the old circuit is true."""
        return self._columns[self.formulas.literal(literal)]

    @cached_property
    def agreements(self) -> list[dict[int, int]]:
        """For each value of what a clique shares with its parent, a sum of columns that must be 0."""
        equations: list[dict[int, int]] = []
        for clique in self.cliques:
            if clique.parent is not None:
                by_key: dict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
                for side, other, sign in ((clique, clique.parent, 1), (clique.parent, clique, -1)):
                    for column, key in enumerate(side.shared(other), side.first):
                        by_key[key][column] = sign
                equations += by_key.values()
        return equations

    def worlds(self, masses: Sequence[int]) -> list[tuple[int, set[int]]]:
        """Peel off one world at a time, along states that agree and still have mass. Each has its true old atoms."""
        left, found, root = list(masses), [], Clique(self.formulas, [], [()])
        stacks: list[dict[tuple[int, ...], list[int]]] = [defaultdict(list) for _ in self.cliques]
        for clique, its in zip(self.cliques, stacks, strict=True):
            for column, key in enumerate(clique.shared(clique.parent or root), clique.first):
                if left[column]:
                    its[key].append(column)
        while stacks[0][()]:
            tick()
            path: list[list[int]] = []
            values: dict[int, int] = {}
            for clique, its in zip(self.cliques, stacks, strict=True):
                path.append(its[tuple([values[variable] for variable in clique.variables if variable in values])])
                values.update(zip(clique.variables, clique.states[path[-1][-1] - clique.first], strict=True))
            mass = min(left[stack[-1]] for stack in path)
            for stack in path:
                left[stack[-1]] -= mass
                if not left[stack[-1]]:
                    stack.pop()
            spans, atoms = self.formulas.spans, self.formulas.atoms
            found.append((mass, {old for new, old in atoms.items() if values.get(spans[new][0]) in spans[new][1]}))
        return found


Index = dict[int, dict[frozenset[int], list[int]]]


def _by_variable(formulas: Formulas, literals: Iterable[int]) -> Index:
    """The literals by the last variable of their scope, or by 0 if they have none, and then by their scope."""
    index: Index = defaultdict(lambda: defaultdict(list))
    for literal in literals:
        scope = formulas.scope(literal)
        index[max(scope, default=0)][scope].append(literal)
    return index


def _clique(formulas: Formulas, variables: list[int], hard: Index, most: int) -> Clique | None:
    """With the states that the hard literals allow. None if on the way there are over `most`."""
    clique = Clique(formulas, [], [()])
    for count, variable in enumerate((0, *variables)):
        if variable:
            values = range(formulas.sizes[variable])
            if len(clique.states) * len(values) > 2 * most:
                return None
            clique = Clique(
                formulas, variables[:count], [(*state, value) for state in clique.states for value in values]
            )
        checks = [literal for scope, its in hard[variable].items() if scope.issubset(variables) for literal in its]
        if broken := set().union(*[clique.where(-literal) for literal in checks]):
            states = [state for number, state in enumerate(clique.states) if number not in broken]
            clique = Clique(formulas, clique.variables, states)
    return clique if len(clique.states) <= most else None


def _layout(formulas: Formulas, most: int) -> list[tuple[list[int], int | None]]:
    """The variables of each clique, and the position of its parent. Empty if a clique would be too wide."""
    scopes = {formulas.scope(literal) for literal in (*formulas.watched, *formulas.hard)}
    # A large clique is counted with its parts, and each hard literal may rule out many of its states.
    limit = 3 * most << min(len(formulas.hard), 48)
    # Going by size alone would put off a variable of many values until all its neighbours were joined.
    score = fill if len(formulas.sizes) < len(formulas.spans) else None
    work, order = greedy_order(scopes, formulas.sizes, limit, score=score)
    if work > limit:
        return []
    position = {variable: index for index, variable in enumerate(order)}
    layout: list[tuple[list[int], int | None]] = [([], None)]
    home: dict[int, int] = {}
    for variable, around in reversed(order.items()):
        parent = home[min(around, key=position.__getitem__)] if around else 0
        if len(layout[parent][0]) == len(around):
            layout[parent] = (sorted([variable, *around]), layout[parent][1])
            home[variable] = parent
        else:
            home[variable] = len(layout)
            layout.append((sorted([variable, *around]), parent))
    return layout
