"""A status line for work that takes more than a moment."""

from __future__ import annotations

import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pdr_lp.budget import progress

_PATIENCE = 1.0
_REFRESH = 0.25
_ERASE = "\r\x1b[K"


@contextmanager
def status_line() -> Iterator[None]:
    """Say on standard error, if it is a terminal, what the reasoner is doing. The line is erased afterwards."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
        return
    start, done, activity = time.monotonic(), threading.Event(), ["reasoning"]

    def show() -> None:
        if done.wait(_PATIENCE):
            return
        while True:
            line = f"{time.monotonic() - start:.0f} s: {activity[0]} (Ctrl-C stops)"
            print(_ERASE, line[: shutil.get_terminal_size().columns - 1], sep="", end="", file=sys.stderr, flush=True)
            if done.wait(_REFRESH):
                break
        print(_ERASE, end="", file=sys.stderr, flush=True)

    def listen(text: str) -> None:
        activity[0] = text

    painter = threading.Thread(target=show, daemon=True)
    painter.start()
    try:
        with progress(listen):
            yield
    finally:
        done.set()
        painter.join()
