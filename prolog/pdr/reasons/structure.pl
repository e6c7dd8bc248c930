:- module(pdr_structure,
          [ conflict_sets/2,            % +Theory, -Sets
            first_conflict_sets/3,      % +Theory, +Ids, -Sets
            sure_priorities/2,          % +Theory, -Pairs
            declared_priorities/3       % +Theory, +Within, -Between
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../semantics/consistency').
:- use_module('../theory/theory').
:- use_module('../semantics/forced_priority').
:- use_module('../search/conflict').
:- use_module('../semantics/tolerance').
:- use_module('../semantics/z_partition').

/** <module> Why defaults have their ranks: conflicts and priorities */

%!  conflict_sets(+Theory, -Sets:pairs) is det.
%
%   Each of Sets is `Defaults-Conflict`. Defaults share an antecedent, and
%   Conflict is a minimal set of defaults with no model in which it is certain.
%   There can be exponentially many, so Sets holds enough to explain the ranks:
%   each conflict is found after the lowest member of the last is set aside.
%   Then come those between tiers that hold one of Defaults, which priorities settle.

conflict_sets(Theory, Sets) :-
    must_be_consistent(Theory),
    theory_tiers(Theory, Tiers),
    findall((Priority-Antecedent)-Id,
            (   member(Priority-Tier, Tiers),
                member(Id, Tier),
                \+ ( Tiers = [_], most_general(Theory, Id) ),
                default_antecedent(Theory, Id, Antecedent)
            ),
            Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Keyed),
    pairs_values(Keyed, Classes0),
    sort(Classes0, Classes),
    findall(Class-Core, ( member(Class, Classes), class_conflict(Theory, Tiers, Class, Core) ), Sets).

%!  first_conflict_sets(+Theory, +Ids, -Sets:pairs) is det.
%
%   As conflict_sets/2, with only the first few conflicts of each default among Ids.

first_conflict_sets(Theory, Ids, Sets) :-
    must_be_consistent(Theory),
    theory_tiers(Theory, Tiers),
    findall([Id]-Core, ( member(Id, Ids), is_default(Theory, Id), limit(3, class_conflict(Theory, Tiers, [Id], Core)) ), Sets).

class_conflict(Theory, Tiers, Class, Core) :-
    class_conflict(within, Theory, Tiers, Class, [], Core).

class_conflict(Reach, Theory, Tiers, Class, SetAside0, Core) :-
    Class = [Default|_],
    conflicts_outside(Reach, Theory, Default, SetAside0, Found),
    (   Found == []
    ->  Reach == within,
        Tiers = [_, _|_],
        class_conflict(between, Theory, Tiers, Class, SetAside0, Core)
    ;   maplist(sort, Found, Cores),
        (   member(Core, Cores),
            once(( Reach == within ; ord_intersect(Core, Class) ))
        ;   foldl(without_lowest(Theory), Cores, SetAside0, SetAside),
            class_conflict(Reach, Theory, Tiers, Class, SetAside, Core)
        )
    ).

conflicts_outside(within, Theory, Default, SetAside, Cores) :-
    open_conflicts(Theory, Default, SetAside, Cores).
conflicts_outside(between, Theory, Default, SetAside, Cores) :-
    verification(Theory, Default, Verified),
    minimal_conflicts(Theory, outside(SetAside), Verified, Cores).

without_lowest(Theory, Core, SetAside0, SetAside) :-
    by_rank(Theory, Core, Levels),
    last(Levels, [Lowest|_]),
    ord_add_element(SetAside0, Lowest, SetAside).

%!  sure_priorities(+Theory, -Pairs) is det.
%
%   Pairs are `Low-High` as in always_below/3, less those that follow by transitivity.

sure_priorities(Theory, Pairs) :-
    must_be_consistent(Theory),
    theory_defaults(Theory, Defaults),
    findall(Low-High,
            (   member(High, Defaults),
                always_below(Theory, High, Lows),
                maplist(always_below(Theory), Lows, Lower),
                ord_union(Lower, Indirect),
                ord_subtract(Lows, Indirect, Direct),
                member(Low, Direct)
            ),
            Pairs).

%!  declared_priorities(+Theory, +Within:pairs, -Between:pairs) is det.
%
%   Between puts the top of each tier below the bottom of the next. Within is from sure_priorities/2.

declared_priorities(Theory, Within, Between) :-
    pairs_keys_values(Within, Lows0, Highs0),
    maplist(sort, [Lows0, Highs0], [Lows, Highs]),
    theory_tiers(Theory, Tiers),
    findall(Low-High,
            (   nextto(_-Lower, _-Higher, Tiers),
                ord_subtract(Lower, Lows, Top),
                ord_subtract(Higher, Highs, Bottom),
                member(High, Bottom),
                member(Low, Top)
            ),
            Between).
