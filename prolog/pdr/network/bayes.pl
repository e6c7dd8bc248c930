:- module(pdr_bayes,
          [ posterior/5,                % +Theory, +Question, +Evidence, +Want, -Result
            posterior_marginals/3       % +Theory, +Evidence, -Results
          ]).
:- use_module(library(apply)).
:- use_module(wire).

/** <module> Answers from a network

Under `bayes` the models are the networks within the rows' intervals that allow
the evidence, each revised by it. Most often there is just one.
*/

%!  posterior(+Theory, +Question, +Evidence, +Want, -Result) is det.
%
%   Want and Result are as in answer/5.

posterior(Theory, Question, Evidence, Want, Result) :-
    wire_evidence(Theory, Evidence, Given),
    result(Question, Want, Theory, Given, Result).

result(conditional(Psi, Phi), _, Theory, Given, Result) :-
    wire_formula(Theory, conditional(Psi, Phi), [Query, Condition]),
    network_call(Theory, tight, [Query, Condition, Given], Found),
    wire_result(Found, Result).
result(claim(Belief), Want, Theory, Given, verdict(Verdict)) :-
    wire_claim(Theory, Belief, Formula, Constraints),
    network_call(Theory, decide, [Formula, Constraints, Given, Want], Found),
    atom_string(Verdict, Found).

%!  posterior_marginals(+Theory, +Evidence, -Results) is det.
%
%   Results are in the order of theory_propositions/2.

posterior_marginals(Theory, Evidence, Results) :-
    wire_evidence(Theory, Evidence, Given),
    network_call(Theory, every_marginal, [Given], Found),
    maplist(wire_result, Found, Results).
