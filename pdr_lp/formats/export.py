"""A point network as plain names and tables, from which any format can be written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pdr_lp.bayes.circuit import OPEN_ROWS, point_table
from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.network import Network
from pdr_lp.budget import tick
from pdr_lp.errors import InputError
from pdr_lp.escapes import escaped

_SIGNS = {">=": "ge", "=<": "le", "<=": "le", "<": "lt", ">": "gt", "=": "eq", "+": "plus", "\\+": "not"}
_SIGN = re.compile("|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True))))
_KEYWORDS = frozenset({"network", "variable", "probability", "property", "type", "discrete", "default", "table"})


class Plain(NamedTuple):
    """`rows` has a distribution for each case. The last parent changes fastest."""

    name: str
    states: list[str]
    parents: Sequence[int]
    rows: Array


def plain_variables(network: Network, identifiers: bool) -> tuple[list[Plain], list[tuple[str, str]]]:
    """The variables, and each name that had to change with what it became. A proposition is `true` or `false`."""
    spell: Callable[[str], str] = _identifier if identifiers else lambda name: escaped(name.strip()) or "_"
    names = _distinct([variable.name for variable in network.variables], _as_variable(spell) if identifiers else spell)
    variables, renamed = [], []
    for number, (name, variable, table) in enumerate(zip(names, network.variables, network.tables, strict=True)):
        if (values := point_table(network, number)) is None:
            cause = f"{variable.name} has intervals, and other tools' formats hold only point networks"
            hint = "give each row one number" + f". {OPEN_ROWS}" * (number in network.rules)
            raise InputError(cause, *table.place, hint=hint)
        old = list(variable.states or ("true", "false"))
        states = _distinct(old, spell)
        renamed += [pair for pair in zip([variable.name, *old], [name, *states], strict=True) if pair[0] != pair[1]]
        variables.append(Plain(name, states, table.parents, values.reshape(-1, len(states))))
    return variables, list(dict.fromkeys(renamed))


def written(rows: Array) -> Iterator[list[str]]:
    """Fifteen digits, which hides the last bit that normalising may have changed."""
    for row in rows.tolist():
        tick()
        yield [f"{value:.15g}" for value in row]


def _identifier(name: str) -> str:
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*|0|[1-9][0-9]{0,8}", name) and name.lower() not in _KEYWORDS:
        return name
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    text = _SIGN.sub(lambda sign: f" {_SIGNS[sign[0]]} ", re.sub(r"(?<![\w.])-(?=\d)", "minus ", text))
    text = "_".join(re.findall(r"[A-Za-z0-9]+", text))
    return text if text[:1].isalpha() and text.lower() not in _KEYWORDS else f"s_{text}"


def _as_variable(spell: Callable[[str], str]) -> Callable[[str], str]:
    return lambda name: spell(f"x{name}" if name.isdecimal() else name)


def _distinct(names: list[str], spell: Callable[[str], str]) -> list[str]:
    """A name that needs no change keeps its spelling, and the others make way."""
    spelt = [spell(name) for name in names]
    kept = {new: position for position, new in reversed(list(enumerate(spelt))) if new == names[position]}
    for position, new in enumerate(spelt):
        while kept.setdefault(spelt[position], position) != position:
            spelt[position] = f"{new}_{position + 1}" if spelt[position] == new else f"{spelt[position]}_"
    return spelt
