:- module(pdr_pruning,
          [ pruned/3,                   % +Members, +Protected, -Kept
            removal_order/2             % +Members, -Removals
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- set_prolog_flag(optimise, true).

/** <module> Constraints that the toss of a coin satisfies

Suppose that every constraint on some atom would hold if the atom were a coin, whose
bias may depend on the other atoms: the atom is the constraint's consequent, or one of
its values makes the constraint vacuous. Suppose also that any two of the intervals for
the bias meet, unless their conditions exclude each other. Then any model of the other
constraints extends to a model of these, and they can go. That may free further atoms,
so chains, trees and the barren nodes of a network are pruned from their ends.
*/

most_compared(24).

%!  pruned(+Members, +Protected:ordset, -Kept) is det.
%
%   Members are `Atoms-Item` pairs. The Protected atoms are never coins.

pruned(Members, Protected, Kept) :-
    marked(any, Members, Protected, Marks),
    foldl(kept, Members, Marks, Kept, []).

kept(Member, mark(Gone, _), Kept0, Kept) :-
    (   var(Gone)
    ->  Kept0 = [Member|Kept]
    ;   Kept0 = Kept
    ).

%!  removal_order(+Members, -Removals) is det.
%
%   Removals has `removal(Id, Atom, Time)` for each item that goes when Atom is made a coin. Only consequents
%   are, so that chains go from their far end. Those before any Time can go without the rest.

removal_order(Members, Removals) :-
    marked(consequents, Members, [], Marks),
    foldl(removal, Members, Marks, Removals, []).

removal(_-item(Id, _, _), mark(Gone, _), Removals0, Removals) :-
    (   var(Gone)
    ->  Removals0 = Removals
    ;   Gone = Atom-Time,
        Removals0 = [removal(Id, Atom, Time)|Removals]
    ).

%   A mark is mark(Gone, Nodes), shared by all the demands of one member. A node is Atom-Demands,
%   and a demand is demand(Bias, Mark, Node), where Bias is bias(L, U, Vacating) or `none`.

marked(Coins, Members, Protected, Marks) :-
    foldl(demands(Coins), Members, Marks, Pairs0, []),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups),
    foldl(node, Groups, Nodes, Protected, _),
    variables(Members, Variables),
    prune(Nodes, Variables, 0).

%   Variables gives each of some atoms the strict fact which makes it exclude the others that have that fact.

variables(Members, Variables) :-
    findall(Value-Id,
            (   member(_-item(Id, strict, certain(Formula)), Members),
                ( Formula = and-Parts -> member(amo-Values, Parts) ; Formula = amo-Values ),
                member(Value, Values),
                integer(Value)
            ),
            Pairs0),
    sort(1, @<, Pairs0, Pairs),
    ord_list_to_assoc(Pairs, Variables).

demands(Coins, Atoms-item(_, Kind, Constraint), Mark, Pairs0, Pairs) :-
    Mark = mark(_, Nodes),
    (   Kind == evidence
    ->  Biases = []
    ;   biases(Coins, Constraint, Biases)
    ),
    atom_demands(Atoms, Biases, Mark, Nodes, Pairs0, Pairs).

atom_demands([], _, _, [], Pairs, Pairs).
atom_demands([Atom|Atoms], Biases0, Mark, [Node|Nodes], [Atom-demand(Bias, Mark, Node)|Pairs0], Pairs) :-
    (   Biases0 = [Atom-Bias|Biases]
    ->  true
    ;   Bias = none,
        Biases = Biases0
    ),
    atom_demands(Atoms, Biases, Mark, Nodes, Pairs0, Pairs).

biases(Coins, Constraint, Biases) :-
    vacating(Constraint, Vacating),
    (   Coins == any
    ->  Usable = Vacating
    ;   Constraint = certain(_)
    ->  include(<(0), Vacating, Usable)
    ;   Usable = []
    ),
    maplist(bias(1, 1, Vacating), Usable, Certain),
    (   Constraint = within(Psi, Phi, L, U),
        integer(Psi),
        bias(L, U, Vacating, Psi, Atom-Bias),
        formula_atoms(Phi, Conditions),
        \+ ord_memberchk(Atom, Conditions)
    ->  All = [Atom-Bias|Certain]
    ;   All = Certain
    ),
    sort(1, @<, All, Biases).

bias(L, U, Vacating, Literal, Atom-bias(Low, High, Vacating)) :-
    atom_interval(within(Literal, true, L, U), Atom, Low, High).

node(Atom-Demands, Node, Protected0, Protected) :-
    from(Protected0, Atom, Protected),
    (   Protected = [Atom|_]
    ->  Node = Atom-[]
    ;   Node = Atom-Demands
    ),
    maplist(demand_node(Node), Demands).

from([First|Rest], Atom, From) :-
    First < Atom,
    !,
    from(Rest, Atom, From).
from(From, _, From).

demand_node(Node, demand(_, _, Node)).

prune([], _, _) :- !.
prune(Nodes, Variables, Time0) :-
    foldl(prune_atom(Variables), Nodes, Time0-Freed0, Time-[]),
    sort(1, @<, Freed0, Freed),
    prune(Freed, Variables, Time).

prune_atom(Variables, Atom-Demands, Time0-Freed0, Time-Freed) :-
    (   live_biases(Demands, Biases),
        ( compatible(Atom, Biases) ; compatible_for_each_value(Variables, Atom, Biases) )
    ->  Time is Time0 + 1,
        foldl(remove(Atom-Time), Demands, Freed0, Freed)
    ;   Time-Freed0 = Time0-Freed
    ).

live_biases([], []).
live_biases([demand(Bias, mark(Gone, _), _)|Demands], Biases0) :-
    (   var(Gone)
    ->  Bias \== none,
        Biases0 = [Bias|Biases]
    ;   Biases0 = Biases
    ),
    live_biases(Demands, Biases).

compatible(_, Biases) :-
    foldl(narrowed, Biases, 0-1, _),
    !.
compatible(Atom, Biases) :-
    most_compared(Most),
    length(Biases, Count),
    Count =< Most,
    \+ ( append(_, [One|Later], Biases), member(Other, Later), clash(Atom, One, Other) ).

compatible_for_each_value(Variables, Atom, Biases) :-
    map_list_to_pairs(condition_value(Variables, _Variable), Biases, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups),
    forall(member(_-Group, Groups), compatible(Atom, Group)).

condition_value(Variables, Variable, bias(_, _, Vacating), Value) :-
    member(Literal, Vacating),
    Value is -Literal,
    get_assoc(Value, Variables, Variable),
    !.

narrowed(bias(L, U, _), Low0-High0, Low-High) :-
    Low is max(Low0, L),
    High is min(High0, U),
    Low =< High.

%   Where another atom makes one constraint vacuous by being true and the other by being false, they never both apply.

clash(Atom, bias(L1, U1, Vacating1), bias(L2, U2, Vacating2)) :-
    max(L1, L2) > min(U1, U2),
    \+ ( member(Literal, Vacating1), abs(Literal) =\= Atom, Opposite is -Literal, memberchk(Opposite, Vacating2) ).

remove(Removal, demand(_, mark(Gone, Nodes), _), Freed0, Freed) :-
    (   var(Gone)
    ->  Gone = Removal,
        append(Nodes, Freed, Freed0)
    ;   Freed0 = Freed
    ).
