:- module(pdr_network_building,
          [ add_network_facts/3,        % +Theory, +Kind, +Facts
            add_network_file/3,         % +Theory, +Path, +Encoding
            add_structure/1,            % +Theory
            add_tables/1                % +Theory
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../language/conjuncts').
:- use_module('../language/declarations').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../language/propositions').
:- use_module('../theory/theory').
:- use_module(domain).
:- use_module(wire).
:- autoload(families, [add_families/1, family/3]).
:- autoload(pieces, [piece_names/2]).
:- autoload(rule_wire, [wire_rules/3]).

/** <module> From facts to a network

A theory that can only be a network is built as it is loaded. A default theory is built when it is
first asked under `bayes`. The rows of another tool's file stay in Python, and become facts only if
one is asked for.
*/

%!  add_network_facts(+Theory, +Kind, +Facts) is det.
%
%   Facts are checked and declared. Kind is `network` or `rules`, as in theory_kind/2.

add_network_facts(Theory, Kind, Facts) :-
    facts_variables(Theory, Facts, Variables),
    add_domain(Theory, Variables, Atoms),
    add_network(Theory, Kind, Facts, Atoms, 0-true),
    (   has_families(Theory)
    ->  add_families(Theory),
        add_tables(Theory)
    ;   add_tables(Theory, Facts, [])
    ),
    forall(member(fact(Body, Place), Facts), placed(Place, only_known(Body, Theory))).

%!  add_structure(+Theory) is det.
%!  add_tables(+Theory) is det.
%
%   The variables of a default theory with their parents, and then its Python network.

add_structure(Theory) :-
    theory_facts(Theory, Facts),
    facts_variables(Theory, Facts, Variables),
    add_domain(Theory, Variables, _),
    add_families(Theory).

add_tables(Theory) :-
    findall(Wire, ( domain_variable(Theory, Variable, _), wire_rules(Theory, Variable, Wire) ), Rules),
    findall(Fact, ( Fact = fact(cpt(_), _), theory_fact(Theory, _, Fact), in_table(Theory, Fact) ), Rows),
    add_tables(Theory, Rows, Rules).

in_table(Theory, fact(cpt(prob(Psi, _, _, _)), _)) :-
    mentioned_variables(Theory, Psi, [Variable]),
    family(Theory, Variable, family(_, cpt)).

add_tables(Theory, Facts, Rules) :-
    findall(Wire, ( domain_variable(Theory, _, Variable), wire_variable(Variable, Wire) ), Variables),
    convlist(wire_row(Theory), Facts, Rows),
    build_network(Theory, 'pdr_lp.bayes.wire':build(Variables, Rows, Rules)).

wire_variable(variable(Name, States, _, Place), [Text, Texts, File, Line]) :-
    plain_text(Name, Text),
    state_texts(States, Texts),
    wire_place(Place, File, Line).

state_texts(truth, []).
state_texts(values(Values), Texts) :-
    maplist(plain_text, Values, Texts).
state_texts(pieces(Cuts), Texts) :-
    piece_names(Cuts, Texts).

wire_row(Theory, fact(cpt(prob(Psi, Phi, Lower, Upper)), Place), [Head, Condition, Lower, Upper, File, Line]) :-
    wire_formula(Theory, conditional(Psi, Phi), [Head, Condition]),
    (   integer(Head)
    ->  wire_place(Place, File, Line)
    ;   formula_text(Psi, Text),
        format(string(Cause), "a cpt row gives the probability of one value of one variable, not of ~s", [Text]),
        mistake(said(Cause, "write one row for each, as in cpt(wet | rain, 0.9) or cpt(weather = sun, 0.6)"), Place)
    ).

only_known(query(Question, Evidence, _), Theory) :-
    !,
    must_be_known(Theory, [Question], Evidence).
only_known(case(_, Evidence), Theory) :-
    !,
    must_be_known(Theory, [], Evidence).
only_known(_, _).

%!  add_network_file(+Theory, +Path, +Encoding) is det.

add_network_file(Theory, Path, Encoding) :-
    atom_string(File, Path),
    build_network(Theory, 'pdr_lp.formats':read_network(File, Encoding)),
    theory_network(Theory, Network),
    python('pdr_lp.bayes.wire':outline(Network), Outline-RowCount),
    theory_declarations(Theory, Declarations),
    maplist(file_variable(Declarations, File), Outline, Facts),
    facts_variables(Theory, Facts, Variables),
    add_domain(Theory, Variables, Atoms),
    add_network(Theory, network, Facts, Atoms, RowCount-file_rows(File)).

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
