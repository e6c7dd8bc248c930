"""A theory as a picture: ranks with their priorities and conflicts, or a network."""

from __future__ import annotations

import re
import shutil
import subprocess
import textwrap
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import TypeVar

from pdr_lp import Answer, Conflict, Explanation, Fact, InputError, LimitExceeded, PdrError, Theory
from pdr_lp.escapes import escaped
from pdr_lp.files import atomically
from pdr_lp.frontend.summary import rank_titles
from pdr_lp.results import Node

T = TypeVar("T", bound=Hashable)

FORMATS = ("dot", "gv", "svg", "png")
MOST_NODES = 80
_MOST_SEARCHED = 2000
_SEARCH_SECONDS = 30
_LAYOUT_SECONDS = 60
_LONGEST_LABEL = 300
_MOST_STATES = 12
_PREAMBLE = (
    "digraph theory {",
    '  graph [fontname="Helvetica", fontsize=11, labeljust=l, newrank=true, nodesep=0.3, ranksep=0.7, pad=0.2];',
    '  node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", fillcolor=white];',
)
_RED = "#c0392b"
_LOSSES = {
    "disputed": ('style="rounded,dashed"', f'color="{_RED}", style=dashed, dir=none'),
    "overridden": ('color="#8a939e", fontcolor="#6b737c", fillcolor="#f2f3f4"', f'color="{_RED}"'),
}
_TINTS = ("#e4edf8", "#e3f3e4", "#fdf1d3", "#f1e5f6")


@dataclass(frozen=True)
class Picture:
    """`size` counts the defaults or variables that are drawn, and `notes` say what was left out."""

    dot: str
    size: int
    notes: list[str]


def mentions(fact: Fact, proposition: str) -> bool:
    return _names(fact.text.partition("(")[2], proposition)


def _names(text: str, name: str) -> bool:
    return name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) is not None


def picture(
    theory: Theory,
    given: str | None = None,
    focus: Sequence[str] = (),
    most: int = MOST_NODES,
    time_limit: float | None = None,
    under: str | None = None,
) -> Picture:
    """Draw at most `most` nodes, starting from those about `focus`. A network shows its posteriors for `given`."""
    if nodes := theory.nodes(under):
        return _network(nodes, None if given is None else theory.marginals(given, under, time_limit), focus, most)
    if given is not None:
        raise InputError(
            "ranks and priorities do not depend on evidence", hint="add --query, or --under bayes for a network"
        )
    return _ranks(theory, focus, most, time_limit)


def query_picture(
    theory: Theory, query: str, given: str, under: str | None, time_limit: float | None = None, most: int = MOST_NODES
) -> Picture:
    """Draw only what bears on one question: the main reasons for its answer, or the variables that it depends on."""
    nodes = theory.nodes(under)
    if not nodes:
        return _reasons(theory.why(query, given, under, time_limit, brief=True), most)
    parents, bearing = {node.name: node.parents for node in nodes}, set()
    answer = theory.ask(query, given, under, time_limit)
    waiting = [name for name in parents if _names(answer.question, name)]
    while waiting:
        if (name := waiting.pop()) not in bearing:
            bearing.add(name)
            waiting += parents[name]
    asked = [name for name in parents if _names(answer.query, name)]
    posteriors = theory.marginals(given, under, time_limit)
    return _network([node for node in nodes if node.name in bearing], posteriors, asked, most, [str(answer)])


def write(drawn: Picture, path: str) -> None:
    """The end of the name chooses the format. All but DOT need Graphviz."""
    kind, data = Path(path).suffix.lower().removeprefix("."), drawn.dot.encode()
    if kind not in FORMATS:
        raise InputError("the name does not tell the picture's format", path, hint="end it in .dot, .svg or .png")
    if kind in ("svg", "png"):
        data = _rendered(data, kind)
    with atomically(path) as file:
        file.write(data)


def _rendered(dot: bytes, kind: str) -> bytes:
    program = shutil.which("dot")
    if program is None:
        raise PdrError(f"{kind.upper()} needs the program dot", hint="install Graphviz, or write a .dot file")
    try:
        done = subprocess.run([program, f"-T{kind}"], input=dot, capture_output=True, timeout=_LAYOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise LimitExceeded(f"Graphviz took more than {_LAYOUT_SECONDS} s", hint="draw fewer nodes") from None
    if done.returncode:
        raise PdrError(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def _label(lines: Iterable[str], line_end: str = "\\n") -> str:
    """A DOT string that shows `lines` as they are. Graphviz gives a meaning to backslashes and to HTML entities."""
    short = (line if len(line) <= _LONGEST_LABEL else line[:_LONGEST_LABEL] + "..." for line in lines)
    quoted = (escaped(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in short)
    return '"' + "".join(line + line_end for line in quoted) + '"'


def _fact_label(text: str) -> str:
    rule = (text[len("default(") : -1] if text.startswith("default(") else text)[:_LONGEST_LABEL]
    lines = textwrap.wrap(re.sub(r"(\[[\d./]+,|\\\+) ", "\\1\0", rule), 44, break_on_hyphens=False)
    return _label(line.replace("\0", " ") for line in lines)


def _neighbourhood(seeds: Iterable[T], links: Iterable[tuple[T, T]], most: int, together: bool) -> set[T]:
    """Breadth first from all `seeds` `together`, or from one after another."""
    neighbours: dict[T, list[T]] = {}
    for one, other in links:
        neighbours.setdefault(one, []).append(other)
        neighbours.setdefault(other, []).append(one)
    found: set[T] = set()
    for queue in [deque(seeds)] if together else (deque([seed]) for seed in seeds):
        while queue and len(found) < most:
            if (node := queue.popleft()) not in found:
                found.add(node)
                queue.extend(neighbours.get(node, ()))
    return found


def _finished(body: Iterable[str], caption: list[str], size: int, total: int, noun: str) -> Picture:
    part = [f"{size:,} of {total:,} {noun} are drawn"] if size < total else []
    lines = [*_PREAMBLE, f"  label={_label([*caption, *part], chr(92) + 'l')};", *(f"  {line}" for line in body), "}\n"]
    return Picture("\n".join(lines), size, [f"{each}; pdr graph takes --focus and --max-nodes" for each in part])


def _ranks(theory: Theory, focus: Sequence[str], most: int, time_limit: float | None) -> Picture:
    levels = theory.z_partition(time_limit)
    caption = ["An arrow leads to a default that must give way. Red lines join defaults that conflict."]
    defaults = [fact for level in reversed(levels) for fact in level]
    for name in focus:
        if not any(mentions(fact, name) for fact in defaults):
            raise InputError(f"no default mentions {name}")
    seeds = [fact for fact in defaults if not focus or any(mentions(fact, name) for name in focus)]
    conflicts: list[Conflict] = []
    priorities: list[tuple[Fact, Fact]] = []
    seconds = _SEARCH_SECONDS if time_limit is None else time_limit
    try:
        if len(defaults) > (_MOST_SEARCHED if focus else 4 * most):
            conflicts = theory.conflicts(seconds, of=seeds[:most])
            caption.append("Only the first few conflicts of a default are drawn.")
        else:
            conflicts = theory.conflicts(seconds)
            priorities = theory.priorities(seconds, declared=False)
    except LimitExceeded:
        if time_limit is not None:
            raise
        caption.append(f"Lines are missing: finding them takes more than {_SEARCH_SECONDS} s.")
    clashes = sorted({tuple(sorted(fact.id for fact in conflict.members)) for conflict in conflicts})
    arrows = sorted({(high.id, low.id) for low, high in [*priorities, *_settled(conflicts, bool(priorities))]})
    links = [*arrows, *((clash[0], other) for clash in clashes for other in clash[1:])]
    shown = _neighbourhood([fact.id for fact in seeds], links, most, together=bool(focus))
    body = [
        "rankdir=RL; ranksep=1.4; nodesep=0.2;",
        *_columns(levels, shown),
        *_lines(
            [arrow for arrow in arrows if shown.issuperset(arrow)],
            [clash for clash in clashes if shown.issuperset(clash)],
            {fact.id: fact.rank or 0 for fact in defaults},
        ),
    ]
    drawn = _finished(body, caption if defaults else ["There are no defaults."], len(shown), len(defaults), "defaults")
    return Picture(drawn.dot, drawn.size, [*drawn.notes, *caption[1:]])


def _reasons(explanation: Explanation, most: int) -> Picture:
    details = explanation.details
    settling = [(bound["side"], bound["forced_by"]) for bound in details["bounds"]]
    settling += [("", details["support"] or []), ("", (details["contradiction"] or {}).get("facts", []))]
    texts = {fact["id"]: fact["text"] for _, facts in settling for fact in facts}
    sides = {number: [side for side, facts in settling for f in facts if f["id"] == number] for number in texts}
    styles: dict[int, str] = {}
    edges: dict[frozenset[int], str] = {}
    for fate, (style, line) in _LOSSES.items():
        for loss in details[fate]:
            lost, rivals = loss["fact"]["id"], [fact for fact in loss.get("conflict", []) if fact["kind"] == "default"]
            texts |= {fact["id"]: fact["text"] for fact in (loss["fact"], *rivals)}
            styles[lost] = style
            edges |= {frozenset((rival["id"], lost)): f"d{rival['id']} -> d{lost} [{line}];" for rival in rivals}
    shown = set(islice(texts, most))
    body = [f'answer [label={_label([explanation.answer.query, explanation.answer.result])}, fillcolor="#fde9b8"];']
    for number in sorted(shown):
        style = styles.get(number, f'fillcolor="{_TINTS[0]}"')
        body.append(f"d{number} [label={_fact_label(texts[number])}, {style}];")
        if number in sides:
            label = _label([" and ".join(sides[number])])
            body.append(f'd{number} -> answer [label={label}, fontname="Helvetica", fontsize=9];')
    body += [edge for ends, edge in edges.items() if ends <= shown]
    caption = [
        str(explanation.answer),
        "Black arrows come from the facts that force the answer. Red lines join defaults that conflict in this case.",
        "A grey default is overridden, and a dashed one is disputed.",
    ]
    return _finished(["rankdir=LR;", *body], caption, len(shown), len(texts), "facts")


def _settled(conflicts: list[Conflict], between_tiers: bool) -> Iterator[tuple[Fact, Fact]]:
    """The priority that each conflict of two shows: the declared one, or else that of the default whose case it is."""
    for conflict in conflicts:
        if len(conflict.members) == 2:
            low, high = sorted(conflict.members, key=lambda fact: fact.rank or 0)
            if low.priority != high.priority or (not between_tiers and high in conflict.defaults):
                yield low, high


def _columns(levels: list[list[Fact]], shown: set[int]) -> Iterator[str]:
    # Graphviz would lead lines the long way round a cluster, so a rank is a column under a heading.
    for rank, (title, level) in enumerate(zip(rank_titles(levels), levels, strict=True)):
        yield f'{{ rank=same; r{rank} [label="{title}", shape=plain, style="", fontsize=14];'
        for fact in (fact for fact in level if fact.id in shown):
            yield f'  d{fact.id} [label={_fact_label(fact.text)}, fillcolor="{_TINTS[rank % len(_TINTS)]}"];'
        yield "}"
    yield from (f"r{higher} -> r{lower} [style=invis, weight=100];" for lower, higher in pairwise(range(len(levels))))


def _lines(arrows: list[tuple[int, int]], clashes: list[tuple[int, ...]], ranks: dict[int, int]) -> Iterator[str]:
    """A conflict of two is one line, which is the arrow if there is one. More defaults meet at a diamond."""
    pairs = {tuple(sorted(arrow)) for arrow in arrows}
    for high, low in arrows:
        yield f'd{high} -> d{low} [color="{_RED if tuple(sorted((high, low))) in clashes else "#8a939e"}"];'
    for number, clash in enumerate(clash for clash in clashes if clash not in pairs):
        lowest, *others = sorted(clash, key=ranks.__getitem__)
        ends = [(f"d{other}", f"d{lowest}") for other in others]
        if len(others) != 1:
            yield f'c{number} [shape=diamond, label="", width=0.15, height=0.15, style=filled, fillcolor="{_RED}"];'
            ends = [(f"d{m}", f"c{number}") if ranks[m] > ranks[lowest] else (f"c{number}", f"d{m}") for m in clash]
        yield from (f'{tail} -> {head} [color="{_RED}", style=dashed, dir=none, weight=0];' for tail, head in ends)


def _network(
    nodes: list[Node],
    posteriors: Mapping[str, Answer] | None,
    focus: Sequence[str],
    most: int,
    heading: Sequence[str] = (),
) -> Picture:
    numbers = {node.name: number for number, node in enumerate(nodes)}
    wanted = [name if name in numbers else name.strip("'") for name in focus]
    if unknown := [name for name in wanted if name not in numbers]:
        raise InputError(f"the network has no variable {unknown[0]}", hint="pdr check lists the variables")
    arcs = [(numbers[parent], number) for number, node in enumerate(nodes) for parent in node.parents]
    shown = _neighbourhood([numbers[name] for name in wanted] or numbers.values(), arcs, most, together=bool(focus))
    caption = []
    if posteriors:
        first = next(iter(posteriors.values()))
        if first.empty:
            raise InputError(f"the evidence {first.given} is impossible, so there are no posteriors to draw")
        caption = [f"Probabilities given {first.given}", "A shaded variable is certain."]
    body = [f"v{number} [{_variable(nodes[number], posteriors)}];" for number in sorted(shown)]
    body += [f"v{parent} -> v{child};" for parent, child in arcs if {parent, child} <= shown]
    return _finished(body, [*heading, *caption], len(shown), len(nodes), "variables")


def _variable(node: Node, posteriors: Mapping[str, Answer] | None) -> str:
    if posteriors is None:
        return f"label={_label([node.name])}"
    answers = [posteriors[proposition] for proposition in node.propositions]
    # A numeric variable has a threshold between each two of its states.
    names = node.propositions if len(node.states) > len(answers) else node.states
    rows = [f"{name}: {answer.result}" for name, answer in zip(names, answers, strict=False)]
    rows = rows if len(rows) <= _MOST_STATES else [*rows[:_MOST_STATES], f"and {len(rows) - _MOST_STATES:,} more"]
    certain = bool(answers) and all(answer.lower == 1 or answer.upper == 0 for answer in answers)
    return (
        f"label={_label([node.name, *(rows or [answer.result for answer in answers])])}"
        + ', fillcolor="#fde9b8"' * certain
    )
