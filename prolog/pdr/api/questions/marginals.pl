:- module(pdr_marginals,
          [ marginals/4                 % +Theory, +Evidence, +Options, -Result
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module('../../base/formula').
:- use_module('../../reasons/answer').
:- use_module('../../semantics/minimal_models').
:- use_module('../../semantics/question').
:- use_module('../../semantics/semantics').
:- use_module('../../theory/theory').
:- autoload('../../network/bayes', [posterior_marginals/3]).

/** <module> The answer for every proposition at once */

%!  marginals(+Theory, +Evidence, +Options, -Result) is det.
%
%   `bayes` shares all work between the propositions. The others ask about each one that the evidence leaves open.

marginals(Theory, Evidence, Options, each_proposition(Answers)) :-
    (   get_dict(under, Options, bayes)
    ->  posterior_marginals(Theory, Evidence, Answers)
    ;   theory_propositions(Theory, Propositions),
        put_dict(_{want: answer, notes: unknown}, Options, Plain),
        get_dict(under, Options, Under),
        settled(Theory, Evidence, Under, Settled),
        maplist(marginal(Theory, Evidence, Plain, Settled), Propositions, Answers)
    ).

marginal(_, _, _, impossible, _, empty(impossible_evidence)) :- !.
marginal(Theory, Evidence, Options, Settled, Proposition, Answer) :-
    (   proposition_atom(Theory, Proposition, Atom),
        get_assoc(Atom, Settled, Probability)
    ->  Answer = interval(Probability, Probability)
    ;   answer(Theory, conditional(atom(Proposition), true), Evidence, Options, answer(Answer, _, _))
    ).

%   Settled is `impossible`, or maps atoms to the probability that the evidence gives them.

settled(Theory, Given, Under, Settled) :-
    (   theory_kind(Theory, defaults),
        \+ semantics_trait(Under, conditioning)
    ->  posed(Theory, conditional(true, true), Given, Under, Posed),
        get_dict(evidence, Posed, Evidence),
        with_minimal_models(Posed, sliced, Models, settled_in(Models, Evidence, Settled))
    ;   empty_assoc(Settled)
    ).

settled_in(impossible(_, _), _, impossible).
settled_in(models(_, slice(_, _, _, forced(Values, _)), _, _), Evidence, Settled) :-
    conjuncts(Evidence, Conjuncts),
    findall(Atom-Probability,
            (   member(within(Atom, true, Probability, Probability), Conjuncts)
            ;   arg(Atom, Values, _),
                simplified(Atom, Values, Truth),
                nth0(Probability, [false, true], Truth)
            ),
            Repeated),
    sort(1, @<, Repeated, Pairs),
    list_to_assoc(Pairs, Settled).
