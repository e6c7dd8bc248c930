:- module(pdr_why,
          [ explanation/4               % +Posed, +Models, +Finding, -Explanation
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../theory/theory').
:- use_module('../semantics/entailment').
:- use_module('../semantics/minimal_models').
:- use_module('../language/printer').
:- use_module('../semantics/preference').
:- use_module('../semantics/question').
:- use_module('../search/blame').
:- use_module('../search/choice').
:- use_module('../search/conflict').
:- use_module('../search/parts').
:- use_module('../search/solver').
:- use_module('../semantics/semantics').
:- use_module('../semantics/z', [least_satisfiable_rank/4]).
:- use_module('../semantics/z_partition').
:- use_module(citation).
:- use_module('../language/conjuncts').
:- use_module(witness).

/** <module> The reasons for an answer

An explanation is a dict, whose keys docs/explanations.md lists. It speaks only
of the focus of the slice, so its length does not grow with the theory. Its
claims are certificates: a set of facts comes from a minimal conflict, and a
distribution from an exact solution.
*/

most_subsets(8).

%!  explanation(+Posed, +Models, +Finding, -Explanation:dict) is det.

explanation(Posed, Models, Finding, Explanation) :-
    Blank = why{kept: [], overridden: [], disputed: [], replaced: [], bounds: [], ranges: [], more_ranges: @(false),
                vacuous: @(none), contradiction: @(none), support: @(none), counter_model: @(none)},
    reasons(Models, Posed, Finding, Reasons),
    put_dict(Reasons, Blank, Explanation).

reasons(impossible(slice(_, _, _, forced(_, Used)), Parts), Posed, _, _{contradiction: Contradiction}) :-
    _{theory: Theory, under: Under, evidence: Evidence} :< Posed,
    maplist(part_facts, Parts, Lists),
    append([Used|Lists], All),
    (   semantics_trait(Under, ranked)
    ->  exclude(is_default(Theory), All, Candidates)
    ;   Candidates = All
    ),
    blamed(Theory, Candidates, Evidence, Ids),
    contradiction(Posed, Ids, true, Contradiction).
reasons(Models, Posed, Finding, Reasons) :-
    Models = models(_, _, _, _),
    findings(Finding, Posed, Models, Subsets, Found),
    fates(Posed, Models, Subsets, Fates),
    put_dict(Found, Fates, Reasons).

findings(empty(_), Posed, Models, [Subset], _{contradiction: Contradiction}) :-
    chosen(Models, [], true, Subset),
    get_dict(probe, Posed, ask(_, Phi)),
    exceeds(true, Phi, 0, Allowed),
    forcing(Posed, Models, Subset, Allowed, Ids),
    contradiction(Posed, Ids, Allowed, Contradiction).
findings(range(Lower-Low, Upper-High), Posed, Models, Subsets,
         _{bounds: Bounds, ranges: Ranges, more_ranges: @(More), vacuous: Vacuous}) :-
    maplist(bound(Posed, Models), [lower, upper], [Lower-Low, Upper-High], Bounds),
    readings(Models, [Low, High], Subsets, More),
    ranges(Models, Subsets, Ranges),
    (   Lower-Upper == 0-1
    ->  vacuous(Posed, Models, Ranges, Vacuous)
    ;   Vacuous = @(none)
    ).
findings(verdict(_), Posed, Models, [Subset], Found) :-
    counterexample(Models, Against),
    get_dict(probe, Posed, Claim),
    negation(Claim, Denial),
    (   Against == none
    ->  chosen(Models, [], true, Subset),
        forcing(Posed, Models, Subset, Denial, Ids),
        records(Models, Ids, Support),
        Found = _{support: Support}
    ;   Subset = Against,
        witness(Posed, Models, Subset, Denial, [], Worlds),
        Found = _{counter_model: Worlds}
    ).

records(models(Theory, _, _, _), Ids, Records) :-
    maplist(fact_record(Theory), Ids, Records).

%   Ids are the fewest facts of Subset that, with the evidence, rule Belief out.

forcing(Posed, models(Theory, slice(_, Focus, _, forced(_, Used)), _, _), subset(Kept, _), Belief, Ids) :-
    findall(Id, ( member(part(_, Strict, _, _), Focus), member(Id-_, Strict) ), Binding),
    append([Used, Binding, Kept], Candidates),
    get_dict(evidence, Posed, Evidence),
    junction(and, [Evidence, Belief], Both),
    blamed(Theory, Candidates, Both, Ids).

contradiction(Posed, Ids, Belief, _{facts: Records, evidence: Texts, condition: Condition}) :-
    _{theory: Theory, given: Given, question: Question} :< Posed,
    (   Belief == true
    ->  Condition = @(none)
    ;   Question = conditional(_, Phi),
        formula_text(Phi, Condition)
    ),
    maplist(fact_record(Theory), Ids, Records),
    evidence_pieces(Given, Pieces),
    needed_evidence(Pieces, [], Posed, Ids, Belief, Needed),
    maplist(belief_text, Needed, Texts).

needed_evidence([], Reversed, _, _, _, Needed) :-
    reverse(Reversed, Needed).
needed_evidence([Piece|Pieces], Needed0, Posed, Ids, Belief, Needed) :-
    append(Needed0, Pieces, Others),
    (   contradictory(Posed, Others, Ids, Belief)
    ->  Needed1 = Needed0
    ;   Needed1 = [Piece|Needed0]
    ),
    needed_evidence(Pieces, Needed1, Posed, Ids, Belief, Needed).

contradictory(Posed, Pieces, Ids, Belief0) :-
    _{theory: Theory, question: Question, under: Under} :< Posed,
    posed(Theory, Question, and(Pieces), Under, Reduced),
    _{evidence: Evidence, probe: Probe} :< Reduced,
    (   Belief0 == true
    ->  Belief = true
    ;   Probe = ask(_, Phi),
        exceeds(true, Phi, 0, Belief)
    ),
    junction(and, [Evidence, Belief], Both),
    blamed(Theory, Ids, Both, _).

                 /*******************************
                 *            BOUNDS            *
                 *******************************/

bound(Posed, Models, Side, Bound-Subset,
      _{side: Side, value: Bound, forced_by: Records, attained: @(Attained), reached: Reached, witness: Worlds}) :-
    get_dict(probe, Posed, Probe),
    beyond(Side, Probe, Bound, Beyond),
    forcing(Posed, Models, Subset, Beyond, Ids),
    records(Models, Ids, Records),
    (   at(Probe, Bound, Exactly),
        witness(Posed, Models, Subset, Exactly, Ids, Worlds)
    ->  Attained = true,
        Reached = Bound
    ;   Attained = false,
        between(3, inf, Digits),
        (   Side == lower
        ->  Reached is Bound + (1 - Bound) rdiv 10^Digits
        ;   Reached is Bound - Bound rdiv 10^Digits
        ),
        at(Probe, Reached, Nearly),
        witness(Posed, Models, Subset, Nearly, Ids, Worlds)
    ->  true
    ).

at(ask(Psi, Phi), Value, Belief) :-
    constraint(Psi, Phi, Value, Value, Equal),
    exceeds(true, Phi, 0, Allowed),
    junction(and, [Equal, Allowed], Belief).

%   Some of the chosen subsets that allow the query's condition, starting with those that give the bounds.

readings(Models, Extremes, Subsets, More) :-
    sort(1, @<, Extremes, Distinct),
    more_readings(Models, Distinct, Subsets, More).

more_readings(Models, Known, Subsets, More) :-
    Models = models(_, slice(ask(_, Phi), _, _, _), Solver, Choice),
    (   Choice = exactly(_)
    ->  Next = none
    ;   solver_defaults(Solver, Defaults),
        findall(Condition, ( member(subset(Kept, _), Known), keeps_other_than(Defaults, Kept, Condition) ), Conditions),
        exceeds(true, Phi, 0, Allowed),
        chosen(Models, Conditions, Allowed, Next)
    ),
    (   Next == none
    ->  Subsets = Known, More = false
    ;   length(Known, Count),
        most_subsets(Count)
    ->  Subsets = Known, More = true
    ;   append(Known, [Next], Longer),
        more_readings(Models, Longer, Subsets, More)
    ).

ranges(Models, Subsets, Ranges) :-
    maplist(subset_range(Models), Subsets, Pairs0),
    sort(1, @<, Pairs0, Pairs),
    (   Pairs = [_, _|_]
    ->  pairs_values(Pairs, [Kept|Others]),
        foldl(ord_intersection, Others, Kept, Common),
        maplist(range_record(Models, Common), Pairs, Ranges)
    ;   Ranges = []
    ).

%   With disjunctive evidence the range of the same defaults is a hull over its cases.

subset_range(models(Theory, Slice, Solver, _), subset(Kept, _), (Lower-Upper)-Kept) :-
    tight_range(models(Theory, Slice, Solver, exactly(Kept)), range(Lower-_, Upper-_)).

range_record(Models, Common, (Lower-Upper)-Kept, _{lower: Lower, upper: Upper, keeps: Records}) :-
    ord_subtract(Kept, Common, Own),
    records(Models, Own, Records).

vacuous(_, _, [_|_], conflict) :- !.
vacuous(Posed, Models, _, Reason) :-
    get_dict(under, Posed, z),
    models_under(Models, lex, Finer),
    tight_range(Finer, range(Lower-Low, Upper-High)),
    (   Lower-Upper \== 0-1
    ->  Reason = drowned
    ;   readings(Finer, [Low, High], Subsets, _),
        ranges(Finer, Subsets, [_|_]),
        Reason = conflict
    ),
    !.
vacuous(_, _, _, nothing_known).

                 /*******************************
                 *     WHAT BECAME OF EACH      *
                 *******************************/

fates(Posed, Models, Subsets0, _{kept: Kept, overridden: Overridden, disputed: Disputed, replaced: Replaced}) :-
    Models = models(Theory, _, Solver, _),
    solver_defaults(Solver, Defaults),
    foldl(both_ways(Models), Defaults, Subsets0, Subsets),
    maplist(arg(1), Subsets, [First|Others]),
    foldl(ord_intersection, Others, First, Always),
    ord_union([First|Others], Sometimes),
    ord_subtract(Defaults, Sometimes, Never),
    ord_subtract(Sometimes, Always, Open),
    records(Models, Always, Kept),
    maplist(loss(Posed, Models, Subsets), Never, Overridden),
    maplist(loss(Posed, Models, Subsets), Open, Disputed),
    findall(Id-Higher, ( restated_by(Theory, Id, Higher), ord_memberchk(Higher, Defaults) ), Restated),
    msort(Restated, Sorted),
    maplist(replacement(Models), Sorted, Replaced).

replacement(Models, Id-Higher, _{fact: Fact, by: By}) :-
    records(Models, [Id, Higher], [Fact, By]).

%   Adds a chosen subset that treats Default otherwise than all those so far, if there is one.

both_ways(models(_, _, _, exactly(_)), _, Subsets, Subsets) :- !.
both_ways(Models, Default, Subsets0, Subsets) :-
    partition(keeps(Default), Subsets0, With, Without),
    (   (   With == []
        ->  Wanted = Default
        ;   Without == [],
            Wanted is -Default
        ),
        chosen(Models, [Wanted], true, Found),
        Found \== none
    ->  append(Subsets0, [Found], Subsets)
    ;   Subsets = Subsets0
    ).

keeps(Default, subset(Kept, _)) :-
    ord_memberchk(Default, Kept).

%   A default that fits with those kept can only have been drowned by a conflict elsewhere.

loss(Posed, Models, Subsets, Default,
     _{fact: Record, conflict: Records, drowned: @(Drowned), by_priority: @(ByPriority)}) :-
    Models = models(Theory, _, _, _),
    exclude(keeps(Default), Subsets, [subset(Kept, Case)|_]),
    include(in_higher_tier(Theory, Default), Kept, Higher),
    (   (   Higher \== [],
            Rivals = Higher
        ;   Rivals = Kept
        ),
        forcing(Posed, Models, subset([Default|Rivals], Case), true, Ids)
    ->  Drowned = false,
        ord_del_element(Ids, Default, Conflict)
    ;   Drowned = true,
        drowning(Posed, Models, Conflict)
    ),
    include(is_default(Theory), Conflict, Winners),
    (   Winners \== [],
        maplist(in_higher_tier(Theory, Default), Winners)
    ->  ByPriority = true
    ;   ByPriority = false
    ),
    records(Models, [Default|Conflict], [Record|Records]).

in_higher_tier(Theory, Default, Other) :-
    maplist(default_priority(Theory), [Default, Other], [Own, Its]),
    Its > Own.

drowning(Posed, models(Theory, Slice, Solver, _), Ids) :-
    least_satisfiable_rank(Theory, Slice, Solver, Floor),
    Lost is Floor - 1,
    Slice = slice(_, Focus, Others, Forced),
    append(Focus, Others, Parts),
    member(Part, Parts),
    part_conflict(Theory, any, from_rank(Theory, Lost), Part, Core),
    !,
    forcing(Posed, models(Theory, slice(_, [Part], _, Forced), _, _), subset(Core, _), true, Ids).
