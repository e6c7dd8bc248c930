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
:- use_module('../search/levels').
:- use_module(tolerance).

/** <module> The z-partition

Level 0 holds the defaults that all the defaults tolerate. Each next level holds
those that are tolerated by the defaults in no level so far. Each tier is
partitioned by itself, and its levels follow those of the tier below.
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
    unranked_defaults(Theory, unranked(Ranks), Defaults, Remaining),
    levels(Remaining, Theory, Floor, Ranks, Own, Found),
    (   Found == ranked
    ->  length(Own, Count),
        Next is Floor + Count,
        append(Own, Higher, Levels),
        tiers(Tiers, Theory, Next, Ranks, Higher, Floors, Outcome)
    ;   Outcome = Found
    ).

levels(Remaining0, Theory, Rank, Ranks, Levels, Outcome) :-
    format(string(Activity), "finding level ~d of the z-partition", [Rank]),
    progress(Activity),
    tolerated_by_all(Theory, unranked(Ranks), Remaining0, Level, Remaining),
    (   Level == []
    ->  Levels = [],
        remaining_defaults(Remaining, Stuck),
        ( Stuck == [] -> Outcome = ranked ; Outcome = stuck(Stuck) )
    ;   maplist(ranked(Ranks, Rank), Level),
        Levels = [Level|Higher],
        Next is Rank + 1,
        levels(Remaining, Theory, Next, Ranks, Higher, Outcome)
    ).

ranked(Ranks, Rank, Id) :-
    setarg(Id, Ranks, Rank).

unranked(Ranks, Id) :-
    arg(Id, Ranks, Rank),
    Rank == open.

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
