:- module(pdr_repl_goals,
          [ goal/6                      % +Theory, +Under, +Limit, +Text, +Listener, -Exhausted
          ]).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../base/bridge').
:- use_module('../messages').
:- use_module('../python').
:- use_module('../../language/mistakes').
:- use_module('../../language/printer').
:- use_module('../../language/reader').
:- use_module('../../language/kinds').
:- use_module(scope).
:- autoload('../../reasons/why_text', [explanation_lines/2]).

/** <module> `?- Goal` in the REPL

A goal is read as a theory is, so its decimals are exact and `L >= 0.9` holds
where L is nine tenths.
*/

:- multifile user:message_hook/3.

% A goal that ended the process would take unsaved facts with it.
:- at_halt(( nb_current(pdr_repl_listener, _) -> cancel_halt('use :quit to leave') ; true )).

%!  goal(+Theory, +Under, +Limit, +Text, +Listener, -Exhausted) is det.
%
%   Listener is a Python object. Its solution(Bindings, IsLast) says whether to go on, and its note(Text) takes the
%   library's warnings. The reply says whether the goal ran out of solutions.

goal(Theory, Under, Limit, Text, Listener, @(Exhausted)) :-
    (   text_clauses(Text, goal, [clause(Goal, Names, _)])
    ->  true
    ;   mistake(said("there is no goal after ?-", none))
    ),
    (   number(Limit)
    ->  Timing = [time_limit(Limit)]
    ;   Timing = []
    ),
    exclude(anonymous, Names, Bindings),
    setup_call_cleanup(
        (   nb_setval(pdr_repl_options, [theory(Theory), under(Under)|Timing]),
            nb_setval(pdr_repl_listener, Listener)
        ),
        catch(solutions(Goal, Bindings, Listener, Exhausted), Error, in_words(Error)),
        (   nb_delete(pdr_repl_listener),
            fresh_line
        )),
    refuse_own_facts.

user:message_hook(ignored_weak_import(pdr_toplevel, pdr:_), warning, _).
user:message_hook(pdr(note(_, Text)), warning, _) :-
    nb_current(pdr_repl_listener, Listener),
    python(Listener:note(Text), _).

anonymous(Name = _) :-
    sub_atom(Name, 0, _, _, '_').

solutions(Written, Bindings, Listener, Exhausted) :-
    (   expand_goal(Written, Goal),
        call_cleanup(pdr_toplevel:Goal, Done = true),
        (   Done == true
        ->  Last = true
        ;   Last = false
        ),
        fresh_line,
        binding_texts(Bindings, Texts),
        python(Listener:solution(Texts, @(Last)), @(false))
    ->  Exhausted = false
    ;   Exhausted = true
    ).

% Prolog and Python buffer their output apart.
fresh_line :-
    format(user_output, "~N", []),
    flush_output(user_output).

binding_texts(Bindings, Texts) :-
    findall(Text,
            (   member(Name = Value, Bindings),
                \+ ( var(Value), once(( member(First = Same, Bindings), Same == Value )), First == Name ),
                binding_text(Name, Value, Bindings, Text)
            ),
            Texts).

binding_text(Name, Value, _, Text) :-
    is_dict(Value, why),
    !,
    explanation_lines(Value, Lines),
    atomic_list_concat(Lines, '\n', Body),
    format(string(Text), "~w = why{~n~w~n}", [Name, Body]).
binding_text(Name, Value, Bindings, Text) :-
    Options = [quoted(true), spacing(next_argument), cycles(true), priority(699), variable_names(Bindings)],
    format(string(Text), "~w = ~W", [Name, Value, [portray_goal(as_in_theories)|Options]]).

:- public as_in_theories/2.

as_in_theories(Term, _) :-
    (   rational(Term),
        \+ integer(Term)
    ->  number_text(Term, Text)
    ;   subsumes_term('|'(_, _), Term),
        ground(Term),
        acyclic_term(Term),
        term_text(Term, Text)
    ),
    write(Text).

in_words(Error) :-
    (   ( interruption(Error) ; error_report(Error, _) )
    ->  throw(Error)
    ;   Error = error(existence_error(procedure, Indicator), _)
    ->  strip_module(Indicator, _, Predicate),
        format(string(Cause), "there is no predicate ~q", [Predicate]),
        mistake(said(Cause, "to ask about a proposition, leave out the ?-"))
    ;   Error = error(_, _)
    ->  message_to_string(Error, Cause),
        mistake(said(Cause, none))
    ;   format(string(Cause), "the goal threw ~q", [Error]),
        mistake(said(Cause, none))
    ).

% A fact that a goal asserted or consulted would look like part of the theory, and count for nothing.
refuse_own_facts :-
    findall(Name,
            (   fact_form(Name, Arity),
                current_predicate(pdr_toplevel:Name/Arity),
                functor(Head, Name, Arity),
                predicate_property(pdr_toplevel:Head, implementation_module(pdr_toplevel)),
                abolish(pdr_toplevel:Name/Arity)
            ),
            Asserted),
    (   Asserted == []
    ->  true
    ;   mistake(said("a goal cannot change the theory", "type a fact by itself to add it, or use :load for a file"))
    ).
