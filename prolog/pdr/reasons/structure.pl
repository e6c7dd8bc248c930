:- module(pdr_structure,
          [ conflict_sets/2,            % +Theory, -Sets
            sure_priorities/2           % +Theory, -Pairs
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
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

conflict_sets(Theory, Sets) :-
    must_be_consistent(Theory),
    z_levels(Theory, Levels),
    findall(Antecedent-Id,
            ( nth0(Rank, Levels, Level), Rank > 0, member(Id, Level), default_antecedent(Theory, Id, Antecedent) ),
            Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Keyed),
    pairs_values(Keyed, Classes0),
    sort(Classes0, Classes),
    foldl(class_conflicts(Theory, []), Classes, Sets, []).

class_conflicts(Theory, SetAside0, Class, Sets0, Sets) :-
    Class = [Default|_],
    conflicts(Theory, Default, outside(SetAside0), Cores0),
    (   Cores0 == []
    ->  Sets0 = Sets
    ;   maplist(sort, Cores0, Cores),
        findall(Class-Core, member(Core, Cores), Sets0, Sets1),
        foldl(without_lowest(Theory), Cores, SetAside0, SetAside),
        class_conflicts(Theory, SetAside, Class, Sets1, Sets)
    ).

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
