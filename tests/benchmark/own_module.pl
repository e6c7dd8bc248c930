% Times a Prolog program that holds a workload in its own module: swipl own_module.pl THEORY.pl SEMANTICS

:- use_module(library(http/json)).
:- use_module(library(pdr)).
:- initialization(main, main).

main([File, Under]) :-
    load_files(program:File, []),
    facts_theory([default(a, 0.5), default(b, 0.5)], Warm),
    tight((a, b), true, _, [theory(Warm)]),
    timed(@(consistent, program), First),
    findall(Seconds,
            ( program:query(Query, Given), timed(@(tight(Query, Given, _, [under(Under)]), program), Seconds) ),
            Times),
    json_write_dict(current_output, _{partition: First, queries: Times}, [width(0)]),
    nl.

timed(Goal, Seconds) :-
    get_time(Start),
    once(Goal),
    get_time(End),
    Seconds is End - Start.
