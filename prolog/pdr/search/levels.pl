:- module(pdr_levels,
          [ unranked_defaults/4,        % +Theory, :Unranked, +Defaults, -Remaining
            tolerated_by_all/5,         % +Theory, :Unranked, +Remaining0, -Tolerated, -Remaining
            remaining_defaults/2        % +Remaining, -Defaults
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../theory/theory').
:- use_module(common_slices).
:- use_module(conflict).
:- use_module(deep_slices).
:- use_module(hierarchy).

/** <module> Which of the remaining defaults the others tolerate, without asking each at each level

Defaults with one antecedent are a class, and are tolerated alike. The levels of a plain
hierarchy are known beforehand. Any other class that is not tolerated keeps the conflict
that showed it, and is tried again only when a member of that conflict has found its level.

Remaining is `remaining(Known, Pending)`. Pending pairs each class with a `conflict(Core, Part)`
for each part that may still be in the way, and then `unexplored` unless those are all.
*/

:- meta_predicate
    unranked_defaults(+, 1, +, -),
    tolerated_by_all(+, 1, +, -, -).

%!  unranked_defaults(+Theory, :Unranked, +Defaults, -Remaining) is det.
%!  tolerated_by_all(+Theory, :Unranked, +Remaining0, -Tolerated:ordset, -Remaining) is det.
%
%   Unranked is true of just the Defaults at first, and later of those in Remaining0.

unranked_defaults(Theory, Unranked, Defaults, remaining(Known, Pending)) :-
    map_list_to_pairs(default_antecedent(Theory), Defaults, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Classes),
    hierarchy_levels(Theory, Unranked, Classes, Known, Others),
    maplist(unexplored, Others, Pending).

unexplored(Class, Class-[unexplored]).

tolerated_by_all(Theory, Unranked, remaining(Known0, Pending0), Tolerated, remaining(Known, Pending)) :-
    ( Known0 = [Plain|Known] -> true ; Plain-Known = []-[] ),
    Find = open_conflict(Theory, Unranked),
    partition(still_in_conflict(Unranked), Pending0, Unchanged, Changed),
    maplist(lasting(Find, Unranked), Changed, Pending1),
    refined(antecedent_findings(Theory, Unranked, Find), Pending1, Pending2),
    refined(deep_findings(Theory, Unranked, Find), Pending2, Pending3),
    partition(found([]), Pending3, Free, Blocked),
    append(Blocked, Unchanged, Pending),
    class_defaults(Free, Ids),
    append(Plain, Ids, Unsorted),
    sort(Unsorted, Tolerated).

open_conflict(Theory, Unranked, Part, conflict(Core, Part)) :-
    part_conflict(Theory, any, Unranked, Part, Core).

still_in_conflict(Unranked, _-[conflict(Core, _)|_]) :-
    maplist(Unranked, Core).

lasting(Find, Unranked, Class-Conflicts0, Class-Conflicts) :-
    (   Conflicts0 = [conflict(Core, Part)|Rest],
        \+ maplist(Unranked, Core)
    ->  (   call(Find, Part, Conflict)
        ->  Conflicts = [Conflict|Rest]
        ;   lasting(Find, Unranked, Class-Rest, Class-Conflicts)
        )
    ;   Conflicts = Conflicts0
    ).

refined(Explore, Pending0, Pending) :-
    partition(found([unexplored]), Pending0, Due, Others),
    (   Due == []
    ->  Pending = Others
    ;   pairs_keys(Due, Classes),
        call(Explore, Classes, Findings),
        append(Findings, Others, Pending)
    ).

found(Conflicts, _-Conflicts).

%!  remaining_defaults(+Remaining, -Defaults:ordset) is det.

remaining_defaults(remaining(Known, Pending), Defaults) :-
    class_defaults(Pending, Ids),
    append([Ids|Known], Unsorted),
    sort(Unsorted, Defaults).

class_defaults(Pending, Ids) :-
    pairs_keys(Pending, Classes),
    pairs_values(Classes, Lists),
    append(Lists, Ids).
