:- module(pdr_propagation,
          [ new_board/4,                % +Store, +AtomCount, +FactCount, -Board
            awake_alone/4,              % +Board, +Items, -Awake, -Watches
            awake_with/5,               % +Board, +Evidence, +Probe, -Awake, -Forced
            awake_further/4,            % +Board, +Evidence, -Awake, -Touched
            current_items/3             % +Board, +Items0, -Items
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../base/store').
:- set_prolog_flag(optimise, true).

/** <module> Which constraints can matter

Most constraints hold trivially when the atoms that nobody asked about are
false: a default about fish is vacuous if nothing is a fish. Such a constraint
is asleep. Setting those atoms false extends any model of the other constraints
to a model of this one, so it is never in a conflict and never moves a bound.

Each sleeping constraint watches the few atoms that keep it so. When one of
them turns out true, or is needed by a constraint that is awake, the constraint
looks for other atoms to watch, and wakes if there are none. Certain evidence is
propagated through the certain strict constraints on the way. The work is in
proportion to what wakes, not to the theory.

Constraints that are awake without any evidence form the background. Their atoms
keep nothing asleep, and they are looked at only when one of those is touched.

An item is `item(Id, Kind, Constraint)`, where Kind is `strict`, `default`,
`evidence` or `probe` (the query). A board holds the state of one run, which
backtracking undoes:

  - Values: for each atom `true`, `false`, `live` (needed), or unbound (false at rest)
  - Watchers: for each atom, the items that began to watch it in this run
  - Items: for each item looked at, `seen(Item, Awake)` with the item simplified
  - Forced: the atoms that have been given a value
*/

%!  new_board(+Store, +AtomCount, +FactCount, -Board) is det.

new_board(Store, AtomCount, FactCount, board(Store, Values, Watchers, Items, [])) :-
    compound_name_arity(Values, values, AtomCount),
    compound_name_arity(Watchers, watchers, AtomCount),
    Slots is FactCount + 2,
    compound_name_arity(Items, items, Slots).

%!  awake_alone(+Board, +Items, -Awake, -Watches) is det.
%
%   Awake is the background of Items. Watches pairs each atom outside the
%   background with the Ids that watch it. The store must hold no index yet.

awake_alone(Board, Items, Awake, Watches) :-
    maplist(placed(Board), Items, Ids),
    spread(Ids, Board, keep, Woken, _),
    awake_items(Woken, Board, Awake),
    Board = board(_, Values, Watchers, _, _),
    findall(Atom-Watching,
            (   arg(Atom, Watchers, All),
                nonvar(All),
                arg(Atom, Values, Value),
                var(Value),
                sort(All, Watching)
            ),
            Watches).

%!  awake_with(+Board, +Evidence, +Probe, -Awake, -Forced) is det.
%
%   Awake holds the simplified items that the evidence and the probe reach,
%   nearest first. Forced is `forced(Values, Ids)`: the value of each atom, and
%   the facts that gave values.

awake_with(Board, Evidence, Probe, Awake, forced(Values, Used)) :-
    Board = board(_, Values, _, Items, _),
    compound_name_arity(Items, _, Last),
    Before is Last - 1,
    maplist(placed(Board), [item(Before, evidence, Evidence), item(Last, probe, Probe)], Ids),
    spread(Ids, Board, propagate, Woken, Used0),
    sort(Used0, Used1),
    delete(Used1, Before, Used),
    awake_items(Woken, Board, Awake).

%!  awake_further(+Board, +Evidence, -Awake, -Touched) is det.
%
%   Goes on from a run of awake_with/5 on one certain atom. Awake holds the items
%   that Evidence wakes besides. Touched holds their atoms and those newly forced.

awake_further(Board, Evidence, Awake, Touched) :-
    setarg(5, Board, []),
    awake_with(Board, Evidence, true, Awake, _),
    arg(5, Board, Forced),
    maplist(arg(3), Awake, Constraints),
    formula_atoms(and-Constraints, Atoms),
    append(Forced, Atoms, Touched).

%!  current_items(+Board, +Items0, -Items) is det.
%
%   Items are the items that were awake as Items0, simplified as far as is now known.

current_items(Board, Items0, Items) :-
    maplist(arg(1), Items0, Ids),
    awake_items(Ids, Board, Items).

placed(board(_, _, _, Items, _), Item, Id) :-
    Item = item(Id, _, _),
    setarg(Id, Items, seen(Item, _)).

awake_items([], _, []).
awake_items([Id|Ids], Board, Awake) :-
    current(Board, Id, Item, _),
    (   Item = item(_, _, true)
    ->  Awake = Rest
    ;   Awake = [Item|Rest]
    ),
    awake_items(Ids, Board, Rest).

spread([], _, _, [], []) :- !.
spread(Ids, Board, Mode, Woken, Used) :-
    checkpoint,
    (   Mode == propagate
    ->  propagate(Ids, Board, Reached, Used, MoreUsed)
    ;   Reached = Ids,
        Used = MoreUsed
    ),
    settle(Reached, Board, Woken, MoreWoken, Stirred),
    sort(Stirred, Next),
    spread(Next, Board, Mode, MoreWoken, MoreUsed).

current(board(Store, Values, _, Items, _), Id, item(Id, Kind, Constraint), Awake) :-
    arg(Id, Items, Slot),
    (   var(Slot)
    ->  stored(Store, Id, item(_, Kind, Old)),
        simplified(Old, Values, Constraint),
        Slot = seen(item(Id, Kind, Constraint), Awake)
    ;   Slot = seen(item(_, Kind, Old), Awake),
        simplified(Old, Values, Constraint)
    ).

                 /*******************************
                 *       UNIT PROPAGATION       *
                 *******************************/

propagate([], _, [], Used, Used) :- !.
propagate(Ids, Board, Reached, Used0, Used) :-
    propagate_round(Ids, Board, Reached, More, Used0, Used1, Stirred),
    sort(Stirred, Next),
    propagate(Next, Board, More, Used1, Used).

propagate_round([], _, Reached, Reached, Used, Used, []).
propagate_round([Id|Ids], Board, Reached0, Reached, Used0, Used, Stirred) :-
    current(Board, Id, item(_, Kind, Constraint), _),
    (   Constraint == true
    ->  Reached0 = Reached1, Used0 = Used1, Stirred = Stirred1
    ;   Reached0 = [Id|Reached1],
        (   binding(Kind, Constraint)
        ->  conjuncts(Constraint, Conjuncts),
            (   member(certain(Literal), Conjuncts),
                integer(Literal)
            ->  Used0 = [Id|Used1],
                Stirred = [Id|Stirred0],
                foldl(force(Board), Conjuncts, Stirred0, Stirred1)
            ;   Used0 = Used1, Stirred = Stirred1,
                formula_atoms(Constraint, Atoms),
                watch(Atoms, Board, Id)
            )
        ;   Used0 = Used1, Stirred = Stirred1
        )
    ),
    propagate_round(Ids, Board, Reached1, Reached, Used1, Used, Stirred1).

binding(evidence, _).
binding(strict, certain(_)).

force(Board, Conjunct, Stirred0, Stirred) :-
    Board = board(_, Values, _, _, Forced),
    (   Conjunct = certain(Literal),
        integer(Literal),
        simplified(Literal, Values, Literal)
    ->  Atom is abs(Literal),
        (   Literal > 0
        ->  setarg(Atom, Values, true)
        ;   setarg(Atom, Values, false)
        ),
        setarg(5, Board, [Atom|Forced]),
        stirred(Literal, Board, Stirred0, Stirred)
    ;   Stirred0 = Stirred
    ).

                 /*******************************
                 *        SLEEP OR WAKE         *
                 *******************************/

settle([], _, Woken, Woken, []).
settle([Id|Ids], Board, Woken0, Woken, Stirred) :-
    current(Board, Id, item(_, Kind, Constraint), Awake),
    (   ( Awake == true ; Constraint == true )
    ->  Woken0 = Woken1, Stirred = Stirred1
    ;   ( Kind == strict ; Kind == default ),
        asleep(Constraint, Board, Atoms, [])
    ->  watch(Atoms, Board, Id),
        Woken0 = Woken1, Stirred = Stirred1
    ;   Awake = true,
        Woken0 = [Id|Woken1],
        formula_atoms(Constraint, Atoms),
        foldl(need(Board), Atoms, Stirred, Stirred1),
        (   binding(Kind, Constraint)
        ->  watch(Atoms, Board, Id)
        ;   true
        )
    ),
    settle(Ids, Board, Woken1, Woken, Stirred1).

need(Board, Atom, Stirred0, Stirred) :-
    Board = board(_, Values, _, _, _),
    arg(Atom, Values, Value),
    (   var(Value)
    ->  Value = live,
        stirred(Atom, Board, Stirred0, Stirred)
    ;   Stirred0 = Stirred
    ).

watch([], _, _).
watch([Atom|Atoms], Board, Id) :-
    Board = board(_, _, Watchers, _, _),
    arg(Atom, Watchers, Ids),
    (   var(Ids)
    ->  Ids = [Id]
    ;   setarg(Atom, Watchers, [Id|Ids])
    ),
    watch(Atoms, Board, Id).

stirred(Literal, board(Store, _, Watchers, _, _), Stirred0, Stirred) :-
    (   stored(Store, watchers(Literal), Indexed)
    ->  append(Indexed, Stirred1, Stirred0)
    ;   Stirred0 = Stirred1
    ),
    Atom is abs(Literal),
    arg(Atom, Watchers, Ids),
    (   var(Ids)
    ->  Stirred1 = Stirred
    ;   append(Ids, Stirred, Stirred1),
        setarg(Atom, Watchers, [])
    ).

%   asleep(+Constraint, +Board)// gives resting atoms that make Constraint hold.

asleep(certain(F), Board) -->
    rests(F, true, Board).
asleep(within(Psi, Phi, L, U), Board) -->
    (   rests(Phi, false, Board)
    ->  []
    ;   { L =:= 0 },
        rests(Psi, false, Board)
    ->  []
    ;   { U =:= 1 },
        rests(Psi, true, Board)
    ).

rests(Literal, Value, board(Store, Values, _, _, _)) -->
    { integer(Literal) },
    !,
    { ( Literal > 0 -> Value == false ; Value == true ),
      Atom is abs(Literal),
      arg(Atom, Values, Current),
      var(Current),
      \+ stored(Store, background(Atom), _)
    },
    [Atom].
rests(Connective-Parts, Value, Board) -->
    (   { decided_by(Connective, Value) }
    ->  { member(Part, Parts) },
        rests(Part, Value, Board),
        !
    ;   { each_part(Connective, Value, PartValue) }
    ->  all_rest(Parts, PartValue, Board)
    ).

all_rest([], _, _) --> [].
all_rest([Part|Parts], Value, Board) -->
    rests(Part, Value, Board),
    all_rest(Parts, Value, Board).

decided_by(and, false).
decided_by(or, true).

each_part(and, true, true).
each_part(or, false, false).
each_part(iff, true, false).
each_part(amo, true, false).
each_part(many, false, false).
