import pytest

from pdr_lp import Theory
from tests.places import EXAMPLES, pdr


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.pdr")), ids=lambda script: script.stem)
def test_a_script_prints_its_stored_transcript_from_any_folder(script, tmp_path):
    done = pdr("script", script, cwd=tmp_path)
    assert done.stdout == script.with_suffix(".out").read_text("utf-8")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_decision_program_meets_all_four_verdicts(tmp_path):
    done = pdr("prolog", EXAMPLES / "decisions.pl", cwd=tmp_path)
    assert (done.stdout, done.stderr) == ((EXAMPLES / "decisions.out").read_text(), "")
    assert all(action in done.stdout for action in ("see at once", "can wait", "ask a nurse", "check the record"))


def test_the_triage_theory_is_of_a_realistic_size():
    assert sum(fact.kind in ("strict", "default") for fact in Theory.load(EXAMPLES / "triage.pl").facts) >= 50


def test_a_script_finds_files_beside_it_and_beside_its_caller_and_goes_on_after_an_error(tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / "near.pl").write_text("default(a, 0.1).")
    (tmp_path / "far.pl").write_text("default(a, 0.2).")
    (tmp_path / "scripts" / "s.pdr").write_text(":load near.pl\na.\n:nonsense\n:load far.pl\na.\n:quit\nb.")
    done = pdr("script", "scripts/s.pdr", cwd=tmp_path)
    assert [line for line in done.stdout.splitlines() if " under ce" in line] == [
        "a under ce: [0.1, 0.1]",
        "a under ce: [0.2, 0.2]",
    ]
    assert (done.returncode, "line 3" in done.stderr) == (1, True)


def test_a_script_that_leaves_the_theory_inconsistent_fails(tmp_path):
    (tmp_path / "s.pdr").write_text("strict(a).\nstrict(\\+ a).\n")
    assert pdr("script", tmp_path / "s.pdr").returncode == 1
