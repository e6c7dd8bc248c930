"""The options of `pdr ask` that ask a network for a ranking."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import NamedTuple

import click

from pdr_lp import Theory
from pdr_lp.frontend import rankings
from pdr_lp.frontend.printing import echo
from pdr_lp.frontend.progress import status_line


class Ranked(NamedTuple):
    most_probable: bool
    of: tuple[str, ...]
    next_test: bool
    among: tuple[str, ...]
    sensitivity: bool
    top: int | None

    @property
    def flags(self) -> list[str]:
        names = {
            "--most-probable": self.most_probable,
            "--next-test": self.next_test,
            "--sensitivity": self.sensitivity,
        }
        return [name for name, is_given in names.items() if is_given]

    def check(self, query: str | None, has_other_question: bool, under: str | None) -> None:
        flag = "".join(self.flags[:1])
        faults = {
            "--of goes with --most-probable": self.of and not self.most_probable,
            "--among goes with --next-test": self.among and not self.next_test,
            "--top goes with --most-probable, --next-test or --sensitivity": self.top and not flag,
            f"{flag} goes with no other kind of question": flag and (self.flags[1:] or has_other_question),
            f"{flag} is answered under bayes alone": flag and under not in (None, "bayes"),
            "--most-probable takes no QUERY; name variables with --of": self.most_probable and query is not None,
            f"{flag} needs a QUERY": flag and not self.most_probable and query is None,
        }
        for message, is_at_fault in faults.items():
            if is_at_fault:
                raise click.UsageError(message)

    def print(self, theory: Theory, query: str, given: str, as_json: bool) -> Iterator[None]:
        with status_line():
            if self.most_probable:
                listing = rankings.most_probable(theory, self.of or None, given, self.top)
            elif self.next_test:
                listing = rankings.next_test(theory, query, self.among or None, given, self.top)
            else:
                listing = rankings.sensitivity(theory, query, given, self.top)
        for line in map(json.dumps, listing.records) if as_json else listing.lines:
            echo(line)
        for note in [] if as_json else listing.notes:
            echo(f"note: {note}", err=True)
        yield
