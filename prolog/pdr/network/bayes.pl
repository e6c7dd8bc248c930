:- module(pdr_bayes,
          [ posterior/5,                % +Theory, +Question, +Evidence, +Want, -Result
            posterior_marginals/3       % +Theory, +Evidence, -Results
          ]).
:- use_module(library(apply)).
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(domain).
:- use_module(wire).

/** <module> Answers from a network

Under `bayes` the models are the networks within the rows' intervals that allow
the evidence, each revised by it. Most often there is just one.
*/

%!  posterior(+Theory, +Question, +Evidence, +Want, -Result) is det.
%
%   Want and Result are as in answer/5.

posterior(Theory, Question, Evidence, Want, Result) :-
    framed(Theory, [Question], Evidence, Framed),
    wire_evidence(Framed, Evidence, Given),
    result(Question, Want, Theory, Framed, Given, Result).

result(conditional(Psi, Phi), _, Theory, Framed, Given, Result) :-
    wire_formula(Framed, conditional(Psi, Phi), [Query, Condition]),
    network_call(Theory, tight, [Query, Condition, Given], Found),
    wire_result(Found, Result).
result(claim(Belief), Want, Theory, Framed, Given, verdict(Verdict)) :-
    wire_claim(Framed, Belief, Formula, Constraints),
    network_call(Theory, decide, [Formula, Constraints, Given, Want], Found),
    atom_string(Verdict, Found).

%!  posterior_marginals(+Theory, +Evidence, -Results) is det.
%
%   Results are in the order of theory_propositions/2, or are `points(Floats)`. A threshold is no state,
%   so it is asked for by itself.

posterior_marginals(Theory, Evidence, Results) :-
    framed(Theory, [], Evidence, Framed),
    cached(Theory, proposition_atoms, Atoms, proposition_atoms(Theory, Atoms)),
    (   Atoms \== none
    ->  wire_evidence(Framed, Evidence, Given),
        network_call(Theory, every_marginal, [Atoms, Given], Found),
        ( Found = [First|_], float(First) -> Results = points(Found) ; maplist(wire_result, Found, Results) )
    ;   theory_propositions(Theory, Propositions),
        maplist(marginal(Theory, Evidence), Propositions, Results)
    ).

proposition_atoms(Theory, Atoms) :-
    theory_propositions(Theory, Propositions),
    ( maplist(state_atom(Theory), Propositions, Found) -> Atoms = Found ; Atoms = none ).

marginal(Theory, Evidence, Proposition, Result) :-
    posterior(Theory, conditional(atom(Proposition), true), Evidence, answer, Result).
