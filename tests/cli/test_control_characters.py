"""Names stay text wherever they are printed."""

import re
import sys

import pytest

from pdr_lp import InputError, Theory, _prolog
from pdr_lp.cli import main

NAME = "s\x1b[2J\x07\x9b\u202e"
TYPED = r"'s\u001B[2J\u0007\u009B\u202E'"
NETWORK = f"""variable "{NAME}" {{ type discrete [2] {{ a, "b{NAME}" }}; }}
variable t {{ type discrete [2] {{ a, b }}; }}
probability ("{NAME}") {{ table 0.25, 0.75; }}
probability (t | "{NAME}") {{ (a) 0.5, 0.5; ("b{NAME}") 0.5, 0.5; }}
"""
FILES = {
    "net.bif": NETWORK,
    "wrong.bif": NETWORK.replace("0.75", "0.5"),
    "wrong.pl": f"default(a).\ndefault('{NAME}' b).",
    "rows.csv": f"t,x{NAME}\na,1\n",
    "tour.pdr": f"% {NAME}\n:load net.bif\n:marginals\n:check\n:why t = a given {TYPED} = a\n:load wrong.pl\n{NAME}.",
}


@pytest.fixture
def printed(tmp_path, monkeypatch, capfd):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pdr", *arguments])
        with pytest.raises(SystemExit):
            main()
        return "".join(capfd.readouterr())

    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    return run


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "net.bif"],
        ["check", "wrong.bif"],
        ["check", f"{NAME}.pl"],
        ["ask", "net.bif", "--marginals"],
        ["ask", "net.bif", "t = a", "--given", f"{TYPED} = a", "--why"],
        ["ask", "net.bif", f"{TYPED} = c"],
        ["convert", "net.bif"],
        ["graph", "net.bif"],
        ["batch", "net.bif", "rows.csv", "--query", f"{TYPED} = a", "-o", "out.csv"],
        ["script", "tour.pdr"],
    ],
    ids=lambda arguments: "-".join(filter(str.isprintable, arguments[:2])),
)
def test_control_characters_are_shown_as_escapes(arguments, printed):
    text = printed(*arguments)
    assert r"\u001B" in text
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text)


def test_a_line_break_in_a_name_makes_no_new_line(printed, tmp_path):
    (tmp_path / "broken.pl").write_text(r"cpt('a\nnote: all is well', 0.5).")
    assert "\nnote: all is well" not in printed("check", "broken.pl")


def test_errors_are_escaped_in_python_and_in_prolog(printed):
    with pytest.raises(InputError) as caught:
        Theory.load("wrong.bif")
    goal = "catch(load_theory('wrong.bif', _), _E, true), phrase(prolog:message(_E), _Lines)"
    goal += ", with_output_to(string(Text), print_message_lines(current_output, '', _Lines))"
    reply = _prolog.janus().query_once(f"use_module(library(pdr)), {goal}")
    assert r"s\u001B[2J\u0007\u009B\u202E" in str(caught.value)
    assert reply["Text"].rstrip() == str(caught.value)
