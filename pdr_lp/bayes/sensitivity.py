"""Which cpt rows matter to a posterior.

One pass up and down a plan gives its derivative with respect to every entry of every table. An interval row has no
derivative: its effect is how much narrower the answer is with that row at its midpoint.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.diagnosis import cell_weights
from pdr_lp.bayes.elimination import Array
from pdr_lp.bayes.formulas import Formula
from pdr_lp.bayes.inference import posterior
from pdr_lp.bayes.jeffrey import Uncertain
from pdr_lp.bayes.network import Network, Row
from pdr_lp.bayes.rows import entry_rows, family_table
from pdr_lp.budget import tick
from pdr_lp.errors import InputError

_NOISE = 1e-14


class Question(NamedTuple):
    query: Formula
    condition: Formula
    certain: Sequence[Formula]
    uncertain: Uncertain

    def width(self, network: Network) -> float | None:
        answer = posterior(network, self.query, ("and", self.certain), self.condition, self.uncertain)
        return None if isinstance(answer, str) else answer[1] - answer[0]


class _Rows:
    """A network's rows by variable, each with its position among them all."""

    def __init__(self, network: Network) -> None:
        self.all = list(network.rows())
        self.positions: dict[int, list[int]] = {}
        self._entries: dict[int, NDArray[np.intp]] = {}
        for position, row in enumerate(self.all):
            self.positions.setdefault(network.locate(row.head)[0], []).append(position)

    def family(self, variable: int) -> list[Row]:
        return [self.all[position] for position in self.positions[variable]]

    def entries(self, network: Network, variable: int) -> NDArray[np.intp]:
        """For each entry of the variable's table, the position of its row. One that takes the rest gets their count."""
        if variable not in self._entries:
            positions = np.array([*self.positions[variable], len(self.all)])
            self._entries[variable] = positions[entry_rows(network, self.family(variable))]
        return self._entries[variable]


def row_effects(network: Network, question: Question) -> Array | None:
    """The effect of each of `network.rows()`, or None if the question has no answer."""
    if (found := _derivatives(network.member(0, 0), question)) is None:
        return None
    if (rows := network.shared.get(_Rows)) is None:
        rows = network.shared[_Rows] = _Rows(network)
    tables = [(variable, table) for variable, table in found if variable in rows.positions]
    positions = [np.zeros(0, np.intp), *[rows.entries(network, variable).ravel() for variable, _ in tables]]
    slopes = [np.zeros(0), *[table.ravel() for _, table in tables]]
    effects: Array = np.bincount(np.concatenate(positions), np.concatenate(slopes), len(rows.all) + 1)[:-1] + 0.0
    if network.intervals:
        effects[[row.lower != row.upper for row in rows.all]] = 0
        for position, narrowing in _narrowings(network, question, rows):
            effects[position] = narrowing
    return effects


def _derivatives(network: Network, question: Question) -> list[tuple[int, Array]] | None:
    """Variables with their tables of derivatives. With uncertain evidence, each cell adds its share."""
    query, condition, certain, uncertain = question
    if not uncertain:
        return _table_derivatives(Circuit(network, ("and", [*certain, condition]), query), query)
    if condition != "true":
        raise InputError(
            "sensitivity takes uncertain evidence or a condition, not both", hint="use likelihood(F, Ratio)"
        )
    if (cells := cell_weights(network, ("and", certain), uncertain)) is None:
        return None
    return [
        (variable, weight * table)
        for cell, _, weight in cells
        for variable, table in _table_derivatives(Circuit(network, ("and", [*certain, cell]), query), query) or ()
    ]


def _narrowings(network: Network, question: Question, rows: _Rows) -> Iterator[tuple[int, float]]:
    query, condition, certain, uncertain = question
    asked = ("and", [query, condition, *[formula for formula, _, _ in uncertain]])
    circuit, width = Circuit(network, ("and", certain), asked), question.width(network)
    for variable in sorted(
        circuit.rows.keys() & rows.positions.keys() & {*circuit.relevant([circuit.output(asked)])[0]}
    ):
        entries = rows.entries(network, variable)
        left = set(entries[circuit.index(circuit.scopes[variable][:-1])].ravel().tolist())
        for place, position in enumerate(rows.positions[variable]):
            if width and position in left and rows.all[position].lower != rows.all[position].upper:
                tick()
                centre = Fraction(network.values[variable][entries == position][0])
                narrower = question.width(_at_midpoint(network, variable, rows.family(variable), place, centre))
                yield position, 0.0 if narrower is None else max(0.0, width - narrower)


def _at_midpoint(network: Network, variable: int, family: list[Row], place: int, centre: Fraction) -> Network:
    """Where the other values of the distribution rule out the midpoint, the row takes its value at their `centre`."""
    row = family[place]
    for value in ((row.lower + row.upper) / 2, centre):
        family[place] = row._replace(lower=value, upper=value)
        with suppress(InputError):
            return network.with_table(variable, family_table(network, family))
    return network


def _table_derivatives(circuit: Circuit, query: Formula) -> list[tuple[int, Array]] | None:
    """For each variable whose table bears on the query, an array like that table. None if the evidence is impossible.

    As an entry grows, the others of its distribution shrink in proportion, or equally if they are all 0.
    """
    network, output = circuit.network, circuit.output(query)
    bearing, doubtful = circuit.relevant([output])
    scopes, tables = circuit.factors(bearing + doubtful)
    others = circuit.intervened | network.rules.keys()
    slots = [slot for slot, variable in enumerate(bearing) if variable < len(network.sizes) and variable not in others]
    if (found := network.plan(scopes, tables, (output,)).share_gradients(tables, slots)) is None:
        return None
    shares, gradients = found
    effects = []
    for slot, part in gradients.items():
        table = circuit.values[variable := bearing[slot]]
        if table.shape[-1] > 1:
            gradient = np.zeros(table.shape)
            gradient[circuit.index(circuit.scopes[variable])] = part
            effect = gradient - _others_mean(gradient, table)
            effects.append((variable, np.where(abs(effect) > _NOISE * shares[0] * shares[1], effect, 0.0)))
    return effects


def _others_mean(gradient: Array, table: Array) -> Array:
    """For each entry, the mean gradient of the rest of its distribution, weighted by their probabilities."""
    if table.shape[-1] == 2:
        return gradient[..., ::-1]
    weight = _others(table)
    mean: Array = _others(gradient * table) / np.where(weight > 0, weight, 1)
    return mean if weight.all() else np.where(weight > 0, mean, _others(gradient) / (table.shape[-1] - 1))


def _others(values: Array) -> Array:
    """The sum of all but each entry along the last axis. A difference would lose what is small beside that entry."""
    sums = np.zeros(values.shape)
    sums[..., 1:] = values[..., :-1].cumsum(-1)
    sums[..., :-1] += values[..., :0:-1].cumsum(-1)[..., ::-1]
    return sums
