"""Interval networks by brute force: every world of every choice of vertices, in fractions.

It shares no code with the engine. A formula is in the wire format, and a world is the set of its true atoms.
"""

import math
from fractions import Fraction
from itertools import combinations, compress, product
from typing import NamedTuple


def holds(formula, world):
    if isinstance(formula, int):
        return (abs(formula) in world) == (formula > 0)
    if isinstance(formula, str):
        return formula == "true"
    true = sum(holds(part, world) for part in formula[1])
    results = {"and": true == len(formula[1]), "or": true > 0, "iff": true != 1, "amo": true < 2, "many": true > 1}
    return results[formula[0]]


def _solved(equations):
    """The one solution of a square system in integers, as numerators and a positive denominator, or None."""
    rows = [*equations]
    for column in range(len(rows)):
        pivot = next((r for r in range(column, len(rows)) if rows[r][column]), None)
        if pivot is None:
            return None
        rows[column], rows[pivot] = rows[pivot], rows[column]
        for r, row in enumerate(rows):
            if r != column and row[column]:
                rows[r] = [a * rows[column][column] - row[column] * b for a, b in zip(row, rows[column], strict=True)]
    bottom = math.lcm(*[row[r] for r, row in enumerate(rows)])
    return [row[-1] * bottom // row[r] for r, row in enumerate(rows)], bottom


def vertices(size, bounds):
    """Of the distributions that give each set of states, a list of flags, a probability within its two bounds."""
    whole = math.lcm(*[Fraction(end).denominator for _, *ends in bounds for end in ends])
    bounds = [(members, int(low * whole), int(high * whole)) for members, low, high in bounds]
    faces = {(*members, end) for members, *ends in bounds for end in ends}
    faces |= {(*[other == state for other in range(size)], 0) for state in range(size)}
    found = set()
    for chosen in combinations(faces, size - 1):
        tops, bottom = _solved([(*[1] * size, whole), *chosen]) or ([-1], 1)
        if min(tops) >= 0 and all(low * bottom <= sum(compress(tops, on)) <= high * bottom for on, low, high in bounds):
            found.add(tuple(Fraction(top, bottom * whole) for top in tops))
    return found


class Node(NamedTuple):
    """`atoms` are its states, and `rows` has the vertices for each combination of its parents' atoms."""

    atoms: list
    parents: list
    rows: dict


def choices(nodes):
    return math.prod(len(row) for node in nodes for row in node.rows.values())


def joints(nodes):
    """The joint distribution under each choice of vertices."""
    keys = [(number, case) for number, node in enumerate(nodes) for case in node.rows]
    terms = {}
    for atoms in product(*[node.atoms for node in nodes]):
        term = [
            (keys.index((number, tuple(atoms[parent] for parent in node.parents))), node.atoms.index(atoms[number]))
            for number, node in enumerate(nodes)
        ]
        if all(any(vertex[state] for vertex in nodes[keys[row][0]].rows[keys[row][1]]) for row, state in term):
            terms[frozenset(atoms)] = term
    for points in product(*[nodes[number].rows[case] for number, case in keys]):
        yield {world: math.prod(points[row][state] for row, state in term) for world, term in terms.items()}


def intervened(nodes, atom):
    return [
        Node(node.atoms, [], {(): [tuple(int(a == atom) for a in node.atoms)]}) if atom in node.atoms else node
        for node in nodes
    ]


def posteriors(nodes, query, evidence, reports=()):
    """In rising order, one for each choice that allows the evidence. A report is a formula and its likelihood ratio."""
    found, weights = [], None
    for joint in joints(nodes):
        weights = weights or {
            world: (math.prod(ratio for formula, ratio in reports if holds(formula, world)), holds(query, world))
            for world in joint
            if holds(evidence, world)
        }
        if total := sum(joint[world] * weight for world, (weight, _) in weights.items()):
            found.append(
                Fraction(sum(joint[world] * weight for world, (weight, true) in weights.items() if true)) / total
            )
    return sorted(found)
