:- module(pdr_pitfalls,
          [ pitfalls/4,                 % +Posed, +Models, +Finding, -Pitfalls
            dependence/2                % +Models, -Pitfall
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../base/formula').
:- use_module('../theory/theory').
:- use_module('../semantics/entailment').
:- use_module('../semantics/minimal_models').
:- use_module('../semantics/forced_priority').
:- use_module('../semantics/question').
:- use_module('../semantics/semantics').
:- use_module('../search/choice').
:- use_module('../search/solver').
:- use_module('../language/conjuncts').
:- use_module(coarser).
:- use_module(forced_to_zero).
:- use_module(rivals).

/** <module> Answers that are right by the definitions and still surprise

Besides those of pdr_rivals and pdr_forced_to_zero:

  - observation(Default, Question, Evidence, Range): the evidence settles the
    consequent of Default, and so overrides it or makes its condition impossible.
    Question and Evidence ask the same with the observation as a condition.
    Range is its answer, or `several` if there are more observations than one.
  - dependence(Finding, Other, Cause): the query's condition holds two findings,
    each with its rates given Cause, and no fact says how they go together.
  - fine_condition(Question, Lower, Upper): the query's condition has a number that no
    fact tells from its neighbours. Question has the theory's thresholds instead.
  - settled_conflict(Winner, Loser, Lower, Upper): ranks or counts chose between
    two defaults, where `ce` keeps both readings and gives [Lower, Upper].

Looking costs no more than a few answers, since only the focus of the slice is
searched, in the answer's own solver, and the dearer searches only where it is small.
*/

most_defaults(claim, 100).
most_defaults(impossible_condition, 100).
most_defaults(settled_conflict, 24).
most_conditionals(3).

%!  pitfalls(+Posed, +Models, +Finding, -Pitfalls) is det.
%
%   A claim has the pitfalls of its first few conditionals.

pitfalls(Posed, _, _, []) :-
    get_dict(under, Posed, Under),
    semantics_trait(Under, conditioning),
    !.
pitfalls(Posed, Models, range(Lower, Upper), Pitfalls) :-
    !,
    (   observation(Posed, Models, Lower, Upper, Pitfall)
    ->  Pitfalls = [Pitfall]
    ;   fine_condition(Posed, Lower, Upper, Pitfall)
    ->  Pitfalls = [Pitfall]
    ;   rival_pitfalls(Models, Lower, Upper, Rivals),
        convlist(found(Posed, Models, Lower, Upper), [dependence, impossible_condition, settled_conflict], Others),
        append(Others, Rivals, Pitfalls)
    ).
pitfalls(Posed, Models, empty(impossible_condition), [Pitfall]) :-
    chosen(Models, [], true, Subset),
    found(Posed, Models, 1-Subset, 0-Subset, impossible_condition, Pitfall),
    !.
pitfalls(Posed, Models, verdict(_), Pitfalls) :-
    Models = models(_, slice(_, Focus, _, _), _, _),
    ( worth_looking(claim, Models) ; single_choice(Models) ; Focus = [part([_], _, _, _)] ),
    !,
    get_dict(question, Posed, Claim),
    most_conditionals(Most),
    findall(Asked, limit(Most, distinct(Asked, claimed(Claim, Asked))), Conditionals),
    convlist(conditional_pitfalls(Posed, Models), Conditionals, Lists),
    append(Lists, Repeated),
    list_to_set(Repeated, Pitfalls).
pitfalls(_, _, _, []).

claimed(prob(Psi, Phi, _, _), Conditional) :-
    !,
    Conditional = conditional(Psi, Phi).
claimed(Belief, Conditional) :-
    compound(Belief),
    arg(_, Belief, Part),
    claimed(Part, Conditional).

%   The models of a claim serve any conditional over its atoms.

conditional_pitfalls(Posed, models(Theory, slice(Claim, Focus, Others, Forced), Solver, Choice), Conditional, Pitfalls) :-
    _{question: Question, given: Given} :< Posed,
    theory_formulas(Theory, [Question, Given, Conditional], [_, _, Asked], _),
    Forced = forced(Values, _),
    simplified(Asked, Values, Probe),
    maplist(formula_atoms, [Probe, Claim], [Needed, Sliced]),
    ord_subset(Needed, Sliced),
    put_dict(_{question: Conditional, probe: Asked}, Posed, Plain),
    Models = models(Theory, slice(Probe, Focus, Others, Forced), Solver, Choice),
    tight_range(Models, Range),
    pitfalls(Plain, Models, Range, Pitfalls).

found(Posed, Models, Lower, Upper, Kind, Pitfall) :-
    worth_looking(Kind, Models),
    pitfall(Kind, Posed, Models, Lower, Upper, Pitfall).

worth_looking(Kind, models(_, _, Solver, _)) :-
    solver_defaults(Solver, Defaults),
    length(Defaults, Count),
    Count > 0,
    \+ ( most_defaults(Kind, Most), Count > Most ).

pitfall(dependence, _, Models, Lower-_, Upper-_, Pitfall) :-
    Upper - Lower >= 1r10,
    dependence(Models, Pitfall).
pitfall(impossible_condition, _, Models, Lower, Upper, Pitfall) :-
    forced_to_zero(Models, Lower, Upper, Pitfall).
pitfall(settled_conflict, Posed, Models, Lower, Upper, Pitfall) :-
    get_dict(under, Posed, Under),
    semantics_trait(Under, ranked),
    Under \== ce,
    settled_conflict(Models, Lower, Upper, Pitfall).

%!  dependence(+Models, -Pitfall) is semidet.

dependence(models(_, slice(ask(Psi, and-Conjuncts), Focus, _, _), _, _), dependence(Finding, Other, Cause)) :-
    findall(Constraint,
            ( member(part(_, Strict, Defaults, _), Focus), ( member(_-Constraint, Strict) ; member(_-Constraint, Defaults) ) ),
            Constraints),
    formula_atoms(and-Conjuncts, Observed),
    formula_atoms(Psi, Asked),
    findall(Atom-Effect,
            (   member(within(Head, Condition, _, _), Constraints),
                integer(Head),
                Effect is abs(Head),
                ord_memberchk(Effect, Observed),
                formula_atoms(Condition, Causes),
                member(Atom, Causes),
                \+ ord_memberchk(Atom, Observed)
            ),
            Repeated),
    sort(Repeated, Links),
    group_pairs_by_key(Links, Families),
    (   member(Cause, Asked),
        memberchk(Cause-[Finding, Second|More], Families)
    ;   member(Cause-[Finding, Second|More], Families)
    ),
    !,
    convlist(mentioned_with(Finding), Constraints, Lists),
    ord_union(Lists, Joined),
    ord_subtract([Second|More], Joined, [Other|_]).

mentioned_with(Atom, Constraint, Atoms) :-
    formula_atoms(Constraint, Atoms),
    ord_memberchk(Atom, Atoms).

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
    maplist(arg(1), Moved, Findings),
    maplist(coarser(Theory), Findings, Observations),
    checked_conjunction([Phi|Observations], Condition),
    pieces_evidence(Others, Rest),
    Question = conditional(Psi, Condition),
    (   Moved = [_, _|_]
    ->  Range = several
    ;   posed(Theory, Question, Rest, Under, Instead),
        with_minimal_models(Instead, quickest, Again, tight_range(Again, Range))
    ).

%   A classical default that is kept reasons by contraposition, as its author meant.

observed(Theory, Values, Kept, Id, Id-Atoms) :-
    default_constraint(Theory, Id, prob(Checked, _, L, U)),
    \+ ( ( L =:= 1 ; U =:= 0 ), ord_memberchk(Id, Kept) ),
    default_antecedent(Theory, Id, Phi),
    simplified(Phi, Values, Open),
    \+ atom(Open),
    theory_formulas(Theory, [Checked], [Psi], _),
    simplified(Psi, Values, Decided),
    atom(Decided),
    formula_atoms(Psi, Atoms).

certain_about(Theory, Atoms, prob(Checked, true, 1, 1)) :-
    coarser(Theory, Checked, Coarser),
    theory_formulas(Theory, [Coarser], [Formula], _),
    formula_atoms(Formula, Its),
    ord_intersect(Its, Atoms).

%   Where the theory's own thresholds give no narrower answer, it may be the findings' dependence that is unknown.

fine_condition(Posed, Lower-_, Upper-_, Pitfall) :-
    Upper - Lower >= 1r10,
    _{theory: Theory, question: conditional(Psi, Phi), given: Given, under: Under} :< Posed,
    coarser(Theory, Phi, Coarser),
    Coarser \== Phi,
    Question = conditional(Psi, Coarser),
    posed(Theory, Question, Given, Under, Instead),
    with_minimal_models(Instead, quickest, Again,
                        (   tight_range(Again, Range),
                            findall(Found, dependence(Again, Found), Dependences)
                        )),
    (   Range = range(Low-_, High-_),
        High - Low < Upper - Lower
    ->  Pitfall = fine_condition(Question, Low, High)
    ;   Dependences = [Pitfall]
    ).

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
