"""The paper's definitions read by brute force, in exact arithmetic. It shares no code with the engine.

    >>> theory = Reference("strict(bird | penguin). default(fly | bird, [0.9, 1]).")
    >>> theory.tight("fly", given="penguin", under="lex")
    (Fraction(9, 10), Fraction(1, 1))

`generate` makes theories to ask it about, and `compare` holds the engine to its answers.
"""

from .semantics import DEFAULT_SEMANTICS, SEMANTICS, Inconsistent, Reference
from .syntax import Constraint, read_constraint, read_facts, read_term
from .worlds import holds, probability, satisfies

__all__ = [
    "DEFAULT_SEMANTICS",
    "SEMANTICS",
    "Constraint",
    "Inconsistent",
    "Reference",
    "holds",
    "probability",
    "read_constraint",
    "read_facts",
    "read_term",
    "satisfies",
]
