:- module(pdr_sensitivity,
          [ sensitivity/5               % +Theory, +Conditional, +Evidence, +Options, -Effects
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../../base/bridge').
:- use_module('../../network/domain').
:- use_module('../../network/families').
:- use_module('../../network/wire').
:- use_module('../../theory/cache').
:- use_module('../../theory/theory').
:- use_module('../loading').
:- use_module(diagnosis).

/** <module> Which numbers matter to a posterior

Python finds the effects of cpt rows. What a rule does to a table takes the whole logic of
defaults to tell, so each rule that bears on the answer is changed, and the question asked again.
*/

%!  sensitivity(+Theory, +Conditional, +Evidence, +Options, -Effects) is det.

sensitivity(Theory, Question, Evidence, _, effects(Ids, Effects)) :-
    wire_question(Theory, Question, Evidence, Arguments),
    findall([Id, Effect], rule_effect(Theory, Question-Evidence, Arguments, Id, Effect), Others),
    cached(Theory, row_ids, RowIds, findall(Id, row_id(Theory, Id), RowIds)),
    append(Arguments, [RowIds, Others], All),
    network_call(Theory, sensitivity, All, Found),
    possible(Found, Question, Evidence),
    Found = [Ids, Effects].

wire_question(Theory, Question, Evidence, [Query, Condition, Given]) :-
    framed(Theory, [Question], Evidence, Framed),
    wire_evidence(Framed, Evidence, Given),
    wire_formula(Framed, Question, [Query, Condition]).

row_id(Theory, Id) :-
    theory_fact(Theory, Id, fact(cpt(prob(Psi, _, _, _)), _)),
    (   has_families(Theory)
    ->  mentioned_variables(Theory, Psi, [Variable]),
        family(Theory, Variable, family(_, cpt))
    ;   true
    ).

rule_effect(Theory, Asked, Arguments, Id, Effect) :-
    has_families(Theory),
    network_call(Theory, tight, Arguments, [Lower, Upper|_]),
    network_call(Theory, used, Arguments, Used),
    family(Theory, Variable, family(_, Rules)),
    is_list(Rules),
    select(Rule, Rules, Others),
    Rule = rule(Id, _, _, _, Low-High),
    \+ ( is_strict_rule(Rule), Low == High, memberchk(Low, [0, 1]) ),
    checkpoint,
    (   memberchk([Variable|_], Used),
        (   Low == High
        ->  derivative(Theory, Asked, Rule, Others, Found)
        ;   Upper > Lower,
            Middle is (Low + High) rdiv 2,
            changed_answer(Theory, [Id-Middle], tight, Asked, [From, To|_]),
            Found is max(0.0, Upper - Lower - (To - From))
        )
    ->  Effect = Found
    ;   Effect = 0.0
    ).

%   A central difference on the central network, or a one-sided one where the number cannot move both ways.

derivative(Theory, Asked, Rule, Others, Slope) :-
    Rule = rule(_, Kind, _, _, Value-_),
    ( Kind == factor(odds_ratio) -> Room = Value ; Room is min(Value, 1 - Value) ),
    ( Room > 0 -> Step is Room rdiv 10_000 ; Step = 1r10000000 ),
    Sampled = sample(Theory, Asked, Rule, Others),
    convlist(Sampled, [-Step, Step], Sides),
    ( Sides = [_] -> call(Sampled, 0, Here), Samples = [Here|Sides] ; Samples = Sides ),
    Samples = [From-Before, To-After],
    (   abs(After - Before) > 1.0e-14 * max(Before, After)
    ->  Slope is (After - Before) / (To - From)
    ;   Slope = 0.0
    ).

sample(Theory, Asked, Rule, Others, Step, Moved-Posterior) :-
    Rule = rule(Id, Kind, _, _, Value-_),
    Moved is Value + Step,
    Moved >= 0,
    ( Kind == factor(odds_ratio) -> true ; Moved =< 1 ),
    convlist(in_proportion(Rule, Moved), Others, Changes),
    changed_answer(Theory, [Id-Moved|Changes], central, Asked, [Lower, Upper|_]),
    Posterior is (Lower + Upper) / 2.

% Another value of the same distribution, which has to make room.
in_proportion(rule(_, Kind, _-No, Condition, Value-_), Moved, rule(Id, Kind, Yes-_, Condition, Other-Other), Id-New) :-
    Kind \= factor(_),
    Yes /\ No =:= Yes,
    (   Value < 1
    ->  New is Other * (1 - Moved) rdiv (1 - Value)
    ;   New is (1 - Moved) * popcount(Yes) rdiv popcount(No)
    ).

%   Changes are `Id-Number`. Fails if those numbers contradict the other facts.

changed_answer(Theory, Changes, Function, Question-Evidence, Answer) :-
    findall(Fact, ( theory_fact(Theory, Id, Old), changed(Changes, Id, Old, Fact) ), Facts),
    catch(setup_call_cleanup(source_theory(checked(Facts), Changed),
                             once(( wire_question(Changed, Question, Evidence, Arguments),
                                    network_call(Changed, Function, Arguments, Found)
                                  )),
                             free_theory(Changed)),
          error(Formal, Context),
          ( contradiction(Formal) -> fail ; throw(error(Formal, Context)) )),
    Answer = Found.

contradiction(pdr_input(_)).
contradiction(pdr_inconsistent(_, _)).

changed(Changes, Id, fact(Old, Place), fact(New, Place)) :-
    (   memberchk(Id-Number, Changes)
    ->  Old =.. [Kind, prob(Psi, Phi, _, _)|Rest],
        New =.. [Kind, prob(Psi, Phi, Number, Number)|Rest]
    ;   New = Old
    ).
