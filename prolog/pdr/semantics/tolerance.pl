:- module(pdr_tolerance,
          [ tolerates/3,                % +Theory, :Keep, +Default
            conflicts/4,                % +Theory, +Default, :Keep, -Cores
            verification/3,             % +Theory, +Default, -Belief
            modelless_tier/3            % +Theory, -Priority, -Part
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/formula').
:- use_module('../search/conflict').
:- use_module('../search/parts').
:- use_module('../theory/theory').

/** <module> Tolerance

A model verifies a default if it satisfies it and makes its antecedent certain. A
set of defaults tolerates one if, with the strict facts, it has a model that verifies
it. Otherwise the set is in conflict with it. Only the defaults of its own tier count.

A set is given as a test Keep on defaults, which the default in question passes.
Each tier must have a model: see modelless_tier/3.
*/

:- meta_predicate
    tolerates(+, 1, +),
    conflicts(+, +, 1, -).

%!  tolerates(+Theory, :Keep, +Default) is semidet.

tolerates(Theory, Keep, Default) :-
    verification(Theory, Default, Verified),
    default_priority(Theory, Default, Priority),
    satisfiable(Theory, of_tier(Theory, Priority, Keep), Verified).

%!  conflicts(+Theory, +Default, :Keep, -Cores) is det.
%
%   Cores are disjoint minimal subsets that are in conflict with Default. There
%   are none just if it is tolerated.

conflicts(Theory, Default, Keep, Cores) :-
    verification(Theory, Default, Verified),
    default_priority(Theory, Default, Priority),
    minimal_conflicts(Theory, of_tier(Theory, Priority, Keep), Verified, Cores).

of_tier(Theory, Priority, Keep, Id) :-
    in_tier(Theory, Priority, Id),
    call(Keep, Id).

%!  verification(+Theory, +Default, -Belief) is det.
%
%   Belief says that the antecedent of Default is certain.

verification(Theory, Default, Belief) :-
    default_antecedent(Theory, Default, Antecedent),
    constraint(Antecedent, true, 1, 1, Belief).

%!  modelless_tier(+Theory, -Priority, -Part) is semidet.
%
%   Part shows that the strict facts and the defaults of Priority have no model. So such a
%   tier tolerates none of its defaults. Priority is arbitrary if the strict facts are to blame.

modelless_tier(Theory, Priority, Part) :-
    modelless_parts(Theory, Parts),
    member(Part, Parts),
    part_defaults(Part, Ids),
    maplist(default_priority(Theory), Ids, Repeated),
    sort([0|Repeated], Priorities),
    member(Priority, Priorities),
    part_conflict(Theory, any, in_tier(Theory, Priority), Part, _),
    !.
