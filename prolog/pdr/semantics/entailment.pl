:- module(pdr_entailment,
          [ tight_range/2,              % +Models, -Range
            beyond/4,                   % +Side, +Probe, +Bound, -Belief
            counterexample/2,           % +Models, -Found
            claim_verdict/2             % +Models, -Verdict
          ]).
:- use_module(library(lists)).
:- use_module('../base/formula').
:- use_module('../search/choice').
:- use_module('../search/problem').
:- use_module('../search/solver').

/** <module> Consequence and tight consequence, for any semantics

A claim is a consequence if it holds in every model of every chosen subset. The
tight interval of a conditional is the hull of its ranges in the chosen subsets
that allow its condition.
*/

%!  tight_range(+Models, -Range) is det.
%
%   Range is `empty(Reason)` or `range(Lower-Subset, Upper-Subset)`: each bound
%   with a chosen subset that gives it. The probe must be a query.

tight_range(impossible(_, _), empty(impossible_evidence)).
tight_range(Models, Range) :-
    Models = models(_, slice(ask(_, Phi), _, _, _), _, _),
    exceeds(true, Phi, 0, Allowed),
    chosen(Models, [], Allowed, First),
    (   First == none
    ->  Range = empty(impossible_condition)
    ;   Range = range(Lower, Upper),
        widest(Models, lower, First, Lower),
        widest(Models, upper, First, Upper)
    ).

widest(Models, Side, Subset, Widest) :-
    subset_bound(Models, Side, Subset, Bound),
    (   single_choice(Models)
    ->  Wider = none
    ;   Models = models(_, slice(Probe, _, _, _), _, _),
        beyond(Side, Probe, Bound, Beyond),
        chosen(Models, [], Beyond, Wider)
    ),
    (   Wider == none
    ->  Widest = Bound-Subset
    ;   widest(Models, Side, Wider, Widest)
    ).

%   Bound is the `lower` or `upper` end of the query's range in Subset, which
%   must allow its condition.

subset_bound(models(_, slice(ask(Psi, Phi), _, _, _), Solver, _), Side, subset(Kept, Case), Bound) :-
    solver_problem(Solver, Problem),
    append(Kept, Case, Names),
    (   Side == lower
    ->  lowest(Problem, Names, Psi, Phi, Bound)
    ;   negation(Psi, NotPsi),
        lowest(Problem, Names, NotPsi, Phi, Rest),
        Bound is 1 - Rest
    ).

%!  beyond(+Side, +Probe, +Bound, -Belief) is det.
%
%   Belief says that the query Probe lies strictly on that Side of Bound.

beyond(lower, ask(Psi, Phi), Bound, Belief) :-
    negation(Psi, NotPsi),
    Rest is 1 - Bound,
    exceeds(NotPsi, Phi, Rest, Belief).
beyond(upper, ask(Psi, Phi), Bound, Belief) :-
    exceeds(Psi, Phi, Bound, Belief).

%!  counterexample(+Models, -Found) is det.
%
%   Found is a chosen subset with a model in which the claim is false, or `none`
%   if the claim is a consequence. The probe must be a claim.

counterexample(impossible(_, _), none).
counterexample(Models, Found) :-
    Models = models(_, slice(Claim, _, _, _), _, _),
    negation(Claim, Denial),
    chosen(Models, [], Denial, Found).

%!  claim_verdict(+Models, -Verdict) is det.
%
%   Verdict is `yes`, `no` (the negation is a consequence), `unknown` or `impossible`.

claim_verdict(impossible(_, _), impossible).
claim_verdict(Models, Verdict) :-
    Models = models(_, slice(Claim, _, _, _), _, _),
    counterexample(Models, Against),
    (   Against == none
    ->  Verdict = yes
    ;   chosen(Models, [], Claim, For),
        (   For == none
        ->  Verdict = no
        ;   Verdict = unknown
        )
    ).
