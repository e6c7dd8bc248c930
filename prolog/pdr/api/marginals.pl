:- module(pdr_marginals,
          [ marginal_results/6          % +Theory, +Evidence, +Under, +Seconds, -Semantics, -Results
          ]).
:- use_module(library(apply)).
:- use_module(answer).
:- use_module('../base/bridge').
:- use_module('../theory/theory').
:- use_module('../network/wire').

/** <module> The answer for every proposition at once */

%!  marginal_results(+Theory, +Evidence, +Under, +Seconds, -Semantics, -Results) is det.
%
%   Results are as in answer/6, in the order of theory_propositions/2. Only
%   `bayes` shares work between them.

marginal_results(Theory, Evidence, Under, Seconds, Semantics, Results) :-
    chosen_semantics(Theory, Under, Semantics),
    within_time(Seconds, results(Semantics, Theory, Evidence, Results)).

results(bayes, theory(Store), Evidence, Results) :-
    !,
    wire_evidence(Store, Evidence, Given),
    network_call(Store, every_marginal, [Given], Found),
    maplist(wire_result, Found, Results).
results(Semantics, Theory, Evidence, Results) :-
    theory_propositions(Theory, Propositions),
    maplist(result(Semantics, Theory, Evidence), Propositions, Results).

result(Semantics, Theory, Evidence, Proposition, Result) :-
    Request = _{under: Semantics, seconds: none, want: answer, notes: unknown},
    answer(Theory, conditional(atom(Proposition), true), Evidence, Request, _, answer(Result, _, _)).
