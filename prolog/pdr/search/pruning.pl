:- module(pdr_pruning,
          [ without_leaves/3            % +Members, +Protected, -Kept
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
can go. That may free further atoms, so chains and trees wither from the leaves.
*/

%!  without_leaves(+Members, +Protected:ordset, -Kept) is det.
%
%   Members are `Atoms-Item` pairs. The Protected atoms are never coins.

without_leaves(Members, Protected, Kept) :-
    foldl(wishes, Members, Marks, Pairs0, []),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups),
    foldl(node, Groups, Nodes, Protected, _),
    wither(Nodes),
    foldl(survivor, Members, Marks, Kept, []).

%   A mark is mark(Gone, Nodes), shared by all the wishes of one member. A node
%   is Atom-Wishes, and a wish is wish(Range, Mark, Node) with Range L-U or `none`.

wishes(Atoms-item(_, Kind, Constraint), Mark, Pairs0, Pairs) :-
    Mark = mark(_, Nodes),
    (   Kind == evidence
    ->  Ranges = []
    ;   ranges(Constraint, Ranges)
    ),
    atom_wishes(Atoms, Ranges, Mark, Nodes, Pairs0, Pairs).

atom_wishes([], _, _, [], Pairs, Pairs).
atom_wishes([Atom|Atoms], Ranges0, Mark, [Node|Nodes], [Atom-wish(Range, Mark, Node)|Pairs0], Pairs) :-
    (   Ranges0 = [Atom-Range|Ranges]
    ->  true
    ;   Range = none,
        Ranges = Ranges0
    ),
    atom_wishes(Atoms, Ranges, Mark, Nodes, Pairs0, Pairs).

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

node(Atom-Wishes, Node, Protected0, Protected) :-
    from(Protected0, Atom, Protected),
    (   Protected = [Atom|_]
    ->  Node = Atom-[]
    ;   Node = Atom-Wishes
    ),
    maplist(wish_node(Node), Wishes).

from([First|Rest], Atom, From) :-
    First < Atom,
    !,
    from(Rest, Atom, From).
from(From, _, From).

wish_node(Node, wish(_, _, Node)).

wither([]) :- !.
wither(Nodes) :-
    foldl(toss, Nodes, Freed0, []),
    sort(1, @<, Freed0, Freed),
    wither(Freed).

toss(_-Wishes, Freed0, Freed) :-
    (   agreeable(Wishes, 0, 1)
    ->  foldl(remove, Wishes, Freed0, Freed)
    ;   Freed0 = Freed
    ).

agreeable([], _, _).
agreeable([wish(Range, mark(Gone, _), _)|Wishes], Low0, High0) :-
    (   Gone == true
    ->  agreeable(Wishes, Low0, High0)
    ;   Range = L-U,
        Low is max(Low0, L),
        High is min(High0, U),
        Low =< High,
        agreeable(Wishes, Low, High)
    ).

remove(wish(_, mark(Gone, Nodes), _), Freed0, Freed) :-
    (   Gone == true
    ->  Freed0 = Freed
    ;   Gone = true,
        append(Nodes, Freed, Freed0)
    ).

survivor(Member, mark(Gone, _), Kept0, Kept) :-
    (   Gone == true
    ->  Kept0 = Kept
    ;   Kept0 = [Member|Kept]
    ).
