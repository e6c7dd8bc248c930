"""Builds .env/ for ./run: a Python and a SWI-Prolog that can call each other, and the project's packages.

    .env/prefix     a conda-forge environment, or a virtual environment over the swipl on PATH
    .env/bin/swipl  that swipl, with library(pdr) on its path
    .env/root       where the checkout stood when prefix was built; absent while prefix may be broken
    .env/installed  the pyproject.toml whose packages are in prefix

This runs on whichever Python 3 the machine has, so it keeps to the standard library of 3.8.
"""

from __future__ import annotations

import fcntl
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENV = ROOT / ".env"
PREFIX = ENV / "prefix"
PYTHON = PREFIX / "bin" / "python"
SWIPL = PREFIX / "bin" / "swipl"
SWIPL_WRAPPER = ENV / "bin" / "swipl"
ROOT_STAMP = ENV / "root"
INSTALLED_STAMP = ENV / "installed"
LOG = ENV / "setup.log"

# This build's janus.so links to Python 3.13 without declaring it.
CONDA_PACKAGES = ["swi-prolog=9.2.9", "python=3.13", "pip"]

CONDA_INSTALL = """
import asyncio, os, pathlib, sys
tools, prefix, cache, *specs = sys.argv[1:]
sys.path.insert(0, tools)
import rattler

async def main():
    gateway = rattler.Gateway(cache_dir=pathlib.Path(cache, "index"))
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=system)
    await rattler.install(records, prefix, cache_dir=pathlib.Path(cache, "packages"), show_progress=False)

asyncio.run(main())
os._exit(0)  # rattler's worker threads can crash an interpreter that is shutting down
"""

# Succeeds in a swipl that janus-swi can be compiled against and whose own janus embeds a recent Python.
PROBE = """
current_prolog_flag(version, Version), Version >= 90209,
current_prolog_flag(home, Home), atom_concat(Home, '/include/SWI-Prolog.h', Header), exists_file(Header),
use_module(library(janus)),
py_call(sys:hexversion, Hex), Hex >= 0x030b0000,
py_call(sysconfig:get_python_version(), Python), py_call(sys:base_prefix, Base),
py_call(sysconfig:get_path(include), Include), atom_concat(Include, '/Python.h', Api), exists_file(Api),
current_prolog_flag(executable, Swipl),
format('~w~n~w/bin/python~w~n~w~n', [Swipl, Base, Python, Python])
"""

WRAPPER = """#!/bin/sh
# swipl takes these options only as its first argument.
case ${{1-}} in --version | --help | --arch | --home | --abi-version | --dump-runtime-variables*)
    exec {swipl} "$@" ;;
esac
# The embedded Python finds its environment from this path.
export PYTHONEXECUTABLE={python}
exec {swipl} -p {library} "$@"
"""


class SetupError(Exception):
    """A step that cannot be done here, with what to do about it."""


def say(message: str) -> None:
    print(f"run: {message}", file=sys.stderr, flush=True)


def call(*command: str | Path, **variables: str) -> None:
    """Run one step with its output in the log. It inherits the lock, in case it outlives this process."""
    environment = {**os.environ, "PYTHONNOUSERSITE": "1", "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0", **variables}
    environment.pop("PYTHONPATH", None)
    with LOG.open("wb") as log:
        status = subprocess.call(command, stdout=log, stderr=log, env=environment, cwd=ENV, close_fds=False)
    if status != 0:
        tail = "\n".join(LOG.read_text(errors="replace").splitlines()[-20:])
        raise SetupError(f"that step failed. Its output, kept in {LOG}, ends:\n{tail}")


def c_compiler() -> str:
    compiler = os.environ.get("CC") or next(filter(shutil.which, ["cc", "gcc", "clang"]), None)
    if compiler is None or shutil.which(shlex.split(compiler)[0]) is None:
        raise SetupError(
            "no C compiler was found, and janus-swi needs one. Install one "
            "(Debian, Ubuntu: apt install gcc libc6-dev; Fedora: dnf install gcc; macOS: xcode-select --install)."
        )
    return compiler


def fetch_with_host_pip(requirement: str, target: Path) -> None:
    if importlib.util.find_spec("pip") is None:
        raise SetupError(f"{sys.executable} has no pip. Install it (Debian, Ubuntu: apt install python3-pip).")
    # The host's pip may itself live in the user's site folder.
    call(sys.executable, "-m", "pip", "install", "--target", target, requirement, PYTHONNOUSERSITE="")


def suitable_swipl() -> tuple[Path, Path, str] | None:
    """The swipl on PATH, the Python that it embeds and that Python's version, if they will do."""
    try:
        command = ["swipl", "-f", "none", "-q", "-g", PROBE, "-t", "halt"]
        swipl, python, version = subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True).splitlines()
    except (OSError, subprocess.CalledProcessError, ValueError):
        return None
    return (Path(swipl).resolve(), Path(python), version) if Path(python).exists() else None


def link_existing(swipl: Path, python: Path, version: str) -> None:
    """Lay out a virtual environment by hand, since distributions split the venv module into another package."""
    say(f"using {swipl}")
    PYTHON.parent.mkdir(parents=True)
    (PREFIX / "pyvenv.cfg").write_text(f"home = {python.parent}\ninclude-system-site-packages = false\n")
    PYTHON.symlink_to(python)
    PYTHON.with_name("python3").symlink_to(python)
    SWIPL.symlink_to(swipl)
    fetch_with_host_pip("pip", PREFIX / "lib" / f"python{version}" / "site-packages")


def install_from_conda_forge() -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise SetupError(
            f"conda-forge has no SWI-Prolog for {platform.system()} on {platform.machine()}. Install SWI-Prolog 9.2.9 "
            "or later with library(janus), built against Python 3.11 or later, and that Python's headers. "
            "Put swipl on PATH and run this again."
        )
    say(f"installing SWI-Prolog and Python from conda-forge into {ENV}")
    tools = PREFIX.with_name("tools")
    shutil.rmtree(tools, ignore_errors=True)
    fetch_with_host_pip("py-rattler>=0.9,<0.31", tools)
    call(sys.executable, "-c", CONDA_INSTALL, tools, PREFIX, ENV / "cache", *CONDA_PACKAGES)
    shutil.rmtree(tools)


def build_prefix() -> None:
    for folder in (PREFIX, SWIPL_WRAPPER.parent):
        shutil.rmtree(folder, ignore_errors=True)
    existing = suitable_swipl()
    if existing:
        link_existing(*existing)
    else:
        install_from_conda_forge()
    words = {"swipl": SWIPL, "python": PYTHON, "library": f"library={ROOT / 'prolog'}"}
    SWIPL_WRAPPER.parent.mkdir()
    SWIPL_WRAPPER.write_text(WRAPPER.format_map({name: shlex.quote(str(word)) for name, word in words.items()}))
    SWIPL_WRAPPER.chmod(0o755)


def install_packages(compiler: str) -> None:
    say("installing the Python packages")
    # Python's own compiler flags name its folder without quotes, which fails on a path with a space.
    build = {"CC": compiler, "CFLAGS": "-O2", "PATH": f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    if sys.platform == "linux":
        build["LDSHARED"] = f"{compiler} -shared"
    pip = (PYTHON, "-m", "pip", "install")
    call(*pip, "setuptools>=77")
    # A cached wheel of janus-swi would be linked to whichever swipl it was first built for.
    call(*pip, "--no-build-isolation", "--no-cache-dir", "janus-swi<2", **build)
    call(*pip, "--no-build-isolation", "--editable", f"{ROOT}[dev]", **build)
    call(PYTHON, "-c", "import janus_swi")
    call(SWIPL_WRAPPER, "-f", "none", "-g", "use_module(library(janus)), py_call(flint:'__name__', _)", "-t", "halt")


def set_up() -> None:
    project = (ROOT / "pyproject.toml").read_bytes()
    location = os.fsencode(ROOT) + b"\n"
    sound = PYTHON.exists() and SWIPL.exists() and ROOT_STAMP.exists() and ROOT_STAMP.read_bytes() == location
    if sound and INSTALLED_STAMP.exists() and INSTALLED_STAMP.read_bytes() == project:
        return
    compiler = c_compiler()
    ROOT_STAMP.unlink(missing_ok=True)
    if not sound:
        build_prefix()
    install_packages(compiler)
    INSTALLED_STAMP.write_bytes(project)
    ROOT_STAMP.write_bytes(location)
    say("ready")


def main() -> int:
    try:
        ENV.mkdir(exist_ok=True)
        with (ENV / "lock").open("w") as lock:
            os.set_inheritable(lock.fileno(), True)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say("waiting for another run to finish setting up")
                fcntl.flock(lock, fcntl.LOCK_EX)
            set_up()
    except (SetupError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("interrupted; the next run will set up again")
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
