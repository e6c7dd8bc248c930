:- module(pdr_z_partition,
          [ ranking/2,                  % +Theory, -Outcome
            z_levels/2,                 % +Theory, -Levels
            rank/3,                     % +Theory, +Default, -Rank
            most_general/2,             % +Theory, +Default
            from_rank/3,                % +Theory, +Floor, +Default
            by_rank/3                   % +Theory, +Defaults, -Levels
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module('../search/common_slices').
:- use_module('../search/conflict').
:- use_module('../search/hierarchy').
:- use_module(tolerance).

/** <module> The z-partition

Level 0 holds the defaults that all the defaults tolerate. Each next level holds
those that are tolerated by the defaults in no level so far. Each tier is
partitioned by itself, and its levels follow those of the tier below.

An antecedent that is not tolerated keeps the conflict that showed it, and is
tried again only when a member of that conflict has found its level. The levels
of a plain class hierarchy are known beforehand: see pdr_hierarchy.
*/

%!  ranking(+Theory, -Outcome) is det.
%
%   Outcome is `ranked`; `modelless(Priority, Part)` as in
%   modelless_tier/3; or `stuck(Defaults)` if Defaults tolerate none of their own.

ranking(Theory, Outcome) :-
    cached(Theory, ranking, Outcome, partitioned(Theory, Outcome)).

partitioned(Theory, modelless(Priority, Part)) :-
    modelless_tier(Theory, Priority, Part),
    !.
partitioned(Theory, Outcome) :-
    theory_tiers(Theory, Tiers),
    theory_size(Theory, _, FactCount),
    compound_name_arity(Ranks, ranks, FactCount),
    tiers(Tiers, Theory, 0, Ranks, Levels, Floors, Outcome),
    (   Outcome == ranked
    ->  theory_defaults(Theory, Defaults),
        findall(Id-Rank, ( member(Id, Defaults), arg(Id, Ranks, Rank) ), Ranked, Floors),
        cache(Theory, [levels-Levels|Ranked])
    ;   true
    ).

%   Ranks holds `open` for a default of the tier at hand, until that has found its level.

tiers([], _, _, _, [], [], ranked).
tiers([Priority-Defaults|Tiers], Theory, Floor, Ranks, Levels, [floor(Priority)-Floor|Floors], Outcome) :-
    maplist(ranked(Ranks, open), Defaults),
    map_list_to_pairs(default_antecedent(Theory), Defaults, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Classes),
    hierarchy_levels(Theory, unranked(Ranks), Classes, Known, Others),
    antecedent_findings(Theory, Others, open_conflict(Theory, Ranks), Pending),
    levels(Pending, Known, Theory, Floor, Ranks, Own, Found),
    (   Found == ranked
    ->  length(Own, Count),
        Next is Floor + Count,
        append(Own, Higher, Levels),
        tiers(Tiers, Theory, Next, Ranks, Higher, Floors, Outcome)
    ;   Outcome = Found
    ).

open_conflict(Theory, Ranks, Part, conflict(Core, Part)) :-
    part_conflict(Theory, any, unranked(Ranks), Part, Core).

unranked(Ranks, Id) :-
    arg(Id, Ranks, Rank),
    Rank == open.

levels([], [], _, _, _, [], ranked) :- !.
levels(Pending0, Known0, Theory, Rank, Ranks, Levels, Outcome) :-
    format(string(Activity), "finding level ~d of the z-partition", [Rank]),
    progress(Activity),
    tolerated(Pending0, Theory, Ranks, Found, Pending),
    ( Known0 = [Plain|Known] -> append(Plain, Found, Tolerated) ; Known-Tolerated = []-Found ),
    (   Tolerated == []
    ->  pairs_keys(Pending, Classes),
        append(Classes, Ids),
        sort(Ids, Stuck),
        Outcome = stuck(Stuck)
    ;   sort(Tolerated, Level),
        maplist(ranked(Ranks, Rank), Level),
        Levels = [Level|Higher],
        Next is Rank + 1,
        levels(Pending, Known, Theory, Next, Ranks, Higher, Outcome)
    ).

ranked(Ranks, Rank, Id) :-
    setarg(Id, Ranks, Rank).

tolerated([], _, _, [], []).
tolerated([Ids-Conflicts0|Pending0], Theory, Ranks, Tolerated0, Pending1) :-
    lasting(Conflicts0, Theory, Ranks, Conflicts),
    (   Conflicts == []
    ->  append(Ids, Tolerated, Tolerated0),
        Pending1 = Pending
    ;   Tolerated0 = Tolerated,
        Pending1 = [Ids-Conflicts|Pending]
    ),
    tolerated(Pending0, Theory, Ranks, Tolerated, Pending).

lasting([], _, _, []).
lasting([conflict(Core, Part)|Rest], Theory, Ranks, Conflicts) :-
    (   maplist(unranked(Ranks), Core)
    ->  Conflicts = [conflict(Core, Part)|Rest]
    ;   open_conflict(Theory, Ranks, Part, Conflict)
    ->  Conflicts = [Conflict|Rest]
    ;   lasting(Rest, Theory, Ranks, Conflicts)
    ).

%!  z_levels(+Theory, -Levels:list(ordset)) is det.
%!  rank(+Theory, +Default, -Rank) is semidet.
%
%   The most general level, of rank 0, comes first. Both fail until Theory is `ranked`.

z_levels(Theory, Levels) :-
    cached(Theory, levels, Levels).

rank(Theory, Default, Rank) :-
    cached(Theory, Default, Rank).

%!  most_general(+Theory, +Default) is semidet.
%
%   Default is in the first level of its tier, so the whole tier tolerates it.

most_general(Theory, Default) :-
    default_priority(Theory, Default, Priority),
    cached(Theory, floor(Priority), Floor),
    rank(Theory, Default, Floor).

%!  from_rank(+Theory, +Floor, +Default) is semidet.

from_rank(Theory, Floor, Default) :-
    rank(Theory, Default, Rank),
    Rank >= Floor.

%!  by_rank(+Theory, +Defaults:ordset, -Levels:list(ordset)) is det.
%
%   Levels groups Defaults by rank, the most specific first.

by_rank(Theory, Defaults, Levels) :-
    map_list_to_pairs(rank(Theory), Defaults, Pairs0),
    sort(1, @>=, Pairs0, Pairs),
    group_pairs_by_key(Pairs, Ranked),
    pairs_values(Ranked, Levels).
