"""The one way from Python to Prolog. `prolog/pdr/api/python.pl` answers the requests."""

from __future__ import annotations

import atexit
import locale
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from pdr_lp import budget, errors

_OLDEST_PROLOG = 90209

_lock = threading.RLock()
_janus: Any = None
_modules: dict[str, str] = {}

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
    advice = "install SWI-Prolog 9.2.9 or later, then run `pip install --force-reinstall --no-cache-dir janus-swi`"
    try:
        with _utf8_file_names():
            module = import_module("janus_swi")
    except (ImportError, RuntimeError) as failure:
        raise errors.PdrError(f"SWI-Prolog cannot be started ({failure}): {advice}") from None
    if module.query_once("current_prolog_flag(version, Version)")["Version"] < _OLDEST_PROLOG:
        raise errors.PdrError(f"this SWI-Prolog is too old: {advice}")
    module.query_once("asserta(user:file_search_path(library, Folder))", {"Folder": str(library())})
    # A handle that lives until Python shuts down would be released through a janus that is already gone.
    atexit.register(delattr, module.Term, "__del__")
    return module


@contextmanager
def _utf8_file_names() -> Iterator[None]:
    """Prolog spells file names by the locale that it starts in, and C has only ASCII. Python uses UTF-8 there."""
    before = os.environ.get("LC_ALL")
    if not before or sys.getfilesystemencoding() != "utf-8" or locale.setlocale(locale.LC_CTYPE) != "C":
        yield
        return
    os.environ["LC_ALL"] = "C.UTF-8"
    try:
        yield
    finally:
        os.environ["LC_ALL"] = before


def semantics_names() -> list[str]:
    """The names in the table of semantics. Help, completion and a fork need them before Prolog starts."""
    table = library() / "pdr" / "semantics" / "semantics.pl"
    return re.findall(r"^semantics\((\w+),", table.read_text(encoding="utf-8"), re.MULTILINE)


def fact_kinds() -> dict[str, str]:
    """Each name in the table of the kinds of fact, with the noun that counts it, if any."""
    table = library() / "pdr" / "language" / "kinds.pl"
    return dict(re.findall(r'^kind\((\w+),[^"]*"(.*?)"', table.read_text(encoding="utf-8"), re.MULTILINE))


def request(name: str, *arguments: object, module: str) -> Any:
    """Call the predicate `name` of `module`, a file under `prolog/pdr`, and return its last argument."""
    with budget.orderly_interrupts():
        _free_dropped()
        return _call(_loaded(module), name, list(arguments))


def _loaded(file: str) -> str:
    """The name of the module in `file`."""
    if file not in _modules:
        with _lock:
            for needed in ("api/python", file):
                goal = "absolute_file_name(File, _Path), use_module(_Path, []), module_property(Name, file(_Path))"
                _modules[needed] = janus().query_once(goal, {"File": str(library() / "pdr" / f"{needed}.pl")})["Name"]
    return _modules[file]


def _free_dropped() -> None:
    while dropped:
        try:
            handle = dropped.popleft()
        except IndexError:  # another thread took it
            break
        _call(_loaded("api/theories"), "free", [handle])


def _call(module: str, name: str, arguments: list[object]) -> Any:
    try:
        for argument in arguments:
            for text in argument if isinstance(argument, list) else [argument]:
                if isinstance(text, str):
                    text.encode()
    except UnicodeError:
        raise errors.InputError("the text holds bytes that are not characters") from None
    # Unlike a query, apply_once gives a thread no engine of its own accord.
    _janus.attach_engine()
    try:
        status, value = _janus.apply_once("pdr_python", "request", module, name, arguments)
    finally:
        _janus.detach_engine()
    if status == "ok":
        return value
    if status == "interrupted":
        raise KeyboardInterrupt
    kind, cause, hint, place = value
    raise getattr(errors, kind)(cause, *place, hint=hint)
