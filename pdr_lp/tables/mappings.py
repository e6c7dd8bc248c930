"""Rows as Python mappings, for `Theory.batch`."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from pdr_lp.errors import InputError
from pdr_lp.tables.cells import cell_text
from pdr_lp.tables.columns import Case, Layout
from pdr_lp.tables.questions import Questions
from pdr_lp.tables.stream import open_executor, outcomes

_REMEMBERED_LAYOUTS = 64


def answered(
    rows: Iterable[Mapping[Any, Any]],
    questions: Questions,
    observed: Sequence[str],
    prefix: str,
    jobs: int,
    scheduler: str | None,
) -> Iterator[dict[Any, Any]]:
    """Checks the questions at once. Rows are read, and workers started, only when answers are asked for."""
    _ = questions.semantics
    added, subjects = questions.added_columns(prefix), questions.vocabulary.observed(observed)
    unopened = open_executor(jobs, scheduler)

    @lru_cache(_REMEMBERED_LAYOUTS)
    def layout_of(keys: tuple[Hashable, ...]) -> Layout:
        return Layout([cell_text(key) for key in keys], questions.vocabulary, subjects, added)

    def cases() -> Iterator[tuple[tuple[dict[Any, Any], str], Case | str]]:
        for number, row in enumerate(rows, 1):
            if not isinstance(row, Mapping):
                raise InputError(f"row {number} must be a mapping from columns to cells, not {type(row).__name__}")
            # Rows are read ahead, and the caller may be filling one mapping again and again.
            copy = dict(row)
            layout = layout_of(tuple(copy))
            remark = "no column of this row names anything in the theory" if copy and not layout.columns else ""
            if None in copy:  # where csv.DictReader puts them
                yield (copy, ""), "the row has more cells than the header"
            else:
                yield (copy, remark), layout.case([cell_text(value) for value in copy.values()])

    def results() -> Iterator[dict[Any, Any]]:
        with unopened as executor:
            executor.send(questions)
            for (row, remark), outcome in outcomes(cases(), questions, executor):
                row.update(zip(added, (*outcome.bounds, "; ".join(filter(None, (remark, outcome.note)))), strict=True))
                yield row

    return results()
