"""The REPL through a real pseudo-terminal."""

import io
import os
import re
import sys
from itertools import combinations
from pathlib import Path

import pexpect
import pytest

PENGUINS = str(Path(__file__).parents[2] / "examples" / "penguins.pl")
# prompt_toolkit switches bracketed paste on once it has the keyboard, and off when it lets go.
READY, DONE = "\x1b[?2004h", "\x1b[?2004l"
COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:3[0-8]|4[0-8]|9[0-7])(?:;\d+)*m")

# The child only starts another program, which is safe beside Prolog's threads.
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")


class Terminal:
    def __init__(self, folder, *arguments, columns=100, **variables):
        inherited = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "PDR_HISTORY")}
        inherited.pop("COLUMNS", None)
        own = {"TERM": "xterm", "XDG_STATE_HOME": str(folder), "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "pdr_lp", *arguments],
            cwd=folder,
            env={**inherited, **own, **variables},
            dimensions=(40, columns),
            encoding="utf-8",
            timeout=60,
        )
        self.child.delaybeforesend = None
        self.child.logfile_read = self.everything = io.StringIO()
        self.wait()

    def wait(self):
        """What is printed until the next prompt, without its escape codes or a status line that was erased."""
        self.child.expect_exact(READY)
        return re.sub(r"\d+ s: [^\n\r]*\r\x1b\[K|\x1b\[[\d;?]*[a-zA-Z]|\r", "", self.child.before)

    def send(self, keys):
        self.child.send(keys)
        self.child.expect_exact(DONE)

    def type(self, keys):
        self.send(keys)
        return self.wait()

    def leave(self, keys="\x04"):
        self.child.send(keys)
        self.child.expect(pexpect.EOF)
        assert "Traceback" not in self.everything.getvalue()
        return self.child.wait()


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*arguments, **options):
        started.append(Terminal(tmp_path, *arguments, **options))
        return started[-1]

    yield start
    for terminal in started:
        terminal.child.close(force=True)


def test_input_spans_lines_is_completed_and_highlighted_and_survives_an_error(start):
    terminal = start(PENGUINS)
    assert "fly given penguin under ce: [0, 0.05]" in terminal.type("fly\rgiven penguin.\r")
    assert COLOUR.search(terminal.everything.getvalue())
    terminal.child.send("legs given pen\t")
    terminal.child.expect_exact("guin")
    assert "legs given penguin under ce: [0.95, 1]" in terminal.type(".\r")
    assert "never closed" in terminal.type("fly given (bird\r\r")
    terminal.child.send("\x1b[A")
    terminal.child.expect_exact("bird")
    assert "[0.9, 0.95]" in terminal.type(").\r")
    assert terminal.leave() == 0


def test_history_lasts_and_can_be_searched(start, tmp_path):
    first = start()
    first.type("needle given hay.\r")
    first.type("other.\r")
    first.leave("quit\r")
    assert (tmp_path / "pdr" / "history").stat().st_mode & 0o077 == 0
    second = start()
    second.child.send("\x12needle")
    second.child.expect_exact("hay")
    assert "needle given hay under ce" in second.type("\r\r")


def test_further_solutions_come_on_request(start):
    terminal = start()
    assert terminal.type("?- between(1, inf, N).\r").strip() == "N = 1 ;"
    assert terminal.type(";").strip() == "N = 2 ;"
    assert "stopped" in terminal.type("\r")
    terminal.type("?- member(X, [a, b, c]).\r")
    assert terminal.type("a").split() == ["X", "=", "b", ";", "X", "=", "c."]


def test_ctrl_c_stops_only_the_query(start, tmp_path):
    # That 15 pigeons have no 14 holes takes any clause solver hours.
    rows = [[f"in({pigeon}, {hole})" for hole in range(14)] for pigeon in range(15)]
    clauses = [" ; ".join(row) for row in rows]
    clauses += [f"\\+ {a} ; \\+ {b}" for column in zip(*rows, strict=True) for a, b in combinations(column, 2)]
    (tmp_path / "hard.pl").write_text("".join(f"strict(({clause}) | crowded).\n" for clause in clauses))
    terminal = start("hard.pl")
    terminal.type("default(a | b, 0.25).\r")
    for slow, sign in [("a given crowded.\r", "Ctrl-C stops"), ("?- writeln(going), repeat, fail.\r", "going")]:
        terminal.send(slow)
        terminal.child.expect_exact(sign)
        terminal.child.sendintr()
        assert "interrupted" in terminal.wait()
        assert "[0.25, 0.25]" in terminal.type("a given b.\r")
    terminal.type("half a thought\x03")
    assert "a given b under ce" in terminal.type("a given b.\r")


def test_leaving_with_unsaved_facts_asks_first(start, tmp_path):
    terminal = start()
    terminal.type("default(a).\r")
    for leaving in ("\x04", ":quit\r", "?- halt.\r"):
        terminal.type(leaving)
        terminal.child.expect_exact("unsaved")
        terminal.type("\r")
    terminal.type(":save t.pl\r")
    terminal.type("default(b).\r")
    terminal.type("\x04")
    assert terminal.leave("y\r") == 0
    assert (tmp_path / "t.pl").read_text() == "default(a).\n"


def test_no_color_and_a_narrow_terminal_are_respected(start):
    terminal = start(PENGUINS, columns=32, NO_COLOR="1")
    typed = ["legs given penguin under all.", ":sweep fly over penguin", ":why fly given penguin", ":help", "a b."]
    outputs = [terminal.type(f"{each}\r") for each in typed]
    assert "[0.95, 1]" in outputs[0]
    assert "█" in outputs[1]
    assert max(len(line) for output in outputs for line in output.splitlines()) <= 32
    assert not COLOUR.search(terminal.everything.getvalue())
