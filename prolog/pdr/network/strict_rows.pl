:- module(pdr_strict_rows,
          [ strict_rows/3               % +Theory, +Checked, -Facts
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(ordsets)).
:- use_module('../language/comparisons').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(wire).

/** <module> A network under `zero`: its rows as strict facts, with no independence assumed

Any distribution of a variable's parents extends to a model of its rows. So only
the variables of the question, and their ancestors, can matter.
*/

%!  strict_rows(+Theory, +Checked:list, -Facts) is det.
%
%   Facts are those of Theory, with `strict` in place of each row that bears on the Checked terms.

strict_rows(Theory, Checked, Facts) :-
    must_be_known(Theory, Checked, true),
    cached(Theory, rows, Rows-Parents, normalised_rows(Theory, Rows, Parents)),
    variables(Checked, Asked),
    ancestry(Asked, Parents, Asked, Relevant),
    maplist(in_force(Relevant), Rows, Facts).

% Rows that miss 1 by rounding would contradict each other, so they are normalised.
normalised_rows(Theory, Rows, Parents) :-
    network_call(Theory, normalised_bounds, [], Bounds),
    theory_facts(Theory, Facts),
    foldl(normalised, Facts, Rows, Bounds, []),
    findall(Child-Parent,
            (   member(fact(cpt(prob(Psi, Phi, _, _)), _), Facts),
                variables(Psi, [Child]),
                variables(Phi, Mentioned),
                member(Parent, Mentioned)
            ),
            Edges),
    sort(Edges, Parents).

normalised(fact(cpt(prob(Psi, Phi, _, _)), Place), Fact, [Lower-Upper|Bounds], Bounds) :-
    \+ ( sub_term(atom(Head), Psi), comparison(Head, _, _, _) ),
    !,
    Fact = fact(cpt(prob(Psi, Phi, Lower, Upper)), Place).
normalised(Fact, Fact, Bounds, Bounds).

variables(Checked, Variables) :-
    findall(Variable, ( sub_term(atom(Proposition), Checked), proposition_variable(Proposition, Variable) ), Found),
    sort(Found, Variables).

ancestry([], _, Known, Known) :- !.
ancestry(Children, Parents, Known0, Known) :-
    findall(Parent, ( member(Child-Parent, Parents), ord_memberchk(Child, Children) ), Found0),
    sort(Found0, Found),
    ord_union(Known0, Found, Known1, New),
    ancestry(New, Parents, Known1, Known).

% A row that stays a cpt fact constrains nothing, and the others keep their Ids.
in_force(Relevant, fact(cpt(Constraint), Place), Fact) :-
    Constraint = prob(Psi, _, _, _),
    variables(Psi, [Variable]),
    ord_memberchk(Variable, Relevant),
    !,
    Fact = fact(strict(Constraint), Place).
in_force(_, Fact, Fact).
