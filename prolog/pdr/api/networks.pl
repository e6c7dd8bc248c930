:- module(pdr_networks,
          [ network/3                   % +Theory, +Under, -Reply
          ]).
:- use_module(library(apply)).
:- use_module('../language/printer').
:- use_module('../semantics/semantics').
:- use_module('../theory/theory').
:- autoload('../network/domain', [domain_variable/3, state_propositions/3]).
:- autoload('../network/wire', [theory_network/2]).

/** <module> Python's request to look at a theory as a network */

%!  network(+Theory, +Under, -Reply) is det.
%
%   Reply is the Python network and the propositions of each variable, or `@(none)` for a default theory
%   that is not read under `bayes`.

network(Theory, Under, Reply) :-
    chosen_semantics(Theory, Under, Semantics),
    (   Semantics \== bayes,
        theory_kind(Theory, defaults)
    ->  Reply = @(none)
    ;   theory_network(Theory, Network),
        findall(Texts,
                (   domain_variable(Theory, _, variable(Name, States, _, _)),
                    state_propositions(States, Name, Propositions),
                    maplist(term_text, Propositions, Texts)
                ),
                Lists),
        Reply = [Network, Lists]
    ).
