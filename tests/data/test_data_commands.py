import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pdr_lp import InputError, Theory
from pdr_lp.cli import audit, fit
from tests.places import run as process
from tests.repl.test_repl import run  # noqa: F401

# ruff: noqa: F811

TABLE = "young,urban,claim\n" + "1,1,1\n" * 50 + "1,0,0\n" * 50 + "0,1,1\n" * 20 + "0,0,0\n" * 380 + "1,1,\n"
YOUNG, REST, ALL = "[0.3983, 0.6017]", "[0.0308, 0.0762]", "[0.1107, 0.1736]"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d.csv").write_text(TABLE)


def invoke(module, *arguments):
    return CliRunner().invoke(module.command, arguments, catch_exceptions=False)


def fitted_text(text, *arguments):
    Path("t.pl").write_text(text)
    result = invoke(fit, "t.pl", "d.csv", *arguments)
    assert "layout" not in result.stderr
    return result.stdout


def test_the_output_is_the_file_with_its_comments_and_each_count():
    text = "% Claims\n  default(claim,fit). % all\ndefault( claim | young, /* why */\n   fit, [priority(0)] ).\n% end"
    assert fitted_text(text).splitlines() == [
        "% Claims",
        f"  default(claim,{ALL}). % all  % data: 70 of 500; 1 row lost to empty cells",
        f"  default(claim | \\+ young, {REST}).  % data: 20 of 400; the remainder",
        "default( claim | young, /* why */",
        f"   {YOUNG}, [priority(0)] ).  % data: 50 of 100; 1 row lost to empty cells",
        "% end",
    ]


def test_fitting_its_own_output_again_changes_nothing():
    once = fitted_text("default(claim | young, fit). default(urban). /* a\nb */ variable(fit, real).\n", "--all")
    assert fitted_text(once, "--all") == once
    assert all(part in once for part in ("/* a\nb */", "variable(fit, real)", "default(urban, [0.1"))


def test_a_fact_that_a_rule_makes_is_written_out():
    text = "kind(young).\nkind(\\+ young).\nother(a).\ndefault(claim | K, fit) :- kind(K).\ndefault(X) :- other(X).\n"
    output = fitted_text(text)
    assert [fact.text for fact in Theory.parse(output).facts] == [
        f"default(claim | young, {YOUNG})",
        f"default(claim | \\+ young, {REST})",
        "default(a)",
    ]
    assert all(line in output for line in text.splitlines())


def test_an_included_file_is_written_in_only_if_it_must_be():
    Path("fixed.pl").write_text("default(other, 0.5).  % data: 1 of 2\n")
    Path("open.pl").write_text("% theirs\ndefault(claim | young, fit).\n")
    output = fitted_text(":- include(fixed).\n:- include('open.pl').\n")
    assert output.startswith(":- include(fixed).\n% written out below: :- include('open.pl').\n% theirs\ndefault(")
    Path("elsewhere").mkdir()
    invoke(fit, "t.pl", "d.csv", "-o", "elsewhere/out.pl")
    assert len(Theory.load("elsewhere/out.pl").facts) == 2
    assert Path("open.pl").read_text().endswith("fit).\n")


def test_a_file_is_replaced_with_its_own_line_ends_and_the_table_never_is():
    Path("t.pl").write_bytes(b"% one\r\ndefault(claim | young, fit).\r\n")
    assert invoke(fit, "t.pl", "d.csv", "-o", "d.csv").exit_code == 2
    assert invoke(fit, "t.pl", "d.csv", "-o", "t.pl").exit_code == 0
    assert Path("t.pl").read_bytes().count(b"\r\n") == 2
    assert (YOUNG in Path("t.pl").read_text(), Path("d.csv").read_text()) == (True, TABLE)


def test_a_file_that_cannot_be_fitted_is_left_as_it_was():
    Path("t.pl").write_text(text := "default(claim | old, fit).\n")
    with pytest.raises(InputError, match="no column for old"):
        invoke(fit, "t.pl", "d.csv", "-o", "t.pl")
    assert Path("t.pl").read_text() == text


def test_another_tools_network_becomes_facts():
    Path("n.bif").write_text(
        "variable young { type discrete [2] {yes, no}; }\nprobability (young) { table 0.5, 0.5; }\n"
    )
    lines = invoke(fit, "n.bif", "d.csv", "--all").stdout.splitlines()
    assert [line.partition("% data: ")[2] for line in lines] == ["", "101 of 501", "400 of 501"]
    assert Theory.parse("\n".join(lines)).tight("young = yes").lower == pytest.approx(0.1673, abs=1e-4)


def test_an_audit_has_a_table_a_plot_and_json():
    Path("t.pl").write_text("default(claim | young, [0.1, 0.2]). default(claim | \\+ young, [0, 0.1]).")
    text = invoke(audit, "t.pl", "d.csv", "--query", "claim", "young").stdout
    assert "  contradicted  50 of 100" in text.splitlines()[2]
    assert text.count("▲") == 4
    record = json.loads(invoke(audit, "t.pl", "d.csv", "--json", "--ignore", "urban", "--confidence", "0.9").stdout)
    assert (record["confidence"], record["exceptions"], record["rules"][0]["file"]) == (0.9, [], "t.pl")


def test_the_repl_fits_typed_facts_as_one_change_that_can_be_saved_or_undone(run):
    Path("t.pl").write_text("% mine\ndefault(claim, fit).\n")
    run(":load t.pl\ndefault(claim | young, fit).\n:fit d.csv\n")
    assert run.session.theory.tight("claim", "\\+ young").result == REST
    assert run.session.document.unsaved
    run(":audit d.csv confidence 0.9 query claim\n:save\n:undo\n")
    assert Path("t.pl").read_text().startswith(f"% mine\ndefault(claim, {ALL}).")
    assert [fact.text for fact in run.session.theory.facts] == ["default(claim, fit)", "default(claim | young, fit)"]


def test_rows_that_are_mappings_import_no_dataframe_library():
    program = """import sys; from pdr_lp import Theory
theory = Theory.parse("default(a, fit). odds_ratio(a | b, fit).")
rows = [dict(a=a, b=b) for a in (0, 1) for b in (0, 1)]
theory.fit(rows).audit(rows, "a")
print(sorted({"pandas", "polars"} & set(sys.modules)))"""
    assert process(sys.executable, "-c", program, status=0).stdout == "[]\n"
