:- module(pdr_messages,
          [ error_report/2              % +Error, -Report
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../language/mistakes').
:- use_module('../language/places').
:- use_module('../language/printer').
:- autoload('../reasons/why_text', [all_explanation_lines/2, explanation_lines/2]).

/** <module> The errors of the library, in words */

:- multifile prolog:message//1.

prolog:message(Error) -->
    { error_report(Error, report(_, Cause, Hint, Place)) },
    (   { place_text(Place, Where) }
    ->  text(Where), [': '-[]]
    ;   []
    ),
    { split_string(Cause, "\n", "", Lines) },
    lines(Lines),
    (   { Hint == none }
    ->  []
    ;   [nl, '  hint: '-[]], text(Hint)
    ).
prolog:message(pdr(note(_, Text))) -->
    text(Text).
prolog:message(pdr(all(Explanation))) -->
    { all_explanation_lines(Explanation, Lines) },
    lines(Lines).
prolog:message(pdr(Explanation)) -->
    { is_dict(Explanation, why),
      explanation_lines(Explanation, Lines)
    },
    lines(Lines).

lines([Line|Lines]) -->
    text(Line),
    (   { Lines == [] }
    ->  []
    ;   [nl],
        lines(Lines)
    ).

% Python holds the one list of control characters. The message that it cannot be started must still get through.
text(Text) -->
    {   string_codes(Text, Codes),
        \+ maplist(between(32, 126), Codes),
        catch(python('pdr_lp.escapes':printable(Text), Shown), error(_, _), fail)
    ->  true
    ;   Shown = Text
    },
    ['~s'-[Shown]].

%!  error_report(+Error, -Report) is semidet.
%
%   Report is `report(Class, Cause, Hint, Place)`, where Class names the Python
%   exception and Hint may be `none`. Fails for errors that are not this library's.

error_report(Error, Report) :-
    subsumes_term(error(_, _), Error),
    Error = error(Formal, Context),
    nonvar(Formal),
    (   nonvar(Context),
        ( functor(Context, at, _) ; Context == ranking )
    ->  Place = Context
    ;   Place = none
    ),
    report(Formal, Place, Report),
    !.

report(pdr_input(Mistake), Place, report('InputError', Cause, Hint, Place)) :-
    mistake_text(Mistake, Cause, Hint).
report(resource_error(Resource), Place, report('LimitExceeded', Cause, Hint, Place)) :-
    nonvar(Resource),
    (   Resource = pdr_limit(Limit)
    ->  mistake_text(Limit, Cause, Hint)
    ;   Resource == pdr_time,
        Cause = "the time limit ran out before the answer was found",
        Hint = none
    ).
report(pdr_impossible_evidence(Given), ranking, report('ImpossibleEvidence', Cause, Hint, none)) :-
    format(string(Cause), "the network gives ~s the probability 0, so there is nothing to rank", [Given]),
    Hint = "ask why of any query to see the contradiction".
report(pdr_impossible_evidence(Given), _, report('ImpossibleEvidence', Cause, Hint, none)) :-
    format(string(Cause), "no model is left with the evidence ~s, so every claim would follow", [Given]),
    Hint = "ask why to see the contradiction, or switch on vacuous for the textbook reading".
report(pdr_inconsistent(Kind, Facts), _, report('InconsistentTheory', Cause, Hint, none)) :-
    inconsistency(Kind, Facts, Reason),
    maplist(fact_line, Facts, Lines),
    atomics_to_string(["the theory is inconsistent: ", Reason|Lines], Cause),
    repair(Facts, Hint).
report(pdr_no_python(janus), _, report('PdrError', Cause, none, none)) :-
    Cause = "this SWI-Prolog cannot call Python: install SWI-Prolog 9.2.9 or later with library(janus), \c
             or start your program with `pdr prolog`".
report(pdr_no_python(packages(Version, Reason)), _, report('PdrError', Cause, none, none)) :-
    format(string(Cause),
           "library(pdr) cannot load its Python side (~s): run `python~w -m pip install .` in the pdr-lp folder, \c
            and start swipl with that environment active, or use `pdr prolog`", [Reason, Version]).

inconsistency(strict, _, "its strict facts have no model. No probability distribution satisfies all of:").
inconsistency(row, _, "its strict facts leave a row of the network no model, where all of these apply:").
inconsistency(defaults, Facts, Reason) :-
    findall(Text, ( member(fact(default(prob(_, Phi, _, _)), _), Facts), formula_text(Phi, Text) ), Texts0),
    list_to_set(Texts0, Texts),
    (   Texts == ["true"]
    ->  Why = "These facts apply to every case, and contradict each other"
    ;   Texts = [Text]
    ->  format(string(Why), "A default must be able to apply, but no case that is certainly ~s satisfies all of", [Text])
    ;   Why = "Whichever of these defaults applies, the rest contradict it, so none of them is the more general"
    ),
    format(string(Reason), "its defaults have no z-partition. ~s:", [Why]).

repair(Facts, Hint) :-
    member(fact(strict(Constraint), _), Facts),
    Constraint = prob(_, _, Lower, Upper),
    Lower < 1, Upper > 0,
    !,
    fact_text(default(Constraint), Instead),
    format(string(Hint),
           "a strict rate holds of every single case, so no case can differ from it. If it is a base rate, write ~s",
           [Instead]).
repair(Facts, Hint) :-
    member(fact(strict(prob(Psi, true, 1, 1)), _), Facts),
    plain_record(Psi),
    !,
    fact_text(strict(prob(Psi, true, 1, 1)), Written),
    fact_text(case(name, prob(Psi, true, 1, 1)), Instead),
    format(string(Hint), "~s says this of everything. If it is about one individual, write ~s and give it as evidence",
           [Written, Instead]).
repair(_, "drop one of these facts, widen its bounds, or make its condition more specific").

plain_record(atom(_)).
plain_record(not(atom(_))).
plain_record(and(Parts)) :-
    maplist(plain_record, Parts).
