:- module(pdr_hierarchy,
          [ hierarchy_levels/5,         % +Theory, :Keep, +Classes, -Levels, -Others
            class/2                     % +Sources, -Class
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../language/declarations').
:- use_module('../theory/theory').
:- use_module(propagation).
:- autoload(stretches, [stretch_levels/5]).
:- set_prolog_flag(optimise, true).

/** <module> The ranks in a class hierarchy, in one pass

An atom is a plain class if making it certain does no more than make other plain classes
certain, its parents, rule some out, and put intervals on atoms that nothing else depends
on. It is tolerated just if those intervals meet, atom by atom.

A class is tolerated no sooner than its parents. So by the level R of its latest parent,
all that it inherits is ranked, except what the parents of level R have still to satisfy.
It has level R if that meets its own intervals, and otherwise R + 1.

A class is `class(Level, Strict, Unranked)`, with the intervals that hold for good, and
those that hold at Level. Both are `Size-Assoc`, and share their parts with the parents'.
*/

:- meta_predicate hierarchy_levels(+, 1, +, -, -).

%!  hierarchy_levels(+Theory, :Keep, +Classes:pairs, -Levels:list, -Others:pairs) is det.
%
%   Classes are `Antecedent-Ids`, for the defaults that pass Keep. Levels has the Ids of the plain
%   ones, level by level from 0, and Others are the rest. The defaults must have a model.

hierarchy_levels(Theory, Keep, Classes, Levels, Others) :-
    theory_size(Theory, AtomCount, _),
    compound_name_arity(Known, known, AtomCount),
    compound_name_arity(Disjoint, disjoint, AtomCount),
    forall(disjoint_class(Theory, Atom), nb_setarg(Atom, Disjoint, true)),
    theory_declarations(Theory, Declarations),
    (   declared_numeric(Declarations, _, _, _)
    ->  stretch_levels(Theory, Keep, Classes, Stretches, Rest)
    ;   Stretches-Rest = []-Classes
    ),
    foldl(class_level(context(Theory, Keep, Known, Disjoint)), Rest, Unsorted-Others, Stretches-[]),
    keysort(Unsorted, Sorted),
    group_pairs_by_key(Sorted, Groups),
    from_level(Groups, 0, Levels).

from_level([], _, []).
from_level([Level-Lists|Groups], Next, [Ids|Levels]) :-
    ( Level =:= Next -> append(Lists, Ids), Rest = Groups ; Ids = [], Rest = [Level-Lists|Groups] ),
    After is Next + 1,
    from_level(Rest, After, Levels).

%   Only a class that another rules out needs its own certainty among its intervals.

disjoint_class(Theory, Atom) :-
    theory_size(Theory, _, FactCount),
    between(1, FactCount, Id),
    theory_item(Theory, Id, item(_, strict, certain(or-[First, Second]))),
    (   Second = and-Literals
    ->  member(Literal, Literals)
    ;   integer(Second), Second < 0,
        member(Literal, [First, Second])
    ),
    integer(Literal), Literal < 0,
    Atom is -Literal.

class_level(Context, Antecedent-Ids, Levels0-Others0, Levels-Others) :-
    (   integer(Antecedent),
        Antecedent > 0
    ->  role(Context, Antecedent, Role)
    ;   Role = other
    ),
    (   Role = class(Level, _, _)
    ->  Levels0 = [Level-Ids|Levels], Others0 = Others
    ;   Levels0 = Levels, Others0 = [Antecedent-Ids|Others]
    ).

%   Role is a class; `trait(Base)` for an atom that only its base rates mention, with those as a class of
%   level 0; `unwatched`; or `other`. An atom on a cycle finds itself marked as `other`.

role(Context, Atom, Role) :-
    Context = context(Theory, _, Known, _),
    arg(Atom, Known, Found),
    (   nonvar(Found)
    ->  Role = Found
    ;   Found = other,
        checkpoint,
        watching(Theory, Atom, Ids),
        (   Ids == []
        ->  Role = unwatched
        ;   \+ is_value(Theory, Atom)
        ->  watched_role(Context, Atom, Ids, Role)
        ;   Role = other
        ),
        setarg(Atom, Known, Role)
    ).

watched_role(Context, Atom, Ids, Role) :-
    (   foldl(rates(Context, Atom), Ids, Rates, [])
    ->  maplist(inherited(Context), Rates, Found),
        arg(4, Context, Disjoint),
        arg(Atom, Disjoint, Mark),
        ( Mark == true -> Sources = [[]-[rate(strict, Atom, 1-1)]|Found] ; Sources = Found ),
        (   \+ memberchk(other, Sources),
            class(Sources, Class)
        ->  Role = Class
        ;   Role = other
        )
    ;   foldl(rates(Context, true), Ids, Rates, []),
        maplist(own, Rates, Sources),
        class(Sources, Base)
    ->  Role = trait(Base)
    ;   Role = other
    ).

%   The item Id has the condition Given, and puts these intervals on atoms.

rates(context(Theory, Keep, _, _), Given, Id, Rates0, Rates) :-
    theory_item(Theory, Id, item(_, Kind, Constraint)),
    (   Kind == default,
        \+ call(Keep, Id)
    ->  Rates0 = Rates
    ;   ( Kind == default -> default_antecedent(Theory, Id, Given) ; true ),
        consequents(Constraint, Given, Constraints),
        foldl(rate(Kind), Constraints, Rates0, Rates)
    ).

consequents(within(Psi, Given, L, U), Given, [within(Psi, true, L, U)]).
consequents(certain(F), Given, Constraints) :-
    (   Given == true
    ->  Psi = F
    ;   F = or-[First, Second],
        Negated is -Given,
        ( First == Negated -> Psi = Second ; Second == Negated, Psi = First )
    ),
    conjuncts(certain(Psi), Constraints).

rate(Kind, Constraint, [rate(Kind, Atom, L-U)|Rates], Rates) :-
    atom_interval(Constraint, Atom, L, U).

%   A source is `Parents-Rates`, or `other` if the class is not plain.

own(Rate, []-[Rate]).

inherited(context(Theory, _, _, _), Rate, []-[Rate]) :-
    Rate = rate(strict, Atom, 0-0),
    Negated is -Atom,
    watching(Theory, Negated, []),
    !.
inherited(Context, Rate, Source) :-
    Rate = rate(Kind, Atom, Interval),
    role(Context, Atom, Role),
    (   Role == unwatched
    ->  Source = []-[Rate]
    ;   Role = trait(Base)
    ->  Source = [Base]-[Rate]
    ;   Role = class(_, _, _), Kind-Interval == strict-(1-1)
    ->  Source = [Role]-[]
    ;   Source = other
    ).

%!  class(+Sources, -Class) is semidet.
%
%   Fails if no level would do.

class(Sources, class(Level, Strict, Unranked)) :-
    pairs_keys_values(Sources, ParentLists, RateLists),
    append(ParentLists, Parents),
    append(RateLists, Rates),
    empty_assoc(None),
    foldl(from_parent, Parents, 0-(0-None), Latest-Inherited),
    foldl(with_rate(strict), Rates, Inherited, Strict),
    foldl(with_rate(default), Rates, Strict, Own),
    (   foldl(still_unranked(Latest), Parents, Own, All)
    ->  Level = Latest, Unranked = All
    ;   Level is Latest + 1, Unranked = Own
    ).

from_parent(class(Level, Its, _), Latest0-Strict0, Latest-Strict) :-
    Latest is max(Latest0, Level),
    meet(Its, Strict0, Strict).

still_unranked(Latest, class(Level, _, Its), Intervals0, Intervals) :-
    (   Level =:= Latest
    ->  meet(Its, Intervals0, Intervals)
    ;   Intervals = Intervals0
    ).

with_rate(Wanted, rate(Kind, Atom, Interval), Intervals0, Intervals) :-
    (   Kind == Wanted
    ->  narrowed(Atom-Interval, Intervals0, Intervals)
    ;   Intervals = Intervals0
    ).

meet(Size1-Assoc1, Size2-Assoc2, Both) :-
    (   Size1 > Size2
    ->  meet(Size2-Assoc2, Size1-Assoc1, Both)
    ;   ( Size1 =:= 0 ; same_term(Assoc1, Assoc2) )
    ->  Both = Size2-Assoc2
    ;   assoc_to_list(Assoc1, Pairs),
        foldl(narrowed, Pairs, Size2-Assoc2, Both)
    ).

narrowed(Atom-(L-U), Size0-Assoc0, Size-Assoc) :-
    (   get_assoc(Atom, Assoc0, L0-U0)
    ->  Size = Size0,
        (   L =< L0, U >= U0
        ->  Assoc = Assoc0
        ;   Low is max(L, L0), High is min(U, U0),
            Low =< High,
            put_assoc(Atom, Assoc0, Low-High, Assoc)
        )
    ;   Size is Size0 + 1,
        put_assoc(Atom, Assoc0, L-U, Assoc)
    ).
