"""Large programs that few rows decide.

The optimal multipliers of a large program tend to be sparse. So a handful of rows, solved exactly, give the
bound, and what remains is to find a model of all the rows that reaches it. A sample of equally likely worlds
comes close by local search. A small linear program then reweighs groups of them to reach it exactly. The
rows that hold the sample back join the handful, and the bound is tried again.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pdr_lp.blas import one_thread
from pdr_lp.budget import tick
from pdr_lp.solver.lp.certificate import exact_vertex
from pdr_lp.solver.lp.highs import ZERO, Floats, minimise
from pdr_lp.solver.lp.local_search import Flipper
from pdr_lp.solver.lp.pool import Pool
from pdr_lp.solver.lp.program import Model, Outcome, Program, Refutation, Solution

_SAMPLE_SIZE = 2048
_GROUPS = 48
_ROUNDS = 10
_ROWS_A_ROUND = 12
_MOST_FLIPS = 128
_RESAMPLINGS = 6
# The sample aims this far inside each bound, and for this much probability in each open row.
_MARGIN = 0.006
_OPEN_SHARE = 0.03


class Sampler:
    """The worlds are kept from one program to the next, which is usually much like it."""

    def __init__(self) -> None:
        self._worlds: Pool | None = None
        self._random = np.random.default_rng(0)

    @one_thread()
    def solve(self, program: Program, solve_few: Callable[[Program], Outcome]) -> Outcome | None:
        """None if few rows do not seem to decide the program."""
        if not len(program.positions):
            return None
        worlds = self._start(program)
        search = _Search(program, worlds, self._random)
        few = [index for index, row in enumerate(program.rows) if row.open]
        best: Solution | None = None
        for attempt in range(1, _ROUNDS + 1):
            tick(f"looking for a model of {len(program.rows)} rows")
            bound = solve_few(program.with_rows(few))
            sparse = dict(zip(few, bound.multipliers, strict=True))
            multipliers = [sparse.get(index, 0) for index in range(len(program.rows))]
            if isinstance(bound, Refutation):
                return Refutation(multipliers)
            if best is None or best.cost > bound.cost:
                tightest = search.relax(float(bound.cost), _MARGIN / attempt)
                # The bound's own worlds supply any rare kind that the sample lacks.
                columns = Pool(worlds.circuit, worlds.values, worlds.count)
                model = bound.model()
                columns.extend(model.worlds.take(list(model.masses)))
                deciding = [index for index in few if sparse[index]]
                found, binding = _reweighed(program.with_worlds(columns), [*deciding, *tightest], _GROUPS * attempt)
                if found is not None and (best is None or found.cost < best.cost):
                    best = found
                # Many binding rows only show that the groups were too coarse.
                wanted = [*binding, *tightest] if len(binding) <= _ROWS_A_ROUND else tightest
                few += [index for index in dict.fromkeys(wanted) if index not in few][:_ROWS_A_ROUND]
            if best is not None and best.cost == bound.cost:
                self._worlds = worlds
                return best._replace(multipliers=multipliers)
        return None

    def _start(self, program: Program) -> Pool:
        if self._worlds is not None and len(usable := program.with_worlds(self._worlds).positions):
            return self._worlds.take(np.resize(usable, _SAMPLE_SIZE))
        worlds = program.pool.take(np.resize(program.positions, _SAMPLE_SIZE))
        flipper = Flipper(worlds, program.literals, program.hard)
        for move in flipper.moves:
            flipper.changes(move)
            flipper.flip(move, self._random.random(_SAMPLE_SIZE) < 0.5)
        return worlds


class _Search:
    """Lowers the sum of the squared deficits of the rows. A last row asks the cost to be down at a target."""

    def __init__(self, program: Program, worlds: Pool, random: np.random.Generator) -> None:
        self._program, self._worlds, self._random = program, worlds, random
        self._literals = list(dict.fromkeys(program.literals))
        self._flipper = Flipper(worlds, self._literals, program.hard)

    def _coefficients(self, target: float, margin: float) -> csr_array:
        program, position = self._program, {literal: index for index, literal in enumerate(self._literals)}
        levels = np.minimum(program.levels + margin, (1 + program.levels) / 2)
        condition = program.rows[program.demand.index(1)].yes
        entries = [*(1 - levels), target, *-levels, -1.0]
        literals = [*[row.yes for row in program.rows], condition, *[row.no for row in program.rows], program.cost]
        rows = np.tile(np.arange(len(levels) + 1), 2)
        shape = (len(levels) + 1, len(position))
        return csr_array((entries, (rows, [position[literal] for literal in literals])), shape)

    def relax(self, target: float, margin: float) -> list[int]:
        """Search until progress slows. Returns the rows with a deficit, the largest first."""
        coefficients = self._coefficients(target, margin)
        counts = self._flipper.bits().sum(axis=1, dtype=np.int64)
        slack = coefficients @ counts - np.array([*self._program.demand, 0]) * _OPEN_SHARE * _SAMPLE_SIZE
        by_literal = coefficients.T.tolil().rows
        blocks = []
        for move in self._flipper.moves:
            touched = {row for index in move.watched for row in by_literal[index]}
            blocks.append((move, np.array(sorted(touched), np.intp)))
        dense: dict[int, NDArray[np.float32]] = {}
        before = np.inf
        while 0 < (loss := np.square(np.minimum(slack, 0)).sum()) < 0.85 * before:
            before = loss
            self._resample(coefficients, slack)
            floor = -np.sqrt(loss / len(slack)) / 2
            for position in self._random.permutation(len(blocks)).tolist():
                move, rows = blocks[position]
                if len(rows) and slack[rows].min() < floor:
                    if position not in dense:
                        dense[position] = coefficients[rows][:, move.watched].toarray().astype(np.float32)
                    effects = dense[position] @ self._flipper.changes(move).astype(np.float32)
                    where = self._best_flips(slack[rows], effects)
                    slack[rows] += effects[:, where].sum(axis=1)
                    self._flipper.flip(move, where)
        order = np.argsort(slack[:-1])
        return [int(row) for row in order[slack[order] < 0]]

    def _resample(self, coefficients: csr_array, slack: Floats) -> None:
        """Replace the worlds that hurt most by copies of good ones, which no single flip might reach."""
        bits, source = self._flipper.bits().view(np.int8), np.arange(_SAMPLE_SIZE)
        for _ in range(_RESAMPLINGS):
            weights = -np.minimum(slack, 0) @ coefficients
            used = np.flatnonzero(weights)
            order = np.argsort((weights[used].astype(np.float32) @ bits[used].astype(np.float32))[source])
            worst, best = order[:_MOST_FLIPS], source[self._random.permutation(order[-2 * _MOST_FLIPS :])[:_MOST_FLIPS]]
            effects = coefficients @ (bits[:, best] - bits[:, source[worst]])
            count = _steps_downhill(slack, effects)
            slack += effects[:, :count].sum(axis=1)
            source[worst[:count]] = best[:count]
        self._flipper.resample(source)

    def _best_flips(self, slack: Floats, effects: NDArray[np.float32]) -> NDArray[np.bool_]:
        """Flip the worlds that help most, for as long as that lowers the loss."""
        gains = -np.minimum(slack, 0).astype(np.float32) @ effects
        gains *= 1 + self._random.random(_SAMPLE_SIZE, np.float32) / 4
        best = np.argpartition(-gains, _MOST_FLIPS)[:_MOST_FLIPS]
        best = best[np.argsort(-gains[best])]
        best = best[gains[best] > 0]
        where = np.zeros(_SAMPLE_SIZE, bool)
        where[best[: _steps_downhill(slack, effects[:, best])]] = True
        return where


def _steps_downhill(slack: Floats, effects: NDArray[Any]) -> int:
    """How many of the effects, taken in order, lower the loss most."""
    steps = np.hstack([slack[:, np.newaxis], effects]).cumsum(axis=1)
    return int(np.square(np.minimum(steps, 0)).sum(axis=0).argmin())


def _reweighed(program: Program, rows: Sequence[int], groups: int) -> tuple[Solution | None, list[int]]:
    """The best model that scales groups of worlds, which agree on the first of `rows`; and the rows that bind it."""
    labels = program.costs.astype(np.intp)
    for row in rows:
        if labels.max() >= groups:
            break
        labels = np.unique(labels * 3 + program.yes[row] + 2 * program.no[row], return_inverse=True)[1]
    labels[_SAMPLE_SIZE:] = -1 - np.arange(len(labels) - _SAMPLE_SIZE)
    labels = np.unique(labels, return_inverse=True)[1]
    members = (labels[:, np.newaxis] == np.arange(labels.max() + 1)).astype(np.float32)
    yes, no, costs = (np.rint(bits @ members).astype(np.int64) for bits in (program.yes, program.no, program.costs))
    sizes = members.sum(axis=0, dtype=np.float64)
    rough = (yes - program.levels[:, np.newaxis] * (yes + no)) / sizes
    optimum = minimise(costs / sizes, rough, program.demand)
    if optimum is None:
        return None, []
    binding = [int(row) for row in np.argsort(-optimum.multipliers) if optimum.multipliers[row] > ZERO]
    used = np.flatnonzero(optimum.masses > ZERO / 100)
    slack = rough[:, used] @ optimum.masses[used] - program.demand
    vertex = exact_vertex(program.combined(yes[:, used], no[:, used]), program.exact_demand, rough[:, used], slack)
    if vertex is None:
        return None, binding
    shares = {group: Fraction(mass, vertex[1]) for group, mass in zip(used.tolist(), vertex[0], strict=True)}
    cost = sum((share * int(costs[group]) for group, share in shares.items()), Fraction(0))
    masses = {world: shares[group] for world, group in enumerate(labels.tolist()) if group in shares}
    return Solution(cost, [], lambda: Model(program.pool, masses)), binding
