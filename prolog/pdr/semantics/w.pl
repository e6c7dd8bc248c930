:- module(pdr_w,
          [ choice/4,                   % +Theory, +Slice, +Solver, -Choice
            w_among/5,                  % +Theory, +Solver, +Settled, +Contested, -Choice
            w_contest/3                 % +Theory, +Defaults, -Contest
          ]).
:- use_module(library(apply)).
:- use_module(library(ordsets)).
:- use_module('../search/solver').
:- use_module(preference).
:- use_module(z_partition).

/** <module> System W

A subset is chosen unless another agrees with it on the more specific levels and
keeps a strict superset on the next. That is preference under the ordering in
which each default is below all those of higher rank. Each part chooses alone.
*/

%!  choice(+Theory, +Slice, +Solver, -Choice) is det.

choice(Theory, _, Solver, Choice) :-
    contested(Solver, Settled, Contested),
    w_among(Theory, Solver, Settled, Contested, Choice).

%!  w_among(+Theory, +Solver, +Settled, +Contested, -Choice) is det.
%
%   Settled and Contested are as in contested/3.

w_among(Theory, Solver, Settled, Contested, Choice) :-
    (   Contested == []
    ->  Choice = exactly(Settled)
    ;   maplist(w_contest(Theory), Contested, Contests),
        contest_levels(Contests, Levels),
        Choice = meeting(Settled, unless(pdr_preference:outranked(Solver, Contests), Levels))
    ).

%!  w_contest(+Theory, +Defaults, -Contest) is det.

w_contest(Theory, Defaults, contest(Defaults, Order)) :-
    by_rank(Theory, Defaults, Levels),
    foldl(below_the_rest, Levels, Order, [], _).

below_the_rest(Level, Level-Higher, Higher, From) :-
    ord_union(Level, Higher, From).
