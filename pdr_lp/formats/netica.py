"""Bayes networks in Netica's DNET-1 format.

    bnet Lawn { node Wet { kind = NATURE; states = (yes, no); parents = (Rain); probs = (0.9, 0.1, 0.2, 0.8); }; };

In `probs` the variable itself changes fastest, and the first parent slowest. A `functable` has a value for each case,
in the same order. Inner brackets mean nothing. `#2` is the third state.
"""

from __future__ import annotations

import math
import re
from itertools import pairwise

from pdr_lp.bayes.network import Network
from pdr_lp.formats.blocks import STRING, Block, Grammar
from pdr_lp.formats.source import Source
from pdr_lp.formats.tables import Family, Tables, refused

_GRAMMAR = Grammar(r"//[^\n]*+|/\*.*?\*/", "/")
_HEAD = re.compile(r"(define\s++)?(?:node|param)\s++(\w++)\s*+(?:\(([\w\s,]*+)\))?")
_ENTRY = re.compile(rf'(?<![^,])\s*+({STRING}|[^,"]*+)\s*+,', re.DOTALL)
_ESCAPE = re.compile(r"((?:\\[0-9A-F]{2})++)|\\\n\s*+|\\(.)")
_MARKS = str.maketrans("(),", "   ")
_READ = ("kind", "discrete", "states", "statetitles", "numstates", "levels", "parents", "probs", "functable")


class _Node:
    """`fields` include those that it inherits."""

    def __init__(self, name: str, fields: dict[str, str], source: Source, offset: int) -> None:
        self.name, self.fields, self.line = name, fields, source.line(offset)
        self.kind = fields.get("kind", "nature").lower()
        self.continuous = fields.get("discrete", "true").lower() == "false"
        self.levels = self.words("levels")

    def words(self, field: str) -> list[str]:
        return self.fields.get(field, "").translate(_MARKS).split()

    def states(self) -> list[str] | int:
        """Its states by their names, or else their titles, their levels or their numbers."""
        levels = [_range(*ends) for ends in pairwise(self.levels)] if self.continuous else self.levels
        for labels in (_entries(self.fields.get("states")), _entries(self.fields.get("statetitles")), levels):
            if labels and all(labels) and len(set(labels)) == len(labels):
                return labels
        count = self.fields.get("numstates", "")
        return _entries(self.fields.get("states")) or len(levels) or (int(count) if _is_count(count) else 0)


def read(source: Source) -> Network:
    networks = [block for block in _GRAMMAR.blocks(source) if block.head.startswith("bnet")]
    if len(networks) != 1:
        raise source.error(f"the file holds {len(networks)} bnet blocks, and a theory is one", 0)
    # A constant is a title, or a number for an equation whose table is already made.
    nodes = [node for node in _nodes(networks[0], source) if node.kind != "constant"]
    for node in nodes:
        if node.kind != "nature" or (node.continuous and not node.levels):
            raise refused("continuous" if node.kind == "nature" else node.kind[:40], node.name, source.file, node.line)
    tables = Tables(source.file, [(node.name, node.states(), node.line) for node in nodes])
    for node in nodes:
        _fill(tables, node)
    return tables.network()


def _nodes(network: Block, source: Source) -> list[_Node]:
    classes: dict[str, dict[str, str]] = {}
    nodes = []
    for block in network.blocks:
        if not (head := _HEAD.fullmatch(block.head)):
            if block.head.split()[:1] == ["node"]:
                raise source.error("a node needs one name, of letters, digits and underscores", block.offset)
            continue
        inherited: dict[str, str] = {}
        for name in (head[3] or "").replace(",", " ").split():
            if name not in classes:
                raise source.error(f"{head[2]} inherits from {name}, which is not defined before it", block.offset)
            for field in _READ:
                value = classes[name].get(field)
                if value and field not in block.fields and inherited.setdefault(field, value) != value:
                    raise source.error(f"{head[2]} inherits two values of {field}", block.offset)
        if head[1]:
            classes[head[2]] = inherited | block.fields
        else:
            nodes.append(_Node(head[2], inherited | block.fields, source, block.offset))
    return nodes


def _entries(text: str | None) -> list[str]:
    """The entries of a list, of which some may be empty."""
    inside = (text or "").removeprefix("(").removesuffix(")").rstrip()
    if '"' not in inside:
        return [entry.strip() for entry in inside.removesuffix(",").split(",")] if inside else []
    return [
        _ESCAPE.sub(_unescaped, entry[1:-1]) if entry[:1] == '"' else entry for entry in _ENTRY.findall(f"{inside},")
    ]


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return bytes.fromhex(escape[1].replace("\\", "")).decode(errors="backslashreplace")
    return " " if escape[2] in ("n", "t") else escape[2] or ""


def _range(one: str, other: str) -> str:
    if one == other:
        return one
    low, high = (other, one) if _number(one) > _number(other) else (one, other)
    return (
        f"< {high}" if _number(low) == -math.inf else f">= {low}" if _number(high) == math.inf else f"{low} to {high}"
    )


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _is_count(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


def _fill(tables: Tables, node: _Node) -> None:
    if any(_number(delay) for delay in node.words("delays")):
        cause = f"{node.name} has a link with a time delay, and dynamic networks are not read"
        raise tables.error(cause, node.line, "expand time in Netica")
    field = next((field for field in ("probs", "functable") if field in node.fields), None)
    if field is None:
        if "equation" in node.fields:
            raise tables.error(
                f"{node.name} has an equation, but no table", node.line, "use Equation to Table in Netica"
            )
        return
    if "@" in node.fields[field] or "*" in node.fields[field]:
        cause = f"the table of {node.name} has entries that are marked as undefined or impossible"
        raise tables.error(cause, node.line, "fill in every row in Netica")
    family, words = tables.family(node.name, node.words("parents"), node.line), node.words(field)
    if field == "functable":
        tables.check_count(family, len(words), family.cases, node.line, "states")
        states = {word: _state(tables, family, node, word) for word in dict.fromkeys(words)}
        tables.fill_certain(family, [states[word] for word in words])
    else:
        tables.fill(family, _with_certain_rows(tables, family, node, words) if "#" in node.fields[field] else words)


def _with_certain_rows(tables: Tables, family: Family, node: _Node, words: list[str]) -> list[str]:
    """Among probabilities, a state stands for the row in which it is certain."""
    found = sum(family.size if word[0] == "#" else 1 for word in words)
    tables.check_count(family, found, family.cases * family.size, node.line)
    numbers: list[str] = []
    for word in words:
        state = _state(tables, family, node, word) if word[0] == "#" else None
        numbers += [word] if state is None else ["0"] * state + ["1"] + ["0"] * (family.size - state - 1)
    return numbers


def _state(tables: Tables, family: Family, node: _Node, word: str) -> int:
    """A state is given by its name, its position, or a value that it holds."""
    position, value = word.removeprefix("#"), _number(word)
    if word[0] == "#" or not (node.levels or math.isnan(value)):
        found = [int(position)] if _is_count(position) else []
    elif math.isnan(value) or word in node.words("states"):
        return tables.state(family.variable, word, node.line)
    elif node.continuous:
        ends = [sorted(pair) for pair in pairwise(map(_number, node.levels))]
        found = [state for state, (low, high) in enumerate(ends) if low == value == high]
        found += [state for state, (low, high) in enumerate(ends) if low <= value < high]
        found += [state for state, (_, high) in enumerate(ends) if value == high]
    else:
        found = [state for state, level in enumerate(node.levels) if _number(level) == value]
    if not found or found[0] >= family.size:
        raise tables.error(f"{word[:40]} is in no state of {node.name}", node.line)
    return found[0]
