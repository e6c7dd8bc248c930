:- module(pdr_program,
          [ run_program/4               % +Program, +Goals, +Arguments, -Status
          ]).
:- use_module(library(lists)).
:- use_module('../language/mistakes').
:- use_module(python).

/** <module> Running a user's program, for `pdr prolog` */

%!  run_program(+Program, +Goals, +Arguments, -Status) is det.
%
%   Status is the exit status: 1 if loading printed an error, or a goal failed or raised one.

run_program(Program, Goals, Arguments, Status) :-
    (   absolute_file_name(Program, File, [access(read), file_type(prolog), file_errors(fail)])
    ->  true
    ;   format(string(Cause), "~w: there is no such program", [Program]),
        mistake(said(Cause, none))
    ),
    set_prolog_flag(argv, Arguments),
    use_module(user:library(pdr)),
    statistics(errors, Before),
    (   succeeds(load_files(user:File, [encoding(utf8)])),
        statistics(errors, Before),
        forall(goal(Goals, Goal), succeeds(Goal))
    ->  Status = 0
    ;   Status = 1
    ),
    catch(flush_output(user_output), error(io_error(write, _), context(_, Reason)), unwritable(Reason)).

unwritable(Reason) :-
    string_lower(Reason, Lower),
    string_concat("cannot write the output: ", Lower, Cause),
    mistake(said(Cause, none)).

goal([], Goal) :-
    findall(Main, system:'$init_goal'(when(main), Main, _), Mains),
    last(Mains, Goal).
goal(Texts, ( term_to_atom(Goal, Text), user:Goal )) :-
    member(Text, Texts).

:- meta_predicate succeeds(0).

succeeds(Goal) :-
    catch(( Goal -> Outcome = true ; Outcome = false ), Error, Outcome = raised(Error)),
    outcome(Outcome).

outcome(true).
outcome(false) :-
    print_message(error, format("the goal failed", [])),
    fail.
outcome(raised(Error)) :-
    (   ( interruption(Error) ; Error = unwind(_) ; Error = error(resource_error(pdr_time), _) )
    ->  throw(Error)
    ;   print_message(error, Error),
        fail
    ).
