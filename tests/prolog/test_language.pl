:- module(test_language, []).
:- use_module(library(plunit)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(thread)).
:- use_module(library(yall)).
:- use_module('../../prolog/pdr/base/store').
:- use_module('../../prolog/pdr/language/facts').
:- use_module('../../prolog/pdr/language/mistakes').
:- use_module('../../prolog/pdr/language/printer').
:- use_module('../../prolog/pdr/language/pure').
:- use_module('../../prolog/pdr/language/reader').
:- use_module('../../prolog/pdr/language/spelling').
:- use_module('../../prolog/pdr/language/syntax').

bodies(Source, Bodies) :-
    new_store(Store),
    source_facts(Source, Store, Facts),
    maplist(arg(1), Facts, Bodies).

read_as(Text, Bodies) :-
    bodies(text(Text, test, []), Bodies).

belief(Text, Belief) :-
    new_store(Store),
    source_facts(text("case(tweety, (penguin, yellow)).", test, []), Store, _),
    text_term(Text, evidence, Term),
    checked_belief(Term, Store, Belief).

:- begin_tests(language_facts).

test(facts_keep_their_order_and_lines, Facts == [ fact(strict(prob(atom(b), atom(p), 1, 1)), at(f, 2)),
                                                  fact(default(prob(atom(f), true, 9r10, 19r20)), at(f, 4))
                                                ]) :-
    new_store(Store),
    source_facts(text("% birds\nstrict(b | p).\n\ndefault(f,\n [0.9, 0.95]).", f, []), Store, Facts).

test(a_number_means_what_is_written,
     [ forall(member(Written-Exact, [ "0.1"-1r10, "1/3"-1r3, "1r3"-1r3, "1.0e-6"-1r1000000, "1.0"-1, "0.0"-0,
                                      "0.5/2"-1r4, "1/1_000"-1r1000, "0.123456789012"-30864197253r250000000000,
                                      "0.10000000000000000001"-10000000000000000001r100000000000000000000
                                    ])),
       Bodies == [strict(prob(atom(a), true, Exact, Exact))]
     ]) :-
    format(string(Text), "strict(a, ~w).", [Written]),
    read_as(Text, Bodies).

test(a_decimal_too_small_for_a_float_is_not_zero) :-
    read_as("strict(a, 1e-400).", [strict(prob(_, _, Tiny, _))]),
    Tiny =:= 1 rdiv 10^400.

test(a_float_from_a_program_has_15_digits, Bodies == [default(prob(atom(a), true, 1r10, 1r10))]) :-
    Float is 1 - 0.9,
    bodies(terms([default(a, Float)]), Bodies).

test(a_name_from_a_program_is_composed, Psi == atom('caf\xE9\'('caf\xE9\'))) :-
    new_store(Store),
    checked_question('cafe\x301\'('cafe\x301\'), Store, conditional(Psi, _)).

test(a_program_gives_only_what_is_surely_a_fact, Bodies == [variable(x, real, []), default(prob(atom(a), true, 1, 1))]) :-
    forall(member(Clause, [ variable(x, real, []), variable(x, y, z), default(a), alias(a, b), cause(a, b),
                            (odds_ratio(_, _) :- throw(run))
                          ]),
           assertz(old_program:Clause)),
    bodies(module(old_program), Unsorted),
    sort(0, @>, Unsorted, Bodies).

test(a_program_gives_a_factor_with_a_condition, Bodies == [cause(prob(atom(a), atom(b), 1r2, 1r2))]) :-
    assertz(new_program:cause(fire, smoke)),
    assertz(new_program:(cause(a | Condition, 0.5) :- Condition = b)),
    bodies(module(new_program), Bodies).

test(nested_chains_are_flattened, Formula == and([atom(a), atom(b), or([atom(c), atom(d), not(atom(e))])])) :-
    read_as("strict(((a, b), ((c ; d) ; not(e)))).", [strict(prob(Formula, _, _, _))]).

test(declaration_words_are_propositions, Bodies == [strict(prob(atom(table), atom(public), 1, 1))]) :-
    read_as(":- dynamic strict/1.\n:- use_module(library(pdr)).\nstrict(table | public).", Bodies).

test(a_state_is_spelt_as_declared, Psi-Phi == and([atom(n = 1), atom(n = '2')])-atom(n = '0.50')) :-
    read_as("strict((n = '1', n = 2) | n = 0.50).\nvariable(n, [1, '2', '0.50']).", [strict(prob(Psi, Phi, _, _)), _]).

test(a_case_may_name_a_later_one, Belief == prob(and([atom(c), atom(b)]), true, 1, 1)) :-
    read_as("case(x, (case(y), b)).\ncase(y, c).", [case(x, Belief), _]).

test(a_query_with_prob_is_a_claim, Bodies == [ query(conditional(atom(a), atom(b)), true, default),
                                               query(claim(prob(atom(a), true, 0, 1r2)), true, lex)
                                             ]) :-
    read_as("query(a | b).\nquery(prob(a, [0, 0.5]), true, lex).", Bodies).

test(certain_conjuncts_are_joined,
     Belief == and([prob(and([atom(penguin), atom(yellow), atom(red)]), true, 1, 1), prob(atom(a), true, 1r2, 1r2)])) :-
    belief("case(tweety), prob(a, 0.5), red", Belief).

test(a_conjunction_of_10000_atoms_is_read, Length == 10000) :-
    findall(p(N), between(1, 10000, N), Atoms),
    format(string(List), "~q", [Atoms]),
    sub_string(List, 1, _, 1, Text),
    belief(Text, prob(and(Formulas), _, _, _)),
    length(Formulas, Length).

test(the_full_stop_of_a_query_is_optional,
     [forall(member(Text, ["a | b", "a | b.", " a | b .\n", "a | b % why", "a | b. % why."])), Term == (a | b)]) :-
    text_term(Text, query, Term).

test(a_query_of_two_terms_is_refused, throws(error(pdr_input(several_terms(query)), at(query, 1)))) :-
    text_term("a. b", query, _).

test(a_cyclic_term_is_refused, throws(error(pdr_input(cyclic_term), none))) :-
    new_store(Store),
    Term = (a, Term),
    checked_question(Term, Store, _).

test(every_permitted_predicate_exists, Missing == []) :-
    findall(Name/Arity,
            (   ( pure(Name, Arity) ; builds_text(Name, Arity) ; higher_order(Modes), functor(Modes, Name, Arity) ),
                functor(Head, Name, Arity),
                \+ predicate_property(pdr_pure:Head, defined)
            ),
            Missing).

test(no_plain_permitted_predicate_calls_an_argument, Callers == []) :-
    findall(Name/Arity,
            (   pure(Name, Arity),
                functor(Head, Name, Arity),
                predicate_property(pdr_pure:Head, meta_predicate(_))
            ),
            Callers).

test(threads_do_not_share_helpers, Made == Numbers) :-
    numlist(1, 20, Numbers),
    concurrent_maplist([N, M]>>bodies(terms([kind(N), (strict(p(X)) :- kind(X))]), [strict(prob(atom(p(M)), _, _, _))]),
                       Numbers, Made).

:- end_tests(language_facts).

:- begin_tests(language_printer).

test(a_fact_is_printed_as_people_write_it,
     [ forall(member(Text, [ "default(fly | bird, [0.9, 0.95])", "strict(bird | penguin)", "cpt(a | (b, \\+ c), 1/3)",
                             "strict((a ; (b, c)) | \\+ (d ; e))", "case(tweety, (penguin, prob(a | b, [0, 0.05])))",
                             "query(prob(a, 1), (prob(b, 0.5) ; prob(c, 1)), z)", "variable(age, ['5_10', 0.5])",
                             "strict(iff('A'(1r3), exactly_one([(is), (a, b)])))"
                           ])),
       Printed == Text
     ]) :-
    string_concat(Text, ".", Fact),
    read_as(Fact, [Body]),
    fact_text(Body, Printed).

test(a_number_is_a_decimal_only_if_that_is_exact, Texts == ["0", "1", "0.05", "1/3", "0.0009765625", "-2.5", "7/30"]) :-
    maplist(number_text, [0, 1, 1r20, 1r3, 1r1024, -5r2, 7r30], Texts).

test(a_fact_goes_back_to_a_term, Terms == [default(a, [1r2, 1]), strict((\+ a | b), [1, 1])]) :-
    read_as("default(a, [0.5, 1]). strict(not(a) | b).", Bodies),
    maplist(fact_term, Bodies, Terms).

test(words_from_python_pass_through, Cause-Hint == "no"-none) :-
    mistake_text(said("no", none), Cause, Hint).

:- end_tests(language_printer).

:- begin_tests(language_spelling).

test(the_closest_names_come_first, Near == ['Pengiun', penguin, penguins]) :-
    nearest(pengiun, [penguins, bird, penguin, 'Pengiun', pigeon], Near).

test(an_unlike_name_is_not_offered, Near == []) :-
    nearest(yellow, [fly, legs, a, pillow_case], Near).

test(compound_names_are_compared_too, Near == [flies(tweety)]) :-
    nearest(flys(tweety), [flies(tweety), flies(opus)], Near).

:- end_tests(language_spelling).

%   changes(+Module, :Change)
%
%   The stamp of Module holds still until Change, and then differs.

changes(Module, Change) :-
    module_stamp(Module, Before),
    module_stamp(Module, Again),
    assertion(Before == Again),
    once(Change),
    module_stamp(Module, After),
    After \== Before.

consulted(Module, Name, Text) :-
    setup_call_cleanup(open_string(Text, In), load_files(Module:Name, [stream(In), silent(true)]), close(In)).

:- begin_tests(language_modules).

test(assert_retract_and_abolish_change_the_stamp) :-
    changes(asserted, assertz(asserted:default(a))),
    changes(asserted, assertz(asserted:default(b))),
    changes(asserted, retract(asserted:default(a))),
    changes(asserted, assertz(asserted:variable(v, [x]))),
    changes(asserted, retractall(asserted:variable(_, _))),
    changes(asserted, abolish(asserted:default/1)).

test(reloading_changes_the_stamp) :-
    changes(reloaded, consulted(reloaded, reloaded_file, "default(a).\ndefault(b).")),
    changes(reloaded, consulted(reloaded, reloaded_file, "default(a).\ndefault(c).")),
    changes(reloaded, consulted(reloaded, reloaded_file, "default(a).")),
    changes(reloaded, consulted(reloaded, reloaded_file, "default(a).\nstrict(b).")),
    changes(reloaded, consulted(reloaded, reloaded_file, "default(a).")),
    changes(reloaded, abolish(reloaded:default/1)),
    bodies(module(reloaded), []).

test(unloading_changes_the_stamp) :-
    consulted(unloaded, unloaded_file, "default(a)."),
    changes(unloaded, unload_file(unloaded_file)).

test(a_changed_helper_changes_the_stamp, Bodies == [strict(prob(atom(a), true, 1, 1))]) :-
    consulted(helped, helped_file, ":- dynamic kind/1.\nstrict(X) :- kind(X)."),
    changes(helped, assertz(helped:kind(a))),
    bodies(module(helped), Bodies).

test(imported_facts_count, Bodies == [default(prob(atom(a), true, 1, 1)), default(prob(atom(b), true, 1, 1))]) :-
    consulted(importer, exporter_file, ":- module(exporter, [default/1]).\n:- dynamic default/1.\ndefault(a)."),
    changes(importer, assertz(exporter:default(b))),
    bodies(module(importer), Bodies).

test(thread_local_facts_count) :-
    thread_local(local:default/1),
    changes(local, assertz(local:default(a))).

test(facts_of_both_arities_are_in_file_order, Lines-Names == [1, 2, 3]-[a, b, c]) :-
    consulted(mixed, mixed_file, ":- discontiguous default/2. default(a, 0.5).\ndefault(b).\ndefault(c, 0.5)."),
    new_store(Store),
    source_facts(module(mixed), Store, Facts),
    findall(Line, member(fact(_, at(_, Line)), Facts), Lines),
    findall(Name, member(fact(default(prob(atom(Name), _, _, _)), _), Facts), Names).

test(forgotten_brackets_do_not_hide_a_fact, throws(error(pdr_input(bounds_and_more(_)), _))) :-
    assertz(unbracketed:default(a | b, c, 0.5)),
    bodies(module(unbracketed), _).

:- end_tests(language_modules).
