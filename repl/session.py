"""What the REPL remembers between statements."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from pdr_lp import Answer, Fact, InconsistentTheory, InputError, Theory
from pdr_lp.frontend import LoadOptions
from pdr_lp.frontend.progress import status_line
from pdr_lp.text import show_guesses

from .display import Display
from .document import Document, request

_UNATTENDED_SOLUTIONS = 100


class Dialogue:
    """The questions that the REPL puts to its user, as they are settled when nobody is there."""

    def confirm(self, question: str) -> bool:
        return True

    def another(self, shown: int) -> bool:
        """Whether to look for a further solution of a goal."""
        return shown < _UNATTENDED_SOLUTIONS


class State:
    """A document with its theory. Views of a large theory take time, so each is made once, when it is wanted."""

    def __init__(self, document: Document) -> None:
        with status_line():
            self.document, self.theory, self.lack = document.built()
        if self.lack and not document.unsaved:
            # This raises the same, with its place.
            root = document.loading.get("root") or Path(document.name).parent
            Theory.parse(document.whole(), document.name, root=root, encoding=document.loading.get("encoding"))

    @cached_property
    def facts(self) -> list[Fact]:
        return self.theory.facts

    @cached_property
    def semantics(self) -> list[str]:
        return ["zero", "bayes"] if self.lack else self.theory.semantics

    @cached_property
    def accepted(self) -> list[str]:
        """The `semantics`, and `bayes`, which a default theory takes by name."""
        return [*dict.fromkeys([*self.semantics, "bayes"])]

    @cached_property
    def vocabulary(self) -> list[str]:
        cases = [f"case({name})" for name in request("case_names", self.theory)]
        numeric = request("numeric_names", self.theory, module="values")
        return sorted([*self.theory.propositions, *cases, *numeric])


@dataclass
class Session:
    """`given` is the standing evidence, and no `under` means the theory's default. A relative name that is not in
    the working directory is looked for in `second_folder`.
    """

    display: Display
    dialogue: Dialogue = field(default_factory=Dialogue)
    second_folder: Path | None = None
    loading: LoadOptions = field(default_factory=LoadOptions)
    state: State = field(init=False)
    history: list[tuple[str, Document]] = field(default_factory=list)
    given: str = "true"
    under: tuple[str, ...] = ()
    time_limit: float | None = None
    effort: int | None = None
    timing: bool = False
    last_question: Answer | None = None
    inconsistent: bool = False
    finished: bool = False

    def __post_init__(self) -> None:
        self.state = State(Document(loading=self.loading))
        # Each change to the theory reads its files again.
        show_guesses(cache(lambda note: self.display.notes([note])))

    @property
    def theory(self) -> Theory:
        """The theory, if it can be asked or saved."""
        if self.state.lack:
            raise InputError(f"the network is not complete: {self.state.lack}", hint="type the missing rows, or :undo")
        return self.state.theory

    @property
    def reading(self) -> str | None:
        """The semantics under which the theory itself is checked and drawn."""
        return "bayes" if self.under == ("bayes",) else None

    @property
    def document(self) -> Document:
        return self.state.document

    def change(self, state: State, description: str) -> None:
        self.history.append((description, self.document))
        self.state = state

    def report_consistency(self) -> None:
        """Give the conflict if there is one, and say so if one has just gone."""
        before, self.inconsistent = self.inconsistent, False
        if self.state.lack:
            self.display.say(f"the network is not complete yet: {self.state.lack}", "quiet")
            return
        try:
            with status_line():
                if not self.theory.consistent(self.time_limit, under=self.reading):
                    self.theory.check(self.time_limit, under=self.reading)
        except (InconsistentTheory, InputError) as fault:
            self.inconsistent = True
            self.display.warn(fault)
        if before and not self.inconsistent:
            self.display.say("the theory is consistent again")

    def stand_on(self, given: str) -> None:
        """Make `given` the standing evidence. A network refuses variables that it lacks."""
        if given != "true":
            request("understood_evidence", self.state.theory, given)
            if self.state.theory.network:
                self.state.theory.ask("true", given)
        self.given = given

    def may_drop_changes(self, action: str) -> bool:
        return not self.document.unsaved or self.dialogue.confirm(f"There are unsaved changes. {action} anyway?")

    def existing(self, name: str) -> str:
        folders = [Path(), self.second_folder] if self.second_folder else [Path()]
        places = [str(folder / f"{name}{extension}") for folder in folders for extension in ("", ".pl")]
        return next(filter(os.path.isfile, places), name)
