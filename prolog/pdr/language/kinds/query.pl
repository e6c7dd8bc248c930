:- module(pdr_query_kind, [checked/3, arguments/2]).
:- use_module('../syntax').

/** <module> query(Question, Evidence, Under), where Under is `default` or should name a semantics */

%!  checked(+Term, +Store, -Body) is det.

checked(query(Query), Store, Body) :-
    query(Query, true, default, Store, Body).
checked(query(Query, Evidence), Store, Body) :-
    query(Query, Evidence, default, Store, Body).
checked(query(Query, Evidence, Under), Store, Body) :-
    query(Query, Evidence, Under, Store, Body).

query(Query, Evidence, Under, Store, query(Question, Belief, Under)) :-
    checked_question(Query, Store, Question),
    checked_belief(Evidence, Store, Belief).

%!  arguments(+Body, -Arguments) is det.

arguments(query(Question, Belief, Under), [question(Question)|More]) :-
    (   Under \== default
    ->  More = [belief(Belief), plain(Under)]
    ;   Belief \== true
    ->  More = [belief(Belief)]
    ;   More = []
    ).
