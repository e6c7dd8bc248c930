:- module(pdr_choice,
          [ chosen/4,                   % +Models, +Conditions, +Belief, -Found
            single_choice/1             % +Models
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(problem).
:- use_module(solver).

/** <module> Searching the subsets that a semantics chooses

Every semantics chooses satisfiable subsets of the defaults, and its minimal
models are their models. There can be exponentially many, so they are never
listed: chosen/4 looks for one that allows some belief.

Models is `models(Theory, Slice, Solver, Choice)`, with Solver over the focus of
Slice. Choice is one of

  - exactly(Kept): one subset.
  - meeting(Conditions, any): the subsets that meet Conditions.
  - meeting(Conditions, unless(Rejected, Levels)): those of them for which
    call(Rejected, Kept, More) fails. If it succeeds, More are further
    conditions that Kept does not meet and every chosen subset does. Only
    subsets that are maximal in Levels, as in maximal_subset/5, are proposed.
  - widening(Quick, Make, Full): those of the choice Full, which call(Make, Full)
    gives if it is needed. The choice Quick holds some of them, and is searched first.
*/

%!  single_choice(+Models) is semidet.
%
%   It is plain that only one subset is chosen, with one case of the evidence.

single_choice(models(_, _, Solver, exactly(_))) :-
    one_case(Solver).

%!  chosen(+Models, +Conditions, +Belief, -Found) is det.
%
%   Found is a chosen subset that meets Conditions and has a model of Belief, or
%   `none`. Models remembers the subsets that were rejected on the way.

chosen(Models, Conditions, Belief, Found) :-
    (   Belief = or-Beliefs
    ->  true
    ;   Beliefs = [Belief]
    ),
    foldl(chosen_unless_found(Models, Conditions), Beliefs, none, Found).

chosen_unless_found(Models, Conditions0, Belief, Found0, Found) :-
    (   ( Found0 \== none ; Belief == false )
    ->  Found = Found0
    ;   Models = models(_, _, Solver, _),
        solver_problem(Solver, Problem),
        offered(Problem, Belief, Wanted, Names),
        append(Conditions0, Wanted, Conditions),
        search(Models, Conditions, Names, Found)
    ).

search(models(Theory, Slice, Solver, widening(Quick, Make, Full)), Wanted, Names, Found) :-
    !,
    search(models(Theory, Slice, Solver, Quick), Wanted, Names, First),
    (   First == none
    ->  (   var(Full)
        ->  call(Make, Full)
        ;   true
        ),
        search(models(Theory, Slice, Solver, Full), Wanted, Names, Found)
    ;   Found = First
    ).
search(Models, Wanted, Names, Found) :-
    Models = models(_, _, Solver, Choice),
    (   Choice = exactly(Defaults)
    ->  Conditions0 = Defaults,
        Test = any
    ;   Choice = meeting(Conditions0, Test),
        solver_defaults(Solver, Defaults)
    ),
    append(Conditions0, Wanted, Conditions),
    append(Defaults, Names, Scope),
    (   Test = unless(_, Levels)
    ->  true
    ;   Levels = []
    ),
    (   maximal_subset(Solver, Conditions, Scope, Levels, subset(On, Case))
    ->  ord_subtract(On, Names, Kept),
        (   Test = unless(Rejected, _),
            call(Rejected, Kept, More)
        ->  solver_problem(Solver, Problem),
            condition(Problem, and-More, Lesson),
            setarg(1, Choice, [Lesson|Conditions0]),
            search(Models, Wanted, Names, Found)
        ;   Found = subset(Kept, Case)
        )
    ;   Found = none
    ).
