:- module(pdr_calls,
          [ call_question/5,            % +Module, +Name, ?Terms, +Options, -Result
            own_theory/2                % +Source, -Theory
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(option)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../language/facts').
:- use_module('../language/printer').
:- use_module('../language/declarations').
:- use_module('../semantics/semantics').
:- use_module('../theory/theory').
:- use_module(loading).
:- use_module(questions).

/** <module> Calls from a Prolog program: their options, theories and variables */

:- dynamic module_theory/3.             % Module, Stamp, Theory
:- volatile module_theory/3.

option_names([under, theory, time_limit, vacuous, notes, effort, attained, brief, of, top, among, format]).

%!  call_question(+Module, +Name, ?Terms, +Options, -Result) is nondet.
%
%   Asks a question of pdr_questions for a program in Module. Enumerates what variables in
%   a query, in a case/1 of the evidence, or in under/1 can stand for, and is det without any.

call_question(Module, Name, Terms, Options, Result) :-
    must_be(list, Options),
    maplist(known_option, Options),
    option(time_limit(Seconds), Options, none),
    within_time(Seconds, solution(Module, Name, Terms, Options, Found, Notes)),
    (   memberchk(notes(Wanted), Options)
    ->  Wanted = Notes
    ;   forall(( member(note(Kind, Text), Notes), memberchk(Kind, [unknown_proposition, central_network, renamed]) ),
               print_message(warning, pdr(note(Kind, Text))))
    ),
    Result = Found.

known_option(Option) :-
    must_be(nonvar, Option),
    (   compound(Option),
        compound_name_arity(Option, Name, 1),
        option_names(Names),
        memberchk(Name, Names)
    ->  true
    ;   domain_error(pdr_option, Option)
    ).

solution(Module, Name, Terms, Options, Result, Notes) :-
    options_theory(Module, Options, Theory),
    question_inputs(Name, Kinds),
    maplist(input_instance(Theory), Kinds, Terms),
    maplist(checked_input(Theory), Kinds, Terms, Inputs),
    pairs_keys_values(Pairs, Kinds, Inputs),
    ( memberchk(evidence-Evidence, Pairs) -> true ; Evidence = true ),
    options_semantics(Options, Theory, Evidence, Semantics),
    ( memberchk(notes(_), Options) -> Scope = all ; Scope = unknown ),
    reverse([under(Semantics), notes(Scope)|Options], LastFirst),
    foldl(put_option, LastFirst, _{}, Dict),
    option(effort(Steps), Options, none),
    with_effort(Steps, asked(Name, Theory, Inputs, Dict, Value, Notes)),
    program_value(Theory, Value, Result),
    (   memberchk(attained(Wanted), Options)
    ->  attained(Value, Reached),
        program_value(Theory, Reached, Wanted)
    ;   true
    ).

attained(enclosure(_, _, Least, Greatest), interval(Least, Greatest)) :- !.
attained(explained(Answer, _), Reached) :- !,
    attained(Answer, Reached).
attained(each_proposition(Answers), each_proposition(Reached)) :-
    is_list(Answers),
    !,
    maplist(attained, Answers, Reached).
attained(Value, Value).

put_option(Option, Dict0, Dict) :-
    put_dict([Option], Dict0, Dict).

%   The theory in Options, or else the facts of Module as they stand.

options_theory(Module, Options, Theory) :-
    (   memberchk(theory(Given), Options)
    ->  must_be(nonvar, Given),
        ( is_theory(Given) -> Theory = Given ; type_error(pdr_theory, Given) )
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

options_semantics(Options, Theory, Evidence, Semantics) :-
    option(under(Under), Options, default),
    (   var(Under)
    ->  asked(applicable, Theory, [Evidence], _{}, Names, _),
        member(Under, Names)
    ;   true
    ),
    chosen_semantics(Theory, Under, Semantics).

program_value(Theory, Value, Term) :-
    (   converted(Value, Theory, Found)
    ->  Term = Found
    ;   Term = Value
    ).

converted(interval(Lower, Upper), _, [Lower, Upper]).
converted(enclosure(Lower, Upper, _, _), _, [Lower, Upper]).
converted(verdict(Verdict), _, Verdict).
converted(explained(_, Explanation), _, Explanation).
converted(each_proposition(Answers), Theory, Pairs) :-
    theory_propositions(Theory, Propositions),
    program_value(Theory, Answers, Intervals),
    pairs_keys_values(Pairs, Propositions, Intervals).
converted(points(Floats), _, Intervals) :-
    findall([P, P], member(P, Floats), Intervals).
converted(fact(Id), Theory, Term) :-
    theory_fact(Theory, Id, fact(Body, _)),
    fact_term(Body, Term).
converted(effects(Ids, Numbers), Theory, Pairs) :-
    findall(Term, ( member(Id, Ids), converted(fact(Id), Theory, Term) ), Terms),
    pairs_keys_values(Pairs, Terms, Numbers).
converted(formula(Formula), _, Term) :-
    formula_term(Formula, Term).
converted(name(Name), _, Name).
converted(First0-Second0, Theory, First-Second) :-
    program_value(Theory, [First0, Second0], [First, Second]).
converted([Value|Values], Theory, Terms) :-
    maplist(program_value(Theory), [Value|Values], Terms).

%!  own_theory(+Source, -Theory) is det.
%
%   Theory lives until nothing refers to it. The garbage collector sees only a
%   small handle, so it is called when many facts may have been left behind.

own_theory(Source, Theory) :-
    source_theory(Source, Theory),
    theory_size(Theory, _, Count),
    flag(pdr_facts_made, Before, Before + Count + 20),
    (   Before > 50000
    ->  flag(pdr_facts_made, _, 0),
        garbage_collect,
        garbage_collect_clauses,
        garbage_collect_atoms
    ;   true
    ).

input_instance(Theory, Kind, Term) :-
    (   Kind == evidence
    ->  case_instance(Term, Theory)
    ;   memberchk(Kind, [conditional, claim, query])
    ->  query_instance(Term, Theory)
    ;   true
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

case_instance(Term, Theory) :-
    (   ( ground(Term) ; var(Term) ; cyclic_term(Term) )
    ->  true
    ;   Term = case(Name)
    ->  theory_declarations(Theory, Declarations),
        declared_names(Declarations, case, Names),
        member(Name, Names)
    ;   Term = (First, Rest)
    ->  case_instance(First, Theory),
        case_instance(Rest, Theory)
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
