"""Every network whose rows lie at vertices of their intervals.

A joint probability is linear in each row, so the ratio of two is extreme at vertices. Every case of a table varies
on its own, also where one cpt fact covers several. The choice of vertices for a table is one more axis of that table,
which elimination keeps: partial sums are then shared by all the combinations that agree on them.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.elimination import CASE, Array, Plan
from pdr_lp.bayes.ordering import Scope
from pdr_lp.budget import tick
from pdr_lp.errors import LimitExceeded

MAX_COMBINATIONS = 2**24
MAX_TOTAL_WORK = 2**38
_CHUNK_ENTRIES = 2**20


class _Choice(NamedTuple):
    """The vertices that one row may take, the slot of its table, and its position there."""

    slot: int
    position: tuple[int, ...]
    vertices: Array


def _too_many(cause: str) -> LimitExceeded:
    return LimitExceeded(
        f"the interval rows that bear on this query {cause}",
        hint="give some of these rows single probabilities, or ask under zero for wider bounds",
    )


def _choices(circuit: Circuit, members: list[int], varying: Iterable[int], combinations: int) -> Iterator[_Choice]:
    for variable in varying:
        table, slot = circuit.network.tables[variable], members.index(variable)
        cases = np.arange(len(table.boxes)).reshape(table.values.shape[:-1])[circuit.index(table.parents)]
        state = circuit.fixed.get(variable)
        for index, case in np.ndenumerate(cases):
            box = table.boxes[int(case)]
            if box is None or (state is not None and box.lower[state] == box.upper[state]):
                continue
            if state is None:
                vertices = box.vertices()
            else:
                vertices = np.array([box.lower[state] / box.whole, box.upper[state] / box.whole])
            combinations *= len(vertices)
            if combinations > MAX_COMBINATIONS:
                raise _too_many(f"have more than {MAX_COMBINATIONS:,} combinations of vertices")
            yield _Choice(slot, index, vertices)


def _side_by_side(choices: list[_Choice], tables: list[Array], room: int) -> list[list[tuple[Array, Array]]]:
    """Give the tables a last axis for their rows' vertices, with at most `room` combinations in all.

    A row whose vertices do not fit takes them in turns. Each turn is a view of its table, and the values for it.
    """
    for slot in {choice.slot for choice in choices}:
        tables[slot] = np.array(tables[slot])[..., None]
    layout = []
    for slot, _, vertices in choices:
        width = min(len(vertices), room)
        room //= width
        layout.append((width, tables[slot].shape[-1]))
        tables[slot] = np.tile(tables[slot], width)
    turns = []
    for (slot, position, vertices), (width, before) in zip(choices, layout, strict=True):
        row = tables[slot][position]
        target = row.reshape(*row.shape[:-1], -1, width, before)
        starts = [min(start, len(vertices) - width) for start in range(0, len(vertices), width)]
        slices = [vertices[start : start + width].T[..., None, :, None] for start in starts]
        target[...] = slices[0]
        if len(slices) > 1:
            turns.append([(target, each) for each in slices])
    return turns


def extreme_networks(
    circuit: Circuit, members: list[int], varying: Iterable[int], keep: Scope, repeats: int = 1
) -> Iterator[tuple[Plan, list[Array]]]:
    """Plans and tables whose results have some axes of choices before `keep`, and together cover all combinations.

    Of the tables of `members` only those `varying` leave their centre. The caller uses each result `repeats` times.
    """
    scopes, tables = circuit.factors(members)
    plan = circuit.network.plan(scopes, tables, keep)
    choices = sorted(_choices(circuit, members, varying, repeats), key=lambda choice: -len(choice.vertices))
    room = max(1, _CHUNK_ENTRIES // max(plan.sizes))
    turns = _side_by_side(choices, tables, room)
    axes, views = [], tables.copy()
    for slot in sorted({choice.slot for choice in choices}):
        if tables[slot].shape[-1] > 1:
            axes.append(CASE - 1 - slot)
            scopes[slot] += (axes[-1],)
        else:
            views[slot] = tables[slot][..., 0]
    plan = circuit.network.plan(scopes, views, (*axes, *keep))
    if turns and plan.work * math.prod(map(len, turns)) > MAX_TOTAL_WORK:
        raise _too_many(f"need more than {MAX_TOTAL_WORK:,} multiplications in a network of this size")
    for turn in product(*turns):
        tick()
        for target, values in turn:
            target[...] = values
        yield plan, views


def corner_logs(circuit: Circuit, members: list[int], varying: Iterable[int], keep: Scope, most: int) -> Array | None:
    """The logarithm of the result, with an axis for each row's vertices before `keep`. None past `most` corners."""
    scopes, tables = circuit.factors(members)
    axes: list[int] = []
    corners = 1
    for slot, position, vertices in _choices(circuit, members, varying, 1):
        corners *= len(vertices)
        if corners > most:
            return None
        axes.append(CASE - 1 - len(axes))
        table = np.repeat(np.asarray(tables[slot])[..., None], len(vertices), axis=-1)
        earlier = sum(variable < CASE for variable in scopes[slot])
        table[position] = np.expand_dims(vertices.T, tuple(range(-1 - earlier, -1)))
        scopes[slot], tables[slot] = (*scopes[slot], axes[-1]), table
    return circuit.network.plan(scopes, tables, (*axes, *keep)).logs(tables)
