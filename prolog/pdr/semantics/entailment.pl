:- module(pdr_entailment,
          [ tight_range/2,              % +Inquiry, -Range
            beyond/4,                   % +Side, +Probe, +Bound, -Belief
            counterexample/2,           % +Inquiry, -Found
            claim_verdict/2             % +Inquiry, -Verdict
          ]).
:- use_module(library(lists)).
:- use_module('../base/formula').
:- use_module('../search/solver').
:- use_module('../search/subsets').
:- use_module(inquiry).

/** <module> Consequence and tight consequence, for any semantics

A claim is a consequence if it holds in every model of every chosen subset. The
tight interval of a conditional is the hull of its ranges in the chosen subsets
that allow its condition.
*/

%!  tight_range(+Inquiry, -Range) is det.
%
%   Range is `empty(Reason)` or `range(Lower-Subset, Upper-Subset)`: each bound
%   with a chosen subset that gives it. The probe must be a query.

tight_range(impossible(_, _), empty(impossible_evidence)).
tight_range(Inquiry, Range) :-
    Inquiry = inquiry(_, slice(ask(_, Phi), _, _, _), _, _),
    exceeds(true, Phi, 0, Allowed),
    chosen(Inquiry, [], Allowed, First),
    (   First == none
    ->  Range = empty(impossible_condition)
    ;   Range = range(Lower, Upper),
        widest(Inquiry, lower, First, Lower),
        widest(Inquiry, upper, First, Upper)
    ).

widest(Inquiry, Side, Subset, Widest) :-
    subset_bound(Inquiry, Side, Subset, Bound),
    (   single_choice(Inquiry)
    ->  Wider = none
    ;   Inquiry = inquiry(_, slice(Probe, _, _, _), _, _),
        beyond(Side, Probe, Bound, Beyond),
        chosen(Inquiry, [], Beyond, Wider)
    ),
    (   Wider == none
    ->  Widest = Bound-Subset
    ;   widest(Inquiry, Side, Wider, Widest)
    ).

%   Bound is the `lower` or `upper` end of the query's range in Subset, which
%   must allow its condition.

subset_bound(inquiry(_, slice(ask(Psi, Phi), _, _, _), Space, _), Side, subset(Kept, Case), Bound) :-
    space_problem(Space, Problem),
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

%!  counterexample(+Inquiry, -Found) is det.
%
%   Found is a chosen subset with a model in which the claim is false, or `none`
%   if the claim is a consequence. The probe must be a claim.

counterexample(impossible(_, _), none).
counterexample(Inquiry, Found) :-
    Inquiry = inquiry(_, slice(Claim, _, _, _), _, _),
    negation(Claim, Denial),
    chosen(Inquiry, [], Denial, Found).

%!  claim_verdict(+Inquiry, -Verdict) is det.
%
%   Verdict is `yes`, `no` (the negation is a consequence), `unknown` or `impossible`.

claim_verdict(impossible(_, _), impossible).
claim_verdict(Inquiry, Verdict) :-
    Inquiry = inquiry(_, slice(Claim, _, _, _), _, _),
    counterexample(Inquiry, Against),
    (   Against == none
    ->  Verdict = yes
    ;   chosen(Inquiry, [], Claim, For),
        (   For == none
        ->  Verdict = no
        ;   Verdict = unknown
        )
    ).
