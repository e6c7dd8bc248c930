"""Where things are, and how tests start the product's processes."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"

# Other people's data, which is read in place. What needs it is skipped where it is absent.
PUBLIC = Path(os.environ.get("PDR_PUBLIC_DATA", ROOT.parent / "shared" / "public"))
CONDITIONALS = PUBLIC / "conditionals"
BRCA = PUBLIC / "brca"
NETWORKS = PUBLIC / "networks"

PDR = [sys.executable, "-m", "pdr_lp"]
SWIPL = ["swipl", "-q", "--on-error=status", "--on-warning=status", "-p", f"library={ROOT / 'prolog'}"]


def run(*command, cwd=ROOT, status=None, **options):
    """The finished process. It must end with `status`, if that is given."""
    environment = {**os.environ, "PYTHONUTF8": "1"}
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=240, **options
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def pdr(*arguments, **options):
    return run(*PDR, *arguments, **options)
