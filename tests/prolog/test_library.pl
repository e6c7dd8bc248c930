% library(pdr) as a program uses it. plunit warns of a choice point that a test leaves, and warnings fail the run.

:- module(test_library, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(plunit)).
:- use_module(library(prolog_wrap)).
:- use_module('../../prolog/pdr').

:- dynamic birds:strict/1, birds:default/2, birds:case/2, ruled:default/2, ruled:rate/1.

birds:strict(bird | penguin).
birds:default(legs | bird, [0.95, 1]).
birds:default(fly | bird, [0.9, 0.95]).
birds:default(fly | penguin, [0, 0.05]).
birds:case(robin, bird).
birds:case(tweety, penguin).

birds(Goal) :-
    @(Goal, birds).

:- meta_predicate calls(0, 0, -).

%   Count is how often Goal calls Head.

calls(Head, Goal, Count) :-
    flag(test_calls, _, 0),
    Head = Module:Plain,
    functor(Plain, Name, Arity),
    setup_call_cleanup(wrap_predicate(Head, counted, Wrapped, ( flag(test_calls, N, N + 1), Wrapped )),
                       once(Goal),
                       unwrap_predicate(Module:Name/Arity, counted)),
    flag(test_calls, Count, Count).

write_program(File, Rate) :-
    setup_call_cleanup(open(File, write, Out),
                       format(Out, ":- module(edited, []).~ndefault(a, R) :- rate(R).~nrate(~w).~n", [Rate]),
                       close(Out)).

:- begin_tests(answers).

test(an_interval_is_two_rationals, Interval == [0, 1r20]) :-
    birds(tight(fly, penguin, Interval)).

test(a_linear_program_leaves_no_choice_point, [forall(member(Under, [one, z, lex, w, ce])), Found == [17r20, 19r20]]) :-
    birds(tight((fly, legs), bird, Found, [under(Under)])).

test(a_wrong_interval_fails, fail) :-
    birds(tight(fly, penguin, [0, 1])).

test(an_empty_answer_has_its_reason, Interval == empty(impossible_evidence)) :-
    birds(tight(fly, (penguin, \+ bird), Interval)).

test(a_float_is_rounded_to_fifteen_digits) :-
    Bound is 1 - 0.95,
    birds(entails(prob(fly, [Bound, 1]), prob(fly, 0.05))).

test(what_is_not_entailed_fails, fail) :-
    birds(entails(prob(fly, [0.5, 1]), penguin)).

test(there_are_four_verdicts,
     [ forall(member(Evidence-Expected, [bird-yes, penguin-no, true-unknown, (penguin, \+ bird)-impossible])),
       Verdict == Expected ]) :-
    birds(verdict(prob(fly, [0.5, 1]), Evidence, Verdict)).

test(impossible_evidence_is_an_error, error(pdr_impossible_evidence(_))) :-
    birds(entails(fly, (penguin, \+ bird))).

test(unless_the_textbook_reading_is_asked_for) :-
    birds(entails(fly, (penguin, \+ bird), [vacuous(true)])).

test(notes_are_terms, Kind == unknown_proposition) :-
    birds(tight(fly, (bird, yellow), _, [notes([note(Kind, _)])])).

test(an_explanation_is_a_dict_that_prints, Text == "default(fly | bird, [0.9, 0.95])") :-
    birds(why(fly, penguin, Why)),
    get_dict(overridden, Why, [Loss]),
    get_dict(fact, Loss, Fact),
    get_dict(text, Fact, Text),
    message_to_string(pdr(Why), Message),
    once(sub_string(Message, _, _, _, Text)).

:- end_tests(answers).

:- begin_tests(enumeration).

test(a_variable_ranges_over_propositions, set(Trait == [bird, legs, penguin])) :-
    birds(tight(Trait, penguin, [Lower, _])),
    Lower >= 0.9.

test(an_unbound_semantics_ranges_over_those_that_apply, all(Under == [one, z, lex, w, ce])) :-
    birds(tight(fly, prob(bird, 0.5), _, [under(Under)])).

test(an_unbound_case_ranges_over_cases, all(Name == [robin])) :-
    birds(entails(prob(fly, [0.5, 1]), case(Name))).

test(a_variable_inside_a_term_matches, all(Who-Upper == [ann-1r2, bob-1r4])) :-
    facts_theory([default(ill(ann), 0.5), default(ill(bob), 0.25), default(old(ann))], Theory),
    tight(ill(Who), true, [_, Upper], [theory(Theory)]).

:- end_tests(enumeration).

:- begin_tests(defaults).

test(levels_come_most_general_first, Specific == [default(fly | penguin, [0, 1r20])]) :-
    birds(z_partition([[_, _], Specific])).

test(a_theory_with_a_partition_is_consistent) :-
    birds(consistent).

test(one_without_is_not, fail) :-
    facts_theory([default(a | b, 0.7), default(a | b, 0.2)], Theory),
    consistent([theory(Theory)]).

test(and_is_refused_with_the_facts_at_fault, error(pdr_inconsistent(defaults, [_, _]))) :-
    facts_theory([default(a | b, 0.7), default(c), default(a | b, 0.2)], Theory),
    tight(c, true, _, [theory(Theory)]).

test(an_explanation_is_worded_short_or_in_full) :-
    birds(why(fly, penguin, Whole, [])),
    birds(why(fly, penguin, Brief, [brief(true)])),
    maplist([Term, Lines]>>once(phrase(prolog:message(pdr(Term)), Lines)), [Brief, Whole, all(Whole)], [Short, Short, Long]),
    maplist(length, [Short, Long], [Few, Many]),
    Few < Many.

test(the_general_default_is_tolerated) :-
    birds(tolerated(default(fly | bird, 0.9), [default(fly | penguin, 0)], [])).

test(the_exception_is_not, fail) :-
    birds(tolerated(default(fly | penguin, 0), [default(fly | bird, 0.9)], [])).

test(a_rival_of_another_tier_does_not_count) :-
    birds(tolerated(default(fly | penguin, 0, [priority(1)]), [default(fly | bird, 0.9)], [])).

test(an_ordering_puts_each_tier_above_the_last, Found-Verdicts == [[Low-High]]-[true, false, false]) :-
    Low = default(approve | rich, [1, 1]),
    High = default(approve | bankrupt, [0, 0], [priority(1)]),
    facts_theory([High, Low], Theory),
    findall(Pairs, admissible_ordering(Pairs, [theory(Theory)]), Found),
    findall(Verdict,
            (   member(Pairs, [[Low-High], [], [High-Low]]),
                ( admissible_ordering(Pairs, [theory(Theory)]) -> Verdict = true ; Verdict = false )
            ),
            Verdicts).

test(an_ordering_puts_the_exception_above_the_rule,
     all(Pairs == [[default(fly | bird, [9r10, 19r20])-default(fly | penguin, [0, 1r20])]])) :-
    birds(admissible_ordering(Pairs, [])).

test(a_given_ordering_is_checked, Verdicts == [true, false, false]) :-
    Rule = default(fly | bird, [0.9, 0.95]),
    Exception = default(fly | penguin, [0, 0.05]),
    findall(Verdict,
            (   member(Pairs, [[Rule-Exception], [], [Rule-Exception, Exception-Rule]]),
                ( birds(admissible_ordering(Pairs, [])) -> Verdict = true ; Verdict = false )
            ),
            Verdicts).

:- end_tests(defaults).

:- begin_tests(own_module).

test(assert_and_retract_change_the_answer, [Before, During, After] == [[0, 1r20], [1r2, 1r2], [0, 1r20]]) :-
    birds(tight(fly, (penguin, legs), Before)),
    setup_call_cleanup(assertz(birds:default(fly | (penguin, legs), 0.5), Clause),
                       birds(tight(fly, (penguin, legs), During)),
                       erase(Clause)),
    birds(tight(fly, (penguin, legs), After)).

test(plain_facts_are_not_read_again, Count == 0) :-
    birds(consistent),
    calls(pdr_module_facts:module_terms(_, _), birds(tight(legs, penguin, _)), Count).

test(rules_make_a_new_theory_only_when_a_helper_changes, [Same, Changed, Interval] == [0, 1, [1r4, 1r4]]) :-
    assertz(ruled:(default(a, Rate) :- rate(Rate))),
    assertz(ruled:rate(0.5)),
    @(tight(a, true, [1r2, 1r2]), ruled),
    calls(pdr_loading:source_theory(_, _), @(tight(a, true, _), ruled), Same),
    retractall(ruled:rate(_)),
    assertz(ruled:rate(0.25)),
    calls(pdr_loading:source_theory(_, _), @(tight(a, true, Interval), ruled), Changed).

test(make_changes_the_answer, [Before, After] == [[1r2, 1r2], [1r4, 1r4]]) :-
    tmp_file(edited, Base),
    file_name_extension(Base, pl, File),
    write_program(File, 0.5),
    use_module(File),
    @(tight(a, true, Before), edited),
    write_program(File, 0.25),
    get_time(Now),
    Later is Now + 10,
    set_time_file(File, _, [modified(Later)]),
    make,
    @(tight(a, true, After), edited),
    delete_file(File).

:- end_tests(own_module).

:- begin_tests(errors).

test(each_prints_its_cause,
     forall(member(Goal-Cause,
                   [ tight(-fly, true, _)-"-fly",
                     tight(fly, _, _)-"variable",
                     tight(fly, true, _, [under(best)])-"best",
                     tight(fly, true, _, [undre(z)])-"undre",
                     tight(fly, true, _, [theory(penguins)])-"penguins",
                     tight(fly, true, _, [time_limit(0)])-"time limit",
                     load_theory('no such file.pl', _)-"cannot read"
                   ]))) :-
    catch(( birds(Goal), fail ), error(Formal, Context), true),
    message_to_string(error(Formal, Context), Text),
    once(sub_string(Text, _, _, _, Cause)).

test(a_term_that_janus_would_run_is_only_a_proposition, Interval == [0, 1r2]) :-
    facts_theory([default(eval(sys:exit(1)), 0.5), default(b, 0.5)], Theory),
    tight((eval(sys:exit(1)), b), true, Interval, [theory(Theory)]).

:- end_tests(errors).
