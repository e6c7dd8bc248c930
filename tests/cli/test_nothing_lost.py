"""Encodings, tables that replace their input, and runs that are cut short."""

import csv
import io
import signal
import subprocess
import sys
import unicodedata
import warnings
from importlib import import_module
from pathlib import Path

import pytest
from click.testing import CliRunner

from pdr_lp import GuessedEncoding, InputError, Theory
from pdr_lp.cli.batch import command
from pdr_lp.text import read_text
from tests.places import EXAMPLES, PDR, SWIPL, pdr, run

TOWNS = {
    "cp1250": "Łódź;yes\nŚwięta Lipka;yes\nČeský Těšín;no\n",
    "cp1251": "Москва;no\nТверь;yes\n",  # noqa: RUF001
    "cp1252": "São João;no\nGöteborg;yes\n",
    "cp1253": "Αθήνα;no\nΠάτρα;yes\n",  # noqa: RUF001
    "cp932": "東京;no\nさいたま;yes\n",
    "gb18030": "北京;no\n上海;yes\n",
}
STRAY_BYTE = "default(open | 'café', 0.9).\n% costs 5 ".encode() + b"\x80\n"


@pytest.fixture
def batch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("towns.pl").write_text("default(late | rural, 0.3). default(late | 'château', 0.5).", "utf-8")

    def run_batch(table, *options):
        Path("towns.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
        arguments = ["towns.pl", "towns.csv", "--query", "late", *options]
        return CliRunner().invoke(command, arguments, catch_exceptions=False)

    return run_batch


def rows(result):
    return list(csv.reader(io.StringIO(result.stdout_bytes.decode())))[1:]


@pytest.mark.parametrize("encoding", TOWNS)
def test_a_windows_code_page_is_guessed_and_the_guess_is_named(batch, encoding):
    with pytest.warns(GuessedEncoding, match=f"towns.csv:2: .* read as {encoding}.*--encoding"):
        result = batch(f"town;rural\n{TOWNS[encoding]}".encode(encoding))
    assert [";".join(row[:2]) for row in rows(result)] == TOWNS[encoding].splitlines()


@pytest.mark.filterwarnings("error")
def test_a_named_encoding_replaces_the_guess_and_leaves_utf8_files_alone(batch):
    result = batch("town,château\nIbáñez,yes\n".encode("cp850"), "--encoding", "cp850")
    assert rows(result) == [["Ibáñez", "yes", "0.5", "0.5", ""]]


@pytest.mark.parametrize(("encoding", "cause"), [("utf-8", ":2: .*0x80"), ("rot13", "no encoding"), ("x", "no enc")])
def test_an_encoding_that_does_not_fit_is_an_error(tmp_path, encoding, cause):
    (path := tmp_path / "stray.pl").write_bytes(STRAY_BYTE)
    with pytest.raises(InputError, match=cause):
        read_text(path, encoding)


def test_every_interface_names_the_line_that_forced_a_guess(tmp_path):
    (path := tmp_path / "stray.pl").write_bytes(STRAY_BYTE)
    said = "stray.pl:2: this line is not UTF-8"
    with pytest.warns(GuessedEncoding, match=said):
        Theory.load(path)
    with warnings.catch_warnings(action="error"), pytest.raises(InputError, match=said):
        Theory.load(path)
    assert pdr(path.name, cwd=tmp_path, input="default(shut).\n").stderr.count(f"note: {said}") == 1
    goal = "use_module(library(pdr)), load_theory('stray.pl', _)"
    assert run(*SWIPL, "-g", goal, "-t", "halt", cwd=tmp_path).stderr.startswith(f"Warning: {said}")


def test_composed_and_decomposed_accents_are_one_name():
    theory = Theory.parse("variable(lieu, [café, 'Café']). default(open | (lieu = café, été), 0.9).")
    lieu, summer = (unicodedata.normalize("NFD", name) for name in ("café", "été"))
    [found] = theory.batch([{"lieu": lieu, summer: "yes"}], "open", rounded=True)
    assert (found["lieu"], found["open_lower"]) == (lieu, "0.9")


@pytest.mark.filterwarnings("ignore::pdr_lp.GuessedEncoding")
@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (b"phone,handle,rural\n+44 20 7946 0000,@depot,yes\n", ":2: .*'@depot' would gain an apostrophe"),
        (b"@handle,rural\ndepot,yes\n", ":1: .*apostrophe"),
        (b"town,rural\nLeeds,no\nYork,no,walled\n", "a row would change: line 3"),
        (f"town;rural\n{TOWNS['cp1250']}".encode("cp1250"), "a wrong guess"),
    ],
)
def test_the_input_is_not_replaced_where_a_cell_could_change(batch, table, cause):
    with pytest.raises(InputError, match=cause):
        batch(table, "-o", "towns.csv")
    assert Path("towns.csv").read_bytes() == table
    assert not [*Path().glob(".*")]


def test_the_input_is_replaced_once_its_encoding_is_named(batch):
    batch("town,rural\nŁódź,yes\n".encode("cp1250"), "-o", "towns.csv", "--encoding", "cp1250")
    assert Path("towns.csv").read_text("utf-8").splitlines()[1] == "Łódź,yes,0.3,0.3,"


def test_rows_that_stray_quotes_join_are_pointed_out(batch):
    result = batch('item,rural\n"12 pipe,yes\nvalve,no\n3/4",yes\nhose,yes\n"1 High St, Leeds\nUK",yes\n')
    assert [row[2] for row in rows(result)] == ["", "0.3", "0.3"]
    assert "lines 2-4" in rows(result)[0][-1]
    assert "whole row, and they got no answer: 2-4;" in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", ["ask penguins.pl", "batch penguins.pl penguins.csv --query fly", "penguins.pl"])
def test_a_full_disk_is_one_sentence(arguments):
    with Path("/dev/full").open("w") as full:
        options = {"stdout": full, "stderr": subprocess.PIPE, "text": True, "timeout": 120}
        done = subprocess.run([*PDR, *arguments.split()], cwd=EXAMPLES, input="fly.\nlegs.\n", **options)
    said = [line for line in done.stderr.splitlines() if not line.startswith("note: ")]
    assert (done.returncode, said) == (1, ["error: cannot write the output: no space left on device"])


def test_a_terminated_process_leaves_no_draft(tmp_path):
    script = "import os, pdr_lp.files\nwith pdr_lp.files.atomically('out'): os.kill(os.getpid(), 15); input()"
    assert run(sys.executable, "-c", script, cwd=tmp_path, input="").returncode == -signal.SIGTERM
    assert not [*tmp_path.iterdir()]


def test_names_outside_ascii_work_in_the_c_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    (folder := tmp_path / "données").mkdir()
    (folder / "règles.pl").write_text(":- include('pièce').", "utf-8")
    (folder / "pièce.pl").write_text("default(open, 0.9).", "utf-8")
    assert pdr("ask", folder / "règles.pl", "open", cwd=folder).stdout == "open under ce: [0.9, 0.9]\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "arguments",
    [
        "ask own/main.pl año",
        "ask own/main.pl --queries old.clq",
        "check own/main.pl",
        "graph own/main.pl",
        "convert old.cl",
        "script old.pdr",
    ],
)
def test_every_command_takes_an_encoding_and_a_root(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    Path("own").mkdir()
    for name, text in {
        "own/main.pl": "% Añadido\n:- include('../base').",
        "base.pl": "default(año).",
        "old.clq": "(año|año)",
        "old.cl": "signature año conditionals base { (año|año) }",
        "old.pdr": ":load own/main.pl\ndefault(día).\n:save\n:reload\naño.",
    }.items():
        Path(name).write_text(text, "cp850")
    name, *rest = arguments.split()
    result = CliRunner().invoke(
        import_module(f"pdr_lp.cli.{name}").command, [*rest, "--encoding", "cp850", "--root", "."]
    )
    assert (result.exit_code, "año" in result.stdout, "guess" in result.output) == (0, True, False), result.output
