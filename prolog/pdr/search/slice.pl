:- module(pdr_slice,
          [ background/2,               % +Theory, -Parts
            slice/4,                    % +Assignment, +Evidence, +Probe, -Slice
            slice/5,                    % +Assignment, +Evidence, +Probe, +Included, -Slice
            whole/4,                    % +Theory, +Evidence, +Probe, -Slice
            evidence_parts/4            % +Theory, +Assignment, +Evidence, -Parts
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../base/formula').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(parts).
:- use_module(propagation).
:- reexport(propagation, [new_assignment/3]).

/** <module> The part of a theory that one question needs

A slice is `slice(Probe, Focus, Others, Forced)`. Probe is the query or claim,
simplified by what the evidence makes certain. Focus holds the parts that share
an atom with it, and Others the remaining parts that the evidence reaches.
Forced is as in activated/5.

Provided that the background has a model, or its parts that have none are included,
every default outside the slice belongs to every maximal satisfiable subset.
*/

%!  background(+Theory, -Parts) is det.
%
%   All the facts of Theory have a model exactly when each of Parts has one.

background(Theory, Parts) :-
    (   whole(Theory, true, true, slice(_, Whole, _, _))
    ->  Parts = Whole
    ;   background_items(Theory, Items),
        items_parts(Items, [], Parts)
    ).

%!  slice(+Assignment, +Evidence, +Probe, -Slice) is det.
%!  slice(+Assignment, +Evidence, +Probe, +Included:list, -Slice) is det.
%
%   Included are parts of the background to take in, whether or not the question reaches them.

slice(Assignment, Evidence, Probe, Slice) :-
    slice(Assignment, Evidence, Probe, [], Slice).

slice(Assignment, Evidence, Probe0, Included, slice(Probe, Focus, Others, Forced)) :-
    maplist(part_facts, Included, Lists),
    append(Lists, Ids),
    activated(Assignment, Evidence, Probe0, Ids, Active, Forced),
    (   selectchk(item(_, probe, Probe), Active, Items)
    ->  true
    ;   Probe = true,
        Items = Active
    ),
    formula_atoms(Probe, Asked),
    items_parts(Items, Asked, Parts),
    partition(touches(Asked), Parts, Focus, Others).

touches(Asked, part(Atoms, _, _, _)) :-
    ord_intersect(Asked, Atoms).

%!  evidence_parts(+Theory, +Assignment, +Evidence, -Parts) is det.
%
%   Parts hold all that can be in conflict with Evidence.

evidence_parts(Theory, Assignment, Evidence, Parts) :-
    (   whole(Theory, Evidence, true, slice(_, Whole, _, _))
    ->  Parts = Whole
    ;   slice(Assignment, Evidence, true, slice(_, _, Parts, _))
    ).

%!  whole(+Theory, +Evidence, +Probe, -Slice) is semidet.
%
%   Slice is all of Theory as one part. Fails unless that is the faster way. The
%   part has `whole` for its atoms, and `stored` in place of each constraint.

whole(Theory, Evidence, Probe, slice(Probe, [part(whole, Strict, Defaults, [Evidence])], [], forced(values(), []))) :-
    cached(Theory, whole, Found, ( dense(Theory, Part) -> Found = Part ; Found = none )),
    Found = part(_, Strict, Defaults, _).

%   Where slicing would keep most of a classical theory, one incremental SAT
%   solver for all of it is much faster than a new one for each slice.

dense(Theory, Part) :-
    theory_size(Theory, _, FactCount),
    dense_sizes(Least, Most),
    FactCount =< Most,
    \+ ( between(1, FactCount, Id), theory_constraint(Theory, Id, within(_, _, _, _)) ),
    findall(item(Id, Kind, stored), ( between(1, FactCount, Id), theory_item(Theory, Id, item(_, Kind, _)) ), Items),
    background_items(Theory, Background),
    maplist(length, [Items, Background], [Count, Active]),
    Count >= Least,
    Active * 2 > Count,
    items_part(whole, Items, Part).

dense_sizes(20, 2000).
