:- module(pdr_blame,
          [ blamed/4                    % +Theory, +Candidates, +Belief, -Ids
          ]).
:- use_module(library(apply)).
:- use_module('../theory/theory').
:- use_module(solver).

/** <module> The few facts that contradict a belief

Slices simplify facts by the evidence. Blame is laid on facts as they were
written, so that a reader can check it without knowing how slices are made.
*/

%!  blamed(+Theory, +Candidates, +Belief, -Ids:ordset) is semidet.
%
%   The facts Ids, taken from Candidates, have no model with Belief, and none
%   can be spared. Fails if all the Candidates have one.

blamed(Theory, Candidates, Belief, Ids) :-
    sort(Candidates, Sorted),
    maplist(as_written(Theory), Sorted, Facts),
    with_solver(Theory, [part(unlisted, [], Facts, [Belief])], Solver,
               solver_conflict(Solver, minimal, Sorted, Ids)).

as_written(Theory, Id, Id-Constraint) :-
    theory_constraint(Theory, Id, Constraint).
