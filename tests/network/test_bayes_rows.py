"""Networks from cpt rows: what is accepted, what is refused, and the constraints they stand for."""

from fractions import Fraction as F  # noqa: N817

import pytest

from pdr_lp.bayes import Row, Variable, constraints, from_rows, posterior
from pdr_lp.errors import InputError, LimitExceeded

VARIABLES = [Variable("a"), Variable("b"), Variable("weather", ["sun", "rain", "snow"])]
A, B, SUN, RAIN, SNOW = 1, 3, 5, 6, 7
COINS = [(A, "true", "0.5"), (B, "true", "0.5")]


def build(*rows):
    rows = [Row(head, case, F(p[0]), F(p[-1]), "net.pl", line) for line, (head, case, *p) in enumerate(rows, 1)]
    return from_rows(VARIABLES, rows)


def test_conditions_are_any_formulas_and_heads_may_be_negated():
    wet = ("or", [RAIN, SNOW])
    network = build(
        (A, "true", "0.5"),
        (SUN, "true", "0.6"),
        (SNOW, "true", "0.1"),
        (B, ("and", [A, -SUN]), "0.9"),
        (-B, ("and", [-A, wet]), "0.8"),
        (B, SUN, 0),
    )
    assert posterior(network, B) == pytest.approx((0.22, 0.22))


def test_the_value_left_out_takes_the_exact_rest():
    assert posterior(build(*COINS, (SUN, "true", "0.7"), (RAIN, "true", "0.3")), A, SNOW) == "impossible_evidence"
    network = build(*COINS, (SUN, "true", "0.7"), (RAIN, "true", "0.29999999999999999999"))
    assert posterior(network, SNOW)[0] == pytest.approx(1e-20, rel=1e-9, abs=0)


def test_rows_that_miss_one_by_rounding_are_normalised_in_tables_and_constraints():
    network = build(*COINS, *[(state, "true", "0.33") for state in (SUN, RAIN, SNOW)])
    assert posterior(network, SUN) == pytest.approx((1 / 3, 1 / 3))
    assert constraints(network)[2:] == [(s, "true", F(1, 3), F(1, 3), "net.pl", s - 2) for s in (SUN, RAIN, SNOW)]


@pytest.mark.parametrize(
    ("numbers", "loads"),
    [
        ("0.333 0.333 0.333", True),
        ("0.0333 0.967 0", True),
        ("0.033 0.97 0", True),
        ("0.1 0.2 0.6999999", True),
        ("0.001 0.99 0", False),
        ("0.0001 0.999 0", False),
        ("0.000001 0.99999 0", False),
        ("0.333 0.333 0.33", False),
        ("0.3 0.3 0.3", False),
        ("0.002 0.999 0.001", False),
    ],
)
def test_only_a_total_that_rounding_explains_is_normalised(numbers, loads):
    rows = [(state, "true", number) for state, number in enumerate(numbers.split(), SUN)]
    if loads:
        assert posterior(build(*COINS, *rows), SUN)[0] == pytest.approx(F(rows[0][2]) / sum(F(row[2]) for row in rows))
    else:
        with pytest.raises(InputError, match=r"net\.pl:5: .* add up to"):
            build(*COINS, *rows)


def test_constraints_keep_conditions_and_intervals_as_written():
    rows = [(SUN, "true", "0.6"), (RAIN, "true", "0.2", "0.5"), (A, -SUN, "0.1"), (A, SUN, "0.2"), (B, "true", 1)]
    assert [row[:4] for row in constraints(build(*rows))] == [(h, c, F(p[0]), F(p[-1])) for h, c, *p in rows]


def test_each_case_under_one_interval_row_varies_on_its_own():
    network = build((SUN, "true", "0.5"), (RAIN, "true", "0.25"), (A, SUN, 0), (A, -SUN, "0.1", "0.3"), COINS[1])
    assert posterior(network, RAIN, A) == pytest.approx((0.25, 0.75))


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        ([(B, "true", "-0.1")], 1, "from 0 to 1"),
        ([(B, "true", "0.6", "0.5")], 1, "lower bound first"),
        ([(B, "true", "1e-400")], 1, "at least 1.0e-300"),
        ([(B, A, "0.1")], 1, r"no row for b given \\\+ a"),
        ([(B, A, "0.1"), (B, -A, "0.1"), (B, SUN, "0.2")], 3, "overlaps the row at line 2.*weather = sun"),
        ([(B, "true", "0.1"), (B, "true", "0.1")], 2, "overlaps the row at line 1"),
        ([(B, ("and", [A, -A]), "0.1")], 1, "never hold"),
        ([(B, "true", "0.5"), (-B, "true", "0.4")], 2, "add up to 0.9,"),
        ([(SUN, "true", "0.7", "0.8"), (RAIN, "true", "0.5")], 2, "add up to 1.2,"),
        ([(SUN, "true", "0.7")], 1, "lacks rain, snow"),
        ([(-SUN, "true", "0.7")], 1, "one value of weather"),
        ([(A, "true", 1), (B, SUN, 1), (B, -SUN, 0)], 2, "weather has no probabilities"),
        ([(B, A, 1), (B, ("and", [-A, B]), 1)], 2, "b depends on itself"),
        ([(SUN, "true", 1), (RAIN, "true", 0), (A, B, 1), (A, -B, 0), (B, A, 1), (B, -A, 0)], 5, "a -> b -> a"),
    ],
)
def test_bad_rows_are_errors_that_name_the_line(rows, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        build(*rows)
    assert (caught.value.file, caught.value.line) == ("net.pl", line)


def test_a_huge_table_is_refused_before_it_is_made():
    row = Row(1, ("or", list(range(3, 120, 2))), F(1), F(1), "net.pl", 7)
    with pytest.raises(LimitExceeded, match=r"net\.pl:7: the table of v0, with 59 parents"):
        from_rows([Variable(f"v{v}") for v in range(60)], [row])
