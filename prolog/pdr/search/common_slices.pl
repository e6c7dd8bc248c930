:- module(pdr_common_slices,
          [ antecedent_findings/5       % +Theory, :Keep, :Find, +Classes, -Findings
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../theory/theory').
:- use_module(flat_slices).
:- use_module(parts).
:- use_module(slice).
:- use_module(propagation).

/** <module> Slicing for all antecedents at once

A class with a thousand traits activates them all in the slice of each subclass.
So an antecedent is grouped under its superclass: the most watched atom that it
plainly implies. The superclass is sliced and examined once. Each antecedent then
goes on from there, and looks again only at the groups of constraints that it touches.
*/

:- meta_predicate antecedent_findings(+, 1, 2, +, -).

least_watchers(32).
first_depth(4).

%!  antecedent_findings(+Theory, :Keep, :Find, +Classes:pairs, -Findings:pairs) is det.
%
%   Classes are `Antecedent-Ids`. Findings pairs each with the results of call(Find, Part, Result) on
%   the parts of its antecedent's slice, in any order, and then `unexplored` if that goes on too far.
%   Defaults that fail Keep may be left out.

antecedent_findings(Theory, Keep, Find, Classes, Findings) :-
    theory_size(Theory, AtomCount, _),
    (   whole(Theory, true, true, _)
    ->  Flat-Grouped = []-[whole-Classes]
    ;   flat_findings(Theory, Find, Classes, Flat, Others),
        compound_name_arity(Busiest, busiest, AtomCount),
        map_list_to_pairs(superclass(Theory, Busiest), Others, Pairs0),
        keysort(Pairs0, Pairs),
        group_pairs_by_key(Pairs, Grouped)
    ),
    new_assignment(Theory, 0, Assignment),
    compound_name_arity(GroupOf, groups, AtomCount),
    findall(Class-Found,
            (   member(Superclass-Members, Grouped),
                superclass_findings(Superclass, Assignment, GroupOf, Find, Shared),
                nth0(Count, Members, Class),
                Class = Antecedent-_,
                (   Count mod 64 =:= 63
                ->  progress("looking for conflicts among the defaults")
                ;   true
                ),
                constraint(Antecedent, true, 1, 1, Evidence),
                findings(Shared, Theory-Keep, Assignment, GroupOf, Find, Evidence, Found)
            ),
            Findings, Flat).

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

superclass_findings(Way, _, _, _, Way) :-
    atom(Way),
    !.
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

findings(whole, Theory-_, _, _, Find, Evidence, Found) :-
    !,
    whole(Theory, Evidence, true, slice(_, Parts, _, _)),
    convlist(Find, Parts, Found).
findings(none, _-Keep, Assignment, _, Find, Evidence, Found) :-
    !,
    first_depth(Depth),
    activated_within(Assignment, Evidence, kept_item(Keep), Depth, Active, Beyond),
    (   Beyond == []
    ->  Items = Active
    ;   include(needs_no_solver, Active, Items)
    ),
    found(Find, Items, Near),
    append(Near, Beyond, Found).
findings(Shared, _, Assignment, GroupOf, Find, Evidence, Found) :-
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

needs_no_solver(item(_, _, Constraint)) :-
    ( Constraint == false -> true ; atom_interval(Constraint, _, _, _) ).

known_group(GroupOf, Atom, Group) :-
    arg(Atom, GroupOf, Group),
    nonvar(Group).

untouched(Numbers, Number-Found, Found) :-
    \+ ord_memberchk(Number, Numbers).
