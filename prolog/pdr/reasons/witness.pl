:- module(pdr_witness,
          [ witness/6                   % +Posed, +Models, +Subset, +Belief, +Facts, -Worlds
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../theory/theory').
:- use_module('../language/comparisons').
:- use_module('../language/printer').
:- use_module('../search/problem').
:- use_module('../search/solver').

/** <module> A small distribution that shows a belief to be possible */

%!  witness(+Posed, +Models, +Subset, +Belief, +Facts, -Worlds) is semidet.
%
%   Worlds is the marginal of a model of Subset, the evidence and Belief, on the
%   atoms of the question and of Facts that the focus holds or the evidence
%   settles. Each is a dict: its `probability`, and the propositions that are
%   `true` and `false` in it, as text. A numeric variable has only true comparisons. Fails if there is no such model.

witness(Posed, Models, subset(Kept, _), Belief0, Facts, Worlds) :-
    Models = models(Theory, slice(Probe, Focus, _, forced(Values, _)), Solver, _),
    simplified(Belief0, Values, Belief),
    solver_problem(Solver, Problem),
    offered(Problem, Belief, Wanted, Names),
    append(Kept, Wanted, Conditions),
    append(Kept, Names, Scope),
    satisfiable_subset(Solver, Conditions, Scope, subset(On, Case)),
    append(On, Case, All),
    distribution(Problem, All, Distribution),
    _{probe: Asked, evidence: Evidence} :< Posed,
    maplist(theory_constraint(Theory), Facts, Constraints),
    formula_atoms(and-[Asked, Evidence|Constraints], Mentioned),
    formula_atoms(Probe, Open),
    maplist(arg(1), Focus, AtomSets),
    ord_union([Open|AtomSets], Solved),
    include(known(Values, Solved), Mentioned, Shown),
    maplist(projected(Values, Shown), Distribution, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Merged),
    maplist(world(Posed, Shown), Merged, Unsorted),
    sort(probability, @>=, Unsorted, Worlds).

known(Values, Solved, Atom) :-
    (   ord_memberchk(Atom, Solved)
    ->  true
    ;   \+ simplified(Atom, Values, Atom)
    ).

projected(Values, Shown, Probability-Atoms0, True-Probability) :-
    sort(Atoms0, Atoms),
    ord_intersection(Atoms, Shown, Chosen),
    include(certainly(Values), Shown, Certain),
    ord_union(Chosen, Certain, True).

certainly(Values, Atom) :-
    simplified(Atom, Values, Value),
    Value == true.

world(Posed, Shown, True-Probabilities, _{probability: Probability, true: Holding, false: Failing}) :-
    _{theory: Theory, unknown: Unknown} :< Posed,
    sum_list(Probabilities, Probability),
    findall(Proposition-Truth,
            (   member(Atom, Shown),
                atom_proposition(Theory, Unknown, Atom, Proposition),
                ( ord_memberchk(Atom, True) -> Truth = true ; Truth = false )
            ),
            All),
    partition(is_cut, All, Cuts, Plain),
    cut_order(Cuts, Variables),
    foldl(value(Theory), Variables, Truths, Plain),
    maplist(texts(Truths), [true, false], [Holding, Failing]).

is_cut(Proposition-_) :-
    comparison(Proposition, _, _, _).

%   The two cuts on either side of a numeric variable's value say all that the others do.

value(Theory, _-Cuts, Truths0, Truths) :-
    findall(Cut, member(Cut-true, Cuts), Reached),
    last([none|Reached], Lower),
    ( memberchk(Upper-false, Cuts) -> true ; Upper = none ),
    theory_declarations(Theory, Declarations),
    between_cuts(Declarations, Lower, Upper, Comparisons),
    findall(Comparison-true, member(Comparison, Comparisons), Truths0, Truths).

texts(Truths, Truth, Texts) :-
    findall(Text, ( member(Proposition-Truth, Truths), term_text(Proposition, Text) ), Texts).
