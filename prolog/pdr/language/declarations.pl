:- module(pdr_declarations,
          [ declare_variable/3,         % +Name, +Values, +Store
            declared_variable/3,        % +Store, ?Name, -Values
            declared_state/3,           % +Store, +Name, +Value
            declare_numeric/4,          % +Name, +Type, +Options, +Store
            declared_numeric/4,         % +Store, ?Name, -Type, -Options
            declare_case/3,             % +Name, +Belief, +Store
            declared_case/3,            % +Store, ?Name, -Belief
            declared_names/3            % +Store, +Kind, -Names
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/store').
:- use_module(mistakes).

/** <module> The variables and cases that a theory declares

Only this module knows how a store holds them. All arguments are checked terms.
*/

%!  declare_variable(+Name, +Values:list, +Store) is det.
%
%   Each state gets a key too, so that a use costs the same however many states there are.

declare_variable(Name, Values, Store) :-
    must_be_new(Store, Name),
    store(Store, variable(Name), Values),
    sort(Values, Distinct),
    forall(member(Value, Distinct), store(Store, state(Name, Value), true)).

must_be_new(Store, Name) :-
    (   ( stored(Store, variable(Name), _) ; stored(Store, numeric(Name), _) )
    ->  mistake(declared_twice(variable, Name))
    ;   true
    ).

%!  declared_variable(+Store, ?Name, -Values:list) is nondet.
%!  declared_state(+Store, +Name, +Value) is semidet.

declared_variable(Store, Name, Values) :-
    stored(Store, variable(Name), Values).

declared_state(Store, Name, Value) :-
    stored(Store, state(Name, Value), _).

%!  declare_numeric(+Name, +Type, +Options, +Store) is det.
%!  declared_numeric(+Store, ?Name, -Type, -Options) is nondet.
%
%   Type is `integer` or `real`. Options may hold range(Low, High) and unit(Atom).

declare_numeric(Name, Type, Options, Store) :-
    must_be_new(Store, Name),
    store(Store, numeric(Name), Type-Options).

declared_numeric(Store, Name, Type, Options) :-
    stored(Store, numeric(Name), Type-Options).

%!  declare_case(+Name, +Belief, +Store) is det.
%!  declared_case(+Store, ?Name, -Belief) is nondet.

declare_case(Name, Belief, Store) :-
    (   stored(Store, case(Name), _)
    ->  mistake(declared_twice(case, Name))
    ;   store(Store, case(Name), Belief)
    ).

declared_case(Store, Name, Belief) :-
    stored(Store, case(Name), Belief).

%!  declared_names(+Store, +Kind, -Names:ordset) is det.
%
%   Names are those of every `variable` with a list of values, every `numeric` one, or every `case`.

declared_names(Store, Kind, Names) :-
    Key =.. [Kind, Name],
    findall(Name, stored(Store, Key, _), Unsorted),
    sort(Unsorted, Names).
