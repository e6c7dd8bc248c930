:- module(pdr_specificity,
          [ outranks/3,                 % +Theory, +Default, +Other
            unrelated/3,                % +Theory, +Default, +Other
            within_class/3,             % +Theory, +Default, +Other
            plainly_within_class/3,     % +Theory, +Default, +Other
            can_hold/2                  % +Theory, +Formula
          ]).
:- use_module(library(lists)).
:- use_module('../base/formula').
:- use_module('../search/conflict').
:- use_module('../search/slice').
:- use_module('../theory/cache').
:- use_module('../theory/theory').

/** <module> How two defaults compare, in the eyes of their author

No semantics of the paper uses this. It tells a note which of two defaults was meant to win.
*/

%!  outranks(+Theory, +Default, +Other) is semidet.
%
%   Default has a higher priority, or the same one and a strictly more specific condition.

outranks(Theory, Default, Other) :-
    default_priority(Theory, Default, Own),
    default_priority(Theory, Other, Its),
    (   Own =:= Its
    ->  more_specific(Theory, Default, Other)
    ;   Own > Its
    ).

%   Any condition counts as more specific than none, since the proof would take in every other value of its variable.

more_specific(Theory, Default, Other) :-
    \+ default_antecedent(Theory, Default, true),
    (   default_antecedent(Theory, Other, true)
    ->  true
    ;   within_class(Theory, Default, Other),
        \+ within_class(Theory, Other, Default)
    ).

%!  unrelated(+Theory, +Default, +Other) is semidet.
%
%   They are of one tier, and neither's condition implies the other's.

unrelated(Theory, Default, Other) :-
    default_priority(Theory, Default, Priority),
    in_tier(Theory, Priority, Other),
    \+ within_class(Theory, Default, Other),
    \+ within_class(Theory, Other, Default).

%!  within_class(+Theory, +Default, +Other) is semidet.
%!  plainly_within_class(+Theory, +Default, +Other) is semidet.
%
%   With the strict facts, the condition of Default implies that of Other. It plainly does if it has all its conjuncts.

within_class(Theory, Default, Other) :-
    plainly_within_class(Theory, Default, Other),
    !.
within_class(Theory, Default, Other) :-
    default_antecedent(Theory, Default, Narrow),
    default_antecedent(Theory, Other, Wide),
    cached(Theory, implies(Narrow, Wide), Truth, ( implies(Theory, Narrow, Wide) -> Truth = true ; Truth = false )),
    Truth == true.

plainly_within_class(Theory, Default, Other) :-
    default_antecedent(Theory, Default, Narrow),
    default_antecedent(Theory, Other, Wide),
    conjuncts(Narrow, Given),
    conjuncts(Wide, Needed),
    subset(Needed, Given).

implies(Theory, Premise, Conclusion) :-
    negation(Conclusion, Denial),
    junction(and, [Premise, Denial], Exception),
    \+ can_hold(Theory, Exception).

%!  can_hold(+Theory, +Formula) is semidet.
%
%   The strict facts allow Formula to be certain.

can_hold(Theory, Formula) :-
    constraint(Formula, true, 1, 1, Evidence),
    new_assignment(Theory, 0, Assignment),
    slice(Assignment, Evidence, true, slice(_, _, Parts, _)),
    \+ ( member(Part, Parts), part_conflict(Theory, any, no_default, Part, _) ).
