:- module(pdr_propagation,
          [ background_items/2,         % +Theory, -Items
            watching/3,                 % +Theory, +Literal, -Ids
            new_assignment/3,           % +Theory, +ExtraAtoms, -Assignment
            activated/5,                % +Assignment, +Evidence, +Probe, -Active, -Forced
            activated/6,                % +Assignment, +Evidence, +Probe, +Woken, -Active, -Forced
            activated_further/4,        % +Assignment, +Evidence, -Active, -Touched
            current_items/3             % +Assignment, +Items0, -Items
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../base/store').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- set_prolog_flag(optimise, true).

/** <module> Which constraints can matter: unit propagation with watched atoms

Most constraints hold trivially when the atoms that nobody asked about are
false: a default about fish is vacuous if nothing is a fish. Such a constraint
is inactive. Setting those atoms false extends any model of the other constraints
to a model of this one, so it is never in a conflict and never moves a bound.

Each inactive constraint watches the few atoms that keep it so. When one of them
turns out true, or is needed by an active constraint, the constraint looks for
other atoms to watch, and becomes active if there are none. Certain evidence is
propagated through the certain strict constraints on the way. The work is in
proportion to what becomes active, not to the theory.

Constraints that are active without any evidence form the background. Their atoms
keep nothing inactive, and they are looked at only when one of those is touched.

Besides the theory's items there are two more, of the kinds `evidence` and `probe`
(the query). An assignment holds the state of one run, which backtracking undoes:

  - Values: for each atom `true`, `false`, `needed`, or unbound (free to be false)
  - Watchers: for each atom, the items that began to watch it in this run
  - Items: for each item looked at, `seen(Item, Active)` with the item simplified
  - Forced: the atoms that have been given a value
*/

%!  background_items(+Theory, -Items) is det.
%!  watching(+Theory, +Literal, -Ids) is semidet.
%
%   Ids are the items to look at when Literal turns out true.

background_items(Theory, Items) :-
    watch_index(Theory, Index),
    stored(Index, background, Items).

watching(Theory, Literal, Ids) :-
    watch_index(Theory, Index),
    stored(Index, Literal, Ids).

watch_index(Theory, Index) :-
    cached_resource(Theory, index, Index, indexed(Theory, Index), free_store).

indexed(Theory, Index) :-
    new_store(Index),
    assignment(Theory, Index, 0, Assignment),
    theory_size(Theory, _, Count),
    findall(Id, ( between(1, Count, Id), theory_item(Theory, Id, _) ), Ids),
    spread(Ids, Assignment, keep, Activated, _),
    active_items(Activated, Assignment, Background),
    store(Index, background, Background),
    Assignment = assignment(_, Values, Watchers, _, _),
    forall(( arg(Atom, Watchers, All), nonvar(All), arg(Atom, Values, Value), var(Value), sort(All, Watching) ),
           store(Index, Atom, Watching)),
    foldl(background_watches, Background, Pairs0, []),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Watches),
    forall(member(Literal-Watching, Watches), store(Index, Literal, Watching)),
    forall(( member(Atom-_, Watches), Atom > 0 ), store(Index, background(Atom), true)).

background_watches(item(Id, _, Constraint), Pairs0, Pairs) :-
    formula_atoms(Constraint, Atoms),
    vacating(Constraint, Vacating0),
    sort(Vacating0, Vacating),
    maplist(negation, Atoms, Negated0),
    reverse(Negated0, Negated),
    ord_subtract(Negated, Vacating, Harmful),
    foldl(watched_by(Id), Atoms, Pairs0, Pairs1),
    foldl(watched_by(Id), Harmful, Pairs1, Pairs).

watched_by(Id, Literal, [Literal-Id|Pairs], Pairs).

%!  new_assignment(+Theory, +ExtraAtoms, -Assignment) is det.
%
%   Assignment has room for ExtraAtoms that the theory lacks. It serves one run,
%   or any number if each is undone by backtracking.

new_assignment(Theory, Extra, Assignment) :-
    watch_index(Theory, Index),
    assignment(Theory, Index, Extra, Assignment).

assignment(Theory, Index, Extra, assignment(Theory-Index, Values, Watchers, Items, [])) :-
    theory_size(Theory, Known, FactCount),
    AtomCount is Known + Extra,
    compound_name_arity(Values, values, AtomCount),
    compound_name_arity(Watchers, watchers, AtomCount),
    Slots is FactCount + 2,
    compound_name_arity(Items, items, Slots).

%!  activated(+Assignment, +Evidence, +Probe, -Active, -Forced) is det.
%!  activated(+Assignment, +Evidence, +Probe, +Woken, -Active, -Forced) is det.
%
%   Active holds the simplified items that the evidence, the probe and the facts Woken
%   reach, nearest first. Forced is `forced(Values, Ids)`: the value of each atom, and
%   the facts that gave values.

activated(Assignment, Evidence, Probe, Active, Forced) :-
    activated(Assignment, Evidence, Probe, [], Active, Forced).

activated(Assignment, Evidence, Probe, Woken, Active, forced(Values, Used)) :-
    Assignment = assignment(_, Values, _, Items, _),
    compound_name_arity(Items, _, Last),
    Before is Last - 1,
    maplist(placed(Assignment), [item(Before, evidence, Evidence), item(Last, probe, Probe)], Asked),
    append(Asked, Woken, Ids),
    spread(Ids, Assignment, propagate, Activated, Used0),
    sort(Used0, Used1),
    delete(Used1, Before, Used),
    active_items(Activated, Assignment, Active).

%!  activated_further(+Assignment, +Evidence, -Active, -Touched) is det.
%
%   Goes on from a run of activated/5 on one certain atom. Active holds the items
%   that Evidence activates besides. Touched holds their atoms and those newly forced.

activated_further(Assignment, Evidence, Active, Touched) :-
    setarg(5, Assignment, []),
    activated(Assignment, Evidence, true, Active, _),
    arg(5, Assignment, Forced),
    maplist(arg(3), Active, Constraints),
    formula_atoms(and-Constraints, Atoms),
    append(Forced, Atoms, Touched).

%!  current_items(+Assignment, +Items0, -Items) is det.
%
%   Items are the items that were active as Items0, simplified as far as is now known.

current_items(Assignment, Items0, Items) :-
    maplist(arg(1), Items0, Ids),
    active_items(Ids, Assignment, Items).

placed(assignment(_, _, _, Items, _), Item, Id) :-
    Item = item(Id, _, _),
    setarg(Id, Items, seen(Item, _)).

active_items([], _, []).
active_items([Id|Ids], Assignment, Active) :-
    current(Assignment, Id, Item, _),
    (   Item = item(_, _, true)
    ->  Active = Rest
    ;   Active = [Item|Rest]
    ),
    active_items(Ids, Assignment, Rest).

spread([], _, _, [], []) :- !.
spread(Ids, Assignment, Mode, Activated, Used) :-
    checkpoint,
    (   Mode == propagate
    ->  propagate(Ids, Assignment, Reached, Used, MoreUsed)
    ;   Reached = Ids,
        Used = MoreUsed
    ),
    activate(Reached, Assignment, Activated, MoreActivated, Queue),
    sort(Queue, Next),
    spread(Next, Assignment, Mode, MoreActivated, MoreUsed).

current(assignment(Theory-_, Values, _, Items, _), Id, item(Id, Kind, Constraint), Active) :-
    arg(Id, Items, Slot),
    (   var(Slot)
    ->  theory_item(Theory, Id, item(_, Kind, Old)),
        simplified(Old, Values, Constraint),
        Slot = seen(item(Id, Kind, Constraint), Active)
    ;   Slot = seen(item(_, Kind, Old), Active),
        simplified(Old, Values, Constraint)
    ).

                 /*******************************
                 *       UNIT PROPAGATION       *
                 *******************************/

propagate([], _, [], Used, Used) :- !.
propagate(Ids, Assignment, Reached, Used0, Used) :-
    propagate_round(Ids, Assignment, Reached, More, Used0, Used1, Queue),
    sort(Queue, Next),
    propagate(Next, Assignment, More, Used1, Used).

propagate_round([], _, Reached, Reached, Used, Used, []).
propagate_round([Id|Ids], Assignment, Reached0, Reached, Used0, Used, Queue) :-
    current(Assignment, Id, item(_, Kind, Constraint), _),
    (   Constraint == true
    ->  Reached0 = Reached1, Used0 = Used1, Queue = Queue1
    ;   Reached0 = [Id|Reached1],
        (   binding(Kind, Constraint)
        ->  conjuncts(Constraint, Conjuncts),
            (   member(certain(Literal), Conjuncts),
                integer(Literal)
            ->  Used0 = [Id|Used1],
                Queue = [Id|Queue0],
                foldl(force(Assignment), Conjuncts, Queue0, Queue1)
            ;   Used0 = Used1, Queue = Queue1,
                formula_atoms(Constraint, Atoms),
                watch(Atoms, Assignment, Id)
            )
        ;   Used0 = Used1, Queue = Queue1
        )
    ),
    propagate_round(Ids, Assignment, Reached1, Reached, Used1, Used, Queue1).

binding(evidence, _).
binding(strict, certain(_)).

force(Assignment, Conjunct, Queue0, Queue) :-
    Assignment = assignment(_, Values, _, _, Forced),
    (   Conjunct = certain(Literal),
        integer(Literal),
        simplified(Literal, Values, Literal)
    ->  Atom is abs(Literal),
        (   Literal > 0
        ->  setarg(Atom, Values, true)
        ;   setarg(Atom, Values, false)
        ),
        setarg(5, Assignment, [Atom|Forced]),
        notified(Literal, Assignment, Queue0, Queue)
    ;   Queue0 = Queue
    ).

                 /*******************************
                 *          ACTIVATION          *
                 *******************************/

activate([], _, Activated, Activated, []).
activate([Id|Ids], Assignment, Activated0, Activated, Queue) :-
    current(Assignment, Id, item(_, Kind, Constraint), Active),
    (   ( Active == true ; Constraint == true )
    ->  Activated0 = Activated1, Queue = Queue1
    ;   ( Kind == strict ; Kind == default ),
        inactive(Constraint, Assignment, Atoms, [])
    ->  watch(Atoms, Assignment, Id),
        Activated0 = Activated1, Queue = Queue1
    ;   Active = true,
        Activated0 = [Id|Activated1],
        formula_atoms(Constraint, Atoms),
        foldl(need(Assignment), Atoms, Queue, Queue1),
        (   binding(Kind, Constraint)
        ->  watch(Atoms, Assignment, Id)
        ;   true
        )
    ),
    activate(Ids, Assignment, Activated1, Activated, Queue1).

need(Assignment, Atom, Queue0, Queue) :-
    Assignment = assignment(_, Values, _, _, _),
    arg(Atom, Values, Value),
    (   var(Value)
    ->  Value = needed,
        notified(Atom, Assignment, Queue0, Queue)
    ;   Queue0 = Queue
    ).

watch([], _, _).
watch([Atom|Atoms], Assignment, Id) :-
    Assignment = assignment(_, _, Watchers, _, _),
    arg(Atom, Watchers, Ids),
    (   var(Ids)
    ->  Ids = [Id]
    ;   setarg(Atom, Watchers, [Id|Ids])
    ),
    watch(Atoms, Assignment, Id).

notified(Literal, assignment(_-Index, _, Watchers, _, _), Queue0, Queue) :-
    (   stored(Index, Literal, Indexed)
    ->  append(Indexed, Queue1, Queue0)
    ;   Queue0 = Queue1
    ),
    Atom is abs(Literal),
    arg(Atom, Watchers, Ids),
    (   var(Ids)
    ->  Queue1 = Queue
    ;   append(Ids, Queue, Queue1),
        setarg(Atom, Watchers, [])
    ).

%   inactive(+Constraint, +Assignment)// gives free atoms that make Constraint hold by being false.

inactive(certain(F), Assignment) -->
    settled(F, true, Assignment).
inactive(within(Psi, Phi, L, U), Assignment) -->
    (   settled(Phi, false, Assignment)
    ->  []
    ;   { L =:= 0 },
        settled(Psi, false, Assignment)
    ->  []
    ;   { U =:= 1 },
        settled(Psi, true, Assignment)
    ).

settled(Literal, Value, assignment(_-Index, Values, _, _, _)) -->
    { integer(Literal) },
    !,
    { ( Literal > 0 -> Value == false ; Value == true ),
      Atom is abs(Literal),
      arg(Atom, Values, Current),
      var(Current),
      \+ stored(Index, background(Atom), _)
    },
    [Atom].
settled(Connective-Parts, Value, Assignment) -->
    (   { decided_by(Connective, Value) }
    ->  { member(Part, Parts) },
        settled(Part, Value, Assignment),
        !
    ;   { each_part(Connective, Value, PartValue) }
    ->  all_settled(Parts, PartValue, Assignment)
    ).

all_settled([], _, _) --> [].
all_settled([Part|Parts], Value, Assignment) -->
    settled(Part, Value, Assignment),
    all_settled(Parts, Value, Assignment).

decided_by(and, false).
decided_by(or, true).

each_part(and, true, true).
each_part(or, false, false).
each_part(iff, true, false).
each_part(amo, true, false).
each_part(many, false, false).
