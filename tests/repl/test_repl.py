import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdr_lp.repl import commands, sweep
from pdr_lp.repl.completion import Completions
from pdr_lp.repl.display import Display
from pdr_lp.repl.executor import Executor
from pdr_lp.repl.inputs import statements
from pdr_lp.repl.session import Session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from tests.places import EXAMPLES

PENGUINS = f":load {EXAMPLES / 'penguins.pl'}\n"
ROBOT = f":load {EXAMPLES / 'robot_arm.pl'}\n"


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session(Display(transcript=True))

    def run(text, status=0):
        found = Executor(session).run_stream([text])
        output = capfd.readouterr().out
        assert found == status, output
        return output

    run.session = session
    return run


def piped(text, *arguments):
    return subprocess.run([sys.executable, "-m", "pdr_lp", *arguments], input=text, capture_output=True, timeout=120)


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("fly given penguin.", "fly given penguin under ce: [0, 0.05]"),
        ("fly\n  under LEX\n  given penguin. % why not", "fly given penguin under lex: [0, 0.05]"),
        ("fly | penguin given(bird ; penguin) under zero.", "under zero: [0, 0.05]"),
        ("prob(fly, [0, 0.1]) given penguin.", "under ce: yes"),
        ("'so given. it' given penguin.", "'so given. it' given penguin under ce: [0, 1]"),
        ("forgiven given under_age, under under z.", "forgiven given under_age, under under z: [0, 1]"),
        ("fly given penguin", "[0, 0.05]"),
        (":time fly given bird.", "[0.9, 0.95]\ntime: "),
    ],
)
def test_a_query_is_understood_however_it_is_laid_out(run, typed, answer):
    assert answer in run(PENGUINS + typed)


@pytest.mark.parametrize(
    ("typed", "culprit"),
    [
        ("fly given bird, Penguin.", "Penguin"),
        ("fly given bird, -penguin under z.", "-penguin"),
        ("fly given bird under lexx.", "lexx"),
        ("default(a | b,\n\t[90, 95]).", "[90, 95]"),
        ("default(a | b, .5).", "."),
        (":why fly given a given b", "given"),
        (":lod x", ":lod"),
        ("?- tight(a, b c).", "c"),
    ],
)
def test_an_error_underlines_its_place(run, typed, culprit):
    lines = run(typed, 1).splitlines()
    marks = next(number for number, line in enumerate(lines) if set(line.strip()) == {"^"})
    assert "".join(each for each, mark in zip(lines[marks - 1], lines[marks], strict=False) if mark == "^") == culprit


@given(st.lists(st.sampled_from(["a.", ":list\n", "f('.  ',\n b).", ":why (a,\n b)\n", "?- X = 0.5.", "% a. b\n"])))
def test_statements_end_at_full_stops_and_commands_at_line_ends(parts):
    assert [each.text for each in statements(" ".join(parts))[0]] == [
        each.text for each in statements(" ".join(parts), final=True)[0]
    ]
    plain = [part.strip() for part in parts if not part.startswith("%")]
    assert [each.text.split(" % ")[0] for each in statements(" ".join(parts))[0] if each.kind != "comment"] == plain


def test_standing_evidence_and_semantics_join_every_query(run):
    assert "fly given penguin, bird under z: [0, 0.05]" in run(PENGUINS + ":given penguin\n:under z\nfly given bird.")
    assert "I = [0, 1]." in run("?- tight(legs, penguin, I).")
    assert "fly under z: " in run(":given true\nfly.")


def test_a_bare_why_explains_the_last_answer(run):
    output = run(PENGUINS + "default(fly | jetpack, [0.5, 1]).\nfly given jetpack under all.\n:why")
    assert output.count("The lower bound") == 1
    assert "(typed:1)" in output


def test_a_goal_compares_decimals_exactly_and_sees_typed_facts(run):
    output = run("default(a | b, [0.9, 1]).\n?- tight(X, b, [L, _]), L >= 0.9, L < 1.")
    assert "X = a, L = 0.9" in output
    assert "C = a | b." in run("?- default(C, _).")


def test_a_goal_cannot_seem_to_add_a_fact(run):
    assert "cannot change the theory" in run("default(a).\n?- assertz(default(b, 1)).", 1)
    assert "C = a." in run("?- default(C, _).")


def test_a_goal_that_loads_the_library_still_sees_the_theory():
    done = piped(b"default(a, 0.5).\n?- use_module(library(pdr)).\n?- tight(a, true, I).")
    assert (done.stdout.splitlines()[-1], done.stderr) == (b"I = [0.5, 0.5].", b"")


def test_no_goal_ends_the_session():
    done = piped(b"default(a).\n?- abort.\n?- true, halt.\n?- throw(x).\na.")
    assert done.stdout.endswith(b"a under ce: [1, 1]\n")
    assert (done.returncode, b"Traceback" in done.stderr) == (1, False)


def test_endless_solutions_stop_when_nobody_is_asked(run):
    assert run("?- between(1, inf, N).").endswith("N = 100 ;\nstopped, though there may be more\n")


def test_a_fact_that_breaks_consistency_is_reported_at_once_with_its_rival(run):
    output = run(PENGUINS + "default(a).\ndefault(fly | penguin, 0.9).\ndefault(b).", 1)
    assert output.index("added default(fly | penguin, 0.9)") < output.index("inconsistent") < output.index("default(b)")
    assert "penguins.pl:9: default(fly | penguin, [0, 0.05])" in output
    assert "consistent again" in run(":retract default(fly | penguin, 0.9)")


def test_a_failed_load_keeps_the_theory_and_shows_the_line(run):
    Path("bad.pl").write_text("default(a).\ndefault(a || b).\n")
    output = run(PENGUINS + ":load bad.pl.\n:load missing.pl\nfly given penguin.", 1)
    assert "bad.pl:2:11" in output
    assert "  default(a || b).\n            ^" in output
    assert output.endswith("[0, 0.05]\n")


def test_undo_takes_back_facts_retractions_and_loads_one_by_one(run):
    run("default(a, 0.1).\ndefault(b, 0.2).\n:retract 1\n" + PENGUINS)
    for expected in (["default(b, 0.2)"], ["default(a, 0.1)", "default(b, 0.2)"], ["default(a, 0.1)"], []):
        run(":undo")
        assert [fact.text for fact in run.session.theory.facts] == expected
    assert "nothing to undo" in run(":undo", 1)


def test_a_declaration_in_use_is_not_retracted(run):
    run("variable(job, [paid, none]).\ndefault(bad | job = none, 0.2).")
    assert "variable(job, [paid, none]) stays, since without it" in run(":retract 1", 1)
    assert "[0.2, 0.2]" in run("bad given job = none.")


def test_a_retraction_lists_what_rules_had_made_from_the_fact(run):
    run("default(a | c, 0.5).\ndefault(b | X, 0.2) :- default(a | X, _).")
    assert "retracted 2 facts" in run(":retract default(a | c)")


def test_a_percentage_does_not_take_the_next_line_along(run):
    output = run("default(c | b, 95%).\ndefault(a | b, 0.5% as a rule (roughly)\n).\na given b.", 1)
    assert "not 95%" in output
    assert "a given b under ce: [0.5, 0.5]" in output


def test_halt_ends_a_script_with_its_status(run):
    assert "added" not in run("?- halt(4).\ndefault(a).", 4)


def test_retract_takes_any_spelling_and_every_copy_but_never_guesses(run):
    run("default(\\+ a | b, 1/2).\ndefault(not(a) | b, [0.5, 0.5]).\nstrict(c | d, [0, 0.5]).\ndefault(c | d, [0, 1]).")
    assert "2 facts fit" in run(":retract c | d", 1)
    assert "retracted 2 facts" in run(":retract default(not(a) | b, 0.50).")
    assert [fact.line for fact in run.session.theory.facts] == [3, 4]


def test_a_helper_waits_for_a_rule_to_call_it(run):
    assert "no rule calls yet" in run(":add trait(beak)\n")
    assert "added default(beak | bird)" in run("default(T | bird) :- trait(T).")
    assert "waiting" in run(":retract typed:2\n:list")
    assert "did you mean default" in run("defualt(X | b) :- member(X, [a]).", 1)


def test_a_network_can_be_typed_and_changed_row_by_row(run):
    for row in ("cpt(wet | rain, 0.9).", "cpt(rain, 0.5)."):
        assert "not complete yet" in run(row, 1)
    assert "the network is not complete" in run("wet.", 1)
    assert "wet under bayes: 0.5" in run("cpt(wet | \\+ rain, 0.1).\nwet.")
    assert "wet under bayes: 0.18" in run(":retract cpt(rain)\ncpt(rain, 0.1).\nwet.")
    assert "overlaps" in run("cpt(wet, 0.3).", 1)


def test_retyping_a_row_replaces_it_in_one_step_that_can_be_undone(run):
    run("cpt(a, 0.5).\ncpt(b, 1).\ncpt(c | (a, b), 0.2).\ncpt(c | (\\+ a ; \\+ b), 0).")
    output = run("cpt(\\+ c | (b, a), 0.4).\nc.")
    assert output.splitlines()[::2] == ["retracted cpt(c | (a, b), 0.2)", "c under bayes: 0.3"]
    assert "c under bayes: 0.1" in run(":undo\nc.")


def test_retyping_a_row_of_a_numeric_variable_replaces_it_too(run):
    output = run("variable(x, integer).\ncpt(x > 3, 0.5).\ncpt(x >= 4, 0.7).\nx > 3.")
    assert "retracted cpt(x > 3, 0.5)" in output
    assert "x > 3 under bayes: 0.7" in output


def test_a_helper_with_the_name_of_a_factor_waits_for_its_rule(run):
    output = run(":add cause(rain, wet)\ndefault(E | C, 0.9) :- cause(C, E).\nwet given rain.")
    assert "kept cause(rain, wet), which no rule calls yet" in output
    assert "wet given rain under ce: [0.9, 0.9]" in output


def test_a_row_of_several_values_is_retyped_together_and_saved_in_place_of_the_old(run):
    rows = "cpt(sky = sun, 0.5).\ncpt(sky = rain, 0.3).\ncpt(sky = snow, 0.2).\n"
    Path("sky.pl").write_text(f"variable(sky, [sun, rain, snow]).\n{rows}")
    assert "sky = sun under bayes: 0.5" in run(":load sky.pl\ncpt(sky = sun, 0.6).\nsky = sun.", 1)
    run("cpt(sky = sun, 0.6).\ncpt(sky = rain, 0.2).\n:save")
    assert "sky = sun under bayes: 0.6" in run(":load sky.pl\nsky = sun.")


def test_why_gives_the_rest_on_request_and_all_can_still_be_asked_about(run):
    assert "attained" not in run(f"{PENGUINS}:why fly given penguin")
    assert all("attained" in run(typed) for typed in (":why all", ":why all fly given penguin"))
    assert "all given bird under ce" in run(":why all given bird")


def test_a_sweep_among_many_defaults_finds_the_change_between_flat_stretches(run):
    others = "default(ill | r(N), [0.001, 0.5]) :- between(1, 13, N).\ndefault(r(N), 0.1) :- between(1, 13, N).\n"
    output = run(
        f"{others}default((ill ; r(1)), [0, 0.9]).\ndefault(ill, 0.01).\ndefault(ill | old, 0.03).\n:sweep ill over old"
    )
    assert "just above P = 1/3 (0.3333)" in output
    assert "at P = 1: [0.03, 0.03]" in output


def test_a_picture_can_be_for_one_query(run):
    assert "drew 2 nodes in a for b.dot" in run(f"{PENGUINS}:graph a for b.dot for fly given penguin")


def test_settings_that_a_network_cannot_use_are_dropped(run):
    output = run(":given penguin\n:under lex\n" + ROBOT + ":marginals liftable")
    assert "marginals given liftable under bayes" in output
    assert "0.45" in output


def test_a_sweep_finds_the_exact_point_where_a_default_is_overridden(run):
    # The most birds that can fly is 1 - 0.95 P, which falls below 0.9 past P = 2/19.
    output = run(PENGUINS + ":sweep fly over penguin given bird")
    assert "just above P = 2/19 (0.1053): about [0, 0.9]\n  overridden: default(fly | bird, [0.9, 0.95])" in output
    assert output.count("▲") == 1


def test_a_sweep_over_a_number_shows_each_stretch_with_its_own_answer(run):
    run("variable(age, integer).\ndefault(ill, 0.1).\ndefault(ill | (age > 49, smoker), 0.3).")
    run("default(old | age >= 60).\ndefault(ill | (age = 70, smoker), 0.5).\nvariable(bmi, real).")
    for typed in (":sweep ill over age given smoker", ":sweep ill given smoker, age = X under lex"):
        lines = [re.split(" {2,}", line.strip()) for line in run(typed).splitlines() if "█" in line]
        assert [(line[0], line[-1]) for line in lines] == [
            ("age < 50", "[0.1, 0.1]"),
            ("age >= 50, age < 70", "[0.3, 0.3]"),
            ("age = 70", "[0.5, 0.5]"),
            ("age >= 71", "[0.3, 0.3]"),
        ]
    assert "no fact compares bmi" in run(":sweep ill over bmi", 1)
    assert "only for a probability" in run(":sweep ill over age > X", 1)


def test_a_sweep_tells_apart_changes_within_one_step_of_its_plot(run):
    output = run("default(a, [0.301, 0.302]).\n:sweep a given a")
    assert "at P = 0.301: [0.301, 0.301]\n  kept again" in output
    assert "just above P = 0.302: " in output


@given(st.fractions(0, 1, max_denominator=10**7).filter(bool))
def test_a_change_is_placed_exactly_or_within_the_precision(point):
    def fates(at):
        return sweep.Fates(frozenset(), at >= point)

    (change,) = sweep.changes(fates, [Fraction(step, 40) for step in range(41)])
    assert abs(change.point - point) <= (0 if point.denominator <= 10_000 else Fraction(1, 10**10))


@pytest.mark.parametrize("command", commands.COMMANDS, ids=lambda command: command.name)
def test_every_command_has_help_that_shows_its_examples(run, command):
    output = run(f":help {command.name}")
    assert all(text in output for text in (command.summary[1:], *command.examples))
    assert f":{command.name}" in run("help.")


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        (":pa", [":partition"]),
        (":load th", ["eories/"]),
        (":under l", ["lex"]),
        ("fly given bird under a", ["all"]),
        ("fly g", ["given "]),
        ("a. default(fly | pen", ["penguin"]),
        ("fly given size=l", ["size = large"]),
        ("fly given case(t", ["case(tweety)"]),
        ("def", ["default("]),
        ("fly given ag", ["age", "age >= 3"]),
        ("fly given age>", ["age >= 3"]),
        ("variable(x, int", ["integer"]),
    ],
)
def test_completion_offers_what_fits_the_place(run, typed, offers):
    Path("theories").mkdir()
    run(PENGUINS + "variable(size, [small, large]).\ncase(tweety, penguin).")
    run("variable(age, integer).\nstrict(adult | age > 2).")
    assert [each.text for each in Completions(run.session).get_completions(Document(typed), CompleteEvent())] == offers


def test_piped_input_gets_bare_answers_and_errors_apart():
    done = piped("\ufefffly given penguin.\r\nfly given X.\r\nlegs given bird.".encode(), EXAMPLES / "penguins.pl")
    assert done.stdout.decode().splitlines()[1:] == [
        "fly given penguin under ce: [0, 0.05]",
        "legs given bird under ce: [0.95, 1]",
    ]
    assert done.stderr.startswith(b"error: line 2: X is an unbound")
    assert done.returncode == 1


def test_a_limit_ends_with_status_three(run):
    assert "time limit" in run(PENGUINS + ":limit 0\nfly given penguin.", 3)


def test_a_mistyped_command_is_a_usage_error_and_a_missing_file_is_bad_input():
    done = piped(b"", "chek")
    assert (done.returncode, b"Did you mean 'check'?" in done.stderr) == (2, True)
    assert piped(b"", "missing.pl").returncode == 1


def test_ask_imports_no_terminal_library():
    arguments = [sys.executable, "-X", "importtime", "-m", "pdr_lp", "ask", EXAMPLES / "penguins.pl"]
    imported = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert "janus_swi" in imported
    assert not any(name in imported for name in ("prompt_toolkit", " rich", "pdr_lp.repl\n"))
