:- module(pdr_python,
          [ request/4,                  % +Module, +Name, +Arguments, -Reply
            question/5,                 % +Name, +Theory, +Texts, +Options, -Reply
            read_input/4,               % +Theory, +Kind, +Text, -Input
            python_value/3,             % +Theory, +Value, -Reply
            interruption/1              % +Error
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module('../base/bridge').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../language/reader').
:- use_module('../reasons/citation').
:- use_module('../semantics/semantics').
:- use_module('../theory/theory').
:- use_module(messages).
:- use_module(questions).
:- autoload('../reasons/why_text', [all_explanation_lines/2, explanation_lines/2]).

/** <module> Calls from Python

`pdr_lp/_prolog.py` calls request/4. Users' text arrives as atoms and is read as
data. Replies hold only numbers, text, lists, dicts and theory handles.
*/

%!  request(+Module, +Name, +Arguments, -Reply) is det.
%
%   Calls the predicate Name of Module, with Arguments and one more for its Value.
%   Reply is `[ok, Value]`, `[error, [Class, Cause, Hint, Place]]` or `[interrupted, []]`.

request(Module, Name, Arguments, Reply) :-
    Goal =.. [Name|Arguments],
    set_prolog_stack(global, factor(2)),    % collecting sooner halves what loading a large theory needs
    catch(( with_heartbeat(call(Module:Goal, Value)) -> Reply = [ok, Value] ; existence_error(reply, Name) ),
          Error,
          failure(Error, Reply)).

failure(Error, [interrupted, []]) :-
    interruption(Error),
    !.
failure(Error, [error, [Class, Cause, Hint, Where]]) :-
    error_report(Error, report(Class, Cause, Advice, Place)),
    !,
    ( Advice == none -> Hint = @(none) ; Hint = Advice ),
    Place =.. [_|Where].
failure(error(resource_error(_), _), [error, ['LimitExceeded', Cause, @(none), []]]) :-
    Cause = "this needs more memory than Prolog may use",
    !.
failure(Error, _) :-
    throw(Error).

%!  interruption(+Error) is semidet.
%
%   Error is Ctrl-C, as the bridge or some version of janus passes it on.

interruption(pdr_interrupted).
interruption(unwind(keyboard_interrupt)).
interruption(error(python_error('KeyboardInterrupt', _), _)).

%!  question(+Name, +Theory, +Texts, +Options:dict, -Reply) is det.
%
%   Asks a question of pdr_questions. Reply has its inputs as they were understood, the
%   semantics, the value, and a `[Kind, Text]` for each note.

question(Name, Theory, Texts, Options0, [Understood, Semantics, Reply, Remarks]) :-
    question_inputs(Name, Kinds),
    maplist(read_input(Theory), Kinds, Texts, Inputs),
    get_dict(under, Options0, Under),
    chosen_semantics(Theory, Under, Semantics),
    put_dict(under, Options0, Semantics, Options),
    asked(Name, Theory, Inputs, Options, Value, Notes),
    maplist(input_text, Kinds, Inputs, Understood),
    python_value(Theory, Value, Reply),
    findall([Kind, Text], member(note(Kind, Text), Notes), Remarks).

%!  read_input(+Theory, +Kind, +Text, -Input) is det.
%
%   As checked_input/4, from text. A variable's name needs no quotes where it stands alone.

read_input(Theory, subject, Text, variable(Text)) :-
    theory_declarations(Theory, Declarations),
    is_variable(Declarations, Text),
    !.
read_input(Theory, Kind, Text, Input) :-
    ( Kind == evidence -> What = evidence ; What = query ),
    text_term(Text, What, Term),
    placed(at(What, 1), checked_input(Theory, Kind, Term, Input)).

input_text(Kind, Input, Text) :-
    (   Kind == evidence
    ->  belief_text(Input, Text)
    ;   Input = variable(Name)
    ->  term_text(Name, Text)
    ;   question_text(Input, Text)
    ).

%!  python_value(+Theory, +Value, -Reply) is det.
%
%   An answer becomes a dict of the fields of `Answer`, and a pair a list.

python_value(Theory, Value, Reply) :-
    (   converted(Value, Theory, Found)
    ->  Reply = Found
    ;   Reply = Value
    ).

converted(interval(Lower, Upper), _, Fields) :-
    with_long_fractions(py{lower: Lower, upper: Upper}, Fields).
converted(enclosure(Lower, Upper, Least, Greatest), _, py{lower: Lower, upper: Upper, attained: [Least, Greatest]}).
converted(empty(Reason), _, py{empty: Reason}).
converted(verdict(Verdict), _, py{verdict: Verdict}).
converted(explained(Answer, Explanation), Theory, [Fields, Details, Lines, AllLines]) :-
    with_long_fractions(Explanation, Details),
    python_value(Theory, Answer, Fields),
    explanation_lines(Explanation, Lines),
    all_explanation_lines(Explanation, AllLines).
converted(each_proposition(Answers), Theory, Replies) :-
    python_value(Theory, Answers, Replies).
converted(points(Floats), _, Floats).
converted(fact(Id), Theory, Record) :-
    fact_record(Theory, Id, Record).
converted(effects(Ids, Numbers), _, [Ids, Numbers]).
converted(formula(Formula), _, Text) :-
    formula_text(Formula, Text).
converted(name(Name), _, Text) :-
    term_text(Name, Text).
converted(First-Second, Theory, Replies) :-
    python_value(Theory, [First, Second], Replies).
converted([Value|Values], Theory, Replies) :-
    maplist(python_value(Theory), [Value|Values], Replies).
