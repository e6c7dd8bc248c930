"""The files of GeNIe, Hugin, Netica and UAI, and XMLBIF.

Each sample is one network, laid out as its format's documents say. Its parents differ in size and its rows all differ,
so a table that was read in another order would show.
"""

import gzip
import re
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import InputError, LimitExceeded, Theory
from pdr_lp.bayes import marginals
from pdr_lp.formats import FORMATS, converted_text, read_network
from pdr_lp.formats.facts import network_facts
from pdr_lp.formats.source import Source

SAMPLES = {path.suffix: path.read_text() for path in sorted(Path(__file__).with_name("files").glob("lawn.*"))}
WET = [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]]


def read(suffix, text):
    [kind] = [each for each in FORMATS if suffix in each.extensions]
    return kind.imported().read(Source(text, f"net{suffix}"))


def changed(suffix, old, new):
    assert old in SAMPLES[suffix]
    return read(suffix, SAMPLES[suffix].replace(old, new))


@pytest.mark.parametrize("suffix", SAMPLES)
def test_every_format_gives_the_same_tables(suffix):
    network = read(suffix, SAMPLES[suffix])
    assert [table.parents for table in network.tables] == [(), (), (0, 1)]
    np.testing.assert_allclose(network.values[2][..., 0], WET)
    if suffix != ".uai":
        assert network.variables[1][:2] == ("sky", ["clear", "cloudy", "stormy"])


@pytest.mark.parametrize("suffix", SAMPLES)
def test_loading_including_and_converting_agree(suffix, tmp_path):
    path = tmp_path / f"NET{suffix.upper()}.gz"
    path.write_bytes(gzip.compress(SAMPLES[suffix].replace("\n", "\r\n").encode("utf-8-sig")))
    (tmp_path / "main.pl").write_text(f":- include('{path.name}').")
    query = "x2 = 0" if suffix == ".uai" else "wet = yes"
    for theory in (Theory.load(path), Theory.load(tmp_path / "main.pl"), Theory.parse(converted_text(path))):
        assert theory.tight(query).lower == pytest.approx(0.25 * 0.17 + 0.75 * 0.47)


@pytest.mark.parametrize("suffix", SAMPLES)
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.4", "0.45", "add up to 1.05"),
        ("0.4", "-0.4", "negative"),
        ("0.4", "nan", "expected a probability"),
        ("0.75", "", "needs 2 probabilities|size of a table"),
    ],
)
def test_all_formats_pass_through_the_same_checks(suffix, old, new, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(suffix, SAMPLES[suffix].replace(old, new, 1))
    assert caught.value.file == f"net{suffix}"
    assert caught.value.line > 1


@pytest.mark.parametrize(
    ("suffix", "old", "new", "cause"),
    [
        (".xml", 'TYPE="nature"><NAME>hose', 'TYPE="decision"><NAME>hose', "hose is a decision node"),
        (".xml", 'TYPE="nature"><NAME>wet', 'TYPE="utility"><NAME>wet', "wet is a utility node"),
        (".xml", "</NETWORK>", "</NETWORK><NETWORK/>", "2 networks"),
        (".xml", "<GIVEN>sky", "<GIVEN>skye", "skye is not declared"),
        (".xdsl", "<nodes>", '<nodes><decision id="go"/>', "go is a decision node"),
        (".xdsl", "<nodes>", '<nodes><mau id="gain"/>', "gain is a utility node"),
        (".xdsl", "<nodes>", '<nodes><equation id="mm"/>', "mm is an equation node"),
        (".xdsl", 'id="wet"', 'id="wet" dynamic="plate"', "wet is a temporal node"),
        (".xdsl", "GeNIe 4.1", "aGrUM 99.0.0", "not known in which order"),
        (".net", "node hose", "decision hose", "hose is a decision node"),
        (".net", "node hose", "utility hose", "hose is a utility node"),
        (".net", "node hose", "continuous node hose", "hose is a continuous node"),
        (".net", "data = (0.25 0.75)", "model_data = (Distribution(1, 3))", "hose has an equation, but no table"),
        (".net", "potential (hose)", "potential (hose sky)", "names one variable"),
        (".net", "data = (0.25 0.75);", "data = (0.25 0.75); data = (0.5 0.5);", "data is given twice"),
        (".net", '"stormy"', '"stormy', "quote that is not closed|expected"),
        (".dne", "node hose {\n\tkind = NATURE", "node hose {\n\tkind = DECISION", "hose is a decision node"),
        (".dne", "states = (on, off)", "discrete = FALSE", "hose is a continuous node"),
        (".dne", "probs = (0.25, 0.75)", 'equation = "p(hose) = 0.5"', "hose has an equation, but no table"),
        (".dne", "probs = (0.25, 0.75)", "probs = (@undef, @undef)", "undefined or impossible"),
        (".dne", "parents = (hose, sky)", "parents = (hose, sky); delays = ((0), (1))", "time delay"),
        (".dne", "probs = (0.25, 0.75);", "", "hose has no probabilities"),
        (".uai", "BAYES", "MARKOV", "Markov network"),
        (".uai", "3 0 1 2", "3 0 1 3", "a variable from 0 to 2"),
        (".uai", "0.6 0.4", "0.6 0.4 1", "expected the end of the file"),
    ],
)
def test_what_a_network_cannot_hold_is_refused_by_name(suffix, old, new, cause):
    with pytest.raises(InputError, match=cause) as caught:
        changed(suffix, old, new)
    assert caught.value.line


def genie_node(node):
    return changed(".xdsl", "</nodes>", f"{node}</nodes>").values[3]


def test_a_deterministic_node_takes_its_resulting_states():
    table = genie_node("""<deterministic id="d"><state id="a"/><state id="b"/><state id="c"/>
        <parents>hose sky</parents><resultingstates>a b c c c a</resultingstates></deterministic>""")
    assert table.argmax(-1).tolist() == [[0, 1, 2], [2, 2, 0]]


def test_a_noisy_max_node_takes_the_strongest_of_its_causes():
    hose, sky, leak = [[0.5, 0.3, 0.2], [0, 0, 1]], [[0, 0, 1], [0.1, 0.2, 0.7], [0.6, 0.3, 0.1]], [0.01, 0.09, 0.9]
    numbers = " ".join(str(p) for row in [*hose, sky[2], sky[1], sky[0], leak] for p in row)
    table = genie_node(f"""<noisymax id="n"><state id="flood"/><state id="damp"/><state id="dry"/>
        <parents>hose sky</parents><strengths>0 1 2 1 0</strengths><parameters>{numbers}</parameters></noisymax>""")
    expected = np.zeros((2, 3, 3))
    for h, s, *effects in product(range(2), *[range(3)] * 4):
        expected[h, s, min(effects)] += hose[h][effects[0]] * sky[s][effects[1]] * leak[effects[2]]
    np.testing.assert_allclose(table, expected)


@pytest.mark.parametrize(
    ("fields", "states", "taken"),
    [
        ("states = (a, b); functable = (b, a, b)", ["a", "b"], [1, 0, 1]),
        ("numstates = 2; functable = (#1, #0, #0)", ["0", "1"], [1, 0, 0]),
        ("levels = (5, 1); functable = (1, 5, 1)", ["5", "1"], [1, 0, 1]),
        ('statetitles = ("a, b", "caf\\C3\\A9"); probs = ((#1), (1, 0), (#1))', ["a, b", "café"], [1, 0, 1]),
        (
            "discrete = FALSE; levels = (-INFINITY, 0, 10, INFINITY); functable = (10, -3, 0)",
            ["< 0", "0 to 10", ">= 10"],
            [2, 0, 1],
        ),
        ("discrete = FALSE; levels = (9, 5, 0); functable = (1, 9, 5)", ["5 to 9", "0 to 5"], [1, 0, 0]),
    ],
)
def test_a_function_table_names_states_as_netica_does(fields, states, taken):
    network = changed(".dne", "node wet", f"node f {{ chance = DETERMIN; parents = (sky); {fields}; }}; node wet")
    assert network.variables[2].states == states
    assert network.values[2].argmax(-1).tolist() == taken


def test_netica_nodes_inherit_and_constants_are_left_out():
    network = read(
        ".dne",
        """bnet b { define node Coin { states = (h, t); probs = (0.5, 0.5); }; node TITLE1 { kind = CONSTANT; };
        node fair (Coin) { }; node bent (Coin) { probs = (0.9, 0.1); }; };""",
    )
    assert [table.tolist() for table in network.values] == [[0.5, 0.5], [0.9, 0.1]]


@pytest.mark.parametrize(
    ("fields", "states"),
    [
        ('states = ("" ""); subtype = interval; state_values = (0 1.5 infinity)', ["0 to 1.5", "1.5 to infinity"]),
        ('states = ("" ""); subtype = number; state_values = (2 4)', ["2", "4"]),
        ('states = ("" ""); subtype = boolean', ["false", "true"]),
        ('states = ("< 5%" "a \\"b\\"; {c}")', ["< 5%", 'a "b"; {c}']),
    ],
)
def test_hugin_states_have_labels_or_values(fields, states):
    assert changed(".net", 'states = ("on" "off")', fields).variables[0].states == states


def test_a_hugin_class_is_a_network_unless_it_has_instances():
    body = SAMPLES[".net"].partition("}")[2]
    assert len(read(".net", f"class Lawn {{ inputs = (); {body} }}").variables) == 3
    with pytest.raises(InputError, match="pump is a class instance"):
        read(".net", f"class Lawn {{ instance pump : Pump (x = hose); {body} }}")


def test_the_files_of_agrum_are_read_in_the_order_that_it_writes():
    table = "0.1 0.9 0.4 0.6 0.2 0.8 0.5 0.5 0.3 0.7 0.6 0.4"
    uai = f"BAYES 3 2 3 2 3\n1 0   # hose\n1 1   # sky\n3 0 1 2   # wet\n2 0.25 0.75 3 0.5 0.3 0.2 12 {table}"
    xdsl = re.sub(r"0\.1 0\.9[^<]*", table, SAMPLES[".xdsl"]).replace("GeNIe 4.1", "aGrUM 3.3.1")
    for network in (read(".uai", uai), read(".xdsl", xdsl)):
        assert (network.variables[2].name, network.tables[2].parents) == ("wet", (1, 0))
        np.testing.assert_allclose(network.values[2][..., 0].T, WET)


@pytest.mark.parametrize(("suffix", "content"), [(".bif", ".xml"), (".xml", ".xdsl")])
def test_xml_is_known_by_its_content(suffix, content):
    assert len(read(suffix, "\n" + SAMPLES[content]).variables) == 3


def test_xml_is_read_in_the_encoding_that_it_declares(tmp_path, recwarn):
    text = SAMPLES[".xdsl"].replace("UTF-8", "windows-1250").replace("hose", "wąż")
    (tmp_path / "net.xdsl").write_bytes(text.encode("cp1250"))
    assert read_network(tmp_path / "net.xdsl").variables[0].name == "wąż"
    assert not recwarn


@pytest.mark.parametrize(
    "declaration",
    [
        '<!DOCTYPE BIF [<!ENTITY a "ha"><!ENTITY name "&a;&a;">]>',
        '<!DOCTYPE BIF [<!ENTITY name SYSTEM "name.txt">]>',
        '<!DOCTYPE BIF SYSTEM "names.dtd">',
    ],
)
def test_no_entity_is_expanded_and_no_file_fetched(declaration, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("name.txt").write_text("hose")
    Path("names.dtd").write_text('<!ENTITY name "hose">')
    with pytest.raises(InputError, match=r"entity .* is not expanded"):
        read(".xml", SAMPLES[".xml"].replace("<BIF", f"{declaration}<BIF").replace("hose", "&name;"))


@pytest.mark.parametrize(
    ("suffix", "text", "limit"),
    [
        (".xml", "<BIF>" * 100_000, "nesting"),
        (".net", "net {" * 100_000, "nesting"),
        (".dne", "bnet b {" * 100_000, "nesting"),
        (".uai", "BAYES 1 999999999 0", "states"),
        (".dne", "bnet b { node a { numstates = 999999999; }; };", "states"),
        (".uai", f"BAYES 26 {'2 ' * 26} 1 26 {' '.join(map(str, range(26)))}", "25 parents"),
    ],
    ids=lambda value: value[:12],
)
def test_a_small_file_cannot_stand_for_a_huge_network(suffix, text, limit):
    with pytest.raises(LimitExceeded, match=limit):
        read(suffix, text)


@pytest.mark.parametrize("suffix", SAMPLES)
@settings(max_examples=150)
@given(data=st.data())
def test_mutated_text_is_a_sound_network_or_an_error(suffix, data):
    pieces = re.findall(r"[\w.]+|\s+|.", SAMPLES[suffix])
    edit = st.tuples(st.integers(0, len(pieces)), st.integers(0, 4), st.sampled_from(pieces) | st.text(max_size=3))
    for start, length, piece in data.draw(st.lists(edit, max_size=3)):
        pieces[start : start + length] = [piece]
    with suppress(InputError):
        network = read(suffix, "".join(pieces))
        assert sum(lower for lower, _ in marginals(network)) == pytest.approx(len(network.variables))
        assert sum(fact.startswith("cpt(") for _, fact in network_facts(network)) == sum(map(np.size, network.values))


def test_every_network_format_has_a_sample():
    sampled = [each for each in FORMATS if set(each.extensions) & {*SAMPLES, ".bif"}]
    assert sampled == [each for each in FORMATS if each.is_network]
