:- module(pdr_stretches,
          [ stretch_levels/5            % +Theory, :Keep, +Classes, -Levels, -Others
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/formula').
:- use_module('../language/declarations').
:- use_module('../theory/theory').
:- use_module(conflict).
:- use_module(hierarchy, [class/2]).

/** <module> The ranks of conditions on one numeric variable, in one pass

Slicing each of a thousand conditions would walk the whole ladder a thousand times. But where
the conditions are stretches of the line that are nested or apart, and put intervals on atoms
that nothing else depends on, they are a class hierarchy as in pdr_hierarchy. The conditions
may share a context of other literals, as a life table's do for one sex.

A stretch is tolerated no sooner than the hierarchy says. It is tolerated then if it has a value
that no stretch inside it covers, or if one of those has the same level.

The cuts of a variable are the atoms First..Last. A stretch is `From-To`: the cut From holds and
the cut To does not, where First - 1 always holds and Last + 1 never does.
*/

:- meta_predicate stretch_levels(+, 1, +, -, -).

%!  stretch_levels(+Theory, :Keep, +Classes:pairs, -Levels:pairs, -Others:pairs) is det.
%
%   Classes are `Antecedent-Ids`, for the defaults that pass Keep. Levels has `Level-Ids` for
%   those that are stretches of a plain variable, and Others are the rest.

stretch_levels(Theory, Keep, Classes, Levels, Others) :-
    theory_declarations(Theory, Declarations),
    findall(Line, ( declared_numeric(Declarations, Name, _, _), line(Theory, Name, Line) ), Lines),
    foldl(line_levels(Theory, Keep), Lines, Classes-Levels, Others-[]).

line(Theory, Name, First-Last) :-
    theory_cuts(Theory, Name, Cuts),
    Cuts = [Lowest, _|_],
    last(Cuts, Highest),
    maplist(proposition_atom(Theory), [Lowest, Highest], [First, Last]).

line_levels(Theory, Keep, Line, Classes-Levels0, Others-Levels) :-
    map_list_to_pairs(class_context(Line), Classes, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    foldl(context_levels(Theory, Keep, Line), Groups, Others-Levels0, []-Levels).

class_context(Line, Antecedent-_, Key) :-
    (   condition(Line, Antecedent, Context, Cuts),
        Cuts \== []
    ->  Key = Context
    ;   Key = none
    ).

condition(Line, Antecedent, Context, Cuts) :-
    conjuncts(Antecedent, Literals),
    maplist(integer, Literals),
    partition(is_cut(Line), Literals, Cuts, Context).

% One pass over the theory must cost less than a walk along the ladder for each class.
context_levels(Theory, Keep, First-Last, Context-Classes, Others0-Levels0, Others-Levels) :-
    (   Context \== none,
        theory_size(Theory, _, FactCount),
        length(Classes, Count),
        4 * (Count - 1) * (Last - First) >= FactCount,
        plain_rates(Theory, Keep, First-Last, Context, Base, Stretches),
        class([[]-Base], Root),
        Top is Last + 1,
        nodes(Stretches, Root, Top, [], _, Levels0, Levels)
    ->  Others0 = Others
    ;   append(Classes, Others, Others0),
        Levels0 = Levels
    ).

stretch(First-Last, Cuts, From-To) :-
    Bottom is First - 1,
    Top is Last + 1,
    foldl(narrowed, Cuts, Bottom-Top, From-To),
    From < To.

narrowed(Literal, From0-To0, From-To) :-
    (   Literal > 0
    ->  From is max(From0, Literal), To = To0
    ;   From = From0, To is min(To0, -Literal)
    ).

is_cut(First-Last, Literal) :-
    abs(Literal) >= First,
    abs(Literal) =< Last.

%   Base are the rates with no condition. Stretches has `Stretch-Items`, each before those inside it. Fails
%   unless, in the context, all other items that mention the line or an atom that it rates can be vacuous.

plain_rates(Theory, Keep, Line, Context, Base, Stretches) :-
    theory_size(Theory, AtomCount, FactCount),
    compound_name_arity(Values, values, AtomCount),
    findall(Role,
            (   between(1, FactCount, Id),
                theory_item(Theory, Id, Item),
                \+ ( Item = item(_, default, _), \+ call(Keep, Id) ),
                once(role(Item, Theory, Line, Context, Values, Role))
            ),
            Roles),
    findall(Rate, ( member(base(Rates), Roles), member(Rate, Rates) ), Base),
    findall(Atom, ( member(on(_, _, Rates), Roles), member(rate(_, Atom, _), Rates) ), Repeated),
    sort(Repeated, Heads),
    \+ ( member(Literal, Context), touched(Line, Heads, Literal) ),
    convlist(vacuity(Line, Heads), Roles, Vacuities),
    append(Context, Vacuities, Demands),
    junction(and, Demands, Demanded),
    Demanded \== false,
    constraint(Demanded, true, 1, 1, Evidence),
    satisfiable(Theory, Keep, Evidence),
    findall(From/Wide-(Ids-Rates), ( member(on(From-To, Ids, Rates), Roles), Wide is -To ), Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall((From-To)-Items, ( member(From/Wide-Items, Groups), To is -Wide ), Stretches).

role(item(Id, strict, _), Theory, First-_, _, _, ladder) :-
    theory_fact(Theory, Id, fact(variable(Name, _, _), _)),
    line(Theory, Name, First-_).
role(item(Id, Kind, Constraint), Theory, Line, _, _, base(Rates)) :-
    \+ ( Kind == default, \+ default_antecedent(Theory, Id, true) ),
    rates(Line, Kind, Constraint, Rates).
role(item(Id, default, Constraint), Theory, Line, Context, Values, Role) :-
    default_antecedent(Theory, Id, Antecedent),
    condition(Line, Antecedent, Context, Cuts),
    Antecedent \== true,
    ( Cuts == [] -> Ids = [] ; Ids = [Id] ),
    (   on_stretch(Line, Context, Cuts, Values, default-Constraint, Stretch, Rates)
    ->  Role = on(Stretch, Ids, Rates)
    ;   Cuts \== [],
        Role = unranked
    ).
role(item(_, strict, Constraint), _, Line, Context, Values, on(Stretch, [], Rates)) :-
    vacating(Constraint, Vacating),
    include(is_cut(Line), Vacating, Found),
    Found \== [],
    maplist(negation, Found, Cuts),
    on_stretch(Line, Context, Cuts, Values, strict-Constraint, Stretch, Rates).
role(item(_, _, Constraint), _, _, _, _, other(Constraint)).

on_stretch(Line, Context, Cuts, Values, Kind-Constraint, Stretch, Rates) :-
    stretch(Line, Cuts, Stretch),
    maplist(maplist(assumed(Values)), [Context, Cuts]),
    simplified(Constraint, Values, Consequent),
    rates(Line, Kind, Consequent, Rates).

assumed(Values, Literal) :-
    Atom is abs(Literal),
    ( Literal > 0 -> arg(Atom, Values, true) ; arg(Atom, Values, false) ).

rates(Line, Kind, Constraint, Rates) :-
    conjuncts(Constraint, Constraints),
    maplist(rate(Line, Kind), Constraints, Rates).

rate(Line, Kind, Constraint, rate(Kind, Atom, L-U)) :-
    atom_interval(Constraint, Atom, L, U),
    \+ is_cut(Line, Atom).

vacuity(_, _, unranked, false).
vacuity(Line, Heads, other(Constraint), Formula) :-
    formula_atoms(Constraint, Atoms),
    once(( member(Atom, Atoms), touched(Line, Heads, Atom) )),
    vacating(Constraint, Literals),
    exclude(touched(Line, Heads), Literals, Free),
    junction(or, Free, Formula).

touched(Line, Heads, Literal) :-
    (   is_cut(Line, Literal)
    ->  true
    ;   Atom is abs(Literal),
        ord_memberchk(Atom, Heads)
    ).

%   nodes(+Stretches, +Parent, +End, -Rest, -Inner)// gives `Level-Ids` for each of Stretches that starts before
%   End. Inner has `Level-Width` for the outermost of them. Fails if two cross, or a level is not sure.

nodes([(From-To)-Items|Stretches], Parent, End, Rest, [Level-Width|Siblings]) -->
    { From < End },
    !,
    {   To =< End,
        Width is To - From,
        pairs_keys_values(Items, IdLists, RateLists),
        maplist(append, [IdLists, RateLists], [Ids, Rates]),
        class([[Parent]-Rates], Class),
        arg(1, Class, Level)
    },
    ( { Ids == [] } -> [] ; [Level-Ids] ),
    nodes(Stretches, Class, To, Later, Inner),
    {   pairs_values(Inner, Widths),
        sum_list(Widths, Covered),
        ( Covered < Width -> true ; memberchk(Level-_, Inner) )
    },
    nodes(Later, Parent, End, Rest, Siblings).
nodes(Rest, _, _, Rest, []) -->
    [].
