"""The REPL with nobody at it: input from a pipe or a file."""

from __future__ import annotations

import codecs
import contextlib
import io
import os
import select
import sys
from collections.abc import Iterator
from pathlib import Path

from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.printing import echo
from pdr_lp.frontend.summary import counted
from pdr_lp.text import read_text

from . import editing
from .display import Display
from .executor import Executor
from .inputs import Statement
from .session import Session

_LULL_SECONDS = 0.005
_MOST_READS = 256


def run_piped(file: str | None, loading: LoadOptions) -> int:
    session = Session(Display(), loading=loading)
    if file is not None:
        editing.start_with(session, file)
    return Executor(session).run_stream(_arriving())


def _arriving() -> Iterator[str]:
    """Standard input as soon as it comes, so that another program can hold a conversation."""
    characters = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    gathered = []
    while data := os.read(sys.stdin.fileno(), 1 << 20):
        gathered.append(decoder.decode(data))
        # Facts that come together are added together, which is far quicker.
        if (
            os.name != "posix"
            or len(gathered) >= _MOST_READS
            or not select.select([sys.stdin], [], [], _LULL_SECONDS)[0]
        ):
            yield "".join(gathered)
            gathered.clear()
    yield "".join(gathered) + decoder.decode(b"", final=True)


def run_script(path: str, loading: LoadOptions) -> int:
    """Print the transcript. The script runs in its own folder, and can also load files from the caller's."""
    text = read_text(path, loading.get("encoding"))
    display, lines, next_line = Display(transcript=True), text.split("\n"), 1

    def repeat(statement: Statement) -> None:
        nonlocal next_line
        if statement.line > next_line and not lines[statement.line - 2].strip():
            display.say()
        next_line = statement.line + statement.text.count("\n") + 1
        is_comment = statement.kind == "comment"
        display.say(statement.text if is_comment else "pdr> " + statement.text.replace("\n", "\n...> "))

    executor = Executor(Session(display, second_folder=Path.cwd(), loading=loading), repeat)
    with contextlib.chdir(Path(path).parent if Path(path).is_file() else "."):
        status = executor.run_stream([text])
    if executor.failures:
        failed = counted(len(executor.failures), "statement")
        echo(f"error: {path}: {failed} failed, the first on line {executor.failures[0].line}", err=True)
    elif status:
        echo(f"error: {path}: the theory is left inconsistent or incomplete", err=True)
    return status
