:- module(pdr_calls,
          [ options_theory/3,           % +Module, +Options, -Theory
            own_theory/2,               % +Source, -Theory
            marginal_terms/4,           % +Theory, +Evidence, +Options, -Marginals
            asked/8                     % +Module, +Form, +Want, ?Query, ?Evidence, +Options, -Given, -Answer
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(option)).
:- use_module(library(pairs)).
:- use_module(answer).
:- use_module('../base/store').
:- use_module('../theory/theory').
:- use_module('../language/facts').
:- use_module('../language/syntax').
:- autoload(marginals, [marginal_results/6]).

/** <module> Calls from a Prolog program: their options, theories and variables */

:- dynamic module_theory/3.             % Module, Stamp, Theory
:- volatile module_theory/3.

%!  options_theory(+Module, +Options, -Theory) is det.
%
%   Theory is the one in Options, or else the facts of Module as they stand.

options_theory(Module, Options, Theory) :-
    must_be(list, Options),
    maplist(known_option, Options),
    (   memberchk(theory(Given), Options)
    ->  (   nonvar(Given), Given = theory(Store), is_trie(Store)
        ->  Theory = Given
        ;   must_be(nonvar, Given),
            type_error(pdr_theory, Given)
        )
    ;   module_stamp(Module, Stamp),
        (   module_theory(Module, Stamp, Known)
        ->  Theory = Known
        ;   own_theory(module(Module), Theory),
            with_mutex(pdr_calls,
                       (   retractall(module_theory(Module, _, _)),
                           assertz(module_theory(Module, Stamp, Theory))
                       ))
        )
    ).

known_option(Option) :-
    must_be(nonvar, Option),
    (   memberchk(Option, [under(_), theory(_), time_limit(_), vacuous(_), notes(_)])
    ->  true
    ;   domain_error(pdr_option, Option)
    ).

%   An unbound under/1 enumerates the semantics that apply to the checked Evidence.

options_semantics(Options, Theory, Evidence, Under) :-
    option(under(Under), Options, default),
    (   var(Under)
    ->  applicable_semantics(Theory, Evidence, Names),
        member(Under, Names)
    ;   true
    ).

%!  own_theory(+Source, -Theory) is det.
%
%   Theory lives until nothing refers to it. The garbage collector sees only a
%   small handle, so it is called when many facts may have been left behind.

own_theory(Source, Theory) :-
    source_theory(Source, Theory),
    theory_size(Theory, Count),
    flag(pdr_facts_made, Before, Before + Count + 20),
    (   Before > 50000
    ->  flag(pdr_facts_made, _, 0),
        garbage_collect,
        garbage_collect_clauses,
        garbage_collect_atoms
    ;   true
    ).

%!  marginal_terms(+Theory, +Evidence, +Options, -Marginals) is nondet.
%
%   As marginals/3 of library(pdr).

marginal_terms(Theory, Evidence, Options, Marginals) :-
    Theory = theory(Store),
    checked_belief(Evidence, Store, Given),
    options_semantics(Options, Theory, Given, Under),
    option(notes([]), Options, []),
    option(time_limit(Seconds), Options, none),
    marginal_results(Theory, Given, Under, Seconds, _, Results),
    theory_propositions(Theory, Propositions),
    maplist(interval_term, Results, Intervals),
    pairs_keys_values(Found, Propositions, Intervals),
    Marginals = Found.

interval_term(interval(Lower, Upper), [Lower, Upper]).
interval_term(empty(Reason), empty(Reason)).

%!  asked(+Module, +Form, +Want, ?Query, ?Evidence, +Options, -Given, -Answer) is nondet.
%
%   Answer is as in answer/6, and Given is the checked Evidence. Form is
%   `conditional`, `claim` or `any`. Enumerates what variables in Query, in a
%   case/1 of Evidence, or in under/1 can stand for, and is det without any.

asked(Module, Form, Want, Query, Evidence, Options, Given, Answer) :-
    options_theory(Module, Options, Theory),
    Theory = theory(Store),
    query_instance(Query, Theory),
    case_instance(Evidence, Store),
    checked_form(Form, Query, Store, Question),
    checked_belief(Evidence, Store, Given),
    options_semantics(Options, Theory, Given, Under),
    option(time_limit(Seconds), Options, none),
    (   ( memberchk(notes(_), Options) ; Want == why )
    ->  Scope = all
    ;   Scope = unknown
    ),
    answer(Theory, Question, Given, _{under: Under, seconds: Seconds, want: Want, notes: Scope}, _, Answer),
    Answer = answer(_, Notes, _),
    (   memberchk(notes(Wanted), Options)
    ->  Wanted = Notes
    ;   forall(( member(Note, Notes), Note = note(unknown_proposition, _) ),
               print_message(warning, pdr(Note)))
    ).

query_instance(Term, Theory) :-
    (   ( ground(Term) ; cyclic_term(Term) )
    ->  true
    ;   nonvar(Term),
        operands(Term, Operands)
    ->  maplist(operand_instance(Theory), Operands)
    ;   theory_propositions(Theory, Propositions),
        member(Term, Propositions)
    ).

operand_instance(Theory, Term) :-
    query_instance(Term, Theory).

case_instance(Term, Store) :-
    (   ( ground(Term) ; var(Term) ; cyclic_term(Term) )
    ->  true
    ;   Term = case(Name)
    ->  findall(Name, stored(Store, case(Name), _), Names0),
        sort(Names0, Names),
        member(Name, Names)
    ;   Term = (First, Rest)
    ->  case_instance(First, Store),
        case_instance(Rest, Store)
    ;   true
    ).

operands('|'(F, G), [F, G]).
operands((F, G), [F, G]).
operands((F ; G), [F, G]).
operands(\+ F, [F]).
operands(not(F), [F]).
operands(implies(F, G), [F, G]).
operands(iff(F, G), [F, G]).
operands(prob(F), [F]).
operands(prob(F, _), [F]).
operands(exactly_one(List), List) :- is_list(List).
operands(at_most_one(List), List) :- is_list(List).
