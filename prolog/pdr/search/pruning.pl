:- module(pdr_pruning,
          [ pruned/3            % +Members, +Protected, -Kept
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- set_prolog_flag(optimise, true).

/** <module> Constraints that an independent coin satisfies

Suppose that every constraint on some atom would hold if the atom were an
independent coin, and that one bias suits them all: the atom is their
consequent and their intervals meet, or one of its values makes them vacuous.
Then any model of the other constraints extends to a model of these, and they
can go. That may free further atoms, so chains and trees are pruned from their ends.
*/

%!  pruned(+Members, +Protected:ordset, -Kept) is det.
%
%   Members are `Atoms-Item` pairs. The Protected atoms are never coins.

pruned(Members, Protected, Kept) :-
    foldl(demands, Members, Marks, Pairs0, []),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups),
    foldl(node, Groups, Nodes, Protected, _),
    prune(Nodes),
    foldl(kept, Members, Marks, Kept, []).

%   A mark is mark(Gone, Nodes), shared by all the demands of one member. A node
%   is Atom-Demands, and a demand is demand(Range, Mark, Node) with Range L-U or `none`.

demands(Atoms-item(_, Kind, Constraint), Mark, Pairs0, Pairs) :-
    Mark = mark(_, Nodes),
    (   Kind == evidence
    ->  Ranges = []
    ;   ranges(Constraint, Ranges)
    ),
    atom_demands(Atoms, Ranges, Mark, Nodes, Pairs0, Pairs).

atom_demands([], _, _, [], Pairs, Pairs).
atom_demands([Atom|Atoms], Ranges0, Mark, [Node|Nodes], [Atom-demand(Range, Mark, Node)|Pairs0], Pairs) :-
    (   Ranges0 = [Atom-Range|Ranges]
    ->  true
    ;   Range = none,
        Ranges = Ranges0
    ),
    atom_demands(Atoms, Ranges, Mark, Nodes, Pairs0, Pairs).

ranges(Constraint, Ranges) :-
    vacating(Constraint, Literals),
    maplist(range(1, 1), Literals, Vacating),
    (   Constraint = within(Psi, Phi, L, U),
        integer(Psi),
        range(L, U, Psi, Atom-Range),
        formula_atoms(Phi, Conditions),
        \+ ord_memberchk(Atom, Conditions)
    ->  All = [Atom-Range|Vacating]
    ;   All = Vacating
    ),
    sort(1, @<, All, Ranges).

range(L, U, Literal, Atom-(Low-High)) :-
    Atom is abs(Literal),
    (   Literal > 0
    ->  Low = L, High = U
    ;   Low is 1 - U, High is 1 - L
    ).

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

prune([]) :- !.
prune(Nodes) :-
    foldl(prune_atom, Nodes, Freed0, []),
    sort(1, @<, Freed0, Freed),
    prune(Freed).

prune_atom(_-Demands, Freed0, Freed) :-
    (   compatible(Demands, 0, 1)
    ->  foldl(remove, Demands, Freed0, Freed)
    ;   Freed0 = Freed
    ).

compatible([], _, _).
compatible([demand(Range, mark(Gone, _), _)|Demands], Low0, High0) :-
    (   Gone == true
    ->  compatible(Demands, Low0, High0)
    ;   Range = L-U,
        Low is max(Low0, L),
        High is min(High0, U),
        Low =< High,
        compatible(Demands, Low, High)
    ).

remove(demand(_, mark(Gone, Nodes), _), Freed0, Freed) :-
    (   Gone == true
    ->  Freed0 = Freed
    ;   Gone = true,
        append(Nodes, Freed, Freed0)
    ).

kept(Member, mark(Gone, _), Kept0, Kept) :-
    (   Gone == true
    ->  Kept0 = Kept
    ;   Kept0 = [Member|Kept]
    ).
