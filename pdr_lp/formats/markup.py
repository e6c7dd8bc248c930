"""XML as a tree of elements that know their lines. No entity is expanded, and nothing is fetched."""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Iterator
from xml.parsers import expat

from pdr_lp.budget import tick
from pdr_lp.errors import InputError
from pdr_lp.formats.source import MAX_NESTING, MAX_PARTS, Path, Source
from pdr_lp.text import MAX_CHARACTERS, open_text

_CHUNK = 1 << 20
_DECLARATION = re.compile(r"\A\s*+<\?xml\s[^>]*+>")


class Element:
    """`tag` is in lower case."""

    __slots__ = ("attributes", "children", "line", "pieces", "tag")

    def __init__(self, tag: str, attributes: dict[str, str], line: int) -> None:
        self.tag, self.attributes, self.line = tag, attributes, line
        self.children: list[Element] = []
        self.pieces: list[str] = []

    def attribute(self, name: str) -> str:
        """Its value, whatever the case of its name, or "" if there is none."""
        value = self.attributes.get(name) or next((v for k, v in self.attributes.items() if k.lower() == name), "")
        return _plain(value)

    def all(self, tag: str) -> list[Element]:
        return [child for child in self.children if child.tag == tag]

    def texts(self, tag: str) -> list[str]:
        return [_plain("".join(child.pieces)) for child in self.children if child.tag == tag]

    def words(self, tag: str) -> list[str]:
        return " ".join(self.texts(tag)).split()

    def below(self, *tags: str) -> Iterator[Element]:
        """The elements at the end of a path of tags."""
        for child in self.all(tags[0]):
            yield from child.below(*tags[1:]) if tags[1:] else [child]


def _plain(text: str) -> str:
    # A character reference can spell an accent that normalising the source could not see.
    return unicodedata.normalize("NFC", text.strip())


def declared_encoding(path: Path) -> str | None:
    """The encoding that an XML file names, unless its bytes would show that one anyway."""
    with open_text(path, MAX_CHARACTERS, "latin-1") as file:
        declaration = _DECLARATION.match(file.read(200))
    named = re.search(r"encoding\s*=\s*[\"']([-\w]+)", declaration[0]) if declaration else None
    try:
        name = codecs.lookup(named[1]).name if named else "ascii"
    except LookupError:
        return None
    return None if name.startswith(("ascii", "utf")) else name


def root(source: Source) -> Element:
    document = Element("", {}, 1)
    path, count = [document], 0
    parser = expat.ParserCreate("utf-8")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        element = Element(tag.lower(), attributes, parser.CurrentLineNumber)
        if len(path) > MAX_NESTING or count > MAX_PARTS:
            raise source.too_large(count, element.line)
        path[-1].children.append(element)
        path.append(element)

    def refuse(name: str, *_: object) -> None:
        cause = f"the XML entity {name[:40]} is not expanded"
        raise InputError(cause, source.file, parser.CurrentLineNumber, hint="write out its text in its place")

    parser.buffer_text = True
    parser.specified_attributes = True  # The defaults in a DTD multiply text just as entities do.
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: path.pop()
    parser.CharacterDataHandler = lambda text: path[-1].pieces.append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    # The text is decoded already, and a declaration is an error if even a blank line stands before it.
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), source.text, 1)
    try:
        for offset in range(0, len(text), _CHUNK):
            tick()
            parser.Parse(text[offset : offset + _CHUNK].encode(errors="surrogatepass"), False)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
        raise InputError(cause, source.file, error.lineno, error.offset + 1) from None
    return document.children[0]
