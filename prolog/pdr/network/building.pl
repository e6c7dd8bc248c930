:- module(pdr_network_building,
          [ add_rows/2,                 % +Store, +Facts
            add_bif/2,                  % +Store, +Path
            bif_fact/3                  % +Store, +Id, -Fact
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../base/store').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../language/propositions').
:- use_module('../language/syntax').
:- use_module('../search/slice').
:- use_module(wire).

/** <module> Filling the store of a network

The store of a network holds, under `network`, the checked Python network. Its
atoms are numbered as there: a run for each variable, and for a proposition two,
of which only the first has a name. To the rest of the reasoner it is a theory
that constrains nothing.

The rows of a BIF file stay in Python, and become facts only if one is asked for.
*/

%!  add_rows(+Store, +Facts) is det.
%
%   Facts are checked, and some are cpt rows.

add_rows(Store, Facts) :-
    foldl(add_fact(Store), Facts, 1, NextId),
    findall(Name-Place, ( member(fact(Body, Place), Facts), variable_in(Body, Name) ), Mentions),
    foldl(add_variable(Store), Mentions, Variables-1, []-NextAtom),
    convlist(wire_row(Store), Facts, Rows),
    built_network(Variables, Rows, Network),
    store(Store, network, Network),
    forall(member(fact(Body, Place), Facts), placed(Place, only_known(Body, Store))),
    include(subsumes_term(fact(query(_, _, _), _)), Facts, Queries),
    finish(Store, Queries, NextAtom, NextId).

add_fact(Store, Fact, Id, Next) :-
    store(Store, fact(Id), Fact),
    Next is Id + 1.

variable_in(variable(Name, _), Name).
variable_in(cpt(prob(Psi, Phi, _, _)), Name) :-
    proposition_in(and([Psi, Phi]), Name),
    Name \= (_ = _).

proposition_in(atom(Proposition), Proposition).
proposition_in(Formula, Proposition) :-
    connective(Formula, Operands, _, _),
    member(Operand, Operands),
    proposition_in(Operand, Proposition).

add_variable(Store, Name-Place, Variables0-Atom0, Variables-Atom) :-
    (   stored(Store, atom(Name), _)
    ->  Variables0-Atom0 = Variables-Atom
    ;   (   stored(Store, variable(Name), Values)
        ->  foldl(add_state(Store, Name), Values, Atom0, Atom)
        ;   Values = [],
            add_atom(Store, Name, Atom0),
            Atom is Atom0 + 2
        ),
        maplist(plain_text, [Name|Values], [Text|States]),
        wire_place(Place, File, Line),
        Variables0 = [[Text, States, File, Line]|Variables]
    ).

add_state(Store, Name, Value, Atom, Next) :-
    add_atom(Store, Name = Value, Atom),
    Next is Atom + 1.

add_atom(Store, Proposition, Atom) :-
    store(Store, atom(Proposition), Atom),
    store(Store, proposition(Atom), Proposition).

plain_text(Term, Text) :-
    (   atom(Term)
    ->  atom_string(Term, Text)
    ;   term_text(Term, Text)
    ).

wire_row(Store, fact(cpt(prob(Psi, Phi, Lower, Upper)), Place), [Head, Condition, Lower, Upper, File, Line]) :-
    wire_formula(Store, Psi, Head),
    wire_formula(Store, Phi, Condition),
    (   integer(Head)
    ->  wire_place(Place, File, Line)
    ;   formula_text(Psi, Text),
        format(string(Cause), "a cpt row gives the probability of one value of one variable, not of ~s", [Text]),
        mistake(said(Cause, "write one row for each, as in cpt(wet | rain, 0.9) or cpt(weather = sun, 0.6)"), Place)
    ).

wire_place(at(File, Line), File, Line).
wire_place(none, @(none), @(none)).

only_known(query(Question, Evidence, _), Store) :-
    !,
    must_be_known(Store, [Question, Evidence]).
only_known(case(_, Evidence), Store) :-
    !,
    must_be_known(Store, [Evidence]).
only_known(_, _).

finish(Store, Queries, NextAtom, NextId) :-
    store(Store, defaults, []),
    store(Store, queries, Queries),
    AtomCount is NextAtom - 1,
    FactCount is NextId - 1,
    index_items(Store, AtomCount, FactCount, []).

%!  add_bif(+Store, +Path) is det.

add_bif(Store, Path) :-
    atom_string(File, Path),
    python_object('pdr_lp.formats.bif':load(File), Network),
    store(Store, network, Network),
    python('pdr_lp.bayes.wire':outline(Network), Variables-RowCount),
    foldl(add_bif_variable(Store, File), Variables, 1-1, FirstRow-NextAtom),
    store(Store, bif, File-FirstRow),
    NextId is FirstRow + RowCount,
    finish(Store, [], NextAtom, NextId).

add_bif_variable(Store, File, -(Text, States, Line), Id0-Atom0, Id-Atom) :-
    maplist(atom_string, [Name|Values], [Text|States]),
    (   reserved(Name, 0)
    ->  format(string(Cause), "~w is a word of the language, so it cannot name a variable", [Name]),
        mistake(said(Cause, "rename the variable"), at(File, Line))
    ;   declare_variable(Name, Values, Store)
    ),
    foldl(add_state(Store, Name), Values, Atom0, Atom),
    add_fact(Store, fact(variable(Name, Values), at(File, Line)), Id0, Id).

%!  bif_fact(+Store, +Id, -Fact) is semidet.
%
%   Fact is a row of the BIF file that Store was read from.

bif_fact(Store, Id, Fact) :-
    with_mutex(pdr_bif_rows, remembered(Store, bif_rows, done, add_bif_rows(Store))),
    stored(Store, fact(Id), Fact).

add_bif_rows(Store) :-
    stored(Store, bif, File-FirstRow),
    network_call(Store, listed_rows, [], Rows),
    foldl(add_bif_row(Store, File), Rows, FirstRow, _).

% An interrupted attempt may have left some rows behind, which remembered/4 allows.
add_bif_row(Store, File, -(Head, Parents, Probability, Line), Id, Next) :-
    maplist(atom_formula(Store), [Head|Parents], [Psi|Conjuncts]),
    (   Conjuncts == []
    ->  Phi = true
    ;   Conjuncts = [Phi]
    ->  true
    ;   Phi = and(Conjuncts)
    ),
    remembered(Store, fact(Id), fact(cpt(prob(Psi, Phi, Probability, Probability)), at(File, Line)), true),
    Next is Id + 1.

atom_formula(Store, Atom, atom(Proposition)) :-
    stored(Store, proposition(Atom), Proposition).
