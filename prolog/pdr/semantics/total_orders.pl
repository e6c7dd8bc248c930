:- module(pdr_total_orders,
          [ by_total_orders/5           % +Theory, +Solver, +Groups, +Kept, -Verdict
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../search/solver').
:- use_module('../theory/theory').
:- use_module(forced_priority).
:- use_module(tolerance).
:- use_module(z_partition).

/** <module> Deciding conditional minimality by total orders, where they suffice

A total order is admissible if each default is tolerated by those above it. So one is
built as the z-partition is, by removing tolerated defaults. Removing never hurts, so a
demand `Default-Others`, that Default be above all of Others, is met by holding it back.

A rival subset fails to beat the kept one just if some default that it gives up is below
none of its gains. That makes one demand for each rival. If all can be met in one order,
the subset is minimal, whatever the other parts keep. If some rival allows no demand even
by itself, it wins under every admissible ordering, since each extends to a total one.
*/

most_orders(40).

%!  by_total_orders(+Theory, +Solver, +Groups, +Kept, -Verdict) is det.
%
%   Verdict is `minimal`, `beaten(Group)` for one of the contested Groups, or `unknown`.

by_total_orders(Theory, Solver, Groups, Kept, Verdict) :-
    most_orders(Most),
    Search = search(Theory, Solver, Groups, Kept, left(Most)),
    admissible_order(Theory, [], Order),
    (   settled(Search, [], Order, Found)
    ->  Verdict = Found
    ;   Verdict = unknown
    ).

settled(Search, Demands, Order, Verdict) :-
    Search = search(Theory, _, _, _, _),
    (   rival(Search, Order, Group, Options)
    ->  (   member(Demand, Options),
            afforded(Search, Demands),
            admissible_order(Theory, [Demand|Demands], Next)
        *-> settled(Search, [Demand|Demands], Next, Verdict)
        ;   (   Demands == []
            ->  true
            ;   afforded(Search, Demands),
                \+ ( member(Alone, Options), admissible_order(Theory, [Alone], _) )
            ),
            Verdict = beaten(Group)
        )
    ;   Verdict = minimal
    ).

afforded(_, []) :- !.
afforded(search(_, _, _, _, Left), _) :-
    arg(1, Left, Count),
    Count > 0,
    Less is Count - 1,
    nb_setarg(1, Left, Less).

%   Options are the demands against a subset of Group that beats the kept one, the likeliest first.

rival(search(Theory, Solver, Groups, Kept, _), Order, Group, Options) :-
    member(Group, Groups),
    order_levels(Theory, Order, Kept, Group, Levels),
    maximal_subset(Solver, [], Group, Levels, subset(Rival, _)),
    ord_subtract(Rival, Kept, Gains),
    Gains \== [],
    !,
    ord_intersection(Group, Kept, Own),
    ord_subtract(Own, Rival, Losses),
    lowest_first(Theory, Losses, Ascending),
    reverse(Ascending, Descending),
    convlist(demand(Theory, Gains), Descending, Options).

demand(Theory, Gains, Default, Default-Others) :-
    default_priority(Theory, Default, Priority),
    \+ ( member(Gain, Gains), default_priority(Theory, Gain, Higher), Higher > Priority ),
    include(in_tier(Theory, Priority), Gains, Others).

%   A tie goes to the kept defaults. Neighbours that are all kept, or all given up, count as one level.

order_levels(Theory, Order, Kept, Group, Levels) :-
    ord_intersection(Kept, Group, Own, Lost),
    maplist(placed(Theory, Order, kept), Own, Pairs1),
    maplist(placed(Theory, Order, given_up), Lost, Pairs2),
    append(Pairs1, Pairs2, Pairs),
    sort(1, @>=, Pairs, Descending),
    pairs_values(Descending, Fates),
    group_pairs_by_key(Fates, Runs),
    pairs_values(Runs, Levels).

placed(Theory, Order, Fate, Default, place(Priority, Stage, Fate)-(Fate-Default)) :-
    default_priority(Theory, Default, Priority),
    stage(Theory, Order, Default, Stage).

%   An order is `order(Floor, Demands, Removed)`. First come the defaults up to the rank Floor that are not
%   held back, by rank. Then come those that Removed numbers, and then the rest, by rank.

stage(Theory, order(Floor, Demands, Removed), Default, Stage) :-
    rank(Theory, Default, Rank),
    (   Rank =< Floor,
        \+ memberchk(Default-_, Demands)
    ->  Stage = 0-Rank
    ;   get_assoc(Default, Removed, Number)
    ->  Stage = 1-Number
    ;   Stage = 2-Rank
    ).

left(Theory, Order, Default) :-
    stage(Theory, Order, Default, 2-_).

%   Fails if no admissible order meets Demands. Only defaults that stand in the way are looked at.

admissible_order(_, [], order(-1, [], None)) :-
    !,
    empty_assoc(None).
admissible_order(Theory, Demands, Order) :-
    pairs_keys_values(Demands, Held, Lists),
    lowest_first(Theory, Held, [Lowest|_]),
    rank(Theory, Lowest, Floor),
    ord_union(Lists, Wanted),
    empty_assoc(None),
    removed(Theory, Wanted, [], Wanted, order(Floor, Demands, None)-0, Order).

%   Waiting pairs a default with a conflict that it had. Untried are yet to be looked at.

removed(Theory, Wanted0, Waiting0, Untried0, Order0-Count0, Order) :-
    include(left(Theory, Order0), Wanted0, Wanted),
    (   Wanted == []
    ->  Order = Order0
    ;   partition(still_waiting(Theory, Order0), Waiting0, Waiting1, Freed),
        pairs_keys(Waiting1, Stuck0),
        sort(Stuck0, Stuck),
        ord_subtract(Untried0, Stuck, New),
        pairs_keys(Freed, Again),
        append(Again, New, Repeated),
        sort(Repeated, Unordered),
        include(left(Theory, Order0), Unordered, Due),
        lowest_first(Theory, Due, [Default|Defaults]),
        foldl(tried(Theory), [Default|Defaults], Order0-Count0-Blocked, Order1-Count-[]),
        pairs_values(Blocked, Obstacles),
        append(Obstacles, Flat),
        sort(Flat, Untried),
        append(Blocked, Waiting1, Waiting),
        removed(Theory, Wanted, Waiting, Untried, Order1-Count, Order)
    ).

still_waiting(Theory, Order, _-Obstacles) :-
    maplist(left(Theory, Order), Obstacles).

tried(Theory, Default, Order0-Count0-Blocked0, Order-Count-Blocked) :-
    (   obstacles(Theory, Order0, Default, Obstacles)
    ->  Order-Count = Order0-Count0,
        Blocked0 = [Default-Obstacles|Blocked]
    ;   Order0 = order(Floor, Demands, Removed0),
        Count is Count0 + 1,
        put_assoc(Default, Removed0, Count, Removed),
        Order = order(Floor, Demands, Removed),
        Blocked0 = Blocked
    ).

obstacles(Theory, Order, Default, Obstacles) :-
    Order = order(_, Demands, _),
    (   member(Default-Others, Demands),
        member(Other, Others),
        left(Theory, Order, Other)
    ->  Obstacles = [Other]
    ;   \+ most_general(Theory, Default),
        conflicts(Theory, Default, left(Theory, Order), [Obstacles|_])
    ).
