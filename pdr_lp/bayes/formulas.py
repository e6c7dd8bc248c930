"""Formulas in the solver's wire format. Every connective is read as a count of its operands."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Formula: TypeAlias = "int | str | tuple[str, Sequence[Formula]]"
Truth: TypeAlias = NDArray[np.bool_]

# From Prolog a connective and its operands come as a list.
COMPOUND = (tuple, list)

# The truth value that is counted, and the result for a count of 0, 1, ...; the last stands for any higher count too.
CONNECTIVES = {
    "and": (False, (True, False)),
    "or": (True, (False, True)),
    "iff": (True, (True, False, True)),
    "amo": (True, (True, True, False)),
    "many": (True, (False, False, True)),
}


def flatten(formula: Formula, connective: str = "and") -> list[Formula]:
    """The conjuncts, or disjuncts, however they are bracketed."""
    found, waiting = [], [formula]
    neutral = "true" if connective == "and" else "false"
    while waiting:
        part = waiting.pop()
        if isinstance(part, COMPOUND) and part[0] == connective:
            waiting += part[1][::-1]
        elif part != neutral:
            found.append(part)
    return found


def negation(formula: Formula) -> Formula:
    return -formula if isinstance(formula, int) else ("iff", [formula, "false"])


def operands(formula: tuple[str, Sequence[Formula]]) -> Sequence[Formula]:
    return flatten(formula, formula[0]) if formula[0] in ("and", "or") else formula[1]


def literals(formula: Formula) -> Iterator[int]:
    waiting = [formula]
    while waiting:
        part = waiting.pop()
        if isinstance(part, int):
            yield part
        elif isinstance(part, COMPOUND):
            waiting += part[1][::-1]


def constant(value: bool) -> str:
    return "true" if value else "false"


def substituted(formula: Formula, literal: Callable[[int], Formula]) -> Formula:
    """With each literal replaced. What the constants then decide becomes a constant too."""
    if isinstance(formula, int):
        return literal(formula)
    if isinstance(formula, str):
        return formula
    counted, results = CONNECTIVES[formula[0]]
    parts = [substituted(part, literal) for part in formula[1]]
    least, unknown = parts.count(constant(counted)), [part for part in parts if not isinstance(part, str)]
    if len(values := set(results[min(least, len(results) - 1) : least + len(unknown) + 1])) == 1:
        return constant(values.pop())
    if formula[0] not in ("and", "or"):
        return formula[0], parts
    return unknown[0] if len(unknown) == 1 else (formula[0], unknown)


def evaluate(formula: Formula, literal: Callable[[int], Truth]) -> Truth:
    """The formula's truth table, given those of its literals. They broadcast against each other."""
    if isinstance(formula, int):
        return literal(formula)
    if isinstance(formula, str):
        return np.array(formula == "true")
    counted, results = CONNECTIVES[formula[0]]
    count: Any = np.int8(0)
    for operand in operands(formula):
        count = np.minimum(count + (evaluate(operand, literal) == counted), np.int8(len(results) - 1))
    return np.asarray(np.array(results)[count])
