% The modules below library(pdr). That their shortcuts keep every answer is tested in tests/semantics/test_definitions.py.

:- module(test_engine, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(plunit)).
:- use_module('../../prolog/pdr/base/formula').
:- use_module('../../prolog/pdr/api/loading').
:- use_module('../../prolog/pdr/theory/cache').
:- use_module('../../prolog/pdr/search/choice').
:- use_module('../../prolog/pdr/semantics/question').
:- use_module('../../prolog/pdr/theory/theory').
:- use_module('../../prolog/pdr/language/syntax').
:- use_module('../../prolog/pdr/language/rounding').
:- use_module('../../prolog/pdr/search/blame').
:- use_module('../../prolog/pdr/search/conflict').
:- use_module('../../prolog/pdr/search/parts').
:- use_module('../../prolog/pdr/search/slice').
:- use_module('../../prolog/pdr/search/problem').
:- use_module('../../prolog/pdr/semantics/minimal_models').
:- use_module('../../prolog/pdr/semantics/preference').
:- use_module('../../prolog/pdr/semantics/forced_priority').
:- use_module('../../prolog/pdr/semantics/tolerance').
:- use_module('../../prolog/pdr/semantics/z_partition').

animals(Theory) :-
    source_theory(terms([ strict(bird | penguin),                   % 1
                          default(legs | bird, [0.95, 1]),          % 2
                          default(fly | bird, [0.9, 0.95]),         % 3
                          default(fly | penguin, [0, 0.05]),        % 4
                          default(swim | fish, [0.9, 1]),           % 5
                          default(fly | metal, [0.9, 1])            % 6
                        ]), Theory).

question(Theory, Query, Given, Under, Posed) :-
    theory_declarations(Theory, Declarations),
    checked_conditional(Query, Declarations, Question),
    checked_belief(Given, Declarations, Belief),
    posed(Theory, Question, Belief, Under, Posed).

sliced(Theory, Query, Given, Slice) :-
    question(Theory, Query, Given, ce, Posed),
    _{evidence: Evidence, probe: Probe} :< Posed,
    new_assignment(Theory, 0, Assignment),
    slice(Assignment, Evidence, Probe, Slice).

subsets(Models, Defaults, Conditions, Subsets) :-
    chosen(Models, Conditions, true, Found),
    (   Found = subset(Kept, _)
    ->  Subsets = [Kept|More],
        keeps_other_than(Defaults, Kept, Condition),
        subsets(Models, Defaults, [Condition|Conditions], More)
    ;   Subsets = []
    ).

:- begin_tests(formula).

test(constants_vanish_from_a_junction, [And, Or] == [1, true]) :-
    junction(and, [true, 1], And),
    junction(or, [true, 1], Or).

test(negation_reaches_the_atoms, Sorted == [-1, 2]) :-
    negation(and-[1, -2], or-Parts),
    msort(Parts, Sorted).

test(a_constraint_takes_its_simplest_form, [Idle, Certain] == [true, certain(-1)]) :-
    constraint(1, 2, 0, 1, Idle),
    constraint(1, true, 0, 0, Certain).

test(values_simplify_a_constraint, [Applies, Vacuous] == [within(1, true, 1r2, 1), true]) :-
    simplified(within(1, 2, 1r2, 1), values(_, true), Applies),
    simplified(within(1, 2, 1r2, 1), values(_, false), Vacuous).

test(a_numbered_formula_is_named_again_without_change,
     [ forall(member(Query, [(fly ; \+ legs), iff(fly, legs), \+ at_most_one([fly, legs, swim]), true])),
       Again == Psi ]) :-
    animals(Theory),
    question(Theory, Query, true, ce, Posed),
    get_dict(probe, Posed, ask(Psi, _)),
    posed_formula(Posed, Psi, Checked),
    theory_formulas(Theory, [Checked], [Again], _).

:- end_tests(formula).

:- begin_tests(cache).

test(a_value_is_computed_once, [First, Second] == [1, 1]) :-
    animals(Theory),
    cached(Theory, key, First, First = 1),
    cached(Theory, key, Second, Second = 2).

test(an_interrupted_computation_leaves_nothing, Value == 2) :-
    animals(Theory),
    catch(cached(Theory, key, _, throw(stop)), stop, true),
    cached(Theory, key, Value, Value = 2).

test(a_module_sees_only_its_own_cache, fail) :-
    animals(Theory),
    ranking(Theory, ranked),
    cached(Theory, ranking, _).

:- end_tests(cache).

:- begin_tests(slice).

test(the_focus_holds_only_what_bears_on_the_query, Sorted == [3, 4]) :-
    animals(Theory),
    sliced(Theory, fly, penguin, slice(_, [Part], _, _)),
    part_defaults(Part, Ids),
    msort(Ids, Sorted).

test(defaults_about_fish_stay_inactive, fail) :-
    animals(Theory),
    sliced(Theory, fly, penguin, slice(_, Focus, Others, _)),
    ( member(Part, Focus) ; member(Part, Others) ),
    part_defaults(Part, Ids),
    memberchk(5, Ids).

test(a_conflict_away_from_the_query_stays_in_the_slice, Sorted == [3, 4]) :-
    animals(Theory),
    sliced(Theory, legs, penguin, slice(_, _, [Part], _)),
    part_conflict(Theory, minimal, any_default, Part, Core),
    msort(Core, Sorted).

test(blame_falls_on_the_facts_as_written, Ids == [1, 3, 4]) :-
    animals(Theory),
    question(Theory, fly, penguin, ce, Posed),
    get_dict(evidence, Posed, Evidence),
    blamed(Theory, [1, 2, 3, 4, 5, 6], Evidence, Ids).

:- end_tests(slice).

:- begin_tests(solver).

test(a_bound_is_exact, Bound == 1r3) :-
    animals(Theory),
    with_problem(Theory, []-[1-within(1, true, 2r3, 1), 2-within(2, true, 2r3, 1)], Problem,
                 bounds(Problem, [1, 2], and-[1, 2], true, Bound-_)).

test(a_conflict_below_float_precision_is_found, Sorted == [1, 2]) :-
    animals(Theory),
    Bound is 1r2 + 1 rdiv 10^30,
    with_problem(Theory, [9-certain(or-[-1, -2])]-[1-within(1, true, Bound, 1), 2-within(2, true, 1r2, 1)], Problem,
                 minimal_conflict(Problem, [1, 2], [], Core)),
    msort(Core, Sorted).

test(a_constraint_that_is_false_is_a_conflict_by_itself, Core == [2]) :-
    animals(Theory),
    with_problem(Theory, []-[1-true, 2-false], Problem, minimal_conflict(Problem, [1, 2], [], Core)).

:- end_tests(solver).

:- begin_tests(definitions).

test(tolerance_needs_the_rival_gone, Verdicts == [no, yes]) :-
    animals(Theory),
    findall(Verdict,
            ( member(Out, [[], [3]]), ( tolerates(Theory, outside(Out), 4) -> Verdict = yes ; Verdict = no ) ),
            Verdicts).

test(the_exception_has_a_level_of_its_own, Levels == [[2, 3, 5, 6], [4]]) :-
    animals(Theory),
    ranking(Theory, ranked),
    z_levels(Theory, Levels).

test(only_the_rival_is_always_below_it, Lows == [3]) :-
    animals(Theory),
    ranking(Theory, ranked),
    always_below(Theory, 4, Lows).

test(each_semantics_chooses_its_subsets,
     [ forall(member(Under-Expected, [z-[[4]], lex-[[2, 4]], w-[[2, 4]], ce-[[2, 3, 6], [2, 4]]])),
       Sorted == Expected ]) :-
    animals(Theory),
    question(Theory, (fly, legs), (penguin, metal), Under, Posed),
    with_minimal_models(Posed, sliced, Models,
                 ( Under == z -> chosen(Models, [], true, subset(Kept, _)), Subsets = [Kept]
                 ; subsets(Models, [2, 3, 4, 6], [], Subsets)
                 )),
    msort(Subsets, Sorted).

:- end_tests(definitions).

:- begin_tests(rounding).

test(exact_bounds_are_rounded_outward, Text == "[0.333333, 0.333334]") :-
    interval_text(1r3, 1r3, Text).

test(floats_are_rounded_to_the_nearest, Text == "0.333333") :-
    Third is 1.0 / 3,
    bound_text(upper, Third, Text).

:- end_tests(rounding).
