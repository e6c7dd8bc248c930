:- module(pdr_problem,
          [ with_problem/4,             % +Theory, +Content, -Problem, :Goal
            offered/4,                  % +Problem, +Belief, -Conditions, -Names
            condition/3,                % +Problem, +Formula, -Name
            minimal_conflict/4,         % +Problem, +Names, +Context, -Core
            conflict/3,                 % +Problem, +Names, -Core
            choose/5,                   % +Problem, +Conditions, +Scope, +Levels, -Names
            fewest/5,                   % +Problem, +Conditions, +Scope, +Names, -Condition
            bounds/5,                   % +Problem, +Names, +Psi, +Phi, -Interval
            distribution/3              % +Problem, +Names, -Worlds
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../theory/cache').
:- use_module('../theory/theory').

/** <module> The callbacks to the Python solver

A problem holds constraints: required ones, and optional ones that go by a
positive number, their name. A default's name is its Id. A condition is a
formula whose atoms are names. A subset meets it if it is true when just the
names in the subset are.

Formulas cross as without_pairs/2 gives them. A closed constraint is
`[Psi, Phi, L, U]`, an open one is `[Psi, Phi, L]`, and numbers are rationals. Every result is exact.
*/

:- meta_predicate with_problem(+, +, -, 0).

%!  with_problem(+Theory, +Content, -Problem, :Goal) is semidet.
%
%   Runs Goal once with a problem. Content is `Required-Optional`, each a list of
%   `Id-Constraint` pairs, or `whole` for all of Theory. Large problems are kept
%   for the next question with the same content.

with_problem(Theory, Content, Problem, Goal) :-
    (   content_key(Content, Key)
    ->  cached_resource(Theory, recent, Recent, python_object('pdr_lp.solver.cache':'Recent'(), Recent), free_object),
        python_object(Recent:take(Key), Taken),
        (   Taken == @(none)
        ->  new_problem(Theory, Content, Problem)
        ;   Problem = Taken
        ),
        PutBack = python(Recent:put(Key, Problem), _)
    ;   new_problem(Theory, Content, Problem),
        PutBack = true
    ),
    call_cleanup(( ( Goal -> Succeeded = true ; Succeeded = false ), PutBack ), free_object(Problem)),
    Succeeded == true.

content_key(whole, whole).
content_key(Required-Optional, Key) :-
    length(Required, RequiredCount),
    length(Optional, OptionalCount),
    RequiredCount + OptionalCount >= 20,
    maplist(msort, [Required, Optional], Sorted),
    variant_sha1(Sorted, Key).

new_problem(Theory, whole, Problem) :-
    !,
    maplist(constraints(Theory), [strict, default], [Required, Optional]),
    new_problem(Theory, Required-Optional, Problem).
new_problem(_, Required-Optional, Problem) :-
    pairs_values(Required, Constraints),
    maplist(wire, Constraints, RequiredWires),
    maplist(named_wire, Optional, OptionalWires),
    python_object('pdr_lp.solver.problem':'Problem'(RequiredWires, OptionalWires), Problem).

constraints(Theory, Kind, Pairs) :-
    theory_size(Theory, _, Count),
    findall(Id-Constraint, ( between(1, Count, Id), theory_item(Theory, Id, item(_, Kind, Constraint)) ), Pairs).

named_wire(Name-Constraint, [Name, Wire]) :-
    wire(Constraint, Wire).

wire(true, [true, true, 1, 1]).
wire(false, [false, true, 1, 1]).
wire(certain(F), Wire) :-
    wire(within(F, true, 1, 1), Wire).
wire(within(Psi, Phi, L, U), Wire) :-
    maplist(without_pairs, [Psi, Phi, L, U], Wire).
wire(above(Psi, Phi, L), Wire) :-
    maplist(without_pairs, [Psi, Phi, L], Wire).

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
    without_pairs(Formula, Wire),
    python(Problem:condition(Wire), Name).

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

%!  choose(+Problem, +Conditions, +Scope, +Levels, -Names) is semidet.
%
%   Names is a sublist of Scope that has a model and meets Conditions. Scope
%   must hold every constraint that Conditions ask for. Names is maximal in the first
%   of the lists Levels, then in the next, and so on.

choose(Problem, Conditions, Scope, Levels, Names) :-
    maplist(without_pairs, Conditions, Wires),
    python(Problem:choose(Wires, Scope, Levels), Names),
    is_list(Names).

%!  fewest(+Problem, +Conditions, +Scope, +Names, -Condition) is det.
%
%   Of the subsets that choose/5 could give, Condition is met by just those that
%   leave out the fewest Names.

fewest(Problem, Conditions, Scope, Names, Condition) :-
    maplist(without_pairs, Conditions, Wires),
    python(Problem:fewest(Wires, Scope, Names), Condition).

%!  bounds(+Problem, +Names, +Psi, +Phi, -Interval:pair) is det.
%
%   Interval holds the infimum and the supremum of Pr(Psi|Phi) over the models of
%   Names. One of them must give Phi a positive probability.

bounds(Problem, Names, Psi, Phi, Lower-Upper) :-
    maplist(without_pairs, [Psi, Phi], [Event, Condition]),
    python(Problem:bounds(Names, Event, Condition), [Lower, Upper]).

%!  distribution(+Problem, +Names, -Worlds:pairs) is det.
%
%   Worlds is a model of Names, as `Probability-TrueAtoms` pairs. There must be one.

distribution(Problem, Names, Worlds) :-
    python(Problem:distribution(Names), Worlds).
