:- module(pdr_influence,
          [ network_explanation/4,      % +Theory, +Question, +Evidence, -Explanation
            result_record/2             % +Result, -Record
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/printer').
:- use_module('../network/domain').
:- use_module('../network/wire').
:- autoload(used_rules, [used_rules/4]).

/** <module> The reasons for an answer under `bayes`

An explanation is a dict, whose keys docs/networks.md lists. Each certain conjunct
of the evidence is a piece, and all the uncertain evidence together is one more.
*/

%!  network_explanation(+Theory, +Question, +Evidence, -Explanation:dict) is det.

network_explanation(Theory, Question, Evidence, Explanation) :-
    certain_and_uncertain(Evidence, Repeated, Uncertain),
    list_to_set(Repeated, Certain),
    maplist(formula_text, Certain, CertainTexts),
    (   Uncertain == []
    ->  Texts = CertainTexts
    ;   belief_text(and(Uncertain), Last),
        append(CertainTexts, [Last], Texts)
    ),
    Distinct = and([prob(and(Certain), true, 1, 1)|Uncertain]),
    framed(Theory, [Question], Distinct, Framed),
    wire_evidence(Framed, Distinct, Given),
    question_conditionals(Question, Conditionals),
    maplist(explained(Theory, Framed, Given, Texts), Conditionals, Posteriors, Lists),
    append(Lists, Influences),
    Found = why{posteriors: Posteriors, influences: Influences},
    (   has_families(Theory)
    ->  foldl(variables(Theory, Framed, Given), Conditionals, Variables, []),
        put_dict(variables, Found, Variables, Explanation)
    ;   Explanation = Found
    ).

variables(Theory, Framed, Given, Conditional, Records0, Records) :-
    wire_formula(Framed, Conditional, [Query, Condition]),
    network_call(Theory, used, [Query, Condition, Given], Used),
    maplist(used_rules(Theory, Conditional), Used, Found),
    append(Found, Records, Records0).

explained(Theory, Framed, Given, Texts, Conditional, Posterior, Influences) :-
    wire_formula(Framed, Conditional, [Query, Condition]),
    network_call(Theory, reasons, [Query, Condition, Given], -(Found, Before, Blamed, Effects)),
    conditional_text(Conditional, Text),
    maplist(answer_record, [Found, Before], [Answer, Prior]),
    findall(Piece, ( member(Index, Blamed), nth0(Index, Texts, Piece) ), Contradiction),
    Posterior = posterior{query: Text, answer: Answer, prior: Prior, contradiction: Contradiction},
    (   Effects == []
    ->  Influences = []
    ;   maplist(influence(Text), Texts, Effects, Influences)
    ).

influence(Query, Piece, -(Found, Other, Shift), Influence) :-
    maplist(trail, Found, Trails),
    (   Trails = [Shortest|_]
    ->  get_dict(kind, Shortest, Kind)
    ;   Kind = d_separated
    ),
    answer_record(Other, Without),
    Influence = influence{query: Query, evidence: Piece, kind: Kind, trails: Trails, without: Without, shift: Shift}.

trail(-(Name, Variables, Text), trail{kind: Kind, variables: Variables, text: Text}) :-
    atom_string(Kind, Name).

answer_record(Wire, Record) :-
    wire_result(Wire, Result),
    result_record(Result, Record).

%!  result_record(+Result, -Record:dict) is det.

result_record(interval(Lower, Upper), answer{lower: Lower, upper: Upper, empty: @(none)}).
result_record(enclosure(Lower, Upper, Least, Greatest),
              answer{lower: Lower, upper: Upper, attained: [Least, Greatest], empty: @(none)}).
result_record(empty(Reason), answer{lower: @(none), upper: @(none), empty: Reason}).
