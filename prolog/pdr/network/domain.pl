:- module(pdr_domain,
          [ facts_variables/3,          % +Theory, +Facts, -Variables
            rule_body/3,                % +Body, -Kind, -Constraint
            add_domain/3,               % +Theory, +Variables, -Atoms
            domain_size/3,              % +Theory, -VariableCount, -AtomCount
            domain_variable/3,          % +Theory, ?Number, -Variable
            variable_number/3,          % +Theory, +Name, -Number
            state_atom/3,               % +Theory, +Proposition, -Atom
            has_families/1,             % +Theory
            state_propositions/3,       % +States, +Name, -Propositions
            state_count/2,              % +States, -Count
            proposition_condition/3,    % +Theory, +Proposition, -Condition
            states_formula/4,           % +FirstAtom, +Yes, +No, -Formula
            wire_place/3,               % +Place, -File, -Line
            mentioned/2,                % +Checked, -Proposition
            mentioned_variables/3       % +Theory, +Checked, -Numbers
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../language/comparisons').
:- use_module('../language/declarations').
:- use_module('../language/syntax').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- autoload(pieces, [comparison_condition/5, compared_cuts/3]).

/** <module> A network's variables, and their states

A variable is `variable(Name, States, FirstAtom, Place)`. Variables count from 0 and atoms from 1,
as in the Python network, which has an atom for each state. States is one of

  | `truth`          | A proposition: true, then false |
  | `values(Values)` | A declared variable |
  | `pieces(Cuts)`   | A numeric variable: the pieces between all the theory's thresholds. See pdr_pieces |
*/

%!  facts_variables(+Theory, +Facts, -Variables) is det.
%
%   Variables are those of Facts in the order of their first mention, without atoms as yet.

facts_variables(Theory, Facts, Variables) :-
    findall(Name-mention(_, Place, Proposition),
            ( member(fact(Body, Place), Facts), variable_in(Body, Name, Proposition) ),
            Mentions),
    foldl(positioned, Mentions, 0, _),
    keysort(Mentions, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    theory_declarations(Theory, Declarations),
    maplist(variable(Declarations), Grouped, Keyed),
    keysort(Keyed, InOrder),
    pairs_values(InOrder, Variables).

positioned(_-mention(Position, _, _), Position, Next) :-
    Next is Position + 1.

variable_in(Body, Name, true) :-
    functor(Body, variable, _),
    arg(1, Body, Name).
variable_in(Body, Name, Proposition) :-
    rule_body(Body, _, Constraint),
    mentioned(Constraint, Proposition),
    Proposition \= (_ = _),
    proposition_variable(Proposition, Name).

%!  rule_body(+Body, -Kind, -Constraint) is semidet.
%
%   Body is a fact that belongs to the variable of its head.

rule_body(strict(Constraint), strict, Constraint).
rule_body(default(Constraint), default(0), Constraint).
rule_body(default(Constraint, Priority), default(Priority), Constraint).
rule_body(cpt(Constraint), cpt, Constraint).
rule_body(odds_ratio(Constraint), factor(odds_ratio), Constraint).
rule_body(cause(Constraint), factor(cause), Constraint).

variable(Declarations, Name-Mentions, Position-variable(Name, States, _, Place)) :-
    Mentions = [mention(Position, Place, _)|_],
    (   declared_numeric(Declarations, Name, _, _)
    ->  maplist(arg(3), Mentions, Propositions),
        compared_cuts(Declarations, Propositions, Cuts),
        States = pieces(Cuts)
    ;   declared_variable(Declarations, Name, Values)
    ->  States = values(Values)
    ;   States = truth
    ).

%!  add_domain(+Theory, +Variables, -Atoms:pairs) is det.
%
%   Numbers the atoms of Variables, and makes them those of Theory. Atoms are as add_network/5 takes them.

add_domain(Theory, Variables, Atoms) :-
    foldl(variable_atoms, Variables, Atoms-1, []-Next),
    length(Variables, Count),
    Last is Next - 1,
    findall(Pair,
            (   nth0(Number, Variables, Variable),
                arg(1, Variable, Name),
                member(Pair, [variable(Number)-Variable, number(Name)-Number])
            ;   member(Proposition-Atom, Atoms),
                \+ comparison(Proposition, _, _, _),
                Pair = atom(Proposition)-Atom
            ),
            Pairs),
    ( memberchk(variable(_, pieces(_), _, _), Variables) -> Numeric = true ; Numeric = false ),
    cache(Theory, [size-size(Count, Last), numeric-Numeric|Pairs]).

variable_atoms(variable(Name, States, First, _), Atoms0-First, Atoms-Next) :-
    state_propositions(States, Name, Propositions),
    foldl(next_atom, Propositions, Atoms0-First, Atoms-_),
    state_count(States, Count),
    Next is First + Count.

%!  state_propositions(+States, +Name, -Propositions) is det.
%
%   Propositions are those that theory_propositions/2 has for the variable Name.

state_propositions(truth, Name, [Name]).
state_propositions(values(Values), Name, Propositions) :-
    findall(Name = Value, member(Value, Values), Propositions).
state_propositions(pieces(Cuts), _, Cuts).

next_atom(Proposition, [Proposition-Atom|Atoms]-Atom, Atoms-Next) :-
    Next is Atom + 1.

%!  domain_size(+Theory, -VariableCount, -AtomCount) is det.

domain_size(Theory, VariableCount, AtomCount) :-
    cached(Theory, size, size(VariableCount, AtomCount)).

%!  domain_variable(+Theory, +Number, -Variable) is det.
%!  domain_variable(+Theory, -Number, -Variable) is nondet.

domain_variable(Theory, Number, Variable) :-
    (   var(Number)
    ->  domain_size(Theory, Count, _),
        Last is Count - 1,
        between(0, Last, Number)
    ;   true
    ),
    cached(Theory, variable(Number), Variable).

%!  variable_number(+Theory, +Name, -Number) is semidet.
%!  state_atom(+Theory, +Proposition, -Atom) is semidet.
%
%   A comparison has no atom of its own.

variable_number(Theory, Name, Number) :-
    cached(Theory, number(Name), Number).

state_atom(Theory, Proposition, Atom) :-
    cached(Theory, atom(Proposition), Atom).

%!  has_families(+Theory) is semidet.
%
%   Some variable's rows come from pdr_families, and not from a table that Python has in full.

has_families(Theory) :-
    (   theory_kind(Theory, network)
    ->  cached(Theory, numeric, true)
    ;   true
    ).

%!  state_count(+States, -Count) is det.

state_count(truth, 2).
state_count(values(Values), Count) :-
    length(Values, Count).
state_count(pieces(Cuts), Count) :-
    length([_|Cuts], Count).

%!  proposition_condition(+Theory, +Proposition, -Condition) is det.
%
%   Proposition, which one of the theory's facts mentions, as a condition of pdr_conditions.

proposition_condition(Theory, Proposition, Condition) :-
    proposition_variable(Proposition, Name),
    variable_number(Theory, Name, Number),
    domain_variable(Theory, Number, variable(_, States, First, _)),
    (   States = pieces(Cuts)
    ->  theory_declarations(Theory, Declarations),
        comparison_condition(Declarations, Number, Cuts, Proposition, Condition)
    ;   state_atom(Theory, Proposition, Atom),
        state_count(States, Count),
        Yes is 1 << (Atom - First),
        No is (1 << Count) - 1 - Yes,
        ( No =:= 0 -> Condition = true ; Condition = in(Number, Yes, No) )
    ).

%!  states_formula(+FirstAtom, +Yes, +No, -Formula) is det.
%
%   Formula, of pdr_formula, holds in the states Yes of the variable whose atoms start at FirstAtom, and fails in No.

states_formula(First, Yes, No, Formula) :-
    (   popcount(Yes) =< popcount(No)
    ->  state_atoms(Yes, First, Atoms),
        junction(or, Atoms, Formula)
    ;   state_atoms(No, First, Atoms),
        junction(or, Atoms, Negation),
        negation(Negation, Formula)
    ).

state_atoms(0, _, []) :- !.
state_atoms(States, First, [Atom|Atoms]) :-
    Atom is First + lsb(States),
    Rest is States /\ (States - 1),
    state_atoms(Rest, First, Atoms).

%!  wire_place(+Place, -File, -Line) is det.

wire_place(at(File, Line), File, Line).
wire_place(none, @(none), @(none)).

%!  mentioned(+Checked, -Proposition) is nondet.
%
%   Checked is a formula, belief or question. Proposition comes once for each mention.

mentioned(atom(Proposition), Mentioned) :-
    !,
    Mentioned = Proposition.
mentioned(Checked, Proposition) :-
    operands(Checked, Operands),
    member(Operand, Operands),
    mentioned(Operand, Proposition).

operands(prob(Psi, Phi, _, _), [Psi, Phi]) :- !.
operands(conditional(Psi, Phi), [Psi, Phi]) :- !.
operands(claim(Belief), [Belief]) :- !.
operands(Checked, Operands) :-
    connective(Checked, Operands, _, _).

%!  mentioned_variables(+Theory, +Checked, -Numbers:ordset) is det.

mentioned_variables(Theory, Checked, Numbers) :-
    findall(Number,
            (   mentioned(Checked, Proposition),
                proposition_variable(Proposition, Name),
                variable_number(Theory, Name, Number)
            ),
            Found),
    sort(Found, Numbers).
