:- module(pdr_confinement,
          [ confined/3,                 % -Module, :Goal, ?Result
            running/2                   % +Place, :Goal
          ]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(limits).
:- use_module(mistakes).
:- autoload('../base/bridge', [python/2]).

/** <module> Bounds on the time and memory of a file's rules

Rules run in a thread of their own. That gives them their own stack limit, flags
and tables, all of which end with the thread, and lets the caller stop them.
*/

:- meta_predicate
    confined(-, 0, ?),
    running(+, 0).

%!  confined(-Module, :Goal, ?Result) is det.
%
%   Runs Goal, which must succeed, with a new Module. Only the binding of Result comes back.

confined(Module, Goal, Result) :-
    limit(rule_megabytes, Megabytes),
    Bytes is Megabytes << 20,
    setup_call_cleanup(
        message_queue_create(Queue),
        setup_call_cleanup(
            thread_create(work(Module, Goal, Result, Bytes, Queue), Thread, [stack_limit(Bytes), c_stack(Bytes)]),
            outcome(Thread, Queue, 0, Outcome),
            stop(Thread)),
        message_queue_destroy(Queue)),
    (   Outcome = done(Result0)
    ->  Result = Result0
    ;   Outcome = raised(Error),
        throw(Error)
    ).

work(Module, Goal, Result, Bytes, Queue) :-
    limit(digits, Digits),
    set_prolog_flag(table_space, Bytes),
    set_prolog_flag(max_integer_size, Digits),
    set_prolog_flag(max_rational_size, Digits),
    set_prolog_flag(max_rational_size_action, error),
    set_prolog_flag(prefer_rationals, true),
    set_prolog_flag(iso, false),
    set_prolog_flag(optimise, false),
    nb_setval(pdr_inferences, 0),
    % The caller throws again whatever is caught here, unless it has already left.
    catch(( in_temporary_module(Module, set_module(Module:base(system)), call_cleanup(once(Goal), abolish_all_tables)),
            Outcome = done(Result)
          ),
          Error,
          Outcome = raised(Error)),
    catch(thread_send_message(Queue, Outcome), error(existence_error(_, _), _), true).

% This polls because a timed wait for a message need not end while signals are blocked, as they are in a directive.
outcome(Thread, Queue, Waited, Outcome) :-
    (   \+ thread_property(Thread, status(running))
    ->  thread_get_message(Queue, Outcome, [timeout(0)])
    ;   ( Waited > 0.1 -> watch(Thread) ; true ),
        Pause is min(0.05, 0.0002 + Waited / 20),
        sleep(Pause),
        Longer is Waited + Pause,
        outcome(Thread, Queue, Longer, Outcome)
    ).

% The thread is asked to stop itself first, since only it knows which rule is running.
watch(Thread) :-
    python('pdr_lp.budget':tick("running the file's rules"), _),
    limit(rule_seconds, Most),
    (   catch(thread_statistics(Thread, cputime, Seconds), error(existence_error(_, _), _), fail),
        Seconds > Most
    ->  signal(Thread, over_limit(rule_seconds)),
        Overtime is Seconds - 2,
        within_limit(rule_seconds, Overtime)
    ;   true
    ).

stop(Thread) :-
    (   thread_property(Thread, status(running))
    ->  signal(Thread, throw(stopped)),
        thread_detach(Thread)
    ;   thread_join(Thread, _)
    ).

signal(Thread, Goal) :-
    catch(thread_signal(Thread, Goal), error(existence_error(_, _), _), true).

%!  running(+Place, :Goal) is det.
%
%   Runs the rule at Place, inside confined/3, on the inferences that earlier rules have left.

running(Place, Goal) :-
    limit(rule_inferences, Most),
    nb_getval(pdr_inferences, Used),
    Left is max(1, Most - Used),
    statistics(inferences, Before),
    placed(Place, catch(bounded(Goal, Left), error(Formal, Context), refuse(Formal, Context))),
    statistics(inferences, After),
    Total is Used + After - Before,
    nb_setval(pdr_inferences, Total).

bounded(Goal, Inferences) :-
    call_with_inference_limit(once(Goal), Inferences, Result),
    (   Result == inference_limit_exceeded
    ->  over_limit(rule_inferences)
    ;   true
    ).

refuse(Formal, Context) :-
    (   ( Formal = pdr_input(_) ; Formal = resource_error(pdr_limit(_)) )
    ->  throw(error(Formal, Context))
    ;   Formal = resource_error(tripwire(_, _))
    ->  over_limit(digits)
    ;   Formal = resource_error(_)
    ->  over_limit(rule_megabytes)
    ;   nonvar(Context),
        Context = context(Culprit, _),
        nonvar(Culprit),
        strip_module(Culprit, _, Predicate)
    ->  mistake(rule_error(Formal, Predicate))
    ;   mistake(rule_error(Formal, _))
    ).
