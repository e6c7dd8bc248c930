:- module(pdr_loading,
          [ source_theory/2             % +Source, -Theory
          ]).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../language/facts').
:- use_module('../language/mistakes').
:- use_module('../semantics/semantics').
:- use_module('../theory/theory').
:- autoload('../network/building', [add_network_file/3, add_network_facts/3]).

/** <module> From a source of facts to the right kind of theory */

%!  source_theory(+Source, -Theory) is det.
%
%   Source is as in source_facts/3.

source_theory(Source, Theory) :-
    new_theory(Theory, add_source(Source, Theory)).

add_source(file(Path, Options), Theory) :-
    python('pdr_lp.formats':is_network(Path), @(true)),
    !,
    source_option(encoding, Options, @(none), Encoding),
    add_network_file(Theory, Path, Encoding).
add_source(Source, Theory) :-
    theory_declarations(Theory, Declarations),
    source_facts(Source, Declarations, Facts),
    forall(member(fact(query(_, _, Under), Place), Facts), placed(Place, known_semantics(Under))),
    facts_kind(Facts, Kind),
    (   Kind == defaults
    ->  add_constraints(Theory, Facts)
    ;   add_network_facts(Theory, Kind, Facts)
    ).

facts_kind(Facts, Kind) :-
    (   has_fact(Facts, [odds_ratio, cause])
    ->  Kind = rules
    ;   \+ has_fact(Facts, [cpt])
    ->  Kind = defaults
    ;   has_fact(Facts, [strict, default])
    ->  Kind = rules
    ;   Kind = network
    ).

has_fact(Facts, Names) :-
    member(fact(Body, _), Facts),
    functor(Body, Name, _),
    memberchk(Name, Names),
    !.

known_semantics(Under) :-
    semantics_names(Names),
    (   memberchk(Under, [default|Names])
    ->  true
    ;   mistake(unknown_semantics(Under, Names))
    ).
