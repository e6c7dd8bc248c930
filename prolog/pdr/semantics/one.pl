:- module(pdr_one,
          [ choice/4                    % +Theory, +Slice, +Solver, -Choice
          ]).
:- use_module('../search/solver').

/** <module> 1-entailment: the models of every default, together with the evidence */

%!  choice(+Theory, +Slice, +Solver, -Choice) is det.

choice(_, _, Solver, exactly(Defaults)) :-
    solver_defaults(Solver, Defaults).
