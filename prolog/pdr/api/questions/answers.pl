:- module(pdr_answers,
          [ tight/5,                    % +Theory, +Conditional, +Evidence, +Options, -Result
            verdict/5,                  % +Theory, +Claim, +Evidence, +Options, -Result
            ask/5,                      % +Theory, +Question, +Evidence, +Options, -Result
            entails/5,                  % +Theory, +Claim, +Evidence, +Options, -Result
            why/5,                      % +Theory, +Question, +Evidence, +Options, -Result
            applicable/4                % +Theory, +Evidence, +Options, -Names
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../../language/printer').
:- use_module('../../reasons/answer').
:- use_module('../../semantics/consistency').
:- use_module('../../semantics/semantics').
:- use_module('../../semantics/zero', [conditioned/4]).
:- use_module('../../theory/theory').
:- autoload('../../network/special_evidence', [special_form/1]).

/** <module> Questions about one case */

%!  tight(+Theory, +Conditional, +Evidence, +Options, -Result) is det.
%!  verdict(+Theory, +Claim, +Evidence, +Options, -Result) is det.
%!  ask(+Theory, +Question, +Evidence, +Options, -Result) is det.

tight(Theory, Conditional, Evidence, Options, Result) :-
    ask(Theory, Conditional, Evidence, Options, Result).

verdict(Theory, Claim, Evidence, Options, Result) :-
    ask(Theory, Claim, Evidence, Options, Result).

ask(Theory, Question, Evidence, Options0, noted(Answer, Notes)) :-
    put_dict(want, Options0, answer, Options),
    answer(Theory, Question, Evidence, Options, answer(Answer, Notes, _)).

%!  entails(+Theory, +Claim, +Evidence, +Options, -Result) is det.
%
%   The verdict is `yes` just if Claim is entailed.

entails(Theory, Claim, Evidence, Options0, noted(verdict(Verdict), Notes)) :-
    put_dict(want, Options0, entailment, Options),
    answer(Theory, Claim, Evidence, Options, answer(verdict(Found), Notes, _)),
    (   Found \== impossible
    ->  Verdict = Found
    ;   get_dict(vacuous, Options, true)
    ->  Verdict = yes
    ;   belief_text(Evidence, Text),
        throw(error(pdr_impossible_evidence(Text), _))
    ).

%!  why(+Theory, +Question, +Evidence, +Options, -Result) is det.

why(Theory, Question, Evidence, Options0, noted(explained(Answer, Explanation), Notes)) :-
    put_dict(want, Options0, why, Options),
    answer(Theory, Question, Evidence, Options, answer(Answer, Notes, Explanation)).

%!  applicable(+Theory, +Evidence, +Options, -Names) is det.
%
%   Names are the semantics that give an answer for Evidence.

applicable(Theory, Evidence, _, Names) :-
    theory_semantics(Theory, All),
    include(applies(Theory, Evidence), All, Names).

applies(Theory, Given, Semantics) :-
    (   semantics_trait(Semantics, conditioning)
    ->  theory_formulas(Theory, [Given], [Evidence], Unknown),
        \+ ( theory_kind(Theory, network), member(Proposition-_, Unknown), special_form(Proposition) ),
        conditioned(Evidence, true, _, _)
    ;   semantics_trait(Semantics, ranked)
    ->  is_consistent(Theory)
    ;   true
    ).
