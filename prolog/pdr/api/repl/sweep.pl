:- module(pdr_repl_sweep,
          [ probe/6                     % +Theory, +Query, +Given, +Under, +Want, -Reply
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../../language/conjuncts').
:- use_module('../../language/printer').
:- use_module('../../reasons/fates').
:- use_module('../../search/choice').
:- use_module('../../search/solver').
:- use_module('../../semantics/entailment').
:- use_module('../../semantics/minimal_models').
:- use_module('../../semantics/question').
:- use_module('../../theory/theory').
:- use_module('../python').

/** <module> One step of a sweep, which needs neither notes nor reasons */

%!  probe(+Theory, +Query, +Given, +Under, +Want, -Reply) is det.
%
%   Reply is `[Fields, Size, Kept, Overridden, Disputed]`, with the number of defaults that were searched
%   and the texts of those that bear on Query.
%   Fields are those of the answer. Unless Want is `answer`, they tell only if the evidence is impossible.

probe(Theory, Query, Given, Under, Want, [Fields, Size|Texts]) :-
    read_input(Theory, conditional, Query, Question),
    read_input(Theory, evidence, Given, Whole),
    checked_conjuncts(Whole, Beliefs),
    maplist(each_end, Beliefs, Ends),
    checked_conjunction(Ends, Evidence),
    posed(Theory, Question, Evidence, Under, Posed),
    with_minimal_models(Posed, sliced, Models, ( probed(Models, Want, Answer, Fates), size(Models, Size) )),
    python_value(Theory, Answer, Fields),
    maplist(maplist(default_text(Theory)), Fates, Texts).

%   A conflict with one end of an interval holds for all tighter ends, so the solver keeps it for later steps.

each_end(Belief, Ends) :-
    (   Belief = prob(Psi, Phi, Lower, Upper),
        Lower > 0,
        Upper < 1
    ->  Ends = and([prob(Psi, Phi, Lower, 1), prob(Psi, Phi, 0, Upper)])
    ;   Ends = Belief
    ).

size(impossible(_, _), 0).
size(models(_, _, Solver, _), Size) :-
    solver_defaults(Solver, Defaults),
    length(Defaults, Size).

probed(impossible(_, _), _, empty(impossible_evidence), [[], [], []]).
probed(Models, Want, Answer, [Kept, Overridden, Disputed]) :-
    Models = models(_, _, _, _),
    ( Want == answer -> tight_range(Models, Range) ; Range = empty(impossible_condition) ),
    (   Range = range(Lower-Low, Upper-High)
    ->  Answer = interval(Lower, Upper),
        Subsets = [Low, High]
    ;   ( Want == answer -> Answer = Range ; Answer = py{} ),
        chosen(Models, [], true, Subset),
        Subsets = [Subset]
    ),
    bearing(Models, [], Bearing),
    sort(Bearing, Defaults),
    fates(Models, all, Defaults, Subsets, _, fates(Kept, Overridden, Disputed)).

default_text(Theory, Id, Text) :-
    theory_fact(Theory, Id, fact(Body, _)),
    fact_text(Body, Text).
