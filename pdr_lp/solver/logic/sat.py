"""An incremental SAT solver over a circuit, and core-guided optimisation on top of it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from pysat.solvers import Minisat22

from pdr_lp.budget import tick
from pdr_lp.solver.logic.circuit import Circuit

# The solver hands control back after this many propagations, a few hundredths of a second.
_SLICE = 500_000


class Sat:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._solver = Minisat22()
        self._encoded: set[int] = set()

    def define(self, literals: Collection[int]) -> None:
        if self._encoded.issuperset(literals):
            return
        add = self._solver.add_clause
        for node in self._circuit.cone(set(literals) - self._encoded, self._encoded):
            self._encoded.update((node, -node))
            parts = self._circuit.gates.get(node)
            if parts is not None:
                add([node, *[-part for part in parts]])
                for part in parts:
                    add((-node, part))

    def add(self, clause: Sequence[int]) -> None:
        self.define(clause)
        self._solver.add_clause(clause)

    def prefer(self, literals: Sequence[int]) -> None:
        """For the next search only: the solver then prefers what it last tried."""
        self._solver.set_phases(literals)

    def conflict(self, assumptions: Sequence[int]) -> list[int] | None:
        """Some of the assumptions that cannot hold together, or None if all can."""
        self.define(assumptions)
        while True:
            tick()
            self._solver.prop_budget(_SLICE)
            # Without expect_interrupt, PySAT takes over SIGINT and jumps out of the solver.
            verdict = self._solver.solve_limited(assumptions, expect_interrupt=True)
            if verdict is not None:
                return None if verdict else self._solver.get_core() or []

    def with_one_of(self, literals: Sequence[int], assumptions: Sequence[int]) -> set[int] | None:
        """A model of the assumptions with one of the literals true, and likely many. None if there is none."""
        guard = self._circuit.new_input()
        self.add([-guard, *literals])
        self.prefer(literals)
        model = self.model() if self.conflict([*assumptions, guard]) is None else None
        self.add([-guard])
        return model

    def model(self) -> set[int]:
        """The literals that are true after a call of `conflict` that found none."""
        return set(self._solver.get_model())


def relaxations(
    circuit: Circuit, weights: dict[int, int], conflict: Callable[[list[int]], list[int] | None]
) -> Iterator[tuple[int, list[int] | None]]:
    """Minimise the weight of the false literals, by stratified OLL (Morgado, Dodaro and Marques-Silva).

    `conflict` must accept the empty list. Each step yields a lower bound on that weight, with the literals
    that `conflict` has just accepted, or with None after a core. The last step's bound is the optimum, and
    its literals hold in exactly the optimal models.
    """
    soft = dict(weights)
    counters: dict[int, tuple[list[int], int]] = {}
    outputs: dict[tuple[int, int], int] = {}

    def charge(broken: list[int], count: int, weight: int) -> None:
        """Make it cost `weight` that `count` of the literals in `broken` are true."""
        if count <= len(broken):
            # A gate of its own keeps this output apart from an equal formula that is no counter.
            key = (id(broken), count)
            if key not in outputs:
                outputs[key] = circuit.new_gate([-circuit.at_least(count, broken)])
                counters[outputs[key]] = (broken, count)
            soft[outputs[key]] = soft.get(outputs[key], 0) + weight

    cost, floor = 0, max(soft.values(), default=0) // 2
    while True:
        active = [literal for literal, weight in soft.items() if weight > floor]
        core = conflict(active)
        if core is None:
            yield cost, active
            if len(active) == len(soft):
                return
            floor = max(weight for weight in soft.values() if weight <= floor) // 2
            continue
        share = min(soft[literal] for literal in core)
        cost += share
        for literal in core:
            soft[literal] -= share
            if not soft[literal]:
                del soft[literal]
            if literal in counters:
                broken, count = counters[literal]
                charge(broken, count + 1, share)
        charge([-literal for literal in core], 2, share)
        yield cost, None
