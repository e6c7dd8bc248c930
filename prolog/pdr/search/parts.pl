:- module(pdr_parts,
          [ items_parts/3,              % +Items, +Protected, -Parts
            item_groups/2,              % +Items, -Groups
            items_part/3,               % +Atoms, +Items, -Part
            part_defaults/2,            % +Part, -Ids
            part_facts/2                % +Part, -Ids
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module(pruning).

/** <module> Splitting constraints into parts that share no atom

The product of a model of each part is a model of the whole, so parts can be
solved apart. A part is `part(Atoms, Strict, Defaults, Evidence)`: Strict and
Defaults are `Id-Constraint` pairs, and Evidence is a list of beliefs.
*/

%!  items_parts(+Items, +Protected:ordset, -Parts) is det.
%
%   Constraints that can matter neither to satisfiability nor to the Protected
%   atoms may be left out. Items keep their order within a part.

items_parts(Items, Protected, Parts) :-
    foldl(members, Items, Members, []),
    groups(Members, Groups),
    foldl(pruned_parts(Protected), Groups, Parts, []).

members(item(Id, evidence, Belief), Members0, Members) :- !,
    conjuncts(Belief, Conjuncts),
    foldl(member_of(Id, evidence), Conjuncts, Members0, Members).
members(item(Id, Kind, Constraint), Members0, Members) :-
    member_of(Id, Kind, Constraint, Members0, Members).

member_of(Id, Kind, Constraint, [Atoms-item(Id, Kind, Constraint)|Members], Members) :-
    formula_atoms(Constraint, Atoms).

pruned_parts(Protected, Group, Parts0, Parts) :-
    (   memberchk([_, _|_]-_, Group),
        pruned(Group, Protected, Kept),
        \+ same_length(Kept, Group)
    ->  groups(Kept, Groups),
        foldl(group_part, Groups, Parts0, Parts)
    ;   group_part(Group, Parts0, Parts)
    ).

group_part(Group, [Part|Parts], Parts) :-
    atoms_items(Group, Atoms-Items),
    items_part(Atoms, Items, Part).

atoms_items(Group, Atoms-Items) :-
    pairs_keys_values(Group, AtomLists, Items),
    append(AtomLists, Repeated),
    sort(Repeated, Atoms).

%!  item_groups(+Items, -Groups:pairs) is det.
%
%   Groups are `Atoms-Items` that share no atom, with no item left out.

item_groups(Items, Groups) :-
    foldl(members, Items, Members, []),
    groups(Members, Linked),
    maplist(atoms_items, Linked, Groups).

%   Each member has a variable, and members that share an atom unify theirs.

groups(Members, Groups) :-
    labelled(Members, Labelled, Links0),
    keysort(Links0, Links),
    link(Links),
    numbervars(Labelled, 0, _),
    keysort(Labelled, Sorted),
    group_pairs_by_key(Sorted, Keyed),
    pairs_values(Keyed, Groups).

labelled([], [], []).
labelled([Member|Members], [Label-Member|Labelled], Links0) :-
    Member = Atoms-_,
    links(Atoms, Label, Links0, Links),
    labelled(Members, Labelled, Links).

links([], _, Links, Links).
links([Atom|Atoms], Label, [Atom-Label|Links0], Links) :-
    links(Atoms, Label, Links0, Links).

link([]).
link([Link|Links]) :-
    ignore(Links = [Link|_]),
    link(Links).

%!  items_part(+Atoms, +Items, -Part) is det.

items_part(Atoms, Items, part(Atoms, Strict, Defaults, Evidence)) :-
    by_kind(Items, Strict, Defaults, Evidence).

by_kind([], [], [], []).
by_kind([item(Id, Kind, Constraint)|Items], Strict0, Defaults0, Evidence0) :-
    filed(Kind, Id, Constraint, Strict0-Strict, Defaults0-Defaults, Evidence0-Evidence),
    by_kind(Items, Strict, Defaults, Evidence).

filed(strict, Id, Constraint, [Id-Constraint|S]-S, D-D, E-E).
filed(default, Id, Constraint, S-S, [Id-Constraint|D]-D, E-E).
filed(evidence, _, Belief, S-S, D-D, [Belief|E]-E).

%!  part_defaults(+Part, -Ids) is det.

part_defaults(part(_, _, Defaults, _), Ids) :-
    pairs_keys(Defaults, Ids).

%!  part_facts(+Part, -Ids) is det.
%
%   Ids are the strict facts of Part, then its defaults.

part_facts(part(_, Strict, Defaults, _), Ids) :-
    append(Strict, Defaults, Facts),
    pairs_keys(Facts, Ids).
