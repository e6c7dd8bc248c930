"""Reads ground facts, formulas and beliefs.

An atom is a str, a number a Fraction, a compound term a tuple (functor, *arguments) and a list ("[]", *items).
"""

import re
from collections import deque
from fractions import Fraction
from typing import NamedTuple

TOKEN = re.compile(r"%.*|\d+r\d+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|(?:\w+|'[^']*')\(?|\\\+|>=|=<|\S")
INFIX = {"|": 1105, ";": 1100, ",": 1000, **dict.fromkeys(["=", ">=", ">", "=<", "<"], 700), "/": 400}
CERTAIN = ("[]", Fraction(1), Fraction(1))


class Constraint(NamedTuple):
    consequent: object
    antecedent: object
    lower: Fraction
    upper: Fraction


def functor(term):
    return term[0] if isinstance(term, tuple) else None


def read_term(text):
    (term,) = read_facts(text.strip().removesuffix(".") + " .")
    return term


def read_facts(text):
    tokens = deque(token for token in TOKEN.findall(text) if not token.startswith("%"))
    facts = []
    while tokens:
        facts.append(_expression(tokens))
        _expect(tokens, ".")
    return facts


def read_constraint(text):
    """The constraint of one strict, default or prob term."""
    return constraint(*read_term(text)[1:])


def constraint(conditional, bounds=CERTAIN):
    consequent, antecedent = conditional[1:] if functor(conditional) == "|" else (conditional, "true")
    lower, upper = bounds[1:] if functor(bounds) == "[]" else (bounds, bounds)
    return Constraint(consequent, antecedent, lower, upper)


def _expect(tokens, wanted):
    if not tokens or tokens.popleft() != wanted:
        raise ValueError(f"expected {wanted} before: {' '.join(tokens)}")


def _expression(tokens, limit=1200, is_argument=False):
    left = _primary(tokens)
    while tokens and INFIX.get(tokens[0], 9999) <= limit and not (is_argument and tokens[0] == ","):
        operator = tokens.popleft()
        right = _expression(tokens, INFIX[operator], is_argument)
        left = left / right if operator == "/" else (operator, left, right)
    return left


def _arguments(tokens, closer):
    items = []
    while tokens[0] != closer:
        if items:
            _expect(tokens, ",")
        items.append(_expression(tokens, is_argument=True))
    tokens.popleft()
    return items


def _primary(tokens):
    token = tokens.popleft()
    if token == "(":
        term = _expression(tokens)
        _expect(tokens, ")")
        return term
    if token == "[":
        return ("[]", *_arguments(tokens, "]"))
    if token == "\\+":
        return ("\\+", _expression(tokens, 900))
    if token == "-":
        return -_primary(tokens)
    if token[0].isdigit():
        return Fraction(token.replace("r", "/"))
    if not (token[0].islower() or token[0] == "'"):
        raise ValueError(f"unexpected {token}")
    if token.endswith("("):
        return ("\\+" if token == "not(" else token[:-1].strip("'"), *_arguments(tokens, ")"))
    return token.strip("'")
