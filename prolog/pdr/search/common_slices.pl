:- module(pdr_common_slices,
          [ antecedent_findings/4       % +Theory, +Classes, :Find, -Findings
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../theory/theory').
:- use_module(parts).
:- use_module(slice).
:- use_module(propagation).

/** <module> Slicing for all antecedents at once

A class with a thousand traits activates them all in the slice of each subclass.
So an antecedent is grouped under its superclass: the most watched atom that it
plainly implies. The superclass is sliced and examined once. Each antecedent then
goes on from there, and looks again only at the groups of constraints that it touches.
*/

:- meta_predicate antecedent_findings(+, +, 2, -).

least_watchers(32).

%!  antecedent_findings(+Theory, +Classes:pairs, :Find, -Findings:pairs) is det.
%
%   Classes are `Antecedent-Key`. Findings pairs each Key with the results of
%   call(Find, Part, Result) on the parts of its antecedent's slice, in any order.

antecedent_findings(Theory, Classes, Find, Findings) :-
    theory_size(Theory, AtomCount, _),
    (   whole(Theory, true, true, _)
    ->  Grouped = [none-Classes]
    ;   compound_name_arity(Busiest, busiest, AtomCount),
        map_list_to_pairs(superclass(Theory, Busiest), Classes, Pairs0),
        keysort(Pairs0, Pairs),
        group_pairs_by_key(Pairs, Grouped)
    ),
    new_assignment(Theory, 0, Assignment),
    compound_name_arity(GroupOf, groups, AtomCount),
    findall(Key-Found,
            (   member(Superclass-Members, Grouped),
                superclass_findings(Superclass, Assignment, GroupOf, Find, Shared),
                nth0(Count, Members, Antecedent-Key),
                (   Count mod 64 =:= 63
                ->  progress("looking for conflicts among the defaults")
                ;   true
                ),
                findings(Shared, Theory, Assignment, GroupOf, Find, Antecedent, Found)
            ),
            Findings).

superclass(Theory, Busiest, Antecedent-_, Superclass) :-
    conjuncts(Antecedent, Conjuncts),
    foldl(busier(Theory, Busiest), Conjuncts, 0-none, Count-Atom),
    (   least_watchers(Least),
        Count >= Least,
        \+ ( member(Value, Conjuncts), integer(Value), is_value(Theory, Value) )
    ->  Superclass = Atom
    ;   Superclass = none
    ).

%   Busiest remembers the answer for each atom. It holds the atom's own count while its implications are followed.

busier(Theory, Busiest, Atom, Best0, Best) :-
    (   integer(Atom),
        Atom > 0,
        arg(Atom, Busiest, Known),
        (   nonvar(Known)
        ->  Its = Known
        ;   watching(Theory, Atom, Ids),
            length(Ids, Count),
            Known = Count-Atom,
            convlist(implied_atom(Theory, Atom), Ids, Implied),
            foldl(busier(Theory, Busiest), Implied, Known, Its),
            setarg(Atom, Busiest, Its)
        )
    ->  max_member(Best, [Best0, Its])
    ;   Best = Best0
    ).

implied_atom(Theory, Atom, Id, Implied) :-
    Negated is -Atom,
    theory_item(Theory, Id, item(_, strict, certain(or-[Negated, Implied]))).

%   GroupOf gives each atom of the superclass's slice its `Number-Items` group. Shared pairs a Number with its findings.

superclass_findings(none, _, _, _, none) :- !.
superclass_findings(Atom, Assignment, GroupOf, Find, Shared) :-
    activated(Assignment, certain(Atom), true, Active, _),
    item_groups(Active, Groups),
    foldl(grouped(GroupOf, Find), Groups, All, 1, _),
    exclude(subsumes_term(_-[]), All, Shared).

grouped(GroupOf, Find, Atoms-Items, Number-Found, Number, Next) :-
    maplist(in_group(GroupOf, Number-Items), Atoms),
    found(Find, Items, Found),
    Next is Number + 1.

in_group(GroupOf, Group, Atom) :-
    arg(Atom, GroupOf, Group).

found(Find, Items, Found) :-
    items_parts(Items, [], Parts),
    convlist(Find, Parts, Found).

findings(none, Theory, Assignment, _, Find, Antecedent, Found) :-
    !,
    constraint(Antecedent, true, 1, 1, Evidence),
    evidence_parts(Theory, Assignment, Evidence, Parts),
    convlist(Find, Parts, Found).
findings(Shared, _, Assignment, GroupOf, Find, Antecedent, Found) :-
    constraint(Antecedent, true, 1, 1, Evidence),
    activated_further(Assignment, Evidence, New, Touched),
    convlist(known_group(GroupOf), Touched, Visited0),
    sort(1, @<, Visited0, Visited),
    pairs_keys_values(Visited, Numbers, Groups),
    append(Groups, Old),
    current_items(Assignment, Old, Renewed),
    append(New, Renewed, Items),
    found(Find, Items, Own),
    convlist(untouched(Numbers), Shared, Inherited),
    append([Own|Inherited], Found).

known_group(GroupOf, Atom, Group) :-
    arg(Atom, GroupOf, Group),
    nonvar(Group).

untouched(Numbers, Number-Found, Found) :-
    \+ ord_memberchk(Number, Numbers).
