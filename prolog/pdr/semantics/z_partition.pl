:- module(pdr_z_partition,
          [ ranking/2,                  % +Theory, -Outcome
            z_levels/2,                 % +Theory, -Levels
            rank/3,                     % +Theory, +Default, -Rank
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

/** <module> The z-partition

Level 0 holds the defaults that all the defaults tolerate. Each next level holds
those that are tolerated by the defaults in no level so far.

An antecedent that is not tolerated keeps the conflict that showed it, and is
tried again only when a member of that conflict has found its level.
*/

%!  ranking(+Theory, -Outcome) is det.
%
%   Outcome is `ranked`; `modelless(Part)` if the facts have no model all
%   together; or `stuck(Defaults)` if Defaults tolerate none of their own.

ranking(Theory, Outcome) :-
    cached(Theory, ranking, Outcome, partitioned(Theory, Outcome)).

partitioned(Theory, modelless(Part)) :-
    modelless_part(Theory, Part),
    !.
partitioned(Theory, Outcome) :-
    theory_defaults(Theory, Defaults),
    map_list_to_pairs(default_antecedent(Theory), Defaults, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Classes),
    last([0|Defaults], Last),
    compound_name_arity(Ranks, ranks, Last),
    antecedent_findings(Theory, Classes, open_conflict(Theory, Ranks), Pending),
    levels(Pending, Theory, 0, Ranks, Levels, Outcome),
    (   Outcome == ranked
    ->  findall(Id-Rank, ( member(Id, Defaults), arg(Id, Ranks, Rank) ), Ranked),
        cache(Theory, [levels-Levels|Ranked])
    ;   true
    ).

open_conflict(Theory, Ranks, Part, conflict(Core, Part)) :-
    part_conflict(Theory, any, unranked(Ranks), Part, Core).

unranked(Ranks, Id) :-
    arg(Id, Ranks, Rank),
    var(Rank).

levels([], _, _, _, [], ranked) :- !.
levels(Pending0, Theory, Rank, Ranks, Levels, Outcome) :-
    format(string(Activity), "finding level ~d of the z-partition", [Rank]),
    progress(Activity),
    tolerated(Pending0, Theory, Ranks, Tolerated, Pending),
    (   Tolerated == []
    ->  pairs_keys(Pending, Classes),
        append(Classes, Ids),
        sort(Ids, Stuck),
        Outcome = stuck(Stuck)
    ;   sort(Tolerated, Level),
        maplist(ranked(Ranks, Rank), Level),
        Levels = [Level|Higher],
        Next is Rank + 1,
        levels(Pending, Theory, Next, Ranks, Higher, Outcome)
    ).

ranked(Ranks, Rank, Id) :-
    arg(Id, Ranks, Rank).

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
