"""Programs whose constraints overlap like a tree.

Group the atoms into cliques that form a junction tree. Masses on the states of each clique come from one
distribution over all worlds exactly when neighbouring cliques agree on what they share. So the program needs
one column for each state of each clique, and no pricing (Andersen and Hooker).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import lcm

from flint import fmpq

from pdr_lp.budget import tick
from pdr_lp.solver.logic.circuit import FALSE, Circuit
from pdr_lp.solver.logic.rows import Row
from pdr_lp.solver.lp.cliques import Formulas, Tree
from pdr_lp.solver.lp.pool import Pool
from pdr_lp.solver.lp.program import Model, Outcome, Program, Refutation, Solution
from pdr_lp.solver.lp.refinement import Vector, solve_sparse

# Past this many rows on one condition, its mass gets a column.
_FEW_SHARE = 16


def solve_on_tree(program: Program, costs: Sequence[int]) -> list[Outcome] | None:
    """The outcome with each of `costs`, from one block-diagonal program.

    None if the cliques would be too large, or floating point cannot settle the program.
    """
    counts = Counter(row.given for row in program.rows)
    shared = [given for given, count in counts.items() if count > _FEW_SHARE]
    sums = [_sum(row, program.pool.circuit, counts[row.given] > _FEW_SHARE) for row in program.rows]
    watched = [*{literal for terms in sums for literal in terms}, *shared, *costs]
    tree = _tree(program, watched, ladders=False) or (_tree(program, watched, ladders=True) if program.hard else None)
    if tree is None:
        return None
    tick(f"solving a linear program of {len(program.rows)} rows on a junction tree")
    # After the states come the shortfall, which only a check of satisfiability has, each row's slack, and the
    # mass of each shared condition.
    shortfall, width = tree.size, tree.size + 1 + len(sums) + len(shared)
    totals = {given: [column] for column, given in enumerate(shared, width - len(shared))}
    block: list[Vector] = []
    for slack, (row, terms) in enumerate(zip(program.rows, sums, strict=True), shortfall + 1):
        block.append({slack: fmpq(-1)} | ({shortfall: fmpq(1)} if row.open and FALSE in costs else {}))
        for literal, term in terms.items():
            block[-1] |= dict.fromkeys(totals.get(literal) or tree.columns(literal), fmpq(term, row.gain + row.loss))
    block += [dict.fromkeys(tree.columns(given), fmpq(1)) | {total: fmpq(-1)} for given, [total] in totals.items()]
    block += [{column: fmpq(sign) for column, sign in terms.items()} for terms in tree.agreements]
    costly = [[shortfall] if cost == FALSE else tree.columns(cost) for cost in costs]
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
        masses = {column % width: mass for column, mass in primal.items() if column // width == k}
        duals = [dual.get(i, fmpq(0)) / (row.gain + row.loss) for i, row in enumerate(program.rows, k * len(block))]
        scale = lcm(*[int(each.q) for each in duals])
        multipliers = [int((each * scale).p) for each in duals]
        cost = _fraction(sum([masses[column] for column in costly[k] if column in masses], fmpq(0)))
        model = partial(_model, tree, masses, program.pool.circuit)
        outcomes.append(Refutation(multipliers) if masses.get(shortfall) else Solution(cost, multipliers, model))
    return outcomes


def _tree(program: Program, watched: Sequence[int], ladders: bool) -> Tree | None:
    """None past the states, coefficients or agreements at which generating columns does better."""
    formulas = Formulas(program.pool.circuit, watched, program.hard, ladders)
    size = len(program.rows) + len(formulas.spans)
    tree = Tree(formulas, 2000 + 40 * size)
    if not tree.cliques or sum(len(tree.columns(literal)) for literal in watched) > 8000 + 150 * size:
        return None
    return tree if len(tree.agreements) <= 400 + 6 * size else None


def _sum(row: Row, circuit: Circuit, shared: bool) -> dict[int, int]:
    """The row's coefficient for the mass of each literal.

    The rates of n values of a variable would take n * n coefficients. So if the condition is shared, the outcome that
    looks the commoner is written as the condition less the other.
    """
    terms = {row.yes: row.gain, row.no: -row.loss}
    if shared and row.loss:
        rare, common = sorted(terms, key=lambda side: sum(part < 0 for part in circuit.gates.get(side, [side])))
        terms = {row.given: terms[common]}
        terms[rare] = terms.get(rare, 0) + (row.gain + row.loss) * (1 if rare == row.yes else -1)
    return {literal: term for literal, term in terms.items() if term}


def _model(tree: Tree, masses: Vector, circuit: Circuit) -> Model:
    scale = lcm(*{int(mass.q) for mass in masses.values()})  # Long fractions are slow to compare and subtract.
    found = tree.worlds([int((masses.get(column, fmpq(0)) * scale).p) for column in range(tree.size)])
    shares = {position: Fraction(mass, scale) for position, (mass, _) in enumerate(found)}
    return Model(Pool.of(circuit, [world for _, world in found]), shares)


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))
