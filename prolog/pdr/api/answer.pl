:- module(pdr_answer,
          [ checked_form/4,             % +Form, +Term, +Store, -Question
            answer/6,                   % +Theory, +Question, +Evidence, +Request, -Semantics, -Answer
            chosen_semantics/3,         % +Theory, +Under, -Semantics
            applicable_semantics/3      % +Theory, +Evidence, -Names
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../theory/theory').
:- use_module('../language/mistakes').
:- use_module('../language/syntax').
:- use_module('../reasons/notes').
:- use_module('../semantics/consistency').
:- use_module('../semantics/entailment').
:- use_module('../semantics/question').
:- use_module('../semantics/zero').
:- autoload('../reasons/why', [explanation/4]).
:- autoload('../network/bayes', [network_answer/6]).

/** <module> The one entrance to the reasoner, for every front end */

%!  checked_form(+Form, +Term, +Store, -Question) is det.
%
%   Form is `conditional`, `claim`, or `any` for a claim if Term holds `prob`.

checked_form(conditional, Term, Store, Question) :-
    checked_conditional(Term, Store, Question).
checked_form(claim, Term, Store, claim(Belief)) :-
    checked_belief(Term, Store, Belief).
checked_form(any, Term, Store, Question) :-
    checked_question(Term, Store, Question).

%!  answer(+Theory, +Question, +Evidence, +Request, -Semantics, -Answer) is det.
%
%   Question and Evidence are checked terms. Request is a dict:
%
%     - under: a semantics, or `default`. Semantics is the one used.
%     - seconds: a time limit, or `none`.
%     - want: `answer`; `why`, for an explanation as well; or for a claim
%       `entailment`, which does not tell `no` from `unknown`.
%     - notes: `all`, or `unknown` for only those on unknown propositions.
%
%   Answer is `answer(Result, Notes, Explanation)`. Result is `interval(L, U)`,
%   `empty(Reason)` or `verdict(Verdict)`. Explanation is `none` unless wanted.

answer(Theory, Question, Evidence, Request, Semantics, Answer) :-
    is_network(Theory),
    !,
    _{under: Under, seconds: Seconds} :< Request,
    chosen_semantics(Theory, Under, Semantics),
    within_time(Seconds, network_answer(Semantics, Theory, Question, Evidence, Request, Found)),
    Answer = Found.
answer(Theory, Question, Evidence, Request, Semantics, Answer) :-
    _{under: Under, seconds: Seconds} :< Request,
    chosen_semantics(Theory, Under, Semantics),
    (   get_dict(want, Request, why)
    ->  Cut = sliced
    ;   Cut = quickest
    ),
    within_time(Seconds,
                (   posed(Theory, Question, Evidence, Semantics, Posed),
                    with_posed(Posed, Cut, Inquiry, answered(Posed, Inquiry, Request, Found))
                )),
    Answer = Found.

%!  chosen_semantics(+Theory, +Under, -Semantics) is det.
%
%   Refuses a semantics that Theory does not have.

chosen_semantics(Theory, Under, Semantics) :-
    theory_semantics(Theory, Names),
    (   Under == default
    ->  last(Names, Semantics)
    ;   checked_semantics(Under),
        memberchk(Under, Names)
    ->  Semantics = Under
    ;   atomic_list_concat(Names, ', ', Listed),
        ( is_network(Theory) -> Kind = "a network" ; Kind = "a theory without cpt facts" ),
        format(string(Cause), "the semantics ~w does not apply to ~s", [Under, Kind]),
        format(string(Hint), "choose one of ~w", [Listed]),
        mistake(said(Cause, Hint), none)
    ).

answered(Posed, Inquiry, Request, answer(Result, Notes, Explanation)) :-
    _{want: Want, notes: Scope} :< Request,
    get_dict(question, Posed, Question),
    finding(Question, Want, Inquiry, Finding),
    result(Finding, Result),
    notes(Scope, Posed, Inquiry, Finding, Notes),
    (   Want == why
    ->  explanation(Posed, Inquiry, Finding, Explanation)
    ;   Explanation = none
    ).

finding(conditional(_, _), _, Inquiry, Range) :-
    tight_range(Inquiry, Range).
finding(claim(_), Want, Inquiry, verdict(Verdict)) :-
    (   Want == entailment,
        Inquiry \= impossible(_, _)
    ->  counterexample(Inquiry, Found),
        (   Found == none
        ->  Verdict = yes
        ;   Verdict = unknown
        )
    ;   claim_verdict(Inquiry, Verdict)
    ).

result(range(Lower-_, Upper-_), interval(Lower, Upper)).
result(empty(Reason), empty(Reason)).
result(verdict(Verdict), verdict(Verdict)).

%!  applicable_semantics(+Theory, +Evidence, -Names) is det.
%
%   Names are the semantics that give an answer for the checked Evidence.

applicable_semantics(Theory, Evidence, Names) :-
    theory_semantics(Theory, All),
    include(applies(Theory, Evidence), All, Names).

applies(Theory, Given, zero) :-
    !,
    theory_formulas(Theory, [Given], [Evidence], _),
    conditioned(Evidence, true, _, _).
applies(Theory, _, Semantics) :-
    (   memberchk(Semantics, [z, lex, w, ce])
    ->  is_consistent(Theory)
    ;   true
    ).
