:- module(pdr_facts,
          [ source_facts/3              % +Source, +Store, -Facts
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(kinds).
:- use_module(mistakes).
:- reexport(module_facts, [module_stamp/2]).
:- use_module(sources).
:- reexport(sources, [source_option/4]).
:- use_module(terms).

/** <module> The checked facts of a theory

A fact is fact(Body, Place). Place is at(File, Line) or `none`. The files of
`kinds/` describe each Body, over the checked terms of syntax.pl.
*/

%!  source_facts(+Source, +Store, -Facts:list) is det.
%
%   Facts are those of Source in the order written, where the facts that a rule makes have the rule's place. Store gets
%   their declarations. Source is as in source_terms/2, or checked(Facts) for the facts of another theory.

source_facts(checked(Known), Store, Facts) :-
    !,
    maplist(declared_fact(Store), Known, Facts).
source_facts(Source, Store, Facts) :-
    source_terms(Source, Terms),
    declare_terms(Terms, Store),
    maplist(checked_fact(Store), Terms, Facts).

% A pickle of release 0.1 may hold names that are not composed.
declared_fact(Store, fact(Known, Place), fact(Body, Place)) :-
    canonical_term(Known, Body),
    placed(Place, declare_body(Body, Store)).

checked_fact(Store, Term-Place, fact(Body, Place)) :-
    placed(Place, checked_body(Term, Store, Body)).
