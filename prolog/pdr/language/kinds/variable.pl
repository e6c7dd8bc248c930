:- module(pdr_variable_kind, [declare/2, declare_checked/2, checked/3, arguments/2, constraint/2, in_program/1]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../declarations').
:- use_module('../mistakes').
:- use_module('../propositions').
:- use_module('../terms').

/** <module> variable(Name, Values) */

%!  declare(+Terms:list(pair), +Store) is det.

declare(Terms, Store) :-
    forall(member(variable(Written, Listed)-Place, Terms),
           placed(Place, ( checked_name(Written, Name),
                           checked_values(Listed, Name, Values),
                           declare_variable(Name, Values, Store)
                         ))).

checked_values(Listed, Name, Values) :-
    (   is_list(Listed),
        Listed \== []
    ->  maplist(checked_label, Listed, Values)
    ;   mistake(not_states(Name, Listed))
    ),
    maplist(state_spelling, Values, Spellings),
    msort(Spellings, Sorted),
    (   append(_, [Twice, Twice|_], Sorted)
    ->  mistake(state_twice(Name, Twice))
    ;   true
    ).

%!  declare_checked(+Body, +Store) is det.

declare_checked(variable(Name, Values), Store) :-
    declare_variable(Name, Values, Store).

%!  checked(+Term, +Store, -Body) is det.

checked(variable(Written, _), Store, variable(Name, Values)) :-
    canonical_term(Written, Name),
    declared_variable(Store, Name, Values).

%!  arguments(+Body, -Arguments) is det.

arguments(variable(Name, Values), [plain(Name), plain(Values)]).

%!  constraint(+Body, -Constraining) is det.

constraint(variable(Name, Values), strict(prob(exactly_one(States), true, 1, 1))) :-
    findall(atom(Name = Value), member(Value, Values), States).

%!  in_program(-Pattern) is det.

in_program(variable(_, _)).
