import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pdr_lp import Theory
from pdr_lp.files import atomically
from tests.repl.test_repl import run  # noqa: F401

# ruff: noqa: F811

AWKWARD = """% head
default(a, 0.5). default(b, /* in */ 0.5). strict(c | d). % three on a line
default('e. %' | f,   % inside
        [0.1, 0.2]). /* opens
and closes */
default(X | g) :- member(X, [h, i]).  % a rule
variable(size, [small, large]). case(one, d).
% no line end"""
COMMENTS = ["% head", "/* in */", "% three on a line", "% inside", "/* opens", "and closes */", "% no line end"]


def texts(theory):
    return [fact.text for fact in theory.facts]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(st.sampled_from([1, 2, 3, 4, 7, 8])), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_saved_file_holds_the_same_theory_and_all_its_comments_and_rules(run, gone, line_end):
    Path("t.pl").write_bytes(AWKWARD.replace("\n", line_end).encode())
    before = texts(Theory.load("t.pl"))
    run(":load t.pl\n" + "".join(f":retract {n}\n" for n in sorted(gone, reverse=True)) + "default(new). % mine\n:save")
    assert texts(Theory.load("t.pl")) == [*(t for n, t in enumerate(before, 1) if n not in gone), "default(new)"]
    saved = Path("t.pl").read_bytes().decode()
    assert all(text in saved for text in [*COMMENTS, "% mine", "default(X | g) :- member(X, [h, i]).  % a rule"])
    assert not {"\r", "\n"} & set(saved.replace(line_end, ""))
    assert not run.session.document.unsaved


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_file_keeps_its_encoding(run, encoding):
    text = "% Größe, déjà vu\r\ndefault(café, 0.5).\r\n"
    Path("t.pl").write_bytes(text.encode(encoding))
    run(":load t.pl\ndefault(thé, 0.25).\n:save")
    assert Path("t.pl").read_bytes() == f"{text}default(thé, 0.25).\r\n".encode(encoding)
    run("default(茶).\n:save")
    assert texts(Theory.load("t.pl")) == ["default(café, 0.5)", "default(thé, 0.25)", "default(茶)"]


@pytest.mark.parametrize("fact", ["default(h | g)", "default(shared)"])
def test_retracting_what_has_no_text_here_is_saved_only_under_a_new_name(run, fact):
    text = ":- include(base).\ndefault(X | g) :- member(X, [h, i]).\n"
    Path("t.pl").write_text(text)
    Path("base.pl").write_text("default(shared).\n")
    expected = [each for each in texts(Theory.load("t.pl")) if each != fact]
    assert "would come back" in run(f":load t.pl\n:retract {fact}\n:save", 1)
    assert Path("t.pl").read_text() == text
    run(":save other.pl")
    assert texts(Theory.load("other.pl")) == expected


def test_a_change_on_disk_is_never_overwritten_and_can_be_merged(run):
    Path("t.pl").write_text("default(a).\ndefault(b).\n")
    run(":load t.pl\n:retract 1\ndefault(c).")
    Path("t.pl").write_text("% theirs\ndefault(a).\ndefault(b).\ndefault(d).\n")
    assert "has changed" in run(":save", 1)
    assert "has changed" in run(":reload\n:undo\n:save", 1)
    run(":reload keep\n:save")
    assert texts(Theory.load("t.pl")) == ["default(b)", "default(d)", "default(c)"]
    assert "% theirs" in Path("t.pl").read_text()


def test_a_file_is_not_flattened_because_its_include_changed(run):
    Path("t.pl").write_text("% kept\n:- include(base).\n")
    Path("base.pl").write_text("default(a).\n")
    run(":load t.pl\ndefault(b).")
    Path("base.pl").write_text("default(c).\n")
    assert "an included file may have changed" in run(":save", 1)
    assert Path("t.pl").read_text() == "% kept\n:- include(base).\n"


def test_another_file_is_replaced_only_on_demand_and_with_a_copy(run):
    Path("theirs.pl").write_text("% precious\n")
    assert "exists already" in run("default(a).\n:save theirs.pl", 1)
    run(":save! theirs.pl")
    assert (Path("theirs.pl").read_text(), Path("theirs.pl.bak").read_text()) == ("default(a).\n", "% precious\n")


def test_includes_follow_the_file_to_another_folder(run):
    Path("it's/lib").mkdir(parents=True)
    Path("it's/lib/base.pl").write_text("default(a).\n")
    Path("it's/t.pl").write_text("% kept\n:- include(lib/base).\n")
    run(":load it's/t.pl\ndefault(b).\n:save t.pl")
    assert Path("t.pl").read_text() == "% kept\n:- include('it\\'s/lib/base').\ndefault(b).\n"
    assert texts(Theory.load("t.pl")) == ["default(a)", "default(b)"]


def test_a_file_that_may_not_include_the_parts_gets_their_facts(run):
    Path("new place").mkdir()
    Path("base.pl").write_text("default(a).\n")
    Path("t.pl").write_text(":- include(base).\n")
    assert "plain facts" in run(":load t.pl\n:save 'new place/t.pl'.")
    assert texts(Theory.load("new place/t.pl")) == ["default(a)"]


@pytest.mark.parametrize(
    ("name", "text", "typed"),
    [
        ("t.cl", "signature\n b, f\nconditionals\nkb{\n(f|b)\n}\n", "default(x)."),
        ("t.bif", "variable a { type discrete [2] { y, n }; }\nprobability (a) { table 0.2, 0.8; }\n", "cpt(x, 0.5)."),
    ],
)
def test_another_format_is_saved_as_facts_beside_it(run, name, text, typed):
    Path(name).write_text(text)
    expected = [*texts(Theory.load(name)), typed[:-1]]
    assert "ends in .pl" in run(f":load {name}\n{typed}\n:save", 1)
    run(":save t.pl")
    assert (texts(Theory.load("t.pl")), Path(name).read_text()) == (expected, text)


def test_undoing_past_a_save_can_be_saved_again(run):
    run("default(a).\n:save t.pl\ndefault(b).\n:save\n:undo\n")
    assert run.session.document.unsaved
    run(":save")
    assert texts(Theory.load("t.pl")) == ["default(a)"]


def test_saving_keeps_permissions_and_links(run):
    Path("real.pl").write_text("default(a).\n")
    Path("real.pl").chmod(0o640)
    Path("link.pl").symlink_to("real.pl")
    run(":load link.pl\ndefault(b).\n:save")
    assert Path("link.pl").is_symlink()
    assert (Path("real.pl").stat().st_mode & 0o777, len(Theory.load("real.pl").facts)) == (0o640, 2)


def test_a_failed_save_loses_nothing(run):
    assert "cannot write" in run("default(a).\n:save no/such/t.pl", 1)
    assert run.session.document.unsaved


def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path):
    def write():
        with atomically(tmp_path / "t.pl") as file:
            file.write(b"half")
            raise KeyboardInterrupt

    (tmp_path / "t.pl").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write()
    assert (os.listdir(tmp_path), (tmp_path / "t.pl").read_text()) == (["t.pl"], "old")  # noqa: PTH208
