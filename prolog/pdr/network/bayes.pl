:- module(pdr_bayes,
          [ network_answer/6            % +Semantics, +Theory, +Question, +Evidence, +Request, -Answer
          ]).
:- use_module(wire).
:- autoload('../reasons/influence', [network_explanation/4]).
:- autoload(strict_rows, [zero_answer/5]).

/** <module> Answers from a network

Under `bayes` the models are the networks within the rows' intervals that allow
the evidence, each revised by it. Most often there is just one.
*/

%!  network_answer(+Semantics, +Theory, +Question, +Evidence, +Request, -Answer) is det.
%
%   As answer/6, but with no time limit of its own.

network_answer(zero, Theory, Question, Evidence, Request, Answer) :-
    zero_answer(Theory, Question, Evidence, Request, Answer).
network_answer(bayes, theory(Store), Question, Evidence, Request, answer(Result, [], Explanation)) :-
    get_dict(want, Request, Want),
    wire_evidence(Store, Evidence, Given),
    result(Question, Want, Store, Given, Result),
    (   Want == why
    ->  network_explanation(Store, Question, Evidence, Explanation)
    ;   Explanation = none
    ).

result(conditional(Psi, Phi), _, Store, Given, Result) :-
    wire_formula(Store, conditional(Psi, Phi), [Query, Condition]),
    network_call(Store, tight, [Query, Condition, Given], Found),
    wire_result(Found, Result).
result(claim(Belief), Want, Store, Given, verdict(Verdict)) :-
    wire_claim(Store, Belief, Formula, Constraints),
    network_call(Store, decide, [Formula, Constraints, Given, Want], Found),
    atom_string(Verdict, Found).
