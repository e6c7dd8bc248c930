:- module(pdr_defeat,
          [ undefeated/3                % +Theory, +Slice, -Kept
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../search/propagation').
:- use_module('../theory/theory').
:- use_module(tolerance).
:- use_module(z_partition).

/** <module> The usual case: intervals on one atom, where the more specific default wins

Take the defaults from the highest rank down, and keep each whose interval meets those kept
so far. Then each that is given up clashes with one that is kept. If that one defeats it, by being
above it in every admissible ordering, the kept subset is preferable to every other under each
ordering. So it alone is conditionally minimal, and no search is needed.
*/

%!  undefeated(+Theory, +Slice, -Kept:ordset) is semidet.
%
%   Kept is the only conditionally minimal subset of the focus of Slice. Fails if that is not plain.

undefeated(Theory, slice(_, Focus, _, _), Kept) :-
    foldl(greedy(Theory), Focus, Unsorted-Defeats, []-[]),
    keysort(Defeats, Sorted),
    group_pairs_by_key(Sorted, ByWinner),
    forall(( member(Winner-Losers, ByWinner), Winner \== evidence ), defeats(Theory, Winner, Losers)),
    sort(Unsorted, Kept).

%   A range is range(Low, Source, High, Source), where a Source is a default, or `evidence` for all that is binding.

greedy(Theory, part([_], Strict, Defaults, Evidence), Kept0-Defeats0, Kept-Defeats) :-
    pairs_values(Strict, Constraints),
    append(Constraints, Evidence, Binding),
    foldl(narrowed(evidence), Binding, range(0, evidence, 1, evidence), Range),
    map_list_to_pairs(default_rank(Theory), Defaults, Pairs),
    sort(1, @>=, Pairs, Ranked),
    pairs_values(Ranked, Descending),
    foldl(taken, Descending, Range-Kept0-Defeats0, _-Kept-Defeats).

default_rank(Theory, Id-_, Rank) :-
    rank(Theory, Id, Rank).

taken(Id-Constraint, Range0-Kept0-Defeats0, Range-Kept-Defeats) :-
    atom_interval(Constraint, _, L, U),
    Range0 = range(Low, Lower, High, Upper),
    (   ( U < Low -> Winner = Lower ; L > High -> Winner = Upper )
    ->  Range-Kept0-Defeats0 = Range0-Kept-[Winner-Id|Defeats]
    ;   narrowed(Id, Constraint, Range0, Range),
        Kept0-Defeats0 = [Id|Kept]-Defeats
    ).

narrowed(Source, Constraint, range(Low0, Lower0, High0, Upper0), range(Low, Lower, High, Upper)) :-
    atom_interval(Constraint, _, L, U),
    ( L > Low0 -> Low-Lower = L-Source ; Low-Lower = Low0-Lower0 ),
    ( U < High0 -> High-Upper = U-Source ; High-Upper = High0-Upper0 ).

%   A default is above those of lower tiers, and above each that is by itself in conflict with it.

defeats(Theory, Winner, Losers) :-
    default_priority(Theory, Winner, Priority),
    include(in_tier(Theory, Priority), Losers, Peers),
    (   Peers == []
    ->  true
    ;   verification(Theory, Winner, Verified),
        implied_values(Theory, Verified, Values),
        interval_given(Theory, Values, Winner, Atom, Low, High),
        forall(member(Peer, Peers), ( interval_given(Theory, Values, Peer, Atom, L, U), ( U < Low ; L > High ) ))
    ).

interval_given(Theory, Values, Id, Atom, Lower, Upper) :-
    theory_constraint(Theory, Id, Written),
    simplified(Written, Values, Constraint),
    atom_interval(Constraint, Atom, Lower, Upper).
