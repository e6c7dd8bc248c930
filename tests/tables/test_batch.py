"""What a table means, through Theory.batch."""

import itertools
import pickle
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import InconsistentTheory, InputError, Theory
from pdr_lp.tables import stream
from pdr_lp.tables.questions import Questions
from tests.places import EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLINIC = """
default(ill, 0.01). default(positive | ill, 0.9). default(positive | \\+ ill, 0.05).
default(ill | high_risk, [0.1, 0.2]).
"""
STATES = """
variable(age, ['<5', '5-12', 'None', -1, 1, 0.5, 'a), halt, (b', '1_2']).
variable('Eye colour', [dark_brown, 'Blue', blue]).
default(flies(tweety) | age = '<5', 1/3).
"""
WEATHER = """
variable(sky, [sun, rain, snow]). cpt(sky = sun, 0.6). cpt(sky = rain, 0.3).
variable(alarm, ['TRUE', 'FALSE']). cpt(alarm = 'TRUE' | wet, 0.7). cpt(alarm = 'TRUE' | \\+ wet, 0).
cpt(wet | sky = sun, 0). cpt(wet | sky = rain, 0.9). cpt(wet | sky = snow, 0.5).
cpt(late | wet, 0.4). cpt(late | \\+ wet, LATE).
"""
BIF = """
variable Rain { type discrete [ 2 ] { yes, no }; }
variable Road { type discrete [ 3 ] { Dry, 0-5, 5+ }; }
probability ( Rain ) { table 0.2, 0.8; }
probability ( Road | Rain ) { (yes) 0.1, 0.5, 0.4; (no) 0.9, 0.09, 0.01; }
"""


@pytest.fixture(scope="module")
def penguins():
    return Theory.load(EXAMPLES / "penguins.pl")


def one(theory, row, query, **options):
    [found] = theory.batch([row], query, **options)
    return found[f"{query}_lower"], found[f"{query}_upper"], found["note"]


@pytest.fixture
def solved(monkeypatch):
    """The cases that reach the reasoner."""
    cases, solve = [], Questions.solve
    monkeypatch.setattr(Questions, "solve", lambda self, chunk: cases.extend(chunk) or solve(self, chunk))
    return cases


def test_a_row_keeps_its_columns_and_gains_exact_bounds_and_a_note(penguins):
    row = {"id": 7, " PENGUIN ": True, "remark": "=1+1"}
    [found] = penguins.batch([row], ["fly", "legs"])
    added = {"fly_lower": 0, "fly_upper": Fraction(1, 20), "legs_lower": Fraction(19, 20), "legs_upper": 1, "note": ""}
    assert list(found.items()) == [*row.items(), *added.items()]
    assert type(found["fly_lower"]) is Fraction
    assert len(row) == 3


def test_rounded_bounds_are_rounded_outward():
    assert one(Theory.parse(STATES), {"age": "<5"}, "flies(tweety)", rounded=True) == ("0.333333", "0.333334", "")


@pytest.mark.parametrize(
    ("cells", "lower", "upper"),
    [
        (["yes", "Y", " TRUE ", "1", "1.0", "100%", "WAHR", "positive", True, 1, 1.0], 1, 1),
        (["no", "N", "false", "0", "0,0", "0 %", "FAUX", "absent", False, 0], 0, 0),
        (["", " ", "?", "NA", "n/a", "unknown", "[0, 1]", "[0,1]", None, float("nan")], 0, 1),
        (
            ["0.1", "0,1", ".1", "10%", "10,0\u00a0%", "1E-01", "1/10", 0.1, 1 - 0.9, Fraction(1, 10)],
            Fraction(1, 10),
            Fraction(1, 10),
        ),
        (
            ["[0.2, 0.4]", "[0.2,0.4]", "[0,2; 0,4]", "[0,2, 0,4]", "0.2-0.4", "0,2 \u2013 0,4"],
            Fraction(1, 5),
            Fraction(2, 5),
        ),
        (
            ["0.2..0.4", "0.2 to 0.4", "20-40%", "20%-40%", "2e-1-4e-1", (0.2, 0.4), [Fraction(1, 5), "0.4"]],
            Fraction(1, 5),
            Fraction(2, 5),
        ),
        ([">= 0.9", "≥90%"], Fraction(9, 10), 1),
        (["<=5%"], 0, Fraction(1, 20)),
    ],
)
def test_a_cell_has_many_spellings(cells, lower, upper):
    theory = Theory.parse("default(b | a, [0, 1]).")
    assert {repr(cell): one(theory, {"a": cell}, "a", evidence="a") for cell in cells} == dict.fromkeys(
        map(repr, cells), (lower, upper, "")
    )


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("50", "% sign"),
        ("1,234", "above 1"),
        ("0.2-40%", "on both ends"),
        ("120%", "above 1"),
        ("[0.4, 0.2]", "lower bound above"),
        *((cell, "is not yes, no") for cell in ["-0.5", "maybe", "-", "1/0", "[0,0,1]", "[0.1, 0.2", "1e-999999999"]),
        ("true), halt, (true", "is not yes, no"),
        pytest.param("0." + "1" * 10_000, "is not yes, no", id="endless"),
    ],
)
def test_a_bad_cell_spoils_only_its_row(penguins, cell, reason):
    bad, good = penguins.batch([{"Bird": cell}, {"Bird": "yes"}], "fly")
    assert (bad["fly_lower"], bad["fly_upper"]) == (None, None)
    assert bad["note"].startswith("Bird: ")
    assert reason in bad["note"]
    assert good["fly_lower"] == Fraction(9, 10)


@given(st.text("0123456789.,-+e%/[]; to≥<=\u0663\u00b2", max_size=10) | st.text(max_size=10))
@settings(max_examples=300)
def test_any_cell_gives_bounds_or_a_reason(penguins, cell):
    lower, upper, note = one(penguins, {"bird": cell}, "bird", evidence="bird")
    assert note if lower is None else 0 <= lower <= upper <= 1


@pytest.mark.parametrize(
    ("column", "cell", "meaning"),
    [
        ("AGE", "5-12", "age = '5-12'"),
        ("age", "none", "age = 'None'"),
        ("age", "-1", "age = -1"),
        ("age", 1.0, "age = 1"),
        ("age", "0,50", "age = 0.5"),
        ("age", "a), halt, (b", "age = 'a), halt, (b'"),
        ("eye_colour", "Dark Brown", "'Eye colour' = dark_brown"),
        ("EyeColour", "Blue", "'Eye colour' = 'Blue'"),
        ("age = <5", "no", "\\+ age = '<5'"),
        ("Flies( Tweety )", "yes", "flies(tweety)"),
    ],
)
def test_names_and_states_are_matched_loosely_and_stay_data(column, cell, meaning):
    assert one(Theory.parse(STATES), {column: cell}, meaning, evidence=column)[:2] == (1, 1)


def test_a_column_that_could_name_two_things_is_refused():
    with pytest.raises(InputError, match="could mean"):
        one(Theory.parse(STATES), {"eye-colour=blue": "yes"}, "flies(tweety)")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"age": "12"}, "none of the states <5, 5-12"),
        ({"age": "yes"}, "none of"),
        ({"eye colour": "BLUE"}, "could mean"),
    ],
)
def test_a_state_is_never_guessed(row, reason):
    lower, _, note = one(Theory.parse(STATES), row, "flies(tweety)")
    assert lower is None
    assert reason in note


def test_an_observed_column_goes_into_the_condition():
    theory = Theory.parse(CLINIC)
    assert one(theory, {"Positive": "yes"}, "ill", observed="positive") == (Fraction(2, 13), Fraction(2, 13), "")
    expected = theory.tight("ill | \\+ positive", "high_risk")
    found = one(theory, {"positive": "no", "high risk": "yes"}, "ill", observed=["POSITIVE"])
    assert found[:2] == (expected.lower, expected.upper)
    assert one(theory, {"positive": "no"}, "ill | high_risk", observed="positive")[:2] == (
        theory.tight("ill | (high_risk, \\+ positive)").lower,
        theory.tight("ill | (high_risk, \\+ positive)").upper,
    )
    assert "must be certain" in one(theory, {"positive": "0.8"}, "ill", observed="positive")[2]


def test_a_column_may_name_what_only_a_query_mentions(penguins):
    assert one(penguins, {"yellow": "no"}, "yellow", evidence="yellow")[:2] == (0, 0)


def test_rows_without_an_answer_say_why(penguins):
    assert one(penguins, {"penguin": 1, "bird": 0}, "fly")[2].startswith("impossible evidence")
    assert one(penguins, {"penguin": 1, "bird": 0}, "fly", observed="bird")[2].startswith("impossible condition")
    assert "must be certain" in one(penguins, {"penguin": 0.5}, "fly", under="zero")[2]
    assert "time limit" in one(penguins, {"penguin": 0.5}, "fly, legs", time_limit=0)[2]
    assert "more cells than the header" in one(penguins, {"bird": "0", None: ["5"]}, "fly")[2]
    assert "no column" in one(penguins, {"brid": "yes"}, "fly")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"queries": "fly ->"}, "query"),
        ({"queries": []}, "at least one query"),
        ({"queries": "prob(fly, 1)"}, "prob"),
        ({"under": "lax"}, "lex"),
        ({"observed": "test"}, "names nothing"),
        ({"time_limit": -1}, "no time limit"),
        ({"effort": -1}, "no effort"),
        ({"claims": ["fly"]}, "mapping"),
        ({"jobs": 0}, "jobs"),
        ({"jobs": 2, "scheduler": "127.0.0.1:1"}, "exclude each other"),
    ],
)
def test_bad_questions_fail_before_any_row_is_read(penguins, options, message):
    with pytest.raises(InputError, match=message):
        penguins.batch(None, **{"queries": "fly", **options})


def test_an_inconsistent_theory_fails_before_any_row_is_read():
    with pytest.raises(InconsistentTheory):
        Theory.parse("default(a, 0.1). default(a, 0.9).").batch(None, "a")


@pytest.mark.parametrize(
    ("row", "message"),
    [({"bird": 1, "Bird": 0}, "both name bird"), ({"bird": 1, "note": ""}, "already has"), ("bird", "mapping")],
)
def test_an_ambiguous_row_is_refused(penguins, row, message):
    with pytest.raises(InputError, match=message):
        list(penguins.batch([row], "fly"))


def test_recent_evidence_is_not_solved_again(penguins, solved):
    rows = [{"id": n, "bird": ["yes", "Y", "1", "no"][n % 4]} for n in range(3000)]
    assert [row["id"] for row in penguins.batch(rows, "fly")] == list(range(3000))
    assert len(solved) == 2


def test_old_evidence_is_forgotten(penguins, solved, monkeypatch):
    monkeypatch.setattr(stream, "RECENT_CASES", 2)
    cells = ["0.1", "0.2", "0.1", "0.3", "0.1", "0.2"]
    assert [
        row["bird_lower"] for row in penguins.batch([{"bird": cell} for cell in cells], "bird", evidence="bird")
    ] == [*map(Fraction, cells)]
    assert len(solved) == 4


def test_rows_stream_from_a_source_that_reuses_its_mapping(penguins):
    row = {"bird": "yes"}
    endless = (row.update(id=n) or row for n in itertools.count())
    assert [found["id"] for found in itertools.islice(penguins.batch(endless, "fly"), 5000)] == list(range(5000))
    assert row["id"] <= 5000 + stream.MOST_ROWS


@pytest.mark.parametrize("late", ["0.1", "[0.1, 0.2]"])
@pytest.mark.parametrize("observed", [[], ["alarm"]])
def test_a_network_answers_a_table_as_it_answers_each_row(late, observed):
    theory = Theory.parse(WEATHER.replace("LATE", late))
    columns = {
        "sky": {"": "true", "sun": "sky = sun", "Rain": "sky = rain"},
        "sky = snow": {"": "true", "yes": "sky = snow", "no": "\\+ sky = snow"},
        "wet": {"": "true", "no": "\\+ wet", "30%": "prob(wet, 0.3)"},
        "alarm": {"": "true", "yes": "alarm = 'TRUE'", "false": "alarm = 'FALSE'"},
    }
    rows = [dict(zip(columns, cells, strict=True)) for cells in itertools.product(*columns.values())]
    for row, found in zip(rows, theory.batch(rows, "late", observed), strict=True):
        evidence = ", ".join(columns[name][cell] for name, cell in row.items() if name not in observed)
        expected = theory.tight(f"late | {columns['alarm'][row['alarm']] if observed else 'true'}", evidence)
        assert (found["late_lower"], found["late_upper"]) == pytest.approx((expected.lower, expected.upper)), row
        assert found["note"].partition(":")[0] == (expected.empty or "").replace("_", " "), row


@pytest.mark.parametrize(
    "claim", ["prob(late, [0.1, 0.3])", "prob(late | wet, 0.4)", "prob(late, [0, 0.1])", "\\+ prob(late, [0.2, 1])"]
)
def test_a_network_decides_a_table_as_it_decides_each_row(claim):
    theory = Theory.parse(WEATHER.replace("LATE", "0.1"))
    rows = [{"sky": sky, "alarm": alarm} for sky in ("", "sun", "rain") for alarm in ("", "yes", "no")]
    assert [row["is"] for row in theory.batch(rows, claims={"is": claim})] == [
        theory.verdict(claim, row) for row in rows
    ]


def test_plain_states_of_a_network_are_not_solved_one_by_one(monkeypatch):
    monkeypatch.delattr(Questions, "_reply")
    theory, claims = Theory.parse(WEATHER.replace("LATE", "0.1")), {"likely": "prob(late, [0.3, 1])"}
    [found] = theory.batch([{"wet": "yes"}], "sky", claims=claims, rounded=True)
    assert found["likely"] == "yes"
    assert [found[f"sky = {state}_upper"] for state in ("sun", "rain", "snow")] == ["0", "0.84375", "0.15625"]


def test_a_network_refuses_a_query_about_something_it_lacks():
    with pytest.raises(InputError, match="lat"):
        Theory.parse(WEATHER.replace("LATE", "0.1")).batch(None, "lat")


@pytest.mark.parametrize(
    ("files", "query", "evidence"),
    [
        ({"main.pl": ":- include(part).\ncase(young, age = '<5').", "part.pl": STATES}, "flies(tweety)", "case(young)"),
        ({"main.pl": CLINIC + "strict('é\\n'(\"s\", [1r3, -1], - 1, 'X', '$VAR'(1)) | table)."}, "ill", "positive"),
        ({"main.pl": WEATHER.replace("LATE", "[0.1, 0.2]")}, "late", "sky = snow"),
        ({"main.bif": BIF}, "'Rain' = yes", "'Road' = '5+'"),
    ],
)
def test_a_pickled_theory_needs_none_of_its_files(tmp_path, files, query, evidence):
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    theory = Theory.load(tmp_path / next(iter(files)))
    for name in files:
        (tmp_path / name).unlink()
    copy = pickle.loads(pickle.dumps(theory))
    assert (copy.propositions, copy.facts) == (theory.propositions, theory.facts)
    found, expected = copy.tight(query, evidence), theory.tight(query, evidence)
    assert (str(found), found.notes) == (str(expected), expected.notes)
