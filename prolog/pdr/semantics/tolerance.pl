:- module(pdr_tolerance,
          [ antecedent_slice/4,         % +Theory, +Board, +Antecedent, -Slice
            conflicts/4,                % +Theory, +Default, :Keep, -Cores
            tolerates/3                 % +Theory, :Keep, +Default
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/formula').
:- use_module('../base/store').
:- use_module('../theory/theory').
:- use_module('../search/conflict').
:- use_module('../search/slice').

/** <module> Tolerance

A set of defaults that holds d tolerates d if, with the strict facts, it has a
model in which the antecedent of d is certain. Otherwise it is in conflict with
d. So defaults with one antecedent are tolerated alike.

These predicates assume that the facts have a model all together: see
modelless_part/2.
*/

:- meta_predicate
    conflicts(+, +, 1, -),
    tolerates(+, 1, +).

%!  tolerates(+Theory, :Keep, +Default) is semidet.
%
%   The defaults that pass Keep, Default among them, tolerate Default.

tolerates(Theory, Keep, Default) :-
    troubled_parts(Theory, Default, Parts),
    \+ ( member(Part, Parts), part_conflict(Theory, any, Keep, Part, _) ).

%!  conflicts(+Theory, +Default, :Keep, -Cores) is det.
%
%   Cores are disjoint minimal sets of defaults that pass Keep and have no model
%   in which the antecedent of Default is certain. If there is such a set, Cores
%   holds at least one.

conflicts(Theory, Default, Keep, Cores) :-
    troubled_parts(Theory, Default, Parts),
    convlist(part_conflict(Theory, minimal, Keep), Parts, Cores).

troubled_parts(Theory, Default, Parts) :-
    Theory = theory(Store),
    default_antecedent(Theory, Default, Antecedent),
    constraint(Antecedent, true, 1, 1, Evidence),
    (   whole(Theory, Evidence, true, slice(_, Whole, _, _))
    ->  Parts = Whole
    ;   remembered(Store, troubled(Antecedent), Parts,
                   (   theory_board(Theory, 0, Board),
                       antecedent_slice(Theory, Board, Antecedent, slice(_, _, All, _)),
                       include(troubled(Theory), All, Parts)
                   ))
    ).

troubled(Theory, Part) :-
    part_conflict(Theory, any, any_default, Part, _).

%!  antecedent_slice(+Theory, +Board, +Antecedent, -Slice) is det.
%
%   Slice has no focus, and Antecedent as certain evidence.

antecedent_slice(Theory, Board, Antecedent, Slice) :-
    constraint(Antecedent, true, 1, 1, Evidence),
    (   whole(Theory, Evidence, true, slice(Probe, Whole, [], Forced))
    ->  Slice = slice(Probe, [], Whole, Forced)
    ;   slice(Board, Evidence, true, Slice)
    ).
