:- module(pdr_pitfalls,
          [ pitfalls/4,                 % +Posed, +Models, +Finding, -Pitfalls
            clipped/4                   % +Theory, +Specific, +Defaults, -Pitfall
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../theory/theory').
:- use_module('../semantics/entailment').
:- use_module('../semantics/minimal_models').
:- use_module('../semantics/forced_priority').
:- use_module('../semantics/question').
:- use_module('../semantics/semantics').
:- use_module('../search/choice').
:- use_module('../search/conflict').
:- use_module('../search/slice').
:- use_module('../search/problem').
:- use_module('../search/solver').
:- use_module('../language/conjuncts').

/** <module> Answers that are right by the definitions and still surprise

  - observation(Default, Question, Evidence, Range): the evidence settles the
    consequent of Default, and so overrides it or makes its condition impossible.
    Question and Evidence ask the same with the observation as a condition.
  - impossible_condition(Default, Rivals, Condition): Default is kept only
    because, with Rivals, it forces Condition to probability 0.
  - clipped(Specific, General, Lower, Upper): two intervals overlap in part,
    and the answer is what they share.
  - settled_conflict(Winner, Loser, Lower, Upper): ranks or counts chose between
    two defaults, where `ce` keeps both readings and gives [Lower, Upper].

Looking costs a fraction of the answer, since only the focus of the slice is
searched, and the dearer searches only where that is small. A claim is the
exception: there it costs the interval of the claim's conditional as well.
*/

most_defaults(claim, 100).
most_defaults(impossible_condition, 100).
most_defaults(settled_conflict, 24).
most_observations(12).

%!  pitfalls(+Posed, +Models, +Finding, -Pitfalls) is det.
%
%   A claim about one conditional has the pitfalls of that conditional's interval,
%   unless it is the classical claim that something is certain.

pitfalls(Posed, _, _, []) :-
    get_dict(under, Posed, Under),
    semantics_trait(Under, conditioning),
    !.
pitfalls(Posed, Models, range(Lower, Upper), Pitfalls) :-
    !,
    (   observation(Posed, Models, Lower, Upper, Pitfall)
    ->  Pitfalls = [Pitfall]
    ;   convlist(found(Posed, Models, Lower, Upper), [impossible_condition, clipped, settled_conflict], Pitfalls)
    ).
pitfalls(Posed, Models, empty(impossible_condition), [Pitfall]) :-
    chosen(Models, [], true, Subset),
    found(Posed, Models, 1-Subset, 0-Subset, impossible_condition, Pitfall),
    !.
pitfalls(Posed, Models, verdict(_), Pitfalls) :-
    _{theory: Theory, question: claim(prob(Psi, Phi, Least, _)), given: Given, under: Under} :< Posed,
    Least < 1,
    worth_looking(claim, Models),
    !,
    posed(Theory, conditional(Psi, Phi), Given, Under, Plain),
    with_minimal_models(Plain, sliced, Again, ( tight_range(Again, Range), pitfalls(Plain, Again, Range, Pitfalls) )).
pitfalls(_, _, _, []).

found(Posed, Models, Lower, Upper, Kind, Pitfall) :-
    worth_looking(Kind, Models),
    pitfall(Kind, Posed, Models, Lower, Upper, Pitfall).

worth_looking(Kind, models(_, _, Solver, _)) :-
    solver_defaults(Solver, Defaults),
    length(Defaults, Count),
    Count > 0,
    \+ ( most_defaults(Kind, Most), Count > Most ).

pitfall(impossible_condition, _, Models, _-Subset, _, Pitfall) :-
    impossible_condition(Models, Subset, Pitfall).
pitfall(clipped, _, Models, Lower-subset(Kept, _), Upper-_, Pitfall) :-
    Models = models(Theory, slice(ask(Literal, true), [part(_, _, All, _)], _, _), _, _),
    integer(Literal),
    include(kept(Kept), All, Defaults),
    member(Specific, Defaults),
    Specific = _-within(Head, true, _, _),
    integer(Head),
    abs(Head) =:= abs(Literal),
    clipped(Theory, Specific, Defaults, Pitfall),
    Pitfall = clipped(_, _, Low, High),
    literal_interval(Literal, within(Head, true, Low, High), Lower, Upper).
pitfall(settled_conflict, Posed, Models, Lower, Upper, Pitfall) :-
    get_dict(under, Posed, Under),
    semantics_trait(Under, ranked),
    Under \== ce,
    settled_conflict(Models, Lower, Upper, Pitfall).

kept(Kept, Id-_) :-
    ord_memberchk(Id, Kept).

observation(Posed, Models, _-subset(Kept1, _), _-subset(Kept2, _), observation(Id, Question, Rest, Range)) :-
    Models = models(Theory, slice(_, _, _, forced(Values, _)), Solver, _),
    solver_defaults(Solver, Defaults),
    ord_intersection(Kept1, Kept2, Kept),
    convlist(observed(Theory, Values, Kept), Defaults, Observed),
    Observed = [Id-_|_],
    pairs_values(Observed, AtomLists),
    ord_union(AtomLists, Atoms),
    _{question: conditional(Psi, Phi), given: Given, under: Under} :< Posed,
    evidence_pieces(Given, Conjuncts),
    partition(certain_about(Theory, Atoms), Conjuncts, Moved, Others),
    Moved \== [],
    maplist(arg(1), Moved, Observations),
    checked_conjunction([Phi|Observations], Condition),
    pieces_evidence(Others, Rest),
    Question = conditional(Psi, Condition),
    length(Moved, Count),
    (   most_observations(Most),
        Count > Most
    ->  Range = none
    ;   posed(Theory, Question, Rest, Under, Instead),
        with_minimal_models(Instead, quickest, Again, tight_range(Again, Range))
    ).

%   A classical default that is kept reasons by contraposition, as its author meant.

observed(Theory, Values, Kept, Id, Id-Atoms) :-
    theory_fact(Theory, Id, fact(default(prob(Checked, _, L, U)), _)),
    \+ ( ( L =:= 1 ; U =:= 0 ), ord_memberchk(Id, Kept) ),
    default_antecedent(Theory, Id, Phi),
    simplified(Phi, Values, Open),
    \+ atom(Open),
    theory_formulas(Theory, [Checked], [Psi], _),
    simplified(Psi, Values, Decided),
    atom(Decided),
    formula_atoms(Psi, Atoms).

certain_about(Theory, Atoms, prob(Checked, true, 1, 1)) :-
    theory_formulas(Theory, [Checked], [Formula], _),
    formula_atoms(Formula, Its),
    ord_intersect(Its, Atoms).

impossible_condition(Models, subset(Kept, Case), impossible_condition(Id, Rivals, Condition)) :-
    Models = models(Theory, slice(_, _, _, forced(Values, _)), Solver, _),
    solver_problem(Solver, Problem),
    convlist(open_condition(Theory, Values), Kept, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Conditions),
    maplist(possible(Problem), Conditions, Names),
    Names \== [],
    append([Kept, Case, Names], All),
    conflict(Problem, All, _),
    pairs_keys_values(Named, Names, Conditions),
    member(Name-(Condition-Ids), Named),
    minimal_conflict(Problem, Kept, [Name|Case], Core),
    member(Id, Ids),
    selectchk(Id, Core, Rivals),
    \+ ( Rivals == [], theory_constraint(Theory, Id, certain(_)) ).

open_condition(Theory, Values, Id, Condition-Id) :-
    default_antecedent(Theory, Id, Antecedent),
    simplified(Antecedent, Values, Condition),
    \+ atom(Condition).

possible(Problem, Condition-_, Name) :-
    offered(Problem, above(true, Condition, 0), _, [Name]).

%!  clipped(+Theory, +Specific, +Defaults, -Pitfall) is nondet.
%
%   Specific and Defaults are `Id-Constraint` pairs from one slice. An interval
%   that lies inside the other is no surprise: it just says more.

clipped(Theory, Specific-within(Literal, true, L1, U1), Defaults, clipped(Specific, General, Low, High)) :-
    integer(Literal),
    member(General-Constraint, Defaults),
    literal_interval(Literal, Constraint, L2, U2),
    (   L2 < L1, U2 < U1
    ;   L1 < L2, U1 < U2
    ),
    Low is max(L1, L2),
    High is min(U1, U2),
    Low =< High,
    default_antecedent(Theory, Specific, Narrow),
    default_antecedent(Theory, General, Wide),
    strictly_implies(Theory, Narrow, Wide),
    \+ strictly_implies(Theory, Wide, Narrow).

literal_interval(Literal, within(Head, true, L0, U0), L, U) :-
    integer(Head),
    (   Head =:= Literal
    ->  L = L0, U = U0
    ;   Head =:= -Literal,
        L is 1 - U0, U is 1 - L0
    ).

strictly_implies(Theory, Premise, Conclusion) :-
    negation(Conclusion, Denial),
    junction(and, [Premise, Denial], Exception),
    constraint(Exception, true, 1, 1, Evidence),
    new_assignment(Theory, 0, Assignment),
    slice(Assignment, Evidence, true, slice(_, _, Parts, _)),
    member(Part, Parts),
    part_conflict(Theory, any, no_default, Part, _),
    !.

settled_conflict(Models, Lower-subset(Kept, _), Upper-_, settled_conflict(Winner, Loser, Low, High)) :-
    ( Lower > 0 ; Upper < 1 ),
    !,
    Models = models(Theory, slice(Probe, _, _, _), Solver, _),
    solver_defaults(Solver, Defaults),
    Kept \== Defaults,
    models_under(Models, ce, Cautious),
    \+ single_choice(Cautious),
    beyond(lower, Probe, Lower, Below),
    beyond(upper, Probe, Upper, Above),
    junction(or, [Below, Above], Outside),
    chosen(Cautious, [], Outside, subset(Other, _)),
    ord_subtract(Other, Kept, Losers),
    member(Loser, Losers),
    solver_conflict(Solver, minimal, [Loser|Kept], Core),
    member(Winner, Core),
    \+ ord_memberchk(Winner, Other),
    always_below(Theory, Winner, Outranked),
    \+ ord_memberchk(Loser, Outranked),
    !,
    tight_range(Cautious, range(Low-_, High-_)).
