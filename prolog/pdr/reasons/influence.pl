:- module(pdr_influence,
          [ network_explanation/4       % +Theory, +Question, +Evidence, -Explanation
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/printer').
:- use_module('../network/wire').

/** <module> The reasons for an answer under `bayes`

An explanation is a dict, whose keys docs/networks.md lists. Each certain conjunct
of the evidence is a piece, and all the uncertain evidence together is one more.
*/

%!  network_explanation(+Theory, +Question, +Evidence, -Explanation:dict) is det.

network_explanation(Theory, Question, Evidence, why{posteriors: Posteriors, influences: Influences}) :-
    certain_and_uncertain(Evidence, Repeated, Uncertain),
    list_to_set(Repeated, Certain),
    maplist(formula_text, Certain, CertainTexts),
    (   Uncertain == []
    ->  Texts = CertainTexts
    ;   belief_text(and(Uncertain), Last),
        append(CertainTexts, [Last], Texts)
    ),
    wire_evidence(Theory, and([prob(and(Certain), true, 1, 1)|Uncertain]), Given),
    conditionals(Question, Conditionals),
    maplist(explained(Theory, Given, Texts), Conditionals, Posteriors, Lists),
    append(Lists, Influences).

conditionals(conditional(Psi, Phi), [conditional(Psi, Phi)]).
conditionals(claim(Belief), Conditionals) :-
    claim_constraints(Belief, Constraints),
    findall(conditional(Psi, Phi), member(prob(Psi, Phi, _, _), Constraints), Repeated),
    list_to_set(Repeated, Conditionals).

explained(Theory, Given, Texts, Conditional, Posterior, Influences) :-
    wire_formula(Theory, Conditional, [Query, Condition]),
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

result_record(interval(Lower, Upper), answer{lower: Lower, upper: Upper, empty: @(none)}).
result_record(enclosure(Lower, Upper, Least, Greatest),
              answer{lower: Lower, upper: Upper, attained: [Least, Greatest], empty: @(none)}).
result_record(empty(Reason), answer{lower: @(none), upper: @(none), empty: Reason}).
