:- module(pdr_preference,
          [ preferable/4,               % +Solver, +Contest, +Kept, -Better
            outranked/4,                % +Solver, +Contests, +Kept, -Conditions
            contest_levels/2,           % +Contests, -Levels
            keeps_other_than/3,         % +Defaults, +Kept, -Condition
            below_order/3               % +Defaults, +Below, -Order
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../search/solver').

/** <module> Preference between subsets under a priority ordering

One subset is preferable to another, or beats it, if it keeps a default that the
other gives up, and each default that it gives up in return is below such a default.

A contest is `contest(Defaults, Order)`. Order is a list of `Lows-Highs` ordsets
whose Lows partition Defaults. Each of Lows is below each of Highs.
*/

%!  preferable(+Solver, +Contest, +Kept, -Better) is semidet.
%
%   Better is a satisfiable subset of the defaults in Contest that beats Kept.

preferable(Solver, Contest, Kept, Better) :-
    Contest = contest(Defaults, _),
    beats(Contest, Kept, =, Condition),
    Condition \== false,
    satisfiable_subset(Solver, [Condition], Defaults, subset(Better, _)).

%   With `=`, Condition is met by the subsets that beat Set. With `negation`,
%   and the defaults that a subset gives up as Set, by the subsets that it beats.

beats(Contest, Set, Sign, Condition) :-
    Contest = contest(Defaults, _),
    ord_subtract(Defaults, Set, Gains),
    signed(or, Sign, Gains, Gain),
    no_worse(Set, Sign, Contest, NoWorse),
    junction(and, [Gain, NoWorse], Condition).

no_worse(Set, Sign, contest(_, Order), Condition) :-
    convlist(made_up_for(Set, Sign), Order, Trades),
    junction(and, Trades, Condition).

made_up_for(Set, Sign, Lows-Highs, Condition) :-
    ord_intersection(Lows, Set, AtStake),
    AtStake \== [],
    ord_subtract(Highs, Set, Gains),
    signed(and, Sign, AtStake, NoLoss),
    signed(or, Sign, Gains, Gain),
    junction(or, [NoLoss, Gain], Condition).

signed(Connective, Sign, Defaults, Formula) :-
    maplist(Sign, Defaults, Literals),
    junction(Connective, Literals, Formula).

%!  outranked(+Solver, +Contests, +Kept, -Conditions) is semidet.
%
%   Kept is beaten in one of Contests. Conditions rule it out, along with all
%   that the best subset found above it beats, and rule out no unbeaten subset.

outranked(Solver, Contests, Kept, Conditions) :-
    maplist(no_worse(Kept, =), Contests, NoWorse),
    contest_levels(Contests, Levels),
    ord_union(Levels, Defaults),
    maximal_subset(Solver, NoWorse, Defaults, Levels, subset(Best, _)),
    ord_subtract(Best, Kept, Gained),
    convlist(outranked_in(Kept, Best, Gained), Contests, Conditions),
    Conditions \== [].

outranked_in(Kept, Best, Gained, Contest, and-[NotBeaten, NotKept]) :-
    Contest = contest(Defaults, _),
    ord_intersect(Defaults, Gained),
    ord_subtract(Defaults, Best, GivenUp),
    beats(Contest, GivenUp, negation, Beaten),
    negation(Beaten, NotBeaten),
    keeps_other_than(Defaults, Kept, NotKept).

%!  contest_levels(+Contests, -Levels:list(ordset)) is det.
%
%   Levels hold the defaults of Contests, each after all that are above it. So a
%   subset that is maximal in Levels is unbeaten.

contest_levels(Contests, Levels) :-
    findall(Count-Lows,
            ( member(contest(_, Order), Contests), member(Lows-Highs, Order), length(Highs, Count) ),
            Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups),
    pairs_values(Groups, Sets),
    maplist(ord_union, Sets, Levels).

%!  keeps_other_than(+Defaults, +Kept, -Condition) is det.
%
%   Condition is met by the subsets that keep one of Defaults outside Kept.

keeps_other_than(Defaults, Kept, Condition) :-
    ord_subtract(Defaults, Kept, Others),
    junction(or, Others, Condition).

%!  below_order(+Defaults, +Below:pairs, -Order) is det.
%
%   Below pairs defaults with the ordsets of those below them. Order is that
%   relation within Defaults.

below_order(Defaults, Below, Order) :-
    findall(Low-High,
            (   member(High-Lows, Below),
                ord_memberchk(High, Defaults),
                ord_intersection(Lows, Defaults, Within),
                member(Low, Within)
            ),
            Edges0),
    sort(Edges0, Edges),
    group_pairs_by_key(Edges, Covered),
    pairs_keys(Covered, CoveredLows),
    ord_subtract(Defaults, CoveredLows, Top),
    findall([Low]-Highs, member(Low-Highs, Covered), Rest),
    Order = [Top-[]|Rest].
