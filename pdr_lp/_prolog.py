"""The one way from Python to Prolog. `prolog/pdr/api/python.pl` answers the requests."""

from __future__ import annotations

import atexit
import threading
from collections import deque
from importlib import import_module
from pathlib import Path
from typing import Any

from pdr_lp import budget, errors

_OLDEST_PROLOG = 90112

_lock = threading.RLock()
_janus: Any = None
_loaded: set[str] = set()

# The garbage collector can run anywhere, even inside janus, so dropped theories wait here for the next request.
dropped: deque[Any] = deque()


def library() -> Path:
    """The folder that holds `pdr.pl`: inside an installed package, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / "prolog" if (package / "prolog").is_dir() else package.parent / "prolog"


def janus() -> Any:
    """The janus module, with `library(pdr)` on its search path."""
    global _janus
    with _lock:
        if _janus is None:
            _janus = _start()
    return _janus


def _start() -> Any:
    advice = "install SWI-Prolog 9.1.12 or later, then run `pip install --force-reinstall --no-cache-dir janus-swi`"
    try:
        module = import_module("janus_swi")
    except (ImportError, RuntimeError) as failure:
        raise errors.PdrError(f"SWI-Prolog cannot be started ({failure}): {advice}") from None
    if module.query_once("current_prolog_flag(version, Version)")["Version"] < _OLDEST_PROLOG:
        raise errors.PdrError(f"this SWI-Prolog is too old: {advice}")
    module.query_once("asserta(user:file_search_path(library, Folder))", {"Folder": str(library())})
    # Every so many inferences, Prolog then runs the hook in python.pl that looks for Ctrl-C.
    module.query_once("set_prolog_flag(heartbeat, 20000)")
    # A handle that lives until Python shuts down would be released through a janus that is already gone.
    atexit.register(delattr, module.Term, "__del__")
    return module


def request(name: str, *arguments: object, module: str = "api/python") -> Any:
    """Ask `handle/3` of `prolog/pdr/api/python.pl`, or a clause that `module`, under `prolog/pdr`, adds to it."""
    with budget.orderly_interrupts():
        _prepare(module)
        return _call(name, list(arguments))


def _prepare(module: str) -> None:
    if module not in _loaded:
        with _lock:
            for needed in ("api/python", module):
                janus().query_once("use_module(File, [])", {"File": str(library() / "pdr" / f"{needed}.pl")})
                _loaded.add(needed)
    while dropped:
        try:
            handle = dropped.popleft()
        except IndexError:  # another thread took it
            break
        _call("free", [handle])


def _call(name: str, arguments: list[object]) -> Any:
    try:
        for argument in arguments:
            if isinstance(argument, str):
                argument.encode()
    except UnicodeError:
        raise errors.InputError("the text holds bytes that are not characters") from None
    # Unlike a query, apply_once gives a thread no engine of its own accord.
    _janus.attach_engine()
    try:
        status, value = _janus.apply_once("pdr_python", "request", name, arguments)
    finally:
        _janus.detach_engine()
    if status == "ok":
        return value
    if status == "interrupted":
        raise KeyboardInterrupt
    kind, cause, hint, place = value
    raise getattr(errors, kind)(cause, *place, hint=hint)
