:- module(pdr_why,
          [ explanation/5               % +Posed, +Models, +Finding, +Extent, -Explanation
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
:- use_module('../language/printer').
:- use_module('../semantics/preference').
:- use_module('../semantics/question').
:- use_module('../search/blame').
:- use_module('../search/choice').
:- use_module('../search/conflict').
:- use_module('../search/parts').
:- use_module('../search/solver').
:- use_module('../semantics/semantics').
:- use_module(citation).
:- use_module('../language/conjuncts').
:- use_module(fates).
:- use_module(forcing).
:- use_module(pitfalls, [dependence/2]).
:- use_module(rivals, [applying/3]).
:- use_module(witness).

/** <module> The reasons for an answer

An explanation is a dict, whose keys docs/explanations.md lists. It speaks only
of the focus of the slice, so its length does not grow with the theory. Its
claims are certificates: a set of facts comes from a minimal conflict, and a
distribution from an exact solution.
*/

most_subsets(8).
most_losses(8).

%!  explanation(+Posed, +Models, +Finding, +Extent, -Explanation:dict) is det.
%
%   Extent is `all`, or `brief` for only what the short text needs: no witness of a bound, the losses of
%   only the defaults that are `bearing`, and the conflicts of only the first few.

explanation(Posed, Models, Finding, Extent, Explanation) :-
    Blank = why{kept: [], overridden: [], disputed: [], replaced: [], bearing: [], bounds: [], ranges: [],
                more_ranges: @(false), vacuous: @(none), contradiction: @(none), support: @(none), counter_model: @(none)},
    reasons(Models, Posed, Finding, Extent, Reasons),
    put_dict(Reasons, Blank, Filled),
    ( Extent == brief -> put_dict(brief, Filled, @(true), Explanation) ; Explanation = Filled ).

reasons(impossible(slice(_, _, _, forced(_, Used)), Parts), Posed, _, _, _{contradiction: Contradiction}) :-
    _{theory: Theory, under: Under, evidence: Evidence} :< Posed,
    maplist(part_facts, Parts, Lists),
    append([Used|Lists], All),
    (   semantics_trait(Under, ranked)
    ->  exclude(is_default(Theory), All, Candidates)
    ;   Candidates = All
    ),
    blamed(Theory, Candidates, Evidence, Ids),
    contradiction(Posed, Ids, true, Contradiction).
reasons(Models, Posed, Finding, Extent, Reasons) :-
    Models = models(Theory, Slice, _, _),
    ( applying(Theory, Slice, Rules) -> true ; Rules = [] ),
    findings(Finding, Posed, Models, Rules-Extent, Subsets, Cited, Found),
    bearing(Models, Cited, Bearing),
    told_fates(Posed, Models, Rules-Extent, Bearing, Subsets, Fates),
    put_dict(Found, Fates, Reasons).

told_fates(Posed, Models, Rules-Extent, Bearing, Subsets0,
           _{bearing: Bearing, kept: Kept, overridden: Overridden, disputed: Disputed, replaced: Replaced}) :-
    Models = models(Theory, _, Solver, _),
    ( Extent == all -> solver_defaults(Solver, Defaults) ; sort(Bearing, Defaults) ),
    fates(Models, Extent, Defaults, Subsets0, Subsets, fates(Always, Never, Open)),
    records(Models, Always, Kept),
    maplist(losses(Posed, Models, Rules-Extent, Bearing, Subsets), [Never, Open], [Overridden, Disputed]),
    findall(Id-Higher, ( restated_by(Theory, Id, Higher), ord_memberchk(Higher, Defaults) ), Restated),
    msort(Restated, Sorted),
    findall(_{fact: Fact, by: By}, ( member(Id-Higher, Sorted), records(Models, [Id, Higher], [Fact, By]) ), Replaced).

losses(Posed, Models, Rules-all, _, Subsets, Ids, Losses) :-
    maplist(loss(Posed, Models, Rules, Subsets), Ids, Losses).
losses(Posed, Models, Rules-brief, Bearing, Subsets, Ids, Losses) :-
    include(among(Ids), Bearing, Ordered),
    most_losses(Most),
    findall(Id, limit(Most, member(Id, Ordered)), First),
    append(First, Rest, Ordered),
    maplist(loss(Posed, Models, Rules, Subsets), First, Explained),
    records(Models, Rest, Records),
    findall(_{fact: Record}, member(Record, Records), Named),
    append(Explained, Named, Losses).

%   Subsets are chosen subsets that the finding rests on, and Cited the facts that it names.

findings(empty(_), Posed, Models, _, [Subset], Ids, _{contradiction: Contradiction}) :-
    chosen(Models, [], true, Subset),
    get_dict(probe, Posed, ask(_, Phi)),
    exceeds(true, Phi, 0, Allowed),
    forcing(Posed, Models, Subset, Allowed, Ids),
    contradiction(Posed, Ids, Allowed, Contradiction).
findings(range(Lower-Low, Upper-High), Posed, Models, Rules-Extent, Subsets, Cited,
         _{bounds: Bounds, ranges: Ranges, more_ranges: @(More), vacuous: Vacuous}) :-
    maplist(bound(Posed, Models, Rules-Extent), [lower, upper], [Lower-Low, Upper-High], Forcing, Bounds),
    ord_union(Forcing, Cited),
    (   ( Extent == all ; Lower-Upper == 0-1 )
    ->  readings(Models, [Low, High], Subsets, More),
        ranges(Models, Subsets, Ranges)
    ;   Subsets = [Low, High], More = false, Ranges = []
    ),
    (   Lower-Upper == 0-1
    ->  vacuous(Posed, Models, Ranges, Vacuous)
    ;   Vacuous = @(none)
    ).
findings(verdict(_), Posed, Models, _, [Subset], Ids, Found) :-
    counterexample(Models, Against),
    get_dict(probe, Posed, Claim),
    negation(Claim, Denial),
    (   Against == none
    ->  chosen(Models, [], true, Subset),
        forcing(Posed, Models, Subset, Denial, Ids),
        records(Models, Ids, Support),
        Found = _{support: Support}
    ;   Subset = Against,
        Ids = [],
        witness(Posed, Models, Subset, Denial, [], Worlds),
        Found = _{counter_model: Worlds}
    ).

records(models(Theory, _, _, _), Ids, Records) :-
    maplist(fact_record(Theory), Ids, Records).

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

bound(Posed, Models, Rules-Extent, Side, Bound-Subset, Ids, Record) :-
    get_dict(probe, Posed, Probe),
    beyond(Side, Probe, Bound, Beyond),
    Models = models(_, Slice, _, _),
    Subset = subset(Kept, _),
    (   Beyond \== false,
        Slice = slice(ask(_, true), _, _, _),
        ( Side == lower -> member(rule(Id, Bound, _), Rules) ; member(rule(Id, _, Bound), Rules) ),
        ord_memberchk(Id, Kept)
    ->  forcing_among(Posed, Slice, [Id], Beyond, Ids)
    ;   forcing(Posed, Models, Subset, Beyond, Ids)
    ),
    records(Models, Ids, Records),
    ( Extent == all -> attainment(Posed, Models, Side, Bound-Subset, Ids, Shown) ; Shown = _{} ),
    put_dict(_{side: Side, value: Bound, forced_by: Records}, Shown, Record).

attainment(Posed, Models, Side, Bound-Subset, Ids, _{attained: @(Attained), reached: Reached, witness: Worlds}) :-
    get_dict(probe, Posed, Probe),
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
vacuous(_, Models, _, dependence) :-
    dependence(Models, _),
    !.
vacuous(_, _, _, nothing_known).
