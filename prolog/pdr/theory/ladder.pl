:- module(pdr_ladder,
          [ ladder/2,                   % +Atoms, -Constraint
            new_rungs/3                 % +Known, +New, -Constraint
          ]).
:- use_module(library(lists)).
:- use_module('../base/formula').
:- use_module('../language/comparisons').

/** <module> The cuts of a numeric variable, each of which implies the one below

The atoms of a numeric variable are the cuts in use. Whatever its range, a world
has only to say which of those the value reaches.
*/

%!  ladder(+Atoms, -Constraint) is det.
%
%   Atoms are those of one variable's cuts, from the lowest up.

ladder(Atoms, Constraint) :-
    findall(Lower-Higher, nextto(Lower, Higher, Atoms), Steps),
    steps_constraint(Steps, Constraint).

%!  new_rungs(+Known:pairs, +New:pairs, -Constraint) is det.
%
%   Both pair cuts with their atoms. Constraint ties each New one to its neighbours.

new_rungs(Known, New, Constraint) :-
    append(Known, New, All),
    cut_order(All, Variables),
    sort(2, @<, New, [_-First|_]),
    findall(Lower-Higher,
            ( member(_-Pairs, Variables), nextto(_-Lower, _-Higher, Pairs), max(Lower, Higher) >= First ),
            Steps),
    steps_constraint(Steps, Constraint).

steps_constraint(Steps, Constraint) :-
    findall(or-[Denied, Lower], ( member(Lower-Higher, Steps), Denied is -Higher ), Clauses),
    junction(and, Clauses, Formula),
    constraint(Formula, true, 1, 1, Constraint).
