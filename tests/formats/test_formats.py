"""What all formats share."""

import pytest

from pdr_lp import InputError, Theory


@pytest.mark.parametrize("name", ["asked.cl", "asked.clq"])
def test_a_file_of_queries_says_how_to_ask_them(name, tmp_path):
    (tmp_path / name).write_text("// about penguins\n(f|p),\n(!f|b)")
    with pytest.raises(InputError, match=f"only queries.*\n.*--queries .*{name}"):
        Theory.load(tmp_path / name)
