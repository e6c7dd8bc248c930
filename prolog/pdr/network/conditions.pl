:- module(pdr_conditions,
          [ condition/3,                % +Checked, :Literal, -Condition
            all_of/2,                   % +Conditions, -Condition
            any_of/2,                   % +Conditions, -Condition
            negated/2,                  % +Condition, -Negation
            condition_variables/2,      % +Condition, -Variables
            state_classes/3,            % +Conditions, +Variable, -Classes
            in_class/3,                 % +Class, +Condition, -Simplified
            possible/1,                 % +Condition
            literal_in/2,               % +Condition, ?Literal
            linked/4,                   % +Variables, +Conditions, -Linked, -Others
            without_variable/3          % +Variable, +Conditions, -Projection
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../base/bridge').
:- set_prolog_flag(optimise, true).

/** <module> Conditions on the states of a network's variables

  | `true`, `false`           | |
  | `in(Variable, Yes, No)`   | Variable has one of the states Yes, and none of No. Both are bit sets, and not empty |
  | `and(Parts)`, `or(Parts)` | At least two parts, with one `in` at most for each variable |
  | `iff(F, G)`               | |

A threshold or a choice of values is one literal, so nothing has to say that states exclude each
other. A formula about one variable is always a literal or a constant.
*/

:- meta_predicate condition(+, 2, -).

%!  condition(+Checked, :Literal, -Condition) is det.
%
%   call(Literal, Proposition, Condition) translates the propositions of the Checked formula.

condition(true, _, true).
condition(false, _, false).
condition(atom(Proposition), Literal, Condition) :-
    call(Literal, Proposition, Condition).
condition(not(Checked), Literal, Condition) :-
    condition(Checked, Literal, Positive),
    negated(Positive, Condition).
condition(and(Checked), Literal, Condition) :-
    conditions(Checked, Literal, Parts),
    all_of(Parts, Condition).
condition(or(Checked), Literal, Condition) :-
    conditions(Checked, Literal, Parts),
    any_of(Parts, Condition).
condition(implies(F, G), Literal, Condition) :-
    condition(or([not(F), G]), Literal, Condition).
condition(iff(F0, G0), Literal, Condition) :-
    conditions([F0, G0], Literal, [F, G]),
    equivalence(F, G, Condition).
condition(at_most_one(Checked), Literal, Condition) :-
    conditions(Checked, Literal, Parts),
    at_most_one(Parts, Condition, _).
condition(exactly_one(Checked), Literal, Condition) :-
    condition(and([or(Checked), at_most_one(Checked)]), Literal, Condition).

conditions([], _, []).
conditions([Checked|More], Literal, [Condition|Conditions]) :-
    condition(Checked, Literal, Condition),
    conditions(More, Literal, Conditions).

%   By halves, which keeps the size near linear.

at_most_one([], true, true) :- !.
at_most_one([Part], true, None) :- !,
    negated(Part, None).
at_most_one(Parts, Few, None) :-
    length(Parts, Count),
    Half is Count // 2,
    length(Left, Half),
    append(Left, Right, Parts),
    at_most_one(Left, FewLeft, NoneLeft),
    at_most_one(Right, FewRight, NoneRight),
    maplist(all_of, [[FewLeft, NoneRight], [NoneLeft, FewRight], [NoneLeft, NoneRight]], [OnLeft, OnRight, None]),
    any_of([OnLeft, OnRight], Few).

equivalence(F, G, Condition) :-
    (   (   atom(F)
        ;   atom(G)
        ;   F = in(Variable, _, _),
            G = in(Variable, _, _)
        )
    ->  maplist(negated, [F, G], Negations),
        maplist(all_of, [[F, G], Negations], Cases),
        any_of(Cases, Condition)
    ;   Condition = iff(F, G)
    ).

%!  all_of(+Conditions, -Condition) is det.
%!  any_of(+Conditions, -Condition) is det.

all_of(Conditions, Condition) :-
    joined(and, true, false, Conditions, Condition).

any_of(Conditions, Condition) :-
    joined(or, false, true, Conditions, Condition).

joined(Connective, Unit, Zero, Conditions, Condition) :-
    flattened(Conditions, Connective, Unit, Flat),
    sort(Flat, Sorted),
    (   Sorted \= [Zero|_],
        merged(Sorted, Connective, Parts)
    ->  (   Parts == []
        ->  Condition = Unit
        ;   Parts = [Only]
        ->  Condition = Only
        ;   Condition =.. [Connective, Parts]
        )
    ;   Condition = Zero
    ).

flattened([], _, _, []).
flattened([Part|Parts], Connective, Unit, Flat) :-
    (   Part == Unit
    ->  Flat = Rest
    ;   functor(Part, Connective, 1)
    ->  arg(1, Part, Inner),
        append(Inner, Rest, Flat)
    ;   Flat = [Part|Rest]
    ),
    flattened(Parts, Connective, Unit, Rest).

%   Sorting has put a variable's literals side by side. Fails if they decide the whole.

merged([], _, []).
merged([Part|Parts], Connective, Merged) :-
    (   Part = in(Variable, Yes1, No1),
        Parts = [in(Variable, Yes2, No2)|Rest]
    ->  (   Connective == and
        ->  Yes is Yes1 /\ Yes2, No is No1 \/ No2
        ;   Yes is Yes1 \/ Yes2, No is No1 /\ No2
        ),
        Yes =\= 0,
        No =\= 0,
        merged([in(Variable, Yes, No)|Rest], Connective, Merged)
    ;   Merged = [Part|More],
        merged(Parts, Connective, More)
    ).

%!  negated(+Condition, -Negation) is det.

negated(true, false).
negated(false, true).
negated(in(Variable, Yes, No), in(Variable, No, Yes)).
negated(and(Parts), or(Negations)) :-
    maplist(negated, Parts, Negations).
negated(or(Parts), and(Negations)) :-
    maplist(negated, Parts, Negations).
negated(iff(F, G), iff(NotF, G)) :-
    negated(F, NotF).

%!  condition_variables(+Condition, -Variables:ordset) is det.

condition_variables(Condition, Variables) :-
    findall(Variable, literal_in(Condition, in(Variable, _, _)), Found),
    sort(Found, Variables).

%!  literal_in(+Condition, ?Literal) is nondet.

literal_in(in(Variable, Yes, No), in(Variable, Yes, No)).
literal_in(and(Parts), Literal) :- member(Part, Parts), literal_in(Part, Literal).
literal_in(or(Parts), Literal) :- member(Part, Parts), literal_in(Part, Literal).
literal_in(iff(F, G), Literal) :- ( literal_in(F, Literal) ; literal_in(G, Literal) ).

%!  state_classes(+Conditions, +Variable, -Classes) is det.
%
%   Classes are literals that divide the states of Variable as finely as Conditions, which mention it, do.

state_classes(Conditions, Variable, Classes) :-
    findall(Yes-No, literal_in(and(Conditions), in(Variable, Yes, No)), Found),
    sort(Found, [Yes-No|Cuts]),
    foldl(divided, Cuts, [Yes, No], Sets),
    findall(in(Variable, Set, Rest), ( member(Set, Sets), Rest is (Yes \/ No) - Set ), Classes).

divided(Yes-No, Sets0, Sets) :-
    findall(Part, ( member(Set, Sets0), member(Side, [Yes, No]), Part is Set /\ Side, Part =\= 0 ), Sets).

%!  in_class(+Class, +Condition, -Simplified) is det.
%
%   Simplified is Condition where the literal Class holds.

in_class(Class, Condition, Simplified) :-
    simplified(Condition, Class, Simplified).

simplified(true, _, true).
simplified(false, _, false).
simplified(in(Variable, Yes, No), in(Known, States, _), Simplified) :-
    (   Variable == Known, States /\ No =:= 0
    ->  Simplified = true
    ;   Variable == Known, States /\ Yes =:= 0
    ->  Simplified = false
    ;   Simplified = in(Variable, Yes, No)
    ).
simplified(and(Parts0), Class, Simplified) :-
    maplist(in_class(Class), Parts0, Parts),
    all_of(Parts, Simplified).
simplified(or(Parts0), Class, Simplified) :-
    maplist(in_class(Class), Parts0, Parts),
    any_of(Parts, Simplified).
simplified(iff(F0, G0), Class, Simplified) :-
    maplist(in_class(Class), [F0, G0], [F, G]),
    equivalence(F, G, Simplified).

%!  possible(+Condition) is semidet.
%
%   Some combination of states meets Condition.

possible(true).
possible(in(_, _, _)).
possible(or(Parts)) :-
    member(Part, Parts),
    possible(Part),
    !.
possible(iff(F, G)) :-
    possible_by_cases(iff(F, G)).
possible(and(Parts)) :-
    partition(is_literal, Parts, Literals, Compounds),
    each_possible(Compounds, Literals).

is_literal(in(_, _, _)).

%   Parts that share no variable are tried apart, so that a failure in one does not retry the others.

each_possible([], _).
each_possible([Part|Parts], Literals) :-
    condition_variables(Part, Variables),
    linked(Variables, Parts, Linked, Others),
    condition_variables(and([Part|Linked]), Reached),
    include(mentions(Reached), Literals, Known),
    append(Known, [Part|Linked], Group),
    possible_by_cases(and(Group)),
    each_possible(Others, Literals).

possible_by_cases(Condition) :-
    checkpoint,
    once(literal_in(Condition, in(Variable, _, _))),
    state_classes([Condition], Variable, Classes),
    member(Class, Classes),
    in_class(Class, Condition, Rest),
    possible(Rest),
    !.

%!  linked(+Variables:ordset, +Conditions, -Linked, -Others) is det.
%
%   Linked are the Conditions that mention one of Variables, or share a variable with one that is linked.

linked(Variables, Conditions, Linked, Others) :-
    partition(mentions(Variables), Conditions, Near, Far),
    (   Near == []
    ->  Linked = [],
        Others = Far
    ;   condition_variables(and(Near), Reached),
        append(Near, More, Linked),
        linked(Reached, Far, More, Others)
    ).

mentions(Variables, Condition) :-
    literal_in(Condition, in(Variable, _, _)),
    ord_memberchk(Variable, Variables),
    !.

%!  without_variable(+Variable, +Conditions, -Projection) is det.
%
%   All of Projection hold just where all of Conditions do for some state of Variable.

without_variable(Variable, Conditions, Projection) :-
    partition(mentions([Variable]), Conditions, Near, Far),
    (   Near == []
    ->  Projection = Far
    ;   state_classes(Near, Variable, Classes),
        findall(Case, ( member(Class, Classes), in_class(Class, and(Near), Case) ), Cases),
        any_of(Cases, Some),
        decision_tree(Some, Tree),
        flattened([Tree|Far], and, true, Projection)
    ).

%   A tree is no larger than a table over its variables, however many projections lie behind it.

decision_tree(Condition, Tree) :-
    checkpoint,
    (   condition_variables(Condition, [Variable, _|_])
    ->  state_classes([Condition], Variable, Classes),
        findall(Class-Branch,
                ( member(Class, Classes), in_class(Class, Condition, Rest), decision_tree(Rest, Branch) ),
                Branches),
        (   Branches = [_-Same|_],
            forall(member(_-Branch, Branches), Branch == Same)
        ->  Tree = Same
        ;   findall(Case, ( member(Class-Branch, Branches), all_of([Class, Branch], Case) ), Cases),
            any_of(Cases, Tree)
        )
    ;   Tree = Condition
    ).
