"""A variable's odds ratios and baseline defaults, by logistic regression.

Each default has an intercept where it alone is in force, and each ratio a coefficient where it is in force. scipy
maximises the likelihood, and the intervals are Wald's. A fact that is not fitted is an offset. If it has an interval,
the regression is run at both ends, and the result is the hull.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import lru_cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit, ndtri

from pdr_lp import blas
from pdr_lp.tables.data.coding import Floats
from pdr_lp.tables.data.factors import Model, Patterns, Truths
from pdr_lp.tables.data.intervals import Count, outward, signed
from pdr_lp.tables.data.rules import Bounds, Outline, Rule
from pdr_lp.tables.data.sample import Sample

# An estimate that runs away to infinity ends with a standard error far above this, and no other comes near it.
_RUNAWAY_ERROR = 30


def fitted_jointly(
    outline: Outline, sample: Sample, about: frozenset[str], wanted: Collection[int], confidence: float
) -> dict[int, Bounds]:
    """The bounds of the `wanted` facts of one variable."""
    with blas.one_thread():
        return _Regression(Model(outline, about, dict.fromkeys(wanted)), sample).bounds(confidence)


class _Regression:
    """The terms are the model's rules, and two more intercepts: for rows with no default, and for rows with rivals."""

    def __init__(self, model: Model, sample: Sample) -> None:
        self._model, self._patterns = model, model.patterns(sample)
        self._size = size = len(model.rules) + 2
        self._intercepts = [*model.defaults, size - 2, size - 1]
        self._known = {line: ends for line, rule in enumerate(model.rules) if (ends := self._offsets(rule)) is not None}
        self._idle = [line for line in model.strict if model.rules[line].is_certain]
        self._hits, self._cases = self._totals()
        # Where all of an intercept's rows agree it has no finite estimate, and they say nothing of the ratios.
        self._pure = [
            line for line in self._intercepts if line not in self._known and self._hits[line] in (0, self._cases[line])
        ]
        self._free = [line for line in (*self._intercepts, *model.factors) if line not in (*self._known, *self._pure)]

    def _offsets(self, rule: Rule) -> Floats | None:
        """None for a fact to estimate. So is a default that reaches 0 or 1, though it stays as it is written."""
        if rule.kind == "strict" or (bounds := self._model.bounds(rule)) is None:
            return None
        ends: Floats = (logit if rule.kind == "default" else np.log)(np.array(bounds, float))
        return ends if np.isfinite(ends).all() else None

    def _terms(self, patterns: Patterns) -> Truths:
        terms = np.vstack([patterns.in_force, np.zeros((2, len(patterns.hits)), bool)])
        standing = terms[self._model.defaults].sum(axis=0)
        terms[self._model.defaults] &= standing == 1
        terms[-2:] = standing == 0, standing > 1
        terms &= ~terms[self._idle].any(axis=0)
        return terms

    def _totals(self) -> Floats:
        totals = np.zeros((2, self._size))
        for patterns in self._patterns():
            totals += [patterns.hits, patterns.cases] @ self._terms(patterns).T
        return totals

    def _designs(self) -> Iterator[tuple[Floats, Truths, Floats, Floats]]:
        for patterns in self._patterns():
            terms = self._terms(patterns)
            used = ~terms[self._pure].any(axis=0)
            yield terms[self._free].astype(float), terms[[*self._known]], patterns.hits * used, patterns.cases * used

    def bounds(self, confidence: float) -> dict[int, Bounds]:
        model, found = self._model, {}
        ends = self._ends(confidence) if self._free else np.zeros((0, 2))
        for line, (low, high) in zip(self._free, ends, strict=True):
            if line < len(model.rules):
                found[line] = outward(*map(float, (np.exp if line in model.factors else expit)([low, high])))
        for line in model.factors:
            model.sizes.update(dict.fromkeys(model.rules[line].twins, found[line]) if line in found else {})
        for line in (line for line in self._pure if line < len(model.rules)):
            count = Count(int(self._hits[line]), int(self._cases[line]))
            shifts = ((model.shifts(each.in_force), each.cases * self._terms(each)[line]) for each in self._patterns())
            found[line] = outward(*(model.baseline(count, shifts, confidence) if count.cases else (0, 1)))
        rules = [(model.rules[line], bounds) for line, bounds in found.items()]
        return {id_: signed(bounds, rule.side) for rule, bounds in rules for id_ in rule.twins or [rule.id]}

    def _ends(self, confidence: float) -> Floats:
        self._must_be_identified()
        is_intercept = np.isin(self._free, self._intercepts)
        estimate = is_intercept * logit((self._hits[self._free] + 0.5) / (self._cases[self._free] + 1))
        ends = []
        for offsets in np.unique(np.reshape([*self._known.values()], (-1, 2)).T, axis=0):
            estimate, errors = self._maximised(estimate, offsets)
            if (runaway := ~(errors < _RUNAWAY_ERROR)).any():
                raise self._refusal(
                    "the table gives no finite estimate (separation), as the outcome never varies in a class of",
                    runaway,
                    "write such a factor's size yourself, give its class a default instead, or merge it with another",
                )
            ends += [estimate + side * ndtri((1 + confidence) / 2) * errors for side in (-1, 1)]
        return np.stack([np.min(ends, axis=0), np.max(ends, axis=0)], axis=1)

    def _must_be_identified(self) -> None:
        moments = np.zeros((len(self._free),) * 2)
        for design, _, _, cases in self._designs():
            moments += (design * (cases > 0)) @ design.T
        if (unseen := moments.diagonal() == 0).any():
            if self._cases[self._free][unseen].all():
                cause = "the table gives no finite estimate (separation), as the outcome never varies in the classes of"
                raise self._refusal(cause, unseen, "write its size yourself, or fit it on more rows")
            cause = "an odds ratio needs cases that give its variable and all the parents, and there are none for"
            raise self._refusal(cause, unseen, "write its size yourself, or take it out")
        scale = np.sqrt(moments.diagonal())
        values, vectors = np.linalg.eigh(moments / scale / scale[:, None])
        if (tied := (np.abs(vectors[:, values < 1e-11]) > 1e-6).any(axis=1)).any():
            raise self._refusal(
                "these facts are collinear in the table, so their effects cannot be told apart",
                tied,
                "take one of the factors out, or write its size yourself; one class must be left to the baseline",
            )

    def _maximised(self, start: Floats, offsets: Floats) -> tuple[Floats, Floats]:
        """The estimate, and its standard errors."""

        @lru_cache(2)
        def misfit(point: tuple[float, ...]) -> tuple[float, Floats, Floats]:
            value, slope, curvature = 0.0, np.zeros(len(point)), np.zeros((len(point),) * 2)
            for design, known, hits, cases in self._designs():
                scores = np.array(point) @ design + offsets @ known
                risks = expit(scores)
                value += hits @ np.logaddexp(0, -scores) + (cases - hits) @ np.logaddexp(0, scores)
                slope += design @ (cases * risks - hits)
                design *= np.sqrt(cases * risks * expit(-scores))
                curvature += design @ design.T
            return value, slope, curvature

        found = minimize(
            lambda point: misfit(tuple(point))[:2],
            start,
            jac=True,
            hess=lambda point: misfit(tuple(point))[2],
            method="trust-exact",
            options={"gtol": 1e-5, "initial_trust_radius": 4, "maxiter": 200},
        )
        values, vectors = np.linalg.eigh(misfit(tuple(found.x))[2])
        return found.x, np.sqrt(vectors**2 @ (1 / np.maximum(values, 1e-12)))

    def _refusal(self, cause: str, among: Truths, hint: str) -> Exception:
        rules = self._model.rules
        named = [
            rules[line] for line, is_named in zip(self._free, among, strict=True) if is_named and line < len(rules)
        ]
        return self._model.outline.refusal(f"{cause}:", named or [rules[line] for line in self._model.factors], hint)
