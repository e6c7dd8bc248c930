"""What the parts of the benchmark share: a line of the table, and a measurement in a process of its own."""

import json
import os
import resource
import subprocess
import sys

from tests.places import ROOT

# The work, what was measured, what it must reach, and whether it did. None says that it could not be told.
Row = tuple[str, str, str, bool | None]

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def reply(command, cut_off, request=None, peer=False):
    """The JSON on the last line that `command` prints, or the word for why there is none.

    A peer is held to one thread, at which it is fastest. pdr-lp runs as a user has it.
    """
    environment = os.environ | ONE_THREAD if peer else os.environ
    options = {"cwd": ROOT, "env": environment, "timeout": cut_off, "capture_output": True, "text": True}
    try:
        done = subprocess.run([*map(str, command)], input=json.dumps(request), **options)
    except subprocess.TimeoutExpired:
        return "cut off"
    if done.returncode:
        print(done.stderr[-2000:], file=sys.stderr)
        return "failed"
    return json.loads(done.stdout.splitlines()[-1])


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def seconds(*times):
    """One time, or the range of several."""
    scale, unit = (1000, "ms") if max(times) < 1 else (1, "s")
    return f"{span(*(each * scale for each in times))} {unit}"


def span(*numbers):
    shown = [f"{number:,.0f}" if number >= 100 else f"{number:.2g}" for number in (min(numbers), max(numbers))]
    return " to ".join(dict.fromkeys(shown))
