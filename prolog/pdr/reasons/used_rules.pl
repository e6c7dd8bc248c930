:- module(pdr_used_rules,
          [ used_rules/4                % +Theory, +Conditional, +Used, -Record
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../language/printer').
:- use_module('../network/background').
:- use_module('../network/conditions').
:- use_module('../network/domain').
:- use_module('../network/factors').
:- use_module('../network/families').
:- use_module('../network/replacement').
:- use_module('../network/rule_rows').
:- use_module('../theory/theory').
:- use_module(citation).

/** <module> The rules behind the rows that one case uses */

%!  used_rules(+Theory, +Conditional, +Used, -Record:dict) is det.
%
%   Used is `[Variable, Holdings, Known, Intervened]`: the rows that the evidence leaves, a `[Parent, State]` for
%   each parent that it settles, and whether it has a `do`. docs/rules.md lists the keys of Record.

used_rules(Theory, Conditional, [Variable, Holdings, Known, Intervened], Record) :-
    conditional_text(Conditional, Query),
    Conditional = conditional(Psi, _),
    mentioned_variables(Theory, Psi, Mentioned),
    truth(memberchk(Variable, Mentioned), Asked),
    variable_text(Theory, Variable, Name),
    maplist(row_rules(Theory, Variable), Holdings, Rows),
    length(Rows, Count),
    findall(Id-Use, ( member(Row, Rows), use(Theory, Variable, Row, Id, Use) ), Uses),
    keysort(Uses, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    maplist(rule_record(Theory, Count), Grouped, Rules),
    truth(memberchk(row([], _, [], _), Rows), Open),
    (   factors(Theory, Variable, factors(Kind, _, Each))
    ->  ( Intervened == @(true) -> Background = [] ; allowed(Theory, Variable, Background) ),
        convlist(state_condition(Theory), Known, States),
        convlist(factor_record(Theory, Kind, Background, States), Each, Moving)
    ;   Moving = []
    ),
    Record = variable{query: Query, name: Name, asked: Asked, rows: Count, open: Open, rules: Rules, factors: Moving}.

%   A use is the defaults that the fact Id overrode in Row, and those that stand against it there.

use(_, _, row(_, _, Strict, _), Id, []-[]) :-
    member(rule(Id, _, _, _, _), Strict).
use(Theory, Variable, Row, Id, Overrode-Rivals) :-
    Row = row(Remaining, Replaced, _, _),
    row_alternatives(Theory, Variable, Row, Alternatives),
    maplist(ids, [Remaining|Alternatives], [All|Subsets]),
    ord_union(Subsets, Kept),
    ord_intersection(Subsets, Sure),
    ord_subtract(All, Kept, Beaten),
    ord_subtract(Kept, Sure, Contested),
    member(Id, Kept),
    findall(Loser, ( member(Loser-Id, Replaced) ; member(Loser, Beaten) ), Overrode),
    ( ord_selectchk(Id, Contested, Rivals) -> true ; Rivals = [] ).

ids(Rules, Ids) :-
    maplist(arg(1), Rules, Unsorted),
    sort(Unsorted, Ids).

rule_record(Theory, Count, Id-Uses, rule{fact: Fact, sure: Sure, overrode: Overrode, rivals: Rivals}) :-
    fact_record(Theory, Id, Fact),
    truth(length(Uses, Count), Sure),
    pairs_keys_values(Uses, Losers, Others),
    maplist(records(Theory), [Losers, Others], [Overrode, Rivals]).

records(Theory, Lists, Records) :-
    append(Lists, Repeated),
    sort(Repeated, Ids),
    maplist(fact_record(Theory), Ids, Records).

state_condition(Theory, [Parent, State], in(Parent, Yes, No)) :-
    domain_variable(Theory, Parent, variable(_, States, _, _)),
    state_count(States, Count),
    Yes is 1 << State,
    No is (1 << Count) - 1 - Yes,
    No > 0.

%   Fails for a factor that the evidence rules out.

factor_record(Theory, Kind, Background, States, factor(Ids, Lower-Upper, InForce, Replaced), Record) :-
    Ids = [First|_],
    rule_constraint(Theory, rule(First, _, _, _, _), prob(_, Phi, _, _)),
    condition(Phi, proposition_condition(Theory), Own),
    condition_variables(and([Own, InForce]), Variables),
    append(States, Background, Everything),
    linked(Variables, Everything, Known, _),
    \+ implies(Known, InForce, false),
    truth(implies(Known, true, InForce), Sure),
    truth(implies(Known, true, Own), Applies),
    maplist(records(Theory), [[Ids], [Replaced]], [Facts, Overrode]),
    formula_text(Phi, Condition),
    Record = factor{facts: Facts, kind: Kind, condition: Condition, lower: Lower, upper: Upper, applies: Applies,
                    sure: Sure, overrode: Overrode}.

:- meta_predicate truth(0, -).

truth(Goal, @(Truth)) :-
    ( Goal -> Truth = true ; Truth = false ).
