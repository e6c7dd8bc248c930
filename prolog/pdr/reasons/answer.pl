:- module(pdr_answer,
          [ answer/5                    % +Theory, +Question, +Evidence, +Options, -Answer
          ]).
:- use_module(library(lists)).
:- use_module('../semantics/entailment').
:- use_module('../semantics/minimal_models').
:- use_module('../semantics/question').
:- use_module('../theory/theory').
:- use_module(notes).
:- autoload('../network/bayes', [posterior/5]).
:- autoload('../network/domain', [has_families/1]).
:- autoload('../network/strict_rows', [strict_rows/3]).
:- autoload(base_rates, [base_rate_notes/4]).
:- autoload(influence, [network_explanation/4]).
:- autoload(why, [explanation/5]).

/** <module> An answer, with its notes and reasons */

%!  answer(+Theory, +Question, +Evidence, +Options, -Answer) is det.
%
%   Question and Evidence are checked terms. Options is a dict:
%
%     - under: a semantics that Theory has.
%     - want: `answer`; `why`, for an explanation as well; or for a claim
%       `entailment`, which does not tell `no` from `unknown`.
%     - notes: `all`, or `unknown` for only those on unknown propositions.
%     - brief: optionally `true`, for an explanation with only what its short text needs.
%
%   Answer is `answer(Result, Notes, Explanation)`. Result is `interval(L, U)`,
%   `empty(Reason)`, `verdict(Verdict)` or, for bounds that may not be tight,
%   `enclosure(L, U, Least, Greatest)`. Explanation is `none` unless wanted.

answer(Theory, Question, Evidence, Options, answer(Result, Notes, Explanation)) :-
    _{under: bayes, want: Want} :< Options,
    !,
    posterior(Theory, Question, Evidence, Want, Found),
    settled(Found, Want, Result, Doubts),
    (   get_dict(notes, Options, all),
        is_open(Result),
        has_families(Theory)
    ->  base_rate_notes(Theory, Question, Evidence, Gaps)
    ;   Gaps = []
    ),
    append(Doubts, Gaps, Notes),
    (   Want == why
    ->  network_explanation(Theory, Question, Evidence, Whole),
        ( get_dict(brief, Options, true) -> put_dict(brief, Whole, @(true), Explanation) ; Explanation = Whole )
    ;   Explanation = none
    ).
answer(Theory, Question, Evidence, Options, Answer) :-
    theory_kind(Theory, network),
    !,
    strict_rows(Theory, [Question, Evidence], Facts),
    with_theory(Facts, Strict, answer(Strict, Question, Evidence, Options, Answer)).
answer(Theory, Question, Evidence, Options, Answer) :-
    _{under: Semantics, want: Want} :< Options,
    (   Want == why
    ->  Cut = sliced
    ;   Cut = quickest
    ),
    posed(Theory, Question, Evidence, Semantics, Posed),
    with_minimal_models(Posed, Cut, Models, answered(Posed, Models, Options, Answer)).

is_open(verdict(unknown)).
is_open(enclosure(_, _, _, _)).
is_open(interval(Lower, Upper)) :-
    Lower < Upper.

settled(verdict(unsettled), Want, verdict(unknown), [note(unsettled_claim, Text)]) :-
    !,
    Cause = "the guaranteed bounds and the attained ones do not settle this claim",
    Hint = "raise the effort to narrow the gap between them, or claim one probability at a time",
    (   Want == entailment
    ->  throw(error(resource_error(pdr_limit(said(Cause, Hint))), none))
    ;   format(string(Text), "~s: ~s", [Cause, Hint])
    ).
settled(Result, _, Result, []).

answered(Posed, Models, Options, answer(Result, Notes, Explanation)) :-
    _{want: Want, notes: Scope} :< Options,
    get_dict(question, Posed, Question),
    finding(Question, Want, Models, Finding),
    result(Finding, Result),
    notes(Scope, Posed, Models, Finding, Notes),
    (   Want == why
    ->  ( get_dict(brief, Options, true) -> Extent = brief ; Extent = all ),
        explanation(Posed, Models, Finding, Extent, Explanation)
    ;   Explanation = none
    ).

finding(conditional(_, _), _, Models, Range) :-
    tight_range(Models, Range).
finding(claim(_), Want, Models, verdict(Verdict)) :-
    (   Want == entailment,
        Models \= impossible(_, _)
    ->  counterexample(Models, Found),
        (   Found == none
        ->  Verdict = yes
        ;   Verdict = unknown
        )
    ;   claim_verdict(Models, Verdict)
    ).

result(range(Lower-_, Upper-_), interval(Lower, Upper)).
result(empty(Reason), empty(Reason)).
result(verdict(Verdict), verdict(Verdict)).
