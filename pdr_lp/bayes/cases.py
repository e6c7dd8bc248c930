"""One query for many cases at once. The cases are an axis of the tables, and a missing cell is a row of ones."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pdr_lp.bayes.circuit import Circuit
from pdr_lp.bayes.elimination import CASE, Array
from pdr_lp.bayes.formulas import Formula
from pdr_lp.bayes.inference import IMPOSSIBLE_CONDITION, IMPOSSIBLE_EVIDENCE, Answer, posterior
from pdr_lp.bayes.network import Network
from pdr_lp.errors import LimitExceeded

MISSING = -1
_CHUNK = 1024
_CHUNK_ENTRIES = 2**22
_STEP_OVERHEAD = 10_000  # What one step of a single posterior costs, in multiplications.


def posteriors(
    network: Network, query: Formula, columns: Sequence[int], cases: ArrayLike, condition: Formula = "true"
) -> list[Answer]:
    """What `posterior` gives for each case: a row with the state of each variable in `columns`, or -1 if missing."""
    states = np.asarray(cases, dtype=np.intp)
    if not states.size:
        return [posterior(network, query, condition=condition)] * len(states)
    shares = None if network.imprecise else _shares(network, query, condition, columns, states)
    if shares is None:
        atoms = np.where(states == MISSING, 0, states + [network.first_atom[column] for column in columns])
        return [posterior(network, query, ("and", [*filter(None, row)]), condition) for row in atoms.tolist()]
    answers: list[Answer] = [(share, share) if share >= 0 else IMPOSSIBLE_EVIDENCE for share in shares.tolist()]
    if condition != "true":
        empty = np.flatnonzero(np.isnan(shares))
        for case, answer in zip(empty, posteriors(network, "true", columns, states[empty]), strict=True):
            if answer != IMPOSSIBLE_EVIDENCE:
                answers[case] = IMPOSSIBLE_CONDITION
    return answers


def _shares(
    network: Network, query: Formula, condition: Formula, columns: Sequence[int], states: NDArray[np.intp]
) -> Array | None:
    """None where one case at a time is cheaper, as there each observation cuts the tables down."""
    circuit = Circuit(network, condition)
    keep = (CASE, circuit.output(query))
    scopes, tables = circuit.factors(circuit.ancestors([keep[1], *columns, *circuit.fixed]))
    scopes += [(CASE,) if column in circuit.fixed else (column, CASE) for column in columns]

    def with_evidence(chunk: NDArray[np.intp]) -> list[Array]:
        seen = []
        for column, cells in zip(columns, chunk.T, strict=True):
            allowed = (cells == np.arange(network.sizes[column])[:, None]) | (cells == MISSING)
            seen.append(allowed[circuit.index((column,))].astype(float, order="C"))
        return tables + seen

    try:
        single = network.plan(scopes, with_evidence(states[:1]), keep)
    except LimitExceeded:
        return None
    if single.work > _STEP_OVERHEAD * len(tables) or max(single.sizes) > _CHUNK_ENTRIES:
        return None
    count = min(_CHUNK, _CHUNK_ENTRIES // max(single.sizes))
    chunks = (with_evidence(states[start : start + count]) for start in range(0, len(states), count))
    return np.concatenate([network.plan(scopes, chunk, keep).shares(chunk)[:, 0] for chunk in chunks])
