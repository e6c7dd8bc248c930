:- module(pdr_constraint_kind, [checked/3, arguments/2, constraint/2, in_program/1]).
:- use_module(library(lists), [member/2]).
:- use_module('../syntax').

/** <module> strict(Constraint), default(Constraint) and cpt(Constraint) */

%!  checked(+Term, +Store, -Body) is det.

checked(Term, Store, Body) :-
    Term =.. [Kind, Conditional|More],
    ( More = [Bounds] -> true ; Bounds = 1 ),
    ground_constraint(Conditional, Bounds, Store, Constraint),
    Body =.. [Kind, Constraint].

%!  arguments(+Body, -Arguments) is det.

arguments(Body, [question(conditional(Psi, Phi)), bounds(Lower, Upper)]) :-
    arg(1, Body, prob(Psi, Phi, Lower, Upper)).

%!  constraint(+Body, -Constraining) is semidet.

constraint(strict(Constraint), strict(Constraint)).
constraint(default(Constraint), default(Constraint)).

%!  in_program(-Pattern) is multi.
%
%   Wrong arities count too: a forgotten pair of brackets, as in default(a | b, c, 0.9), must not make a fact vanish.

in_program(Pattern) :-
    member(Kind-Fewest, [strict-1, default-1, cpt-2]),
    between(Fewest, 5, Arity),
    functor(Pattern, Kind, Arity).
