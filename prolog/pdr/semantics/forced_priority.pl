:- module(pdr_forced_priority,
          [ always_below/3,             % +Theory, +Default, -Lows
            always_kept/3,              % +Theory, +Part, -Defaults
            open_conflicts/4,           % +Theory, +Default, +Lows, -Cores
            worth_trying/5,             % +Theory, +Default, +Avoid, +Core, -Options
            lowest_first/3              % +Theory, +Defaults, -Sorted
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../search/conflict').
:- use_module('../search/parts').
:- use_module('../search/propagation').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(tolerance).
:- use_module(z_partition).

/** <module> What shortens the search for orderings: priorities that are forced, and choices that are not worth trying

All of it is about the order within one tier.
*/

%!  always_below(+Theory, +Default, -Lows:ordset) is det.
%
%   Each of Lows is below Default in every admissible ordering: whichever member
%   of some conflict goes below Default, it comes along. Priorities that only
%   several conflicts force together may be missing.

always_below(Theory, Default, Lows) :-
    default_antecedent(Theory, Default, Antecedent),
    default_priority(Theory, Default, Priority),
    cached(Theory, always_below(Priority, Antecedent), Lows, unavoidable(Theory, Default, [], [], Lows)).

unavoidable(Theory, Default, SetAside0, Lows0, Lows) :-
    open_conflicts(Theory, Default, SetAside0, Cores),
    (   Cores == []
    ->  Lows = Lows0
    ;   foldl(drawn_from(Theory, Default), Cores, SetAside0-Lows0, SetAside-Lows1),
        unavoidable(Theory, Default, SetAside, Lows1, Lows)
    ).

drawn_from(Theory, Default, Core, SetAside0-Lows0, SetAside-Lows) :-
    candidates(Theory, Default, Core, Candidates),
    maplist(comes_along(Theory, Default), Candidates, [Along|Others]),
    foldl(ord_intersection, Others, Along, Common),
    ord_union(Lows0, Common, Lows),
    Candidates = [Lowest|_],
    ord_union([SetAside0, Common, [Lowest]], SetAside).

%   Only lower ranks are followed, so that the recursion ends.

comes_along(Theory, Default, Candidate, Along) :-
    rank(Theory, Default, High),
    rank(Theory, Candidate, Low),
    (   Low < High
    ->  always_below(Theory, Candidate, Lows),
        ord_add_element(Lows, Candidate, Along)
    ;   Along = [Candidate]
    ).

%!  always_kept(+Theory, +Part, -Defaults) is det.
%
%   Every minimal subset keeps Defaults, since Part is just what their own antecedent makes of its facts.
%   The defaults that are not below such a one have a model there, and it beats any that gives that one up.

always_kept(Theory, Part, Defaults) :-
    part_defaults(Part, Unsorted),
    sort(Unsorted, Ids),
    by_rank(Theory, Ids, [Highest|_]),
    map_list_to_pairs(verification(Theory), Highest, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Classes),
    new_assignment(Theory, 0, Assignment),
    findall(Id, ( member(Verified-Class, Classes), leaves_part(Theory, Assignment, Verified, Part), member(Id, Class) ),
            Defaults).

leaves_part(Theory, Assignment, Evidence, part(_, Strict, Defaults, [])) :-
    activated(Assignment, Evidence, true, _, forced(Values, _)),
    forall(( member(Id-Constraint, Defaults) ; member(Id-Constraint, Strict) ),
           ( theory_constraint(Theory, Id, Written), simplified(Written, Values, Constraint) )).

%!  open_conflicts(+Theory, +Default, +Lows:ordset, -Cores) is det.
%
%   Cores are conflicts of Default that hold none of Lows, as in conflicts/4.

open_conflicts(Theory, Default, Lows, Cores) :-
    (   most_general(Theory, Default)
    ->  Cores = []
    ;   conflicts(Theory, Default, outside(Lows), Cores)
    ).

%!  worth_trying(+Theory, +Default, +Avoid:ordset, +Core, -Options) is det.
%
%   Options are the members of Core to try below Default, those outside Avoid first.
%   A most general default needs nothing below it, so one outside Avoid can go
%   under all the others at no cost. A default that always has another option
%   below it is never the better choice.

worth_trying(Theory, Default, Avoid, Core, Options) :-
    candidates(Theory, Default, Core, Candidates),
    (   member(Free, Candidates),
        most_general(Theory, Free),
        outside(Avoid, Free)
    ->  Options = [Free]
    ;   exclude(above_one_of(Theory, Candidates), Candidates, Useful),
        partition(outside(Avoid), Useful, Harmless, Harmful),
        append(Harmless, Harmful, Options)
    ).

above_one_of(Theory, Candidates, Default) :-
    always_below(Theory, Default, Lows),
    member(Low, Candidates),
    ord_memberchk(Low, Lows).

%   A default with the same antecedent needs a member of Core below it as well.
%   The rest come lowest rank first.

candidates(Theory, Default, Core, Candidates) :-
    default_antecedent(Theory, Default, Antecedent),
    exclude(has_antecedent(Theory, Antecedent), Core, Others),
    lowest_first(Theory, Others, Candidates).

has_antecedent(Theory, Antecedent, Default) :-
    default_antecedent(Theory, Default, Antecedent).

%!  lowest_first(+Theory, +Defaults, -Sorted) is det.

lowest_first(Theory, Defaults, Sorted) :-
    map_list_to_pairs(rank(Theory), Defaults, Pairs0),
    keysort(Pairs0, Pairs),
    pairs_values(Pairs, Sorted).
