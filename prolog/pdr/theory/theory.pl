:- module(pdr_theory,
          [ new_theory/2,               % -Theory, :Fill
            constraint_theory/2,        % +Facts, -Theory
            with_theory/3,              % +Facts, -Theory, :Goal
            add_constraints/2,          % +Theory, +Facts
            add_network/5,              % +Theory, +Kind, +Facts, +Atoms, :Deferred
            free_theory/1,              % +Theory
            is_theory/1,                % @Term
            theory_kind/2,              % +Theory, -Kind
            theory_declarations/2,      % +Theory, -Declarations
            theory_size/3,              % +Theory, -AtomCount, -FactCount
            theory_facts/2,             % +Theory, -Facts
            theory_queries/2,           % +Theory, -Facts
            theory_aliases/2,           % +Theory, -Pairs
            theory_fact/3,              % +Theory, ?Id, -Fact
            theory_item/3,              % +Theory, +Id, -Item
            theory_constraint/3,        % +Theory, +Id, -Constraint
            theory_defaults/2,          % +Theory, -Ids
            theory_tiers/2,             % +Theory, -Tiers
            by_priority/3,              % +Theory, +Ids, -Tiers
            is_default/2,               % +Theory, +Id
            default_id/3,               % +Theory, +Checked, -Id
            default_antecedent/3,       % +Theory, +Id, -Antecedent
            default_number/3,           % +Theory, +Id, -Number
            default_priority/3,         % +Theory, +Id, -Priority
            default_constraint/3,       % +Theory, +Id, -Checked
            in_tier/3,                  % +Theory, +Priority, +Id
            restated_by/3,              % +Theory, ?Id, -Higher
            theory_propositions/2,      % +Theory, -Propositions
            proposition_atom/3,         % +Theory, +Proposition, -Atom
            atom_proposition/4,         % +Theory, +Unknown, +Atom, -Proposition
            theory_cuts/3,              % +Theory, +Name, -Cuts
            theory_formulas/4,          % +Theory, +Checked, -Formulas, -Unknown
            unknown_cuts/3,             % +Theory, +Unknown, -Belief
            must_be_fitted/1            % +Theory
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../base/store').
:- use_module('../language/comparisons').
:- use_module('../language/declarations').
:- use_module('../language/kinds').
:- use_module('../language/mistakes').
:- use_module('../language/syntax', [unfitted/1]).
:- use_module(cache).
:- use_module(numbering).
:- use_module(tiers).
:- autoload(ladder, [ladder/2, new_rungs/3]).

/** <module> A theory: its facts and their propositions, numbered

A theory is opaque outside this folder, and never changes once it is made. A
fact's Id is its position. A fact that constrains the models is also an item:
`item(Id, Kind, Constraint)`, where Kind is `strict` or `default`.
*/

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
    new_theory(Theory, ( theory_declarations(Theory, Declarations),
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

% Found is id(Id) for the default that is Checked, or else free(Key). As a key, Checked itself would take a trie
% node for each of its parts.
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
    ;   comparison_cuts(Store, Proposition, Formula)
    ->  numbered(Formula, proposition_atom(theory(Store)), Atom)
    ;   new_atom(Store, Counts, Proposition, Atom)
    ).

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

%!  is_theory(@Term) is semidet.

is_theory(Term) :-
    subsumes_term(theory(_), Term),
    arg(1, Term, Store),
    is_trie(Store).

%!  theory_kind(+Theory, -Kind) is det.
%
%   Kind is `defaults`; `network` for cpt rows alone; or `rules` with a factor, or with cpt rows beside other facts.

theory_kind(theory(Store), Kind) :-
    stored(Store, kind, Kind).

%!  theory_declarations(+Theory, -Declarations) is det.
%
%   Declarations are the variables and cases, in the form that the language modules fill and read.

theory_declarations(theory(Store), Store).

%!  theory_size(+Theory, -AtomCount, -FactCount) is det.

theory_size(theory(Store), AtomCount, FactCount) :-
    stored(Store, size, size(AtomCount, FactCount)).

%!  theory_facts(+Theory, -Facts) is det.
%!  theory_queries(+Theory, -Facts) is det.

theory_facts(Theory, Facts) :-
    findall(Fact, theory_fact(Theory, _, Fact), Facts).

theory_queries(theory(Store), Facts) :-
    stored(Store, queries, Facts).

%!  theory_aliases(+Theory, -Pairs:list(pair)) is det.
%
%   Pairs has Target-Spelling for each alias.

theory_aliases(theory(Store), Pairs) :-
    stored(Store, aliases, Pairs).

%!  theory_fact(+Theory, +Id, -Fact) is det.
%!  theory_fact(+Theory, -Id, -Fact) is nondet.

theory_fact(Theory, Id, Fact) :-
    var(Id),
    !,
    theory_size(Theory, _, Count),
    between(1, Count, Id),
    theory_fact(Theory, Id, Fact).
theory_fact(theory(Store), Id, Fact) :-
    (   stored(Store, fact(Id), Found)
    ->  Fact = Found
    ;   add_deferred(theory(Store)),
        stored(Store, fact(Id), Fact)
    ).

add_deferred(theory(Store)) :-
    stored(Store, deferred, Count-Goal),
    call(Goal, theory(Store), Facts),
    theory_size(theory(Store), _, Last),
    findall(fact(Id)-Fact, ( nth1(N, Facts, Fact), Id is Last - Count + N ), Pairs),
    store_shared(Store, Pairs).

%!  theory_item(+Theory, +Id, -Item) is semidet.
%!  theory_constraint(+Theory, +Id, -Constraint) is semidet.
%
%   Both fail for a fact that constrains nothing, such as a query or a repeated default.

theory_item(theory(Store), Id, Item) :-
    stored(Store, Id, Item).

theory_constraint(Theory, Id, Constraint) :-
    theory_item(Theory, Id, item(_, _, Constraint)).

%!  theory_defaults(+Theory, -Ids:ordset) is det.

theory_defaults(theory(Store), Ids) :-
    stored(Store, defaults, Ids).

%!  theory_tiers(+Theory, -Tiers:pairs) is det.
%!  by_priority(+Theory, +Ids:ordset, -Tiers:pairs) is det.
%
%   Tiers pairs each priority with the ordset of its defaults, the lowest first.

theory_tiers(Theory, Tiers) :-
    theory_defaults(Theory, Ids),
    by_priority(Theory, Ids, Tiers).

by_priority(Theory, Ids, Tiers) :-
    map_list_to_pairs(default_priority(Theory), Ids, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Tiers).

%!  is_default(+Theory, +Id) is semidet.

is_default(Theory, Id) :-
    default_number(Theory, Id, _).

%!  default_id(+Theory, +Checked, -Id) is semidet.
%
%   Id is the first default that is the Checked constraint.

default_id(theory(Store), Checked, Id) :-
    written(Store, Checked, id(Id)).

%!  default_antecedent(+Theory, +Id, -Antecedent) is semidet.
%!  default_number(+Theory, +Id, -Number) is semidet.
%
%   Number counts the distinct defaults from 1. Both fail if Id is no default.

default_antecedent(theory(Store), Id, Antecedent) :-
    stored(Store, default(Id), _-Antecedent).

default_number(theory(Store), Id, Number) :-
    stored(Store, default(Id), Number-_).

%!  default_priority(+Theory, +Id, -Priority) is det.
%!  in_tier(+Theory, +Priority, +Id) is semidet.
%
%   Id must be a default.

default_priority(theory(Store), Id, Priority) :-
    (   stored(Store, priority(Id), Declared)
    ->  Priority = Declared
    ;   Priority = 0
    ).

in_tier(Theory, Priority, Id) :-
    default_priority(Theory, Id, Priority).

%!  default_constraint(+Theory, +Id, -Checked) is semidet.
%
%   Checked is the `prob(Head, Condition, Lower, Upper)` of a fact that was written as a default.

default_constraint(Theory, Id, Checked) :-
    theory_fact(Theory, Id, fact(Body, _)),
    default_body(Body, Checked, _).

%!  restated_by(+Theory, ?Id, -Higher) is nondet.
%
%   The fact Id is no default of Theory, because Higher takes its place: see pdr_tiers.

restated_by(theory(Store), Id, Higher) :-
    stored(Store, restated(Id), Higher).

%!  theory_propositions(+Theory, -Propositions) is det.
%
%   In the order of their first mention.

theory_propositions(theory(Store), Propositions) :-
    stored(Store, size, size(Count, _)),
    findall(Name, ( between(1, Count, Atom), stored(Store, proposition(Atom), Name) ), Propositions).

%!  proposition_atom(+Theory, +Proposition, -Atom) is semidet.

proposition_atom(theory(Store), Proposition, Atom) :-
    stored(Store, atom(Proposition), Atom).

%!  atom_proposition(+Theory, +Unknown, +Atom, -Proposition) is det.
%
%   Unknown is as theory_formulas/4 gave it.

atom_proposition(theory(Store), Unknown, Atom, Proposition) :-
    (   stored(Store, proposition(Atom), Known)
    ->  Proposition = Known
    ;   memberchk(Proposition-Atom, Unknown)
    ).

%!  theory_formulas(+Theory, +Checked:list, -Formulas:list, -Unknown:pairs) is det.
%
%   Unknown pairs each proposition that Theory lacks with an atom past its last.

theory_formulas(theory(Store), Checked, Formulas, Unknown) :-
    stored(Store, size, size(Known, _)),
    setup_call_cleanup(
        new_store(Extra),
        (   maplist(question_formula(question_atom(Store, Extra, counts(Known))), Checked, Formulas),
            findall(Atom-Proposition, stored(Extra, proposition(Atom), Proposition), Found)
        ),
        free_store(Extra)),
    keysort(Found, Sorted),
    pairs_keys_values(Sorted, Atoms, Propositions),
    pairs_keys_values(Unknown, Propositions, Atoms).

question_formula(Number, Checked, Formula) :-
    numbered(Checked, Number, Formula).

question_atom(Store, Extra, Counts, Proposition, Atom) :-
    (   stored(Store, atom(Proposition), Known)
    ->  Atom = Known
    ;   stored(Extra, atom(Proposition), Known)
    ->  Atom = Known
    ;   comparison_cuts(Store, Proposition, Formula),
        Formula \== atom(Proposition)
    ->  numbered(Formula, question_atom(Store, Extra, Counts), Atom)
    ;   new_atom(Extra, Counts, Proposition, Atom)
    ).

%!  theory_cuts(+Theory, +Name, -Cuts) is det.
%
%   Cuts are the propositions of Theory about the numeric variable Name, from the lowest up.

theory_cuts(theory(Store), Name, Cuts) :-
    ( stored(Store, cuts(Name), Used) -> Cuts = Used ; Cuts = [] ).

%!  unknown_cuts(+Theory, +Unknown, -Belief) is det.
%
%   Belief puts the cuts among Unknown in their places on the ladders. It must hold beside the strict facts.

unknown_cuts(Theory, Unknown, Belief) :-
    findall(Cut-Atom, ( member(Cut-Atom, Unknown), comparison(Cut, _, _, _) ), New),
    (   setof(Name, Cut^Atom^( member(Cut-Atom, New), arg(1, Cut, Name) ), Names)
    ->  findall(Cut-Atom,
                (   member(Name, Names),
                    theory_cuts(Theory, Name, Cuts),
                    member(Cut, Cuts),
                    proposition_atom(Theory, Cut, Atom)
                ),
                Known),
        new_rungs(Known, New, Belief)
    ;   Belief = true
    ).

%!  must_be_fitted(+Theory) is det.

must_be_fitted(theory(Store)) :-
    (   stored(Store, unfitted, [fact(Body, Place)|_])
    ->  mistake(unfitted(Body), Place)
    ;   true
    ).
