:- module(pdr_bayes,
          [ posterior/5,                % +Theory, +Question, +Evidence, +Want, -Result
            posterior_marginals/3       % +Theory, +Evidence, -Results
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(pairs)).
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
%   Results are in the order of theory_propositions/2. A threshold is no state, so it is asked for by itself.

posterior_marginals(Theory, Evidence, Results) :-
    framed(Theory, [], Evidence, Framed),
    theory_propositions(Theory, Propositions),
    (   maplist(state_atom(Theory), Propositions, Atoms)
    ->  wire_evidence(Framed, Evidence, Given),
        network_call(Theory, every_marginal, [Given], Found),
        findall(Atom, named_atom(Theory, Atom), Named),
        pairs_keys_values(Pairs, Named, Found),
        list_to_assoc(Pairs, ByAtom),
        maplist(atom_result(ByAtom), Atoms, Results)
    ;   maplist(marginal(Theory, Evidence), Propositions, Results)
    ).

named_atom(Theory, Atom) :-
    domain_variable(Theory, _, variable(_, States, First, _)),
    ( States == truth -> Count = 1 ; state_count(States, Count) ),
    Last is First + Count - 1,
    between(First, Last, Atom).

atom_result(ByAtom, Atom, Result) :-
    get_assoc(Atom, ByAtom, Found),
    wire_result(Found, Result).

marginal(Theory, Evidence, Proposition, Result) :-
    posterior(Theory, conditional(atom(Proposition), true), Evidence, answer, Result).
