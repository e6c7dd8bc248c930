:- module(pdr_fates,
          [ bearing/3,                  % +Models, +Also, -Ids
            fates/6,                    % +Models, +Extent, +Defaults, +Subsets0, -Subsets, -Fates
            loss/6                      % +Posed, +Models, +Rules, +Subsets, +Default, -Loss
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../search/choice').
:- use_module('../search/conflict').
:- use_module('../search/solver').
:- use_module('../semantics/z', [least_satisfiable_rank/4]).
:- use_module('../semantics/z_partition').
:- use_module('../theory/theory').
:- use_module(citation).
:- use_module(forcing).
:- use_module(specificity).

/** <module> What became of each default */

small_focus(12).

%!  bearing(+Models, +Also, -Ids) is det.
%
%   Ids are the defaults that a short account tells of, the most telling first: those among Also, those
%   whose head shares an atom with the question, and in a small focus the others. Higher ranks lead.

bearing(models(Theory, slice(Probe, Focus, _, _), _, _), Also, Ids) :-
    ( Probe = ask(Psi, _) -> formula_atoms(Psi, Asked) ; formula_atoms(Probe, Asked) ),
    findall(Pair, ( member(part(_, _, Pairs, _), Focus), member(Pair, Pairs) ), Defaults),
    length(Defaults, Count),
    small_focus(Small),
    findall(key(Group, Depth, Id)-Id,
            (   member(Id-Constraint, Defaults),
                (   memberchk(Id, Also)
                ->  Group = 1
                ;   about(Theory, Asked, Id, Constraint)
                ->  Group = 2
                ;   Count =< Small,
                    Group = 3
                ),
                ( rank(Theory, Id, Rank) -> Depth is -Rank ; Depth = 0 )
            ),
            Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Ids).

about(Theory, Asked, Id, Constraint) :-
    formula_atoms(Constraint, Atoms),
    default_antecedent(Theory, Id, Antecedent),
    formula_atoms(Antecedent, Conditions),
    ord_subtract(Atoms, Conditions, Head),
    ord_intersect(Head, Asked).

%!  fates(+Models, +Extent, +Defaults:ordset, +Subsets0, -Subsets, -Fates) is det.
%
%   Fates is `fates(Kept, Overridden, Disputed)`: those of Defaults that every chosen subset keeps, that none
%   does, and the rest. Subsets add enough chosen subsets to Subsets0 to show that. If Extent is `brief`, nothing
%   is said of a default that all of Subsets keep: it is dear to prove that no other subset drops it.

fates(Models, Extent, Defaults, Subsets0, Subsets, Fates) :-
    maplist(arg(1), Subsets0, Keeping),
    foldl(ord_intersection, Keeping, Defaults, Always),
    ord_union(Keeping, Sometimes),
    ord_subtract(Defaults, Sometimes, Never),
    ( Extent == brief -> Kept = [] ; Kept = Always ),
    maplist(negation, Kept, Dropped),
    append(Never, Dropped, Departures),
    junction(or, Departures, Otherwise),
    (   Models \= models(_, _, _, exactly(_)),
        Otherwise \== false,
        chosen(Models, [Otherwise], true, Found),
        Found \== none
    ->  append(Subsets0, [Found], More),
        fates(Models, Extent, Defaults, More, Subsets, Fates)
    ;   Subsets = Subsets0,
        ord_union(Always, Never, Settled),
        ord_subtract(Defaults, Settled, Open),
        Fates = fates(Kept, Never, Open)
    ).

%!  loss(+Posed, +Models, +Rules, +Subsets, +Default, -Loss:dict) is det.
%
%   Loss says why one of Subsets lacks Default. Rules are as in applying/3. A default that
%   fits with those kept can only have been drowned by a conflict elsewhere.

loss(Posed, Models, Rules, Subsets, Default,
     _{fact: Record, conflict: Records, drowned: @(Drowned), by_priority: @(ByPriority)}) :-
    Models = models(Theory, _, _, _),
    (   conflict_with(Posed, Models, Rules, Subsets, Default, Ids)
    ->  Drowned = false,
        ord_del_element(Ids, Default, Conflict)
    ;   Drowned = true,
        drowning(Posed, Models, Conflict)
    ),
    include(is_default(Theory), Conflict, Winners),
    (   Winners \== [],
        maplist(in_higher_tier(Theory, Default), Winners)
    ->  ByPriority = true
    ;   ByPriority = false
    ),
    maplist(fact_record(Theory), [Default|Conflict], [Record|Records]).

%   The plainest reason comes first: one rule with another interval, best one that outranks it; or else higher tiers alone.

conflict_with(Posed, models(Theory, Slice, _, _), Rules, Subsets, Default, Ids) :-
    memberchk(rule(Default, Lower, Upper), Rules),
    member(Wanted, [outranking, any]),
    member(rule(Winner, Least, Most), Rules),
    ( Least > Upper ; Most < Lower ),
    ( Wanted == any ; in_higher_tier(Theory, Default, Winner) ; plainly_within_class(Theory, Winner, Default) ),
    member(subset(Kept, _), Subsets),
    ord_memberchk(Winner, Kept),
    !,
    forcing_among(Posed, Slice, [Default, Winner], true, Ids).
conflict_with(Posed, Models, _, Subsets, Default, Ids) :-
    once(( member(subset(Kept, Case), Subsets), \+ ord_memberchk(Default, Kept) )),
    Models = models(Theory, _, _, _),
    include(in_higher_tier(Theory, Default), Kept, Higher),
    (   Higher \== [],
        Rivals = Higher
    ;   Rivals = Kept
    ),
    forcing(Posed, Models, subset([Default|Rivals], Case), true, Ids).

in_higher_tier(Theory, Default, Other) :-
    default_priority(Theory, Default, Own),
    default_priority(Theory, Other, Its),
    Its > Own.

drowning(Posed, models(Theory, Slice, Solver, _), Ids) :-
    least_satisfiable_rank(Theory, Slice, Solver, Floor),
    Lost is Floor - 1,
    Slice = slice(_, Focus, Others, Forced),
    append(Focus, Others, Parts),
    member(Part, Parts),
    part_conflict(Theory, any, from_rank(Theory, Lost), Part, Core),
    !,
    forcing_among(Posed, slice(_, [Part], _, Forced), Core, true, Ids).
