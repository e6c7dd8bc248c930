"""A clinic's page of rules, with invented numbers: 45 defaults.

A dozen risk factors bear on one illness, three tests have exceptions, and everything has a base rate.
"""

import random

# The share of patients who have each factor, and their risk.
FACTORS = {
    "elderly": ("[0.25, 0.3]", "[0.04, 0.05]"),
    "smoker": ("[0.15, 0.2]", "[0.025, 0.035]"),
    "obese": ("[0.2, 0.3]", "[0.02, 0.03]"),
    "diabetic": ("[0.08, 0.1]", "[0.021, 0.033]"),
    "drinker": ("[0.1, 0.15]", "[0.018, 0.024]"),
    "family_history": ("[0.05, 0.08]", "[0.031, 0.042]"),
    "polyps": ("[0.03, 0.05]", "[0.06, 0.08]"),
    "colitis": ("[0.01, 0.02]", "[0.07, 0.1]"),
    "weight_loss": ("[0.02, 0.04]", "[0.05, 0.07]"),
    "bleeding": ("[0.04, 0.06]", "[0.08, 0.11]"),
    "active": ("[0.3, 0.4]", "[0.005, 0.008]"),
    "screened": ("[0.2, 0.25]", "[0.002, 0.004]"),
}
TESTS = ("stool_test", "anaemia", "marker")
CONFOUNDERS = ("anticoagulant", "kidney_disease")
_REST = r"""
default(ill, [0.01, 0.015]).
default(ill | (elderly, bleeding), [0.14, 0.18]).
default(ill | (elderly, weight_loss), [0.11, 0.13]).
default(ill | (polyps, family_history), [0.12, 0.16]).
default(ill | (elderly, screened), [0.016, 0.019]).
default(ill | (smoker, drinker), [0.045, 0.055]).
default(ill | (colitis, screened), [0.035, 0.045]).
default(anticoagulant, [0.05, 0.08]).
default(kidney_disease, [0.03, 0.05]).
default(stool_test | ill, [0.85, 0.92]).
default(stool_test | \+ ill, [0.05, 0.08]).
default(stool_test | (\+ ill, anticoagulant), [0.15, 0.2]).
default(stool_test | (\+ ill, colitis), [0.3, 0.4]).
default(anaemia | ill, [0.4, 0.5]).
default(anaemia | \+ ill, [0.06, 0.1]).
default(anaemia | (\+ ill, kidney_disease), [0.3, 0.4]).
default(anaemia | (ill, bleeding), [0.65, 0.75]).
default(marker | ill, [0.45, 0.55]).
default(marker | \+ ill, [0.03, 0.05]).
default(marker | (\+ ill, smoker), [0.1, 0.15]).
default(marker | (\+ ill, kidney_disease), [0.18, 0.22]).
"""
TEXT = _REST.lstrip() + "".join(
    f"default({name}, {share}).\ndefault(ill | {name}, {risk}).\n" for name, (share, risk) in FACTORS.items()
)


def patients(count: int, rng: random.Random) -> list[dict[str, str]]:
    """Distinct rows of a table. A tenth of the cells are empty."""
    names, rows = [*FACTORS, *CONFOUNDERS, *TESTS], {}
    while len(rows) < count:
        cells = tuple(rng.choices(["yes", "no", ""], [2, 7, 1], k=len(names)))
        rows[cells] = dict(zip(names, cells, strict=True))
    return list(rows.values())
