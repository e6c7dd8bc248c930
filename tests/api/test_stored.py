"""Theory files and pickles of each released format still open whole. That release itself made `tests/stored/N/`."""

import json
import pickle
from fractions import Fraction

import pytest

from pdr_lp import GuessedEncoding, Theory
from tests.places import ROOT

FORMATS = sorted((ROOT / "tests" / "stored").iterdir())
STORED = [
    pytest.param(folder, record, id=f"{folder.name}/{record['file']}")
    for folder in FORMATS
    for record in map(json.loads, (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines())
]


@pytest.mark.parametrize(("folder", "expected"), STORED)
@pytest.mark.parametrize("pickled", [False, True], ids=["file", "pickle"])
def test_a_stored_theory_has_the_same_facts_and_answers(folder, expected, pickled):
    name = expected["file"]
    theory = pickle.loads((folder / f"{name}.pickle").read_bytes()) if pickled else Theory.load(folder / name)
    assert [[fact.text, fact.line] for fact in theory.facts] == expected["facts"]
    for query, given, under, result in expected["answers"]:
        answer = theory.ask(query, given, under)
        assert (answer.verdict or pytest.approx([float(answer.lower), float(answer.upper)])) == result


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_stored_results_can_still_be_read_and_shown(folder):
    results = pickle.loads((folder / "results.pickle").read_bytes())
    answer, explanation, levels, conflicts, queries, nodes = results
    assert (answer.upper, answer.as_dict()["exact"]) == (Fraction(1, 30), ["0", "1/30"])
    assert str(explanation).startswith("fly given penguin under ce: [0, 0.0333334]")
    assert explanation.as_dict()["why"]["overridden"][0]["fact"]["line"] == 6
    assert levels[1] == conflicts[0].defaults
    assert (queries[1].under, nodes[1].parents) == ("lex", ["sky"])
    assert "penguin" in repr(results)


def test_a_windows_1252_theory_keeps_its_names_where_another_code_page_is_as_likely(tmp_path):
    (tmp_path / "old.pl").write_bytes("default(mañana, 0.5).\n".encode("cp1252"))
    with pytest.warns(GuessedEncoding, match="cp1252"):
        assert Theory.load(tmp_path / "old.pl").propositions == ["mañana"]
