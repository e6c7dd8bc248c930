"""Theory text: what it may hold, and how each mistake is reported."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdr_lp import InputError, LimitExceeded, Theory

MISTAKES = [
    ("strict(-a).", "not a connective", "\\+ a"),
    ("strict(a -> b).", "not a connective", "implies"),
    ("strict(a /\\ b).", "not a connective", "(a, b)"),
    ("strict(or(a, b)).", "not a connective", "(a ; b)"),
    ("strict(neg(a)).", "not a connective", "\\+ a"),
    ("strict(a xor b).", "not a connective", "exactly_one"),
    ("strict(high-risk).", "not a connective", "quotes"),
    ("strict(not a).", "not an operator", "\\+ a"),
    ("strict(!a).", "not part of the language", "\\+ a"),
    ("strict(a ∧ b).", "not part of the language", "(a, b)"),
    ("strict(\\+(a, b)).", "takes 1 argument", "brackets"),
    ("strict(exactly_one(a, b)).", "takes 1 argument", "list"),
    ("strict(a | Bird).", "Bird is an unbound", "'Bird'"),
    ("strict(X | Y) :- member(X, [a]).", "Y is an unbound", "bind"),
    ("default(a | b, [90, 95]).", "between 0 and 1", "percentage"),
    ("default(a | b, [0.9, 0.1]).", "reversed", "[0.1, 0.9]"),
    ("default(a | b, 95%).", "comment", "0.95"),
    ("default(a | b, 0,95).", "list of options", "point"),
    ("default(a | b, [0,9, 0,95]).", "neither a probability", "point"),
    ("default(a | b, 1e999999).", "too large", "between 0 and 1"),
    ("default(a | b, 1/0).", "neither a probability", "1/3"),
    ("default(a | b, c, 0.9).", "list of options", "brackets"),
    ("default(a | b, c).", "neither a probability", "a | (b, c)"),
    ("default(a | b | c).", "cannot stand here", "one bar"),
    ("defualt(a | b).", "no rule calls it", "default?"),
    ("default(a || b).\nstrict(c).", "||", "one bar"),
    ("default(a | b, [.95, 1]).", "decimal point", "0.95"),
    ("(a | b)[1, 1].", "after the closing bracket", "inside"),
    ("default(a | b)\ndefault(c).", "full stop is missing", "full stop"),
    ("default(a).default(b).", "no space", "new line"),
    ("default((a, b).\ndefault(c).", "never closed", "brackets"),
    ("default('a).\ndefault(c).", "never closed", "apostrophe"),
    ("default(\u2018a\u2019).", "typographic", "plain quote"),
    ("default(\u201c).", "typographic", "plain quote"),
    ("default(\u00aba\u00bb).", "not a bracket or quote", "round brackets"),
    pytest.param(
        "default(" + "\u27e8" * 100_000 + "a" + "\u27e9" * 100_000 + ").", "not a bracket", "round", id="angles"
    ),
    ('default("a").', "string", "write a"),
    (":- include().", "not a proposition", "name"),
    ("default([](a)).", "not a proposition", "name"),
    ("default(f(g())).", "not a proposition", "name"),
    ("default(a, 1.0Inf).", "not a finite", "0.95"),
    ("default(a]).", "closes no bracket", "pair up"),
    ("Default(a).", "starts with a capital", "small letters"),
    ("default(a b).", "side by side", "comma"),
    ("default(at_most_one(a)).", "needs a list", "[a, b]"),
    (":- table 3.", "cannot be declared", "name/2"),
    (":- include(f(x)).", "not a file name", "birds.pl"),
    ("default(a) :- 3.", "not a goal", "member"),
    ("default(a) :- X is b, X > 0.", "b is not a number", "arguments"),
    ("default(3).", "not a proposition", "small letter"),
    ("variable(age, [5_10]).", "510", "'5_10'"),
    ("variable(n, [1, '1']).", "twice", "once"),
    ("variable(n, [a]). variable(n, [b]).", "declared twice", "keep one"),
    ("variable(weather, [sun]). strict(weather).", "needs a value", "weather = sun"),
    ("variable(weather, [sun]). strict(weather = sunn).", "not a value", "sun?"),
    ("variable(weather, [sun]). strict(wether = sun).", "not a declared variable", "weather?"),
    ("case(a, x). case(a, y).", "declared twice", "keep one"),
    ("case(a, case(b)). case(b, case(a)).", "through itself", "evidence"),
    ("case(tweety, a). query(a, case(tweetie)).", "no case", "tweety?"),
    ("query(a, (b ; prob(c, 0.5))).", "bare", "prob(b, 1)"),
    ("query(a, b, c).", "not a semantics", "lex"),
    ("strict(prob(a, 0.5)).", "cannot stand here", "evidence"),
    (":- initialization(halt).", "not allowed", "data"),
    ("user:strict(a).", "not a fact", "full stop"),
    ("end_of_file. strict(a).", "no rule calls it", "strict"),
    ("strict(X) :- membr(X, [a]).", "membr/2", "member?"),
    ("strict(a, P) :- P is 1 / 0.", "division by zero", "arguments"),
]


# A long text is read in another way.
PADDINGS = pytest.mark.parametrize("padding", ["", " " * 1000], ids=["short", "long"])


@PADDINGS
@pytest.mark.parametrize(("text", "cause", "hint"), MISTAKES)
def test_a_mistake_has_its_file_line_cause_and_hint(text, cause, hint, padding):
    with pytest.raises(InputError) as caught:
        Theory.parse(f"% A theory.{padding}\n\n{text}\n", "birds.pl")
    assert (caught.value.file, caught.value.line) == ("birds.pl", 3)
    assert cause in caught.value.cause
    assert hint in caught.value.hint


def defaults(theory):
    return [fact.text for level in theory.z_partition() for fact in level]


@pytest.mark.parametrize(
    ("rules", "made"),
    [
        ("default(X | b) :- member(X, [a, table]).", ["a | b", "'table' | b"]),
        ("default(a, P) :- P is 1 - 0.9. default(b, P) :- P is 1 / 3.", ["a, 0.1", "b, 1/3"]),
        ('default(A) :- between(1, 2, N), format(atom(A), "x~w", [N]).', ["x1", "x2"]),
        ("default(at_most_one(L)) :- maplist([N, A]>>atom_concat(y, N, A), [1, 2], L).", ["at_most_one([y1, y2])"]),
        ("p(a, 1). p(b, 2). default(at_most_one(L)) :- setof(X, N^p(X, N), L).", ["at_most_one([a, b])"]),
        ("kind(a). default(X) :- G =.. [kind, X], call(G).", ["a"]),
        ("shell(a). open(X) :- shell(X). default(X) :- open(X).", ["a"]),
        ("strict(a | b). default(c | X) :- strict(X | _).", ["c | a"]),
        (":- table r/1.\nr(X) :- r(Y), e(Y, X). r(a). e(a, b). e(b, a). default(X) :- r(X), X \\== a.", ["b"]),
    ],
)
@PADDINGS
def test_rules_generate_facts(rules, made, padding):
    assert defaults(Theory.parse(rules + padding)) == [f"default({fact})" for fact in made]


@pytest.mark.parametrize(
    "body",
    [
        "GOAL",
        "G = GOAL, G",
        "G = GOAL, findall(x, G, _)",
        "G = _^GOAL, bagof(x, G, _)",
        "G = GOAL, maplist([_]>>G, [a])",
        "G = GOAL, maplist(call, [G])",
        "G = GOAL, G =.. [Name, Path], call(Name, Path)",
        "system:GOAL",
        'format(atom(_), "~@", [GOAL])',
        "catch(GOAL, _, true)",
    ],
)
def test_rules_cannot_touch_files(body, tmp_path):
    folder = tmp_path / "made"
    goal = f"make_directory('{folder.as_posix()}')"
    with pytest.raises(InputError, match="a rule"):
        Theory.parse(f"strict(a) :- {body.replace('GOAL', goal)}.")
    assert not folder.exists()


LIMITS = {
    "brackets": ("strict(" + "(" * 100_000 + "a" + ")" * 100_000 + ").", "nested"),
    "brackets among quoted ones": ("strict(" + "f(')', 0'), " * 30_000 + "a" + ")" * 30_000 + ").", "nested"),
    "negations": ("strict(" + "\\+ " * 2000 + "a).", "nested"),
    "long fact": ("strict((" + "a, " * 400_000 + "a)).", "characters"),
    "exponent": ("strict(a, 1e-999999999).", "digits"),
    "doubling cases": (
        "case(0, prob(a, 0.5)). " + " ".join(f"case({n + 1}, (case({n}) ; case({n})))." for n in range(60)),
        "prob terms",
    ),
    "endless helper": ("strict(a) :- loop. loop :- loop.", "inferences"),
    "endless facts": ("strict(a) :- repeat.", "facts"),
    "huge number": ("strict(a) :- square(2). square(X) :- Y is X * X, square(Y).", "digits"),
    "huge list": ("strict(a) :- length(_, 1000000000).", "MB"),
    "huge name": ("strict(a) :- grow(x). grow(A) :- atom_concat(A, A, B), grow(B).", "characters"),
    "shared subterms": ("strict(F) :- t(60, F). t(0, a). t(N, (F, F)) :- N > 0, M is N - 1, t(M, F).", "parts"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_input_past_a_limit_is_refused(name):
    text, cause = LIMITS[name]
    with pytest.raises(LimitExceeded, match=cause) as caught:
        Theory.parse(text)
    assert caught.value.line == 1


@pytest.mark.parametrize(
    "rule",
    [
        "default(a) :- _ is 1 + CHANCE.",
        "default(a) :- X = CHANCE, 0 < X.",
        "default(a) :- sum_list([CHANCE], _).",
        "default(a) :- L = [1, CHANCE], maplist(sumlist, [L], _).",
        "default(a) :- max_list([1, CHANCE], _).",
        "default(a) :- min_list([1, CHANCE], _).",
        "default(a) :- limit(CHANCE, true).",
        "default(a) :- aggregate_all(sum(X), member(X, [CHANCE]), _).",
        "default(a) :- aggregate_all(max(X, w), member(X, [CHANCE]), _).",
        "default(a) :- aggregate_all(r(count, min(X)), member(X, [1, CHANCE]), _).",
        "default(a) :- aggregate(sum(X), Y^member(X-Y, [CHANCE-1]), _).",
        ":- table t(sum). t(1). t(CHANCE). default(a) :- t(_).",
    ],
)
@pytest.mark.parametrize("chance", ["random(100)", "realtime"])
def test_no_arithmetic_depends_on_chance_or_the_clock(rule, chance):
    assert defaults(Theory.parse(rule.replace("CHANCE", "2"))) == ["default(a)"]
    with pytest.raises(InputError, match="may not use the function"):
        Theory.parse(rule.replace("CHANCE", chance))


def test_the_name_of_a_refused_function_is_free_outside_arithmetic():
    rule = 'default(A) :- aggregate_all(bag(X), member(X, [realtime]), [B]), format(atom(A), "~w~d", [B, 1]).'
    assert defaults(Theory.parse(rule)) == ["default(realtime1)"]
    with pytest.raises(InputError, match="may not use the function"):
        Theory.parse(rule.replace("~w~d", "~d~d"))


ONE, TWO = "caf\u00e9", "cafe\u0301"


@pytest.mark.parametrize(
    ("facts", "evidence"),
    [
        (f"strict(shop | {ONE}). default(open | {TWO}, 0.9).", ONE),
        (f"strict(shop | {ONE}). default(open | {ONE}, 0.9).", TWO),
        (f"strict(shop | {ONE}({TWO})). default(open | {TWO}({ONE}), 0.9).", f"{TWO}({TWO})"),
        (f"variable(v, [{TWO}, x]). strict(shop | v = {ONE}). default(open | v = {TWO}, 0.9).", f"v = {ONE}"),
        (f"strict(shop | {ONE}). default(open | X, 0.9) :- atom_concat(cafe, '\\x301\\', X).", ONE),
        (f"k({TWO}). strict(shop | c). default(open | c, 0.9) :- k({ONE}). case({TWO}, c).", f"case({ONE})"),
    ],
)
def test_a_name_is_the_same_however_its_accent_is_written(facts, evidence):
    assert Theory.parse(f"default(open | shop, 0.1). {facts}").tight("open", evidence).lower == Fraction(9, 10)


def test_typographic_marks_are_free_inside_quotes_and_comments():
    theory = Theory.parse("% \u201cwhy\u201d\ndefault('\u00ab\u27e8it\u2019s').")
    assert theory.propositions == ["'\u00ab\u27e8it\u2019s'"]


@PADDINGS
@given(st.decimals(0, 1, places=25) | st.decimals(0, 1, places=9) | st.decimals(0, 1, places=13))
def test_a_decimal_is_exact(padding, decimal):
    assert Theory.parse(f"strict(a, {decimal:f}).{padding}").tight("a").lower == Fraction(decimal)


def connected(parts):
    lists = st.lists(parts, min_size=1, max_size=3)
    return st.one_of(
        st.builds("\\+ {}".format, parts),
        st.builds(
            str.format, st.sampled_from(["({}, {})", "({} ; {})", "implies({}, {})", "iff({}, {})"]), parts, parts
        ),
        st.builds(lambda name, items: f"{name}([{', '.join(items)}])", st.just("at_most_one"), lists),
    )


NAMES = ["a", "'B c'", "table", "mod", "(+)", "f(0.5, a-b)", "v = '1'", "v = x", "true", "false"]
formulas = st.recursive(st.sampled_from(NAMES), connected, max_leaves=4)
probs = st.builds("prob({} | {}, {})".format, formulas, formulas, st.sampled_from(["1", "[0, 1/3]", "0.25"]))
beliefs = st.recursive(probs | st.builds("({}, {})".format, formulas, probs), connected, max_leaves=3)


@given(formulas | beliefs, formulas | beliefs)
def test_a_printed_query_reads_back_the_same(query, evidence):
    def printed(query, evidence):
        [read] = Theory.parse(f"variable(v, [1, x]). query(({query}), ({evidence})).").queries
        return read.query, read.given

    once = printed(query, evidence)
    assert printed(*once) == once


SAMPLE = """:- table kind/1.
variable(w, [sun, 2]). case(t, (p, prob(w = sun | \\+ q, [1/3, 0.5]))).
kind(beak). kind('Leg'). % traits
default(T | b, [P, 1]) :- kind(T), P is 1 - 0.1.
strict(iff(a, exactly_one([b, c])) | p). query(a | b, case(t), lex).
"""
PIECES = [*"()[]{},;|.'\"`%\\/*=-_ \n\0019eXa", ":-", "||", "0'", "/*", "\\+", "prob", "case", "default", ">>", "é"]
edits = st.lists(st.tuples(st.integers(0, len(SAMPLE)), st.integers(0, 6), st.sampled_from(["", *PIECES])), max_size=3)


def mutated(changes):
    text = SAMPLE
    for start, length, piece in changes:
        text = text[:start] + piece + text[start + length :]
    return text


@settings(max_examples=400)
@given(edits.map(mutated) | st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_gives_a_theory_or_a_placed_error(text):
    outcomes = []
    for padding in ("", " " * 1000):
        try:
            outcomes.append(Theory.parse(padding + text.removeprefix("\ufeff")).facts)
        except (InputError, LimitExceeded) as error:
            outcomes.append(None)
            line = error.line
            assert 1 <= line <= len(text.splitlines()) + 1
    assert outcomes[0] == outcomes[1]
