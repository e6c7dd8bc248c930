"""Small random sets of constraints in the solver's own terms, and a check of its answers by brute force."""

import random
from fractions import Fraction

from pdr_lp.solver.problem import Problem
from tests.reference import lp

ATOMS = range(1, 7)
EVERYTHING = (1 << (1 << len(ATOMS))) - 1
TRUTH = {"and": all, "or": any, "amo": lambda values: sum(values) < 2}


def holds(formula, world):
    if isinstance(formula, int):
        return (abs(formula) in world) == (formula > 0)
    return formula == "true" or TRUTH[formula[0]]([holds(part, world) for part in formula[1]])


def mask(formula):
    worlds = [{atom for atom in ATOMS if number >> atom - 1 & 1} for number in range(1 << len(ATOMS))]
    return sum(holds(formula, world) << number for number, world in enumerate(worlds))


def rows(constraint):
    psi, phi, lower, *upper = constraint
    yes, no = mask(psi) & mask(phi), ~mask(psi) & mask(phi)
    low = lp.Row(lower.denominator - lower.numerator, yes, lower.numerator, no, strict=not upper)
    return {low, *[lp.Row(each.numerator, no, each.denominator - each.numerator, yes) for each in upper]}


def formula(r, atoms):
    literals = [r.choice([atom, atom, -atom]) for atom in atoms]
    return "true" if not atoms else literals[0] if len(atoms) == 1 else [r.choice(["and", "and", "or"]), literals]


def constraint(r, head, body):
    """Bounds are coarse, so that they often meet exactly."""
    psi, phi, lower = formula(r, head), formula(r, body), Fraction(r.randrange(10), 10)
    kind = r.choice(["open", "certain", *["closed"] * 8])
    upper = min(Fraction(1), lower + Fraction(r.choice([0, 1, 2, 4, 10]), 10))
    return {"open": [psi, phi, lower], "certain": [psi, phi, Fraction(1), Fraction(1)]}.get(
        kind, [psi, phi, lower, upper]
    )


def tangle(r):
    chosen = [r.sample(ATOMS, r.choice([1, 2, 2, 3])) for _ in range(r.randint(4, 9))]
    return [constraint(r, atoms[:cut], atoms[cut:]) for atoms in chosen for cut in [r.choice([1, 1, 1, 2])]]


def certain(psi, phi="true"):
    return [psi, phi, Fraction(1), Fraction(1)]


def tree(r):
    edges = [r.sample([atom, r.randrange(max(1, atom - 3), atom)], 2) for atom in ATOMS[1:]]
    rules = [
        constraint(r, edge[:cut], edge[cut:]) for edge in edges for cut in r.choices([1, 1, 1, 2], k=r.randint(1, 2))
    ]
    return [*rules, *[constraint(r, [atom], []) for atom in r.sample(ATOMS, 2)]]


def rates(r):
    """Rules from atoms 1 to 4, and their base rates."""
    rules = [constraint(r, [r.choice([5, 6])], r.sample(ATOMS[:5], r.choice([0, 1, 1, 2]))) for _ in range(6)]
    return [*rules, *[constraint(r, [atom], r.choice([[], [], [6]])) for atom in r.sample(ATOMS[:4], 2)]]


def values(r):
    return [certain(["amo", [1, 2, 3, 4]]), certain(["or", [1, 2, 3, 4]] if r.random() < 0.5 else "true"), *rates(r)]


def ladder(r):
    return [certain(2, 1), certain(3, 2), certain(4, 3), *rates(r)]


def ontology(r):
    """Atoms 4 to 6 are only in certain constraints."""
    clauses = [
        ["or", [formula(r, r.sample(ATOMS, r.choice([1, 2]))), r.choice([atom, -atom])]] for atom in [4, 5, 6] * 3
    ]
    rules = [constraint(r, atoms[:1], atoms[1:]) for _ in range(6) for atoms in [r.sample(ATOMS[:3], r.choice([1, 2]))]]
    return [certain(["and", clauses[:4]]), certain(["and", clauses[4:]]), *rules]


def leaking(r):
    """Lower bounds along the edges of a graph."""
    edges = [r.sample(ATOMS, 2) for _ in range(10)]
    return [
        [1, "true", Fraction(9, 10), Fraction(1)],
        *[[*edge, Fraction(r.randint(5, 9), 10), Fraction(1)] for edge in edges],
    ]


SHAPES = [tangle, tree, values, ladder, ontology, leaking]


def check(seed):
    """Asks one problem about several subsets, so that what it has learnt is put to use."""
    r = random.Random(seed)
    constraints = dict(enumerate(SHAPES[seed % len(SHAPES)](r), 1))
    own_rows = {name: rows(each) for name, each in constraints.items()}
    required = {1, 2} if r.random() < 0.7 else set()
    problem = Problem([constraints[name] for name in required], [each for each in constraints.items() if each[0] > 2])

    def system(names):
        return frozenset().union(*[own_rows[name] for name in (*required, *names)])

    for share in (1, 0.8, 0.8, 0.5):
        names = [name for name in constraints if name > 2 and r.random() < share]
        if (core := problem.conflict(names)) is not None:
            assert set(core) <= set(names)
            assert not lp.satisfiable(EVERYTHING, system(core))
            continue
        model = [(mass, 1 << sum(1 << atom - 1 for atom in world)) for mass, world in problem.distribution(names)]
        assert sum(mass for mass, _ in model) == 1
        for row in system(names):
            slack = sum(mass * row.coefficient(world) for mass, world in model)
            assert slack > 0 if row.strict else slack >= 0
        psi, phi = formula(r, r.sample(ATOMS, r.choice([1, 1, 2]))), formula(r, r.sample(ATOMS, r.choice([0, 0, 1])))
        if lp.satisfiable(EVERYTHING, system(names) | {lp.possible(mask(phi))}):
            against, towards = (
                lp.supremum(EVERYTHING, system(names), each, mask(phi)) for each in (~mask(psi), mask(psi))
            )
            assert problem.bounds(names, psi, phi) == [1 - against, towards]
