"""Writing a point network for other tools."""

import re
import warnings

import pytest

from pdr_lp import InputError, Theory
from pdr_lp.formats import WRITTEN

AWKWARD = r"""variable(age, integer). default(age < 40, 0.3). default(age < 60, 0.8).
variable('Größe (cm)', ['<5', 'a b', a_b, -1, 1, table, 'x&y\e']).
cpt('Größe (cm)' = S, 0.1) :- member(S, ['<5', 'a b', a_b, -1, 1, table]).
default(flies(tweety), 0.00001). odds_ratio(flies(tweety) | age >= 60, 3).
default(seen, 0.2). cause(seen | flies(tweety), 0.5). cause(seen | 'Größe (cm)' = table, 0.3).
"""


def marginals(theory):
    states = (state for node in theory.network for state in theory.states(node.name) or [node.name, f"\\+ {node.name}"])
    return [theory.tight(state).lower for state in states]


@pytest.fixture(params=WRITTEN)
def written(request, tmp_path):
    path = tmp_path / {"bif": "net.bif", "xmlbif": "net.bifxml"}[request.param]
    with pytest.warns(UserWarning, match="names had to change.*x&y"):
        path.write_text(Theory.parse(AWKWARD).export(request.param), "utf-8")
    return path


def test_a_network_of_rules_reads_back_with_the_same_marginals(written):
    assert marginals(Theory.load(written)) == pytest.approx(marginals(Theory.parse(AWKWARD)), rel=1e-12)


def test_bif_gets_distinct_identifiers_and_keeps_those_that_it_has():
    with pytest.warns(UserWarning, match="<5 is lt_5"):
        text = Theory.parse(AWKWARD).export("bif")
    assert "{ lt_5, a_b_2, a_b, minus_1, 1, s_table, x_y }" in text
    assert all(name.isidentifier() for name in re.findall(r"variable (\S+)", text))


def test_pyagrum_reads_the_same_marginals(written):
    with warnings.catch_warnings(action="ignore"):
        gum = pytest.importorskip("pyagrum")
    engine, theory = gum.LazyPropagation(network := gum.loadBN(str(written))), Theory.load(written)
    found = [p for node in theory.network for p in engine.posterior(network.idFromName(node.name)).tolist()]
    assert found == pytest.approx(marginals(theory), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("cpt(a, [0.1, 0.2]).", "bif", "a has intervals"),
        ("default(a, 0.1). odds_ratio(b | a, 2).", "xmlbif", "b has intervals"),
        ("cpt(a, 0.1).", "xdsl", "choose bif or xmlbif"),
    ],
)
def test_only_a_point_network_is_written_and_only_in_a_known_format(text, name, cause):
    with pytest.raises(InputError, match=cause):
        Theory.parse(text).export(name)
