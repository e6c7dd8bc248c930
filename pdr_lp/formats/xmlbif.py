"""Bayes networks in XMLBIF 0.3.

    <VARIABLE TYPE="nature"> <NAME>Wet</NAME> <OUTCOME>yes</OUTCOME> <OUTCOME>no</OUTCOME> </VARIABLE>
    <DEFINITION> <FOR>Wet</FOR> <GIVEN>Rain</GIVEN> <TABLE>0.9 0.1 0.2 0.8</TABLE> </DEFINITION>

In a table the variable itself changes fastest, and the first parent slowest.
"""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from pdr_lp.bayes.network import Network
from pdr_lp.errors import InputError
from pdr_lp.formats import markup, xdsl
from pdr_lp.formats.export import Plain, written
from pdr_lp.formats.source import Source, UnknownFormat
from pdr_lp.formats.tables import Tables, refused


def read(source: Source) -> Network:
    root = markup.root(source)
    if root.tag == "smile":
        return xdsl.network(root, source.file)
    if root.tag != "bif":
        raise UnknownFormat(f"this XML is a <{root.tag[:40]}>, not XMLBIF", source.file, root.line)
    networks = root.all("network")
    if len(networks) != 1:
        raise InputError(f"the file holds {len(networks)} networks, and a theory is one", source.file, root.line)
    tables = Tables(source.file, [_declared(each, source.file) for each in networks[0].all("variable")])
    # Earlier versions have <PROBABILITY> too, but no stated order of the table.
    older = networks[0].all("probability")
    if older and root.attribute("version") != "0.3":
        raise tables.error("this XMLBIF is older than version 0.3", older[0].line, "save it as XMLBIF 0.3 or BIF")
    for definition in networks[0].all("definition") + older:
        family = tables.family(_one(definition, "for", source.file), definition.texts("given"), definition.line)
        tables.fill(family, _one(definition, "table", source.file).replace(",", " ").split())
    return tables.network()


def write(variables: list[Plain]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>\n<NAME>unknown</NAME>\n'
    for name, states, _, _ in variables:
        outcomes = "".join([_element("OUTCOME", state) for state in states])
        yield f'<VARIABLE TYPE="nature">\n{_element("NAME", name)}{outcomes}</VARIABLE>\n'
    for name, _, parents, rows in variables:
        given = "".join([_element("GIVEN", variables[parent].name) for parent in parents])
        yield f"<DEFINITION>\n{_element('FOR', name)}{given}  <TABLE>\n"
        yield from (f"    {' '.join(row)}\n" for row in written(rows))
        yield "  </TABLE>\n</DEFINITION>\n"
    yield "</NETWORK>\n</BIF>\n"


def _element(tag: str, text: str) -> str:
    return f"  <{tag}>{escape(text, quote=False)}</{tag}>\n"


def _declared(variable: markup.Element, file: str | None) -> tuple[str, list[str], int]:
    name, kind = _one(variable, "name", file), variable.attribute("type").lower()
    if kind not in ("", "nature", "chance", "discrete"):
        raise refused(kind[:40], name, file, variable.line)
    return name, variable.texts("outcome") or variable.texts("value"), variable.line


def _one(element: markup.Element, tag: str, file: str | None) -> str:
    texts = element.texts(tag)
    if len(texts) != 1:
        raise InputError(f"a <{element.tag.upper()}> needs one <{tag.upper()}>, not {len(texts)}", file, element.line)
    return texts[0]
