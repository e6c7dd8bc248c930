:- module(pdr_network_building,
          [ add_rows/2,                 % +Theory, +Facts
            add_network_file/3          % +Theory, +Path
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../language/conjuncts').
:- use_module('../language/declarations').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../language/propositions').
:- use_module('../language/syntax').
:- use_module('../theory/theory').
:- use_module(wire).

/** <module> From rows to a network

Atoms are numbered as in the Python network: a run for each variable, and for a
proposition two, of which only the first has a name. The rows of another tool's file
stay in Python, and become facts only if one is asked for.
*/

%!  add_rows(+Theory, +Facts) is det.
%
%   Facts are checked and declared, and some are cpt rows.

add_rows(Theory, Facts) :-
    findall(Name-Place, ( member(fact(Body, Place), Facts), variable_in(Body, Name) ), Mentions),
    findall(Name-Place, distinct(Name, member(Name-Place, Mentions)), Firsts),
    findall(Name-Values, member(fact(variable(Name, Values), _), Facts), Declared),
    list_to_assoc(Declared, States),
    maplist(variable(States), Firsts, Variables),
    foldl(variable_atoms, Variables, Atoms-1, []-_),
    add_network(Theory, Facts, Atoms, 0-true),
    maplist(wire_variable, Variables, Wires),
    convlist(wire_row(Theory), Facts, Rows),
    build_network(Theory, 'pdr_lp.bayes.wire':build(Wires, Rows)),
    forall(member(fact(Body, Place), Facts), placed(Place, only_known(Body, Theory))).

variable_in(variable(Name, _), Name).
variable_in(cpt(prob(Psi, Phi, _, _)), Name) :-
    proposition_in(and([Psi, Phi]), Name),
    Name \= (_ = _).

proposition_in(atom(Proposition), Proposition).
proposition_in(Formula, Proposition) :-
    connective(Formula, Operands, _, _),
    member(Operand, Operands),
    proposition_in(Operand, Proposition).

variable(States, Name-Place, fact(variable(Name, Values), Place)) :-
    (   get_assoc(Name, States, Declared)
    ->  Values = Declared
    ;   Values = []
    ).

variable_atoms(fact(variable(Name, Values), _), Atoms0-Atom, Atoms-Next) :-
    (   Values == []
    ->  Atoms0 = [Name-Atom|Atoms],
        Next is Atom + 2
    ;   foldl(state_atom(Name), Values, Atoms0-Atom, Atoms-Next)
    ).

state_atom(Name, Value, [(Name = Value)-Atom|Atoms]-Atom, Atoms-Next) :-
    Next is Atom + 1.

wire_variable(fact(variable(Name, Values), Place), [Text, States, File, Line]) :-
    maplist(plain_text, [Name|Values], [Text|States]),
    wire_place(Place, File, Line).

wire_row(Theory, fact(cpt(prob(Psi, Phi, Lower, Upper)), Place), [Head, Condition, Lower, Upper, File, Line]) :-
    wire_formula(Theory, Psi, Head),
    wire_formula(Theory, Phi, Condition),
    (   integer(Head)
    ->  wire_place(Place, File, Line)
    ;   formula_text(Psi, Text),
        format(string(Cause), "a cpt row gives the probability of one value of one variable, not of ~s", [Text]),
        mistake(said(Cause, "write one row for each, as in cpt(wet | rain, 0.9) or cpt(weather = sun, 0.6)"), Place)
    ).

wire_place(at(File, Line), File, Line).
wire_place(none, @(none), @(none)).

only_known(query(Question, Evidence, _), Theory) :-
    !,
    must_be_known(Theory, [Question, Evidence]).
only_known(case(_, Evidence), Theory) :-
    !,
    must_be_known(Theory, [Evidence]).
only_known(_, _).

%!  add_network_file(+Theory, +Path, +Encoding) is det.

add_network_file(Theory, Path, Encoding) :-
    atom_string(File, Path),
    build_network(Theory, 'pdr_lp.formats':read_network(File, Encoding)),
    network_call(Theory, outline, [], Variables-RowCount),
    theory_declarations(Theory, Declarations),
    maplist(file_variable(Declarations, File), Variables, Facts),
    foldl(variable_atoms, Facts, Atoms-1, []-_),
    add_network(Theory, Facts, Atoms, RowCount-file_rows(File)).

file_variable(Declarations, File, -(Text, States, Line), fact(variable(Name, Values), at(File, Line))) :-
    maplist(atom_string, [Name|Values], [Text|States]),
    (   reserved(Name, 0)
    ->  format(string(Cause), "~w is a word of the language, so it cannot name a variable", [Name]),
        mistake(said(Cause, "rename the variable"), at(File, Line))
    ;   declare_variable(Name, Values, Declarations)
    ).

:- public file_rows/3.

file_rows(File, Theory, Facts) :-
    network_call(Theory, listed_rows, [], Rows),
    maplist(file_row(Theory, File), Rows, Facts).

file_row(Theory, File, -(Head, Parents, P, Line), fact(cpt(prob(Psi, Phi, P, P)), at(File, Line))) :-
    maplist(atom_formula(Theory), [Head|Parents], [Psi|Conjuncts]),
    checked_conjunction(Conjuncts, Phi).

atom_formula(Theory, Atom, atom(Proposition)) :-
    atom_proposition(Theory, [], Atom, Proposition).
