:- module(pdr_python,
          [ request/3,                  % +Name, +Arguments, -Reply
            interruption/1              % +Error
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(answer).
:- use_module('../semantics/consistency').
:- use_module('../base/bridge').
:- use_module('../base/store').
:- use_module('../theory/theory').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../language/reader').
:- use_module('../language/syntax').
:- use_module('../semantics/question').
:- use_module('../reasons/citation').
:- use_module('../language/rounding').
:- use_module('../semantics/z_partition').
:- use_module(messages).
:- autoload('../reasons/review', [review/3]).
:- autoload('../reasons/structure', [conflict_sets/2, sure_priorities/2]).
:- autoload('../reasons/why_text', [explanation_lines/2]).

/** <module> What the Python API asks of the reasoner

`pdr_lp/_prolog.py` calls request/3. Users' text arrives as atoms and is read as
data. Replies hold only numbers, text, lists, dicts and theory handles.
Another module adds a request with a clause for handle/3.
*/

:- multifile handle/3.

%!  request(+Name, +Arguments, -Reply) is det.
%
%   Reply is `[ok, Value]`, `[error, [Class, Cause, Hint, Place]]` or `[interrupted, []]`.

request(Name, Arguments, Reply) :-
    catch(( handle(Name, Arguments, Value) -> Reply = [ok, Value] ; existence_error(reply, Name) ),
          Error,
          failure(Error, Reply)).

failure(Error, [interrupted, []]) :-
    interruption(Error),
    !.
failure(Error, [error, [Class, Cause, Hint, Where]]) :-
    error_report(Error, report(Class, Cause, Advice, Place)),
    !,
    optional(Hint, Advice),
    Place =.. [_|Where].
failure(error(resource_error(_), _), [error, ['LimitExceeded', Cause, @(none), []]]) :-
    Cause = "this needs more memory than Prolog may use",
    !.
failure(Error, _) :-
    throw(Error).

%   Python runs its signal handlers only when it has control. Loading a library is never cut short.

:- multifile prolog:heartbeat/0.

prolog:heartbeat :-
    (   loading_library
    ->  true
    ;   python('pdr_lp.budget':check_interrupt(), _)
    ).

loading_library :-
    prolog_load_context(module, Module),
    (   module_property(Module, class(Class)),
        memberchk(Class, [library, system])
    ->  true
    ;   sub_atom(Module, 0, _, _, pdr)
    ).

%!  interruption(+Error) is semidet.
%
%   Error is Ctrl-C, as the bridge or some version of janus passes it on.

interruption(pdr_interrupted).
interruption(unwind(keyboard_interrupt)).
interruption(error(python_error('KeyboardInterrupt', _), _)).

optional(@(none), none) :- !.
optional(Value, Value).

handle(load, [Path], prolog(Theory)) :-
    source_theory(file(Path), Theory).
handle(parse, [Text, Name], prolog(Theory)) :-
    atom_string(Text, String),
    source_theory(text(String, Name), Theory).
handle(free, [Theory], @(none)) :-
    free_theory(Theory).
handle(facts, [Theory], Records) :-
    theory_size(Theory, Count),
    findall(Record, ( between(1, Count, Id), fact_record(Theory, Id, Record) ), Records).
handle(queries, [Theory], Queries) :-
    theory_queries(Theory, Facts),
    maplist(query_reply, Facts, Queries).
handle(propositions, [Theory], Texts) :-
    theory_propositions(Theory, Propositions),
    maplist(term_text, Propositions, Texts).
handle(semantics, [Theory], Names) :-
    theory_semantics(Theory, Names).
handle(applicable, [Theory, GivenText, Limit], Names) :-
    read_evidence(Theory, GivenText, Given),
    timed(Limit, applicable_semantics(Theory, Given, Names)).
handle(consistent, [Theory, Limit], @(Truth)) :-
    timed(Limit, ( is_consistent(Theory) -> Truth = true ; Truth = false )).
handle(partition, [Theory, Limit], Records) :-
    must_be_default_theory(Theory),
    timed(Limit, must_be_consistent(Theory)),
    z_levels(Theory, Levels),
    maplist(maplist(fact_record(Theory)), Levels, Records).
handle(conflicts, [Theory, Limit], Records) :-
    must_be_default_theory(Theory),
    timed(Limit, conflict_sets(Theory, Sets)),
    maplist(conflict_reply(Theory), Sets, Records).
handle(priorities, [Theory, Limit], Records) :-
    must_be_default_theory(Theory),
    timed(Limit, sure_priorities(Theory, Pairs)),
    findall(Both, ( member(Low-High, Pairs), maplist(fact_record(Theory), [Low, High], Both) ), Records).
handle(network, [theory(Store)], Network) :-
    ( stored(Store, network, Network) -> true ; Network = @(none) ).
handle(review, [theory(Store), Limit], Texts) :-
    stored(Store, network, Network),
    !,
    timed(Limit, python('pdr_lp.bayes.review':notes(Network), Texts)).
handle(review, [Theory, Limit], Texts) :-
    timed(Limit, review(Theory, 10, Notes)),
    maplist(arg(2), Notes, Texts).
handle(refuse_evidence, [Text], _) :-
    throw(error(pdr_impossible_evidence(Text), _)).
handle(ask, [Theory, Form, Want, Scope, QueryText, GivenText, Under, Limit], Reply) :-
    read_question(Theory, Form, QueryText, Question),
    read_evidence(Theory, GivenText, Given),
    optional(Limit, Seconds),
    answer(Theory, Question, Given, _{under: Under, seconds: Seconds, want: Want, notes: Scope}, Semantics, Answer),
    answer_reply(Question, Given, Semantics, Answer, Reply).

timed(Limit, Goal) :-
    optional(Limit, Seconds),
    within_time(Seconds, Goal).

read_question(theory(Store), Form, Text, Question) :-
    text_term(Text, query, Term),
    placed(at(query, 1), checked_form(Form, Term, Store, Question)).

read_evidence(theory(Store), Text, Given) :-
    text_term(Text, evidence, Term),
    placed(at(evidence, 1), checked_belief(Term, Store, Given)).

query_reply(fact(query(Question, Given, Under), Place), [Query, Evidence, Under, Where]) :-
    question_text(Question, Query),
    belief_text(Given, Evidence),
    Place =.. [_|Where].

conflict_reply(Theory, Defaults-Members, [Above, Below]) :-
    maplist(maplist(fact_record(Theory)), [Defaults, Members], [Above, Below]).

answer_reply(Question, Given, Semantics, answer(Result, Notes, Explanation), Reply) :-
    question_text(Question, Query),
    belief_text(Given, Evidence),
    maplist(arg(2), Notes, Texts),
    result_reply(Result, Fields),
    (   Explanation == none
    ->  Why = @(none)
    ;   explanation_lines(Explanation, Lines),
        Why = [Explanation, Lines]
    ),
    put_dict(_{query: Query, given: Evidence, under: Semantics, notes: Texts, why: Why}, Fields, Reply).

result_reply(interval(Lower, Upper), py{lower: Lower, upper: Upper, rounded: [Low, High]}) :-
    bound_text(lower, Lower, Low),
    bound_text(upper, Upper, High).
result_reply(empty(Reason), py{empty: Reason}).
result_reply(verdict(Verdict), py{verdict: Verdict}).
