:- module(pdr_z,
          [ choice/4,                   % +Theory, +Slice, +Solver, -Choice
            least_satisfiable_rank/4    % +Theory, +Slice, +Solver, -Rank
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../search/conflict').
:- use_module('../search/solver').
:- use_module(z_partition).

/** <module> z-entailment

A model's z-rank is one more than the highest rank of a default that it violates.
So the z-minimal models are those of all the defaults from some rank upward.
The ranks of a tier lie above those of all lower tiers.
*/

%!  choice(+Theory, +Slice, +Solver, -Choice) is det.

choice(Theory, Slice, Solver, exactly(Kept)) :-
    least_satisfiable_rank(Theory, Slice, Solver, Rank),
    solver_defaults(Solver, Defaults),
    include(from_rank(Theory, Rank), Defaults, Kept).

%!  least_satisfiable_rank(+Theory, +Slice, +Solver, -Rank) is det.
%
%   Rank is the least from which upward the defaults have a model with the evidence,
%   which must be possible. A conflict in any part drowns its rank in all.

least_satisfiable_rank(Theory, Slice, Solver, Rank) :-
    slice_parts(Slice, Solver, Parts),
    foldl(satisfiable_from(Theory), Parts, 0, Rank).

satisfiable_from(Theory, Part, Rank0, Rank) :-
    (   conflict_in(Theory, Part, from_rank(Theory, Rank0), Conflict)
    ->  maplist(rank(Theory), Conflict, Ranks),
        min_list(Ranks, Lowest),
        Above is Lowest + 1,
        satisfiable_from(Theory, Part, Above, Rank)
    ;   Rank = Rank0
    ).

%   The parts of the focus are in the solver already.

slice_parts(slice(_, _, Others, _), Solver, Parts) :-
    solver_groups(Solver, Groups),
    maplist(in_solver(Solver), Groups, Focus),
    append(Others, Focus, Parts).

in_solver(Solver, Defaults, Solver-Defaults).

conflict_in(Theory, Part, Keep, Conflict) :-
    (   Part = Solver-Defaults
    ->  include(Keep, Defaults, Kept),
        solver_conflict(Solver, any, Kept, Conflict)
    ;   part_conflict(Theory, any, Keep, Part, Conflict)
    ).
