"""The REPL at a terminal: the prompt, its keys and its history."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.filters import has_completions, is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import ColorDepth, create_output
from prompt_toolkit.styles import Style

from pdr_lp.frontend import LoadOptions

from . import commands, editing
from .completion import Completions, Highlighter
from .display import Display, wants_colour
from .executor import BARE_COMMAND, Executor
from .inputs import Part, Statement, statements
from .session import Dialogue, Session

_STYLE = Style.from_dict(
    {
        "prompt": "ansigreen bold",
        "command": "ansiblue bold",
        "keyword": "ansimagenta bold",
        "form": "ansiblue",
        "stray": "ansired reverse",
        "token-number": "ansicyan",
        "token-variable": "ansiyellow",
        "token-quoted": "ansigreen",
        "token-comment": "ansibrightblack",
        "token-unfinished": "ansibrightblack",
    }
)


def _prompt(**options: object) -> PromptSession[str]:
    depth = None if wants_colour() else ColorDepth.MONOCHROME
    output = create_output(always_prefer_tty=True)
    return PromptSession(style=_STYLE, color_depth=depth, output=output, **options)  # type: ignore[arg-type]


class _AtTerminal(Dialogue):
    def __init__(self) -> None:
        self._wants_all = False

    def confirm(self, question: str) -> bool:
        try:
            return _prompt().prompt(f"{question} [y/N] ").strip().lower() in ("y", "yes")
        except EOFError:
            # A second Ctrl-D is not a yes, but with the terminal gone there is nobody left to ask.
            return not sys.stdin.isatty()

    def another(self, shown: int) -> bool:
        if shown > 1 and self._wants_all:
            return True
        keys = KeyBindings()

        @keys.add("<any>")
        @keys.add("enter")
        @keys.add("tab")
        @keys.add("c-d")
        def _(event: KeyPressEvent) -> None:
            event.app.exit(result=event.data)

        key = _prompt(key_bindings=keys, erase_when_done=True).prompt(
            "More? (; for the next, a for all, Enter to stop) "
        )
        self._wants_all = key == "a"
        return key in (";", " ", "n", "\t", "a")


def _history(display: Display) -> History:
    state = os.environ.get("XDG_STATE_HOME") or "~/.local/state"
    try:
        path = Path(os.environ.get("PDR_HISTORY") or Path(state, "pdr", "history")).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        # Queries may be about people.
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600))
    except (OSError, RuntimeError) as failure:
        display.notes([f"the history will not last: {failure}"])
        return InMemoryHistory()
    return FileHistory(path)


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        buffer.complete_state = None
        # An empty line sends what there is, so that an open bracket or a lost full stop never traps anyone.
        unfinished = statements(buffer.text)[1] and not BARE_COMMAND.fullmatch(buffer.text)
        if unfinished and buffer.document.lines[-1].strip():
            if buffer.document.on_last_line:
                buffer.cursor_position = len(buffer.text)
            buffer.insert_text("\n")
        else:
            buffer.text = buffer.text.rstrip()
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def _(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    @keys.add("c-c", filter=~is_searching & ~has_completions)
    def _(event: KeyPressEvent) -> None:
        event.current_buffer.append_to_history()
        event.app.exit(exception=KeyboardInterrupt, style="class:aborting")

    return keys


def _status(session: Session, typed: str) -> str:
    if "\n" in typed and statements(typed)[1]:
        return "A full stop ends it, or an empty line"
    parts = [
        Path(session.document.name).name + (" (unsaved)" if session.document.unsaved else ""),
        "INCONSISTENT" if session.inconsistent else "",
        f"under {', '.join(session.under) or session.state.semantics[-1]}",
        f"given {session.given}" if session.given != "true" else "",
        ":help",
    ]
    return " | ".join(filter(None, parts))


def run_interactive(file: str | None, loading: LoadOptions) -> int:
    display = Display(terminal=sys.stdout.isatty())
    session = Session(display, _AtTerminal(), loading=loading)
    executor = Executor(session)
    display.say("End facts and queries with a full stop. :help shows examples. Ctrl-D leaves.", "quiet")
    if file is not None:
        with executor.reporting(Statement("")):
            editing.start_with(session, file)
    prompt: PromptSession[str] = _prompt(
        multiline=True,
        prompt_continuation=[("class:prompt", "...> ")],
        lexer=Highlighter(),
        completer=Completions(session),
        complete_while_typing=False,
        history=_history(display),
        enable_history_search=True,
        enable_suspend=True,
        key_bindings=_keys(),
        bottom_toolbar=lambda: _status(session, prompt.default_buffer.text),
    )
    while not session.finished:
        try:
            _converse(prompt, executor)
        except KeyboardInterrupt:
            display.say("\ninterrupted", "note")
    return 0


def _converse(prompt: PromptSession[str], executor: Executor) -> None:
    try:
        text = prompt.prompt([("class:prompt", "pdr> ")])
    except KeyboardInterrupt:
        return
    except EOFError:
        commands.find(Part("quit")).run(executor.session, Part(""))
        return
    failed_before = len(executor.failures)
    executor.run(statements(text, final=True)[0])
    if executor.failures and not failed_before:
        executor.session.display.say("The Up key brings your input back.", "quiet")
