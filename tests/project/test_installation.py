"""The product as users get it. The tests marked `downloads` install it, and run only with `-m downloads`."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from tests.places import PDR, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

# The answer takes a linear program, so it needs the Python side.
PROGRAM = """
:- use_module(library(pdr)).
default(legs | bird, [0.95, 1]).
default(fly | bird, [0.9, 0.95]).
main :- tight((fly, legs), bird, Interval), writeln(Interval).
where :- module_property(pdr, file(File)), writeln(File), py_call(pdr_lp:'__file__', Python), writeln(Python).
"""
ANSWER = "[17r20,19r20]"
NETWORK = "variable Rain { type discrete [ 2 ] { yes, no }; } probability ( Rain ) { table 0.2, 0.8; }"


def attempt(*command, folder, typed="", **variables):
    """Run a command that sees nothing of the checkout or of its environment."""
    hidden = ("PYTHONPATH", "PYTHONEXECUTABLE", "VIRTUAL_ENV")
    environment = {name: value for name, value in os.environ.items() if name not in hidden} | variables
    return subprocess.run(
        command, cwd=folder, env=environment, input=typed, capture_output=True, encoding="utf-8", timeout=400
    )


def output(*command, **options):
    done = attempt(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def swipl():
    """The real program. That of ./run is a script that puts the checkout on the library path."""
    goal = "current_prolog_flag(executable, File), write(File)"
    return output("swipl", "-f", "none", "-g", goal, "-t", "halt", folder=ROOT)


@pytest.fixture
def desk(tmp_path):
    """A folder with a user's own files."""
    desk = shutil.copytree(ROOT / "examples", tmp_path / "my desk")
    (desk / "program.pl").write_text(PROGRAM)
    (desk / "rain.bif").write_text(NETWORK)
    return desk


@pytest.fixture
def clone(tmp_path):
    """The working tree as a git repository, with an environment inside it, as ./run leaves one."""
    litter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "*.qlf", "build", "dist")
    clone = shutil.copytree(ROOT, tmp_path / "clone", ignore=litter)
    shutil.copy(ROOT / ".gitignore", clone)
    (clone / ".env").mkdir()
    (clone / ".env" / "pack.pl").write_text("not Prolog")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Snapshot"]):
        output(*git, *step, folder=clone)
    return clone


def a_wheel(clone):
    output(sys.executable, "-m", "build", folder=clone)  # by way of the source archive, which is thus checked too
    [wheel] = clone.glob("dist/*.whl")
    return wheel


def a_git_url(clone):
    return f"git+{clone.as_uri()}"


@pytest.mark.downloads
@pytest.mark.parametrize("source", [a_wheel, a_git_url])
def test_everything_works_in_a_new_environment(source, clone, desk, swipl, tmp_path):
    venv = tmp_path / "venv"
    output(sys.executable, "-m", "venv", venv, folder=desk)
    path = os.pathsep.join([str(venv / "bin"), str(Path(swipl).parent), os.environ["PATH"]])
    inside = {"folder": desk, "VIRTUAL_ENV": str(venv), "PATH": path}
    # A cached janus-swi would be linked to whichever swipl it was first built for.
    output(venv / "bin" / "pip", "install", "--no-cache-dir", "--no-compile", source(clone), **inside)
    shutil.rmtree(clone)
    pdr = venv / "bin" / "pdr"

    assert output(pdr, "--version", **inside) == f"pdr-lp {PROJECT['version']}\n"
    assert "legs given penguin under ce: [0.95, 1]" in output(pdr, "ask", "penguins.pl", **inside)
    assert "0.2" in output(pdr, "ask", "rain.bif", "'Rain' = yes", **inside)
    assert "[0, 0.05]" in output(pdr, typed=":load penguins.pl\nfly given penguin.\n", **inside)
    (desk / "latin.csv").write_bytes("name;penguin\nJosé Müller;yes\n".encode("cp1252"))
    table = output(pdr, "batch", "penguins.pl", "latin.csv", "--query", "fly", "--jobs", "2", **inside)
    assert "José Müller,yes,0,0.05," in table
    refusal = attempt(
        pdr, "batch", "penguins.pl", "latin.csv", "--query", "fly", "--scheduler", "127.0.0.1:1", **inside
    )
    assert refusal.stderr.startswith("error: a scheduler needs Dask")

    library = Path(output(pdr, "--library-path", **inside).strip())
    assert library.is_relative_to(venv.resolve())
    assert (library.parent / "py.typed").exists()
    assert {file.relative_to(library) for file in library.rglob("*.pl")} == {
        file.relative_to(ROOT / "prolog") for file in (ROOT / "prolog").rglob("*.pl")
    }
    expected = [ANSWER, str(library / "pdr.pl"), str(library.parent / "__init__.py")]
    goals = ["-g", "main", "-g", "where"]
    assert output(pdr, "prolog", "program.pl", *goals, **inside).splitlines() == expected
    assert (
        output(swipl, "-p", f"library={library}", *goals, "-t", "halt", "program.pl", **inside).splitlines() == expected
    )


@pytest.mark.parametrize("spec", ["'.'", "'{url}'"], ids=["linked", "cloned"])
def test_the_checkout_installs_as_a_pack(spec, clone, desk, swipl, tmp_path):
    (packs := tmp_path / "packs").mkdir()
    options = f"[pack_directory('{packs}'), interactive(false), register(false)]"
    offline = "use_module(library(prolog_pack)), set_setting(prolog_pack:server, '')"
    install = f"pack_install({spec.format(url=clone.as_uri())}, {options})"
    output(swipl, "-f", "none", "--on-warning=status", "-g", offline, "-g", install, "-g", "halt", folder=clone)
    assert (packs / "pdr" / ".env").exists() == (spec == "'.'")
    goals = ["-g", f"attach_packs('{packs}')", "-g", "consult(program)", "-g", "main", "-g", "where", "-t", "halt"]
    answer, library, _ = output(swipl, *goals, folder=desk, PYTHONEXECUTABLE=sys.executable).splitlines()
    assert answer == ANSWER
    assert Path(library).samefile(packs / "pdr" / "prolog" / "pdr.pl")


def test_the_pack_and_the_package_have_one_version():
    assert f"version('{PROJECT['version']}')." in (ROOT / "pack.pl").read_text()


def test_the_dependencies_are_what_the_source_imports():
    def normal(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    imported = {"janus_swi"}  # by name, so that its absence can be explained
    for file in [*ROOT.glob("pdr_lp/**/*.py"), *ROOT.glob("repl/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    needed = {normal(providers[name][0]) for name in imported - sys.stdlib_module_names - {"pdr_lp"}}
    assert needed == set(map(normal, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dask"]))


@pytest.mark.parametrize(
    ("janus", "cause"),
    [
        ("raise ImportError('libswipl.so.9: cannot open shared object file')", "SWI-Prolog cannot be started"),
        ("raise RuntimeError('Could not find SWI-Prolog in %PATH% or registry')", "SWI-Prolog cannot be started"),
        ("def query_once(*_): return {'Version': 90004}", "this SWI-Prolog is too old"),
    ],
)
def test_a_missing_or_old_prolog_is_one_sentence(desk, janus, cause):
    (desk / "janus_swi.py").write_text(janus)
    done = attempt(*PDR, "ask", "penguins.pl", folder=desk, PYTHONPATH=str(ROOT))
    assert done.returncode == 1
    assert re.fullmatch(f"error: {cause}.*: install SWI-Prolog 9.2.9 or later, then .*\n", done.stderr)


def test_a_missing_python_side_is_one_sentence(desk, swipl, tmp_path):
    output(sys.executable, "-m", "venv", "--without-pip", tmp_path / "empty", folder=desk)
    command = [swipl, "-p", f"library={ROOT / 'prolog'}", "-g", "main", "-t", "halt", "program.pl"]
    done = attempt(*command, folder=desk, VIRTUAL_ENV=str(tmp_path / "empty"))
    assert done.returncode != 0
    assert re.fullmatch(r"ERROR: .*cannot load its Python side \(No module named .*\): run `python3.*\n", done.stderr)


def test_a_prolog_that_cannot_call_python_is_one_sentence(desk, swipl):
    (desk / "bare").mkdir()
    stand_in = ":- module(janus, [py_call/2]).\npy_call(_, _) :- throw(error(shared_object(open, libpython), _)).\n"
    (desk / "bare" / "janus.pl").write_text(stand_in)
    paths = ["-p", f"library={ROOT / 'prolog'}", "-p", "library=bare"]
    done = attempt(swipl, *paths, "-g", "main", "-t", "halt", "program.pl", folder=desk)
    assert re.fullmatch(r"ERROR: .*this SWI-Prolog cannot call Python: install SWI-Prolog 9.2.9 .*\n", done.stderr)


@pytest.mark.parametrize(
    ("words", "offered"),
    [("pdr ba", ["batch"]), ("pdr batch a b --ob", ["--observed"]), ("pdr ask a --under z", ["zero", "z"])],
)
def test_bash_completes_commands_options_and_choices(desk, words, offered):
    script = f"""
        eval "$(_PDR_COMPLETE=bash_source pdr)"
        COMP_WORDS=({words}) COMP_CWORD={words.count(" ")}
        _pdr_completion pdr
        echo "${{COMPREPLY[@]}}"
    """
    assert output("bash", "-c", script, folder=desk).split() == offered


@pytest.mark.parametrize("words", ["pdr peng", "pdr batch penguins.pl peng"])
def test_the_shell_is_told_where_to_complete_a_file(desk, words):
    request = {"_PDR_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert output("pdr", folder=desk, **request) == "file,peng\n"
