:- module(pdr_conflict,
          [ part_conflict/5,            % +Theory, +Effort, :Keep, +Part, -Core
            any_default/1,              % +Id
            no_default/1,               % +Id
            among/2,                    % +Ids, +Id
            outside/2,                  % +Ids, +Id
            modelless_part/2            % +Theory, -Part
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../base/bridge').
:- use_module('../base/store').
:- use_module(parts).
:- use_module(slice).
:- use_module(subsets).
:- set_prolog_flag(optimise, true).

/** <module> Satisfiability of one part

Most parts are on a single atom. Their constraints are intervals, which have a
model exactly when they meet, so they need no solver.
*/

:- meta_predicate part_conflict(+, +, 1, +, -).

%!  part_conflict(+Theory, +Effort, :Keep, +Part, -Core) is semidet.
%
%   Core holds defaults that pass Keep and have no model with the strict facts
%   and evidence of Part. Fails if all such defaults have one. Effort is as in
%   space_conflict/4. Defaults early in Part are preferred.

part_conflict(_, _, Keep, part(Atoms, Strict, Defaults, Evidence), Core) :-
    checkpoint,
    ( Atoms = [] ; Atoms = [_] ),
    foldl(narrowed_by(none), Evidence, range(0, none, 1, none), Range0),
    foldl(narrowed_by_strict, Strict, Range0, Range1),
    narrowed_by_defaults(Defaults, Keep, Range1, Range),
    !,
    Range = clash(Sources),
    exclude(==(none), Sources, Core).
part_conflict(Theory, Effort, Keep, Part, Core) :-
    part_defaults(Part, All),
    include(Keep, All, Kept),
    \+ ( Kept == [], Part = part(_, [], _, []) ),
    reverse(Kept, Ids),
    with_space(Theory, [Part], Space, space_conflict(Space, Effort, Ids, Core)).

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
    interval(Constraint, L, U),
    (   L > High0
    ->  Range = clash([Upper0, Source])
    ;   U < Low0
    ->  Range = clash([Lower0, Source])
    ;   ( L > Low0 -> Low = L, Lower = Source ; Low = Low0, Lower = Lower0 ),
        ( U < High0 -> High = U, Upper = Source ; High = High0, Upper = Upper0 ),
        Range = range(Low, Lower, High, Upper)
    ).

interval(certain(Literal), L, U) :-
    interval(within(Literal, true, 1, 1), L, U).
interval(within(Literal, true, L0, U0), L, U) :-
    integer(Literal),
    (   Literal > 0
    ->  L = L0, U = U0
    ;   L is 1 - U0, U is 1 - L0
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

%!  modelless_part(+Theory, -Part) is semidet.
%
%   Part shows that the facts of Theory have no model all together.

modelless_part(Theory, Part) :-
    Theory = theory(Store),
    remembered(Store, modelless, Found,
               (   background(Theory, Parts),
                   member(Each, Parts),
                   part_conflict(Theory, any, any_default, Each, _)
               ->  Found = [Each]
               ;   Found = []
               )),
    Found = [Part].
