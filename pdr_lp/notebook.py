"""Answers and audits as HTML, for Jupyter. Every text in them may be a user's, and is escaped."""

from __future__ import annotations

import html
from collections.abc import Sequence
from fractions import Fraction

from pdr_lp.escapes import printable

# A notebook would set the text between two dollar signs as mathematics.
_NO_MATHEMATICS = "tex2jax_ignore mathjax_ignore"


def answer_html(
    asked: str,
    result: str,
    bounds: tuple[Fraction | float | None, Fraction | float | None],
    notes: Sequence[str],
    reasons: Sequence[str] = (),
) -> str:
    parts = [f"<div><code>{_text(asked)}</code>: <strong>{_text(result)}</strong></div>", _bar(*bounds)]
    parts += ['<pre style="white-space: pre-wrap">' + "\n".join(map(_text, reasons)) + "</pre>"] if reasons else []
    parts += [f'<div style="opacity: 0.75">note: {_text(note)}</div>' for note in notes]
    return f'<div class="{_NO_MATHEMATICS}">{"".join(parts)}</div>'


def tables_html(sections: Sequence[tuple[str, Sequence[Sequence[str]], Sequence[str]]], notes: Sequence[str]) -> str:
    """Each section has a title, a table whose first row is its header, and lines of text."""
    parts = []
    for title, (header, *rows), lines in sections:
        body = _row("th", header) + "".join(_row("td", row) for row in rows)
        parts += [f"<div><strong>{_text(title)}</strong></div><table>{body}</table>"]
        parts += ['<pre style="white-space: pre-wrap">' + "\n".join(map(_text, lines)) + "</pre>"] if lines else []
    parts += [f'<div style="opacity: 0.75">note: {_text(note)}</div>' for note in notes]
    return f'<div class="{_NO_MATHEMATICS}">{"".join(parts)}</div>'


def _row(tag: str, cells: Sequence[str]) -> str:
    weight = "; font-weight: bold" if "contradicted" in cells else ""
    return (
        "<tr>" + "".join(f'<{tag} style="text-align: left{weight}">{_text(cell)}</{tag}>' for cell in cells) + "</tr>"
    )


def _bar(lower: Fraction | float | None, upper: Fraction | float | None) -> str:
    """The interval, on a track from 0 to 1."""
    if lower is None or upper is None:
        return ""
    place = f"margin-left: {float(lower):.2%}; width: {float(upper - lower):.2%}; min-width: 2px"
    interval = f'<div style="{place}; height: 8px; background: #2a7ab9"></div>'
    return f'<div title="0 to 1" style="width: 20em; margin: 4px 0; background: #8884">{interval}</div>'


def _text(text: str) -> str:
    return html.escape(printable(text))
