:- module(pdr_tolerance,
          [ tolerates/3,                % +Theory, :Keep, +Default
            conflicts/4,                % +Theory, +Default, :Keep, -Cores
            verification/3              % +Theory, +Default, -Belief
          ]).
:- use_module('../base/formula').
:- use_module('../search/conflict').
:- use_module('../theory/theory').

/** <module> Tolerance

A model verifies a default if it satisfies it and makes its antecedent certain. A
set of defaults tolerates one if, with the strict facts, it has a model that verifies
it. Otherwise the set is in conflict with it.

A set is given as a test Keep on defaults, which the default in question passes.
The facts must have a model all together: see modelless_part/2.
*/

:- meta_predicate
    tolerates(+, 1, +),
    conflicts(+, +, 1, -).

%!  tolerates(+Theory, :Keep, +Default) is semidet.

tolerates(Theory, Keep, Default) :-
    verification(Theory, Default, Verified),
    satisfiable(Theory, Keep, Verified).

%!  conflicts(+Theory, +Default, :Keep, -Cores) is det.
%
%   Cores are disjoint minimal subsets that are in conflict with Default. There
%   are none just if it is tolerated.

conflicts(Theory, Default, Keep, Cores) :-
    verification(Theory, Default, Verified),
    minimal_conflicts(Theory, Keep, Verified, Cores).

%!  verification(+Theory, +Default, -Belief) is det.
%
%   Belief says that the antecedent of Default is certain.

verification(Theory, Default, Belief) :-
    default_antecedent(Theory, Default, Antecedent),
    constraint(Antecedent, true, 1, 1, Belief).
