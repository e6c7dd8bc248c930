:- module(pdr_numbering,
          [ numbered/3                  % +Checked, :Number, -Formula
          ]).
:- use_module(library(apply)).
:- use_module('../base/formula').

/** <module> From checked terms, which name propositions, to numbered formulas */

:- meta_predicate numbered(+, 2, -).

%!  numbered(+Checked, :Number, -Formula) is det.
%
%   Checked is a formula, belief or question as the language modules give it.
%   call(Number, Proposition, Atom) numbers its propositions.

numbered(true, _, true).
numbered(false, _, false).
numbered(atom(Proposition), Number, Atom) :-
    call(Number, Proposition, Atom).
numbered(not(F0), Number, Formula) :-
    numbered(F0, Number, F),
    negation(F, Formula).
numbered(and(Parts0), Number, Formula) :-
    all_numbered(Parts0, Number, Parts),
    junction(and, Parts, Formula).
numbered(or(Parts0), Number, Formula) :-
    all_numbered(Parts0, Number, Parts),
    junction(or, Parts, Formula).
numbered(implies(F, G), Number, Formula) :-
    numbered(or([not(F), G]), Number, Formula).
numbered(iff(F, G), Number, Formula) :-
    all_numbered([F, G], Number, Parts),
    without_constants(iff-Parts, Formula).
numbered(at_most_one(Parts0), Number, Formula) :-
    all_numbered(Parts0, Number, Parts),
    without_constants(amo-Parts, Formula).
numbered(exactly_one(Parts), Number, Formula) :-
    numbered(and([or(Parts), at_most_one(Parts)]), Number, Formula).
numbered(prob(Psi0, Phi0, L, U), Number, Constraint) :-
    numbered(Psi0, Number, Psi),
    numbered(Phi0, Number, Phi),
    constraint(Psi, Phi, L, U, Constraint).
numbered(conditional(Psi0, Phi0), Number, ask(Psi, Phi)) :-
    all_numbered([Psi0, Phi0], Number, [Psi, Phi]).
numbered(claim(Belief), Number, Formula) :-
    numbered(Belief, Number, Formula).

all_numbered([], _, []).
all_numbered([Checked|More], Number, [Formula|Formulas]) :-
    numbered(Checked, Number, Formula),
    all_numbered(More, Number, Formulas).

without_constants(Formula0, Formula) :-
    simplified(Formula0, values(), Formula).
