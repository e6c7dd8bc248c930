"""Bayes networks as GeNIe and SMILE save them.

    <cpt id="Wet"> <state id="yes"/> <state id="no"/>
        <parents>Rain</parents> <probabilities>0.9 0.1 0.2 0.8</probabilities> </cpt>

In a table the variable itself changes fastest, and the first parent slowest. A <deterministic> node lists its
<resultingstates> in the same order.
"""

from __future__ import annotations

import re

import numpy as np

from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.network import Network
from pdr_lp.errors import InputError
from pdr_lp.formats import markup
from pdr_lp.formats.source import Source, UnknownFormat
from pdr_lp.formats.tables import Family, Tables, refused

_REFUSED = {"mau": "utility", "noisyadder": "noisy-adder", "demorgan": "DeMorgan"}
_ROUNDING = 1e-5
_LAST_KNOWN_AGRUM = [3, 3, 1]


def read(source: Source) -> Network:
    root = markup.root(source)
    if root.tag != "smile":
        raise UnknownFormat(f"this XML is a <{root.tag[:40]}>, not a GeNIe network", source.file, root.line)
    return network(root, source.file)


def network(root: markup.Element, file: str | None) -> Network:
    nodes = [node for group in root.all("nodes") for node in group.children]
    for node in nodes:
        if node.tag not in _FILLERS:
            raise refused(_REFUSED.get(node.tag, node.tag[:40]), node.attribute("id"), file, node.line)
        if node.attribute("dynamic"):
            cause = f"{node.attribute('id')} is a temporal node, and dynamic networks are not read"
            raise InputError(cause, file, node.line, hint="unroll the network in GeNIe")
    tables = Tables(file, [(node.attribute("id"), _states(node), node.line) for node in nodes])
    step = -1 if _has_first_parent_fastest(root, file) else 1
    for node in nodes:
        _FILLERS[node.tag](tables, tables.family(node.attribute("id"), node.words("parents")[::step], node.line), node)
    return tables.network()


def _states(node: markup.Element) -> list[str]:
    return [state.attribute("id") for state in node.all("state")]


def _has_first_parent_fastest(root: markup.Element, file: str | None) -> bool:
    """aGrUM writes its tables so, against the format. Nothing but its signature shows it."""
    for genie in root.below("extensions", "genie"):
        if signature := re.match(r"aGrUM (\d{1,9})\.(\d{1,9})\.(\d{1,9})", genie.attribute("app")):
            if [int(part) for part in signature.groups()] > _LAST_KNOWN_AGRUM:
                cause = f"it is not known in which order {signature[0]} writes the tables of an .xdsl file"
                raise InputError(cause, file, genie.line, hint="save the network as .bifxml, .bif or .net")
            return True
    return False


def _fill_table(tables: Tables, family: Family, node: markup.Element) -> None:
    tables.fill(family, node.words("probabilities"))


def _fill_deterministic(tables: Tables, family: Family, node: markup.Element) -> None:
    labels = node.words("resultingstates")
    tables.fill_certain(family, [tables.state(family.variable, label, node.line) for label in labels])


def _fill_noisy_max(tables: Tables, family: Family, node: markup.Element) -> None:
    """Each parent, and a leak, bring about a state on their own. The variable takes the one that is listed first.

    <parameters> has a distribution for each state of each parent, in the order of <strengths>, and then the leak's.
    """
    sizes = [len(tables.variables[parent].states) for parent in family.parents]
    numbers = node.words("parameters")
    tables.check_count(family, len(numbers), (sum(sizes) + 1) * family.size, node.line)
    effects = tables.probabilities(numbers, lambda _: node.line).reshape(-1, family.size)
    totals = effects.sum(1, keepdims=True)
    if abs(totals - 1).max() > _ROUNDING:
        raise tables.error(f"each distribution in the parameters of {family.name} must add up to 1", node.line)
    effects = effects / totals
    table, start = effects[-1:], 0
    strengths = node.words("strengths") or [str(state) for size in sizes for state in range(size)]
    tables.check_count(family, len(strengths), sum(sizes), node.line, "strengths")
    for size in sizes:
        position = {state: start + rank for rank, state in enumerate(strengths[start : start + size])}
        if position.keys() != set(map(str, range(size))):
            raise tables.error(f"the strengths of {family.name} must list each state of each parent once", node.line)
        own = effects[[position[str(state)] for state in range(size)]]
        table, start = _first_of(table[:, None], own[None]).reshape(-1, family.size), start + size
    tables.fill(family, [f"{value:.15g}" if value > 1e-300 else "0" for value in table.ravel().tolist()])


def _first_of(one: Array, other: Array) -> Array:
    """The distribution of the lesser of two independent states. Nothing is subtracted, so rare states stay exact."""
    return one * (other + _beyond(other)) + other * _beyond(one)


def _beyond(distribution: Array) -> Array:
    later = np.zeros_like(distribution)
    later[..., :-1] = distribution[..., :0:-1].cumsum(-1)[..., ::-1]
    return later


_FILLERS = {"cpt": _fill_table, "deterministic": _fill_deterministic, "noisymax": _fill_noisy_max}
