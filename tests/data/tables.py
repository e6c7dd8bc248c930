"""Tables of cases with known counts or known rates."""

import io
import warnings

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from pdr_lp import Theory
from pdr_lp.tables.data.sources import CsvFile


def counted(head, *classes):
    """Each class is its cells, how many rows have `head`, and how many there are."""
    return [{**cells, head: number < hits} for cells, hits, cases in classes for number in range(cases)]


def drawn(seed, size, risk, **shares):
    """A column of truths for each of `shares`, and a `claim` with the probability `risk(frame)`."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.random(size) < share for name, share in shares.items()})
    return frame.assign(claim=random.random(size) < risk(frame))


def csv_file(text):
    return CsvFile(io.StringIO(text), "t.csv")


def fitted(text, rows, **options):
    """The fitted theory, and its notes."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        theory = (Theory.parse(text) if isinstance(text, str) else text).fit(rows, **options)
    return theory, "\n".join(str(each.message) for each in caught)


def bounds(theory, query, given="true", under=None):
    answer = theory.tight(query, given, under)
    return float(answer.lower), float(answer.upper)


def exact(hits, cases, confidence=0.95):
    return tuple(binomtest(hits, cases).proportion_ci(confidence))


def is_rounded_outward(found, expected):
    return (
        expected[0] - 1e-4 <= found[0] <= expected[0] + 1e-12 and expected[1] - 1e-12 <= found[1] <= expected[1] + 1e-4
    )
