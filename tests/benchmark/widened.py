"""Public networks with their rows widened to intervals, and questions to them."""

import random
from functools import cache
from graphlib import TopologicalSorter

import numpy as np

from pdr_lp.formats import read_network
from tests.places import NETWORKS

WIDTH = 0.05


@cache
def public(name):
    return read_network(NETWORKS / f"{name}.bif")


def ends(table):
    """Each entry p may move by `WIDTH` times the lesser of p and 1 - p. Nine decimals, rounded outward."""
    slack = WIDTH * np.minimum(table, 1 - table)
    return np.floor((table - slack) * 1e9).clip(0) / 1e9, np.ceil((table + slack) * 1e9).clip(0, 1e9) / 1e9


def widened(name):
    network = public(name)
    atoms = [[f"'{variable.name}' = '{state}'" for state in variable.states] for variable in network.variables]
    lines = [f"variable('{variable.name}', {[*variable.states]!r})." for variable in network.variables]
    for own, table in zip(atoms, network.tables, strict=True):
        low, high = ends(table.values)
        for at in np.ndindex(low.shape):
            given = ", ".join(atoms[parent][state] for parent, state in zip(table.parents, at, strict=False)) or "true"
            lines.append(f"cpt({own[at[-1]]} | ({given}), [{low[at]:.9f}, {high[at]:.9f}]).")
    return "\n".join(lines)


def fresh_questions(name, seed, count=8):
    """A value of some variable, given 0, 2, 4 or 6 leaves, all from one sampled case."""
    network, draws = public(name), random.Random(seed)
    parents = {variable: table.parents for variable, table in enumerate(network.tables)}
    order = list(TopologicalSorter(parents).static_order())
    leaves = sorted(parents.keys() - {parent for each in parents.values() for parent in each})
    for number in range(count):
        case = {}
        for variable in order:
            row = network.values[variable][tuple(case[parent] for parent in parents[variable])]
            case[variable] = draws.choices(range(len(row)), row)[0]
        seen = draws.sample(leaves, min(len(leaves), 2 * (number % 4)))
        chosen = [draws.choice([variable for variable in order if variable not in seen]), *seen]
        query, *given = [f"'{network.variables[v].name}' = '{network.variables[v].states[case[v]]}'" for v in chosen]
        yield {"network": name, "query": query, "given": ", ".join(given) or "true"}
