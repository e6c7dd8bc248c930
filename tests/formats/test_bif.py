"""Reading BIF text, and writing it as facts."""

import json
import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import Theory
from pdr_lp.bayes import constraints, from_rows, marginals
from pdr_lp.errors import InputError, LimitExceeded
from pdr_lp.formats import bif
from pdr_lp.formats.facts import network_facts
from pdr_lp.formats.source import Source

HEAD = """network "a test" { property url = "http://example.org/a;b" ; }
variable Age { type discrete [ 3 ] { <5, 5-12, 12+ }; property position = (1, 2); }
variable "it's lit" { type discrete[2] {"Asy/Patchy", "a\\b //c"}; }  // a comment
variable table { /* a comment
  on two lines */ type discrete [ 2 ] { 1, property }; }
probability ( Age ) { table 0.33, 0.33, 0.33; }
probability ( "it's lit" ) { default 1.0000001 0; }
"""
ROWS = """(12+, Asy/Patchy) 0.5, 0.5;
(<5, Asy/Patchy) 0.1, 0.9;
(<5, "a\\b //c") .2, 8e-1;
(5-12, Asy/Patchy) 0.3 /* why not */ 0.7;
(5-12, "a\\b //c") 0.4, 0.6;
(12+, "a\\b //c") 0.5, 0.5;"""


def read_network(text, file=None):
    return bif.read(Source(text, file))


def text(entries=ROWS):
    """The entries start at line 9."""
    return f'{HEAD}probability ( table | Age, "it\'s lit" ) {{\n{entries}\n}}'


@pytest.mark.parametrize(
    "source",
    [
        text(),
        text().replace("\n", "\r\n"),
        re.sub(r";(?=\s*[(}])", "", text()),
        text().replace("probability", "PROBABILITY").replace("|", ""),
        text("default 0.5 0.5;" + "\n".join(ROWS.splitlines()[1:-1])),
        text("property note; table 0.1 0.2 0.3 0.4 0.5 0.5\n0.9 0.8 0.7 0.6 0.5 0.5;"),
    ],
)
def test_labels_tables_and_defaults_give_the_same_network(source):
    network = read_network(source)
    assert [variable[:2] for variable in network.variables] == [
        ("Age", ["<5", "5-12", "12+"]),
        ("it's lit", ["Asy/Patchy", "a\\b //c"]),
        ("table", ["1", "property"]),
    ]
    assert network.tables[2].parents == (0, 1)
    np.testing.assert_allclose(network.values[2][..., 0], [[0.1, 0.2], [0.3, 0.4], [0.5, 0.5]])
    np.testing.assert_allclose(network.values[0], [1 / 3] * 3)


def test_constraints_are_exact_and_normalised():
    rows = constraints(read_network(text()))
    assert rows[0] == (1, "true", Fraction(1, 3), Fraction(1, 3), None, 6)
    assert (6, ("and", [1, 4]), Fraction(1, 10), Fraction(1, 10), None, 10) in rows


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("0.1, 0.9", "-0.1, 1.1", 10, "negative"),
        ("0.1, 0.9", "0.1, 0.8", 10, "table given Age = <5, it's lit = Asy/Patchy add up to 0.9"),
        ("0.1, 0.9", "0.1, 0.8, 0.1", 10, "needs 2 probabilities here, not 3"),
        ("0.1, 0.9", "10, 90", 10, "above 1"),
        ("0.1, 0.9", "0.001, 0.99", 10, "add up to 0.991"),
        ("0.1, 0.9", "1e-999, 1", 10, "below 1e-300"),
        ("0.1, 0.9", "nan, 0.9", 10, "expected a probability"),
        ("0.1, 0.9", "0.1, x", 10, "expected a probability, but found 'x'"),
        ("(<5, Asy/Patchy) 0.1, 0.9;", "", 8, "no row for table given Age = <5"),
        ("(<5, Asy/Patchy)", "(12+, Asy/Patchy)", 10, "overlaps the row at line 9"),
        ("(<5, Asy/Patchy)", "(<5, Asy/Patch)", 10, "not a state of it's lit\n.*Asy/Patchy"),
        ("(<5, Asy/Patchy)", "(<5)", 10, "needs 2 labels"),
        ("| Age", "| Aeg", 8, "Aeg is not declared"),
        ("| Age", "| table", 8, "depends on itself"),
        ("( Age ) { table", "( Age | table ) { default", 8, "cycle"),
        ("probability ( Age )", "//", 2, "Age has no probabilities"),
        ('( "it\'s lit" ) { default 1.0000001 0', "( Age ) { default 1 0 0", 7, "second table"),
        ("variable table", "variable Age", 4, "declared twice"),
        ("[ 3 ]", "[ 4 ]", 2, "4 states, but lists 3"),
        ("5-12, 12+ }", "<5, 12+ }", 2, "a state twice"),
        ("discrete [ 3 ]", "continuous", 2, "only discrete"),
        ("why not */", "", 12, "comment that is not closed"),
        ("0.5;\n}", "0.5;\n", 14, "end of the file"),
    ],
)
def test_mistakes_are_errors_that_name_the_line(old, new, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_network(text().replace(old, new), "net.bif")
    assert (caught.value.file, caught.value.line) == ("net.bif", line)


def test_a_default_cannot_stand_for_a_huge_table():
    names = [f"v{number}" for number in range(26)]
    variables = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}" for name in names)
    with pytest.raises(LimitExceeded, match="25 parents"):
        read_network(f"{variables} probability ({' '.join(names)}) {{ default 0.5 0.5; }}")


PIECES = re.findall(r"\w+|\s+|.", text())


@settings(max_examples=600)
@given(
    st.lists(st.tuples(st.integers(0, len(PIECES)), st.integers(0, 3), st.sampled_from(PIECES) | st.text()), max_size=3)
)
def test_mutated_text_is_a_sound_network_or_an_error_with_a_line(edits):
    pieces = PIECES.copy()
    for start, length, piece in edits:
        pieces[start : start + length] = [piece]
    source = "".join(pieces)
    try:
        network = read_network(source)
    except InputError as error:
        line = error.line
    else:
        line = 1
        assert sum(lower for lower, _ in marginals(network)) == pytest.approx(len(network.variables))
        assert sum(fact.startswith("cpt(") for _, fact in network_facts(network)) == len(constraints(network))
    assert 1 <= line <= source.count("\n") + 1


@pytest.mark.skipif(not shutil.which("swipl"), reason="swipl is not on the path")
def test_prolog_reads_the_facts_as_the_same_network(tmp_path):
    (tmp_path / "net.pl").write_text("\n".join(fact for _, fact in network_facts(read_network(text()))))
    goal = """use_module(library(http/json)), consult(net),
        findall([N, S], variable(N, S), Variables),
        findall([P, Pairs], (cpt(Row, X), P is float(X), findall([N, S], sub_term(N = S, Row), Pairs)), Rows),
        json_write(current_output, [Variables, Rows])"""
    done = subprocess.run(["swipl", "-q", "-g", goal, "-t", "halt"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == ""
    variables, facts = json.loads(done.stdout)
    network = read_network(text())
    assert variables == [list(variable[:2]) for variable in network.variables]
    atoms = [None, *[[name, state] for name, states in variables for state in states]]
    rows = [
        (atoms.index(head), ("and", [*map(atoms.index, rest)]), Fraction(p), Fraction(p)) for p, (head, *rest) in facts
    ]
    for again, table in zip(from_rows(network.variables, rows).values, network.values, strict=True):
        np.testing.assert_allclose(again, table)


def test_typographic_quotes_are_quotes():
    source = "variable Sky { type discrete [2] { \u201cvery dry\u201d, wet }; } probability (Sky) { table 0.5, 0.5; }"
    assert list(read_network(source).variables[0].states) == ["very dry", "wet"]


@pytest.mark.parametrize(
    ("name", "query", "probability"),
    [
        ("spaced_states.bif", "queue = 'very long'", 0.51),
        ("binned_states.bif", "claim = yes", 0.16),
        ("no_last_semicolon.bif", "side = heads", 0.25),
    ],
)
def test_files_that_bend_the_grammar_load(name, query, probability):
    assert Theory.load(Path(__file__).with_name("files") / name).tight(query).lower == pytest.approx(probability)


@pytest.mark.parametrize("name", ["x", "wind speed", "Age (years)"])
@pytest.mark.parametrize("separator", [", ", ",", " ,\n"])
@pytest.mark.parametrize(
    "states",
    [
        ["heavy rain", "rain"],
        ["(0, 40]", "(40, 100]"],
        ["[0,40)", "[40,Inf]"],
        ["(-inf, 1.5e3)", "(1.5e3, inf)"],
        ["[0;40[", "[40;100]"],
        ["]0, 1]", "]1, 2]"],
        ["low (< 5)", "high (5, or more)"],
        ["a|b", "N/A"],
        ["<= 50 K", "[1]"],
    ],
)
def test_names_need_no_quotes(name, separator, states):
    network = read_network(f"""
        variable {name} {{ type discrete [ 2 ] {{ {separator.join(states)} }}; }}
        variable y {{ type discrete [ 2 ] {{ {separator.join(states)} }}; }}
        variable z {{ type discrete [ 2 ] {{ a b }}; }}
        probability ( {name} ) {{ table 0.5, 0.5; }}
        probability ( y ) {{ table 0.5, 0.5; }}
        probability ( z | {name}, y ) {{ ({states[1]}{separator}{states[0]}) 0.1, 0.9; default 0.5, 0.5; }}""")
    assert network.variables[0][:2] == (name, states)
    assert network.values[2][..., 0].tolist() == [[0.5, 0.5], [0.1, 0.5]]


def test_a_name_is_the_same_however_its_accents_are_written(tmp_path):
    source = "variable cafe\u0301 { type discrete [2] { a, b }; } probability (caf\u00e9) { table 0.2, 0.8; }"
    (tmp_path / "net.bif").write_text(source, "utf-8")
    assert Theory.load(tmp_path / "net.bif").tight("caf\u00e9 = a").lower == pytest.approx(0.2)
