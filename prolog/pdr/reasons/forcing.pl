:- module(pdr_forcing,
          [ forcing/5,                  % +Posed, +Models, +Subset, +Belief, -Ids
            forcing_among/5             % +Posed, +Slice, +Defaults, +Belief, -Ids
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../base/formula').
:- use_module('../search/blame').
:- use_module('../search/problem').
:- use_module('../search/solver').
:- use_module('../theory/theory').

/** <module> The few facts that, with the evidence, rule a belief out */

%!  forcing(+Posed, +Models, +Subset, +Belief, -Ids) is semidet.
%
%   Ids are strict facts and defaults of Subset, of which none can be spared. Fails if Subset allows Belief.
%   The solver at hand narrows the defaults down, before the facts are looked at as they were written.

forcing(_, _, _, false, []) :- !.
forcing(Posed, models(_, Slice, Solver, _), subset(Kept, Case), Belief, Ids) :-
    Slice = slice(_, _, _, forced(Values, _)),
    simplified(Belief, Values, Simplified),
    solver_problem(Solver, Problem),
    (   one_case(Solver),
        (   Simplified == true
        ->  Names = []
        ;   offered(Problem, Simplified, Conditions, Names),
            Conditions == Names
        )
    ->  append([Kept, Case, Names], All),
        conflict(Problem, All, Core),
        intersection(Core, Kept, Suspects)
    ;   Suspects = Kept
    ),
    forcing_among(Posed, Slice, Suspects, Belief, Ids).

%!  forcing_among(+Posed, +Slice, +Defaults, +Belief, -Ids) is semidet.

forcing_among(Posed, slice(_, Focus, _, forced(_, Used)), Defaults, Belief, Ids) :-
    _{theory: Theory, evidence: Evidence} :< Posed,
    findall(Id, ( member(part(_, Strict, _, _), Focus), member(Id-_, Strict) ), Binding),
    append([Used, Binding, Defaults], Candidates),
    maplist(theory_constraint(Theory), Candidates, Constraints),
    bearing_evidence(Evidence, [Belief|Constraints], Bearing),
    junction(and, [Belief|Bearing], Both),
    blamed(Theory, Candidates, Both, Ids).

%   The evidence is possible, so a certain literal that nothing else mentions plays no part.

bearing_evidence(Evidence, Constraints, Bearing) :-
    conjuncts(Evidence, Conjuncts),
    partition(certain_literal, Conjuncts, Literals, Others),
    append(Others, Constraints, Rest),
    formula_atoms(and-Rest, Atoms),
    findall(certain(Literal), ( member(Atom, Atoms), ( Literal = Atom ; Literal is -Atom ) ), Possible),
    maplist(sort, [Literals, Possible], [Given, Mentioned]),
    ord_intersection(Given, Mentioned, Needed),
    append(Needed, Others, Bearing).

certain_literal(certain(Literal)) :-
    integer(Literal).
