:- module(pdr_rule_wire,
          [ wire_rules/3,               % +Theory, +Variable, -Wire
            wire_rule_row/3             % +Theory, +Wanted, -Wire
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../base/bridge').
:- use_module(conditions).
:- use_module(domain).
:- use_module(factors).
:- use_module(families).
:- use_module(rule_rows).
:- autoload(pieces, [piece_owners/3]).

/** <module> A variable's rules, as `pdr_lp/bayes/rules.py` takes them

Python never sees a default. It has the conditions that settle a row, and asks for the row of each
set of them that a question leaves. Factors cross with the conditions where they are in force.
*/

%!  wire_rules(+Theory, +Variable, -Wire) is semidet.
%
%   Wire is `[Variable, Conditions, Ranges, Factors, File, Line]`. Fails for a variable with a table of cpt rows.

wire_rules(Theory, Variable, [Variable, Wires, Ranges, Factors, File, Line]) :-
    family(Theory, Variable, family(Parents, Rules)),
    Rules \== cpt,
    row_conditions(Theory, Variable, Conditions),
    factors(Theory, Variable, Found),
    wire_factors(Found, Theory, Variable, Factors, InForce),
    append(Conditions, InForce, All),
    condition_variables(and(All), Used),
    ord_subtract(Parents, Used, Idle),
    maplist(wire_condition(Theory), Conditions, Settling),
    maplist(mention(Theory), Idle, Mentions),
    append(Settling, Mentions, Wires),
    domain_variable(Theory, Variable, variable(_, States, _, Place)),
    ranges(States, Theory, Variable, Ranges),
    wire_place(Place, File, Line).

%   A parent stays one even if its conditions do not depend on it.

mention(Theory, Parent, [or, [First, Negation]]) :-
    domain_variable(Theory, Parent, variable(_, _, First, _)),
    Negation is -First.

ranges(States, Theory, Variable, Ranges) :-
    (   States = pieces(Cuts),
        own_cuts(Theory, Variable, Own),
        Own \== Cuts
    ->  piece_owners(Own, Cuts, Ranges)
    ;   Ranges = []
    ).

wire_factors(none, _, _, [], []).
wire_factors(factors(Kind, Head, Each), Theory, Variable, [Kind, Wire, Wires|More], InForce) :-
    wire_head(Theory, Variable, Head, Wire),
    maplist(wire_factor(Theory), Each, Wires, InForce),
    usual_factors(Theory, Variable, Usual),
    (   Usual == Each
    ->  More = []
    ;   maplist(wire_factor(Theory), Usual, Simpler, _),
        More = [Simpler]
    ).

%   No row of a variable with an unfitted factor is ever supplied, so its size here is never used.

wire_factor(Theory, factor(_, Size, InForce, _), [Wire, Low, High], InForce) :-
    wire_condition(Theory, InForce, Wire),
    ( Size == fit-fit -> Low-High = 1-1 ; Low-High = Size ).

%!  wire_rule_row(+Theory, +Wanted, -Wire) is det.
%
%   Wanted is `[Variable, Holding]`, and Wire adds the row's alternatives and its strict constraints.
%   A constraint is `[Formula, Lower, Upper]`.

wire_rule_row(Theory, [Variable, Holding], [Variable, Holding, Wires, Firm]) :-
    row_rules(Theory, Variable, Holding, Row),
    row_alternatives(Theory, Variable, Row, Alternatives),
    Row = row(_, _, Strict, _),
    maplist(maplist(wire_constraint(Theory, Variable)), [Strict|Alternatives], [Firm|Wires]).

wire_constraint(Theory, Variable, rule(_, _, Head, _, Lower-Upper), [Wire, Lower, Upper]) :-
    wire_head(Theory, Variable, Head, Wire).

wire_head(Theory, Variable, Yes-No, Wire) :-
    domain_variable(Theory, Variable, variable(_, _, First, _)),
    states_formula(First, Yes, No, Formula),
    without_pairs(Formula, Wire).

wire_condition(Theory, Condition, Wire) :-
    (   Condition = in(Variable, Yes, No)
    ->  wire_head(Theory, Variable, Yes-No, Wire)
    ;   atom(Condition)
    ->  Wire = Condition
    ;   ( Condition = iff(F, G) -> Connective-Parts = iff-[F, G] ; Condition =.. [Connective, Parts] ),
        maplist(wire_condition(Theory), Parts, Wires),
        Wire = [Connective, Wires]
    ).
