:- module(pdr_ce_search,
          [ subsets_that_are/5          % :Minimal, +Theory, +Slice, +Solver, -Choice
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../search/conflict').
:- use_module('../search/parts').
:- use_module('../search/solver').
:- use_module(forced_priority).
:- use_module(preference).
:- use_module(priority).
:- use_module(total_orders).
:- use_module(w, [w_among/5, w_contest/3]).
:- use_module(z_partition).

/** <module> Finding conditionally minimal subsets with few searches for an ordering

Three tests decide whether a subset is chosen, the cheap ones first:

  1. It is not chosen if it is beaten under the priorities that every admissible
     ordering has.
  2. Total orders nearly always decide: see pdr_total_orders.
  3. Otherwise the partial orders are searched.

The order of the ranks is admissible, so the subsets of System W are tried first. Where
each conflict lies within one
rank, they are all the maximal subsets, and there are no others to try.

Priorities can link parts that share no atom. The search starts with the parts
at hand, and takes in another only when the ordering found puts one of its
defaults above a kept one. Without such a link, any unbeaten subset of the other
parts completes the subset at hand. Tiers make no such link: between two subsets,
the highest tier in which they differ decides alone.
*/

:- meta_predicate subsets_that_are(4, +, +, +, -).

%!  subsets_that_are(:Minimal, +Theory, +Slice, +Solver, -Choice) is det.
%
%   Minimal is the third test, conditionally_minimal/4.

subsets_that_are(Minimal, Theory, slice(_, Focus, Others, _), Solver, Choice) :-
    contested(Solver, Settled, Contested),
    w_among(Theory, Solver, Settled, Contested, ByRank),
    (   forall(member(Group, Contested), by_rank(Theory, Group, [_]))
    ->  Choice = ByRank
    ;   append(Focus, Others, Parts),
        Choice = widening(ByRank, pdr_ce_search:by_orderings(Minimal, Theory, Parts, Solver, Settled, Contested), _)
    ).

:- public by_orderings/7.

by_orderings(Minimal, Theory, Parts, Solver, Settled, Contested,
             meeting(Sure, unless(pdr_ce_search:rejected(Minimal, Theory, Parts, Solver, Contests), Levels))) :-
    ord_union(Contested, Defaults),
    include(has_one_of(Defaults), Parts, AtHand),
    maplist(always_kept(Theory), AtHand, Lists),
    append([Settled|Lists], Sure),
    maplist(sure_contest(Theory), Contested, Contests),
    by_rank(Theory, Defaults, Levels).

sure_contest(Theory, Defaults, contest(Defaults, Order)) :-
    maplist(always_below(Theory), Defaults, Lows),
    pairs_keys_values(Within, Defaults, Lows),
    with_tiers(Theory, Defaults, Within, Below),
    below_order(Defaults, Below, Order).

:- public rejected/7.

rejected(_, _, _, Solver, Contests, Kept, Conditions) :-
    outranked(Solver, Contests, Kept, Conditions),
    !.
rejected(Minimal, Theory, Parts, Solver, Contests, Kept, [Condition]) :-
    maplist(arg(1), Contests, Groups),
    by_total_orders(Theory, Solver, Groups, Kept, Verdict),
    (   Verdict == unknown
    ->  never_minimal(Minimal, Theory, Parts, Solver, Groups, Kept, Defaults)
    ;   Verdict = beaten(Defaults)
    ),
    keeps_other_than(Defaults, Kept, Condition).

never_minimal(Minimal, Theory, Parts, Solver, Groups, Kept, Defaults) :-
    include(beaten_by_rank(Theory, Solver, Kept), Groups, Doubtful),
    Doubtful \== [],
    (   member(Defaults, Doubtful)
    ;   Groups = [_, _|_],
        ord_union(Groups, Defaults)
    ),
    partition(has_one_of(Defaults), Parts, AtHand, Others),
    ord_intersection(Kept, Defaults, KeptHere),
    \+ minimal_somehow(Minimal, Theory, AtHand, Others, KeptHere),
    !.

beaten_by_rank(Theory, Solver, Kept, Defaults) :-
    w_contest(Theory, Defaults, Contest),
    preferable(Solver, Contest, Kept, _).

has_one_of(Defaults, Part) :-
    part_defaults(Part, Ids),
    member(Id, Ids),
    ord_memberchk(Id, Defaults),
    !.

%   Kept, a subset of the defaults of Parts, is what some conditionally minimal model keeps of them.

minimal_somehow(Minimal, Theory, Parts, Others, Kept) :-
    with_solver(Theory, Parts, Solver, call(Minimal, Theory, Solver, Kept, Below)),
    findall(High, ( member(High-Lows, Below), ord_intersect(Lows, Kept) ), Highs),
    (   select(Linked, Others, Rest),
        has_one_of(Highs, Linked),
        part_conflict(Theory, any, any_default, Linked, _)
    ->  with_solver(Theory, [Linked], Its,
                   (   solver_defaults(Its, ItsDefaults),
                       sure_contest(Theory, ItsDefaults, Contest),
                       completion(Its, Contest, [], More),
                       ord_union(Kept, More, All),
                       minimal_somehow(Minimal, Theory, [Linked|Parts], Rest, All)
                   ))
    ;   true
    ).

%   Enumerates the subsets that are unbeaten in Contest.

completion(Solver, Contest, Conditions, Kept) :-
    Contest = contest(Defaults, _),
    satisfiable_subset(Solver, Conditions, Defaults, subset(Candidate, _)),
    (   outranked(Solver, [Contest], Candidate, [Condition])
    ->  completion(Solver, Contest, [Condition|Conditions], Kept)
    ;   (   Kept = Candidate
        ;   keeps_other_than(Defaults, Candidate, Condition),
            completion(Solver, Contest, [Condition|Conditions], Kept)
        )
    ).
