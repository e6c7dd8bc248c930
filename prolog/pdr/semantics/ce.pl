:- module(pdr_ce,
          [ ce_choice/4                 % +Theory, +Slice, +Space, -Choice
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../search/conflict').
:- use_module('../search/parts').
:- use_module('../search/subsets').
:- use_module(preference).
:- use_module(priority).
:- use_module(w).
:- use_module(z_partition).

/** <module> Conditional entailment

A subset is chosen if, under some admissible priority ordering, no satisfiable
subset beats it. Three tests decide that, the cheap ones first:

  1. It is not chosen if it is beaten under the priorities that every admissible
     ordering has.
  2. It is chosen if System W chooses it, since the order of the ranks is admissible.
  3. Otherwise the orderings are searched.

So the subsets of System W are tried first. Where each conflict lies within one
rank, they are all the maximal subsets, and there are no others to try.

Priorities can link parts that share no atom. The search starts with the parts
at hand, and takes in another only when the ordering found puts one of its
defaults above a kept one. Without such a link, any unbeaten subset of the other
parts completes the subset at hand.
*/

%!  ce_choice(+Theory, +Slice, +Space, -Choice) is det.

ce_choice(Theory, slice(_, Focus, Others, _), Space, Choice) :-
    contested(Space, Settled, Contested),
    w_among(Theory, Space, Settled, Contested, ByRank),
    (   forall(member(Group, Contested), by_rank(Theory, Group, [_]))
    ->  Choice = ByRank
    ;   append(Focus, Others, Parts),
        Choice = widening(ByRank, pdr_ce:by_orderings(Theory, Parts, Space, Settled, Contested), _)
    ).

:- public by_orderings/6.

by_orderings(Theory, Parts, Space, Settled, Contested,
             meeting(Settled, unless(pdr_ce:rejected(Theory, Parts, Space, Contests)))) :-
    maplist(sure_contest(Theory), Contested, Contests).

sure_contest(Theory, Defaults, contest(Defaults, Order)) :-
    maplist(always_below(Theory), Defaults, Lows),
    pairs_keys_values(Below, Defaults, Lows),
    below_order(Defaults, Below, Order).

:- public rejected/6.

rejected(_, _, Space, Contests, Kept, Conditions) :-
    outranked(Space, Contests, Kept, Conditions),
    !.
rejected(Theory, Parts, Space, Contests, Kept, [Condition]) :-
    maplist(arg(1), Contests, Groups),
    include(beaten_by_rank(Theory, Space, Kept), Groups, Doubtful),
    Doubtful \== [],
    (   member(Defaults, Doubtful)
    ;   Groups = [_, _|_],
        ord_union(Groups, Defaults)
    ),
    partition(has_one_of(Defaults), Parts, AtHand, Others),
    ord_intersection(Kept, Defaults, KeptHere),
    \+ minimal_somehow(Theory, AtHand, Others, KeptHere),
    !,
    keeps_other_than(Defaults, Kept, Condition).

beaten_by_rank(Theory, Space, Kept, Defaults) :-
    w_contest(Theory, Defaults, Contest),
    beaten(Space, Contest, Kept, _).

has_one_of(Defaults, Part) :-
    part_defaults(Part, Ids),
    member(Id, Ids),
    ord_memberchk(Id, Defaults),
    !.

%   Kept, a subset of the defaults of Parts, is what some conditionally minimal model keeps of them.

minimal_somehow(Theory, Parts, Others, Kept) :-
    with_space(Theory, Parts, Space,
               (   space_defaults(Space, Defaults),
                   ord_subtract(Defaults, Kept, GivenUp),
                   admissible_below(Theory, GivenUp, Kept, unbeaten(Space, Defaults, Kept), Below)
               )),
    findall(High, ( member(High-Lows, Below), ord_intersect(Lows, Kept) ), Highs),
    (   select(Linked, Others, Rest),
        has_one_of(Highs, Linked),
        part_conflict(Theory, any, any_default, Linked, _)
    ->  with_space(Theory, [Linked], Its,
                   (   space_defaults(Its, ItsDefaults),
                       sure_contest(Theory, ItsDefaults, Contest),
                       completion(Its, Contest, [], More),
                       ord_union(Kept, More, All),
                       minimal_somehow(Theory, [Linked|Parts], Rest, All)
                   ))
    ;   true
    ).

unbeaten(Space, Defaults, Kept, Below) :-
    below_order(Defaults, Below, Order),
    \+ beaten(Space, contest(Defaults, Order), Kept, _).

%   Enumerates the subsets that are unbeaten in Contest.

completion(Space, Contest, Conditions, Kept) :-
    Contest = contest(Defaults, _),
    space_subset(Space, Conditions, Defaults, subset(Candidate, _)),
    (   outranked(Space, [Contest], Candidate, [Condition])
    ->  completion(Space, Contest, [Condition|Conditions], Kept)
    ;   (   Kept = Candidate
        ;   keeps_other_than(Defaults, Candidate, Condition),
            completion(Space, Contest, [Condition|Conditions], Kept)
        )
    ).
