:- module(pdr_pickle, []).
:- use_module(library(lists)).
:- use_module('../language/propositions').
:- use_module(python, []).
:- use_module('../base/store').
:- use_module('../theory/theory').
:- autoload('../network/building', [add_rows/2]).

/** <module> A theory as one text, for Python's pickle

The text holds the checked facts with their places. So the receiver needs no
file, runs no rule, and cites the same lines.
*/

:- multifile pdr_python:handle/3.

pdr_python:handle(pack, [Theory], Text) :-
    theory_facts(Theory, Facts),
    format(string(Text), "~W", [Facts, [quoted(true), ignore_ops(true), module(system)]]).
pdr_python:handle(unpack, [Text], prolog(theory(Store))) :-
    term_string(Facts, Text, [module(system), double_quotes(string)]),
    (   memberchk(fact(cpt(_), _), Facts)
    ->  new_store(Store),
        declare(Facts, Store),
        add_rows(Store, Facts)
    ;   checked_theory(Facts, theory(Store)),
        declare(Facts, Store)
    ).

declare(Facts, Store) :-
    forall(member(fact(variable(Name, Values), _), Facts), declare_variable(Name, Values, Store)),
    forall(member(fact(case(Name, Belief), _), Facts), store(Store, case(Name), Belief)).
