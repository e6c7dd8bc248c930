:- module(pdr_advice,
          [ advice/3                    % +Posed, +Pitfall, -Note
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../language/conjuncts').
:- use_module('../language/printer').
:- use_module('../language/rounding').
:- use_module('../semantics/question').
:- use_module('../theory/theory').
:- use_module('../theory/tiers').
:- use_module(citation).

/** <module> Each pitfall in one line that says what to write instead */

%!  advice(+Posed, +Pitfall, -Note) is det.

advice(Posed, Pitfall, note(Kind, Text)) :-
    functor(Pitfall, Kind, _),
    get_dict(theory, Posed, Theory),
    once(wording(Pitfall, Theory, Posed, Format, Arguments)),
    format(string(Text), Format, Arguments).

wording(observation(Id, Question, Given, Range), Theory, _,
        "the evidence settles what ~s is about, so that default is overridden or its condition is ruled out. \c
         An observation belongs in the condition: ask ~s~s",
        [Default, Asked, Answer]) :-
    cited(Theory, Id, Default),
    asking(Question, Given, Asked),
    (   Range = range(Lower-_, Upper-_)
    ->  interval_text(Lower, Upper, Interval),
        string_concat(", which gives ", Interval, Answer)
    ;   Range == several
    ->  Answer = ". If the observations are independent, ask under bayes, where they add up"
    ;   Answer = ""
    ).
wording(fine_condition(Question, Lower, Upper), _, Posed,
        "no fact says how cases are spread between the theory's thresholds, so a finer condition could have any rate. \c
         Observe the range that holds it: ask ~s, which gives ~s",
        [Asked, Interval]) :-
    get_dict(given, Posed, Given),
    asking(Question, Given, Asked),
    interval_text(Lower, Upper, Interval).
wording(dependence(Finding, Other, Cause), _, Posed,
        "no fact says how ~s and ~s go together, so the answer allows any dependence between them. \c
         If they are independent once ~s is known, ask under bayes",
        Names) :-
    maplist(named(Posed), [Finding, Other, Cause], Names).
wording(impossible_condition(Id, Rivals, Condition), Theory, Posed,
        "~s is forced to probability 0, since ~s and ~s then both hold: a priority settles a clash only where the \c
         case is known to meet it. To keep it possible, exclude it from the condition of one of them",
        [Name, Default, Other]) :-
    default_priority(Theory, Id, Priority),
    member(Rival, Rivals),
    \+ in_tier(Theory, Priority, Rival),
    maplist(cited(Theory), [Id, Rival], [Default, Other]),
    named(Posed, Condition, Name).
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
wording(clipped(Winner, Loser, Lower, Upper), Theory, _,
        "~s is clipped to ~s by ~s ~s: intervals that overlap do not conflict, so both hold. \c
         To let the ~s one stand alone, ~s",
        [Narrow, Interval, Lesser, Wide, Greater, Repair]) :-
    maplist(cited(Theory), [Winner, Loser], [Narrow, Wide]),
    interval_text(Lower, Upper, Interval),
    (   default_priority(Theory, Winner, Priority),
        in_tier(Theory, Priority, Loser)
    ->  Lesser = "the more general", Greater = "specific", Name = "general"
    ;   Lesser = "the lower priority of", Greater = "higher", Name = "lower"
    ),
    (   excluding(Theory, Loser, Winner, Instead)
    ->  format(string(Repair), "write the ~s one as ~s", [Name, Instead])
    ;   format(string(Repair), "remove the ~s one", [Name])
    ).
wording(overlap(Id, Other, Lower, Upper), Theory, _,
        "~s is only what ~s and ~s share, and so more precise than either. \c
         Exclude each class from the other's condition, and add default(~s, [Low, High])",
        [Interval, First, Second, Combined]) :-
    interval_text(Lower, Upper, Interval),
    maplist(cited(Theory), [Id, Other], [First, Second]),
    combination(Theory, Id, Other, Combined).
wording(factors(Id, Other, Base), Theory, _,
        "~s and ~s both ~w the rate, but defaults do not add up: the answer goes no further than one alone. \c
         To combine such factors, write each as a ratio to the base rate, as in ~s, and ask under bayes",
        [First, Second, Direction, Factor]) :-
    maplist(cited(Theory), [Id, Other], [First, Second]),
    default_constraint(Theory, Id, prob(Psi, Phi, _, _)),
    maplist(middle_odds(Theory, Psi), [Id, Base], [Odds, BaseOdds]),
    ( Odds > BaseOdds -> Direction = raise ; Direction = lower ),
    conditional_text(conditional(Psi, Phi), Conditional),
    (   BaseOdds > 0, BaseOdds < inf
    ->  Ratio is Odds / BaseOdds,
        Digits is max(1, 2 - floor(log10(Ratio))),
        format(string(Factor), "odds_ratio(~s, ~*f)", [Conditional, Digits, Ratio])
    ;   format(string(Factor), "odds_ratio(~s, Ratio)", [Conditional])
    ).
wording(clash(Id, Other), Theory, _,
        "~s and ~s clash here, and neither outranks the other, so the answer covers both. \c
         Give one of them [priority(~d)]~s",
        [First, Second, Higher, Otherwise]) :-
    maplist(cited(Theory), [Id, Other], [First, Second]),
    default_priority(Theory, Id, Priority),
    Higher is Priority + 1,
    (   chained(Theory, Id, Other)
    ->  Otherwise = ""
    ;   combination(Theory, Id, Other, Combined),
        format(string(Otherwise), ", or add a default for the combination: default(~s, [Low, High])", [Combined])
    ).
wording(settled_conflict(Winner, Loser, Lower, Upper), Theory, Posed,
        "~w preferred ~s to ~s by rank or count alone; ce leaves that conflict open and gives ~s. \c
         To settle it yourself, add a default for the combination: default(~s, [Low, High])",
        [Under, Won, Lost, Interval, Combined]) :-
    get_dict(under, Posed, Under),
    maplist(cited(Theory), [Winner, Loser], [Won, Lost]),
    interval_text(Lower, Upper, Interval),
    combination(Theory, Winner, Loser, Combined).

asking(Question, Given, Text) :-
    question_text(Question, Asked),
    (   Given == true
    ->  Text = Asked
    ;   belief_text(Given, Evidence),
        atomics_to_string([Asked, " given ", Evidence], Text)
    ).

named(Posed, Formula, Name) :-
    posed_formula(Posed, Formula, Checked),
    formula_text(Checked, Name).

combination(Theory, Id, Other, Text) :-
    default_constraint(Theory, Id, prob(Psi, Phi1, _, _)),
    default_constraint(Theory, Other, prob(_, Phi2, _, _)),
    maplist(checked_conjuncts, [Phi1, Phi2], [Parts1, Parts2]),
    union(Parts1, Parts2, Parts),
    checked_conjunction(Parts, Phi),
    conditional_text(conditional(Psi, Phi), Text).

%   One is conditional on what the other is about, so their conditions together are no class of cases.

chained(Theory, Id, Other) :-
    permutation([Id, Other], [First, Second]),
    default_constraint(Theory, First, prob(Head, _, _, _)),
    default_constraint(Theory, Second, prob(_, Condition, _, _)),
    sub_term(atom(Proposition), Head),
    sub_term(atom(Proposition), Condition),
    !.

%   Text is the default Id, less the class of Other. Fails if plainly nothing would be left.

excluding(Theory, Id, Other, Text) :-
    default_constraint(Theory, Other, prob(_, Exception, _, _)),
    default_constraint(Theory, Id, prob(Psi, Phi, L, U)),
    checked_conjuncts(Phi, Shared),
    checked_conjuncts(Exception, Its),
    subtract(Its, Shared, [Extra|More]),
    checked_conjunction([Extra|More], Difference),
    (   Difference = not(Positive)
    ->  Outside = Positive
    ;   Outside = not(Difference)
    ),
    append(Shared, [Outside], Parts),
    checked_conjunction(Parts, Condition),
    default_priority(Theory, Id, Priority),
    default_body(Body, prob(Psi, Condition, L, U), Priority),
    fact_text(Body, Text).

%   The default's own head is Head or its negation, as far as the evidence goes.

middle_odds(Theory, Head, Id, Odds) :-
    default_constraint(Theory, Id, prob(Psi, _, Lower, Upper)),
    Middle is (Lower + Upper) rdiv 2,
    (   ( Psi == not(Head) ; Head == not(Psi) )
    ->  Rate is 1 - Middle
    ;   Rate = Middle
    ),
    (   Rate =:= 1
    ->  Odds is inf
    ;   Odds is Rate rdiv (1 - Rate)
    ).
