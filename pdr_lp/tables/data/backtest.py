"""The rows of a table grouped by the answer that each gets, beside what then happened."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import numpy as np

from pdr_lp.audit import BackTest, Group, Interval
from pdr_lp.errors import InputError
from pdr_lp.tables.cases import BadRow, Case, CaseReader
from pdr_lp.tables.data.formulas import Formula, formula_of, leaves, masks, union
from pdr_lp.tables.data.intervals import Count, floats, judged
from pdr_lp.tables.data.rules import Outline
from pdr_lp.tables.data.sample import Sample
from pdr_lp.tables.names import listed
from pdr_lp.tables.questions import Questions
from pdr_lp.tables.stream import Executor, outcomes

_MOST_GROUPS = 20
_BANDS = 10


def backtests(
    outline: Outline, sample: Sample, questions: Questions, confidence: float
) -> tuple[list[BackTest], list[str]]:
    """One for each question, and notes. As in a batch, the column of an outcome is no evidence for it."""
    named = questions.asked
    asked = [[*map(formula_of, outline.request("outline", "question_wire", each.handle))] for each in named]
    for question, formulas in zip(named, asked, strict=True):
        if lacking := sample.lacking(leaves(*formulas)):
            cause = f"the table has no column for {listed(lacking)}, so {question.label} cannot be back-tested"
            raise InputError(cause, sample.source.name, hint="a back-test needs the outcome of each case")
    reader = questions.reader(sample.source.header, sample.source.marks, is_whole=bool(sample.source.header))
    totals = [defaultdict[Interval | None, list[int]](lambda: [0, 0]) for _ in asked]
    kinds, examples = Counter[str](), dict[str, str]()
    for counts, outcome in outcomes(_cases(sample, reader, asked), questions, Executor()):
        for index, (hits, cases) in enumerate(counts):
            ends = outcome.values[2 * index : 2 * index + 2]
            if cases:
                total = totals[index][None if None in ends else floats(ends)]
                total[:] = total[0] + hits, total[1] + cases
        for kind, text in dict(outcome.notes).items():
            kinds[kind] += max(cases for _, cases in counts)
            examples.setdefault(kind, text or "the cells contradict each other or the theory")
    notes = [
        f"{kind.replace('_', ' ')} ({count:,} rows), as in: {examples[kind]}" for kind, count in kinds.most_common()
    ]
    tests = zip(named, totals, strict=True)
    return [_backtest(question.label, total, confidence) for question, total in tests], notes


def _cases(
    sample: Sample, reader: CaseReader, asked: Sequence[Sequence[Formula]]
) -> Iterator[tuple[list[list[int]], Case | BadRow]]:
    """Each distinct case of a block, after its hits and its rows for each question."""
    for block in sample.blocks():
        sets = []
        for head, condition in asked:
            cases = block.holding(condition) & union(block.truth(head))
            sets += [cases & block.holding(head), cases]
        *tallied, counted = masks([*sets, union(sets)], block.size)
        positions = [column.position for column in reader.columns]
        codes = np.stack([*(block.codes(at) for at in positions), counted], axis=1)[counted]
        keys = codes.view(f"V{codes.shape[1] * codes.itemsize}").ravel()
        _, firsts, index = np.unique(keys, return_index=True, return_inverse=True)
        counts = np.stack([np.bincount(index[each[counted]], minlength=len(firsts)) for each in tallied], axis=1)
        for example, count in zip(codes[firsts].tolist(), counts.reshape(-1, len(asked), 2).tolist(), strict=True):
            row = [""] * len(sample.source.header)
            for at, code in zip(positions, example, strict=False):
                row[at] = sample.coders[at].cells[code]
            yield count, reader.case(row)


def _backtest(query: str, totals: dict[Interval | None, list[int]], confidence: float) -> BackTest:
    answered = [(answer, Count(*total)) for answer, total in totals.items() if answer]
    answered.sort(key=lambda each: (sum(each[0]), each[0]))
    groups = _groups(answered, confidence)
    bands = _groups([*_bands(answered)], confidence) if len(groups) > _MOST_GROUPS else groups
    return BackTest(query, groups, bands, totals[None][1])


def _groups(answered: Sequence[tuple[Interval, Count]], confidence: float) -> list[Group]:
    verdicts = judged([count for _, count in answered], [answer for answer, _ in answered], confidence)
    return [Group(answer, *count[:2], *verdict) for (answer, count), verdict in zip(answered, verdicts, strict=True)]


def _bands(answered: Sequence[tuple[Interval, Count]]) -> Iterator[tuple[Interval, Count]]:
    """Neighbouring answers, about equally many rows at a time, with the mean of their bounds."""
    *before, total = accumulate((count.cases for _, count in answered), initial=0)
    for _, band in groupby(zip(before, answered, strict=True), lambda each: each[0] * _BANDS // total):
        answers, counts = map(np.array, zip(*(each for _, each in band), strict=True))
        hits, cases, _ = counts.sum(axis=0).tolist()
        yield floats(np.average(answers, axis=0, weights=counts[:, 1])), Count(hits, cases)
