:- module(pdr_coarser,
          [ coarser/3                   % +Theory, +Formula, -Coarser
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/comparisons').
:- use_module('../language/conjuncts').
:- use_module('../theory/theory').

/** <module> What a finding says in the theory's own thresholds */

%!  coarser(+Theory, +Formula, -Coarser) is det.
%
%   Coarser is the checked Formula, in which each conjunct that compares with a threshold that Theory
%   lacks gives way to what it implies of those that Theory has.

coarser(Theory, Formula, Coarser) :-
    checked_conjuncts(Formula, Conjuncts),
    maplist(widened(Theory), Conjuncts, Widened),
    (   Widened == Conjuncts
    ->  Coarser = Formula
    ;   checked_conjunction(Widened, Coarser)
    ).

widened(Theory, atom(Written), Widened) :-
    theory_declarations(Theory, Declarations),
    comparison_cuts(Declarations, Written, Meant),
    proposition_variable(Written, Name),
    theory_cuts(Theory, Name, Own),
    maplist(wrapped, Own, Atoms),
    formula_cuts(Declarations, [Meant|Atoms], [_-Rising]),
    Rising \== Own,
    !,
    reverse(Rising, Falling),
    checked_conjuncts(Meant, Literals),
    ( memberchk(atom(Passed), Literals) -> own_from(Passed, Falling, Own, Lower) ; Lower = none ),
    ( memberchk(not(atom(Missed)), Literals) -> own_from(Missed, Rising, Own, Upper) ; Upper = none ),
    between_cuts(Declarations, Lower, Upper, Comparisons),
    maplist(wrapped, Comparisons, Conjuncts),
    checked_conjunction(Conjuncts, Widened).
widened(_, Formula, Formula).

own_from(Start, Cuts, Own, Cut) :-
    (   append(_, [Start|Further], Cuts),
        member(Found, [Start|Further]),
        memberchk(Found, Own)
    ->  Cut = Found
    ;   Cut = none
    ).

wrapped(Proposition, atom(Proposition)).
