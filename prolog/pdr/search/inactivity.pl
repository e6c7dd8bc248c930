:- module(pdr_inactivity,
          [ inactive//2                 % +Constraint, +Free
          ]).
:- use_module(library(lists)).
:- use_module(watches).
:- set_prolog_flag(optimise, true).

/** <module> Constraints that hold because atoms which nobody needs are false */

%!  inactive(+Constraint, +Free)// is semidet.
%
%   The atoms that make Constraint hold by being false. Free is `Index-Values`: they must
%   be outside the background of Index, and unbound in Values.

inactive(certain(F), Free) -->
    settled(F, true, Free).
inactive(within(Psi, Phi, L, U), Free) -->
    (   settled(Phi, false, Free)
    ->  []
    ;   { L =:= 0 },
        settled(Psi, false, Free)
    ->  []
    ;   { U =:= 1 },
        settled(Psi, true, Free)
    ).

settled(Literal, Value, Index-Values) -->
    { integer(Literal) },
    !,
    { ( Literal > 0 -> Value == false ; Value == true ),
      Atom is abs(Literal),
      arg(Atom, Values, Current),
      var(Current),
      \+ in_background(Index, Atom)
    },
    [Atom].
settled(Connective-Parts, Value, Free) -->
    (   { decided_by(Connective, Value) }
    ->  { member(Part, Parts) },
        settled(Part, Value, Free),
        !
    ;   { each_part(Connective, Value, PartValue) }
    ->  all_settled(Parts, PartValue, Free)
    ).

all_settled([], _, _) --> [].
all_settled([Part|Parts], Value, Free) -->
    settled(Part, Value, Free),
    all_settled(Parts, Value, Free).

decided_by(and, false).
decided_by(or, true).

each_part(and, true, true).
each_part(or, false, false).
each_part(iff, true, false).
each_part(amo, true, false).
each_part(many, false, false).
