""":batch, for a look at a table while the theory is edited."""

import pytest
from pdr_lp.repl.display import Display
from pdr_lp.repl.executor import Executor
from pdr_lp.repl.session import Session


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my cases.csv").write_text("Id,Age,note\nAnn,64,\nBo,30-70,\nCy,x,\n")
    (tmp_path / "long.csv").write_text("age\n" + "64\n" * 60)

    def run(text):
        theory = "variable(age, integer). default(ill, 0). default(ill | age >= 50, 0.2).\n"
        status = Executor(Session(Display(transcript=True))).run_stream([theory + text])
        return status, capfd.readouterr().out.splitlines()[3:]

    return run


def test_each_row_gets_the_answer_of_the_theory_as_typed(run):
    status, lines = run(":batch 'my cases.csv' ill under lex.")
    assert lines[:3] == [
        "line  Id   ill_lower  ill_upper  note",
        "2     Ann  0.2        0.2",
        "3     Bo   0          0.2        a range crosses a threshold",
    ]
    assert (status, lines[-1]) == (0, "3 rows under lex: 1 answered, 1 answered with a note, 1 bad")


def test_a_claim_gets_verdicts_for_the_first_rows(run):
    _, lines = run(":batch long.csv prob(ill, [0.1, 1])")
    assert [line.split()[-1] for line in lines[1:51]] == ["yes"] * 50
    assert "the first 50 rows" in lines[51]


@pytest.mark.parametrize(
    ("line", "said"),
    [("long.csv", "which query"), ("none.csv ill", "cannot read"), ("long.csv ill under all", "one semantics")],
)
def test_a_mistake_is_named(run, line, said):
    status, lines = run(f":batch {line}")
    assert (status, said in lines[0]) == (1, True)
