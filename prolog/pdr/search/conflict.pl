:- module(pdr_conflict,
          [ satisfiable/3,              % +Theory, :Keep, +Evidence
            minimal_conflicts/4,        % +Theory, :Keep, +Evidence, -Cores
            part_conflict/5,            % +Theory, +Effort, :Keep, +Part, -Core
            any_default/1,              % +Id
            no_default/1,               % +Id
            among/2,                    % +Ids, +Id
            outside/2,                  % +Ids, +Id
            modelless_parts/2           % +Theory, -Parts
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../theory/cache').
:- use_module(parts).
:- use_module(slice).
:- use_module(solver).
:- set_prolog_flag(optimise, true).

/** <module> Satisfiability, part by part

Most parts are on a single atom. Their constraints are intervals, which have a
model exactly when they meet, so they need no solver.
*/

:- meta_predicate
    satisfiable(+, 1, +),
    minimal_conflicts(+, 1, +, -),
    part_conflict(+, +, 1, +, -).

%!  satisfiable(+Theory, :Keep, +Evidence) is semidet.
%!  minimal_conflicts(+Theory, :Keep, +Evidence, -Cores) is det.
%
%   The strict facts, the defaults that pass Keep and Evidence have a model. If not, Cores
%   are one or more disjoint minimal sets of such defaults that have none. Both assume that those
%   facts have a model without Evidence, and are for evidence that is asked about again and again.

satisfiable(Theory, Keep, Evidence) :-
    conflicting_parts(Theory, Evidence, Parts),
    \+ ( member(Part, Parts), part_conflict(Theory, any, Keep, Part, _) ).

minimal_conflicts(Theory, Keep, Evidence, Cores) :-
    conflicting_parts(Theory, Evidence, Parts),
    convlist(minimal_conflict(Theory, Keep, Evidence), Parts, Cores).

%   The orderings of one case after another ask the same of a small part.

minimal_conflict(Theory, Keep, Evidence, Part, Core) :-
    (   Part = part([First, _|_], _, Defaults, _),
        length(Defaults, Count),
        Count =< 48
    ->  part_defaults(Part, All),
        include(Keep, All, Kept),
        cached(Theory, core(Evidence, First, Kept), Found,
               findall(Each, part_conflict(Theory, minimal, Keep, Part, Each), Found)),
        Found = [Core]
    ;   part_conflict(Theory, minimal, Keep, Part, Core)
    ).

conflicting_parts(Theory, Evidence, Parts) :-
    (   whole(Theory, Evidence, true, slice(_, Whole, _, _))
    ->  Parts = Whole
    ;   cached(Theory, conflicting(Evidence), Parts,
               (   new_assignment(Theory, 0, Assignment),
                   evidence_parts(Theory, Assignment, Evidence, All),
                   include(conflicting(Theory), All, Parts)
               ))
    ).

conflicting(Theory, Part) :-
    part_conflict(Theory, any, any_default, Part, _).

%!  part_conflict(+Theory, +Effort, :Keep, +Part, -Core) is semidet.
%
%   Core holds defaults that pass Keep and have no model with the strict facts
%   and evidence of Part. Fails if all such defaults have one. Effort is as in
%   solver_conflict/4. Defaults early in Part are preferred.

part_conflict(_, _, Keep, part(Atoms, Strict, Defaults, Evidence), Core) :-
    checkpoint,
    ( Atoms = [] ; Atoms = [_] ),
    foldl(narrowed_by(none), Evidence, range(0, none, 1, none), Range0),
    foldl(narrowed_by_strict, Strict, Range0, Range1),
    narrowed_by_defaults(Defaults, Keep, Range1, Range),
    !,
    Range = clash(Sources),
    exclude(==(none), Sources, Found),
    % The earlier default set the tightest bound, but a strict one may be tight enough.
    (   Found = [_, Last],
        memberchk(Last-Constraint, Defaults),
        narrowed_by(Last, Constraint, Range1, clash(_))
    ->  Core = [Last]
    ;   Core = Found
    ).
part_conflict(Theory, Effort, Keep, Part, Core) :-
    part_defaults(Part, All),
    include(Keep, All, Kept),
    \+ ( Kept == [], Part = part(_, [], _, []) ),
    reverse(Kept, Ids),
    with_solver(Theory, [Part], Solver, solver_conflict(Solver, Effort, Ids, Core)).

narrowed_by_strict(_-Constraint, Range0, Range) :-
    narrowed_by(none, Constraint, Range0, Range).

narrowed_by_defaults([], _, Range, Range).
narrowed_by_defaults([Id-Constraint|Defaults], Keep, Range0, Range) :-
    (   Range0 = clash(_)
    ->  Range = Range0
    ;   call(Keep, Id)
    ->  narrowed_by(Id, Constraint, Range0, Range1),
        narrowed_by_defaults(Defaults, Keep, Range1, Range)
    ;   narrowed_by_defaults(Defaults, Keep, Range0, Range)
    ).

%   A range is range(Low, LowSource, High, HighSource), or clash(Sources).
%   Fails if Constraint is no plain interval.

narrowed_by(_, _, clash(Sources), clash(Sources)) :- !.
narrowed_by(Source, false, _, clash([Source])) :- !.
narrowed_by(Source, Constraint, range(Low0, Lower0, High0, Upper0), Range) :-
    atom_interval(Constraint, _, L, U),
    (   L > High0
    ->  Range = clash([Upper0, Source])
    ;   U < Low0
    ->  Range = clash([Lower0, Source])
    ;   ( L > Low0 -> Low = L, Lower = Source ; Low = Low0, Lower = Lower0 ),
        ( U < High0 -> High = U, Upper = Source ; High = High0, Upper = Upper0 ),
        Range = range(Low, Lower, High, Upper)
    ).

%!  any_default(+Id) is det.
%!  no_default(+Id) is failure.
%!  among(+Ids:ordset, +Id) is semidet.
%!  outside(+Ids:ordset, +Id) is semidet.
%
%   The usual values for Keep.

any_default(_).

no_default(_) :-
    fail.

among(Ids, Id) :-
    ord_memberchk(Id, Ids).

outside(Ids, Id) :-
    \+ ord_memberchk(Id, Ids).

%!  modelless_parts(+Theory, -Parts) is det.
%
%   Parts are those of the background that have no model. There are none just if the facts of Theory
%   have a model all together. In a consistent theory, only defaults of different tiers can prevent that.

modelless_parts(Theory, Parts) :-
    cached(Theory, modelless, Parts, ( background(Theory, All), include(conflicting(Theory), All, Parts) )).
