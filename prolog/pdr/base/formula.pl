:- module(pdr_formula,
          [ junction/3,                 % +Connective, +Parts, -Formula
            conjuncts/2,                % +Formula, -Conjuncts
            negation/2,                 % +Formula, -Negation
            simplified/3,               % +Formula, +Values, -Simplified
            constraint/5,               % +Psi, +Phi, +Lower, +Upper, -Constraint
            exceeds/4,                  % +Psi, +Phi, +Bound, -Constraint
            atom_interval/4,            % +Constraint, -Atom, -Lower, -Upper
            formula_atoms/2,            % +Formula, -Atoms
            vacating/2                  % +Constraint, -Literals
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- set_prolog_flag(optimise, true).

/** <module> Formulas and constraints as the reasoner holds them

Atoms are numbered. Negation stands only on atoms, as a minus sign.

  | `true`, `false`, `3`, `-3` | constants and literals |
  | `and-Parts`, `or-Parts`    | at least two parts, none of them constant |
  | `iff-[F, G]`               | equivalence |
  | `amo-Parts`, `many-Parts`  | at most one part is true; at least two are |

A belief is built with the same connectives, over constraints:

  | `within(Psi, Phi, L, U)` | Pr(Phi) is 0, or L =< Pr(Psi given Phi) =< U |
  | `certain(F)`             | Pr(F) is 1: every [1,1] or [0,0] constraint |
  | `above(Psi, Phi, L)`     | Pr(Psi given Phi) > L, and so Pr(Phi) > 0 |

A tight query is `ask(Psi, Phi)`.
*/

%!  junction(+Connective, +Parts, -Formula) is det.
%
%   Connective is `and` or `or`. Atoms are numbered as they are met, so high
%   numbers tend to be rare atoms. The sorting puts first the rarest literal
%   that decides the formula when its atom is false.

junction(and, Parts0, Formula) :-
    flattened(Parts0, and, true, Parts1),
    sort(0, @>, Parts1, Parts),
    joined(Parts, and, true, false, Formula).
junction(or, Parts0, Formula) :-
    flattened(Parts0, or, false, Parts1),
    sort(Parts1, Parts),
    joined(Parts, or, false, true, Formula).

flattened([], _, _, []).
flattened([Part|Parts], Connective, Unit, Flat) :-
    (   Part == Unit
    ->  Flat = Rest
    ;   Part = Connective-Inner
    ->  append(Inner, Rest, Flat)
    ;   Flat = [Part|Rest]
    ),
    flattened(Parts, Connective, Unit, Rest).

joined([], _, Unit, _, Unit).
joined([Part|Parts], Connective, _, Zero, Formula) :-
    (   Parts == []
    ->  Formula = Part
    ;   memberchk(Zero, [Part|Parts])
    ->  Formula = Zero
    ;   Formula = Connective-[Part|Parts]
    ).

%!  conjuncts(+Formula, -Conjuncts) is det.
%
%   A certain conjunction counts as a conjunction of certainties.

conjuncts(true, []) :- !.
conjuncts(and-Parts, Conjuncts) :- !,
    maplist(conjuncts, Parts, Lists),
    append(Lists, Conjuncts).
conjuncts(certain(and-Parts), Conjuncts) :- !,
    maplist(certainty, Parts, Conjuncts).
conjuncts(Formula, [Formula]).

%!  negation(+Formula, -Negation) is det.

negation(Literal, Negation) :-
    integer(Literal),
    !,
    Negation is -Literal.
negation(true, false).
negation(false, true).
negation(Connective-Parts, Negation) :-
    opposite(Connective, Parts, Negation).
negation(certain(F), above(NotF, true, 0)) :-
    negation(F, NotF).
negation(within(Psi, Phi, L, U), Negation) :-
    negation(Psi, NotPsi),
    Rest is 1 - L,
    exceeds(Psi, Phi, U, High),
    exceeds(NotPsi, Phi, Rest, Low),
    junction(or, [High, Low], Negation).
negation(above(Psi, Phi, L), Negation) :-
    constraint(Psi, Phi, 0, L, Negation).

opposite(and, Parts, Negation) :-
    maplist(negation, Parts, Negations),
    junction(or, Negations, Negation).
opposite(or, Parts, Negation) :-
    maplist(negation, Parts, Negations),
    junction(and, Negations, Negation).
opposite(iff, [F, G], iff-[NotF, G]) :-
    negation(F, NotF).
opposite(amo, Parts, many-Parts).
opposite(many, Parts, amo-Parts).

%!  constraint(+Psi, +Phi, +Lower, +Upper, -Constraint) is det.
%
%   Constraint is (Psi|Phi)[Lower,Upper] in its simplest form.

constraint(Psi, Phi, L, U, Constraint) :-
    (   (   Phi == false
        ;   U =:= 1, ( L =:= 0 ; Psi == true )
        ;   L =:= 0, Psi == false
        )
    ->  Constraint = true
    ;   atom(Psi)
    ->  implied(Phi, false, Constraint)
    ;   L =:= 1
    ->  implied(Phi, Psi, Constraint)
    ;   U =:= 0
    ->  negation(Psi, NotPsi),
        implied(Phi, NotPsi, Constraint)
    ;   Constraint = within(Psi, Phi, L, U)
    ).

implied(Phi, Psi, Constraint) :-
    negation(Phi, NotPhi),
    junction(or, [NotPhi, Psi], F),
    certainty(F, Constraint).

certainty(F, Constraint) :-
    (   atom(F)
    ->  Constraint = F
    ;   Constraint = certain(F)
    ).

%!  exceeds(+Psi, +Phi, +Bound, -Constraint) is det.
%
%   Constraint says that Pr(Psi|Phi) is defined and above Bound.

exceeds(Psi, Phi, Bound, Constraint) :-
    (   ( Bound >= 1 ; Psi == false ; Phi == false )
    ->  Constraint = false
    ;   Psi == true, Phi == true
    ->  Constraint = true
    ;   Constraint = above(Psi, Phi, Bound)
    ).

%!  atom_interval(+Constraint, -Atom, -Lower, -Upper) is semidet.
%
%   Constraint says no more than that the probability of Atom is between Lower and Upper.

atom_interval(certain(Literal), Atom, L, U) :-
    atom_interval(within(Literal, true, 1, 1), Atom, L, U).
atom_interval(within(Literal, true, L0, U0), Atom, L, U) :-
    integer(Literal),
    Atom is abs(Literal),
    (   Literal > 0
    ->  L = L0, U = U0
    ;   L is 1 - U0, U is 1 - L0
    ).

%!  simplified(+Formula, +Values, -Simplified) is det.
%
%   Argument N of Values is `true` or `false` if atom N has that value. It may
%   be anything else, or missing, if the atom has none.

simplified(Literal, Values, Simplified) :-
    integer(Literal),
    !,
    Atom is abs(Literal),
    (   arg(Atom, Values, Value),
        ( Value == true ; Value == false )
    ->  (   Literal > 0
        ->  Simplified = Value
        ;   negation(Value, Simplified)
        )
    ;   Simplified = Literal
    ).
simplified(true, _, true).
simplified(false, _, false).
simplified(Connective-Parts0, Values, Simplified) :-
    all_simplified(Parts0, Values, Parts),
    connected(Connective, Parts, Simplified).
simplified(certain(F0), Values, Simplified) :-
    simplified(F0, Values, F),
    certainty(F, Simplified).
simplified(within(Psi0, Phi0, L, U), Values, Simplified) :-
    simplified(Phi0, Values, Phi),
    simplified(Psi0, Values, Psi),
    constraint(Psi, Phi, L, U, Simplified).
simplified(above(Psi0, Phi0, L), Values, Simplified) :-
    all_simplified([Psi0, Phi0], Values, [Psi, Phi]),
    exceeds(Psi, Phi, L, Simplified).
simplified(ask(Psi0, Phi0), Values, ask(Psi, Phi)) :-
    all_simplified([Psi0, Phi0], Values, [Psi, Phi]).

all_simplified([], _, []).
all_simplified([F0|Fs0], Values, [F|Fs]) :-
    simplified(F0, Values, F),
    all_simplified(Fs0, Values, Fs).

connected(and, Parts, Formula) :-
    junction(and, Parts, Formula).
connected(or, Parts, Formula) :-
    junction(or, Parts, Formula).
connected(iff, Parts, Formula) :-
    (   selectchk(true, Parts, [Other])
    ->  Formula = Other
    ;   selectchk(false, Parts, [Other])
    ->  negation(Other, Formula)
    ;   Formula = iff-Parts
    ).
connected(amo, Parts0, Formula) :-
    exclude(==(false), Parts0, Parts),
    (   selectchk(true, Parts, Others)
    ->  opposite(or, Others, Formula)
    ;   Parts = [_, _|_]
    ->  Formula = amo-Parts
    ;   Formula = true
    ).
connected(many, Parts, Formula) :-
    connected(amo, Parts, Few),
    negation(Few, Formula).

%!  formula_atoms(+Formula, -Atoms:ordset) is det.

formula_atoms(Formula, Atoms) :-
    atoms(Formula, Found, []),
    sort(Found, Atoms).

atoms(Literal) --> { integer(Literal) }, !, { Atom is abs(Literal) }, [Atom].
atoms(true) --> [].
atoms(false) --> [].
atoms(_-Parts) --> all_atoms(Parts).
atoms(certain(F)) --> atoms(F).
atoms(within(Psi, Phi, _, _)) --> atoms(Psi), atoms(Phi).
atoms(above(Psi, Phi, _)) --> atoms(Psi), atoms(Phi).
atoms(ask(Psi, Phi)) --> atoms(Psi), atoms(Phi).

all_atoms([]) --> [].
all_atoms([F|Fs]) --> atoms(F), all_atoms(Fs).

%!  vacating(+Constraint, -Literals) is det.
%
%   Each of Literals, if certain, plainly makes Constraint hold.

vacating(certain(F), Literals) :- !,
    literal_disjuncts(F, Literals).
vacating(within(_, Phi, _, _), Literals) :- !,
    negation(Phi, NotPhi),
    literal_disjuncts(NotPhi, Literals).
vacating(_, []).

literal_disjuncts(F, Literals) :-
    (   F = or-Parts
    ->  include(integer, Parts, Literals)
    ;   include(integer, [F], Literals)
    ).
