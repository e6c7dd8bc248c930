:- module(pdr_solver,
          [ with_solver/4,              % +Theory, +Parts, -Solver, :Goal
            solver_problem/2,           % +Solver, -Problem
            solver_groups/2,            % +Solver, -Groups
            solver_defaults/2,          % +Solver, -Ids
            one_case/1,                 % +Solver
            satisfiable_subset/4,       % +Solver, +Conditions, +Scope, -Subset
            maximal_subset/5,           % +Solver, +Conditions, +Scope, +Levels, -Subset
            most_kept/5,                % +Solver, +Conditions, +Scope, +Ids, -Condition
            solver_conflict/4,          % +Solver, +Effort, +Ids, -Core
            contested/3                 % +Solver, -Settled, -Contested
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../base/formula').
:- use_module(parts).
:- use_module(problem).

/** <module> A solver for the satisfiable subsets of the defaults of some parts

A subset is `subset(Kept, Case)`. Kept is an ordset of the defaults that it
keeps. Case names constraints of the evidence that make all of it true, which
matters when the evidence is disjunctive. Together with the strict facts, Kept
and Case have a model.
*/

:- meta_predicate with_solver(+, +, -, 0).

%!  with_solver(+Theory, +Parts, -Solver, :Goal) is semidet.
%
%   Runs Goal once. Solver is of no use afterwards.

with_solver(Theory, Parts, solver(Problem, Given, Offered, Groups), Goal) :-
    foldl(gather, Parts, Strict-Defaults-Beliefs, []-[]-[]),
    junction(and, Beliefs, Evidence),
    maplist(group, Parts, Groups0),
    exclude(==([]), Groups0, Groups),
    (   Parts = [part(whole, _, _, _)]
    ->  Content = whole
    ;   Content = Strict-Defaults
    ),
    with_problem(Theory, Content, Problem,
                 (   Evidence == true
                 ->  Given = [], Offered = [],
                     Goal
                 ;   offered(Problem, Evidence, Given, Offered),
                     Goal
                 )).

gather(part(_, Strict, Defaults, Evidence), S0-D0-E0, S-D-E) :-
    append(Strict, S, S0),
    append(Defaults, D, D0),
    append(Evidence, E, E0).

group(Part, Group) :-
    part_defaults(Part, Ids),
    sort(Ids, Group).

%!  solver_problem(+Solver, -Problem) is det.

solver_problem(solver(Problem, _, _, _), Problem).

%!  solver_groups(+Solver, -Groups:list(ordset)) is det.
%
%   Groups holds the defaults of each part that has any.

solver_groups(solver(_, _, _, Groups), Groups).

%!  solver_defaults(+Solver, -Ids:ordset) is det.

solver_defaults(solver(_, _, _, Groups), Ids) :-
    ord_union(Groups, Ids).

%!  one_case(+Solver) is semidet.
%
%   The evidence is a plain conjunction of constraints.

one_case(solver(_, Given, Offered, _)) :-
    Given == Offered.

%!  satisfiable_subset(+Solver, +Conditions, +Scope:ordset, -Subset) is semidet.
%!  maximal_subset(+Solver, +Conditions, +Scope:ordset, +Levels, -Subset) is semidet.
%
%   Subset meets Conditions and keeps only names in Scope. Among such subsets, it is
%   maximal in the first of the lists Levels, then in the next, and so on.

satisfiable_subset(Solver, Conditions, Scope, Subset) :-
    maximal_subset(Solver, Conditions, Scope, [], Subset).

maximal_subset(solver(Problem, Given, Offered, _), Conditions0, Scope0, Levels, subset(Kept, Case)) :-
    append(Given, Conditions0, Conditions),
    append(Scope0, Offered, Scope),
    choose(Problem, Conditions, Scope, Levels, Names0),
    sort(Names0, Names),
    ord_intersection(Offered, Names, Case, Kept).

%!  most_kept(+Solver, +Conditions, +Scope, +Ids, -Condition) is det.
%
%   Of the subsets that meet Conditions, those that keep most of Ids meet Condition.

most_kept(solver(Problem, Given, Offered, _), Conditions0, Scope0, Ids, Condition) :-
    append(Given, Conditions0, Conditions),
    append(Scope0, Offered, Scope),
    fewest(Problem, Conditions, Scope, Ids, Condition).

%!  solver_conflict(+Solver, +Effort, +Ids, -Core) is semidet.
%
%   Core is a sublist of the defaults Ids that no subset keeps; fails if one
%   keeps them all. With Effort `minimal`, Core has no default to spare. Effort
%   `any` is quicker.

solver_conflict(Solver, Effort, Ids, Core) :-
    Solver = solver(Problem, _, Offered, _),
    (   \+ one_case(Solver)
    ->  \+ satisfiable_subset(Solver, Ids, Ids, _),
        (   Effort == minimal
        ->  foldl(spared(Solver), Ids, Ids, Core)
        ;   Core = Ids
        )
    ;   Effort == minimal
    ->  minimal_conflict(Problem, Ids, Offered, Core)
    ;   append(Ids, Offered, Names),
        conflict(Problem, Names, Found),
        subtract(Found, Offered, Core)
    ).

spared(Solver, Id, Core0, Core) :-
    selectchk(Id, Core0, Rest),
    (   satisfiable_subset(Solver, Rest, Rest, _)
    ->  Core = Core0
    ;   Core = Rest
    ).

%!  contested(+Solver, -Settled:ordset, -Contested:list(ordset)) is det.
%
%   Contested holds the groups that cannot be kept whole, and Settled the
%   defaults of the other groups.

contested(Solver, Settled, Contested) :-
    solver_groups(Solver, Groups),
    partition(in_conflict(Solver), Groups, Contested, Whole),
    ord_union(Whole, Settled).

in_conflict(Solver, Group) :-
    solver_conflict(Solver, any, Group, _).
