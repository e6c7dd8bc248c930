:- module(pdr_sandbox,
          [ declare_helper/2,           % +Module, +Head
            table_helper/2,             % +Module, +Modes
            add_helper/3,               % +Module, +Head, +Body
            safe_call/2,                % +Module, +Goal
            called_helpers/1            % -Indicators
          ]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, same_length/2]).
:- use_module(mistakes).
:- use_module(pure).
:- use_module(spelling).

/** <module> Running a file's rules without trusting them

No goal of the file is called as it stands. It is first rewritten into calls of
the file's helpers and of the predicates in pure.pl; a goal that is not known
until the rule runs is rewritten then. Helpers get a prefix, so that none can
clash with a system predicate or act as a hook.
*/

% Rules have a thread of their own, which takes these with it.
:- thread_local
    helper/3,                           % Name, Arity, Prefixed
    called/2,                           % Name, Arity
    summed/2.                           % Head, Argument

%!  declare_helper(+Module, +Head) is det.

declare_helper(Module, Head) :-
    functor(Head, Name, Arity),
    (   helper(Name, Arity, _)
    ->  true
    ;   atom_concat('file ', Name, Prefixed),
        dynamic(Module:Prefixed/Arity),
        assertz(helper(Name, Arity, Prefixed))
    ).

%!  table_helper(+Module, +Modes) is det.

table_helper(Module, Modes) :-
    prefixed(Modes, Prefixed),
    forall(( compound(Modes), arg(Index, Modes, Mode), Mode == sum ),
           (   functor(Modes, Name, Arity),
               functor(Head, Name, Arity),
               arg(Index, Head, Argument),
               assertz(summed(Head, Argument))
           )),
    table(Module:Prefixed).

%!  add_helper(+Module, +Head, +Body) is det.

add_helper(Module, Head, Body) :-
    prefixed(Head, Prefixed),
    functor(Head, Name, Arity),
    (   called(Name, Arity)
    ->  safe(Body, Module, Safe)
    ;   safe(Body, Module, Safe),
        retractall(called(Name, Arity))     % calling itself does not make a helper used
    ),
    (   summed(Head, _)
    ->  assertz(Module:(Prefixed :- Safe, pdr_sandbox:pure_sums(Head)))
    ;   assertz(Module:(Prefixed :- Safe))
    ).

:- public pure_sums/1.

% A table that adds up its answers evaluates them.
pure_sums(Head) :-
    forall(summed(Head, Argument), pure_expressions([Argument])).

prefixed(Goal, Renamed) :-
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    helper(Name, Arity, Prefixed),
    !,
    Renamed =.. [Prefixed|Arguments].

%!  called_helpers(-Indicators:list) is det.

called_helpers(Indicators) :-
    findall(Name/Arity, called(Name, Arity), Indicators).

%!  safe_call(+Module, +Goal) is nondet.

safe_call(Module, Goal) :-
    (   var(Goal)
    ->  mistake(rule_error(instantiation_error, call/1))
    ;   safe(Goal, Module, Safe),
        call(Module:Safe)
    ).

:- public closure/3, closure/4, closure/5, closure/6, closure/7, closure/8, closure/9.

closure(M, C, A) :- extended_call(M, C, [A]).
closure(M, C, A, B) :- extended_call(M, C, [A, B]).
closure(M, C, A, B, D) :- extended_call(M, C, [A, B, D]).
closure(M, C, A, B, D, E) :- extended_call(M, C, [A, B, D, E]).
closure(M, C, A, B, D, E, F) :- extended_call(M, C, [A, B, D, E, F]).
closure(M, C, A, B, D, E, F, G) :- extended_call(M, C, [A, B, D, E, F, G]).
closure(M, C, A, B, D, E, F, G, H) :- extended_call(M, C, [A, B, D, E, F, G, H]).

extended_call(Module, Closure, Extra) :-
    (   extended(Closure, Extra, Goal)
    ->  safe_call(Module, Goal)
    ;   safe_call(Module, Closure)
    ).

extended(Closure, Extra, Goal) :-
    goal_parts(Closure, Name, Arguments0),
    append(Arguments0, Extra, Arguments),
    Goal =.. [Name|Arguments].

goal_parts(Goal, Name, Arguments) :-
    (   atom(Goal)
    ->  Name = Goal,
        Arguments = []
    ;   compound(Goal),
        compound_name_arguments(Goal, Name, Arguments),
        atom(Name),
        Arguments \== []
    ).

%   safe(+Goal, +Module, -Safe)

safe(Goal, Module, pdr_sandbox:safe_call(Module, Goal)) :-
    var(Goal),
    !.
safe(Goal, Module, Safe) :-
    control(Goal, Parts, Safe, SafeParts),
    !,
    maplist(safe_part(Module), Parts, SafeParts).
safe(Goal, Module, Safe) :-
    (   goal_parts(Goal, Name, Arguments)
    ->  length(Arguments, Arity),
        safe(Name, Arity, Arguments, Goal, Module, Call),
        with_pure_arithmetic(Goal, Call, Safe)
    ;   mistake(not_a_goal(Goal))
    ).

with_pure_arithmetic(Goal, Call, Safe) :-
    (   \+ prefixed(Goal, _),
        evaluates(Goal, Expressions)
    ->  pure_expressions(Expressions),
        term_variables(Expressions, Later),
        Safe = (pdr_pure:pure_expressions(Later), Call)
    ;   Safe = Call
    ).

safe(Name, Arity, _, Goal, _, Safe) :-
    prefixed(Goal, Safe),
    !,
    ( called(Name, Arity) -> true ; assertz(called(Name, Arity)) ).
safe(>>, _, [Parameters, Body|Extra], _, Module, pdr_sandbox:lambda(Module, Parameters, Body, Extra)) :-
    !,
    (   is_list(Parameters),
        same_length(Parameters, Extra)
    ->  safe(Body, Module, _)
    ;   true
    ).
safe(Name, Arity, Arguments, _, Module, Safe) :-
    functor(Modes, Name, Arity),
    higher_order(Modes),
    !,
    Modes =.. [_|ArgumentModes],
    maplist(safe_argument(Module), ArgumentModes, Arguments, SafeArguments),
    (   memberchk(^, ArgumentModes)
    ->  Safe = pdr_sandbox:grouped(Module, Name, ArgumentModes, Arguments)
    ;   Call =.. [Name|SafeArguments],
        Safe = pdr_pure:Call
    ).
safe(Name, Arity, _, Goal, _, Safe) :-
    (   pure(Name, Arity)
    ->  Safe = pdr_pure:Goal
    ;   builds_text(Name, Arity)
    ->  Safe = pdr_pure:metered(Goal)
    ;   findall(Known, ( helper(Known, Arity, _) ; pure(Known, Arity) ), Names),
        nearest(Name, Names, Near),
        findall(Name/Other, helper(Name, Other, _), Namesakes),
        mistake(forbidden_goal(Name/Arity, Near, Namesakes))
    ).

safe_part(Module, Goal, Safe) :-
    safe(Goal, Module, Safe).

control(!, [], !, []).
control(true, [], true, []).
control((A, B), [A, B], (X, Y), [X, Y]).
control((A ; B), [A, B], (X ; Y), [X, Y]).
control((A -> B), [A, B], (X -> Y), [X, Y]).
control((A *-> B), [A, B], (X *-> Y), [X, Y]).
control(\+ A, [A], \+ X, [X]).

safe_argument(_, ?, Argument, Argument) :-
    !.
safe_argument(Module, 0, Goal, pdr_sandbox:rewritten(Module, Safe)) :-
    !,
    safe(Goal, Module, Safe).
safe_argument(Module, ^, Goal, Safe) :-
    !,
    (   nonvar(Goal),
        Goal = Variable^Inner
    ->  Safe = Variable^SafeInner,
        safe_argument(Module, ^, Inner, SafeInner)
    ;   safe_argument(Module, 0, Goal, Safe)
    ).
safe_argument(Module, Count, Closure, pdr_sandbox:closure(Module, Closure)) :-
    length(Extra, Count),
    (   extended(Closure, Extra, Goal)
    ->  safe(Goal, Module, _)           % so that a fault shows, and a helper counts as called, even on an empty list
    ;   true
    ).

:- public grouped/4, lambda/4, rewritten/2.

% A clause may hold the name of a temporary module only as data, not before a colon.
rewritten(Module, Safe) :-
    call(Module:Safe).

% Which variables bagof/3 groups by is known only when it is called.
grouped(Module, Name, Modes, Arguments) :-
    maplist(safe_argument(Module), Modes, Arguments, SafeArguments),
    Call =.. [Name|SafeArguments],
    call(pdr_pure:Call).

% As in library(yall), each call has fresh variables, but for those before a slash.
lambda(Module, Parameters0, Body0, Arguments) :-
    (   nonvar(Parameters0),
        Parameters0 = Free/Listed
    ->  copy_term(Free-Listed-Body0, Free-Parameters-Body)
    ;   copy_term(Parameters0-Body0, Parameters-Body)
    ),
    (   is_list(Parameters),
        same_length(Parameters, Bound),
        append(Bound, Extra, Arguments)
    ->  Parameters = Bound,
        extended_call(Module, Body, Extra)
    ;   mistake(rule_error(domain_error(lambda_parameters, Parameters), (>>)/2))
    ).
