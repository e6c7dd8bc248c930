:- module(pdr_ce,
          [ choice/4                    % +Theory, +Slice, +Solver, -Choice
          ]).
:- use_module(library(ordsets)).
:- use_module('../search/solver').
:- use_module(ce_search).
:- use_module(preference).
:- use_module(priority).

/** <module> Conditional entailment

A model is conditionally minimal if, under some admissible priority ordering, no
other model is preferable to it. That depends only on the defaults that it keeps.
*/

%!  choice(+Theory, +Slice, +Solver, -Choice) is det.

choice(Theory, Slice, Solver, Choice) :-
    subsets_that_are(conditionally_minimal, Theory, Slice, Solver, Choice).

conditionally_minimal(Theory, Solver, Kept, Ordering) :-
    solver_defaults(Solver, Defaults),
    ord_subtract(Defaults, Kept, Violated),
    admissible_below(Theory, Violated, Kept, minimal(Theory, Solver, Defaults, Kept), Ordering).

minimal(Theory, Solver, Defaults, Kept, Ordering) :-
    with_tiers(Theory, Defaults, Ordering, Below),
    below_order(Defaults, Below, Order),
    \+ preferable(Solver, contest(Defaults, Order), Kept, _Other).
