:- module(pdr_propagation,
          [ background_items/2,         % +Theory, -Items
            watching/3,                 % +Theory, +Literal, -Ids
            is_value/2,                 % +Theory, +Atom
            is_free/2,                  % +Theory, +Atom
            new_assignment/3,           % +Theory, +ExtraAtoms, -Assignment
            activated/5,                % +Assignment, +Evidence, +Probe, -Active, -Forced
            activated/6,                % +Assignment, +Evidence, +Probe, +Included, -Active, -Forced
            activated_within/6,         % +Assignment, +Evidence, :Test, +Depth, -Active, -Beyond
            implied_values/3,           % +Theory, +Evidence, -Values
            kept_item/2,                % :Keep, +Item
            activated_further/4,        % +Assignment, +Evidence, -Active, -Touched
            current_items/3             % +Assignment, +Items0, -Items
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../base/store').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(inactivity).
:- use_module(watches).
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

  - Scope: the theory, its watch lists, a test on items, and how many more rounds may be run
  - Values: for each atom `true`, `false`, `needed`, or unbound (free to be false)
  - Watchers: for each atom, the items that began to watch it in this run
  - Items: for each item looked at, `seen(Item, Active)` with the item simplified
  - Forced: the atoms that have been given a value
  - Chosen: `Variable-Value` as in pdr_watches. The other values become false when an item with one is looked at
*/

:- meta_predicate
    activated_within(+, +, 1, +, -, -),
    kept_item(1, +).

%!  background_items(+Theory, -Items) is det.
%!  watching(+Theory, +Literal, -Ids) is det.
%!  is_value(+Theory, +Atom) is semidet.
%!  is_free(+Theory, +Atom) is semidet.
%
%   Ids are the items to look at when Literal turns out true. A value is as in pdr_watches.
%   A free atom is outside the background.

background_items(Theory, Items) :-
    watch_index(Theory, Index),
    stored(Index, background, Items).

watching(Theory, Literal, Ids) :-
    watch_index(Theory, Index),
    watchers(Index, Literal, [], Ids, []).

is_value(Theory, Atom) :-
    watch_index(Theory, Index),
    value_of(Index, Atom, _).

is_free(Theory, Atom) :-
    watch_index(Theory, Index),
    \+ in_background(Index, Atom).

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
    Assignment = assignment(_, Values, Watchers, Items, _, _),
    findall(Atom-Watching,
            ( arg(Atom, Watchers, All), nonvar(All), arg(Atom, Values, Value), var(Value), sort(All, Watching) ),
            Watches),
    add_watches(Index, Items, Background, Watches).

%!  new_assignment(+Theory, +ExtraAtoms, -Assignment) is det.
%
%   Assignment has room for ExtraAtoms that the theory lacks. It serves one run,
%   or any number if each is undone by backtracking.

new_assignment(Theory, Extra, Assignment) :-
    watch_index(Theory, Index),
    assignment(Theory, Index, Extra, Assignment).

assignment(Theory, Index, Extra, assignment(scope(Theory, Index, all, inf), Values, Watchers, Items, [], [])) :-
    theory_size(Theory, Known, FactCount),
    AtomCount is Known + Extra,
    compound_name_arity(Values, values, AtomCount),
    compound_name_arity(Watchers, watchers, AtomCount),
    Slots is FactCount + 2,
    compound_name_arity(Items, items, Slots).

%!  activated(+Assignment, +Evidence, +Probe, -Active, -Forced) is det.
%!  activated(+Assignment, +Evidence, +Probe, +Included, -Active, -Forced) is det.
%
%   Active holds the simplified items that the evidence, the probe and the facts Included
%   reach, nearest first. Forced is `forced(Values, Ids)`: the value of each atom, and
%   the facts that gave values.

activated(Assignment, Evidence, Probe, Active, Forced) :-
    activated(Assignment, Evidence, Probe, [], Active, Forced).

activated(Assignment, Evidence, Probe, Included, Active, forced(Values, Used)) :-
    Assignment = assignment(_, Values, _, Items, _, _),
    compound_name_arity(Items, _, Last),
    Before is Last - 1,
    maplist(placed(Assignment), [item(Before, evidence, Evidence), item(Last, probe, Probe)], Asked),
    append(Asked, Included, Ids),
    spread(Ids, Assignment, propagate, Activated, Used0),
    arg(6, Assignment, Chosen),
    pairs_keys(Chosen, Variables),
    append(Variables, Used0, Repeated),
    sort(Repeated, Used1),
    delete(Used1, Before, Used),
    active_items(Activated, Assignment, Active).

%!  activated_within(+Assignment, +Evidence, :Test, +Depth, -Active, -Beyond) is det.
%!  kept_item(:Keep, +Item) is semidet.
%
%   As activated/5 with no probe, among the items that pass Test, and for Depth rounds of
%   activation. Beyond is `[unexplored]` if there would be more, and otherwise `[]`.

activated_within(Assignment, Evidence, Test, Depth, Active, Beyond) :-
    arg(1, Assignment, scope(Theory, Index, _, _)),
    Scope = scope(Theory, Index, Test, Depth),
    setarg(1, Assignment, Scope),
    activated(Assignment, Evidence, true, Active, _),
    ( arg(4, Scope, cut) -> Beyond = [unexplored] ; Beyond = [] ).

kept_item(Keep, item(Id, Kind, _)) :-
    ( Kind == default -> call(Keep, Id) ; true ).

%!  implied_values(+Theory, +Evidence, -Values) is det.
%
%   Values are those that unit propagation finds from Evidence and the strict facts.

implied_values(Theory, Evidence, Values) :-
    new_assignment(Theory, 0, Assignment),
    Assignment = assignment(_, Values, _, Items, _, _),
    compound_name_arity(Items, _, Last),
    placed(Assignment, item(Last, evidence, Evidence), Last),
    propagate([Last], Assignment, _, _, []).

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

placed(assignment(_, _, _, Items, _, _), Item, Id) :-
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
spread(_, assignment(Scope, _, _, _, _, _), _, [], []) :-
    arg(4, Scope, 0),
    !,
    setarg(4, Scope, cut).
spread(Ids, Assignment, Mode, Activated, Used) :-
    checkpoint,
    arg(1, Assignment, Scope),
    arg(4, Scope, Depth),
    ( Depth == inf -> true ; Less is Depth - 1, setarg(4, Scope, Less) ),
    (   Mode == propagate
    ->  propagate(Ids, Assignment, Reached, Used, MoreUsed)
    ;   Reached = Ids,
        Used = MoreUsed
    ),
    activate(Reached, Assignment, Activated, MoreActivated, Queue),
    sort(Queue, Next),
    spread(Next, Assignment, Mode, MoreActivated, MoreUsed).

current(Assignment, Id, item(Id, Kind, Constraint), Active) :-
    Assignment = assignment(scope(Theory, _, Test, _), Values, _, Items, _, Chosen),
    arg(Id, Items, Slot),
    (   var(Slot)
    ->  theory_item(Theory, Id, Item),
        Item = item(_, Kind, Written),
        ( ( Test == all ; call(Test, Item) ) -> Old = Written ; Old = true ),
        Slot = seen(item(Id, Kind, Constraint), Active)
    ;   Slot = seen(item(_, Kind, Old), Active)
    ),
    (   Chosen == []
    ->  true
    ;   formula_atoms(Old, Atoms),
        maplist(exclude_if_rival(Assignment), Atoms)
    ),
    simplified(Old, Values, Constraint).

exclude_if_rival(assignment(scope(_, Index, _, _), Values, _, _, _, Chosen), Atom) :-
    (   value_of(Index, Atom, Variable),
        memberchk(Variable-Value, Chosen),
        Value =\= Atom
    ->  setarg(Atom, Values, false)
    ;   true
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
                there_and_back(Conjuncts, Walk),
                convlist(forced(Assignment), Walk, Literals),
                foldl(after_forcing(Assignment), Literals, Queue0, Queue1)
            ;   Used0 = Used1, Queue = Queue1,
                formula_atoms(Constraint, Atoms),
                watch(Atoms, Assignment, Id)
            )
        ;   Used0 = Used1, Queue = Queue1
        )
    ),
    propagate_round(Ids, Assignment, Reached1, Reached, Used1, Used, Queue1).

% Units come last. What one step of a ladder forces makes the next a unit, so a walk each way saves many rounds.
there_and_back(Conjuncts, Walk) :-
    (   Conjuncts = [_, _, _|_]
    ->  reverse(Conjuncts, Back),
        append(Back, Conjuncts, Walk)
    ;   Walk = Conjuncts
    ).

binding(evidence, _).
binding(strict, certain(_)).

forced(Assignment, certain(Formula), Literal) :-
    Assignment = assignment(scope(_, Index, _, _), Values, _, _, Forced, Chosen),
    simplified(Formula, Values, Literal),
    integer(Literal),
    Atom is abs(Literal),
    (   Literal < 0
    ->  setarg(Atom, Values, false)
    ;   value_of(Index, Atom, Variable)
    ->  \+ memberchk(Variable-_, Chosen),
        setarg(6, Assignment, [Variable-Atom|Chosen]),
        placed(Assignment, item(Variable, strict, true), _),
        setarg(Atom, Values, true)
    ;   setarg(Atom, Values, true)
    ),
    setarg(5, Assignment, [Atom|Forced]).

after_forcing(Assignment, Literal, Queue0, Queue) :-
    Assignment = assignment(scope(_, Index, _, _), _, _, _, _, Chosen),
    (   memberchk(Variable-Literal, Chosen)
    ->  harmed_by_choice(Index, Variable, Ids),
        append(Ids, Queue1, Queue0)
    ;   Queue0 = Queue1
    ),
    notified(Literal, Assignment, Queue1, Queue).

                 /*******************************
                 *          ACTIVATION          *
                 *******************************/

activate([], _, Activated, Activated, []).
activate([Id|Ids], Assignment, Activated0, Activated, Queue) :-
    current(Assignment, Id, item(_, Kind, Constraint), Active),
    (   ( Active == true ; Constraint == true )
    ->  Activated0 = Activated1, Queue = Queue1
    ;   ( Kind == strict ; Kind == default ),
        Assignment = assignment(scope(_, Index, _, _), Values, _, _, _, _),
        inactive(Constraint, Index-Values, Atoms, [])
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
    Assignment = assignment(_, Values, _, _, _, _),
    arg(Atom, Values, Value),
    (   var(Value)
    ->  Value = needed,
        notified(Atom, Assignment, Queue0, Queue)
    ;   Queue0 = Queue
    ).

watch([], _, _).
watch([Atom|Atoms], Assignment, Id) :-
    Assignment = assignment(_, _, Watchers, _, _, _),
    arg(Atom, Watchers, Ids),
    (   var(Ids)
    ->  Ids = [Id]
    ;   setarg(Atom, Watchers, [Id|Ids])
    ),
    watch(Atoms, Assignment, Id).

notified(Literal, assignment(scope(_, Index, _, _), _, Watchers, _, _, Chosen), Queue0, Queue) :-
    watchers(Index, Literal, Chosen, Queue0, Queue1),
    Atom is abs(Literal),
    arg(Atom, Watchers, Ids),
    (   var(Ids)
    ->  Queue1 = Queue
    ;   append(Ids, Queue, Queue1),
        setarg(Atom, Watchers, [])
    ).
