import re
import shlex
import shutil
import sys

from tests.places import EXAMPLES, ROOT, run

PYTHON = shlex.quote(sys.executable)
SHELL = f'exec 2>&1; python() {{ {PYTHON} "$@"; }}; pdr() {{ python -m pdr_lp "$@"; }}; '


def test_the_tutorial_shows_what_its_commands_print(tmp_path):
    for name in ("claims.py", "claims.pl"):
        shutil.copy(EXAMPLES / name, tmp_path)
    blocks = re.findall(r"```shell-session\n(.*?)```", (ROOT / "docs" / "tutorial-data.md").read_text("utf-8"), re.S)
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks), re.MULTILINE)
    assert len(steps) > 10
    for command, output in steps:
        assert run("sh", "-c", SHELL + command, cwd=tmp_path, status=0).stdout == output
