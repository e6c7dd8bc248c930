:- module(pdr_lex,
          [ lex_choice/3                % +Theory, +Space, -Choice
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../search/subsets').
:- use_module(z_partition).

/** <module> Lexicographic entailment

A chosen subset keeps as many defaults of the most specific level as it can,
then as many of the next, and so on. Counts add up, so each part chooses alone.
*/

%!  lex_choice(+Theory, +Space, -Choice) is det.

lex_choice(Theory, Space, Choice) :-
    contested(Space, Settled, Contested),
    (   Contested == []
    ->  Choice = exactly(Settled)
    ;   maplist(most_kept(Theory, Space), Contested, Conditions),
        append([Settled|Conditions], All),
        Choice = meeting(All, any)
    ).

most_kept(Theory, Space, Group, Conditions) :-
    by_rank(Theory, Group, Levels),
    foldl(level_kept(Space), Levels, []-[], Conditions-_).

level_kept(Space, Level, Conditions-Above, [Condition|Conditions]-Scope) :-
    append(Level, Above, Scope),
    space_fewest(Space, Conditions, Scope, Level, Condition).
