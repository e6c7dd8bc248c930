:- module(pdr_priority,
          [ admissible/2,               % +Theory, +Below
            admissible_below/5,         % +Theory, +Defaults, +Avoid, :Acceptable, -Below
            with_tiers/4                % +Theory, +Defaults, +Within, -Below
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../theory/theory').
:- use_module('../search/conflict').
:- use_module(forced_priority).
:- use_module(tolerance).

/** <module> Admissible priority orderings

A priority ordering is a strict partial order on the defaults. It is admissible
if each set in conflict with a default holds a default below that one; in other
words, if each default is tolerated by those that are not below it. That is asked
within each tier, and every default is above all those of lower tiers.

An ordering is written as `Default-Lows` pairs, with Lows the ordset of all the
defaults below Default. The theory must be consistent.
*/

:- meta_predicate admissible_below(+, +, +, 1, -).

%!  admissible(+Theory, +Below:pairs) is semidet.
%
%   Below, which must be transitive, is an admissible ordering.

admissible(Theory, Below) :-
    theory_defaults(Theory, Defaults),
    list_to_assoc(Below, Order),
    with_tiers(Theory, Defaults, [], Declared),
    forall(member(Default-LowerTiers, Declared),
           (   below(Order, Default, Lows),
               ord_subset(LowerTiers, Lows),
               outside(Lows, Default),
               tolerates(Theory, outside(Lows), Default)
           )).

below(Order, Default, Lows) :-
    (   get_assoc(Default, Order, Found)
    ->  Lows = Found
    ;   Lows = []
    ).

%!  with_tiers(+Theory, +Defaults:ordset, +Within:pairs, -Below:pairs) is det.
%
%   Within orders each tier by itself. Below has a pair for each of Defaults, which
%   also puts it above those of Defaults in lower tiers.

with_tiers(Theory, Defaults, Within, Below) :-
    list_to_assoc(Within, Order),
    by_priority(Theory, Defaults, Tiers),
    foldl(above_lower_tiers(Order), Tiers, Lists, [], _),
    append(Lists, Below).

above_lower_tiers(Order, _-Tier, Below, Lower, UpToHere) :-
    maplist(also_above(Order, Lower), Tier, Below),
    ord_union(Lower, Tier, UpToHere).

also_above(Order, Lower, Default, Default-Lows) :-
    below(Order, Default, Own),
    ord_union(Own, Lower, Lows).

%!  admissible_below(+Theory, +Defaults, +Avoid:ordset, :Acceptable, -Below:pairs) is nondet.
%
%   Below orders Defaults and all that lies under them in their tiers, and is the lower
%   end of an admissible ordering of each tier: the other defaults can go on top, by rank.
%
%   The search takes a conflict that a default does not yet outrank, and puts
%   one of its members below that default. It abandons a branch once
%   call(Acceptable, Below) fails. Acceptable must not be helped by more
%   priorities, nor mind which defaults outside Avoid are below others. Then
%   the search has a solution if any admissible ordering is acceptable.

admissible_below(Theory, Defaults, Avoid, Acceptable, Below) :-
    empty_assoc(Empty),
    foldl(entered(Theory), Defaults, Empty, Order),
    completed(Order, [], search(Theory, Avoid, Acceptable), Below).

completed(Order0, Tolerated0, Search, Below) :-
    Search = search(Theory, Avoid, Acceptable),
    assoc_to_list(Order0, Below0),
    call(Acceptable, Below0),
    first_in_conflict(Below0, Theory, Tolerated0, Tolerated, Found),
    (   Found = Default-Cores
    ->  maplist(worth_trying(Theory, Default, Avoid), Cores, Choices),
        map_list_to_pairs(length, Choices, Sized),
        keysort(Sized, [_-Options|_]),
        member(Low, Options),
        put_below(Theory, Default, Low, Order0, Order),
        completed(Order, Tolerated, Search, Below)
    ;   Below = Below0
    ).

first_in_conflict([], _, Tolerated, Tolerated, none).
first_in_conflict([Default-Lows|Below], Theory, Tolerated0, Tolerated, Found) :-
    (   outside(Tolerated0, Default),
        open_conflicts(Theory, Default, Lows, Cores),
        Cores \== []
    ->  Found = Default-Cores,
        Tolerated = Tolerated0
    ;   ord_add_element(Tolerated0, Default, Tolerated1),
        first_in_conflict(Below, Theory, Tolerated1, Tolerated, Found)
    ).

%   A default enters an ordering with all that is always below it.

entered(Theory, Default, Order0, Order) :-
    (   get_assoc(Default, Order0, _)
    ->  Order = Order0
    ;   put_assoc(Default, Order0, [], Order1),
        always_below(Theory, Default, Lows),
        lowest_first(Theory, Lows, Ascending),
        reverse(Ascending, Descending),
        foldl(put_below(Theory, Default), Descending, Order1, Order)
    ).

%   Fails if it would close a cycle.

put_below(_, High, Low, Order, Order) :-
    get_assoc(High, Order, Lows),
    ord_memberchk(Low, Lows),
    !.
put_below(Theory, High, Low, Order0, Order) :-
    entered(Theory, Low, Order0, Order1),
    get_assoc(Low, Order1, Lower),
    ord_add_element(Lower, Low, Lows),
    outside(Lows, High),
    assoc_to_list(Order1, Below1),
    maplist(inherit(High, Lows), Below1, Below),
    ord_list_to_assoc(Below, Order).

inherit(High, New, Default-Lows0, Default-Lows) :-
    (   ( Default == High ; ord_memberchk(High, Lows0) )
    ->  ord_union(Lows0, New, Lows)
    ;   Lows = Lows0
    ).
