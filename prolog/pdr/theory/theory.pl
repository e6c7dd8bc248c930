:- module(pdr_theory,
          [ source_theory/2,            % +Source, -Theory
            checked_theory/2,           % +Facts, -Theory
            free_theory/1,              % +Theory
            is_network/1,               % +Theory
            must_be_default_theory/1,   % +Theory
            theory_size/2,              % +Theory, -FactCount
            theory_facts/2,             % +Theory, -Facts
            theory_queries/2,           % +Theory, -Facts
            theory_fact/3,              % +Theory, +Id, -Fact
            theory_constraint/3,        % +Theory, +Id, -Constraint
            theory_defaults/2,          % +Theory, -Ids
            is_default/2,               % +Theory, +Id
            default_antecedent/3,       % +Theory, +Id, -Antecedent
            default_number/3,           % +Theory, +Id, -Number
            theory_propositions/2,      % +Theory, -Propositions
            atom_proposition/4,         % +Theory, +Unknown, +Atom, -Proposition
            theory_formulas/4           % +Theory, +Checked, -Formulas, -Unknown
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../language/facts').
:- use_module('../language/mistakes').
:- use_module('../search/slice').
:- use_module('../search/solver').
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module(numbering).
:- use_module('../base/store').
:- autoload('../network/building', [add_bif/2, add_rows/2, bif_fact/3]).

/** <module> A theory: its facts, numbered and indexed

A theory is `theory(Store)`, and never changes. A fact's Id is its position.
*/

%!  source_theory(+Source, -Theory) is det.
%
%   Source is as in source_facts/3.

source_theory(Source, theory(Store)) :-
    new_store(Store),
    catch(add_source(Source, Store), Error, ( free_store(Store), throw(Error) )).

add_source(file(Path), Store) :-
    downcase_atom(Path, Name),
    member(Extension, ['.bif', '.bif.gz']),
    sub_atom(Name, _, _, 0, Extension),
    !,
    add_bif(Store, Path).
add_source(Source, Store) :-
    source_facts(Source, Store, Facts),
    (   memberchk(fact(cpt(_), _), Facts)
    ->  add_rows(Store, Facts)
    ;   add_facts(Store, Facts)
    ).

%!  checked_theory(+Facts, -Theory) is det.
%
%   Theory holds Facts, which were taken from another theory.

checked_theory(Facts, theory(Store)) :-
    new_store(Store),
    add_facts(Store, Facts).

%!  free_theory(+Theory) is det.
%
%   Gives back the memory of Theory at once. It must not be used again.

free_theory(theory(Store)) :-
    free_problems(Store),
    forall(stored(Store, network, Network), free_object(Network)),
    free_store(Store).

%!  is_network(+Theory) is semidet.
%!  must_be_default_theory(+Theory) is det.

is_network(theory(Store)) :-
    stored(Store, network, _).

must_be_default_theory(Theory) :-
    (   is_network(Theory)
    ->  mistake(said("a network has no defaults, so it has no z-partition and no priorities",
                     "ask for its marginals, or draw it with pdr graph"), none)
    ;   true
    ).

add_facts(Store, Facts) :-
    Counts = counts(0, 0),
    items(Facts, 1, Store, Counts, Items),
    Counts = counts(AtomCount, _),
    length(Facts, FactCount),
    findall(Id, member(item(Id, default, _), Items), Defaults),
    store(Store, defaults, Defaults),
    findall(Fact, ( member(Fact, Facts), Fact = fact(query(_, _, _), _) ), Queries),
    store(Store, queries, Queries),
    index_items(Store, AtomCount, FactCount, Items).

items([], _, _, _, []).
items([Fact|Facts], Id, Store, Counts, Items0) :-
    store(Store, fact(Id), Fact),
    Fact = fact(Body, _),
    (   body_item(Body, Id, Store, Counts, Item)
    ->  Items0 = [Item|Items]
    ;   Items0 = Items
    ),
    Next is Id + 1,
    items(Facts, Next, Store, Counts, Items).

body_item(strict(Checked), Id, Store, Counts, item(Id, strict, Constraint)) :-
    numbered(Checked, theory_atom(Store, Counts), Constraint).
body_item(variable(Name, Values), Id, Store, Counts, Item) :-
    findall(atom(Name = Value), member(Value, Values), States),
    body_item(strict(prob(exactly_one(States), true, 1, 1)), Id, Store, Counts, Item).
body_item(default(Checked), Id, Store, Counts, item(Id, default, Constraint)) :-
    \+ stored(Store, written(Checked), _),
    store(Store, written(Checked), Id),
    Checked = prob(Psi0, Phi0, L, U),
    numbered(conditional(Psi0, Phi0), theory_atom(Store, Counts), ask(Psi, Phi)),
    counted(2, Counts, Number),
    store(Store, default(Id), Number-Phi),
    constraint(Psi, Phi, L, U, Constraint).

theory_atom(Store, Counts, Proposition, Atom) :-
    (   stored(Store, atom(Proposition), Known)
    ->  Atom = Known
    ;   counted(1, Counts, Atom),
        store(Store, atom(Proposition), Atom),
        store(Store, proposition(Atom), Proposition)
    ).

counted(Which, Counts, Count) :-
    arg(Which, Counts, Before),
    Count is Before + 1,
    nb_setarg(Which, Counts, Count).

%!  theory_size(+Theory, -FactCount) is det.

theory_size(theory(Store), Count) :-
    stored(Store, size, size(_, Count)).

%!  theory_facts(+Theory, -Facts) is det.

theory_facts(theory(Store), Facts) :-
    stored(Store, size, size(_, Count)),
    findall(Fact, ( between(1, Count, Id), theory_fact(theory(Store), Id, Fact) ), Facts).

%!  theory_queries(+Theory, -Facts) is det.

theory_queries(theory(Store), Facts) :-
    stored(Store, queries, Facts).

%!  theory_fact(+Theory, +Id, -Fact) is det.

theory_fact(theory(Store), Id, Fact) :-
    (   stored(Store, fact(Id), Fact)
    *-> true
    ;   stored(Store, bif, _),
        bif_fact(Store, Id, Fact)
    ).

%!  theory_constraint(+Theory, +Id, -Constraint) is semidet.
%
%   Fails for a fact that constrains nothing, such as a query or a repeated default.

theory_constraint(theory(Store), Id, Constraint) :-
    stored(Store, Id, item(_, _, Constraint)).

%!  theory_defaults(+Theory, -Ids:ordset) is det.

theory_defaults(theory(Store), Ids) :-
    stored(Store, defaults, Ids).

%!  is_default(+Theory, +Id) is semidet.

is_default(Theory, Id) :-
    default_number(Theory, Id, _).

%!  default_antecedent(+Theory, +Id, -Antecedent) is semidet.
%!  default_number(+Theory, +Id, -Number) is semidet.
%
%   Number counts the distinct defaults from 1. Both fail if Id is no default.

default_antecedent(theory(Store), Id, Antecedent) :-
    stored(Store, default(Id), _-Antecedent).

default_number(theory(Store), Id, Number) :-
    stored(Store, default(Id), Number-_).

%!  theory_propositions(+Theory, -Propositions) is det.
%
%   In the order of their first mention.

theory_propositions(theory(Store), Propositions) :-
    stored(Store, size, size(Count, _)),
    findall(Name, ( between(1, Count, Atom), stored(Store, proposition(Atom), Name) ), Propositions).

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
    ;   theory_atom(Extra, Counts, Proposition, Atom)
    ).
