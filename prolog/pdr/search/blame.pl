:- module(pdr_blame,
          [ blamed/4                    % +Theory, +Candidates, +Belief, -Ids
          ]).
:- use_module(library(apply)).
:- use_module(library(ordsets)).
:- use_module('../language/declarations').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(solver).

/** <module> The few facts that contradict a belief

Slices simplify facts by the evidence. Blame is laid on facts as they were
written, so that a reader can check it without knowing how slices are made. That
one threshold implies another is arithmetic, so a numeric variable is never blamed.
*/

%!  blamed(+Theory, +Candidates, +Belief, -Ids:ordset) is semidet.
%
%   The facts Ids, taken from Candidates, have no model with Belief, and none
%   can be spared. Fails if all the Candidates have one.

blamed(Theory, Candidates, Belief, Ids) :-
    ladders(Theory, Ladders),
    sort(Candidates, All),
    ord_subtract(All, Ladders, Sorted),
    maplist(maplist(as_written(Theory)), [Ladders, Sorted], [Given, Facts]),
    with_solver(Theory, [part(unlisted, Given, Facts, [Belief])], Solver,
               solver_conflict(Solver, minimal, Sorted, Ids)).

ladders(Theory, Ids) :-
    theory_declarations(Theory, Declarations),
    (   declared_numeric(Declarations, _, _, _)
    ->  cached(Theory, ladders, Ids,
               findall(Id, ( theory_fact(Theory, Id, fact(variable(_, _, _), _)), theory_item(Theory, Id, _) ), Ids))
    ;   Ids = []
    ).

as_written(Theory, Id, Id-Constraint) :-
    theory_constraint(Theory, Id, Constraint).
