:- module(pdr_theory,
          [ is_theory/1,                % @Term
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
:- use_module('../base/store').
:- use_module('../language/comparisons').
:- use_module('../language/mistakes').
:- reexport(making, except([written/3, new_atom/4])).
:- use_module(making, [written/3, new_atom/4]).
:- use_module(numbering).
:- use_module(tiers).
:- autoload(ladder, [new_rungs/3]).

/** <module> A theory: its facts and their propositions, numbered

A theory is opaque outside this folder, and never changes once it is made. A
fact's Id is its position. A fact that constrains the models is also an item:
`item(Id, Kind, Constraint)`, where Kind is `strict` or `default`.
*/

:- set_prolog_flag(optimise, true).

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
