:- module(pdr_states,
          [ states/4,                   % +Theory, +Subject, +Options, -Formulas
            state_formula/4             % +States, +Name, +State, -Formula
          ]).
:- use_module(library(lists)).
:- use_module('../../language/comparisons').
:- use_module('../../language/declarations').
:- use_module('../../theory/theory').

/** <module> The values of a variable, as formulas */

%!  states(+Theory, +Subject, +Options, -Formulas) is det.
%
%   Formulas are empty unless Subject is a variable. A numeric one has the pieces that the theory cuts.

states(Theory, Subject, _, Formulas) :-
    findall(formula(Formula),
            (   Subject = variable(Name),
                declared_states(Theory, Name, States),
                state_formula(States, Name, _, Formula)
            ),
            Formulas).

declared_states(Theory, Name, States) :-
    theory_declarations(Theory, Declarations),
    (   declared_numeric(Declarations, Name, _, _)
    ->  theory_propositions(Theory, Propositions),
        findall(atom(Cut), ( member(Cut, Propositions), comparison(Cut, Name, _, _) ), Atoms),
        formula_cuts(Declarations, and(Atoms), Pairs),
        ( Pairs = [_-Cuts] -> States = pieces(Cuts) ; States = pieces([]) )
    ;   declared_variable(Declarations, Name, Values),
        States = values(Values)
    ).

%!  state_formula(+States, +Name, +State, -Formula) is det.
%!  state_formula(+States, +Name, -State, -Formula) is multi.
%
%   States are as in pdr_domain, and State counts along them from 0.

state_formula(truth, Name, State, Formula) :-
    nth0(State, [atom(Name), not(atom(Name))], Formula).
state_formula(values(Values), Name, State, atom(Name = Value)) :-
    nth0(State, Values, Value).
state_formula(pieces(Cuts), _, State, Formula) :-
    nth0(State, [none|Cuts], From),
    ( nth0(State, Cuts, Next) -> To = Next ; To = none ),
    piece(From, To, Formula).

piece(none, none, true) :- !.
piece(From, none, atom(From)) :- !.
piece(Name >= N, Name > N, atom(Name =:= N)) :- !.
piece(From, To, Formula) :-
    ( To = (Name >= N) -> Below = (Name < N) ; To = (Name > N), Below = (Name =< N) ),
    ( From == none -> Formula = atom(Below) ; Formula = and([atom(From), atom(Below)]) ).
