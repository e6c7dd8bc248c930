:- module(pdr_subsets,
          [ with_space/4,               % +Theory, +Parts, -Space, :Goal
            space_problem/2,            % +Space, -Problem
            space_groups/2,             % +Space, -Groups
            space_defaults/2,           % +Space, -Ids
            one_case/1,                 % +Space
            space_subset/4,             % +Space, +Conditions, +Scope, -Subset
            space_fewest/5,             % +Space, +Conditions, +Scope, +Ids, -Condition
            space_conflict/4,           % +Space, +Effort, +Ids, -Core
            contested/3                 % +Space, -Settled, -Contested
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../base/formula').
:- use_module(parts).
:- use_module(solver).

/** <module> The satisfiable subsets of the defaults of some parts

A subset is `subset(Kept, Case)`. Kept is an ordset of the defaults that it
keeps. Case names constraints of the evidence that make all of it true, which
matters when the evidence is disjunctive. Together with the strict facts, Kept
and Case have a model.
*/

:- meta_predicate with_space(+, +, -, 0).

%!  with_space(+Theory, +Parts, -Space, :Goal) is semidet.
%
%   Runs Goal once. Space is of no use afterwards.

with_space(theory(Store), Parts, space(Problem, Given, Leaves, Groups), Goal) :-
    foldl(gather, Parts, Strict-Defaults-Beliefs, []-[]-[]),
    junction(and, Beliefs, Evidence),
    maplist(group, Parts, Groups0),
    exclude(==([]), Groups0, Groups),
    (   Parts = [part(whole, _, _, _)]
    ->  Content = kept(everything)
    ;   Content = Strict-Defaults
    ),
    with_problem(Store, Content, Problem,
                 (   Evidence == true
                 ->  Given = [], Leaves = [],
                     Goal
                 ;   offered(Problem, Evidence, Given, Leaves),
                     Goal
                 )).

gather(part(_, Strict, Defaults, Evidence), S0-D0-E0, S-D-E) :-
    append(Strict, S, S0),
    append(Defaults, D, D0),
    append(Evidence, E, E0).

group(Part, Group) :-
    part_defaults(Part, Ids),
    sort(Ids, Group).

%!  space_problem(+Space, -Problem) is det.

space_problem(space(Problem, _, _, _), Problem).

%!  space_groups(+Space, -Groups:list(ordset)) is det.
%
%   Groups holds the defaults of each part that has any.

space_groups(space(_, _, _, Groups), Groups).

%!  space_defaults(+Space, -Ids:ordset) is det.

space_defaults(space(_, _, _, Groups), Ids) :-
    ord_union(Groups, Ids).

%!  one_case(+Space) is semidet.
%
%   The evidence is a plain conjunction of constraints.

one_case(space(_, Given, Leaves, _)) :-
    Given == Leaves.

%!  space_subset(+Space, +Conditions, +Scope:ordset, -Subset) is semidet.
%
%   Subset meets Conditions and keeps only names in Scope.

space_subset(space(Problem, Given, Leaves, _), Conditions0, Scope0, subset(Kept, Case)) :-
    append(Given, Conditions0, Conditions),
    append(Scope0, Leaves, Scope),
    choose(Problem, Conditions, Scope, Names0),
    sort(Names0, Names),
    ord_intersection(Leaves, Names, Case, Kept).

%!  space_fewest(+Space, +Conditions, +Scope, +Ids, -Condition) is det.
%
%   Of the subsets that meet Conditions, those that keep most of Ids meet Condition.

space_fewest(space(Problem, Given, Leaves, _), Conditions0, Scope0, Ids, Condition) :-
    append(Given, Conditions0, Conditions),
    append(Scope0, Leaves, Scope),
    fewest(Problem, Conditions, Scope, Ids, Condition).

%!  space_conflict(+Space, +Effort, +Ids, -Core) is semidet.
%
%   Core is a sublist of the defaults Ids that no subset keeps; fails if one
%   keeps them all. With Effort `minimal`, Core has no default to spare. Effort
%   `any` is quicker.

space_conflict(Space, Effort, Ids, Core) :-
    Space = space(Problem, _, Leaves, _),
    (   \+ one_case(Space)
    ->  \+ space_subset(Space, Ids, Ids, _),
        (   Effort == minimal
        ->  foldl(spared(Space), Ids, Ids, Core)
        ;   Core = Ids
        )
    ;   Effort == minimal
    ->  minimal_conflict(Problem, Ids, Leaves, Core)
    ;   append(Ids, Leaves, Names),
        conflict(Problem, Names, Found),
        subtract(Found, Leaves, Core)
    ).

spared(Space, Id, Core0, Core) :-
    selectchk(Id, Core0, Rest),
    (   space_subset(Space, Rest, Rest, _)
    ->  Core = Core0
    ;   Core = Rest
    ).

%!  contested(+Space, -Settled:ordset, -Contested:list(ordset)) is det.
%
%   Contested holds the groups that cannot be kept whole, and Settled the
%   defaults of the other groups.

contested(Space, Settled, Contested) :-
    space_groups(Space, Groups),
    partition(in_conflict(Space), Groups, Contested, Whole),
    ord_union(Whole, Settled).

in_conflict(Space, Group) :-
    space_conflict(Space, any, Group, _).
