:- module(pdr_deep_slices,
          [ deep_findings/5             % +Theory, :Keep, :Find, +Classes, -Findings
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(parts).
:- use_module(propagation).
:- use_module(pruning).

/** <module> Tolerance where each antecedent sets off a long chain

Slicing each antecedent to the end would cost the square of the theory. Three things avoid it:

  - A model in which many antecedents are certain tolerates them all, so they are tried together.
  - What can be pruned from the whole theory without touching an antecedent is left out of its slice.
  - A conflict is mostly near the antecedent, so the slice is deepened step by step.
*/

:- meta_predicate deep_findings(+, 1, 2, +, -).

depths([4, 12, inf]).
most_attempts(6).

%!  deep_findings(+Theory, :Keep, :Find, +Classes:pairs, -Findings:pairs) is det.
%
%   As antecedent_findings/5, but no class is left with `unexplored` alone.

deep_findings(Theory, Keep, Find, Classes, Findings) :-
    new_assignment(Theory, 0, Assignment),
    most_attempts(Attempts),
    together(Classes, Attempts, search(Theory, Assignment, Keep, Find), Findings-Rest, Singles-[]),
    (   Rest == []
    ->  Singles = []
    ;   cached(Theory, times, ItemTimes-AtomTimes, removal_times(Theory, ItemTimes, AtomTimes)),
        Times = times(Keep, ItemTimes, AtomTimes),
        findall(Class-Found, ( member(Class, Rest), alone(Assignment, Times, Find, Class, Found) ), Singles)
    ).

together(Classes, Attempts, Search, Findings0-Rest0, Findings-Rest) :-
    empty_assoc(None),
    foldl(joined, Classes, None-Group-Others, _-[]-[]),
    (   Attempts > 0,
        Group = [_, _, _|_]
    ->  group_culprits(Search, Group, Culprits, Innocent),
        (   Culprits == []
        ->  findall(Class-[], member(Class, Group), Findings0, Findings1),
            Again = Others
        ;   Findings0 = Findings1,
            append(Innocent, Others, Again)
        ),
        append(Culprits, Rest1, Rest0),
        Left is Attempts - 1,
        together(Again, Left, Search, Findings1-Rest1, Findings-Rest)
    ;   Findings0 = Findings,
        append(Classes, Rest, Rest0)
    ).

%   A class joins the group unless its antecedent plainly contradicts the others.

joined(Class, Literals0-Group0-Others0, Literals-Group-Others) :-
    Class = Antecedent-_,
    conjuncts(Antecedent, Conjuncts),
    (   foldl(new_literal, Conjuncts, Literals0, Literals)
    ->  Group0 = [Class|Group], Others0 = Others
    ;   Literals = Literals0, Group0 = Group, Others0 = [Class|Others]
    ).

new_literal(Literal, Literals0, Literals) :-
    integer(Literal),
    Atom is abs(Literal),
    (   get_assoc(Atom, Literals0, Known)
    ->  Known == Literal, Literals = Literals0
    ;   put_assoc(Atom, Literals0, Literal, Literals)
    ).

%   Culprits are none just if Group is tolerated. They are the classes that its conflicts mention, or else all.

group_culprits(search(Theory, Assignment, Keep, Find), Group, Culprits, Innocent) :-
    findall(Antecedent, member(Antecedent-_, Group), Antecedents),
    junction(and, Antecedents, All),
    findall(Core,
            ( found_within(Assignment, All, kept_item(Keep), inf, Find, Found), member(conflict(Core, _), Found) ),
            Cores),
    append(Cores, Ids),
    maplist(theory_constraint(Theory), Ids, Constraints),
    formula_atoms(and-Constraints, Atoms),
    partition(mentions(Atoms), Group, Blamed, Unblamed),
    (   Cores \== [], Blamed == []
    ->  Culprits-Innocent = Group-[]
    ;   Culprits-Innocent = Blamed-Unblamed
    ).

mentions(Atoms, Antecedent-_) :-
    formula_atoms(Antecedent, Its),
    member(Atom, Its),
    ord_memberchk(Atom, Atoms).

%   When pruning removes each item, and makes each atom a coin. That order also serves any subset of the items.

removal_times(Theory, ItemTimes, AtomTimes) :-
    theory_size(Theory, AtomCount, FactCount),
    findall(Atoms-Item,
            ( between(1, FactCount, Id), theory_item(Theory, Id, Item),
              arg(3, Item, Constraint), formula_atoms(Constraint, Atoms) ),
            Members),
    removal_order(Members, Removals),
    compound_name_arity(ItemTimes, times, FactCount),
    compound_name_arity(AtomTimes, times, AtomCount),
    maplist(timed(ItemTimes, AtomTimes), Removals).

timed(ItemTimes, AtomTimes, removal(Id, Atom, Time)) :-
    arg(Id, ItemTimes, Time),
    arg(Atom, AtomTimes, Time).

alone(Assignment, times(Keep, ItemTimes, AtomTimes), Find, Antecedent-_, Found) :-
    progress("following long chains of defaults"),
    formula_atoms(Antecedent, Atoms),
    foldl(earliest(AtomTimes), Atoms, inf, Until),
    depths(Depths),
    member(Depth, Depths),
    found_within(Assignment, Antecedent, still_there(Keep, ItemTimes, Until), Depth, Find, Found),
    Found \== [unexplored],
    !.

earliest(AtomTimes, Atom, Until0, Until) :-
    arg(Atom, AtomTimes, Time),
    ( nonvar(Time), Time < Until0 -> Until = Time ; Until = Until0 ).

still_there(Keep, ItemTimes, Until, Item) :-
    kept_item(Keep, Item),
    arg(1, Item, Id),
    arg(Id, ItemTimes, Time),
    \+ ( nonvar(Time), Time < Until ).

found_within(Assignment, Antecedent, Test, Depth, Find, Found) :-
    constraint(Antecedent, true, 1, 1, Evidence),
    activated_within(Assignment, Evidence, Test, Depth, Items, Beyond),
    items_parts(Items, [], Parts),
    convlist(Find, Parts, Conflicts),
    append(Conflicts, Beyond, Found).
