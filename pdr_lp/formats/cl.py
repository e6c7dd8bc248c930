"""Belief bases (`.cl`) and lists of queries (`.clq`) in the format of InfOCF.

    signature
       p, b, f
    conditionals
    birds { (f | b), (!f | p), (b | p) }

`!` binds tighter than `,`, and that tighter than `;`, just as their counterparts do in Prolog. So a formula is checked
and translated token by token, with no recursion to overflow.
"""

from __future__ import annotations

import difflib
import re
from typing import NamedTuple

from pdr_lp.errors import InputError
from pdr_lp.formats.source import Path, Source

_TOKEN = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)|\w[\w-]*|\S")
_NAME = re.compile(r"\w")
# Prolog reads the words that begin its declarations as operators.
_UNQUOTED = re.compile(
    r"(?!(?:discontiguous|dynamic|(?:thread_)?initialization|meta_predicate|module_transparent|multifile|public|table"
    r"|thread_local|tnot|volatile)$)[a-z][A-Za-z0-9_]*"
)
_CONSTANTS = {"Top": "true", "Bottom": "false"}
_INFIX = {",": ", ", ";": " ; "}
# In Prolog `true` and `false` are formulas, quoted or not. No name of a .cl file can hold the bracket that marks them.
_RENAMED = {"true": "name(true)", "false": "name(false)"}
_FORM = "a conditional looks like (f | b, !p), with ! for not, a comma for and, and ; for or"


class Conditional(NamedTuple):
    """`consequent` and `antecedent` are Prolog text."""

    written: str
    consequent: str
    antecedent: str
    line: int


def facts(source: Source) -> list[tuple[int, str]]:
    """The one belief base of a `.cl` file as defaults, each with its line."""
    parser = _Parser(source)
    if parser.token == "(":
        hint = f"to ask them of a belief base, run: pdr ask BASE.cl --queries {source.file}"
        raise parser.error("this file holds only queries, with no signature and no belief base", hint)
    parser.signature()
    name, line = parser.token, parser.line
    conditionals = parser.block()
    if parser.starts_block():
        raise parser.error(
            f"a second belief base follows {name}, and a theory is one",
            "give each its own file, or move all the conditionals into one block",
        )
    parser.expect("", "the end of the file")
    return [(line, f"% The belief base {name}.")] + [(each.line, _default(each)) for each in conditionals]


def queries(path: Path, encoding: str | None = None) -> list[Conditional]:
    """The conditionals of a `.clq` file, or of every block of a `.cl` file."""
    parser = _Parser(Source.read(path, encoding))
    if parser.token.lower() == "signature":
        parser.signature()
    conditionals = [] if parser.starts_block() else parser.conditionals()
    while parser.starts_block():
        conditionals += parser.block()
    parser.expect("", "a conditional or the end of the file")
    return conditionals


def typed_query(text: str) -> Conditional | None:
    """The one conditional in `text`, or None unless it has the brackets and the bar of (B|A)."""
    if not re.fullmatch(r"\s*\([^\\]*\|[^\\]*\)\s*", text) or re.search(r"\w\(", text):
        return None
    parser = _Parser(Source(text, "query"))
    found = parser.conditionals()
    if parser.token or len(found) > 1:
        raise parser.error("a query is one conditional", "put several in a file, and pass it as --queries")
    return found[0]


def _default(conditional: Conditional) -> str:
    return f"default({conditional.consequent} | {conditional.antecedent})."


class _Parser:
    """`token` is the next one to read, and "" at the end. It starts at offset `start`, on line `line`."""

    def __init__(self, source: Source) -> None:
        self.file, self.text = source.file, source.text
        self.matches = _TOKEN.finditer(self.text)
        self.declared: dict[str, str] | None = None
        self.token, self.start, self.line = "", 0, 1
        self.advance()

    def advance(self) -> str:
        passed, self.token = self.token, ""
        for match in self.matches:
            token, start = match[0], match.start()
            self.line += self.text.count("\n", self.start, start)
            self.start = start
            if not token.startswith(("//", "/*")):
                self.token = token
                break
            if token.startswith("/*") and not token[2:].endswith("*/"):
                raise self.error("a /* comment is never closed", "end it with */")
        return passed

    def error(self, cause: str, hint: str) -> InputError:
        return InputError(cause, self.file, self.line, self.start - self.text.rfind("\n", 0, self.start), hint)

    def unexpected(self, wanted: str, hint: str = _FORM) -> InputError:
        return self.error(f"expected {wanted}, but found {repr(self.token[:40]) if self.token else 'nothing'}", hint)

    def expect(self, token: str, wanted: str, hint: str = _FORM) -> None:
        if self.token.lower() != token:
            raise self.unexpected(wanted, hint)
        self.advance()

    def signature(self) -> None:
        hint = "a .cl file is: signature, names with commas, conditionals, and then Name { (B|A), ... }"
        self.expect("signature", "the word signature", hint)
        self.declared = {}
        while _NAME.match(self.token) and self.token.lower() != "conditionals":
            if self.token in _CONSTANTS:
                raise self.error(f"{self.token} is a formula and cannot be a name", "rename it")
            name = self.advance()
            self.declared[name] = _proposition(name)
            if self.token != ",":
                break
            self.advance()
        if self.token.lower() != "conditionals":
            raise self.unexpected("a comma or the word conditionals", hint)
        self.advance()

    def starts_block(self) -> bool:
        return bool(_NAME.match(self.token)) and self.declared is not None

    def block(self) -> list[Conditional]:
        hint = "the conditionals stand in a block: Name { (B|A), ... }"
        if self.token.lower() == "conditionals":
            self.advance()
        if _NAME.match(self.token):
            self.advance()
        self.expect("{", "{", hint)
        conditionals = self.conditionals()
        self.expect("}", "a conditional or }")
        return conditionals

    def conditionals(self) -> list[Conditional]:
        found = []
        while self.token == "(":
            start, line = self.start, self.line
            self.advance()
            consequent = self.formula()
            self.expect("|", "|")
            antecedent = self.formula()
            written = " ".join(self.text[start : self.start + 1].split())
            self.expect(")", ")")
            found.append(Conditional(written, consequent, antecedent, line))
            if self.token == ",":
                self.advance()
        return found

    def formula(self) -> str:
        """Prolog text that can stand as an argument, or beside a bar."""
        pieces, depth, joined = [], 0, False
        while True:
            while self.token in ("!", "("):
                depth += self.token == "("
                pieces.append("(" if self.advance() == "(" else "\\+ ")
            pieces.append(self.operand())
            while self.token == ")" and depth:
                depth -= 1
                pieces.append(self.advance())
            if self.token not in _INFIX:
                break
            joined = joined or not depth
            pieces.append(_INFIX[self.advance()])
        if depth:
            raise self.unexpected(")")
        return f"({''.join(pieces)})" if joined else "".join(pieces)

    def operand(self) -> str:
        if self.declared and self.token in self.declared:
            return self.declared[self.advance()]
        # Published bases also write `top`, which can only be the constant once the signature has ruled out a name.
        if (self.token if self.declared is None else self.token.capitalize()) in _CONSTANTS:
            return _CONSTANTS[self.advance().capitalize()]
        if not _NAME.match(self.token):
            raise self.unexpected("a name")
        if self.declared is None:
            return _proposition(self.advance())
        near = difflib.get_close_matches(self.token[:100], [*self.declared, *_CONSTANTS], 1)
        hint = f"did you mean {near[0]}?" if near else "add it to the signature"
        raise self.error(f"{self.token[:100]} is not in the signature", hint)


def _proposition(name: str) -> str:
    return _RENAMED.get(name) or (name if _UNQUOTED.fullmatch(name) else f"'{name}'")
