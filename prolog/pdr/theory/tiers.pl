:- module(pdr_tiers,
          [ default_body/3,             % ?Body, ?Constraint, ?Priority
            restated/2                  % +Facts, -Pairs
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- autoload(equivalence, [conditional_keys/3]).

/** <module> Declared priorities, before a theory is built

The defaults of one priority are a tier. A default is dropped where a higher tier has one with
the same head and an equivalent condition. Otherwise a model would keep both, by making that
condition impossible.
*/

%!  default_body(+Body, -Constraint, -Priority) is semidet.
%!  default_body(-Body, +Constraint, +Priority) is det.
%
%   Body is the checked form of a default.

default_body(default(Constraint), Constraint, 0) :- !.
default_body(default(Constraint, Priority), Constraint, Priority).

%!  restated(+Facts, -Pairs) is det.
%
%   Pairs are `Dropped-Higher`, as positions in Facts.

restated(Facts, []) :-
    \+ memberchk(fact(default(_, _), _), Facts),
    !.
restated(Facts, Pairs) :-
    findall(conditional(Psi, Phi)-(Priority-Id),
            ( nth1(Id, Facts, fact(Body, _)), default_body(Body, prob(Psi, Phi, _, _), Priority) ),
            Defaults),
    pairs_keys_values(Defaults, Conditionals, Places),
    conditional_keys(Facts, Conditionals, Keys),
    pairs_keys_values(Keyed, Keys, Places),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Alike),
    findall(Id-Higher,
            (   member(_-Rivals, Alike),
                sort(1, @>=, Rivals, [Top-Higher|Others]),
                member(Priority-Id, Others),
                Priority < Top
            ),
            Pairs).
