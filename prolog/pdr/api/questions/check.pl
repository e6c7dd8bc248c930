:- module(pdr_check,
          [ check/3                     % +Theory, +Options, -Texts
          ]).
:- use_module(library(apply)).
:- use_module('../../base/bridge').
:- autoload('../../network/wire', [theory_network/2]).
:- autoload('../../reasons/review', [review/3]).

/** <module> Facts that probably do not say what was meant */

%!  check(+Theory, +Options, -Texts) is det.

check(Theory, _, Texts) :-
    (   theory_network(Theory, Network)
    ->  python('pdr_lp.bayes.review':notes(Network), Texts)
    ;   review(Theory, 10, Notes),
        maplist(arg(2), Notes, Texts)
    ).
