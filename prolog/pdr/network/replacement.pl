:- module(pdr_replacement,
          [ remaining/4,                % +Background, +Defaults, -Remaining, -Replaced
            by_head/2,                  % +Rules, -Groups
            head_bounds/3               % +Rule, -Head, -Bounds
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(background).

/** <module> Which of the defaults that apply in a row replace which

One default outranks another if it has a higher priority, or the same priority and a more specific
condition. A default is replaced by one with the same head that outranks it. Of those left, one is
also replaced if by itself it would rule out part of the interval of another that outranks it.
*/

%!  remaining(+Background, +Defaults, -Remaining, -Replaced:pairs) is det.
%
%   Defaults and Remaining are rules, as in pdr_families. Replaced has `Id-By` for each of the others.

remaining(Background, Defaults, Remaining, Replaced) :-
    by_head(Defaults, Groups),
    foldl(unsurpassed(Background), Groups, Tops, Replaced, Cut),
    append(Tops, Left),
    (   Groups = [_, _|_]
    ->  foldl(unless_cutting(Background, Left), Left, Remaining-Cut, []-[])
    ;   Remaining-Cut = Left-[]
    ).

%   Outranking is transitive, so each default need only meet the best so far.

unsurpassed(_, [Only], [Only], Replaced, Replaced) :- !.
unsurpassed(Background, Rules, Top, Replaced0, Replaced) :-
    foldl(contend(Background), Rules, [], Reversed),
    reverse(Reversed, Top),
    subtract(Rules, Top, Losers),
    foldl(replaced_by(Background, Top), Losers, Replaced0, Replaced).

contend(Background, Rule, Top0, Top) :-
    (   member(Other, Top0),
        outranks(Background, Other, Rule)
    ->  Top = Top0
    ;   exclude(outranks(Background, Rule), Top0, Kept),
        Top = [Rule|Kept]
    ).

replaced_by(Background, Top, Loser, [Id-By|Replaced], Replaced) :-
    once(( member(Winner, Top), ( Top = [_] ; outranks(Background, Winner, Loser) ) )),
    maplist(arg(1), [Loser, Winner], [Id, By]).

unless_cutting(Background, Left, Rule, Remaining0-Cut0, Remaining-Cut) :-
    (   member(Other, Left),
        cuts_down(Rule, Other),
        outranks(Background, Other, Rule)
    ->  maplist(arg(1), [Rule, Other], [Id, By]),
        Remaining0-Cut0 = Remaining-[Id-By|Cut]
    ;   Remaining0-Cut0 = [Rule|Remaining]-Cut
    ).

outranks(Background, rule(_, default(Priority), _, Condition, _), rule(_, default(Other), _, Wider, _)) :-
    (   Priority =:= Other
    ->  more_specific(Background, Condition, Wider)
    ;   Priority > Other
    ).

%   Bounds that are still to be fitted are taken not to clash.

cuts_down(Rule, rule(_, _, Yes-No, _, Lower-Upper)) :-
    \+ arg(5, Rule, fit-fit),
    Lower \== fit,
    Yes =\= 0,
    No =\= 0,
    (   forced(Rule, No, Least),
        Least > Lower
    ;   forced(Rule, Yes, Rest),
        Rest > 1 - Upper
    ),
    !.

%   Rule keeps at least the probability Least out of the states Outside.

forced(rule(_, _, Yes-No, _, Lower-Upper), Outside, Least) :-
    (   Yes /\ Outside =:= 0,
        Least = Lower
    ;   No /\ Outside =:= 0,
        Least is 1 - Upper
    ).

%!  by_head(+Rules, -Groups) is det.
%
%   Heads are the same if they are equivalent, or each other's negation.

by_head([Only], [[Only]]) :- !.
by_head(Rules, Groups) :-
    map_list_to_pairs(head_key, Rules, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Keyed),
    pairs_values(Keyed, Groups).

head_key(rule(_, _, Yes-No, _, _), Key) :-
    Key is min(Yes, No).

%!  head_bounds(+Rule, -Head, -Bounds) is det.
%
%   Bounds are those that Rule puts on Head, which is alike for all rules with the same head.

head_bounds(rule(_, _, Yes-No, _, Lower-Upper), Head, Bounds) :-
    (   Yes < No
    ->  Head-Bounds = (Yes-No)-(Lower-Upper)
    ;   Low is 1 - Upper,
        High is 1 - Lower,
        Head-Bounds = (No-Yes)-(Low-High)
    ).
