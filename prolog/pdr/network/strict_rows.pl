:- module(pdr_strict_rows,
          [ zero_answer/5               % +Theory, +Question, +Evidence, +Request, -Answer
          ]).
:- use_module(library(apply)).
:- use_module('../answer').
:- use_module('../store').
:- use_module('../theory').
:- use_module(wire).

/** <module> A network under `zero`: its rows as strict facts, with no independence assumed */

%!  zero_answer(+Theory, +Question, +Evidence, +Request, -Answer) is det.
%
%   As answer/6, but with no time limit of its own.

zero_answer(Theory, Question, Evidence, Request, Answer) :-
    Theory = theory(Store),
    must_be_known(Store, [Question, Evidence]),
    remembered(Store, strict_rows, Strict, strict_rows(Theory, Strict)),
    put_dict(_{under: zero, seconds: none}, Request, Untimed),
    answer(Strict, Question, Evidence, Untimed, _, Answer).

% Facts keep their places and Ids. Rows that miss 1 by rounding would contradict each other, so they are normalised.
strict_rows(Theory, Strict) :-
    Theory = theory(Store),
    network_call(Store, normalised_bounds, [], Bounds),
    theory_facts(Theory, Facts),
    foldl(strict_row, Facts, StrictFacts, Bounds, []),
    checked_theory(StrictFacts, Strict).

strict_row(fact(cpt(prob(Psi, Phi, _, _)), Place), Fact, [Lower-Upper|Bounds], Bounds) :-
    !,
    Fact = fact(strict(prob(Psi, Phi, Lower, Upper)), Place).
strict_row(Fact, Fact, Bounds, Bounds).
