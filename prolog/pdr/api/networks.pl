:- module(pdr_networks,
          [ network/3,                  % +Theory, +Under, -Reply
            supply/3,                   % +Theory, +Wanted, -Nothing
            outline/2,                  % +Theory, -Variables
            standing/4                  % +Theory, +Variable, +Holdings, -Ids
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/printer').
:- use_module('../semantics/semantics').
:- use_module('../theory/theory').
:- autoload('../network/domain', [domain_variable/3, state_propositions/3]).
:- autoload('../network/factors', [factors/3]).
:- autoload('../network/families', [family/3]).
:- autoload('../network/rule_rows', [row_conditions/3, row_rules/4]).
:- autoload('../network/rule_wire', [wire_condition/3, wire_head/4]).
:- autoload('../network/wire', [network_structure/1, supply_rows/2, theory_network/2]).

/** <module> Python's requests to look at a theory as a network

Variables, atoms and formulas are numbered as in the Python network.
*/

%!  network(+Theory, +Under, -Reply) is det.
%
%   Reply is the Python network and the propositions of each variable, or `@(none)` for a default theory
%   that is not read under `bayes`.

network(Theory, Under, Reply) :-
    chosen_semantics(Theory, Under, Semantics),
    (   Semantics \== bayes,
        theory_kind(Theory, defaults)
    ->  Reply = @(none)
    ;   theory_network(Theory, Network),
        findall(Texts,
                (   domain_variable(Theory, _, variable(Name, States, _, _)),
                    state_propositions(States, Name, Propositions),
                    maplist(term_text, Propositions, Texts)
                ),
                Lists),
        Reply = [Network, Lists]
    ).

%!  supply(+Theory, +Wanted, -Nothing) is det.
%
%   Gives the network the rows that `RowsNeeded` lists.

supply(Theory, Wanted, @(none)) :-
    supply_rows(Theory, Wanted).

%!  outline(+Theory, -Variables) is det.
%
%   A dict for each variable that has rules. Its `conditions` are those of row_conditions/3. Each of its `facts` has
%   an `id`, a `head` and a `condition`. Each of its `factors` has the `ids` that count as one, and where it is in
%   `force`. It needs no numbers, so facts may be unfitted.

outline(Theory, Variables) :-
    network_structure(Theory),
    findall(py{variable: Variable, parents: Parents, conditions: Wires, facts: Facts, factors: Factors},
            (   family(Theory, Variable, family(Parents, Rules)),
                Rules \== cpt,
                row_conditions(Theory, Variable, Conditions),
                maplist(wire_condition(Theory), Conditions, Wires),
                maplist(own_fact(Theory, Variable), Rules, Facts),
                findall(Factor, factor(Theory, Variable, Factor), Factors)
            ),
            Variables).

own_fact(Theory, Variable, rule(Id, _, States, Applies, _), py{id: Id, head: Head, condition: Condition}) :-
    wire_head(Theory, Variable, States, Head),
    wire_condition(Theory, Applies, Condition).

factor(Theory, Variable, py{ids: Ids, force: Wire}) :-
    factors(Theory, Variable, factors(_, _, Each)),
    member(factor(Ids, _, InForce, _), Each),
    wire_condition(Theory, InForce, Wire).

%!  standing(+Theory, +Variable, +Holdings, -Ids) is det.
%
%   A holding has the positions of the `conditions` in outline/2 that hold in a row. Ids lists, for each,
%   the defaults that apply there and are not replaced.

standing(Theory, Variable, Holdings, Ids) :-
    network_structure(Theory),
    findall(Standing,
            (   member(Holding, Holdings),
                row_rules(Theory, Variable, Holding, row(Remaining, _, _, _)),
                maplist(arg(1), Remaining, Standing)
            ),
            Ids).
