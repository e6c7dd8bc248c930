:- module(pdr_factor_kind, [checked/3, arguments/2, in_program/1, may_be_helper/0]).
:- use_module('../mistakes').
:- use_module('../numbers').
:- use_module('../syntax').

/** <module> odds_ratio(Factor) and cause(Factor)

A Factor is prob(Head, Condition, Lower, Upper), as a constraint is, but the ends of a ratio
may be any positive numbers. They may also be `fit`: see unfitted/1.
*/

%!  checked(+Term, +Store, -Body) is det.

% As in cause(rain, wet), which can only be a helper. The REPL keeps one until a rule calls it.
checked(Term, _, _) :-
    Term =.. [Kind, First, Second],
    First \= '|'(_, _),
    atom(Second),
    Second \== fit,
    mistake(uncalled(Kind/2, [])).
checked(Term, Store, Body) :-
    Term =.. [Kind, Conditional, Size],
    checked_conditional(Conditional, Store, conditional(Psi, Phi)),
    (   Size == fit
    ->  Lower-Upper = fit-fit
    ;   Kind == cause
    ->  checked_bounds(Size, Lower, Upper)
    ;   amounts(Size, Lower, Upper),
        0 < Lower, Lower =< Upper
    ->  true
    ;   mistake(not_a_ratio(Size))
    ),
    Body =.. [Kind, prob(Psi, Phi, Lower, Upper)].

%!  arguments(+Body, -Arguments) is det.

arguments(Body, [question(conditional(Psi, Phi)), bounds(Lower, Upper)]) :-
    arg(1, Body, prob(Psi, Phi, Lower, Upper)).

%!  in_program(-Pattern) is multi.
%!  may_be_helper is det.

in_program(odds_ratio('|'(_, _), _)).
in_program(cause('|'(_, _), _)).

may_be_helper.
