"""What all formats share."""

import pytest

from pdr_lp import InputError, Theory
from pdr_lp.formats import FORMATS, facts_text


@pytest.mark.parametrize("name", ["asked.cl", "asked.clq"])
def test_a_file_of_queries_says_how_to_ask_them(name, tmp_path):
    (tmp_path / name).write_text("// about penguins\n(f|p),\n(!f|b)")
    with pytest.raises(InputError, match=f"only queries.*\n.*--queries .*{name}"):
        Theory.load(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("net.dsc", b'belief network "n"\nnode a { type : discrete [ 2 ] = { "y", "n" }; }'),
        ("net.json", b'{"nodes": []}'),
        ("rows.csv", b"age,ill\n3,yes\n"),
        ("net.neta", bytes(range(256)) * 4),
        ("page.xml", b"<html></html>"),
        ("graph.net", b"*Vertices 3\n"),
    ],
)
def test_a_file_of_another_kind_gets_the_list_of_formats(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "main.pl").write_text(f":- include('{name}').")
    for path in (name, "main.pl"):
        with pytest.raises(InputError) as caught:
            Theory.load(tmp_path / path)
        assert caught.value.file.endswith(name)
        assert all(extension in caught.value.hint for each in FORMATS for extension in each.extensions)


@pytest.mark.parametrize("start", ["", "% rules\n/* more */ ", "trait(x).\n", "flag.\n", "a :- true.\n"])
def test_facts_are_read_from_a_file_of_any_other_name(start, tmp_path):
    (tmp_path / "rules.txt").write_text(f"{start}default(x, 0.5).")
    assert facts_text(tmp_path / "rules.txt") == f"{start}default(x, 0.5)."
