"""The docs show what the product does."""

import doctest
import re
import shlex

import pytest
from pdr_lp.repl.commands import COMMANDS

from tests.places import ROOT, pdr

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(language, page=DOCS / "tutorial.md"):
    found = re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    assert found
    return "".join(found)


def check_console(page, folder):
    for command, output in re.findall(r"^\$ pdr (.*)\n((?:[^$].*\n)*)", blocks("console", page), re.MULTILINE):
        assert pdr(*shlex.split(command), cwd=folder, status=0).stdout.rstrip() == output.rstrip()


def test_the_tutorial_shows_what_its_commands_print(tmp_path):
    transcript = blocks("text")
    typed = re.findall(r"^(?:pdr|\.\.\.)> (.*\n)", transcript, re.MULTILINE)
    (tmp_path / "typed.pdr").write_text("".join(typed), "utf-8")
    assert pdr("script", "typed.pdr", cwd=tmp_path).stdout == transcript
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    check_console(DOCS / "tutorial.md", tmp_path)
    assert (tmp_path / "parcels.dot").exists()


def test_the_manual_lists_every_command():
    manual = (DOCS / "repl.md").read_text("utf-8")
    assert [command.name for command in COMMANDS if f"`:{command.name}" not in manual] == []


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.stem != "tutorial" and "```console" in page.read_text("utf-8")],
    ids=lambda page: page.stem,
)
def test_a_page_shows_what_its_commands_print(page):
    check_console(page, ROOT)


def test_the_python_session_runs_as_shown(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


def test_the_prolog_program_runs_as_shown(tmp_path):
    (tmp_path / "program.pl").write_text(blocks("prolog", DOCS / "prolog.md"))
    done = pdr("prolog", tmp_path / "program.pl", "-g", "main", status=0)
    assert done.stdout.split() == ["[0,1r20]", "bird", "penguin", "legs"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / (path or page.name)).read_text("utf-8"), re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
