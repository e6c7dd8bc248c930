:- module(pdr_slice,
          [ index_items/4,              % +Store, +AtomCount, +FactCount, +Items
            background/2,               % +Theory, -Parts
            theory_board/3,             % +Theory, +ExtraAtoms, -Board
            slice/4,                    % +Board, +Evidence, +Probe, -Slice
            whole/4                     % +Theory, +Evidence, +Probe, -Slice
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../base/store').
:- use_module(parts).
:- use_module(propagation).

/** <module> The part of a theory that one question needs

A slice is `slice(Probe, Focus, Others, Forced)`. Probe is the query or claim,
simplified by what the evidence makes certain. Focus holds the parts that share
an atom with it, and Others the remaining parts that the evidence reaches.
Forced is as in awake_with/5.

Provided that the background has a model, every default outside the slice
belongs to every maximal satisfiable subset.
*/

%!  index_items(+Store, +AtomCount, +FactCount, +Items) is det.
%
%   Stores Items, each under its Id, and what is needed to slice them.

index_items(Store, AtomCount, FactCount, Items) :-
    store(Store, size, size(AtomCount, FactCount)),
    forall(member(Item, Items), ( arg(1, Item, Id), store(Store, Id, Item) )),
    new_board(Store, AtomCount, FactCount, Board),
    awake_alone(Board, Items, Awake, Watches),
    foldl(background_watches, Awake, Pairs0, []),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Restless),
    forall(( member(Literal-Ids, Watches) ; member(Literal-Ids, Restless) ),
           store(Store, watchers(Literal), Ids)),
    forall(( member(Atom-_, Restless), Atom > 0 ),
           store(Store, background(Atom), true)),
    (   dense(Items, Awake)
    ->  items_part(whole, Items, part(_, Strict, Defaults, [])),
        store(Store, everything, Strict-Defaults),
        maplist(maplist(left_in_store), [Strict, Defaults], [StrictIds, DefaultIds]),
        Whole = part(whole, StrictIds, DefaultIds, []),
        store(Store, whole, Whole),
        Parts = [Whole]
    ;   items_parts(Awake, [], Parts)
    ),
    store(Store, background, Parts).

left_in_store(Id-_, Id-stored).

background_watches(item(Id, _, Constraint), Pairs0, Pairs) :-
    formula_atoms(Constraint, Atoms),
    vacating(Constraint, Vacating0),
    sort(Vacating0, Vacating),
    maplist(negation, Atoms, Negated0),
    reverse(Negated0, Negated),
    ord_subtract(Negated, Vacating, Harmful),
    foldl(watch(Id), Atoms, Pairs0, Pairs1),
    foldl(watch(Id), Harmful, Pairs1, Pairs).

watch(Id, Literal, [Literal-Id|Pairs], Pairs).

%   Where slicing would keep most of a classical theory, one incremental SAT
%   solver for all of it is much faster than a new one for each slice.

:- dynamic dense_sizes/2.               % so that tests can treat small theories this way

dense_sizes(20, 2000).

dense(Items, Awake) :-
    \+ memberchk(item(_, _, within(_, _, _, _)), Items),
    length(Items, Count),
    dense_sizes(Least, Most),
    between(Least, Most, Count),
    length(Awake, Restless),
    Restless * 2 > Count.

%!  background(+Theory, -Parts) is det.
%
%   All the facts of Theory have a model exactly when each of Parts has one.

background(theory(Store), Parts) :-
    stored(Store, background, Parts).

%!  theory_board(+Theory, +ExtraAtoms, -Board) is det.
%
%   Board has room for ExtraAtoms that the theory lacks. It serves one slice,
%   or any number if each is undone by backtracking.

theory_board(theory(Store), Extra, Board) :-
    stored(Store, size, size(Known, FactCount)),
    AtomCount is Known + Extra,
    new_board(Store, AtomCount, FactCount, Board).

%!  slice(+Board, +Evidence, +Probe, -Slice) is det.

slice(Board, Evidence, Probe0, slice(Probe, Focus, Others, Forced)) :-
    awake_with(Board, Evidence, Probe0, Awake, Forced),
    (   selectchk(item(_, probe, Probe), Awake, Items)
    ->  true
    ;   Probe = true,
        Items = Awake
    ),
    formula_atoms(Probe, Asked),
    items_parts(Items, Asked, Parts),
    partition(touches(Asked), Parts, Focus, Others).

touches(Asked, part(Atoms, _, _, _)) :-
    ord_intersect(Asked, Atoms).

%!  whole(+Theory, +Evidence, +Probe, -Slice) is semidet.
%
%   Slice is all of Theory as one part. Fails unless that is the faster way. The
%   part has `whole` for its atoms, and `stored` in place of each constraint.

whole(theory(Store), Evidence, Probe, slice(Probe, [Part], [], forced(values(), []))) :-
    stored(Store, whole, part(Atoms, Strict, Defaults, _)),
    Part = part(Atoms, Strict, Defaults, [Evidence]).
