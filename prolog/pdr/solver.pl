:- module(pdr_solver,
          [ with_problem/5,             % +Store, +Required, +Optional, -Problem, :Goal
            free_problems/1,            % +Store
            offered/4,                  % +Problem, +Belief, -Conditions, -Names
            condition/3,                % +Problem, +Formula, -Name
            minimal_conflict/4,         % +Problem, +Names, +Context, -Core
            conflict/3,                 % +Problem, +Names, -Core
            choose/4,                   % +Problem, +Conditions, +Scope, -Names
            fewest/5,                   % +Problem, +Conditions, +Scope, +Names, -Condition
            lowest/5,                   % +Problem, +Names, +Psi, +Phi, -Bound
            distribution/3              % +Problem, +Names, -Worlds
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(bridge).
:- use_module(formula).
:- use_module(store).

/** <module> The callbacks to the Python solver

A problem holds constraints: required ones, and optional ones that go by a
positive number, their name. A default's name is its Id. A condition is a
formula whose atoms are names. A subset meets it if it is true when just the
names in the subset are.

The wire format is that of pdr_formula, which janus turns into integers, strings
and tuples. A closed constraint is `(Psi, Phi, L, U)`, an open one is
`(Psi, Phi, L)`, and numbers are rationals. Every result is exact.
*/

:- meta_predicate with_problem(+, +, +, -, 0).

%!  with_problem(+Store, +Required:pairs, +Optional:pairs, -Problem, :Goal) is semidet.
%
%   Runs Goal once with a problem of the `Id-Constraint` pairs. Store keeps the
%   last few large problems, with the worlds and cores that they have found. One
%   that is in use is out of the store, so no two threads share it, and one that
%   was interrupted never comes back.

with_problem(Store, Required, Optional, Problem, Goal) :-
    length(Required, RequiredCount),
    length(Optional, OptionalCount),
    (   RequiredCount + OptionalCount >= 20
    ->  maplist(msort, [Required, Optional], Content),
        variant_sha1(Content, Key)
    ;   Key = none
    ),
    problem(Store, Key, Required, Optional, Problem),
    catch(( Goal -> Succeeded = true ; Succeeded = false ),
          Error,
          ( free_object(Problem), throw(Error) )),
    put_away(Store, Key, Problem),
    Succeeded == true.

problem(Store, Key, _, _, Problem) :-
    Key \== none,
    updated(Store, problems, [], selectchk(Key-Problem)),
    !.
problem(_, _, Required, Optional, Problem) :-
    pairs_values(Required, Constraints),
    maplist(wire, Constraints, RequiredWires),
    maplist(named_wire, Optional, OptionalWires),
    python_object('pdr_lp.solver.problem':'Problem'(RequiredWires, OptionalWires), Problem).

put_away(Store, Key, Problem) :-
    (   Key \== none,
        python(Problem:worth_keeping(), @(true))
    ->  updated(Store, problems, [], newest(Key-Problem, Evicted))
    ;   Evicted = [Key-Problem]
    ),
    forall(member(_-Old, Evicted), free_object(Old)).

newest(Entry, Evicted, Entries0, [Entry|Entries]) :-
    (   Entries0 = [A, B, C|Evicted]
    ->  Entries = [A, B, C]
    ;   Entries = Entries0,
        Evicted = []
    ).

%!  free_problems(+Store) is det.

free_problems(Store) :-
    updated(Store, problems, [], taken(Entries)),
    forall(member(_-Problem, Entries), free_object(Problem)).

taken(Entries, Entries, []).

named_wire(Name-Constraint, Name-Wire) :-
    wire(Constraint, Wire).

wire(true, -(true, true, 1, 1)).
wire(false, -(false, true, 1, 1)).
wire(certain(F), -(F, true, 1, 1)).
wire(within(Psi, Phi, L, U), -(Psi, Phi, L, U)).
wire(above(Psi, Phi, L), -(Psi, Phi, L)).

%!  offered(+Problem, +Belief, -Conditions, -Names) is det.
%
%   Adds the constraints in Belief to Problem under new Names. The models of
%   Belief are the models of the subsets that meet Conditions.

offered(Problem, Belief, Conditions, Names) :-
    (   Belief = and-Beliefs
    ->  true
    ;   Beliefs = [Belief]
    ),
    foldl(offer(Problem, positive), Beliefs, Main, Sides-Names, []-[]),
    append(Sides, Main, Conditions).

%   A name that is left out says nothing about its constraint. Below `iff`, `amo`
%   and `many` it must say that the constraint is false, which takes a side condition.

offer(_, _, Constant, Constant, State, State) :-
    atom(Constant),
    !.
offer(Problem, Polarity0, Connective-Beliefs, Connective-Conditions, State0, State) :-
    !,
    (   memberchk(Connective, [and, or])
    ->  Polarity = Polarity0
    ;   Polarity = both
    ),
    foldl(offer(Problem, Polarity), Beliefs, Conditions, State0, State).
offer(Problem, Polarity, Constraint, Name, Sides0-[Name|Names], State) :-
    wire(Constraint, Wire),
    python(Problem:offer(Wire), Name),
    (   Polarity == both
    ->  Sides0 = [or-[Name, Otherwise]|Sides],
        negation(Constraint, Negation),
        offer(Problem, positive, Negation, Otherwise, Sides-Names, State)
    ;   State = Sides0-Names
    ).

%!  condition(+Problem, +Formula, -Name) is det.
%
%   Name stands for Formula in later conditions, so that it crosses only once.

condition(Problem, Formula, Name) :-
    python(Problem:condition(Formula), Name).

%!  conflict(+Problem, +Names, -Core) is semidet.
%!  minimal_conflict(+Problem, +Names, +Context, -Core) is semidet.
%
%   Core is a sublist of Names that has no model, beside the names in Context.
%   Fails if Names have a model.

conflict(Problem, Names, Core) :-
    python(Problem:conflict(Names), Core),
    is_list(Core).

minimal_conflict(Problem, Names, Context, Core) :-
    python(Problem:minimal_conflict(Names, Context), Core),
    is_list(Core).

%!  choose(+Problem, +Conditions, +Scope, -Names) is semidet.
%
%   Names is a sublist of Scope that has a model and meets Conditions. Scope
%   must hold every constraint that Conditions ask for.

choose(Problem, Conditions, Scope, Names) :-
    python(Problem:choose(Conditions, Scope), Names),
    is_list(Names).

%!  fewest(+Problem, +Conditions, +Scope, +Names, -Condition) is det.
%
%   Of the subsets that choose/4 could give, Condition is met by just those that
%   leave out the fewest Names.

fewest(Problem, Conditions, Scope, Names, Condition) :-
    python(Problem:fewest(Conditions, Scope, Names), Condition).

%!  lowest(+Problem, +Names, +Psi, +Phi, -Bound) is det.
%
%   Bound is the infimum of Pr(Psi|Phi) over the models of Names. One of them
%   must give Phi a positive probability.

lowest(Problem, Names, Psi, Phi, Bound) :-
    python(Problem:lowest(Names, Psi, Phi), Bound).

%!  distribution(+Problem, +Names, -Worlds:pairs) is det.
%
%   Worlds is a model of Names, as `Probability-TrueAtoms` pairs. There must be one.

distribution(Problem, Names, Worlds) :-
    python(Problem:distribution(Names), Worlds).
