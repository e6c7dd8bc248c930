"""Which files a theory may include."""

import pytest

from pdr_lp import InputError, Theory
from tests.places import SWIPL, run


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "models" / "my parts").mkdir(parents=True)
    (tmp_path / "private.pl").write_text("default(secret).")
    (tmp_path / "models-old").mkdir()
    (tmp_path / "models-old" / "old.pl").write_text("default(secret).")
    (tmp_path / "models" / "link.pl").symlink_to(tmp_path / "private.pl")
    (tmp_path / "models" / "up").symlink_to(tmp_path)
    return tmp_path / "models"


def including(folder, name):
    (folder / "main.pl").write_text(f"\n:- include('{name}').")
    return folder / "main.pl"


def test_an_include_is_relative_to_its_file_and_read_once(folder):
    (folder / "main.pl").write_text(":- include('my parts/a').\n:- include('my parts/b.pl').\ndefault(c).")
    (folder / "my parts" / "a.pl").write_text(":- include('../my parts/b').\ndefault(a).")
    (folder / "my parts" / "b.pl").write_text("variable(v, [x, y]).\n\ndefault(v = x).")
    [level] = Theory.load(folder / "main.pl").z_partition()
    assert [(fact.file[-4:], fact.line) for fact in level] == [("b.pl", 3), ("a.pl", 2), ("n.pl", 3)]


@pytest.mark.parametrize(
    ("name", "cause"), [("a", "includes itself"), ("c", "no file"), ("'\\0\\'", "not a file name")]
)
def test_a_bad_include_is_refused_where_it_stands(name, cause, folder):
    (folder / "a.pl").write_text(":- include(b).")
    (folder / "b.pl").write_text(f"\n:- include({name}).")
    with pytest.raises(InputError, match=cause) as caught:
        Theory.load(folder / "a.pl")
    assert (caught.value.file, caught.value.line) == (str(folder / "b.pl"), 2)


@pytest.mark.parametrize("name", ["../private", "{}/private.pl", "link", "link.pl", "up/private", "../models-old/old"])
def test_a_file_outside_the_folder_is_included_only_below_a_named_root(name, folder):
    path = including(folder, name.format(folder.parent))
    with pytest.raises(InputError, match="lies outside") as caught:
        Theory.load(path)
    assert caught.value.line == 2
    assert "--root" in caught.value.hint
    assert Theory.load(path, root=folder.parent).propositions == ["secret"]


def test_the_refusal_does_not_tell_whether_the_file_exists(folder):
    with pytest.raises(InputError, match="lies outside"):
        Theory.load(including(folder, "../absent"))


def test_a_folder_that_is_reached_through_a_link_holds_its_own_files(folder):
    (folder / "part.pl").write_text("default(a).")
    including(folder, "part")
    assert Theory.load(folder / "up" / "models" / "main.pl").propositions == ["a"]


def test_a_text_includes_only_from_a_root(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    with pytest.raises(InputError, match="no folder"):
        Theory.parse(":- include(private).")
    with pytest.raises(InputError, match="no file"):
        Theory.parse(":- include(private).", root=folder)
    monkeypatch.chdir(folder)
    assert Theory.parse(":- include(private).", root="..").propositions == ["secret"]


def test_the_name_of_a_file_keeps_its_accents_as_written(folder):
    (folder / "cafe\u0301.pl").write_text("default(a).")
    assert Theory.load(including(folder, "cafe\u0301")).propositions == ["a"]


def test_a_program_names_the_root_in_an_option(folder):
    path = including(folder, "../private")
    goal = f"""use_module(library(pdr)),
        catch((load_theory('{path}', _), fail), error(pdr_input(_), _), true),
        load_theory('{path}', T, [root('{folder.parent}')]), tight(secret, true, [1, 1], [theory(T)])"""
    run(*SWIPL, "-g", goal, "-t", "halt", status=0)
