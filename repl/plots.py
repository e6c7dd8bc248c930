"""Intervals as pictures made of characters."""

from __future__ import annotations

from collections.abc import Sequence

from pdr_lp import Answer

from .display import Display

_ROWS = 10


def _cells(answer: Answer, steps: int) -> range:
    """The cells, from 0 to `steps`, that the interval covers."""
    if answer.lower is None or answer.upper is None:
        return range(0)
    return range(int(answer.lower * steps + 0.5), int(answer.upper * steps + 0.5) + 1)


def bars(display: Display, rows: Sequence[tuple[str, Answer]]) -> None:
    """A label, a bar and the answer on each line. A narrow terminal gets shorter bars, or none."""
    label_width = max(len(label) for label, _ in rows)
    room = display.width - label_width - max(len(answer.result) for _, answer in rows) - 7
    steps = min(40, room // 10 * 10)
    if steps < 10 or all(answer.lower is None for _, answer in rows):
        display.lines(f"  {label:<{label_width}}  {answer.result}" for label, answer in rows)
        return
    for label, answer in rows:
        covered = _cells(answer, steps)
        bar = "".join("█" if cell in covered else "·" for cell in range(steps + 1))
        display.draw(f"  {label:<{label_width}}  ", bar, f"  {answer.result}")
    display.say(" " * (label_width + 4) + _scale(steps), "quiet")


def ranked_bars(display: Display, rows: Sequence[tuple[str, float, str]], full: float | None) -> None:
    """Each row's number, a bar for its size, and its label. A bar is whole at `full`, or else at the largest size."""
    full = full or max([abs(number) for _, number, _ in rows], default=0) or 1.0
    width, steps = max([len(text) for _, _, text in rows], default=0), 20 if display.width >= 60 else 10
    for label, number, text in rows:
        filled = round(abs(number) / full * steps)
        bar = ("░" if number < 0 else "█") * filled + "·" * (steps - filled)
        display.draw(f"  {text:<{width}}  ", bar, f"  {label}")


def side_by_side(display: Display, answers: list[Answer]) -> None:
    display.say(answers[0].question)
    bars(display, [(answer.under, answer) for answer in answers])


def _scale(steps: int) -> str:
    return f"0{'0.5':^{steps - 1}}1"


def band(display: Display, answers: list[Answer], marks: list[float]) -> None:
    """Plot `answers`, which are evenly spaced from 0 to 1, with a pointer under each of `marks`."""
    stride = next((each for each in (1, 2) if (len(answers) - 1) // each + 6 <= display.width), 4)
    columns = [_cells(answer, _ROWS) for answer in answers[::stride]]
    steps = len(columns) - 1
    for row in range(_ROWS, -1, -1):
        label = {_ROWS: "1", _ROWS // 2: "0.5", 0: "0"}.get(row, "")
        cells = "".join(_cell(covered, row) for covered in columns)
        display.draw(f"{label:>3} ", ("┤" if label else "│") + cells.rstrip())
    marked = {round(mark * steps) for mark in marks}
    display.draw("    ", "└" + "".join("▲" if column in marked else "─" for column in range(steps + 1)))
    display.say(" " * 5 + _scale(steps), "quiet")


def _cell(covered: range, row: int) -> str:
    if not covered:
        return "x" if row == _ROWS // 2 else " "
    return "█" if row in (covered[0], covered[-1]) else "░" if row in covered else " "
