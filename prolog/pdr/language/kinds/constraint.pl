:- module(pdr_constraint_kind, [checked/3, arguments/2, constraint/2, in_program/1]).
:- use_module(library(lists), [member/2]).
:- use_module('../mistakes').
:- use_module('../options').
:- use_module('../syntax').

/** <module> strict(Constraint), cpt(Constraint), default(Constraint) and default(Constraint, Priority)

Priority is never 0. The bounds of a default may be `fit`: see unfitted/1.
*/

%!  checked(+Term, +Store, -Body) is det.

checked(default(Conditional, Bounds, Written), Store, Body) :-
    !,
    (   is_list(Written), \+ ( member(Item, Written), number(Item) )
    ->  checked_options(Written, default, priority, Options)
    ;   Written = priority(_)
    ->  mistake(not_options(default, Written))
    ;   mistake(bounds_and_more(default(Conditional, Bounds, Written)))
    ),
    checked(default(Conditional, Bounds), Store, default(Constraint)),
    (   Options = [priority(Priority)],
        Priority =\= 0
    ->  Body = default(Constraint, Priority)
    ;   Body = default(Constraint)
    ).
checked(default(Conditional, fit), Store, default(prob(Psi, Phi, fit, fit))) :-
    !,
    checked_conditional(Conditional, Store, conditional(Psi, Phi)).
checked(Term, Store, Body) :-
    Term =.. [Kind, Conditional|More],
    ( More = [Bounds] -> true ; Bounds = 1 ),
    checked_constraint(Conditional, Bounds, Store, Constraint),
    Body =.. [Kind, Constraint].

priority(priority(Priority), priority(Priority)) :-
    integer(Priority).

%!  arguments(+Body, -Arguments) is det.

arguments(Body, [question(conditional(Psi, Phi)), bounds(Lower, Upper)|Options]) :-
    arg(1, Body, prob(Psi, Phi, Lower, Upper)),
    (   Body = default(_, Priority)
    ->  Options = [plain([priority(Priority)])]
    ;   Options = []
    ).

%!  constraint(+Body, -Constraining) is semidet.

constraint(Body, Body) :-
    Body \= cpt(_),
    \+ unfitted(Body).

%!  in_program(-Pattern) is multi.
%
%   Wrong arities count too: a forgotten pair of brackets, as in strict(a | b, c, 0.9), must not make a fact vanish.

in_program(Pattern) :-
    member(Kind-Fewest, [strict-1, default-1, cpt-2]),
    between(Fewest, 5, Arity),
    functor(Pattern, Kind, Arity).
