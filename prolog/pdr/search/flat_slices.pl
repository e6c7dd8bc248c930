:- module(pdr_flat_slices,
          [ flat_findings/5             % +Theory, :Find, +Classes, -Findings, -Others
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../theory/theory').
:- use_module(parts).
:- use_module(propagation).
:- set_prolog_flag(optimise, true).

/** <module> Slices that end after one step

In a table of findings and diseases, an antecedent is a few atoms, and making them certain only
puts intervals on other atoms, its heads. Every other item that watches one of those stays vacuous,
by an atom that is free to be false. Such a slice needs no propagation, and no search for its parts.
*/

:- meta_predicate flat_findings(+, 2, +, -, -).

most_watchers(32).

%!  flat_findings(+Theory, :Find, +Classes:pairs, -Findings:pairs, -Others:pairs) is det.
%
%   As antecedent_findings/5, for the Classes whose slices are flat. Others are the rest.

flat_findings(Theory, Find, Classes, Findings, Others) :-
    theory_size(Theory, AtomCount, _),
    compound_name_arity(Values, values, AtomCount),
    compound_name_arity(Known, known, AtomCount),
    foldl(class_findings(context(Theory, Values, Known), Find), Classes, Findings-Others, []-[]).

class_findings(Context, Find, Class, Findings0-Others0, Findings-Others) :-
    checkpoint,
    Class = Antecedent-_,
    (   findall(Found, ( flat_parts(Context, Antecedent, Parts), convlist(Find, Parts, Found) ), [Own])
    ->  Findings0-Others0 = [Class-Own|Findings]-Others
    ;   Findings0-Others0 = Findings-[Class|Others]
    ).

flat_parts(Context, Antecedent, Parts) :-
    ( Antecedent = and-Atoms -> true ; Atoms = [Antecedent] ),
    Context = context(_, Values, _),
    maplist(made_certain(Values), Atoms),
    foldl(watchers(Context), Atoms, Direct, []),
    split(Direct, Values, Rates0, [], Vacuous),
    pairs_keys(Rates0, Repeated),
    sort(Repeated, Heads),
    maplist(needed(Values), Heads),
    foldl(watchers(Context), Heads, Further, Vacuous),
    split(Further, Values, All, Rates0, _),
    sort(All, Sorted),
    group_pairs_by_key(Sorted, Groups),
    pairs_keys(Groups, Heads),
    maplist(head_part, Groups, Parts).

made_certain(Values, Atom) :-
    integer(Atom),
    Atom > 0,
    arg(Atom, Values, true).

needed(Values, Atom) :-
    arg(Atom, Values, needed).

head_part(Head-Items, Part) :-
    items_part([Head], Items, Part).

%   Rates has `Head-Item` for the items that are intervals. Fails if one is neither that nor Vacuous.

split([], _, Rates, Rates, []).
split([Watcher|Watchers], Values, Rates0, Rates, Vacuous0) :-
    Watcher = Free-item(Id, Kind, Written),
    (   member(Atom, Free),
        arg(Atom, Values, Value),
        var(Value)
    ->  Rates0 = Rates1,
        Vacuous0 = [Watcher|Vacuous]
    ;   simplified(Written, Values, Constraint),
        atom_interval(Constraint, Head, _, _)
    ->  Rates0 = [Head-item(Id, Kind, Constraint)|Rates1],
        Vacuous0 = Vacuous
    ),
    split(Watchers, Values, Rates1, Rates, Vacuous).

%   A watcher is `Free-Item`, where each of Free is outside the background, and makes Item vacuous by being false.

watchers(context(Theory, _, Known), Atom, Watchers0, Watchers) :-
    arg(Atom, Known, Slot),
    (   nonvar(Slot)
    ->  Own = Slot
    ;   watching(Theory, Atom, Ids),
        length(Ids, Count),
        most_watchers(Most),
        (   Count =< Most,
            \+ is_value(Theory, Atom)       % its variable's constraint is long, and no interval
        ->  maplist(watcher(Theory), Ids, Own)
        ;   Own = too_many
        ),
        nb_setarg(Atom, Known, Own)
    ),
    append(Own, Watchers, Watchers0).

watcher(Theory, Id, Free-Item) :-
    theory_item(Theory, Id, Item),
    Item = item(_, _, Constraint),
    vacating(Constraint, Literals),
    convlist(free_atom(Theory), Literals, Free).

free_atom(Theory, Literal, Atom) :-
    Literal < 0,
    Atom is -Literal,
    is_free(Theory, Atom).
