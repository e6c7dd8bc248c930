import re
import shlex

from pdr_lp.repl.commands import COMMANDS

from tests.places import ROOT, pdr

DOCS = ROOT / "docs"


def blocks(language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"), re.DOTALL)
    assert found
    return "".join(found)


def test_the_tutorial_shows_what_its_commands_print(tmp_path):
    transcript = blocks("text")
    typed = re.findall(r"^(?:pdr|\.\.\.)> (.*\n)", transcript, re.MULTILINE)
    (tmp_path / "typed.pdr").write_text("".join(typed), "utf-8")
    assert pdr("script", "typed.pdr", cwd=tmp_path).stdout == transcript
    for command, output in re.findall(r"^\$ pdr (.*)\n((?:[^$].*\n)*)", blocks("console"), re.MULTILINE):
        done = pdr(*shlex.split(command), cwd=tmp_path)
        assert (done.returncode, done.stdout) == (0, output)
    assert (tmp_path / "parcels.dot").exists()


def test_the_manual_lists_every_command():
    manual = (DOCS / "repl.md").read_text("utf-8")
    assert [command.name for command in COMMANDS if f"`:{command.name}" not in manual] == []
