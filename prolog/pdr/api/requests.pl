:- module(pdr_network_requests, []).
:- use_module(library(apply)).
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module(python, []).
:- use_module(marginals).
:- use_module('../network/wire').

/** <module> What the Python API asks only of networks */

:- multifile pdr_python:handle/3.

pdr_python:handle(marginals, [Theory, GivenText, Under, Limit], [Evidence, Semantics, Replies]) :-
    pdr_python:read_evidence(Theory, GivenText, Given),
    pdr_python:optional(Limit, Seconds),
    marginal_results(Theory, Given, Under, Seconds, Semantics, Results),
    belief_text(Given, Evidence),
    maplist(marginal_reply, Results, Replies).
pdr_python:handle(wire_query, [Theory, Text], [Query, Condition, Echo]) :-
    pdr_python:read_question(Theory, conditional, Text, Question),
    Theory = theory(Store),
    placed(at(query, 1), wire_formula(Store, Question, [Query, Condition])),
    question_text(Question, Echo).

% With a thousand of them in a reply, it matters that janus never frees the members of a tuple.
marginal_reply(Result, Reply) :-
    pdr_python:result_reply(Result, Fields),
    (   get_dict(rounded, Fields, Low-High)
    ->  put_dict(rounded, Fields, [Low, High], Reply)
    ;   Reply = Fields
    ).
