:- module(pdr_comparisons,
          [ comparison/4,               % ?Proposition, ?Name, ?Operator, ?Number
            checked_comparison/5,       % +Name, +Operator, +Term, +Store, -Proposition
            comparison_cuts/3,          % +Store, +Proposition, -Formula
            comparison_cuts/4,          % +Type, +Options, +Proposition, -Formula
            formula_cuts/3,             % +Store, +Checked, -Pairs
            cut_order/2,                % +Pairs, -Variables
            between_cuts/4,             % +Store, +Lower, +Upper, -Comparisons
            proposition_variable/2      % +Proposition, -Name
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module(declarations).
:- use_module(mistakes).
:- use_module(numbers).

/** <module> Propositions about numeric variables

A comparison is kept as it was written, but with `=:=` for its `=`, so that
`Name = Value` is always a state. It means a formula over cuts. A cut is
`Name >= N` or, for a real variable, `Name > N`. Each cut implies the lower
ones, and no two cuts of a variable are equivalent.
*/

%!  comparison(?Proposition, ?Name, ?Operator, ?Number) is semidet.

comparison(Name >= Number, Name, >=, Number).
comparison(Name > Number, Name, >, Number).
comparison(Name =< Number, Name, =<, Number).
comparison(Name < Number, Name, <, Number).
comparison(Name =:= Number, Name, =:=, Number).

%!  proposition_variable(+Proposition, -Name) is det.
%
%   Name is the variable that Proposition is about. A plain proposition is its own.

proposition_variable(Proposition, Name) :-
    (   ( Proposition = (Variable = _) ; comparison(Proposition, Variable, _, _) )
    ->  Name = Variable
    ;   Name = Proposition
    ).

%!  checked_comparison(+Name, +Operator, +Term, +Store, -Proposition) is det.
%
%   Name is a numeric variable, and Term is what it was compared with.

checked_comparison(Name, Operator, Term, Store, Proposition) :-
    declared_numeric(Store, Name, _, Options),
    (   amount(Term, Number)
    ->  true
    ;   ( declared_numeric(Store, Term, _, _) ; declared_variable(Store, Term, _) )
    ->  mistake(two_variables(Name, Term))
    ;   mistake(not_a_value(Name, Term))
    ),
    (   memberchk(range(Low, High), Options),
        ( Number < Low ; Number > High )
    ->  mistake(out_of_range(Name, Number, Low, High))
    ;   once(comparison(Proposition, Name, Operator, Number))
    ).

%!  comparison_cuts(+Store, +Proposition, -Formula) is semidet.
%!  comparison_cuts(+Type, +Options, +Proposition, -Formula) is semidet.
%
%   Formula is a checked formula over cuts that means the same. Fails if Proposition is no comparison.

comparison_cuts(Store, Proposition, Formula) :-
    comparison(Proposition, Name, _, _),
    declared_numeric(Store, Name, Type, Options),
    comparison_cuts(Type, Options, Proposition, Formula).

comparison_cuts(Type, Options, Proposition, Formula) :-
    comparison(Proposition, Name, Operator, Number),
    cut(Type, Options, Name >= Number, Reached),
    cut(Type, Options, Name > Number, Passed),
    meaning(Operator, Reached, Passed, Formula).

meaning(>=, Reached, _, Reached).
meaning(>, _, Passed, Passed).
meaning(=<, _, Passed, not(Passed)).
meaning(<, Reached, _, not(Reached)).
meaning(=:=, Reached, Passed, Formula) :-
    ( Reached == Passed -> Formula = false ; Formula = and([Reached, not(Passed)]) ).

cut(Type, Options, Written, Formula) :-
    canonical_cut(Type, Written, Cut),
    (   memberchk(range(Low, High), Options)
    ->  arg(1, Cut, Name),
        maplist(canonical_cut(Type), [Name >= Low, Name > High], [First, Last]),
        maplist(cut_key, [First, Cut, Last], [Bottom, Key, Top]),
        (   Key @=< Bottom
        ->  Formula = true
        ;   Key @>= Top
        ->  Formula = false
        ;   Formula = atom(Cut)
        )
    ;   Formula = atom(Cut)
    ).

canonical_cut(real, Cut, Cut).
canonical_cut(integer, Written, Name >= Least) :-
    (   Written = (Name > Number)
    ->  Least is floor(Number) + 1
    ;   Written = (Name >= Number),
        Least is ceiling(Number)
    ).

cut_key(Name >= Number, Name-Number-0).
cut_key(Name > Number, Name-Number-1).

%!  between_cuts(+Store, +Lower, +Upper, -Comparisons) is det.
%
%   Comparisons say, as a person would, that the cut Lower holds and the cut Upper does not. Either may be `none`.

between_cuts(Store, Lower, Upper, Comparisons) :-
    (   Lower = (Name >= Number),
        comparison_cuts(Store, Name > Number, Next),
        Next == atom(Upper)
    ->  Comparisons = [Name =:= Number]
    ;   denials(Upper, Denials),
        ( Lower == none -> Comparisons = Denials ; Comparisons = [Lower|Denials] )
    ).

denials(none, []).
denials(Name >= Number, [Name < Number]).
denials(Name > Number, [Name =< Number]).

%!  formula_cuts(+Store, +Checked, -Pairs) is det.
%
%   Pairs has `Name-Cuts` for each variable, with its cuts from the lowest up. Checked is any term that
%   holds checked formulas, such as a question or a list of facts.

formula_cuts(Store, Checked, Pairs) :-
    findall(Cut-Cut,
            ( proposition_in(Checked, Written), comparison_cuts(Store, Written, Meant), proposition_in(Meant, Cut) ),
            Found),
    cut_order(Found, Variables),
    findall(Name-Cuts, ( member(Name-Ordered, Variables), pairs_values(Ordered, Cuts) ), Pairs).

proposition_in(atom(Proposition), Found) :-
    !,
    Found = Proposition.
proposition_in([First|Rest], Proposition) :-
    !,
    member(Term, [First|Rest]),
    proposition_in(Term, Proposition).
proposition_in(Term, Proposition) :-
    compound(Term),
    arg(_, Term, Argument),
    proposition_in(Argument, Proposition).

%!  cut_order(+Pairs, -Variables) is det.
%
%   Variables has `Name-Ordered` for each variable: its distinct `Cut-Value` pairs, from the lowest cut up.

cut_order(Pairs, Variables) :-
    findall(Key-(Name-(Cut-Value)), ( member(Cut-Value, Pairs), cut_key(Cut, Key), arg(1, Cut, Name) ), Keyed),
    sort(Keyed, Sorted),
    pairs_values(Sorted, Named),
    group_pairs_by_key(Named, Variables).
