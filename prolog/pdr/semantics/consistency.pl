:- module(pdr_consistency,
          [ is_consistent/1,            % +Theory
            must_be_consistent/1        % +Theory
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module('../search/blame').
:- use_module('../search/conflict').
:- use_module('../search/parts').
:- use_module('../search/slice').
:- use_module(tolerance).
:- use_module(z_partition).

/** <module> Consistency, and what to blame without it

A theory is consistent if its strict facts have a model and each tier of its
defaults has a z-partition.
*/

%!  is_consistent(+Theory) is semidet.

is_consistent(Theory) :-
    ranking(Theory, Outcome),
    Outcome == ranked.

%!  must_be_consistent(+Theory) is det.
%
%   @error pdr_inconsistent(Kind, Facts), where Facts are inconsistent by
%   themselves and none can be spared. Kind is `strict` or `defaults`.

must_be_consistent(Theory) :-
    is_consistent(Theory),
    !.
must_be_consistent(Theory) :-
    cached(Theory, fault, Kind-Ids, fault(Theory, Kind, Ids)),
    maplist(theory_fact(Theory), Ids, Facts),
    throw(error(pdr_inconsistent(Kind, Facts), _)).

fault(Theory, strict, Ids) :-
    background(Theory, Parts),
    member(Part, Parts),
    part_conflict(Theory, any, no_default, Part, _),
    !,
    part_facts(Part, Facts),
    exclude(is_default(Theory), Facts, Strict),
    blamed(Theory, Strict, true, Ids).
fault(Theory, defaults, Ids) :-
    ranking(Theory, Outcome),
    suspects(Outcome, Theory, Suspects),
    Declaration = fact(variable(_, _, _), _),
    findall(Declaration, theory_fact(Theory, _, Declaration), Numeric),
    needed(Suspects, Theory-Numeric, [], Ids).

suspects(modelless(Priority, Part), Theory, Suspects) :-
    part_facts(Part, All),
    partition(is_default(Theory), All, Defaults, Strict),
    include(in_tier(Theory, Priority), Defaults, Tier),
    append(Strict, Tier, Facts),
    blamed(Theory, Facts, true, Suspects).
suspects(stuck(Stuck), Theory, Suspects) :-
    Stuck = [First|_],
    entangled([First], Theory, Stuck, [First], Suspects).

%   Follows conflicts from default to default, until each suspect has its own among the suspects.

entangled([], _, _, Suspects, Suspects).
entangled([Default|Agenda0], Theory, Stuck, Suspects0, Suspects) :-
    verification(Theory, Default, Evidence),
    new_assignment(Theory, 0, Assignment),
    slice(Assignment, Evidence, true, slice(_, _, Parts, forced(_, Used))),
    once(( member(Part, Parts), part_conflict(Theory, any, among(Stuck), Part, Core) )),
    part_facts(Part, Facts),
    exclude(is_default(Theory), Facts, Strict),
    append([Used, Strict, Core], Candidates),
    blamed(Theory, Candidates, Evidence, Ids),
    ord_union(Suspects0, Ids, Suspects1, New),
    include(is_default(Theory), New, Defaults),
    append(Defaults, Agenda0, Agenda),
    entangled(Agenda, Theory, Stuck, Suspects1, Suspects).

%   Comparisons mean nothing without their Numeric variables, which are never suspects.

needed([], _, Needed, Ids) :-
    reverse(Needed, Ids).
needed([Id|Rest], Theory-Numeric, Needed, Ids) :-
    append(Needed, Rest, Others),
    maplist(theory_fact(Theory), Others, Listed),
    append(Numeric, Listed, Facts),
    (   with_theory(Facts, Smaller, is_consistent(Smaller))
    ->  needed(Rest, Theory-Numeric, [Id|Needed], Ids)
    ;   needed(Rest, Theory-Numeric, Needed, Ids)
    ).
