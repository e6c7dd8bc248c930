:- module(pdr_special_evidence,
          [ special_evidence/3,         % +Theory, +Conjunct, -Special
            special_form/1              % @Proposition
          ]).
:- use_module('../language/mistakes').
:- use_module('../language/numbers').
:- use_module('../language/printer').
:- use_module('../language/syntax').
:- use_module('../theory/theory').

/** <module> Interventions and reports

To the language, `do(...)` and `likelihood(...)` are propositions like any other, so a theory
may use those names. Only a network gives them a meaning, where it has no such proposition.
*/

%!  special_form(@Proposition) is semidet.

special_form(do(_)).
special_form(likelihood(_, _)).

%!  special_evidence(+Theory, +Conjunct, -Special) is semidet.
%
%   Conjunct is a certain formula of the evidence. Special is `do(Formula)`, or
%   `likelihood(Formula, Low, High)` with the ends of its ratio.

special_evidence(Theory, atom(Proposition), Special) :-
    special_form(Proposition),
    \+ proposition_atom(Theory, Proposition, _),
    theory_declarations(Theory, Declarations),
    arg(1, Proposition, Term),
    (   checked_question(Term, Declarations, conditional(Formula, true))
    ->  special(Proposition, Formula, Special)
    ;   refuse(Proposition, "needs a formula, with no condition and no prob",
               "write do(smoke = no), do(\\+ battery) or likelihood(wet, 4)")
    ).

special(do(_), Formula, do(Formula)).
special(likelihood(Term, Ratio), Formula, likelihood(Formula, Low, High)) :-
    (   ( Ratio = [From, To] -> true ; From-To = Ratio-Ratio ),
        ratio(From, Low),
        ratio(To, High),
        Low =< High
    ->  true
    ;   refuse(likelihood(Term, Ratio), "needs a ratio: 0, a number from 1e-100 to 1e100, or an interval of those",
               "likelihood(wet, 4) is a report that is 4 times likelier if wet holds than if not")
    ).

ratio(Term, Ratio) :-
    (   Term = Top/Bottom
    ->  ratio(Top, Dividend),
        ratio(Bottom, Divisor),
        Divisor > 0,
        Ratio is Dividend rdiv Divisor
    ;   number(Term),
        exact_number(Term, Ratio)
    ),
    (   Ratio =:= 0
    ->  true
    ;   Ratio >= 1 rdiv 10^100,
        Ratio =< 10^100
    ).

refuse(Proposition, Need, Hint) :-
    term_text(Proposition, Text),
    format(string(Cause), "~s ~s", [Text, Need]),
    mistake(said(Cause, Hint)).
