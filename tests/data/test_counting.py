"""Counting by arrays gives what reading row by row does."""

import io
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import Theory
from pdr_lp.tables.cells import CellError
from pdr_lp.tables.columns import Layout
from pdr_lp.tables.csv_files import HEADER_LINES, CsvTable
from pdr_lp.tables.data import sources
from pdr_lp.tables.data.coding import Coder
from pdr_lp.tables.subjects import Spanning
from pdr_lp.tables.vocabulary import vocabulary_of
from tests.data.tables import csv_file

THEORY = Theory.parse("""variable(x, real, [range(-5, 2000)]). variable(n, integer).
    variable(sky, [sun, 'Rain, heavy']). default(a | (x > 0.1, x < 1.234, n >= 3), 0.5).""")
ODD_NUMBERS = """|NA|0.1|0.10000000000000001|0.1000000000000000001|1.234|"1,234"|1.233|1,5|-0|-5.5|3|2.0|2.5|003|1e3|\
2000|2000.1|<1|1-4| 7 |.5|5.|-|.|1.2.3|--1|"4"|٣"""
NUMBERS = st.sampled_from(ODD_NUMBERS.split("|")) | st.floats(-10, 3000).map(repr)
TRUTHS = st.sampled_from(["", "1", "0", "yes", "No", "TRUE", "0.5", "?", "x", '"no"', '""', "✓", "negative"])
STATES = st.sampled_from(["", "sun", "SUN", '"Rain, heavy"', '"s""un"', "s" * 70, "rain heavy"])
REMARKS = st.sampled_from(["", "plain", '"two\nlines"', '5" nail', '"a,b;c"', '"say ""so"""', "é" * 40, "\0"])
ROWS = st.lists(
    st.tuples(TRUTHS, NUMBERS, NUMBERS, STATES, REMARKS) | st.lists(st.sampled_from(["", "1"])), max_size=12
)


def said(reading):
    return reading.pieces if isinstance(reading, Spanning) else reading


def row_by_row(text):
    table = CsvTable(io.StringIO(text), "t.csv", vocabulary_of(THEORY))
    columns = Layout(table.header, vocabulary_of(THEORY), marks=table.marks).columns.values()

    def read(column, cell):
        try:
            return said(column.read(cell)) if cell else None
        except CellError:
            return None

    return {row.line: [read(each, row.cells[each.position]) for each in columns] for row in table if not row.fault}


def by_arrays(text):
    source, found = sources.Source(csv_file(text), vocabulary_of(THEORY)), {}
    coders = [Coder(each) for each in Layout(source.header, vocabulary_of(THEORY), marks=source.marks).columns.values()]
    for slab in source.slabs:
        codes = [coder.codes(slab.column(coder.column.position), slab.places) for coder in coders]
        for line, *row in zip(slab.places.tolist(), *codes, strict=True):
            found[line] = [said(coder.readings[code]) for coder, code in zip(coders, row, strict=True)]
    return found


@settings(max_examples=150)
@given(ROWS, st.sampled_from(",;\t"), st.sampled_from([1, 40, 10_000]), st.booleans())
def test_both_readers_find_the_same_in_every_cell(rows, separator, size, ends_its_line):
    top = [("a", "x", "n", "sky", "remark"), *[("1", "2", "3", "sun", "")] * HEADER_LINES]
    text = "\n".join(separator.join(row) for row in (*top, *rows)) + "\n" * ends_its_line
    with pytest.MonkeyPatch.context() as patch:
        # An odd quote that opens no cell misleads the search for the end of a stretch.
        patch.setattr(sources, "_BLOCK_CHARACTERS", 10_000 if '5" nail' in text else size)
        one, other = ({line: row for line, row in read(text).items() if any(row)} for read in (by_arrays, row_by_row))
    assert one == other


def counts(text, rows):
    rules = sorted(Theory.parse(text).audit(rows).rules, key=lambda each: each.fact.id)
    return [(each.hits, each.cases, each.lost) for each in rules]


def test_every_connective_is_counted_as_it_is_defined():
    worlds = [(a, b, c) for a in (0, 1) for b in (0, 1) for c in (0, 1) for _ in range(1 + a + 2 * b + 4 * c)]
    meanings = {
        "(a ; \\+ b)": lambda a, b, c: a or not b,
        "implies(a, b)": lambda a, b, c: b >= a,
        "iff(a, (b, c))": lambda a, b, c: a == b * c,
        "exactly_one([a, b, c])": lambda a, b, c: a + b + c == 1,
        "at_most_one([a, b, c])": lambda a, b, c: a + b + c <= 1,
    }
    rows = [dict(zip("abc", world, strict=True)) for world in worlds]
    found = counts("".join(f"default({text}, [0, 1])." + "\n" for text in meanings), rows)
    assert found == [(sum(bool(holds(*world)) for world in worlds), len(worlds), 0) for holds in meanings.values()]


def test_a_range_counts_for_the_facts_that_it_decides():
    text = "variable(age, integer). default(age >= 45, 0.5). default(age >= 60, 0.5). default(age = 41, 0.5)."
    assert counts(text, [{"age": cell} for cell in ("40-49", "65+", 41, "<18")]) == [(1, 3, 1), (1, 4, 0), (1, 3, 1)]


def test_a_column_for_each_state_is_as_good_as_one_for_the_variable():
    text = "variable(sky, [sun, cloud, rain]). default(sky = rain, 0.5)."
    rows = [{"sky = sun": sun, "sky = cloud": cloud} for sun, cloud in ((1, 0), (0, 1), (0, 0), (0, None), (1, 1))]
    assert counts(text, rows) == [(1, 3, 2)]


def test_a_slip_in_one_cell_costs_only_the_facts_that_need_it():
    audit = Theory.parse("default(a, 0.5). default(b, 0.5).").audit(csv_file("a,b\n1,0\n0,1\nyess,1\n1,1,1\n"))
    assert Counter(each.cases for each in audit.rules) == {2: 1, 3: 1}
    assert ["line 5" in audit.notes[0], "'yess'" in audit.notes[1], "line 4" in audit.notes[1]] == [True] * 3


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"a": [1.0, 0.0, np.nan, 1.0], "x": [0.1, 0.2, 0.3, np.nan]}),
        pd.DataFrame({"a": pd.array([True, False, pd.NA, True]), "x": np.float32([0.1, 0.2, 0.3, np.nan])}),
        pd.DataFrame({"a": pd.Categorical(["yes", "no", None, "yes"]), "x": pd.array([0, 1, 2, None], "Int64")}),
        pd.DataFrame({"a": [np.True_, "no", [0, 1], 1], "x": ["<0.1", np.float64(1), 2, None]}, index=[9, 9, 2, 0]),
        pl.DataFrame({"a": [True, False, None, True], "x": [0.1, 0.2, 0.3, float("nan")]}),
        pl.DataFrame({"a": pl.Series(["yes", "no", None, "yes"], dtype=pl.Categorical), "x": [0, 1, 2, None]}),
    ],
)
def test_the_types_of_a_dataframe_mean_what_a_user_expects(frame):
    assert counts("variable(x, real). default(a, 0.5). default(x > 0.1, 0.5).", frame) == [(2, 3, 1), (2, 3, 1)]


def test_mappings_may_differ_in_their_keys_and_be_one_object():
    def rows():
        row = {}
        for number in range(10_000):
            row.update(a=number % 2, **({"b": True} if number >= 9000 else {}))
            yield row

    assert counts("default(a, 0.5). default(a | b, 0.5).", rows()) == [(5000, 10_000, 0), (500, 1000, 9000)]
