:- module(pdr_entailment,
          [ tight_range/2,              % +Models, -Range
            beyond/4,                   % +Side, +Probe, +Bound, -Belief
            counterexample/2,           % +Models, -Found
            claim_verdict/2             % +Models, -Verdict
          ]).
:- use_module(library(apply)).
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
    ;   subset_range(Models, First, Range0),
        (   single_choice(Models)
        ->  Range = Range0
        ;   foldl(widened(Models, 0), [lower-0, upper-1], Range0, Range)
        )
    ).

%   No chosen subset goes beyond Limit. There may be a long way to it in small steps, so
%   after the first few, every other step aims halfway there.

widened(Models, Step, Side-Limit, Range0, Range) :-
    Models = models(_, slice(Probe, _, _, _), _, _),
    end(Side, Range0, Bound),
    (   Step > 1, Step mod 2 =:= 0
    ->  Target is (Bound + Limit) rdiv 2
    ;   Target = Bound
    ),
    beyond(Side, Probe, Target, Beyond),
    chosen(Models, [], Beyond, Wider),
    Next is Step + 1,
    (   Wider \== none
    ->  subset_range(Models, Wider, Its),
        hull(Range0, Its, Range1),
        widened(Models, Next, Side-Limit, Range1, Range)
    ;   Target \== Bound
    ->  widened(Models, Next, Side-Target, Range0, Range)
    ;   Range = Range0
    ).

end(lower, range(Bound-_, _), Bound).
end(upper, range(_, Bound-_), Bound).

hull(range(L0-Low0, U0-High0), range(L1-Low1, U1-High1), range(Lower, Upper)) :-
    ( L1 < L0 -> Lower = L1-Low1 ; Lower = L0-Low0 ),
    ( U1 > U0 -> Upper = U1-High1 ; Upper = U0-High0 ).

%   Subset must allow the query's condition.

subset_range(models(_, slice(ask(Psi, Phi), _, _, _), Solver, _), Subset, range(Lower-Subset, Upper-Subset)) :-
    Subset = subset(Kept, Case),
    append(Kept, Case, Names),
    solver_problem(Solver, Problem),
    bounds(Problem, Names, Psi, Phi, Lower-Upper).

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
