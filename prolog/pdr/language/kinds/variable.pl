:- module(pdr_variable_kind, [declare/2, declare_checked/2, checked/3, arguments/2, constraint/2, in_program/1]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module('../declarations').
:- use_module('../mistakes').
:- use_module('../numbers').
:- use_module('../options').
:- use_module('../propositions').
:- use_module('../terms').

/** <module> variable(Name, Values), and variable(Name, Type, Options) for a numeric one

Type is `integer` or `real`. Options may hold range(Low, High) and unit(Atom), in that order.
*/

%!  declare(+Terms:list(pair), +Store) is det.

declare(Terms, Store) :-
    forall(member(Term-Place, Terms), placed(Place, ( checked(Term, Store, Body), declare_checked(Body, Store) ))).

%!  checked(+Term, +Store, -Body) is det.

checked(variable(Written, Listed), _, variable(Name, Values)) :-
    \+ numeric_type(Listed),
    !,
    checked_name(Written, Name),
    checked_values(Listed, Name, Values).
checked(variable(Written, Type), Store, Body) :-
    checked(variable(Written, Type, []), Store, Body).
checked(variable(Written, Type, Listed), _, variable(Name, Type, Options)) :-
    checked_name(Written, Name),
    (   numeric_type(Type)
    ->  checked_options(Listed, variable, option(Type), Sorted),
        reverse(Sorted, Options)
    ;   mistake(not_states(Name, Type))
    ).

numeric_type(integer).
numeric_type(real).

option(Type, range(From, To), range(Low, High)) :-
    amounts([From, To], Low, High),
    (   ( Type == integer -> ceiling(Low) =< High ; Low =< High )
    ->  true
    ;   mistake(empty_range(Low, High))
    ).
option(_, unit(Written), unit(Unit)) :-
    ( atom(Written) ; string(Written) ),
    atom_string(Atom, Written),
    composed(Atom, Unit).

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
declare_checked(variable(Name, Type, Options), Store) :-
    declare_numeric(Name, Type, Options, Store).

%!  arguments(+Body, -Arguments) is det.

arguments(variable(Name, Values), [plain(Name), plain(Values)]).
arguments(variable(Name, Type, Options), [plain(Name), plain(Type)|More]) :-
    ( Options == [] -> More = [] ; More = [plain(Options)] ).

%!  constraint(+Body, -Constraining) is semidet.
%
%   What a numeric variable says depends on the thresholds in use, and is left to the theory.

constraint(variable(Name, Values), strict(prob(exactly_one(States), true, 1, 1))) :-
    findall(atom(Name = Value), member(Value, Values), States).

%!  in_program(-Pattern) is multi.

in_program(variable(_, _)).
in_program(variable(_, Type, _)) :-
    numeric_type(Type).
