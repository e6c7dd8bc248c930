:- module(pdr_background,
          [ allowed/3,                  % +Theory, +Variable, -Background
            ancestral_facts/3,          % +Theory, +Variable, -Ids
            implies/3,                  % +Background, +Condition, +Other
            more_specific/3             % +Background, +Condition, +Other
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../theory/cache').
:- use_module(conditions).
:- use_module(families).

/** <module> Which of two conditions is the more specific

That is judged against a background: a list of conditions on a variable's parents, which hold just
in the rows that the certain strict facts of its ancestors allow. In any other row, which only an
intervention reaches, the background is empty.

Strict facts leave each row of an ancestor some state. So they bear on the parents only along a
chain of such facts, and other ancestors are never visited.
*/

%!  allowed(+Theory, +Variable, -Background) is det.

allowed(Theory, Variable, Background) :-
    family(Theory, Variable, family(Parents, _)),
    jointly_allowed(Theory, Parents, Background).

%   The latest of Variables is no ancestor of the others, so it gives way to its own parents.

jointly_allowed(Theory, Variables0, Background) :-
    include(has_certainties(Theory), Variables0, Variables),
    (   Variables == []
    ->  Background = []
    ;   cached(Theory, allowed(Variables0), Background, projected(Theory, Variables0, Variables, Background))
    ).

has_certainties(Theory, Variable) :-
    certainties(Theory, Variable, [_|_]).

projected(Theory, Kept, Bound, Background) :-
    map_list_to_pairs(variable_order(Theory), Bound, Pairs),
    max_member(_-Latest, Pairs),
    certainties(Theory, Latest, Certainties),
    pairs_values(Certainties, Own),
    condition_variables(and(Own), Mentioned),
    ord_union(Kept, Mentioned, All, Added),
    ord_del_element(All, Latest, Earlier),
    jointly_allowed(Theory, Earlier, Inherited),
    append(Own, Inherited, Conditions),
    foldl(without_variable, Added, Conditions, Background).

%   Certainties are `Id-Condition` for each certain strict fact of Variable that says something.

certainties(Theory, Variable, Certainties) :-
    cached(Theory, certain(Variable), Certainties,
           (   family(Theory, Variable, family(_, Rules)),
               findall(Certainty, ( is_list(Rules), member(Rule, Rules), certainty(Variable, Rule, Certainty) ),
                       Certainties)
           )).

certainty(Variable, rule(Id, strict, Head, Condition, Bounds), Id-Implication) :-
    (   Bounds == 1-1
    ->  Head = Yes-No
    ;   Bounds == 0-0,
        Head = No-Yes
    ),
    No =\= 0,
    negated(Condition, Otherwise),
    ( Yes =:= 0 -> Implication = Otherwise ; any_of([Otherwise, in(Variable, Yes, No)], Implication) ),
    Implication \== true.

%!  ancestral_facts(+Theory, +Variable, -Ids:ordset) is det.
%
%   Ids are the facts behind allowed/3.

ancestral_facts(Theory, Variable, Ids) :-
    family(Theory, Variable, family(Parents, _)),
    facts_above(Parents, Theory, Parents, [], Ids).

facts_above([], _, _, Ids, Ids) :- !.
facts_above(Variables, Theory, Seen0, Ids0, Ids) :-
    maplist(certainties(Theory), Variables, Lists),
    append(Lists, Certainties),
    pairs_keys_values(Certainties, Found, Conditions),
    sort(Found, New),
    ord_union(Ids0, New, Ids1),
    condition_variables(and(Conditions), Mentioned),
    ord_union(Seen0, Mentioned, Seen, Unseen),
    facts_above(Unseen, Theory, Seen, Ids1, Ids).

%!  implies(+Background, +Condition, +Other) is semidet.
%!  more_specific(+Background, +Condition, +Other) is semidet.
%
%   Condition is more specific if it implies Other, and Other does not imply it.

implies(Background, Condition, Other) :-
    negated(Other, Otherwise),
    all_of([Condition, Otherwise], Exception),
    (   Background == []
    ->  \+ possible(Exception)
    ;   condition_variables(Exception, Variables),
        linked(Variables, Background, Linked, _),
        all_of([Exception|Linked], Allowed),
        \+ possible(Allowed)
    ).

more_specific(Background, Condition, Other) :-
    Condition \== Other,
    implies(Background, Condition, Other),
    \+ implies(Background, Other, Condition).
