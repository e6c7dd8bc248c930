"""Files as people save them, and `.cl` belief bases."""

import gzip
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import InputError, LimitExceeded, Theory, _prolog
from pdr_lp.formats import cl, converted_text
from pdr_lp.text import MAX_CHARACTERS, open_text, read_text
from tests.places import CONDITIONALS

TEXT = "% Größe \u2013 5 €\nstrict(café | b).\n"
BASE = "signature\n  p, B, a-b, true\n\nconditionals\nbirds {\n  (B | p), // usual\n  (!a-b ; true, p |\n Top),\n}\n"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with space")

    def save(content, name="theory.pl"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder / name

    return save


@pytest.mark.filterwarnings("ignore::pdr_lp.GuessedEncoding")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encoding_and_line_ends_make_no_difference(encoding, line_end, saved):
    assert read_text(saved(TEXT.replace("\n", line_end).encode(encoding))) == TEXT


@settings(max_examples=300)
@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff")))
def test_valid_utf8_is_never_misread(saved, text):
    assert read_text(saved(text)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [65_535, 65_536, 300_000])
def test_an_accent_far_into_a_file_is_read(encoding, before, saved):
    text = "a" * before + "é\n"
    with open_text(saved(text.encode(encoding)), encoding="cp1252") as file:
        assert list(file) == [text]


def test_a_gzipped_file_is_read_by_its_inner_extension(saved):
    assert len(Theory.load(saved(gzip.compress(BASE.encode()), "BASE.CL.gz")).z_partition()[0]) == 2


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (gzip.compress(TEXT.encode(), mtime=0), "zipped.pl", "not a text file"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-9], "cut.pl.gz", "gzip"),
        (TEXT.encode(), "plain.pl.gz", "gzip"),
        (TEXT.encode() + b"\n" * 200_000 + b"\xe9\n", "mixed.pl", ":200003: .*0xE9"),
    ],
    ids=["binary", "cut short", "not gzipped", "two encodings"],
)
def test_a_file_that_is_not_text_is_named(content, name, cause, saved):
    with pytest.raises(InputError, match=cause) as caught:
        Theory.load(saved(content, name))
    assert caught.value.file.endswith(name)


@pytest.mark.parametrize("name", ["absent.pl", "."])
def test_a_path_that_is_no_file_is_refused(name, tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        Theory.load(tmp_path / name)


def test_the_size_limit_applies_after_unzipping(saved):
    with pytest.raises(LimitExceeded, match="characters"):
        Theory.load(saved(gzip.compress(b" " * (MAX_CHARACTERS + 1), 1), "big.pl.gz"))


def test_conditionals_become_defaults_on_their_own_lines(saved):
    [level] = Theory.load(saved(BASE, "base.cl")).z_partition()
    assert [(fact.text, fact.line) for fact in level] == [
        ("default('B' | p)", 6),
        ("default((\\+ 'a-b' ; (name(true), p)))", 7),
    ]


def test_converted_text_is_the_same_theory(saved):
    path = saved(BASE, "base.cl")
    theories = Theory.load(path), Theory.parse(converted_text(path))
    loaded, converted = ([fact.text for fact in theory.z_partition()[0]] for theory in theories)
    assert loaded == converted


def test_prolog_itself_can_read_converted_and_printed_facts(saved):
    words = _prolog.janus().query_once("findall(_Name, current_op(_, _, system:_Name), Names)")["Names"]
    names = [word for word in words if word.isidentifier()]
    conditionals = ", ".join(f"({name} | {name}, !{name})" for name in names)
    path = saved(f"signature {', '.join(names)} conditionals base {{ {conditionals} }}", "operators.cl")
    converted = [line for line in converted_text(path).splitlines() if not line.startswith("%")]
    for text in [*converted, *map(str, Theory.load(path).facts)]:
        assert _prolog.janus().query_once("term_string(default(_ | _), Text)", {"Text": text})["truth"]


@pytest.mark.parametrize(("signature", "antecedent"), [("a", "true"), ("a, top", "top")])
def test_top_in_small_letters_is_the_constant_unless_declared(signature, antecedent, saved):
    [query] = cl.queries(saved(f"signature {signature} conditionals base {{ (a|top) }}", "base.cl"))
    assert query.antecedent == antecedent


def test_a_query_file_needs_no_signature(saved):
    assert cl.queries(saved("(f|p),\n/* two */ (!f | b,\n P),", "q.clq")) == [
        ("(f|p)", "f", "p", 1),
        ("(!f | b, P)", "\\+ f", "(b, 'P')", 2),
    ]


def test_every_block_of_a_query_file_counts(saved):
    assert [query.line for query in cl.queries(saved(BASE + "more { (p|p) }", "q.cl"))] == [6, 7, 10]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (BASE + "more { (p|p) }", 10, "second belief base"),
        (BASE + "conditionals more { (p|p) }", 10, "second belief base"),
        (BASE + "(p|p)", 10, "end of the file"),
        (BASE.replace("(B | p)", "(b | p)"), 6, "b is not in the signature"),
        (BASE.replace("(B | p)", "(B)"), 6, "expected |"),
        (BASE.replace("// usual", "/* usual"), 6, "never closed"),
        (BASE.replace("}", ""), 8, "found nothing"),
        (BASE.replace("p, B", "p, Top"), 2, "cannot be a name"),
        ("", 1, "signature"),
    ],
)
def test_a_mistake_in_a_belief_base_has_its_line(text, line, cause, saved):
    with pytest.raises(InputError) as caught:
        Theory.load(saved(text, "base.cl"))
    assert cause in caught.value.cause
    assert caught.value.line == line


@settings(max_examples=300)
@given(
    st.integers(0, len(BASE)), st.integers(0, 4), st.text("(){}|,;!/*-p \n'", max_size=3).map(str.encode) | st.binary()
)
def test_a_damaged_belief_base_gives_a_theory_or_an_error_that_names_it(saved, start, length, piece):
    path = saved(BASE.encode()[:start] + piece + BASE.encode()[start + length :], "damaged.cl")
    named = str(path)
    try:
        Theory.load(path)
    except InputError as error:
        named = error.file
    assert named == str(path)


@pytest.mark.skipif(not CONDITIONALS.is_dir(), reason="InfOCF's belief bases are not beside the checkout")
def test_every_conditional_of_the_public_files_is_read():
    paths = sorted(CONDITIONALS.rglob("*.cl*"))
    assert paths
    for path in paths:
        bars = re.sub(r"//.*|/\*(?s:.*?)\*/", "", read_text(path)).count("|")
        assert len(cl.queries(path)) == bars, path
        if path.suffix == ".cl":
            assert converted_text(path).count("default(") == len(cl.queries(path))
            Theory.load(path)
