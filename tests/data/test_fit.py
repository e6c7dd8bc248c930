import pickle
import random
from itertools import product

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import InputError, Theory
from tests.data.tables import bounds, counted, csv_file, exact, fitted, is_rounded_outward

YOUNG, OLD = {"young": True}, {"young": False}
BOTH = "default(claim, fit). default(claim | young, fit)."


def texts(theory):
    return [fact.text.partition(", [")[0] for fact in theory.facts]


@pytest.mark.parametrize(("hits", "cases"), [(0, 7), (7, 7), (3, 10), (1, 20_000), (19_999, 20_000), (500, 1000)])
@pytest.mark.parametrize("confidence", [0.95, 0.5])
def test_a_probability_gets_its_exact_interval_rounded_outward(hits, cases, confidence):
    rows = pd.DataFrame({"young": [True] * cases + [False], "claim": [True] * hits + [False] * (cases - hits + 1)})
    theory, notes = fitted("default(claim | young, fit).", rows, confidence=confidence)
    found = bounds(theory, "claim", "young")
    assert is_rounded_outward(found, exact(hits, cases, confidence))
    assert (found[0] > 0, found[1] < 1, notes) == (hits > 0, hits < cases, "")


@pytest.mark.parametrize("rows", [[], counted("claim", (OLD, 3, 9))])
def test_no_cases_say_nothing(rows):
    theory, notes = fitted("default(claim | young, fit).", rows)
    assert bounds(theory, "claim", "young") == (0, 1)
    assert "no cases" in notes


def test_only_marked_bounds_change_unless_all_are_asked_for_and_strict_facts_never_do():
    text = "default(claim | young, fit). default(young, 0.9). strict(claim, [0, 1]). default(other, 0.3)."
    rows = counted("claim", (YOUNG, 5, 10), (OLD, 1, 30))
    assert [fact.text for fact in fitted(text, rows)[0].facts][1:] == [fact.text for fact in Theory.parse(text).facts][
        1:
    ]
    theory, notes = fitted(text, rows, all=True)
    assert is_rounded_outward(bounds(theory, "young"), exact(10, 40))
    assert [fact.text for fact in theory.facts][2:] == ["strict(claim, [0, 1])", "default(other, 0.3)"]
    assert "no column for other" in notes


def test_the_result_is_a_new_theory_that_pickles():
    theory = Theory.parse(BOTH)
    result = pickle.loads(pickle.dumps(fitted(theory, counted("claim", (YOUNG, 5, 10), (OLD, 1, 30)))[0]))
    assert is_rounded_outward(bounds(result, "claim", "young"), exact(5, 10))
    with pytest.raises(InputError, match="not been fitted"):
        theory.tight("claim")


def test_those_outside_an_exception_get_their_own_rate_and_a_harmless_general_rule_stays():
    theory, notes = fitted(BOTH, counted("claim", (YOUNG, 100, 200), (OLD, 40, 800)))
    for evidence, count in {"young": (100, 200), "\\+ young": (40, 800), "true": (140, 1000)}.items():
        assert is_rounded_outward(bounds(theory, "claim", evidence), exact(*count))
    assert "added default(claim | \\+ young" in notes
    assert "left out" not in notes


@pytest.mark.parametrize("under", ["ce", "w", "lex", "z"])
def test_a_general_rule_that_would_leave_a_sliver_is_left_out(under):
    theory, notes = fitted(BOTH, counted("claim", (YOUNG, 8, 40), (OLD, 80, 960)), under=under)
    assert is_rounded_outward(bounds(theory, "claim", "young", under), exact(8, 40))
    assert is_rounded_outward(bounds(theory, "claim", "\\+ young", under), exact(80, 960))
    assert "left out default(claim, " in notes


def test_an_exception_on_the_negated_head_counts_as_one():
    text = "default(claim, fit). default(\\+ claim | young, fit)."
    theory, _ = fitted(text, counted("claim", (YOUNG, 8, 40), (OLD, 80, 960)))
    assert is_rounded_outward(bounds(theory, "claim", "young"), exact(8, 40))


def test_bounds_written_by_hand_move_to_the_remainder_only_if_they_would_cut():
    rows = counted("claim", (YOUNG, 8, 40), (OLD, 80, 960))
    theory, notes = fitted("default(claim, [0.05, 0.1]). default(claim | young, fit).", rows)
    assert is_rounded_outward(bounds(theory, "claim", "young"), exact(8, 40))
    assert bounds(theory, "claim", "\\+ young") == (0.05, 0.1)
    assert "left out" in notes
    assert fitted("default(claim, [0.01, 0.02]). default(claim | young, fit).", rows)[1] == ""


def test_a_fitted_general_rule_does_not_cut_an_exception_that_was_written_by_hand():
    rows = counted("claim", (YOUNG, 8, 40), (OLD, 80, 960))
    theory, _ = fitted("default(claim, fit). default(claim | young, [0.1, 0.4]).", rows)
    assert bounds(theory, "claim", "young") == (0.1, 0.4)
    assert is_rounded_outward(bounds(theory, "claim", "\\+ young"), exact(80, 960))


def test_strict_facts_and_thresholds_make_one_class_an_exception_to_another():
    text = "strict(bird | penguin). default(fly | bird, fit). default(fly | penguin, fit)."
    rows = counted("fly", ({"bird": 1, "penguin": 1}, 0, 50), ({"bird": 1, "penguin": 0}, 90, 100))
    assert is_rounded_outward(bounds(fitted(text, rows)[0], "fly", "bird, \\+ penguin"), exact(90, 100))
    text = "variable(age, integer). default(ill | age >= 50, fit). default(ill | age > 69, fit)."
    theory, _ = fitted(text, counted("ill", ({"age": 69}, 10, 500), ({"age": "70+"}, 200, 500), ({"age": 49}, 0, 9)))
    assert "default(ill | (age >= 50, age =< 69)" in texts(theory)
    assert is_rounded_outward(bounds(theory, "ill", "age = 55"), exact(10, 500))


CELLS = {(1, 1): (70, 100), (1, 0): (50, 150), (0, 1): (40, 300), (0, 0): (20, 450)}
CROSSED = counted("claim", *(({"young": y, "urban": u}, *count) for (y, u), count in CELLS.items()))


@pytest.mark.parametrize("more", ["", "default(claim | (young, urban), fit)."])
def test_overlapping_classes_are_fitted_in_each_combination(more):
    theory, notes = fitted(f"{BOTH} default(claim | urban, fit). {more}", CROSSED)
    for (young, urban), count in CELLS.items():
        assert is_rounded_outward(bounds(theory, "claim", {"young": young, "urban": urban}), exact(*count))
    for evidence, count in {"young": (120, 250), "urban": (110, 400), "\\+ young": (60, 750)}.items():
        low, high = bounds(theory, "claim", evidence)
        assert low <= exact(*count)[0] < exact(*count)[1] <= high
    assert "young, urban overlap" in notes


def test_a_higher_priority_takes_its_rows_out_of_a_lower_class():
    theory, _ = fitted("default(claim | young, fit). default(claim | urban, fit, [priority(1)]).", CROSSED)
    assert is_rounded_outward(bounds(theory, "claim", "young, \\+ urban"), exact(50, 150))
    assert is_rounded_outward(bounds(theory, "claim", "young, urban"), exact(110, 400))


def test_classes_that_share_no_row_stay_as_written():
    rows = counted("claim", ({"young": 1, "retired": 0}, 30, 100), ({"young": 0, "retired": 1}, 25, 100))
    theory, notes = fitted("default(claim | young, fit). default(claim | retired, fit).", rows)
    assert (texts(theory), notes) == (["default(claim | young", "default(claim | retired"], "")


def test_too_many_combinations_are_left_as_written_with_a_note():
    rows = [{"claim": n % 3 == 0, **{f"f{bit}": n >> bit & 1 for bit in range(8)}} for n in range(256)]
    theory, notes = fitted("default(claim | F, fit) :- member(F, [f0, f1, f2, f3, f4, f5, f6, f7]).", rows)
    assert len(theory.facts) == 8
    assert "too many" in notes


def test_the_rate_of_another_value_does_not_cut_an_exception():
    text = "variable(grade, [a, b, c]). default(grade = b, fit). default(grade = a | young, fit)."
    shares = {(True, "a"): 50, (True, "b"): 10, (True, "c"): 40, (False, "b"): 540, (False, "c"): 360}
    rows = [{"young": young, "grade": grade} for (young, grade), count in shares.items() for _ in range(count)]
    assert is_rounded_outward(bounds(fitted(text, rows)[0], "grade = a", "young"), exact(50, 100))


def test_a_general_rate_that_its_classes_cannot_make_up_is_left_out():
    rows = counted("claim", (YOUNG, 20, 200), (OLD, 4, 200), ({"young": None}, 900, 1000))
    theory, notes = fitted(BOTH, rows)
    assert theory.consistent()
    assert "another rate" in notes


def test_a_clash_with_what_was_written_is_reported():
    _, notes = fitted(
        "strict(claim | young, [0, 0.1]). default(claim | young, fit).", counted("claim", (YOUNG, 90, 100))
    )
    assert "cannot be used as it is" in notes


def test_nothing_is_added_where_nothing_is_inherited():
    theory, notes = fitted(f"{BOTH} default(claim | urban, fit).", CROSSED, under="zero")
    assert (len(theory.facts), notes) == (3, "")


def test_each_fact_says_how_many_rows_it_lost():
    rows = csv_file("young,urban,claim,late\n" + "1,1,1,0\n" * 5 + ",1,1,0\n" * 2 + "1,1,NA,0\n" + "0,,,1\n" * 4)
    _, notes = fitted("default(claim | young, fit). default(late | urban, fit).", rows)
    assert [note.partition(" lost ")[2] for note in notes.splitlines()] == [f"{n} rows to empty cells" for n in (3, 4)]


def test_under_bayes_a_default_is_counted_where_it_is_not_replaced_in_rows_that_give_all_parents():
    rows = [*CROSSED, *counted("claim", ({"young": 0, "urban": None}, 50, 50))]
    theory, _ = fitted(f"{BOTH} default(claim | (young, urban), fit).", rows, under="bayes")
    assert len(theory.facts) == 3
    for evidence, count in {"\\+ young": (60, 750), "young, \\+ urban": (50, 150), "young, urban": (70, 100)}.items():
        assert bounds(theory, "claim", evidence, "bayes") == pytest.approx(exact(*count), abs=1e-4)
    assert "in 100 rows several defaults" in fitted(f"{BOTH} default(claim | urban, fit).", rows, under="bayes")[1]


def test_under_bayes_a_default_is_not_counted_where_it_would_cut_another():
    text = "variable(x, real). default(x >= 100, fit). default(x >= 10 | ill, fit)."
    shares = {(True, 5): 190, (True, 50): 10, (False, 5): 400, (False, 500): 400}
    rows = [{"ill": ill, "x": x} for (ill, x), count in shares.items() for _ in range(count)]
    theory, _ = fitted(text, rows, under="bayes")
    assert bounds(theory, "x >= 100", "\\+ ill", "bayes") == pytest.approx(exact(400, 800), abs=1e-4)


@pytest.mark.parametrize("table", [list, pd.DataFrame, pl.DataFrame])
def test_a_networks_rows_are_fitted_from_any_kind_of_table(table):
    text = """variable(sky, [sun, cloud, rain]). cpt(sky = sun, 0.5). cpt(sky = cloud, 0.3).
        cpt(wet | sky = rain, 0.5). cpt(wet | \\+ sky = rain, 0.5)."""
    rows = counted(
        "wet", ({"sky": "Rain"}, 18, 20), ({"sky": "sun"}, 1, 50), ({"sky": "cloud"}, 4, 30), ({"sky": None}, 3, 3)
    )
    theory, _ = fitted(text, table(rows), all=True)
    assert bounds(theory, "wet", "sky = sun") == pytest.approx(exact(5, 80), abs=1e-4)
    assert bounds(theory, "sky = cloud") == pytest.approx(exact(30, 100), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "rows", "options", "message"),
    [
        ("default(claim, 0.5).", CROSSED, {}, "no bounds are marked fit"),
        ("strict(claim).", CROSSED, {"all": True}, "no default, cpt row or odds ratio"),
        (BOTH, CROSSED, {"confidence": 95}, "between 0 and 1"),
        (BOTH, CROSSED, {"confidence": "high"}, "between 0 and 1"),
        (BOTH, "cases.csv", {}, "no table of cases"),
        (BOTH, [1], {}, "row 1 must be a mapping"),
        (BOTH, [{"age": 1}], {}, "no column names"),
        (BOTH, [{"claim": 1, "yuong": 1}], {}, "(?s)no column for young.*'yuong' for young"),
        (BOTH, [{"young": 1, "claim": cell} for cell in "12121"], {}, "row 2: the column 'claim' has 2 cells"),
        (BOTH, [{"young": 1, "claim": cell} for cell in "0" * 500 + "xx"], {}, "row 501"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(text, rows, options, message):
    with pytest.raises(InputError, match=message):
        Theory.parse(text).fit(rows, **options)


LITERALS = st.sampled_from(["a", "b", "c", "\\+ a", "\\+ b", "\\+ c"])
CLASSES = st.lists(st.lists(LITERALS, max_size=2, unique_by=lambda each: each[-1]), min_size=1, max_size=5)


@settings(max_examples=60)
@given(CLASSES, st.integers(0, 10**6), st.sampled_from([30, 3000]), st.booleans())
def test_whatever_the_classes_a_whole_case_gets_the_interval_of_the_rows_like_it(classes, seed, most, has_tiers):
    draws, worlds = random.Random(seed), [dict(zip("abc", each, strict=True)) for each in product([0, 1], repeat=3)]
    rules = [({*each}, draws.randrange(1 + has_tiers)) for each in classes]
    sizes = [draws.randint(1, most) for _ in worlds]
    counts = [(round(size * draws.random()), size) for size in sizes]
    text = " ".join(f"default(x | ({', '.join(['true', *sorted(each)])}), fit, [priority({p})])." for each, p in rules)
    theory, _ = fitted(text, counted("x", *((world, *count) for world, count in zip(worlds, counts, strict=True))))

    def standing(world):
        met = [(each, p) for each, p in rules if all(world[name[-1]] == (len(name) == 1) for name in each)]
        return [(each, p) for each, p in met if not any(q > p or (q == p and other > each) for other, q in met)]

    for world in filter(standing, worlds):
        alike = [count for other, count in zip(worlds, counts, strict=True) if standing(other) == standing(world)]
        assert is_rounded_outward(bounds(theory, "x", world), exact(*map(sum, zip(*alike, strict=True))))
