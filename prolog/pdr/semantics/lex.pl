:- module(pdr_lex,
          [ choice/4                    % +Theory, +Slice, +Solver, -Choice
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../search/solver').
:- use_module(z_partition).

/** <module> Lexicographic entailment

One model is lexicographically preferable to another if it satisfies more defaults
of some level of the z-partition, and as many of each more specific level. The levels
of a higher tier count as more specific.
*/

%!  choice(+Theory, +Slice, +Solver, -Choice) is det.

choice(Theory, _, Solver, Choice) :-
    in_each_contested_part(Solver, lexicographically_minimal(Theory, Solver), Choice).

%   Conditions are met by the subsets of Defaults that keep as many as they can of
%   the most specific level, then as many of the next, and so on.

lexicographically_minimal(Theory, Solver, Defaults, Conditions) :-
    by_rank(Theory, Defaults, MostSpecificFirst),
    foldl(as_many_as_possible(Solver), MostSpecificFirst, []-[], Conditions-_).

as_many_as_possible(Solver, Level, Conditions-Above, [Condition|Conditions]-Scope) :-
    append(Level, Above, Scope),
    most_kept(Solver, Conditions, Scope, Level, Condition).

%   Counts add up, so each part chooses alone, and one without a conflict keeps everything.

in_each_contested_part(Solver, Minimal, Choice) :-
    contested(Solver, Settled, Contested),
    (   Contested == []
    ->  Choice = exactly(Settled)
    ;   maplist(Minimal, Contested, Conditions),
        append([Settled|Conditions], All),
        Choice = meeting(All, any)
    ).
