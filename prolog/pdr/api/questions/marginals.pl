:- module(pdr_marginals,
          [ marginals/4                 % +Theory, +Evidence, +Options, -Result
          ]).
:- use_module(library(apply)).
:- use_module('../../reasons/answer').
:- use_module('../../theory/theory').
:- autoload('../../network/bayes', [posterior_marginals/3]).

/** <module> The answer for every proposition at once */

%!  marginals(+Theory, +Evidence, +Options, -Result) is det.
%
%   Only `bayes` shares work between the propositions.

marginals(Theory, Evidence, Options, each_proposition(Answers)) :-
    (   get_dict(under, Options, bayes)
    ->  posterior_marginals(Theory, Evidence, Answers)
    ;   theory_propositions(Theory, Propositions),
        put_dict(_{want: answer, notes: unknown}, Options, Plain),
        maplist(marginal(Theory, Evidence, Plain), Propositions, Answers)
    ).

marginal(Theory, Evidence, Options, Proposition, Answer) :-
    answer(Theory, conditional(atom(Proposition), true), Evidence, Options, answer(Answer, _, _)).
