:- module(pdr_check,
          [ check/3                     % +Theory, +Options, -Texts
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../../base/bridge').
:- use_module('../../theory/theory').
:- autoload('../../network/domain', [has_families/1]).
:- autoload('../../network/wire', [must_have_all_rows/1, theory_network/2]).
:- autoload('../../reasons/review', [review/3]).
:- autoload('../../reasons/rule_review', [rule_review/2]).

/** <module> Facts that probably do not say what was meant */

%!  check(+Theory, +Options, -Texts) is det.

check(Theory, Options, Texts) :-
    (   theory_kind(Theory, defaults),
        \+ get_dict(under, Options, bayes)
    ->  review(Theory, 10, Notes),
        More = []
    ;   must_have_all_rows(Theory),
        ( has_families(Theory) -> rule_review(Theory, Notes) ; Notes = [] ),
        theory_network(Theory, Network),
        python('pdr_lp.bayes.review':notes(Network), More)
    ),
    maplist(arg(2), Notes, First),
    append(First, More, Texts).
