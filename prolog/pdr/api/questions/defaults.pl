:- module(pdr_defaults,
          [ consistent/3,               % +Theory, +Options, -Truth
            z_partition/3,              % +Theory, +Options, -Levels
            conflicts/3,                % +Theory, +Options, -Conflicts
            priorities/3,               % +Theory, +Options, -Pairs
            tolerated/5,                % +Theory, +Default, +Defaults, +Options, -Truth
            admissible/4,               % +Theory, +Pairs, +Options, -Truth
            orderings/3                 % +Theory, +Options, -Pairs
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- autoload(library(ugraphs), [transitive_closure/2, vertices_edges_to_ugraph/3]).
:- use_module('../../language/kinds').
:- use_module('../../language/mistakes').
:- use_module('../../language/terms').
:- use_module('../../search/conflict').
:- use_module('../../semantics/consistency').
:- use_module('../../semantics/priority').
:- use_module('../../semantics/tolerance').
:- use_module('../../semantics/z_partition').
:- use_module('../../theory/theory').
:- use_module('../../theory/tiers').
:- autoload('../../reasons/structure', [conflict_sets/2, declared_priorities/3, first_conflict_sets/3, sure_priorities/2]).
:- autoload('../../network/wire', [must_have_all_rows/1]).

/** <module> Questions about the defaults themselves */

:- meta_predicate truth(0, -).

%!  consistent(+Theory, +Options, -Truth) is det.

consistent(Theory, Options, Truth) :-
    (   get_dict(under, Options, bayes)
    ->  truth(catch(must_have_all_rows(Theory), error(pdr_inconsistent(_, _), _), fail), Truth)
    ;   truth(is_consistent(Theory), Truth)
    ).

%!  z_partition(+Theory, +Options, -Levels) is det.

z_partition(Theory, _, Levels) :-
    must_be_ranked(Theory),
    z_levels(Theory, Ids),
    maplist(facts, Ids, Levels).

%!  conflicts(+Theory, +Options, -Conflicts:pairs) is det.
%!  priorities(+Theory, +Options, -Pairs) is det.
%
%   As conflict_sets/2 and sure_priorities/2. The pairs between tiers come too, unless `declared` is `false`.

conflicts(Theory, Options, Conflicts) :-
    must_be_ranked(Theory),
    ( get_dict(of, Options, Ids) -> first_conflict_sets(Theory, Ids, Sets) ; conflict_sets(Theory, Sets) ),
    findall(Above-Below, ( member(Defaults-Members, Sets), facts(Defaults, Above), facts(Members, Below) ), Conflicts).

priorities(Theory, Options, Pairs) :-
    must_be_ranked(Theory),
    sure_priorities(Theory, Within),
    (   get_dict(declared, Options, false)
    ->  Ids = Within
    ;   declared_priorities(Theory, Within, Between),
        append(Within, Between, Ids)
    ),
    findall(fact(Low)-fact(High), member(Low-High, Ids), Pairs).

%!  tolerated(+Theory, +Default, +Defaults, +Options, -Truth) is det.

tolerated(Theory, Default, Defaults, _, Truth) :-
    must_have_defaults(Theory),
    must_be(list, Defaults),
    maplist(checked_default(Theory), [Default|Defaults], Bodies),
    Bodies = [First|_],
    default_body(First, _, Priority),
    findall(fact(Body, none), ( member(Body, Bodies), default_body(Body, _, Priority) ), Given),
    findall(fact(Body, Place), ( theory_fact(Theory, _, fact(Body, Place)), \+ default_body(Body, _, _) ), Others),
    append(Given, Others, Facts),
    with_theory(Facts, Smaller, truth(( modelless_parts(Smaller, []), tolerates(Smaller, any_default, 1) ), Truth)).

%!  admissible(+Theory, +Pairs, +Options, -Truth) is det.
%!  orderings(+Theory, +Options, -Pairs) is multi.

admissible(Theory, Pairs, _, Truth) :-
    must_be_ranked(Theory),
    must_be(list(pair), Pairs),
    maplist(edge(Theory), Pairs, Edges),
    vertices_edges_to_ugraph([], Edges, Graph),
    transitive_closure(Graph, Below),
    truth(admissible(Theory, Below), Truth).

orderings(Theory, _, Pairs) :-
    must_be_ranked(Theory),
    theory_defaults(Theory, Defaults),
    distinct(Within, admissible_below(Theory, Defaults, Defaults, any_ordering, Within)),
    with_tiers(Theory, Defaults, Within, Below),
    findall(fact(Low)-fact(High), ( member(High-Lows, Below), member(Low, Lows) ), Pairs).

any_ordering(_).

edge(Theory, Low-High, HighId-LowId) :-
    maplist(written_default(Theory), [Low, High], [LowId, HighId]).

written_default(Theory, Term, Id) :-
    checked_default(Theory, Term, Body),
    default_body(Body, Constraint, _),
    (   default_id(Theory, Constraint, Id)
    ->  true
    ;   existence_error(default, Term)
    ).

checked_default(Theory, Term, Body) :-
    must_be(nonvar, Term),
    (   is_fact(Term),
        functor(Term, default, _)
    ->  finite_term(Term),
        all_bound(Term, []),
        theory_declarations(Theory, Declarations),
        checked_body(Term, Declarations, Body)
    ;   type_error(default, Term)
    ).

must_be_ranked(Theory) :-
    must_have_defaults(Theory),
    must_be_fitted(Theory),
    must_be_consistent(Theory).

must_have_defaults(Theory) :-
    (   \+ theory_kind(Theory, defaults)
    ->  mistake(said("a network has no z-partition, and no priority orderings",
                     "ask for its marginals, or draw it with pdr graph"))
    ;   true
    ).

facts(Ids, Facts) :-
    findall(fact(Id), member(Id, Ids), Facts).

truth(Goal, @(Truth)) :-
    (   Goal
    ->  Truth = true
    ;   Truth = false
    ).
