:- module(pdr_vocabulary,
          [ fact_form/2,                % ?Name, ?Arity
            is_fact/1                   % @Term
          ]).

/** <module> The facts that a theory is made of */

%!  fact_form(?Name, ?Arity) is nondet.

fact_form(strict, 1).
fact_form(strict, 2).
fact_form(default, 1).
fact_form(default, 2).
fact_form(variable, 2).
fact_form(case, 2).
fact_form(cpt, 2).
fact_form(query, 1).
fact_form(query, 2).
fact_form(query, 3).

%!  is_fact(@Term) is semidet.

is_fact(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    fact_form(Name, Arity),
    !.
