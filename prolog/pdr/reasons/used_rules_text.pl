:- module(pdr_used_rules_text,
          [ rule_lines/3                % +Detail, +Variables, -Lines
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../language/printer').
:- use_module(citation).

/** <module> The rules that a case uses, in words

The rules of the query's variables come first. Then come the exceptions that the case is sure to meet,
since they are what sets it apart, and then the others.
*/

most_lines(6).
most_named(3).

%!  rule_lines(+Detail, +Variables:list(dict), -Lines) is det.
%
%   Detail is `brief` or `full`. Variables are the records of used_rules/4.

rule_lines(Detail, Variables, Lines) :-
    findall(Place-Line, ( member(Variable, Variables), variable_line(Detail, Variable, Place, Line) ), Keyed),
    ( Detail == full -> Sorted = Keyed ; keysort(Keyed, Sorted) ),
    pairs_values(Sorted, All),
    most_lines(Most),
    (   Detail == brief,
        length(First, Most),
        append(First, [_, _|_], All)
    ->  length(All, Count),
        Left is Count - Most,
        format(string(Last), "and ~D more", [Left]),
        append(First, [Last], Shown)
    ;   Shown = All
    ),
    maplist(string_concat("    "), Shown, Indented),
    ( Shown == [] -> Lines = [] ; Lines = ["  The rules that this case uses:"|Indented] ).

variable_line(Detail, Variable, Place, Line) :-
    _{name: Name, asked: @(Asked)} :< Variable,
    entry(Detail, Variable, Name, Weight, Line),
    ( Asked == true -> Place = 0 ; Place = Weight ).

entry(_, Variable, Name, 1, Line) :-
    get_dict(open, Variable, @(true)),
    ( get_dict(rows, Variable, 1) -> Where = "this case" ; Where = "some of the rows that this case leaves" ),
    format(string(Line), "none gives ~s a rate in ~s, so it may have any", [Name, Where]).
entry(Detail, Variable, _, Weight, Line) :-
    get_dict(rules, Variable, Rules),
    member(Rule, Rules),
    _{fact: Fact, overrode: Overrode, rivals: Rivals} :< Rule,
    ( Overrode-Rivals == []-[] -> Weight = 3 ; Weight = 2 ),
    fact_with_place(Fact, Text),
    others(Detail, ", in place of ", Overrode, Losers),
    (   Rivals == []
    ->  Against = ""
    ;   maplist(reference, Rivals, References),
        listed(References, "and", Listed),
        string_concat(", a rival of ", Listed, Against)
    ),
    atomics_to_string([Text, Losers, Against], Line).
entry(Detail, Variable, Name, 2, Line) :-
    get_dict(factors, Variable, Factors),
    member(Factor, Factors),
    _{facts: Facts, applies: @(Applies), sure: @(Sure), overrode: Overrode} :< Factor,
    ( Applies == true -> Word = for ; Detail == full, Word = if ),
    ( Applies-Sure == true-false -> Unless = ", unless a more specific one applies" ; Unless = "" ),
    effect(Word, Factor, Effect),
    convlist(fact_place, Facts, Places),
    ( Places == [] -> Where = "" ; listed(Places, "and", Listed), format(string(Where), "  (~s)", [Listed]) ),
    others(Detail, ", in place of ", Overrode, Losers),
    format(string(Line), "~s: ~s~s~s~s", [Name, Effect, Where, Losers, Unless]).
entry(brief, Variable, Name, 3, Line) :-
    get_dict(factors, Variable, Factors),
    sort(upper, @>=, Factors, Largest),
    findall(Effect,
            ( member(Factor, Largest), get_dict(applies, Factor, @(false)), effect(if, Factor, Effect) ),
            Repeated),
    list_to_set(Repeated, [First|Others]),
    few([First|Others], Listed),
    format(string(Line), "~s: ~s", [Name, Listed]).

effect(Word, Factor, Text) :-
    _{kind: Kind, condition: Condition, lower: Lower, upper: Upper} :< Factor,
    maplist(number_text, [Lower, Upper], [Low, High]),
    ( Lower =:= Upper -> Size = Low ; format(string(Size), "[~s, ~s]", [Low, High]) ),
    ( Kind == cause -> Words = "a further chance of" ; Words = "odds times" ),
    (   Condition == "true"
    ->  format(string(Text), "~s ~s", [Words, Size])
    ;   format(string(Text), "~s ~s ~w ~s", [Words, Size, Word, Condition])
    ).

others(_, _, [], "") :- !.
others(Detail, Words, Facts, Text) :-
    (   Detail == full
    ->  maplist(fact_with_place, Facts, Texts)
    ;   maplist(get_dict(text), Facts, Texts)
    ),
    reverse(Texts, LatestFirst),
    (   Detail == brief,
        LatestFirst = [Latest, _|More]
    ->  length([_|More], Count),
        format(string(Listed), "~s and ~D more", [Latest, Count])
    ;   listed(LatestFirst, "and", Listed)
    ),
    string_concat(Words, Listed, Text).

few(Texts, Listed) :-
    most_named(Most),
    (   length(First, Most),
        append(First, [_|Rest], Texts)
    ->  length([_|Rest], Count),
        format(string(Last), "and ~D more", [Count]),
        append(First, [Last], Shown)
    ;   Shown = Texts
    ),
    atomic_list_concat(Shown, '; ', Listed).

reference(Fact, Text) :-
    ( fact_place(Fact, Where) -> Text = Where ; get_dict(text, Fact, Text) ).

fact_with_place(Fact, Text) :-
    get_dict(text, Fact, Written),
    ( fact_place(Fact, Where) -> format(string(Text), "~s  (~s)", [Written, Where]) ; Text = Written ).

fact_place(Fact, Text) :-
    _{file: File, line: Line} :< Fact,
    File \== @(none),
    format(string(Text), "~s:~d", [File, Line]).
