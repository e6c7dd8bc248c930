"""Tables as they are exported: numbers, ranges, units, aliases, outcomes, claims, and what is said about them."""

import csv
import io
import json
from fractions import Fraction

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import ImpossibleEvidence, InputError, Theory
from pdr_lp.cli.batch import command
from tests.places import EXAMPLES, ROOT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLINIC = """
variable(age, integer, [range(0, 120)]).
variable(haemoglobin, real, [unit('g/L')]).
variable(income, real).
variable(sex, [male, female]).
default(ill, 0.01).
default(ill | age >= 50, 0.05).
default(ill | age >= 70, 0.2).
default(ill | (age >= 70, sex = male), 0.3).
default(tired | haemoglobin < 120, 0.8).
default(tired | haemoglobin >= 120, 0.1).
default(insured | income > 1000, 0.9).
default(insured | income =< 1000, 0.4).
default(positive | ill, 0.9).
default(positive | \\+ ill, 0.1).
alias(haemoglobin, 'Hb').
alias(haemoglobin, 'HGB (g/dL)').
alias(sex = male, 'M').
alias(sex = male, 'Man').
"""


@pytest.fixture(scope="module")
def clinic():
    return Theory.parse(CLINIC)


@pytest.fixture
def batch(tmp_path):
    (tmp_path / "clinic.pl").write_text(CLINIC)

    def run(table, *options):
        (tmp_path / "cases.csv").write_text(table, "utf-8")
        result = CliRunner().invoke(command, [str(tmp_path / "clinic.pl"), str(tmp_path / "cases.csv"), *options])
        result.rows = list(csv.DictReader(io.StringIO(result.stdout_bytes.decode())))
        return result

    return run


def one(theory, row, query, **options):
    [found] = theory.batch([row], query, rounded=True, **options)
    return found[f"{query}_lower"], found[f"{query}_upper"], found["note"]


@pytest.mark.parametrize(
    ("cells", "meaning"),
    [
        ([31.5, Fraction(63, 2), "31,5", "31.50", " +3.15e1 ", "'31.5", "=31.5"], "x = 31.5"),
        (["1 234,5", "1,234.5", "1.234,5", "1'234.5", "1\u00a0234.5"], "x = 1234.5"),
        (["<4", "< 4", "under 4", "(-inf, 4)"], "x < 4"),
        (["<=4", "\u22644", "4 or less", "(-inf, 4.0]"], "x =< 4"),
        ([">=400", "\u2265 400", "400+", "400 and over", (400, None), "[400, inf)"], "x >= 400"),
        (["40-49", "40 \u2013 49", "40 to 49", "40..49", "[40,49]", (40, 49)], "x >= 40, x =< 49"),
        (["40-<50", "[40, 50)"], "x >= 40, x < 50"),
        (["-5--1,5", "\u22125 to -1.5"], "x >= -5, x =< -1.5"),
        (["5 kg/m\u00b2", "5kg/m2", "5 KG/m^2"], "x = 5"),
        (["", "NA", None, float("nan")], "true"),
    ],
)
def test_a_number_or_a_range_has_many_spellings(cells, meaning):
    theory = Theory.parse("variable(x, real, [unit('kg/m2')]). default(a).")
    assert [theory.tight("a", {"x": cell}).given for cell in cells] == [theory.tight("a", meaning).given] * len(cells)


@pytest.mark.parametrize(
    ("column", "cell", "reason"),
    [
        ("age", "999", "outside the range 0 to 120"),
        ("age", ">120", "outside the range"),
        ("age", "64.5", "not a whole number"),
        ("age", "60-50", "lower end above"),
        ("age", "6 months", "not a number"),
        ("age", "6'", "not a number"),
        ("income", "120/80", "not a number"),
        ("age", True, "not a number"),
        ("age", "10\u00b2", "not a number"),
        ("age", "5'10\"", "not a number"),
        ("income", "45%", "not a number"),
        ("income", "1,234", "decimal mark or a thousands separator"),
        ("Hb", "13.5 g/dL", "no number in g/L"),
        ("Hb", "135 mg/L", "no number in g/L"),
    ],
)
def test_a_number_is_never_guessed(clinic, column, cell, reason):
    lower, _, note = one(clinic, {column: cell}, "ill")
    assert lower is None
    assert reason in note


@pytest.mark.parametrize(
    ("table", "lower"),
    [
        ('income,id\n"1,234",1\n0.5,2\n', "0.9"),
        ("income;id\n1,234;1\n0,5;2\n", "0.4"),
        ("income;id\n1.234;1\n0,5;2\n", "0.9"),
        ("income;id\n1.234;1\n0.5;2\n", "0.4"),
        ("income,id\n1.234,1\n5,2\n", "0.4"),
        ("income;id\n1.234;1\n5;2\n", ""),
    ],
)
def test_other_numbers_of_a_table_show_its_decimal_mark(batch, table, lower):
    assert batch(table, "--query", "insured").rows[0]["insured_lower"] == lower


@given(st.text("0123456789.,-+e%/[](); to\u2265<>=inf'", max_size=12))
@settings(max_examples=200)
def test_any_numeric_cell_gives_bounds_or_a_reason(clinic, cell):
    for column in ("age", "Hb"):
        lower, _, note = one(clinic, {column: cell}, "ill")
        assert lower or note


@pytest.mark.parametrize(("cell", "lower"), [("1000", "0.4"), ("1000.00000000000000000001", "0.9"), ("1000.1", "0.9")])
def test_a_value_is_compared_with_a_threshold_exactly(clinic, cell, lower):
    assert one(clinic, {"income": cell}, "insured")[0] == lower


def test_a_range_across_a_threshold_gets_the_hull_of_its_pieces(clinic):
    assert one(clinic, {"age": "50-69"}, "ill") == ("0.05", "0.05", "")
    assert one(clinic, {"age": "65+", "sex": "M"}, "ill") == ("0.05", "0.3", "a range crosses a threshold")
    assert one(clinic, {"age": "65+", "Hb": "<100"}, "tired") == ("0.8", "0.8", "")


RULES = st.lists(
    st.tuples(st.sampled_from([">=", ">", "<", "=<", "="]), st.integers(0, 6), st.integers(0, 10), st.integers(0, 1)),
    max_size=4,
)


@given(RULES, st.integers(0, 6), st.integers(0, 6), st.sampled_from(["zero", "z", "ce"]))
@settings(max_examples=40)
def test_a_range_is_answered_as_its_values_are_one_by_one(rules, low, high, under):
    facts = [f"default(a | x {op} {n}, {tenths}/10, [priority({tier})])." for op, n, tenths, tier in rules]
    theory = Theory.parse("variable(x, integer, [range(0, 6)]). strict(\\+ x = 3). default(a, 0.5). " + " ".join(facts))
    if not theory.consistent():
        return
    low, high = sorted((low, high))
    answers = [answer for n in range(low, high + 1) if not (answer := theory.tight("a", f"x = {n}", under)).empty]
    expected = min((each.lower for each in answers), default=None), max((each.upper for each in answers), default=None)
    [row], mapped = theory.batch([{"x": (low, high)}], "a", under=under), theory.tight("a", {"x": (low, high)}, under)
    assert (row["a_lower"], row["a_upper"]) == (mapped.lower, mapped.upper) == expected


def test_a_question_may_have_thresholds_that_the_theory_lacks(clinic):
    found = clinic.batch([{"age": 64}, {"age": 65}], "age >= 65", evidence="age")
    assert [row["age >= 65_lower"] for row in found] == [0, 1]


def test_an_observed_number_is_observed_as_the_piece_that_holds_it():
    theory = Theory.parse(
        "variable(fit, real). default(ill, 0.1). default(fit >= 10 | ill, 0.9). default(fit >= 10 | \\+ ill, 0.1)."
    )
    assert one(theory, {"fit": 160}, "ill", observed="fit")[:2] == ("0.5", "0.5")


def test_aliases_units_and_choices_in_headers_are_understood_and_other_cells_pass_untouched(batch):
    result = batch(
        "Record,Seen,Age (years),Sex (M/male),Hb [G/l]\n0040,01/09/2026,75,man,92\n", "--query", "ill", "tired"
    )
    assert result.stdout.splitlines()[1] == "0040,01/09/2026,75,man,92,0.3,0.3,0.8,0.8,"
    assert "age has no unit, so the theory's thresholds are assumed to be in years" in result.stderr
    assert "'Hb' has no unit, so it is assumed to be in g/L" in batch("Hb\n92\n", "--query", "tired").stderr


@pytest.mark.parametrize("header", ["Hb (g/dL)", "haemoglobin [mg/L]", "HGB (g/dL)", "Hb\uff08g/dL\uff09"])
def test_another_unit_stops_the_run(batch, header):
    result = batch(f"id,{header}\n1,13.5\n", "--query", "tired")
    assert (result.stdout, result.exit_code) == ("", 1)
    assert "but haemoglobin is in g/L" in str(result.exception)
    assert batch(f"age,{header}\n1,13.5\n", "--query", "tired", "--ignore", "hb").rows[0]["tired_lower"] == "0.1"


def test_brackets_that_say_something_else_keep_a_column_from_a_proposition(batch):
    result = batch("age,ill (mother)\n30,yes\n", "--query", "positive")
    assert "ill (mother) (did you mean ill?)" in result.stderr
    assert result.rows[0]["positive_lower"] == "0.108"


def test_an_outcome_is_no_evidence_for_a_question_about_it(batch):
    table = "age,Ill\n55,yes\n"
    result = batch(table, "--query", "ill", "positive", "--claim", "rare", "prob(ill, [0, 0.1])")
    assert [result.rows[0][name] for name in ("Ill", "ill_upper", "positive_lower", "rare")] == [
        "yes",
        "0.05",
        "0.9",
        "yes",
    ]
    assert "'Ill' records an outcome, so it is no evidence for ill or rare" in result.stderr
    assert batch(table, "--query", "ill", "--evidence", "ill").rows[0]["ill_lower"] == "1"
    assert batch("age,Ill\n55,died\n", "--query", "ill").rows[0]["ill_lower"] == "0.05"
    assert batch("age,sex = male\n55,yes\n", "--query", "sex = female").rows[0]["sex = female_upper"] == "1"


def test_a_claim_gets_the_verdict_that_holds_for_every_value(clinic):
    rows = [{"age": age} for age in (30, 75, "<70", "40+", "old")]
    found = clinic.batch(rows, claims={"rare": "prob(ill, [0, 0.05])"})
    assert [row["rare"] for row in found] == ["yes", "no", "yes", "unknown", None]


def test_observations_join_a_claim_and_an_impossible_one_proves_nothing():
    theory = Theory.parse("default(ill, 0.1). default(hot | ill). default(hot | \\+ ill, 0). strict(\\+ green).")
    rows = [{"hot": "yes"}, {"hot": "no"}, {"green": "yes"}]
    found = theory.batch(rows, observed=["hot", "green"], claims={"treat": "prob(ill, [0.9, 1])"})
    assert [row["treat"] for row in found] == ["yes", "no", "impossible"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--query", "ill", "--ignore", "sxe"], "no column 'sxe' to ignore"),
        (["--query", "ill", "--evidence", "ill"], "no column 'ill' to take as evidence"),
        (["--claim", "note", "prob(ill, 1)"], "two added columns"),
        (["--claim", "sex", "prob(ill, 1)"], "already has a column 'sex'"),
        (["--claim", "a", "ill", "--claim", "a", "tired"], "the same name"),
        ([], "at least one --query or --claim"),
    ],
)
def test_options_that_fit_nothing_are_refused(batch, options, said):
    result = batch("age,sex\n55,M\n", *options)
    assert said in f"{result.exception} {result.stderr}"
    assert not result.stdout


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ("age,Sex\n55,F\n999,F\n", "alias(sex = female, 'F')"),
        ("age,tired\n55,7\n56,3\n", "variable(tired, integer)"),
        ("age,tired\n55,rarely\n56,often\n", "variable(tired, ['rarely', 'often'])"),
        ("age,income\n55,$5\n56,$6\n", "unit('$')"),
    ],
)
def test_a_run_with_no_answer_fails_and_says_how_to_declare_the_worst_column(batch, table, advice):
    result = batch(table, "--query", "ill")
    assert (len(result.rows), type(result.exception)) == (2, InputError)
    assert f"no row was answered: the column {table.split()[0][4:]!r} failed most, in 2 of 2" in str(result.exception)
    assert advice in result.exception.hint
    assert advice in batch(table + "57,\n", "--query", "ill").stderr


def test_a_note_has_a_few_words_in_its_cell_and_its_text_once(batch, tmp_path):
    result = batch("id,positive\n1,\n2,yes\n3,Y\n", "--query", "ill")
    [text], words = Theory.load(tmp_path / "clinic.pl").tight("ill", "positive").notes, result.rows[1]["note"]
    assert 0 < len(words) < 50
    assert result.stderr.count(text) == 1
    assert f"note: {words} (2 rows, from line 3): {text}\n" in result.stderr


def test_python_warns_of_what_the_command_says(clinic):
    with pytest.warns(UserWarning) as caught:  # noqa: PT030
        list(clinic.batch([{"id": 1, "agge": 55, "positive": True}] * 3, "ill"))
    misspelt, note = (str(each.message) for each in caught)
    assert {each.filename for each in caught} == {__file__}
    assert misspelt.endswith("agge (did you mean age?)")
    assert "(3 rows, from row 1)" in note


def test_given_may_be_a_row(clinic):
    answer = clinic.tight("ill", {"Age": 75, "sex": "M", "tired": 0.5, "ill": False, "Hb": None, "positiv": 1})
    assert (answer.lower, answer.given) == (
        Fraction(3, 10),
        clinic.tight("ill", "age = 75, sex = male, prob(tired, 0.5)").given,
    )
    assert "positiv (did you mean positive?)" in answer.notes[0]
    assert any("'ill' records an outcome" in note for note in answer.notes)
    assert clinic.why("ill", {"age": "50-60"}).answer.lower == Fraction(1, 20)
    assert clinic.marginals({"age": "65+", "sex": "M"})["ill"].rounded == ("0.05", "0.3")
    assert [clinic.verdict("prob(ill, [0, 0.1])", {"age": age}) for age in ("<70", "65+")] == ["yes", "unknown"]
    with pytest.raises(InputError, match="several cases"):
        clinic.why("ill", {"age": "65+"})
    with pytest.raises(InputError, match="age: '999' is outside"):
        clinic.tight("ill", {"age": 999})


def test_entails_passes_over_the_impossible_values_of_a_range():
    theory = Theory.parse("variable(x, integer). strict(x < 5). strict(x < 7). default(a | x < 5).")
    assert theory.entails("a", {"x": "3-9"})
    with pytest.raises(ImpossibleEvidence):
        theory.entails("a", {"x": "5-9"})


def test_each_applicant_of_the_lending_example_gets_bounds_and_a_verdict():
    files = [str(EXAMPLES / name) for name in ("loans.pl", "loans.csv")]
    result = CliRunner().invoke(command, [*files, "--query", "repays", "--claim", "approve", "prob(repays, [0.85, 1])"])
    assert [row[7:10] for row in csv.reader(result.stdout.splitlines()[1:])] == [
        ["0.95", "0.98", "yes"],
        ["0.86", "0.89", "yes"],
        ["0.55", "0.68", "no"],
        ["0.9", "0.93", "yes"],
        ["0.81", "0.84", "no"],
        ["0.15", "0.25", "no"],
        ["0.76", "0.89", "unknown"],
        ["0.4", "0.52", "no"],
    ]


def test_a_hospital_export_gets_the_recorded_bounds_from_a_network_of_rules():
    model = ROOT / "tests" / "cases" / "referral.pl"
    with model.with_suffix(".csv").open() as table:
        found = list(Theory.load(model).batch(csv.DictReader(table), "cancer"))
    for row, line in zip(found, model.with_suffix(".jsonl").read_text().splitlines(), strict=True):
        low, high = json.loads(line)["attained"]
        assert row["cancer_lower"] - 1e-9 <= low < high <= row["cancer_upper"] + 1e-9
        assert row["cancer_upper"] - row["cancer_lower"] <= 1.25 * (high - low)


@pytest.mark.parametrize(
    ("query", "cell", "given"),
    [
        ("ill", "64", "age = 64"),
        ("ill", "60-75", "age >= 60, age =< 75"),
        ("ill", "50+", "age >= 50"),
        ("ill | age < 65", "62", "age = 62"),
        ("ill | age < 65", "60+", "age >= 60"),
    ],
)
def test_under_bayes_a_range_is_observed(query, cell, given):
    theory = Theory.parse(CLINIC + "default(age >= 50, 0.5). default(age >= 70, 0.1). variable(spare, [a, b]).")
    row = {"age": cell, "sex": "M", "positive": "Y", "spare": "a", "Hb": "<130"}
    expected = theory.tight(query, f"{given}, sex = male, positive", "bayes")
    [found], mapped = theory.batch([row], query, under="bayes"), theory.tight(query, row, "bayes")
    for bounds in ((found[f"{query}_lower"], found[f"{query}_upper"]), (mapped.lower, mapped.upper)):
        assert bounds == pytest.approx((expected.lower, expected.upper))


def test_a_numeric_variables_name_asks_for_each_of_its_pieces():
    theory = Theory.parse("variable(age, integer). default(age >= 50 | ill, 0.8). default(age >= 70 | ill, 0.3).")
    [row] = theory.batch([{"ill": "Y", "age": 20}], "age", rounded=True)
    assert [row[f"{piece}_lower"] for piece in ("age < 50", "age >= 50, age < 70", "age >= 70")] == [
        "0.2",
        "0.5",
        "0.3",
    ]


@pytest.mark.parametrize("column", ["do(ill)", "Likelihood(ill, 4)"])
def test_a_column_for_an_intervention_or_a_report_does_not_pass_in_silence(clinic, column):
    with pytest.warns(UserWarning, match="a column cannot be an intervention or a report"):
        list(clinic.batch([{"age": 64, column: "Y"}], "positive"))
