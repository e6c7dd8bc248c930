"""What a modeller has probably got wrong in a network that is sound, for `pdr check`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from pdr_lp.bayes.network import Network, Table
from pdr_lp.budget import tick

_MOST_OF_A_KIND = 10


def notes(network: Network) -> list[str]:
    found: list[str] = []
    for kind in (_unlinked, _idle_parents, _dead_states):
        each = kind(network)
        found += islice(each, _MOST_OF_A_KIND)
        if more := sum(1 for _ in each):
            found.append(f"there are {more:,} more like the last {_MOST_OF_A_KIND} notes")
    return found


def _cited(network: Network, variable: int) -> str:
    file, line = network.tables[variable].place
    return network.variables[variable].name + (f" ({file}:{line})" if line else "")


def _unlinked(network: Network) -> Iterator[str]:
    linked = {member for scope in network.scopes if len(scope) > 1 for member in scope}
    for variable in range(len(network.tables)):
        if linked and variable not in linked:
            yield f"{_cited(network, variable)} has neither parents nor children, so it tells nothing about the rest"


def _idle_parents(network: Network) -> Iterator[str]:
    for variable, table in enumerate(network.tables):
        tick()
        for axis, parent in enumerate(table.parents):
            if isinstance(table, Table) and not table.rows and (table.values == table.values.take([0], axis)).all():
                name = network.variables[parent].name
                yield f"the rows of {_cited(network, variable)} are the same for every value of its parent {name}"


def _dead_states(network: Network) -> Iterator[str]:
    for variable, values in enumerate(network.values):
        for state in (~values.reshape(-1, network.sizes[variable]).any(0)).nonzero()[0]:
            value = network.variables[variable].describe(int(state))
            yield f"every row of {_cited(network, variable)} rules out {value}, so it is impossible as evidence"
