:- module(pdr_making,
          [ new_theory/2,               % -Theory, :Fill
            constraint_theory/2,        % +Facts, -Theory
            with_theory/3,              % +Facts, -Theory, :Goal
            add_constraints/2,          % +Theory, +Facts
            add_network/5,              % +Theory, +Kind, +Facts, +Atoms, :Deferred
            free_theory/1,              % +Theory
            written/3,                  % +Store, +Checked, -Found
            new_atom/4                  % +Store, +Counts, +Proposition, -Atom
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../base/store').
:- use_module('../language/comparisons').
:- use_module('../language/kinds').
:- use_module('../language/syntax', [unfitted/1]).
:- use_module(cache).
:- use_module(numbering).
:- use_module(tiers).
:- autoload(ladder, [ladder/2]).

/** <module> Making a theory from checked facts. pdr_theory reads what is stored here */

:- set_prolog_flag(optimise, true).

:- meta_predicate
    new_theory(-, 0),
    with_theory(+, -, 0),
    add_network(+, +, +, +, :).

%!  new_theory(-Theory, :Fill) is det.
%
%   Fill makes the declarations of the empty Theory, then calls add_constraints/2 or add_network/5.

new_theory(theory(Store), Fill) :-
    new_store(Store),
    catch(Fill, Error, ( free_theory(theory(Store)), throw(Error) )).

%!  constraint_theory(+Facts, -Theory) is det.
%!  with_theory(+Facts, -Theory, :Goal) is semidet.
%
%   Theory has the strict facts and defaults among the checked Facts as its items.
%   with_theory/3 runs Goal once, and frees Theory.

constraint_theory(Facts, Theory) :-
    new_theory(Theory, ( Theory = theory(Declarations),
                         forall(member(fact(Body, _), Facts), declare_body(Body, Declarations)),
                         add_constraints(Theory, Facts)
                       )).

with_theory(Facts, Theory, Goal) :-
    constraint_theory(Facts, Theory),
    call_cleanup(once(Goal), free_theory(Theory)).

%!  add_constraints(+Theory, +Facts) is det.

add_constraints(theory(Store), Facts) :-
    restated(Facts, Dropped),
    forall(member(Id-Higher, Dropped), store(Store, restated(Id), Higher)),
    Counts = counts(0, 0),
    add_ladders(Store, Counts, Facts),
    add_facts(Store, defaults, Facts, FactCount),
    add_items(Facts, 1, Store, Counts, Defaults),
    Counts = counts(AtomCount, _),
    store(Store, defaults, Defaults),
    store(Store, size, size(AtomCount, FactCount)).

% The item of a numeric variable is the ladder of all the cuts that the facts use, apart from questions.
add_ladders(Store, Counts, Facts) :-
    (   memberchk(fact(variable(_, _, _), _), Facts)
    ->  findall(Said, ( member(fact(Body, _), Facts), arg(1, Body, Said), Said = prob(_, _, _, _) ), Constraints),
        formula_cuts(Store, Constraints, Used),
        forall(member(Name-Cuts, Used), store(Store, cuts(Name), Cuts)),
        forall(( nth1(Id, Facts, fact(variable(Name, _, _), _)), stored(Store, cuts(Name), Cuts) ),
               (   maplist(new_atom(Store, Counts), Cuts, Atoms),
                   ladder(Atoms, Ladder),
                   store(Store, Id, item(Id, strict, Ladder))
               ))
    ;   true
    ).

add_items([], _, _, _, []).
add_items([fact(Body, _)|Facts], Id, Store, Counts, Defaults0) :-
    checkpoint,
    (   body_constraint(Body, Constraining),
        body_item(Constraining, Id, Store, Counts, Item)
    ->  store(Store, Id, Item),
        ( Item = item(_, default, _) -> Defaults0 = [Id|Defaults] ; Defaults0 = Defaults )
    ;   Defaults0 = Defaults
    ),
    Next is Id + 1,
    add_items(Facts, Next, Store, Counts, Defaults).

body_item(strict(Checked), Id, Store, Counts, item(Id, strict, Constraint)) :-
    numbered(Checked, theory_atom(Store, Counts), Constraint).
body_item(Body, Id, Store, Counts, item(Id, default, Constraint)) :-
    default_body(Body, Checked, Priority),
    \+ stored(Store, restated(Id), _),
    written(Store, Checked, free(Key)),
    store(Store, Key, Id),
    Checked = prob(Psi0, Phi0, L, U),
    numbered(conditional(Psi0, Phi0), theory_atom(Store, Counts), ask(Psi, Phi)),
    counted(2, Counts, Number),
    store(Store, default(Id), Number-Phi),
    ( Priority =:= 0 -> true ; store(Store, priority(Id), Priority) ),
    constraint(Psi, Phi, L, U, Constraint).

%!  written(+Store, +Checked, -Found) is det.
%
%   Found is id(Id) for the default that is Checked, or else free(Key). As a key, Checked itself
%   would take a trie node for each of its parts.

written(Store, Checked, Found) :-
    term_hash(Checked, Hash),
    between(Hash, inf, Slot),
    (   stored(Store, written(Slot), Id)
    ->  stored(Store, fact(Id), fact(Body, _)),
        default_body(Body, Checked, _),
        Outcome = id(Id)
    ;   Outcome = free(written(Slot))
    ),
    !,
    Found = Outcome.

theory_atom(Store, Counts, Proposition, Atom) :-
    (   stored(Store, atom(Proposition), Known)
    ->  Atom = Known
    ;   comparison_cuts(Store, Proposition, Formula),
        Formula \== atom(Proposition)
    ->  numbered(Formula, theory_atom(Store, Counts), Atom)
    ;   new_atom(Store, Counts, Proposition, Atom)
    ).

%!  new_atom(+Store, +Counts, +Proposition, -Atom) is det.
%
%   The first argument of Counts is the last atom so far, and is raised.

new_atom(Store, Counts, Proposition, Atom) :-
    counted(1, Counts, Atom),
    add_atom(Store, Proposition-Atom).

add_atom(Store, Proposition-Atom) :-
    store(Store, atom(Proposition), Atom),
    store(Store, proposition(Atom), Proposition).

counted(Which, Counts, Count) :-
    arg(Which, Counts, Before),
    Count is Before + 1,
    nb_setarg(Which, Counts, Count).

%!  add_network(+Theory, +Kind, +Facts, +Atoms:pairs, :Deferred) is det.
%
%   None of Facts is an item. Atoms pair the propositions with rising numbers, which may
%   have gaps. Deferred is `Count-Goal`: Count more facts, which call(Goal, Theory, More)
%   makes if one of them is ever asked for.

add_network(theory(Store), Kind, Facts, Atoms, Module:(Count-Goal)) :-
    maplist(add_atom(Store), Atoms),
    last([_-0|Atoms], _-AtomCount),
    store(Store, defaults, []),
    store(Store, deferred, Count-(Module:Goal)),
    add_facts(Store, Kind, Facts, Listed),
    FactCount is Listed + Count,
    store(Store, size, size(AtomCount, FactCount)).

add_facts(Store, Kind, Facts, Count) :-
    foldl(add_fact(Store), Facts, 0, Count),
    Query = fact(query(_, _, _), _),
    findall(Query, member(Query, Facts), Queries),
    store(Store, queries, Queries),
    findall(Target-Spelling, member(fact(alias(Target, Spelling), _), Facts), Aliases),
    store(Store, aliases, Aliases),
    findall(fact(Body, Place), ( member(fact(Body, Place), Facts), unfitted(Body) ), Unfitted),
    store(Store, unfitted, Unfitted),
    store(Store, kind, Kind).

add_fact(Store, Fact, Before, Id) :-
    Id is Before + 1,
    store(Store, fact(Id), Fact).

%!  free_theory(+Theory) is det.
%
%   Gives back the memory of Theory at once. It must not be used again.

free_theory(theory(Store)) :-
    free_resources(theory(Store)),
    free_store(Store).
