:- module(pdr_table,
          [ table_terms/3,              % +Theory, +Texts, -Reply
            table_answer/8,             % +Theory, +Question, +Certain, +Uncertain, +Observed, +Under, +Limit, -Reply
            wire_query/3                % +Theory, +Text, -Reply
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../language/conjuncts').
:- use_module('../language/declarations').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../reasons/answer').
:- use_module('../theory/theory').
:- use_module(python).
:- autoload('../network/wire', [wire_formula/3]).

/** <module> What a table of cases asks of the reasoner

Python holds each question and proposition as an opaque handle, and a case comes
back as handles and numbers. So nothing from a table is ever read as Prolog.
*/

%!  table_terms(+Theory, +Texts, -Reply) is det.
%
%   Reply has [Handle, Label, Text] for each question, and [Handle, Name, Variable, State] for each
%   proposition: first the theory's, in order, then those that only the questions have.

table_terms(Theory, Texts, [Replies, Entries]) :-
    maplist(questions(Theory), Texts, Lists),
    append(Lists, Repeated),
    list_to_set(Repeated, Labelled),
    pairs_keys(Labelled, Questions),
    theory_propositions(Theory, Known),
    theory_formulas(Theory, Questions, _, Unknown),
    pairs_keys(Unknown, Extra),
    append(Known, Extra, Propositions),
    maplist(entry, Propositions, Entries),
    findall([prolog(Question), Label, Text], ( member(Question-Label, Labelled), question_text(Question, Text) ),
            Replies).

%!  table_answer(+Theory, +Question, +Certain, +Uncertain, +Observed, +Under, +Limit, -Reply) is det.

table_answer(Theory, Asked, Certain, Uncertain, Observed, Under, Limit, [Fields, Texts]) :-
    evidence(Certain, Uncertain, Evidence),
    observing(Observed, Asked, Question),
    ( number(Limit) -> Seconds = Limit ; Seconds = none ),
    within_time(Seconds,
                answer(Theory, Question, Evidence, _{under: Under, want: answer, notes: all}, answer(Result, Notes, _))),
    python_value(Theory, Result, Fields),
    maplist(arg(2), Notes, Texts).

%!  wire_query(+Theory, +Text, -Reply) is det.
%
%   Reply is a conditional on a network: its query and condition as `pdr_lp.bayes` takes them, and its text.

wire_query(Theory, Text, [Query, Condition, Echo]) :-
    read_input(Theory, conditional, Text, Question),
    placed(at(query, 1), wire_formula(Theory, Question, [Query, Condition])),
    question_text(Question, Echo).

%   The name of a variable asks for each of its states.

questions(Theory, Text, Questions) :-
    theory_declarations(Theory, Declarations),
    declared_names(Declarations, variable, Names),
    member(Name, Names),
    ( plain_text(Name, Written) ; term_text(Name, Written) ),
    atom_string(Text, Written),
    !,
    declared_variable(Declarations, Name, Values),
    findall(conditional(atom(Name = Value), true)-Label,
            ( member(Value, Values), entry(Name = Value, [_, Label|_]) ),
            Questions).
questions(Theory, Text, [Question-Label]) :-
    read_input(Theory, conditional, Text, Question),
    atom_string(Text, Label).

entry(Name = Value, [prolog(Name = Value), Text, Variable, State]) :-
    !,
    maplist(plain_text, [Name, Value], [Variable, State]),
    atomics_to_string([Variable, " = ", State], Text).
entry(Proposition, [prolog(Proposition), Text, @(none), @(none)]) :-
    plain_text(Proposition, Text).

evidence(Certain, Uncertain, Evidence) :-
    maplist(literal, Certain, Literals),
    maplist(constraint, Uncertain, Constraints),
    (   Literals == []
    ->  Beliefs = Constraints
    ;   checked_conjunction(Literals, Formula),
        Beliefs = [prob(Formula, true, 1, 1)|Constraints]
    ),
    checked_conjunction(Beliefs, Evidence).

observing([], Question, Question) :- !.
observing(Observed, conditional(Psi, Phi), conditional(Psi, Condition)) :-
    maplist(literal, Observed, Literals),
    checked_conjunction([Phi|Literals], Condition).

literal(Proposition - @(Truth), Literal) :-
    (   Truth == true
    ->  Literal = atom(Proposition)
    ;   Literal = not(atom(Proposition))
    ).

constraint(-(Proposition, Lower, Upper), prob(atom(Proposition), true, Lower, Upper)).
