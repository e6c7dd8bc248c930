"""Exact probabilistic default reasoning from Prolog facts."""

from pdr_lp.audit import Audit
from pdr_lp.errors import GuessedEncoding, ImpossibleEvidence, InconsistentTheory, InputError, LimitExceeded, PdrError
from pdr_lp.results import Answer, Conflict, Explanation, Fact, Node, Query, Ranking
from pdr_lp.theory import Theory

__all__ = [
    "Answer",
    "Audit",
    "Conflict",
    "Explanation",
    "Fact",
    "GuessedEncoding",
    "ImpossibleEvidence",
    "InconsistentTheory",
    "InputError",
    "LimitExceeded",
    "Node",
    "PdrError",
    "Query",
    "Ranking",
    "Theory",
]
