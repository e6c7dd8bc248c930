:- module(pdr_advice,
          [ advice/3                    % +Posed, +Pitfall, -Note
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../theory/theory').
:- use_module('../language/printer').
:- use_module('../semantics/question').
:- use_module(citation).
:- use_module('../language/conjuncts').
:- use_module('../language/rounding').

/** <module> Each pitfall in one line that says what to write instead */

%!  advice(+Posed, +Pitfall, -Note) is det.

advice(Posed, Pitfall, note(Kind, Text)) :-
    functor(Pitfall, Kind, _),
    get_dict(theory, Posed, Theory),
    wording(Pitfall, Theory, Posed, Format, Arguments),
    format(string(Text), Format, Arguments).

wording(observation(Id, Question, Given, Range), Theory, _,
        "the evidence settles what ~s is about, so that default is overridden or its condition is ruled out. \c
         An observation belongs in the condition: ask ~s~s~s",
        [Default, Asked, Rest, Answer]) :-
    cited(Theory, Id, Default),
    question_text(Question, Asked),
    (   Given == true
    ->  Rest = ""
    ;   belief_text(Given, Evidence),
        string_concat(" given ", Evidence, Rest)
    ),
    (   Range = range(Lower-_, Upper-_)
    ->  interval_text(Lower, Upper, Interval),
        string_concat(", which gives ", Interval, Answer)
    ;   Answer = ""
    ).
wording(impossible_condition(Id, Rivals, Condition), Theory, Posed,
        "~s is kept only because ~s is forced to probability 0~s. \c
         If ~s should stay possible, state its rate for this case: default(~s, [Low, High])",
        [Default, Name, Because, Name, Rate]) :-
    cited(Theory, Id, Default),
    posed_formula(Posed, Condition, Checked),
    formula_text(Checked, Name),
    (   Rivals = [Rival|_]
    ->  cited(Theory, Rival, Other),
        string_concat(", which avoids its clash with ", Other, Because)
    ;   Because = ""
    ),
    (   get_dict(given, Posed, prob(Case, true, 1, 1))
    ->  true
    ;   Case = true
    ),
    conditional_text(conditional(Checked, Case), Rate).
wording(clipped(Specific, General, Lower, Upper), Theory, _,
        "~s is clipped to ~s by the more general ~s: intervals that overlap do not conflict, so both hold. \c
         To let the specific one stand alone, write the general one as ~s",
        [Narrow, Interval, Wide, Instead]) :-
    maplist(cited(Theory), [Specific, General], [Narrow, Wide]),
    interval_text(Lower, Upper, Interval),
    theory_fact(Theory, Specific, fact(default(prob(_, Exception, _, _)), _)),
    theory_fact(Theory, General, fact(default(prob(Psi, Phi, L, U)), _)),
    checked_conjuncts(Phi, Shared),
    checked_conjuncts(Exception, Its),
    subtract(Its, Shared, Extra),
    checked_conjunction(Extra, Difference),
    (   Difference = not(Positive)
    ->  Outside = Positive
    ;   Outside = not(Difference)
    ),
    append(Shared, [Outside], Parts),
    checked_conjunction(Parts, Condition),
    fact_text(default(prob(Psi, Condition, L, U)), Instead).
wording(settled_conflict(Winner, Loser, Lower, Upper), Theory, Posed,
        "~w preferred ~s to ~s by rank or count alone; ce leaves that conflict open and gives ~s. \c
         To settle it yourself, add a default for the combination: default(~s, [Low, High])",
        [Under, Won, Lost, Interval, Combined]) :-
    get_dict(under, Posed, Under),
    maplist(cited(Theory), [Winner, Loser], [Won, Lost]),
    interval_text(Lower, Upper, Interval),
    theory_fact(Theory, Winner, fact(default(prob(Psi, Phi1, _, _)), _)),
    theory_fact(Theory, Loser, fact(default(prob(_, Phi2, _, _)), _)),
    maplist(checked_conjuncts, [Phi1, Phi2], [Parts1, Parts2]),
    union(Parts1, Parts2, Parts),
    checked_conjunction(Parts, Phi),
    conditional_text(conditional(Psi, Phi), Combined).
