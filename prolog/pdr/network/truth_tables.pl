:- module(pdr_truth_tables,
          [ truth_tables/2              % +Conditions, -Tables
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(conditions).
:- set_prolog_flag(optimise, true).

/** <module> Many conditions on a few variables, as sets of bits */

%!  truth_tables(+Conditions, -Tables) is semidet.
%
%   Each of Tables has a bit for each combination of the states that Conditions mention. Fails if those are very many.

truth_tables(Conditions, Tables) :-
    findall(Variable-Count, ( literal_in(and(Conditions), in(Variable, Yes, No)), Count is msb(Yes \/ No) + 1 ), Found),
    sort(Found, Counts),
    foldl(stride, Counts, Strides, 1, Size),
    All is (1 << Size) - 1,
    findall(Variable-axis(Stride, Repeats),
            ( member(Variable-(Stride-Span), Strides), Repeats is All // ((1 << Span) - 1) ),
            Axes),
    maplist(truth_table(All, Axes), Conditions, Tables).

stride(Variable-Count, Variable-(Stride-Span), Stride, Span) :-
    Span is Stride * Count,
    Span =< 1 << 16.

truth_table(All, Axes, Condition, Table) :-
    (   Condition = in(Variable, Yes, _)
    ->  memberchk(Variable-axis(Stride, Repeats), Axes),
        stretched(Yes, Stride, Block),
        Table is Block * Repeats
    ;   atom(Condition)
    ->  ( Condition == true -> Table = All ; Table = 0 )
    ;   Condition = iff(F, G)
    ->  maplist(truth_table(All, Axes), [F, G], [One, Other]),
        Table is All xor One xor Other
    ;   Condition =.. [Connective, Parts],
        maplist(truth_table(All, Axes), Parts, [First|Others]),
        foldl(bitwise(Connective), Others, First, Table)
    ).

bitwise(and, One, Other, Table) :- Table is One /\ Other.
bitwise(or, One, Other, Table) :- Table is One \/ Other.

stretched(States, Stride, Block) :-
    (   ( Stride =:= 1 ; States =:= 0 )
    ->  Block = States
    ;   Rest is States /\ (States - 1),
        stretched(Rest, Stride, Higher),
        Block is Higher \/ ((1 << Stride) - 1) << (lsb(States) * Stride)
    ).
