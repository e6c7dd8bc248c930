:- module(pdr_bridge,
          [ python/2,                   % +Call, -Result
            python_object/2,            % +Call, -Object
            free_object/1,              % +Object
            within_time/2,              % +Seconds, :Goal
            with_effort/2,              % +Steps, :Goal
            checkpoint/0,
            with_heartbeat/1,           % :Goal
            with_long_fractions/2,      % +Term, -Passable
            without_pairs/2,            % +Formula, -Wire
            progress/1                  % +Activity
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- if(exists_source(library(janus))).
:- use_module(library(janus)).
:- endif.

/** <module> The one way from Prolog to Python

Only numbers, lists, fixed atoms and strings cross. A term of the user's never
does, since janus would run an `eval/1` inside it. Nor does a pair, since janus
1.5 never frees the members of a tuple that it has made.
*/

:- meta_predicate within_time(+, 0), with_effort(+, 0).
:- dynamic ready/0.
:- volatile ready/0.

%!  python(+Call, -Result) is det.
%!  python_object(+Call, -Object) is det.
%
%   As py_call/2. The errors of `pdr_lp` arrive as the error terms of this library.

python(Call, Result) :-
    called(Call, Result, [py_string_as(string)]).

python_object(Call, Object) :-
    called(Call, Object, [py_object(true)]).

called(Call, Result, Options) :-
    connected,
    catch(py_call(Call, Value, Options), error(python_error(Type, Exception), Context), true),
    (   var(Type)
    ->  Result = Value
    ;   Type == 'ValueError',
        with_long_fractions(Call, Passable),
        Passable \== Call
    ->  called(Passable, Result, Options)   % janus refused an argument, so nothing has been called yet
    ;   rethrow(Type, Exception, Context)
    ).

%!  with_long_fractions(+Term, -Passable) is det.
%
%   janus passes a rational as decimal text, of which Python reads only so much. Passable has each
%   long one as a call with its two integers, which cross at any length. See `pdr_lp/exact.py`.

with_long_fractions(Term, Passable) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        maplist(with_long_fractions, Arguments, Passed),
        compound_name_arguments(Passable, Name, Passed)
    ;   rational(Term, Numerator, Denominator),
        Denominator > 1,
        msb(max(abs(Numerator), Denominator)) >= 2000
    ->  Passable = eval('pdr_lp.exact':'LongFraction'(Numerator, Denominator))
    ;   Passable = Term
    ).

connected :-
    (   ready
    ->  true
    ;   with_mutex(pdr_bridge, connect)
    ).

%   A checkout or a pack has pdr_lp beside prolog/. An installed package has prolog/ inside it.

connect :-
    ready,
    !.
connect :-
    \+ catch(py_call(sys:hexversion, _), error(_, _), fail),
    !,
    throw(error(pdr_no_python(janus), _)).
connect :-
    module_property(pdr_bridge, file(Here)),
    catch(( forall(package_parent(Here, Directory), py_add_lib_dir(Directory, last)),
            py_call('pdr_lp.callbacks':connect())
          ),
          error(python_error(Type, Exception), _),
          (   Type == 'KeyboardInterrupt'
          ->  throw(pdr_interrupted)
          ;   not_installed(Exception)
          )),
    assertz(ready).

not_installed(Exception) :-
    py_call(sysconfig:get_python_version(), Version),
    py_call(str(Exception), Text),
    split_string(Text, "\n", " \n", [Reason|_]),
    throw(error(pdr_no_python(packages(Version, Reason)), _)).

package_parent(Here, Directory) :-
    member(Relative, ['../../..', '../../../..']),
    absolute_file_name(Relative, Directory, [relative_to(Here)]),
    atom_concat(Directory, '/pdr_lp/callbacks.py', File),
    exists_file(File).

rethrow(Type, Exception, Context) :-
    (   catch(translated(Type, Exception), Error, true)
    ->  py_call('pdr_lp.callbacks':release(Exception)),
        throw(Error)
    ;   throw(error(python_error(Type, Exception), Context))
    ).

translated('KeyboardInterrupt', _) :-
    throw(pdr_interrupted).
translated('PrologError', Exception) :-
    py_call(Exception:term, Ball),
    Ball \== @(none),
    throw(Ball).
translated(Type, Exception) :-
    memberchk(Type, ['InputError', 'LimitExceeded']),
    py_call('pdr_lp.callbacks':error_parts(Exception), -(Cause, Hint0, Where), [py_string_as(string)]),
    (   Hint0 == @(none)
    ->  Hint = none
    ;   Hint = Hint0
    ),
    (   Where = [Name|Numbers]
    ->  atom_string(File, Name),
        Place =.. [at, File|Numbers]
    ;   Place = none
    ),
    (   Type == 'InputError'
    ->  throw(error(pdr_input(said(Cause, Hint)), Place))
    ;   throw(error(resource_error(pdr_limit(said(Cause, Hint))), Place))
    ).
translated('ModuleNotFoundError', Exception) :-
    not_installed(Exception).
translated('TimeLimitExceeded', _) :-
    out_of_time.

%!  without_pairs(+Formula, -Wire) is det.
%
%   Wire is a formula of pdr_formula with each `Connective-Parts` as a list.

without_pairs(Connective-Parts0, [Connective, Parts]) :-
    !,
    maplist(without_pairs, Parts0, Parts).
without_pairs(Formula, Formula).

%!  free_object(+Object) is det.

free_object(Object) :-
    py_free(Object).

%!  with_effort(+Steps, :Goal) is nondet.
%
%   As Goal if Steps is `none`. Otherwise as once(Goal), with so many steps for each search for a network's bounds.

with_effort(none, Goal) :-
    !,
    call(Goal).
with_effort(Steps, Goal) :-
    (   integer(Steps), Steps >= 0
    ->  setup_call_cleanup(python('pdr_lp.budget':push_effort(Steps), _),
                           once(Goal),
                           py_call('pdr_lp.budget':pop_effort()))
    ;   format(string(Cause), "~p is no effort", [Steps]),
        throw(error(pdr_input(said(Cause, "give a whole number of steps, such as 1000")), none))
    ).

%!  within_time(+Seconds, :Goal) is nondet.
%
%   As Goal, but stopped in either language if a solution takes longer than Seconds, unless that is `none`.

within_time(none, Goal) :-
    !,
    call(Goal).
within_time(Limit, Goal) :-
    (   number(Limit), Limit >= 0
    ->  Clock = clock(Seconds, stopped),
        Seconds is float(min(Limit, 1.0e9))
    ;   format(string(Cause), "~p is no time limit", [Limit]),
        throw(error(pdr_input(said(Cause, "give a number of seconds, such as 10")), none))
    ),
    setup_call_cleanup(start(Clock), ( checkpoint, Goal ), ( stop(Clock), Last = true )),
    (   Last == true
    ->  true
    ;   sig_atomic(stop(Clock))
    ;   sig_atomic(start(Clock)),
        fail
    ).

start(Clock) :-
    arg(1, Clock, Seconds),
    python('pdr_lp.budget':push_limit(Seconds), _),
    start_heartbeat(Before),
    nb_setarg(2, Clock, running(Before)),
    get_time(Now),
    Deadline is Now + Seconds,
    nb_setval(pdr_deadline, Deadline).

stop(Clock) :-
    (   arg(2, Clock, running(Beat))
    ->  nb_setarg(2, Clock, stopped),
        nb_setval(pdr_deadline, none),
        set_prolog_flag(heartbeat, Beat),
        py_call('pdr_lp.budget':pop_limit())
    ;   true
    ).

%!  with_heartbeat(:Goal) is semidet.
%
%   Runs Goal once, and meanwhile asks Python, every so many inferences, whether the time is up or
%   Ctrl-C was pressed. Python runs its signal handlers only when it has control.

:- meta_predicate with_heartbeat(0).

with_heartbeat(Goal) :-
    connected,
    setup_call_cleanup(start_heartbeat(Before), once(Goal), set_prolog_flag(heartbeat, Before)).

start_heartbeat(Before) :-
    current_prolog_flag(heartbeat, Before),
    set_prolog_flag(heartbeat, 20000).

:- multifile prolog:heartbeat/0.

prolog:heartbeat :-
    (   ready,
        \+ loading_library
    ->  python('pdr_lp.budget':check_limits(), _)
    ;   true
    ).

loading_library :-
    prolog_load_context(module, Module),
    (   module_property(Module, class(Class)),
        memberchk(Class, [library, system])
    ->  true
    ;   sub_atom(Module, 0, _, _, pdr)
    ).

%!  checkpoint is det.
%
%   Throws if the time is up. There is no heartbeat while a file loads, so long loops call this too.

checkpoint :-
    (   nb_current(pdr_deadline, Deadline),
        float(Deadline),
        get_time(Now),
        Now >= Deadline
    ->  out_of_time
    ;   true
    ).

out_of_time :-
    throw(error(resource_error(pdr_time), _)).

%!  progress(+Activity:string) is det.
%
%   Tells a front end that is listening what the reasoner is doing.

progress(Activity) :-
    python('pdr_lp.budget':tick(Activity), _).
