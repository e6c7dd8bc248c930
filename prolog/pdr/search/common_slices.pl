:- module(pdr_common_slices,
          [ antecedent_findings/4       % +Theory, +Classes, :Find, -Findings
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../base/store').
:- use_module('../semantics/tolerance').
:- use_module(parts).
:- use_module(slice).
:- use_module(propagation).

/** <module> Slicing for all antecedents at once

A class with a thousand traits wakes them all in the slice of each subclass. So
an antecedent is anchored to the busiest atom that it plainly implies. The
anchor is sliced and examined once. Each antecedent then goes on from there, and
looks again only at the groups of constraints that it touches.
*/

:- meta_predicate antecedent_findings(+, +, 2, -).

:- dynamic least_watchers/1.           % so that tests can anchor small theories

least_watchers(32).

%!  antecedent_findings(+Theory, +Classes:pairs, :Find, -Findings:pairs) is det.
%
%   Classes are `Antecedent-Key`. Findings pairs each Key with the results of
%   call(Find, Part, Result) on the parts of its antecedent's slice, in any order.

antecedent_findings(Theory, Classes, Find, Findings) :-
    Theory = theory(Store),
    stored(Store, size, size(AtomCount, _)),
    (   stored(Store, whole, _)
    ->  Anchored = [none-Classes]
    ;   compound_name_arity(Busiest, busiest, AtomCount),
        map_list_to_pairs(anchor(Store, Busiest), Classes, Pairs0),
        keysort(Pairs0, Pairs),
        group_pairs_by_key(Pairs, Anchored)
    ),
    theory_board(Theory, 0, Board),
    compound_name_arity(Homes, homes, AtomCount),
    findall(Key-Found,
            (   member(Anchor-Members, Anchored),
                anchor_findings(Anchor, Board, Homes, Find, Shared),
                nth0(Count, Members, Antecedent-Key),
                (   Count mod 64 =:= 63
                ->  progress("looking for conflicts among the defaults")
                ;   true
                ),
                findings(Shared, Theory, Board, Homes, Find, Antecedent, Found)
            ),
            Findings).

anchor(Store, Busiest, Antecedent-_, Anchor) :-
    conjuncts(Antecedent, Conjuncts),
    foldl(busier(Store, Busiest), Conjuncts, 0-none, Count-Atom),
    (   least_watchers(Least),
        Count >= Least
    ->  Anchor = Atom
    ;   Anchor = none
    ).

%   Busiest remembers the answer for each atom. It holds the atom's own count while its implications are followed.

busier(Store, Busiest, Atom, Best0, Best) :-
    (   integer(Atom),
        Atom > 0,
        arg(Atom, Busiest, Known),
        (   nonvar(Known)
        ->  Its = Known
        ;   stored(Store, watchers(Atom), Ids),
            length(Ids, Count),
            Known = Count-Atom,
            convlist(implied_atom(Store, Atom), Ids, Implied),
            foldl(busier(Store, Busiest), Implied, Known, Its),
            setarg(Atom, Busiest, Its)
        )
    ->  max_member(Best, [Best0, Its])
    ;   Best = Best0
    ).

implied_atom(Store, Atom, Id, Implied) :-
    Negated is -Atom,
    stored(Store, Id, item(_, strict, certain(or-[Negated, Implied]))).

%   Homes gives each atom of the anchor's slice its `Number-Items` group. Shared pairs a Number with its findings.

anchor_findings(none, _, _, _, none) :- !.
anchor_findings(Atom, Board, Homes, Find, Shared) :-
    awake_with(Board, certain(Atom), true, Awake, _),
    item_groups(Awake, Groups),
    foldl(housed(Homes, Find), Groups, All, 1, _),
    exclude(subsumes_term(_-[]), All, Shared).

housed(Homes, Find, Atoms-Items, Number-Found, Number, Next) :-
    maplist(home(Homes, Number-Items), Atoms),
    found(Find, Items, Found),
    Next is Number + 1.

home(Homes, Home, Atom) :-
    arg(Atom, Homes, Home).

found(Find, Items, Found) :-
    items_parts(Items, [], Parts),
    convlist(Find, Parts, Found).

findings(none, Theory, Board, _, Find, Antecedent, Found) :-
    !,
    antecedent_slice(Theory, Board, Antecedent, slice(_, _, Parts, _)),
    convlist(Find, Parts, Found).
findings(Shared, _, Board, Homes, Find, Antecedent, Found) :-
    constraint(Antecedent, true, 1, 1, Evidence),
    awake_further(Board, Evidence, New, Touched),
    convlist(known_home(Homes), Touched, Visited0),
    sort(1, @<, Visited0, Visited),
    pairs_keys_values(Visited, Numbers, Groups),
    append(Groups, Old),
    current_items(Board, Old, Renewed),
    append(New, Renewed, Items),
    found(Find, Items, Own),
    convlist(untouched(Numbers), Shared, Inherited),
    append([Own|Inherited], Found).

known_home(Homes, Atom, Home) :-
    arg(Atom, Homes, Home),
    nonvar(Home).

untouched(Numbers, Number-Found, Found) :-
    \+ ord_memberchk(Number, Numbers).
