"""DataFrames, and answers in a notebook."""

import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pdr_lp import InputError, Theory
from tests.places import run

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RULES = """
variable(ratio, real). variable(plan, [1, 2]).
default(late, 1/3). default(late | rural, 0.1). default(late | ratio > 0.1, 0.7). default(late | plan = 2, 0.5).
"""
CLAIMS = {"rare": "prob(late, [0, 0.2])"}


@pytest.fixture(scope="module")
def theory():
    return Theory.parse(RULES)


def test_a_frame_keeps_its_index_and_columns_and_gains_floats_rounded_outward(theory):
    frame = pd.DataFrame({"id": ["007", "008", "009"], 5: 1.5, "rural": ["no", "yes", "x"]}, index=["b", "a", "b"])
    before = frame.copy()
    found = theory.batch(frame, "late", claims=CLAIMS)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(found[["id", 5, "rural"]], before)
    for (lower, upper), exact in zip(found[["late_lower", "late_upper"]].values[:2], ("1/3", "0.1"), strict=True):
        assert float(lower) < Fraction(exact) < float(upper) == np.nextafter(lower, 1)
    assert found["rare"].tolist()[:2] == ["no", "yes"]
    assert found.iloc[2][["late_lower", "late_upper", "rare"]].isna().all()


@pytest.mark.parametrize(
    ("name", "column", "answers"),
    [
        ("rural", pd.array([True, False, pd.NA], "boolean"), [0.1, 1 / 3, 1 / 3]),
        ("rural", [1.0, 0.0, np.nan], [0.1, 1 / 3, 1 / 3]),
        ("rural", pd.Series([np.True_, np.int8(0), pd.NA, None], dtype=object), [0.1, 1 / 3, 1 / 3, 1 / 3]),
        ("rural", pd.Categorical(["Y", "N", None]), [0.1, 1 / 3, 1 / 3]),
        ("plan", pd.array([2, 1, pd.NA], "Int64"), [0.5, 1 / 3, 1 / 3]),
        ("plan", [2.0, np.nan], [0.5, 1 / 3]),
        ("ratio", np.array([0.1, 0.2, np.nan], "float32"), [1 / 3, 0.7, 1 / 3]),
        ("ratio", pd.array([0.1, 0.2, pd.NA], "Float32"), [1 / 3, 0.7, 1 / 3]),
        ("ratio", pd.cut([0.05, 3], [0, 0.1, np.inf]), [1 / 3, 0.7]),
    ],
)
def test_the_types_of_pandas_mean_what_they_show(theory, name, column, answers):
    frame = pd.DataFrame({name: column})
    assert theory.batch(frame, "late")["late_lower"].tolist() == pytest.approx(answers)
    assert [theory.tight("late", frame.iloc[n]).lower for n in range(len(frame))] == pytest.approx(answers)


def test_polars_comes_back_as_polars(theory):
    found = theory.batch(
        pl.DataFrame({"rural": [True, None], "ratio": [None, 0.5]}), "late", claims=CLAIMS, rounded=True
    )
    assert found.rows() == [(True, None, "0.1", "0.1", "yes", ""), (None, 0.5, "0.7", "0.7", "no", "")]


def test_an_empty_frame_gains_its_columns(theory):
    assert theory.batch(pd.DataFrame({"rural": []}), "late").shape == (0, 4)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame([[1, 1]], columns=["rural", "rural"]), "the same name"),
        (pd.DataFrame({"rural": [1], "note": ""}), "already has"),
        (pd.DataFrame({"urban": [1]}), "no column names"),
        (pl.LazyFrame({"rural": [1]}), "in memory"),
    ],
)
def test_a_frame_that_cannot_be_used_is_refused(theory, frame, cause):
    with pytest.raises(InputError, match=cause):
        theory.batch(frame, "late")


def test_mappings_import_no_dataframe_library():
    script = (
        "import sys, pdr_lp; list(pdr_lp.Theory.parse('default(a|b).').batch([{'b': 1}], 'a')); print(*sys.modules)"
    )
    assert {"pandas", "polars", "narwhals"}.isdisjoint(run(sys.executable, "-c", script, status=0).stdout.split())


def test_a_notebook_shows_answers_and_reasons_with_names_as_text():
    theory = Theory.parse("default('<img src=x>' | a, [0.25, 0.75]).")
    answer, explanation = (ask("'<img src=x>'", "a, '<b>'")._repr_html_() for ask in (theory.tight, theory.why))
    assert "<strong>[0.25, 0.75]</strong>" in answer
    assert "margin-left: 25.00%; width: 50.00%" in answer
    assert "&lt;img src=x&gt;" in explanation.partition("<pre")[2]
    assert not any(tag in page for tag in ("<img", "<b>") for page in (answer, explanation))
