:- module(pdr_minimal_models,
          [ with_minimal_models/4,      % +Posed, +Cut, -Models, :Goal
            models_under/3              % +Models, +Semantics, -Other
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../search/conflict').
:- use_module('../search/slice').
:- use_module('../search/solver').
:- use_module(consistency).
:- use_module(semantics).

/** <module> The minimal models of a theory and some evidence, as far as one question needs them

Models is `models(Theory, Slice, Solver, Choice)`, as in pdr_choice. When the
evidence leaves no model it is `impossible(Slice, Parts)`, and Parts hold the contradiction.
*/

:- meta_predicate with_minimal_models(+, +, -, 0).

%!  with_minimal_models(+Posed, +Cut, -Models, :Goal) is semidet.
%
%   Runs Goal once. Cut is `sliced`, or `quickest` if the focus may be the whole theory.

with_minimal_models(Posed, Cut, Models, Goal) :-
    _{theory: Theory, under: Semantics} :< Posed,
    (   semantics_trait(Semantics, ranked)
    ->  must_be_consistent(Theory),
        Binding = no_default
    ;   Binding = any_default
    ),
    posed_slice(Posed, Cut, Slice),
    (   impossible_elsewhere(Theory, Binding, Slice, Impossible)
    ->  Models = Impossible,
        once(Goal)
    ;   Slice = slice(_, Focus, _, _),
        with_solver(Theory, Focus, Solver, ( focused(Theory, Semantics, Binding, Slice, Solver, Models), Goal ))
    ).

posed_slice(Posed, Cut, Slice) :-
    _{theory: Theory, under: Semantics, probe: Probe, evidence: Evidence, unknown: Unknown} :< Posed,
    (   Cut == quickest,
        \+ semantics_trait(Semantics, sliced),
        whole(Theory, Evidence, Probe, Whole)
    ->  Slice = Whole
    ;   length(Unknown, Extra),
        new_assignment(Theory, Extra, Assignment),
        modelless_parts(Theory, Clashing),
        slice(Assignment, Evidence, Probe, Clashing, Slice)
    ).

impossible_elsewhere(Theory, any_default, slice(Probe, _, _, _), impossible(slice(Probe, [], [Part], Unforced), [Part])) :-
    modelless_parts(Theory, [Part|_]),
    Unforced = forced(values(), []).
impossible_elsewhere(Theory, Binding, Slice, impossible(Slice, [Part])) :-
    Slice = slice(_, _, Others, _),
    member(Part, Others),
    part_conflict(Theory, any, Binding, Part, _).

focused(Theory, Semantics, Binding, Slice, Solver, Models) :-
    solver_defaults(Solver, Defaults),
    include(Binding, Defaults, Bound),
    (   solver_conflict(Solver, any, Bound, _)
    ->  Slice = slice(_, Focus, _, _),
        Models = impossible(Slice, Focus)
    ;   models_under(models(Theory, Slice, Solver, _), Semantics, Models)
    ).

%!  models_under(+Models, +Semantics, -Other) is det.
%
%   Other are the minimal models for the same question under Semantics.

models_under(models(Theory, Slice, Solver, _), Semantics, models(Theory, Slice, Solver, Choice)) :-
    semantics_choice(Semantics, Theory, Slice, Solver, Choice).
