"""Completion and highlighting."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, takewhile

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer

from pdr_lp.tokens import tokens, words

from . import commands
from .inputs import COMMAND, Part, Slip, keywords, takes_path
from .session import Session
from .tokens import CONNECTIVES, FACT_NAMES

_MOST = 200
_GOALS = ("tight(", "entails(", "verdict(", "why(", "z_partition(", "consistent")
_FACT_WORDS = {"default": ("priority(",), "variable": ("integer", "real", "range(", "unit(")}


class Completions(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        text = document.text_before_cursor
        stops = [token.end for token in words(text) if token.kind == "stop" and token.end < len(text)]
        text = text[max(stops, default=0) :].lstrip()
        named = COMMAND.match(text)
        if named is None:
            return self._in_formula(text, starts_statement=True)
        if named.end() == len(text):
            fitting = [command for command in commands.COMMANDS if command.name.startswith(named[1])]
            return [Completion(f":{each.name}", -len(text), display_meta=each.summary) for each in fitting]
        argument = text[named.end() :].lstrip()
        if takes_path(named[1]) or (named[1] == "batch" and " " not in argument):
            return _paths(argument, complete_event)
        try:
            command = commands.find(Part(named[1]))
        except Slip:
            return []
        choices = {
            "help": commands.HELP_TOPICS,
            "under": self._semantics(),
            "reload": ["keep"],
            "limit": ["off"],
            "effort": ["auto"],
        }
        if command.name in choices or not command.arguments:
            return _among(choices.get(command.name, []), _last_word(argument))
        return self._in_formula(argument, command.name in ("retract", "add"), command.name == "sweep")

    def _semantics(self) -> list[str]:
        return [*self._session.state.accepted, "all"]

    def _in_formula(self, text: str, starts_statement: bool, sweeping: bool = False) -> Iterator[Completion]:
        word = _last_word(text)
        before = text.removesuffix(word)
        found = list(keywords(f"{before} under"))
        if found and found[-1].start > len(before):
            used = {keyword.text for keyword in found[:-1]}
            yield from _among([f"{k} " for k in ("over", "given", "under")[not sweeping :] if k not in used], word)
        elif found and found[-1].text == "under":
            yield from _among(self._semantics(), word)
        else:
            # A proposition such as `size = large`, `age >= 50` or `flies(tweety)` is longer than the last word.
            longer = re.search(r"\w+(\s*(=|>=?)\s*|\()'?\w*$", text)
            typed = longer[0] if longer and next(self._propositions(longer[0]), None) else word
            yield from (Completion(name, -len(typed)) for name in self._propositions(typed))
            openers = FACT_NAMES if starts_statement and not before.strip() else ()
            forms = [name if name in ("true", "false") else f"{name}(" for name in (*openers, *CONNECTIVES)]
            if word and typed == word:
                more = _GOALS if text.startswith("?-") else _FACT_WORDS.get(text.partition("(")[0], ())
                yield from _among([*forms, *more], word)

    def _propositions(self, typed: str) -> Iterator[str]:
        names, start = self._session.state.vocabulary, re.sub(r"\s*(>?=)\s*", r" \1 ", re.sub(r"\s*>", " >", typed))
        first = bisect_left(names, start)
        return takewhile(lambda name: name.startswith(start), islice(names, first, first + _MOST))


def _last_word(text: str) -> str:
    last = [*tokens(text)][-1:]
    if not last or last[0].kind not in ("name", "variable", "number"):
        return ""
    return text[last[0].start - text.endswith("'", 0, last[0].start) :]


def _among(choices: Iterable[str], word: str) -> Iterator[Completion]:
    return (Completion(choice, -len(word)) for choice in choices if choice.startswith(word))


def _paths(typed: str, event: CompleteEvent) -> Iterator[Completion]:
    for found in PathCompleter(expanduser=True).get_completions(Document(typed.lstrip("'\"")), event):
        if not found.display_text.startswith(".") or typed.rpartition("/")[2]:
            yield Completion(found.text + "/" * found.display_text.endswith("/"), 0, found.display)


class Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        lines = list(split_lines(list(_fragments(document.text))))
        return lambda number: lines[number] if number < len(lines) else []


def _fragments(text: str) -> Iterator[tuple[str, str]]:
    if named := COMMAND.match(text):
        yield "class:command", named[0]
        text = text[named.end() :]
        if takes_path(named[1]):
            yield "", text
            return
    starts = {keyword.start for keyword in keywords(text)}
    for token in tokens(text):
        if token.start in starts:
            yield "class:keyword", token.text
        elif token.text in (*FACT_NAMES, *CONNECTIVES) and text.startswith("(", token.end):
            yield "class:form", token.text
        elif token.kind == "close" and token.depth < 0:
            yield "class:stray", token.text
        else:
            yield f"class:token-{token.kind}", token.text
