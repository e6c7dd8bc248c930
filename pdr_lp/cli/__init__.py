"""The `pdr` command. Each subcommand has a module of its name, which is imported only when it is needed."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

import click

from pdr_lp import _prolog
from pdr_lp.errors import PdrError
from pdr_lp.frontend import exit_status
from pdr_lp.frontend.printing import echo
from pdr_lp.text import show_guesses

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_COMMANDS = ("repl", "ask", "check", "script", "graph", "prolog", "batch", "fit", "audit", "convert")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"pdr_lp.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`pdr` and `pdr FILE` start the REPL."""
        if ctx.resilient_parsing:  # the shell wants completions, and the command is still to come
            return super().parse_args(ctx, args)
        if not args or (args[0] not in _COMMANDS and not args[0].startswith("-") and _is_theory(ctx, args[0])):
            args = ["repl", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        return super().shell_complete(ctx, incomplete) or click.Path().shell_complete(ctx, self.params[0], incomplete)


def _is_theory(ctx: click.Context, word: str) -> bool:
    """A bare word that names no file is a mistyped command."""
    from difflib import get_close_matches
    from os.path import isfile

    if not word.isalpha() or any(map(isfile, (word, f"{word}.pl"))):
        return True
    near = "".join(f" Did you mean '{name}'?" for name in get_close_matches(word.lower(), _COMMANDS, 1))
    raise click.UsageError(f"'{word}' is neither a command nor a file.{near}", ctx)


def _show_library(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        echo(_prolog.library())
        ctx.exit()


@click.group("pdr", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pdr-lp", message="pdr-lp %(version)s")
@click.option(
    "--library-path",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_library,
    help="Show the folder of library(pdr), for swipl -p library=FOLDER, and exit.",
)
def _pdr() -> None:
    """Exact probability intervals from rules with exceptions.

    With no command, or with only a theory's FILE, this starts the REPL.
    """


def main() -> None:
    # Names that the terminal cannot encode are still shown.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Our matrices are small and each job has one core, so the threads of BLAS would only take time to start.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    show_guesses(cache(lambda note: echo(f"note: {note}", err=True)))
    try:
        try:
            sys.exit(_run())
        finally:
            sys.stdout.flush()
    except OSError as error:  # files report their own failures, so this is standard output or error
        if not isinstance(error, BrokenPipeError):
            with suppress(OSError):
                echo(f"error: cannot write the output: {(error.strerror or str(error)).lower()}", err=True)
        # Python would try once more at exit, and complain.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(1)


def _run() -> int | None:
    try:
        status: int | None = _pdr.main(prog_name="pdr", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        echo("interrupted", err=True)
        return 130
    except PdrError as error:
        echo(f"error: {error}", err=True)
        return exit_status(error)
    return status
