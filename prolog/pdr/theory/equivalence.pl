:- module(pdr_equivalence,
          [ conditional_keys/3          % +Facts, +Conditionals, -Keys
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../base/store').
:- use_module('../language/comparisons').
:- use_module(numbering).

/** <module> Keys that equivalent formulas share

A formula's key is a hash of its reduced decision diagram, so equivalent formulas are found by
sorting. The diagram branches on variables, in the order of their first mention. A variable's values
lie on a line, and each proposition is true on one stretch of it: `stretch(Variable, From, To)`,
which holds From but not To. A plain proposition is a variable of its own.
*/

%!  conditional_keys(+Facts, +Conditionals, -Keys:pairs) is det.
%
%   Keys has `Head-Condition` for each checked conditional. Two have the same Head if their heads are
%   equivalent or each other's negation, and the same Condition if their conditions are equivalent.
%   Of the Facts, only the declarations of variables count.

conditional_keys(Facts, Conditionals, Keys) :-
    setup_call_cleanup(new_store(Store), conditional_keys(Facts, Conditionals, Store, Keys), free_store(Store)).

conditional_keys(Facts, Conditionals, Store, Keys) :-
    forall(member(fact(variable(Name, Values), _), Facts), line_up(Store, Name, Values)),
    forall(member(fact(variable(Name, Type, Options), _), Facts), store(Store, numeric(Name), Type-Options)),
    Count = count(0),
    maplist(numbered_in(Store, Count), Conditionals, Numbered),
    Count = count(Atoms),
    compound_name_arity(Truths, values, Atoms),
    maplist(conditional_key(Store-Truths), Numbered, Keys).

line_up(Store, Name, Values) :-
    length(Values, Last),
    forall(nth1(Place, Values, Value),
           (   Next is Place + 1,
               ( Place =:= 1 -> From = bottom ; From = at(Place) ),
               ( Place =:= Last -> To = top ; To = at(Next) ),
               store_shared(Store, [value(Name = Value)-stretch(variable(Name), From, To)])
           )).

numbered_in(Store, Count, Checked, Formula) :-
    numbered(Checked, atom_in(Store, Count), Formula).

atom_in(Store, _, Proposition, Atom) :-
    stored(Store, atom(Proposition), Atom),
    !.
atom_in(Store, Count, Proposition, Formula) :-
    comparison(Proposition, Name, _, _),
    stored(Store, numeric(Name), Type-Options),
    comparison_cuts(Type, Options, Proposition, Cuts),
    Cuts \== atom(Proposition),
    !,
    numbered_in(Store, Count, Cuts, Formula).
atom_in(Store, Count, Proposition, Atom) :-
    arg(1, Count, Before),
    Atom is Before + 1,
    nb_setarg(1, Count, Atom),
    stretch(Store, Proposition, stretch(Name, From, To)),
    store_shared(Store, [atom(Proposition)-Atom, first(Name)-Atom]),
    stored(Store, first(Name), Variable),
    store(Store, Atom, stretch(Variable, From, To)).

stretch(Store, Proposition, Stretch) :-
    (   stored(Store, value(Proposition), Declared)
    ->  Stretch = Declared
    ;   comparison(Proposition, Name, Operator, Number)
    ->  ( Operator == (>=) -> From = at(Number, 0) ; From = at(Number, 1) ),
        Stretch = stretch(variable(Name), From, top)
    ;   Stretch = stretch(Proposition, at(1), top)
    ).

conditional_key(Context, ask(Psi, Phi), Head-Condition) :-
    negation(Psi, NotPsi),
    maplist(key(Context), [Psi, NotPsi, Phi], [For, Against, Condition]),
    min_member(Head, [For, Against]).

key(_, Constant, Constant) :-
    atom(Constant),
    !.
key(Store-_, Formula, Key) :-
    stored(Store, key(Formula), Key),
    !.
key(Store-Truths, Formula, Key) :-
    checkpoint,
    formula_atoms(Formula, Atoms),
    findall(Variable-on(Atom, From, To), ( member(Atom, Atoms), stored(Store, Atom, stretch(Variable, From, To)) ), All),
    keysort(All, Sorted),
    group_pairs_by_key(Sorted, [First-Stretches|_]),
    findall(Cut, ( member(on(_, From, To), Stretches), member(Cut, [bottom, From, To]), Cut \== top ), Repeated),
    sort(Repeated, Cuts),
    findall(Cut-Branch, ( member(Cut, Cuts), branch(Store-Truths, Formula, Stretches, Cut, Branch) ), Branches),
    changes(Branches, none, Changes),
    (   Changes = [_-Only]
    ->  Key = Only
    ;   variant_sha1(First-Changes, Key)
    ),
    store_shared(Store, [key(Formula)-Key]).

branch(Store-Truths, Formula, Stretches, Cut, Key) :-
    maplist(truth_at(Cut, Truths), Stretches),
    simplified(Formula, Truths, Rest),
    key(Store-Truths, Rest, Key).

truth_at(Cut, Truths, on(Atom, From, To)) :-
    (   From @=< Cut,
        ( To == top ; Cut @< To )
    ->  arg(Atom, Truths, true)
    ;   arg(Atom, Truths, false)
    ).

changes([], _, []).
changes([Cut-Key|Branches], Before, Changes0) :-
    (   Key == Before
    ->  Changes0 = Changes
    ;   Changes0 = [Cut-Key|Changes]
    ),
    changes(Branches, Key, Changes).
