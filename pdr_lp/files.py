"""Writing a file so that it is never seen half written."""

from __future__ import annotations

import errno
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pdr_lp.errors import InputError


def is_same_file(output: str | None, source: str) -> bool:
    return output is not None and all(map(os.path.isfile, (output, source))) and Path(output).samefile(source)


@contextmanager
def atomically(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file whose content replaces that of `path` if the block ends well. Otherwise `path` is untouched.

    Permissions are kept, and a symbolic link goes on pointing to the file. A failure to write raises InputError.
    """
    given = Path(path)
    try:
        if given.exists() and (not given.is_file() or given.parent in (Path("/dev"), Path("/dev/fd"))):
            # A device or a pipe must not be replaced, nor the file that /dev/stdout has been sent to.
            with given.open("ab") as file:
                yield file
        else:
            with _replacing(Path(os.path.realpath(given))) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write the file: {(error.strerror or str(error)).lower()}", os.fspath(path)) from None


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    # A rename needs only the folder's permission, so it would get past a file that is read-only.
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".pdr-{os.urandom(6).hex()}.tmp")
    try:
        with _removed_if_terminated(draft), draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
            file.close()
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _removed_if_terminated(draft: Path) -> Iterator[None]:
    """SIGTERM and SIGHUP run no `finally`. They still end the process, unless the program handles them itself."""

    def end(number: int, _: object) -> None:
        draft.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    endings = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in endings if is_main and signal.getsignal(number) is signal.SIG_DFL]
    for number in taken:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
