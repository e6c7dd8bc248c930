"""A network as variable/2 and cpt/2 facts."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction

from pdr_lp.bayes.formulas import literals
from pdr_lp.bayes.network import Network
from pdr_lp.escapes import escaped


def network_facts(network: Network) -> Iterator[tuple[int, str]]:
    """Each fact of a network that was read from another tool's file, with the line that it comes from."""
    atoms = [""]
    for variable in network.variables:
        name, states = _quoted(variable.name), [_quoted(state) for state in variable.states]
        yield variable.line or 1, f"variable({name}, [{', '.join(states)}])."
        atoms += [f"{name} = {state}" for state in states]
    for row in network.rows():
        parents = [atoms[atom] for atom in literals(row.condition)]
        condition = f" | ({', '.join(parents)})" if len(parents) > 1 else "".join(f" | {atom}" for atom in parents)
        yield row.line or 1, f"cpt({atoms[row.head]}{condition}, {_written(row.lower)})."


def _quoted(name: str) -> str:
    """Always in quotes, so that no name is read as a number, a variable or an operator."""
    return "'" + escaped(name.replace("\\", "\\\\").replace("'", "\\'")) + "'"


def _written(number: Fraction) -> str:
    decimal = Context(prec=250).divide(Decimal(number.numerator), Decimal(number.denominator))
    return f"{decimal:f}" if decimal == number else str(number)
