import re
import shutil
from xml.etree import ElementTree

import pytest

from pdr_lp import InputError, PdrError, Theory
from pdr_lp.frontend import graph
from tests.benchmark import clinical
from tests.places import EXAMPLES
from tests.repl.test_scripts import pdr

needs_graphviz = pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz is not installed")


def lines_between(dot):
    labels = dict(re.findall(r'(\w+) \[label="(.*?)\\n', dot))
    found = re.findall(r"([dcv]\d+) -> ([dcv]\d+)(.*)", dot)
    return {(labels.get(tail), labels.get(head)): style for tail, head, style in found}


def test_an_exception_points_at_what_it_overrides():
    done = pdr("graph", EXAMPLES / "penguins.pl")
    assert list(lines_between(done.stdout)) == [("fly | penguin, [0, 0.05]", "fly | bird, [0.9, 0.95]")]
    assert re.search(r"rank 0.*legs \| bird.*rank 1.*fly \| penguin", done.stdout, re.DOTALL)


def test_a_declared_priority_has_an_arrow_where_it_settles_a_conflict():
    dot = graph.picture(Theory.parse("default(a, 0.5). default(b, 0.5). default(a | c, 0.1, [priority(2)]).")).dot
    assert list(lines_between(dot)) == [("a | c, 0.1, [priority(2)]", "a, 0.5")]
    assert "rank 1 (priority 2)" in dot


def test_a_query_gets_only_the_defaults_that_bear_on_it():
    drawn = graph.query_picture(Theory.parse(clinical.TEXT), "ill | stool_test", "elderly", None)
    assert drawn.size == 4
    assert list(lines_between(drawn.dot)) == [("ill | elderly, [0.04, 0.05]", "ill, [0.01, 0.015]")]
    assert drawn.dot.count("-> answer") == 3


def test_a_query_to_a_network_gets_only_the_variables_that_it_depends_on():
    theory = Theory.parse(
        r"cpt(a, 0.5). cpt(d, 0.5). cpt(b | a, 0.2). cpt(b | \+ a, 0.4). cpt(c | b, 0.1). cpt(c | \+ b, 1)."
    )
    assert list(lines_between(graph.query_picture(theory, "a", "b, d", None).dot)) == [("a", "b")]


def test_a_conflict_of_three_meets_at_one_point():
    theory = Theory.parse("strict(b | p). default(x | b). default(y | b). default((\\+ x ; \\+ y) | p).")
    assert sum("dashed" in style for style in lines_between(graph.picture(theory).dot).values()) == 3


def test_a_large_theory_is_cut_down_to_whole_neighbourhoods():
    rules = ["default(f(N) | b(N))", "default(\\+ f(N) | p(N))", "strict(b(N) | p(N))"]
    theory = Theory.parse("".join(f"{rule} :- between(1, 200, N).\n" for rule in rules))
    drawn = graph.picture(theory, most=10)
    assert (drawn.size, len(lines_between(drawn.dot))) == (10, 5)
    assert "10 of 400" in drawn.notes[0]
    assert not any("dashed" in style for style in lines_between(drawn.dot).values())
    assert list(lines_between(graph.picture(theory, focus=["p(7)"]).dot)) == [(r"\\+ f(7) | p(7)", "f(7) | b(7)")]
    with pytest.raises(InputError, match="no default mentions"):
        graph.picture(theory, focus=["q"])


def test_a_network_shows_its_arcs_and_posteriors():
    theory = Theory.load(EXAMPLES / "robot_arm.pl")
    assert set(lines_between(graph.picture(theory).dot)) == {("battery", "moves"), ("liftable", "moves")}
    assert r'"moves\n0.45\n"' in graph.picture(theory, "liftable").dot
    with pytest.raises(InputError, match="impossible"):
        graph.picture(theory, "moves, \\+ battery")


@needs_graphviz
@pytest.mark.parametrize("name", ['"]; x -> y [label="', "<b>&amp;</b>", "\\N\\", "größe"])
def test_a_name_stays_text(name, tmp_path):
    quoted = name.replace("\\", "\\\\")
    graph.write(graph.picture(Theory.parse(f"cpt('{quoted}', 0.5).")), str(tmp_path / "g.svg"))
    assert [each.text for each in ElementTree.parse(tmp_path / "g.svg").iterfind(".//{*}text")] == [name]


@needs_graphviz
def test_a_png_is_written(tmp_path):
    assert pdr("graph", EXAMPLES / "triage.pl", "-o", tmp_path / "g.PNG").returncode == 0
    assert (tmp_path / "g.PNG").read_bytes().startswith(b"\x89PNG")


def test_without_graphviz_only_dot_is_written(tmp_path, monkeypatch):
    drawn = graph.picture(Theory.parse("default(a)."))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(PdrError, match="install Graphviz"):
        graph.write(drawn, str(tmp_path / "g.svg"))
    with pytest.raises(InputError, match="format"):
        graph.write(drawn, str(tmp_path / "theory.pl"))
    graph.write(drawn, str(tmp_path / "g.dot"))
    assert [path.name for path in tmp_path.iterdir()] == ["g.dot"]
