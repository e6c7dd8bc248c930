:- module(pdr_watches,
          [ add_watches/4,              % +Index, +Items, +Background, +Watching
            watchers/5,                 % +Index, +Literal, +Chosen, -Ids, ?Tail
            in_background/2,            % +Index, +Atom
            value_of/3,                 % +Index, +Atom, -Variable
            harmed_by_choice/3          % +Index, +Variable, -Ids
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../base/store').
:- set_prolog_flag(optimise, true).

/** <module> The watch lists of a theory before any evidence

A strict item that makes many atoms exclusive is a variable, and they are its values.
Once one value is chosen, an item whose condition needs another is vacuous. So such
items are listed by value, and choosing one costs the same however many there are.
*/

least_values(8).

%!  add_watches(+Index, +Items, +Background, +Watching:pairs) is det.
%
%   Argument N of Items is `seen(Item, _)` for the item N. Watching pairs each atom outside
%   the background with the Ids that watch it.

add_watches(Index, Items, Background, Watching) :-
    foldl(background_watches, Background, Pairs0, []),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Watches),
    forall(( member(Atom-_, Watches), Atom > 0 ), store(Index, background(Atom), true)),
    findall(Id-Values, ( arg(Id, Items, Seen), nonvar(Seen), added_variable(Index, Seen, Values) ), Variables),
    forall(( member(Literal-Ids, Watching) ; member(Literal-Ids, Watches) ),
           (   Variables == []
           ->  store(Index, Literal, Ids-[])
           ;   add_by_value(Index, Items, Literal, Ids)
           )),
    maplist(add_harmed(Index), Variables).

background_watches(item(Id, _, Constraint), Pairs0, Pairs) :-
    formula_atoms(Constraint, Atoms),
    vacating(Constraint, Vacating0),
    sort(Vacating0, Vacating),
    maplist(negation, Atoms, Negated0),
    reverse(Negated0, Negated),
    ord_subtract(Negated, Vacating, Harmful),
    foldl(watched_by(Id), Atoms, Pairs0, Pairs1),
    foldl(watched_by(Id), Harmful, Pairs1, Pairs).

watched_by(Id, Literal, [Literal-Id|Pairs], Pairs).

added_variable(Index, seen(item(Id, strict, certain(Formula)), _), Values) :-
    (   Formula = and-[or-Values, amo-Parts]
    ->  msort(Parts, Values)
    ;   Formula = amo-Values
    ),
    least_values(Least),
    length(Values, Count),
    Count >= Least,
    is_set(Values),
    forall(member(Value, Values), ( integer(Value), Value > 0, \+ value_of(Index, Value, _) )),
    forall(member(Value, Values), store(Index, value(Value), Id)).

add_by_value(Index, Items, Literal, Ids) :-
    Atom is abs(Literal),
    ( value_of(Index, Atom, Own) -> true ; Own = none ),
    foldl(needed_value(Index, Items, Own), Ids, Plain-Conditional, []-[]),
    pairs_keys(Conditional, Needs),
    pairs_keys(Needs, Repeated),
    sort(Repeated, Variables),
    store(Index, Literal, Plain-Variables),
    findall(given(Literal, Key)-Id,
            ( member((Variable-Value)-Id, Conditional), member(Key, [any(Variable), Value]) ),
            Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups),
    forall(member(Key-Group, Groups), store(Index, Key, Group)).

needed_value(Index, Items, Own, Id, Plain0-Conditional0, Plain-Conditional) :-
    arg(Id, Items, seen(item(_, _, Constraint), _)),
    (   vacating(Constraint, Literals),
        member(Literal, Literals),
        Value is -Literal,
        value_of(Index, Value, Variable),
        Variable \== Own
    ->  Plain0 = Plain, Conditional0 = [(Variable-Value)-Id|Conditional]
    ;   Plain0 = [Id|Plain], Conditional0 = Conditional
    ).

add_harmed(Index, Variable-Values) :-
    foldl(harmed(Index), Values, Repeated, []),
    sort(Repeated, Ids),
    store(Index, harmed(Variable), Ids).

harmed(Index, Value, Ids, Tail) :-
    Literal is -Value,
    watchers(Index, Literal, [], Ids, Tail).

%!  watchers(+Index, +Literal, +Chosen, -Ids, ?Tail) is det.
%
%   Ids are the items to look at when Literal turns out true, or its atom is needed.
%   Chosen has `Variable-Value` for the values that have been chosen.

watchers(Index, Literal, Chosen, Ids, Tail) :-
    (   stored(Index, Literal, Plain-Variables)
    ->  append(Plain, Conditional, Ids),
        given_values(Variables, Index, Literal, Chosen, Conditional, Tail)
    ;   Ids = Tail
    ).

given_values([], _, _, _, Tail, Tail).
given_values([Variable|Variables], Index, Literal, Chosen, Ids, Tail) :-
    ( memberchk(Variable-Value, Chosen) -> Key = Value ; Key = any(Variable) ),
    ( stored(Index, given(Literal, Key), Found) -> append(Found, More, Ids) ; Ids = More ),
    given_values(Variables, Index, Literal, Chosen, More, Tail).

%!  in_background(+Index, +Atom) is semidet.
%!  value_of(+Index, +Atom, -Variable) is semidet.
%!  harmed_by_choice(+Index, +Variable, -Ids) is det.
%
%   Ids are the items to look at when the other values of Variable turn out false.

in_background(Index, Atom) :-
    stored(Index, background(Atom), _).

value_of(Index, Atom, Variable) :-
    stored(Index, value(Atom), Variable).

harmed_by_choice(Index, Variable, Ids) :-
    stored(Index, harmed(Variable), Ids).
