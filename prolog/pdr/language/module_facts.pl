:- module(pdr_module_facts,
          [ module_terms/2,             % +Module, -Terms
            module_stamp/2              % +Module, -Stamp
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(kinds).
:- use_module(mistakes).
:- use_module(terms).

/** <module> The theory that a program holds in its own clauses

These clauses are the user's program, so their rules run unrestricted.
*/

% Counting a predicate's rules walks its clauses, so the result is kept while the clauses stay the same.
:- dynamic plain_at/2.                  % Module, Generations

%!  module_terms(+Module, -Terms:list(pair)) is det.
%
%   Terms are Fact-Place: first those from files, by line, and then those asserted.

module_terms(Module, Terms) :-
    findall(Key-(Head-Place),
            ( theory_predicate(Module, Pattern),
              functor(Pattern, Name, Arity),
              functor(Head, Name, Arity),
              clause(Module:Head, Body, Reference),
              subsumes_term(Pattern, Head),
              clause_place(Reference, Key, Place),
              (   Body == true
              ->  true
              ;   clause_property(Reference, module(Home)),
                  call(Home:Body)
              ),
              placed(Place, usable(Head))
            ),
            Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Terms).

usable(Head) :-
    finite_term(Head),
    all_bound(Head, []),
    (   is_fact(Head)
    ->  true
    ;   mistake(fact_arity(Head))
    ).

clause_place(Reference, Key, Place) :-
    (   clause_property(Reference, file(File)),
        clause_property(Reference, line_count(Line))
    ->  Place = at(File, Line),
        Key = loaded(Place)
    ;   Place = none,
        Key = unloaded(last)
    ).

theory_predicate(Module, Pattern) :-
    program_fact(Pattern),
    functor(Pattern, Name, Arity),
    current_predicate(Module:Name/Arity).

%!  module_stamp(+Module, -Stamp) is det.
%
%   While Stamp stays the same, so do the facts of Module. Plain facts are not read to find it; rules are run.

module_stamp(Module, Stamp) :-
    findall(Head, theory_predicate(Module, Head), Heads),
    findall(Generation, ( member(Head, Heads), generation(Module:Head, Generation) ), Generations),
    (   plain_at(Module, Generations)
    ->  Stamp = clauses(Generations)
    ;   maplist(plain(Module), Heads)
    ->  with_mutex(pdr_module_facts, ( retractall(plain_at(Module, _)), assertz(plain_at(Module, Generations)) )),
        Stamp = clauses(Generations)
    ;   module_terms(Module, Terms),
        variant_sha1(Terms, Hash),
        Stamp = results(Hash)
    ).

generation(Module:Head, Name/Arity-Generation) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, last_modified_generation(Generation0))
    ->  Generation = Generation0
    ;   Generation = none
    ).

% Each thread has its own clauses of a thread-local predicate, and they have no common generation.
plain(Module, Head) :-
    \+ predicate_property(Module:Head, thread_local),
    predicate_property(Module:Head, number_of_rules(0)).
