"""Bayes networks in Hugin's NET language, which Samiam, bnlearn and gRain write too.

    node Wet { states = ("yes" "no"); }
    potential (Wet | Rain) { data = ((0.9 0.1) (0.2 0.8)); }

In `data` the variable itself changes fastest, and the first parent slowest. Its brackets mean nothing.
"""

from __future__ import annotations

import re
from itertools import pairwise

from pdr_lp.bayes.network import Network
from pdr_lp.formats.blocks import STRING, Block, Grammar
from pdr_lp.formats.source import Source, UnknownFormat
from pdr_lp.formats.tables import Tables, refused

_GRAMMAR = Grammar(r"%[^\n]*+", "%")
_ITEM = re.compile(rf'{STRING}|[^\s(),"]++', re.DOTALL)
_HEADING = re.compile(r"potential\s*+\(([^|()]*+)(?:\|([^|()]*+))?\)", re.IGNORECASE)
_MARKS = str.maketrans("(),", "   ")


def read(source: Source) -> Network:
    if "{" not in source.text:
        raise UnknownFormat("this is not a Hugin network", source.file)
    blocks = _GRAMMAR.blocks(source)
    if len(blocks) == 1 and blocks[0].head.lower().startswith("class"):
        blocks = _flat(blocks[0], source)
    potentials = [block for block in blocks if block.head.lower().startswith("potential")]
    nodes = [block for block in blocks if not re.match(r"potential|net\b", block.head, re.IGNORECASE)]
    tables = Tables(source.file, [_declared(node, source) for node in nodes])
    for potential in potentials:
        _fill(tables, potential, source.line(potential.offset))
    return tables.network()


def _flat(block: Block, source: Source) -> list[Block]:
    """A class is a plain network, unless it has instances of others."""
    for statement in block.fields:
        if statement.startswith("instance "):
            raise refused("class instance", statement.split()[1].rstrip(":"), source.file, source.line(block.offset))
    return block.blocks


def _declared(node: Block, source: Source) -> tuple[str, list[str] | int, int]:
    *kinds, name = node.head.split() or [""]
    kinds, line = [kind.lower() for kind in kinds], source.line(node.offset)
    if kinds not in (["node"], ["discrete", "node"]):
        if kinds[:1] == ["instance"]:
            raise refused("class instance", node.head.split()[1].rstrip(":"), source.file, line)
        for kind in ("decision", "utility", "function", "continuous", "temporal"):
            if kind in kinds:
                raise refused(kind, name, source.file, line)
        if kinds == ["class"]:
            raise source.error(f"the file holds {name} and another class, and a theory is one network", node.offset)
        raise source.unexpected("net, node or potential", node.head or "{", node.offset)
    return name, _states(node), line


def _states(node: Block) -> list[str] | int:
    """Hugin may leave the labels empty where the subtype gives the states a meaning."""
    labels, values = _items(node.fields.get("states", "")), _items(node.fields.get("state_values", ""))
    subtype = node.fields.get("subtype", "").lower()
    if subtype == "interval":
        values = [f"{low} to {high}" for low, high in pairwise(values)]
    elif subtype == "boolean":
        values = ["false", "true"]
    if labels and all(labels):
        return labels
    return values if values and len(labels) in (0, len(values)) else len(labels)


def _items(text: str) -> list[str]:
    return [re.sub(r'\\(["\\])', r"\1", item[1:-1]) if item[0] == '"' else item for item in _ITEM.findall(text)]


def _fill(tables: Tables, potential: Block, line: int) -> None:
    heading = _HEADING.fullmatch(potential.head)
    if not heading or len(heads := heading[1].split()) != 1:
        raise tables.error("a potential names one variable, and after a bar its parents", line)
    if "data" not in potential.fields and "model_data" in potential.fields:
        cause = f"{heads[0]} has an equation, but no table"
        raise tables.error(cause, line, "have Hugin generate the tables, and save them with the network")
    if "data" in potential.fields:
        family = tables.family(heads[0], (heading[2] or "").translate(_MARKS).split(), line)
        tables.fill(family, potential.fields["data"].translate(_MARKS).split())
