:- module(pdr_defaults,
          [ partition_terms/3,          % +Theory, +Options, -Levels
            consistent_terms/2,         % +Theory, +Options
            tolerated_terms/4,          % +Theory, +Options, +Default, +Defaults
            ordering_terms/3            % +Theory, +Options, ?Pairs
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(option)).
:- use_module(library(solution_sequences)).
:- use_module(library(ugraphs)).
:- use_module('../semantics/consistency').
:- use_module('../base/bridge').
:- use_module('../base/store').
:- use_module('../theory/theory').
:- use_module('../language/printer').
:- use_module('../language/syntax').
:- use_module('../semantics/priority').
:- use_module('../search/conflict').
:- use_module('../semantics/tolerance').
:- use_module('../semantics/z_partition').

/** <module> Questions about the defaults themselves, in the terms that programs write */

%!  partition_terms(+Theory, +Options, -Levels) is det.

partition_terms(Theory, Options, Levels) :-
    timed(Options, must_be_consistent(Theory)),
    z_levels(Theory, Ids),
    maplist(maplist(default_term(Theory)), Ids, Found),
    Levels = Found.

%!  consistent_terms(+Theory, +Options) is semidet.

consistent_terms(Theory, Options) :-
    timed(Options, is_consistent(Theory)).

%!  tolerated_terms(+Theory, +Options, +Default, +Defaults) is semidet.

tolerated_terms(Theory, Options, Default, Defaults) :-
    must_be(list, Defaults),
    maplist(checked_default(Theory), [Default|Defaults], Constraints),
    findall(fact(default(Constraint), none), member(Constraint, Constraints), Given),
    theory_facts(Theory, Facts),
    exclude(subsumes_term(fact(default(_), _)), Facts, Strict),
    append(Given, Strict, All),
    setup_call_cleanup(
        checked_theory(All, Smaller),
        timed(Options, ( \+ modelless_part(Smaller, _), tolerates(Smaller, any_default, 1) )),
        free_theory(Smaller)).

%!  ordering_terms(+Theory, +Options, ?Pairs) is nondet.

ordering_terms(Theory, Options, Pairs) :-
    timed(Options, must_be_consistent(Theory)),
    (   var(Pairs)
    ->  theory_defaults(Theory, Defaults),
        distinct(Below, admissible_below(Theory, Defaults, Defaults, any_ordering, Below)),
        findall(Low-High,
                (   member(HighId-Lows, Below),
                    member(LowId, Lows),
                    maplist(default_term(Theory), [LowId, HighId], [Low, High])
                ),
                Pairs)
    ;   must_be(list(pair), Pairs),
        maplist(edge(Theory), Pairs, Edges),
        vertices_edges_to_ugraph([], Edges, Graph),
        transitive_closure(Graph, Below),
        timed(Options, admissible(Theory, Below))
    ).

any_ordering(_).

edge(Theory, Low-High, HighId-LowId) :-
    maplist(default_id(Theory), [Low, High], [LowId, HighId]).

default_id(Theory, Term, Id) :-
    checked_default(Theory, Term, Constraint),
    Theory = theory(Store),
    (   stored(Store, written(Constraint), Id)
    ->  true
    ;   existence_error(default, Term)
    ).

checked_default(theory(Store), Term, Constraint) :-
    must_be(nonvar, Term),
    (   (   Term = default(Conditional, Bounds)
        ;   Term = default(Conditional),
            Bounds = 1
        )
    ->  checked_constraint(Conditional, Bounds, Store, Constraint)
    ;   type_error(default, Term)
    ).

default_term(Theory, Id, Term) :-
    theory_fact(Theory, Id, fact(Body, _)),
    fact_term(Body, Term).

timed(Options, Goal) :-
    option(time_limit(Seconds), Options, none),
    within_time(Seconds, Goal).
