"""pdr batch: the files that it reads and writes."""

import csv
import gzip
import io
import subprocess
import sys

import pexpect
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import InputError, LimitExceeded, PdrError
from pdr_lp.cli.batch import command
from pdr_lp.tables import csv_files
from tests.places import EXAMPLES, PDR, pdr

PENGUINS = str(EXAMPLES / "penguins.pl")
CLEAN = "name,bird,penguin\nJosé Müller,yes,no\nPingu,,yes\n"
ANSWERED = "name,bird,penguin,fly_lower,fly_upper,note\nJosé Müller,yes,no,0.9,0.95,\nPingu,,yes,0,0.05,\n"


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def run(table, *options, name="cases.csv"):
        (folder / name).write_bytes(table if isinstance(table, bytes) else table.encode())
        arguments = [PENGUINS, str(folder / name), "--query", "fly", *map(str, options)]
        return CliRunner().invoke(command, arguments, catch_exceptions=False)

    return run


def rows(result):
    return list(csv.reader(io.StringIO(result.stdout_bytes.decode())))[1:]


def test_the_example_is_answered_and_summed_up(batch):
    result = batch((EXAMPLES / "penguins.csv").read_bytes(), "legs")
    assert [row[3:7] for row in rows(result)] == [
        ["0.9", "0.95", "0.95", "1"],
        ["0", "0.05", "0.95", "1"],
        ["0.855", "0.905", "0.9025", "1"],
        ["", "", "", ""],
        ["", "", "", ""],
    ]
    assert result.stderr.splitlines() == [
        "note: passed through, as the theory does not name them: name",
        "5 rows under ce: 3 answered, 1 bad, 1 contradictory",
    ]
    assert result.exit_code == 0


SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "typed with spaces": 'name, bird, penguin\nJosé Müller, "yes", no\nPingu, , yes\n',
    "titles": "Birds; and more, 2024,,\n\nBy the harbour\n" + CLEAN,
    "a title that is a proposition": "Penguin,,\n,,\n" + CLEAN,
    "a title with a stray quote": '"Birds\n' + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n \n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "rows that end in a separator": CLEAN.replace("no\n", "no,\n").replace(",yes\n", ",yes,\n"),
    "fenced": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(batch, form):
    assert batch(SAVED[form]).stdout_bytes.decode() == ANSWERED


def test_a_table_may_be_gzipped(batch):
    assert batch(gzip.compress(CLEAN.encode()), name="cases.csv.gz").stdout == ANSWERED


@pytest.mark.parametrize("table", ["bird;id\n0,5;1\n", "bird\n0,5\n", 'bird,id\n"0,5",1\n'])
def test_a_decimal_comma_is_no_separator(batch, table):
    [row] = rows(batch(table))
    assert (row[0], *row[-3:]) == ("0,5", "0.45", "0.975", "")


def test_a_first_row_that_looks_like_a_header_is_a_case(batch):
    assert [row[0] for row in rows(batch("kind,class,fly\npenguin,bird,\nrobin,bird,yes\n"))] == ["penguin", "robin"]


def test_empty_cells_are_a_case_where_every_column_is_evidence(batch):
    result = batch("bird,penguin\nyes,no\n,\n\nyes,yes\n")
    assert [row[2:4] for row in rows(result)] == [["0.9", "0.95"], ["0", "1"], ["0", "0.05"]]
    assert "1 empty left out" in result.stderr


def test_broken_rows_get_their_line_and_lose_nothing(batch):
    found = rows(batch('name,bird,penguin\nshort,yes\nlong,0,1,no\nslid,0,1,\n"open,yes,no\n"two\nlines",yes,no\n'))
    assert [(row[0], row[3], row[5]) for row in found] == [
        ("short", "", "line 2: the row has 2 cells and the header has 3"),
        ("long", "", "line 3: the row has 4 cells and the header has 3; the extra ones are ['no']"),
        ("slid", "", "line 4: the row has 4 cells and the header has 3"),
        ('"open', "", "line 5: a quote is not closed, or a cell has more than 131,072 characters"),
        ("two\nlines", "0.9", ""),
    ]


def test_text_cannot_become_a_formula_and_numbers_stay_numbers(batch):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "-1e3*A1", "\uff1d1"]
    harmless = ["-5", "+3", "-1,5", "-1,234.50", "-1.2E-03", "-5%", "-$5", "-", "a=b", "'quoted"]
    result = batch("=head;bird\n" + "".join(f'"{cell}";yes\n' for cell in formulas + harmless) + "x;=2\n")
    assert result.stdout.startswith("'=head,")
    assert [row[0] for row in rows(result)[:-1]] == [f"'{cell}" for cell in formulas] + harmless
    assert rows(result)[-1][1] == "'=2"


@given(
    st.lists(st.lists(st.text('ab ,;\t"\né', max_size=6), min_size=2, max_size=2), max_size=4), st.sampled_from(",;\t")
)
@settings(max_examples=60)
def test_passed_text_comes_back_as_it_was(batch, texts, separator):
    table = io.StringIO()
    cases = [[f"x{first}", "yes", f"y{last}"] for first, last in texts]
    csv.writer(table, delimiter=separator).writerows([["first", "bird", "last"], *cases])
    assert rows(batch(table.getvalue().encode("utf-8-sig"))) == [[*case, "0.9", "0.95", ""] for case in cases]


@given(
    st.lists(st.sampled_from([*b',;\t"\n\r \0\xff=', *[b"bird", b"penguin", b"yes", b"0,5", b"note"] * 2]), max_size=20)
)
@settings(max_examples=200)
def test_any_file_gives_a_table_or_an_error(batch, pieces):
    try:
        result = batch(b"".join(bytes([piece]) if isinstance(piece, int) else piece for piece in pieces))
    except PdrError:
        return
    assert len({len(row) for row in csv.reader(io.StringIO(result.stdout))}) == 1


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("", [], "the table is empty"),
        ("name,brid\nTux,yes\n", [], r"(?s)no column names .* 'name', 'brid'.*the theory has bird"),
        ("name,species\nTux,penguin\nRobin,robin\n", [], r"no column names .* 'name', 'species'"),
        ("Title\nbird,Bird\nyes,no\n", [], r"cases.csv:2: the columns 'bird' and 'Bird' both name bird"),
        ("bird,fly_lower\nyes,1\n", [], "already has a column 'fly_lower'"),
        ("name,seen,kind\nTux,no,penguin\nBo,yes,no\n", [], r"no column names .* 'name', 'seen', 'kind'"),
        (CLEAN, ["--observed", "legs"], "no column 'legs' to observe"),
        (CLEAN, ["--observed", "name"], "'name' names nothing"),
        (CLEAN, ["--query", "fly,"], "query"),
    ],
)
def test_a_table_that_cannot_be_used_leaves_the_output_alone(batch, tmp_path, table, options, message):
    (output := tmp_path / "out.csv").write_text("good")
    with pytest.raises(InputError, match=message):
        batch(table, *options, "-o", output)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(output, "good")]


def test_a_failure_part_of_the_way_leaves_the_output_alone(batch, tmp_path):
    (output := tmp_path / "out.csv").write_text("good")
    with pytest.raises(LimitExceeded, match=r"cases\.csv:3002: the line has more than"):
        batch("bird\n" + "yes\n" * 3000 + "y" * (csv_files.MAX_LINE + 1), "-o", output)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(output, "good")]


def test_a_prefix_lets_a_table_be_answered_again_in_place(tmp_path):
    (table := tmp_path / "cases.csv").write_text(ANSWERED, "utf-8")
    options = ["--query", "legs", PENGUINS, str(table), "--under", "z", "--prefix", "z_", "-o", str(table)]
    assert CliRunner().invoke(command, options, catch_exceptions=False).stdout == ""
    header, _, pingu = table.read_text("utf-8").splitlines()
    assert header.endswith("note,z_legs_lower,z_legs_upper,z_note")
    assert pingu.startswith("Pingu,,yes,0,0.05,,0,1,")


def test_neither_the_theory_nor_a_title_is_written_over(tmp_path):
    (theory := tmp_path / "theory.pl").write_text("default(fly | bird).")
    (table := tmp_path / "cases.csv").write_text("Counted in May\nbird,id\nyes,1\n")
    for output, status, said in ((theory, 2, "names the theory"), (table, 1, "above the header would be lost")):
        before = output.read_text()
        assert said in pdr("batch", theory, table, "--query", "fly", "-o", output, status=status).stderr
        assert output.read_text() == before


def test_output_named_gz_is_gzipped(batch, tmp_path):
    batch(CLEAN, "-o", tmp_path / "out.csv.gz")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode() == ANSWERED


@pytest.mark.parametrize("output", ["-", "/dev/stdout", "/dev/fd/1"])
def test_standard_output_by_name_is_added_to_and_not_replaced(tmp_path, output):
    (log := tmp_path / "log").write_text("old\n")
    with log.open("ab") as stream:
        arguments = ["batch", PENGUINS, "-", "--query", "fly", "-o", output]
        subprocess.run([*PDR, *arguments], input=CLEAN.encode(), stdout=stream, check=True, timeout=120)
    assert log.read_text("utf-8") == "old\n" + ANSWERED


def test_a_column_may_be_a_question_and_a_near_miss_is_pointed_out(batch):
    result = batch("Bird?,Pengiun,id\nyes,no,1\n")
    assert rows(result)[0][3:5] == ["0.9", "0.95"]
    assert "Pengiun (did you mean penguin?), id\n" in result.stderr


def test_a_semicolon_does_not_start_a_formula(batch):
    assert rows(batch('id,bird\n"a;=1+1;-2; b",yes\n'))[0][0] == "a;'=1+1;-2; b"


def test_values_may_follow_one_option_or_several(batch):
    listed = batch(CLEAN, "legs", "--observed=bird", "penguin", "--under", "lex")
    repeated = batch(CLEAN, "--query", "legs", "--observed", "bird", "--observed", "penguin", "--under", "lex")
    assert "legs_lower" in listed.stdout
    assert listed.stdout == repeated.stdout
    assert batch(CLEAN, "--under", "lex", "legs").exit_code == 2


def test_a_terminal_shows_a_progress_bar(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    arguments = [PENGUINS, str(EXAMPLES / "penguins.csv"), "--query", "fly", "-o", str(tmp_path / "out.csv")]
    screen = pexpect.spawn(sys.executable, ["-m", "pdr_lp", "batch", *arguments], encoding="utf-8", timeout=60).read()
    assert "100%" in screen
    assert "5 rows" in screen
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 6
