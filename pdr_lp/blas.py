"""One BLAS thread while we multiply matrices, and the host program's setting otherwise.

Our products are many and small. BLAS threads spin while they wait for each other, so on a busy machine they make such
work several times slower.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


class _Limit:
    """The setting belongs to the process, so the last thread to leave restores it."""

    lock = threading.Lock()
    users = 0
    undo = ExitStack()


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """Finding the loaded libraries takes milliseconds. numpy has one, and scipy brings its own."""
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Also a decorator. It limits the libraries that are loaded by now, and nests."""
    with _Limit.lock:
        if not _Limit.users:
            _Limit.undo.enter_context(_libraries("scipy.linalg" in sys.modules).limit(limits=1))
        _Limit.users += 1
    try:
        yield
    finally:
        with _Limit.lock:
            _Limit.users -= 1
            if not _Limit.users:
                _Limit.undo.close()
