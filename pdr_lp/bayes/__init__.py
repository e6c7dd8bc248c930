"""Inference in Bayes networks, on numbers only. It is exact for points, and `credal` bounds it for intervals.

Variables are numbered from 0 and atoms from 1, one atom for each state of each variable, in order. Formulas come in
the solver's wire format. An answer is `(lower, upper)`, or the reason why it is empty.

>>> from fractions import Fraction as F
>>> rain, wet = Variable("rain"), Variable("wet")  # atoms 1, 2 and 3, 4
>>> rows = [(1, "true", F(1, 2), F(1, 2)), (3, 1, F(3, 4), F(3, 4)), (3, -1, F(1, 4), F(1, 4))]
>>> posterior(from_rows([rain, wet], [Row(*row) for row in rows]), 1, evidence=3)
(0.75, 0.75)
"""

from pdr_lp.bayes.cases import posteriors
from pdr_lp.bayes.inference import IMPOSSIBLE_CONDITION, IMPOSSIBLE_EVIDENCE, Answer, posterior
from pdr_lp.bayes.influence import Influence, influences
from pdr_lp.bayes.network import Network, Row, Variable
from pdr_lp.bayes.propagation import marginals
from pdr_lp.bayes.rows import constraints, from_rows

__all__ = [
    "IMPOSSIBLE_CONDITION",
    "IMPOSSIBLE_EVIDENCE",
    "Answer",
    "Influence",
    "Network",
    "Row",
    "Variable",
    "constraints",
    "from_rows",
    "influences",
    "marginals",
    "posterior",
    "posteriors",
]
