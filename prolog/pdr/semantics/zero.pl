:- module(pdr_zero,
          [ choice/4,                   % +Theory, +Slice, +Solver, -Choice
            conditioned/4               % +Evidence, +Probe, -Possible, -Conditioned
          ]).
:- use_module(library(apply)).
:- use_module('../base/formula').
:- use_module(one, [choice/4 as every_default]).

/** <module> 0-entailment

0-entailment conditions on certain evidence E. It is 1-entailment with E moved
into every condition of the question, in the models where Pr(E) is positive.
*/

%!  choice(+Theory, +Slice, +Solver, -Choice) is det.

choice(Theory, Slice, Solver, Choice) :-
    every_default(Theory, Slice, Solver, Choice).

%!  conditioned(+Evidence, +Probe, -Possible, -Conditioned) is semidet.
%
%   Asking Conditioned with the evidence Possible under `one` is asking Probe
%   with Evidence under `zero`. Fails unless Evidence is certain.

conditioned(Evidence, Probe, Possible, Conditioned) :-
    conjuncts(Evidence, Conjuncts),
    maplist(certain_formula, Conjuncts, Formulas),
    junction(and, Formulas, Event),
    exceeds(true, Event, 0, Possible),
    given(Event, Probe, Unsimplified),
    simplified(Unsimplified, values(), Conditioned).

certain_formula(certain(F), F).
certain_formula(false, false).

given(_, Constant, Constant) :-
    atom(Constant),
    !.
given(Event, Connective-Beliefs0, Connective-Beliefs) :-
    !,
    maplist(given(Event), Beliefs0, Beliefs).
given(Event, certain(F), within(F, Event, 1, 1)) :-
    !.
given(Event, Conditional0, Conditional) :-
    Conditional0 =.. [Name, Psi, Phi|Bounds],
    Conditional =.. [Name, Psi, and-[Phi, Event]|Bounds].
