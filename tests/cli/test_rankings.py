"""The further questions for a network, from the command line and the REPL."""

import json

import pytest
from click.testing import CliRunner
from pdr_lp.repl.display import Display
from pdr_lp.repl.executor import Executor
from pdr_lp.repl.session import Session

from pdr_lp import Theory
from pdr_lp.cli import ask, convert
from tests.places import EXAMPLES

ENGINE = str(EXAMPLES / "engine.pl")


def asked(*arguments, file=ENGINE):
    return CliRunner().invoke(ask.command, [file, *arguments], catch_exceptions=False)


def records(*arguments, **options):
    return [json.loads(line) for line in asked(*arguments, "--json", **options).stdout.splitlines()]


def test_json_has_a_line_for_each_entry_of_a_ranking():
    theory, given = Theory.load(ENGINE), ["--given", "\\+ starts"]
    found = records("--most-probable", "--of", "fuel", "battery", "--top", "2", *given)
    assert [(each["assignment"], each["probability"]) for each in found] == theory.most_probable(
        ["fuel", "battery"], given[1], 2
    )
    found = records("battery", "--next-test", "--among", "fuel", "lights", *given)
    assert [(each["variable"], each["bits"]) for each in found] == theory.next_test("battery", given[1], "fuel, lights")
    found = records("fuel", "--sensitivity", *given)
    assert [(each["line"], each["effect"]) for each in found] == [
        (fact.line, effect) for fact, effect in theory.sensitivity("fuel", given[1])
    ]


def test_a_bare_name_asks_for_each_state_under_any_semantics(tmp_path):
    (tmp_path / "t.pl").write_text("variable('Size', [small, large]). default('Size' = small, 0.25).")
    found = records("Size", file=str(tmp_path / "t.pl"))
    assert [(each["query"], each["under"], each["lower"]) for each in found] == [
        ("'Size' = small", "ce", 0.25),
        ("'Size' = large", "ce", 0.75),
    ]


def test_the_central_network_is_a_note_and_no_python_warning(recwarn):
    assert asked("rain", "--next-test", file=str(EXAMPLES / "sprinkler.pl")).stderr.startswith("note: the bits are")
    assert not recwarn


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fuel", "--of", "fuel"], "--of goes with"),
        (["fuel", "--top", "2"], "--top goes with"),
        (["--next-test"], "needs a QUERY"),
        (["fuel", "--most-probable"], "takes no QUERY"),
        (["fuel", "--sensitivity", "--why"], "no other kind"),
        (["fuel", "--sensitivity", "--next-test"], "no other kind"),
        (["fuel", "--sensitivity", "--under", "zero"], "bayes alone"),
    ],
)
def test_options_that_do_not_go_together_are_wrong_usage(arguments, message):
    done = asked(*arguments)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_convert_writes_what_python_exports():
    done = CliRunner().invoke(convert.command, [ENGINE, "--to", "XMLBIF"], catch_exceptions=False)
    assert done.stdout == Theory.load(ENGINE).export("xmlbif")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (":most-probable", "0.79634  ████████████████····  battery = good, fuel"),
        (":most_probable of fuel top 2 given \\+ starts", "0.369004  ███████·············  \\+ fuel"),
        (":given \\+ starts\n:next-test fuel among lights", "0.155906  ████████████████████  lights"),
        (":sensitivity fuel given \\+ starts top 2", "-2.3284  ░░░░░░░░░░··········  cpt(starts"),
        ("battery given \\+ starts.", "battery = flat  ·········█"),
        (":next-test fuel top many", "no number of rows"),
        (":export net.bif\n:load net.bif\nfuel = true.", "under bayes: 0.95"),
        (":export net.xml\n:export net.xml", "exists already"),
    ],
)
def test_the_repl_shows_rankings_as_bars(typed, shown, capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Executor(Session(Display(transcript=True))).run_stream([f":load {ENGINE}\n{typed}\n"])
    assert shown in capfd.readouterr().out
