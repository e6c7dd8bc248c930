:- module(pdr_table, []).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(answer).
:- use_module('../language/printer').
:- use_module('../language/conjuncts').
:- use_module(python, []).
:- use_module('../base/store').
:- use_module('../theory/theory').

/** <module> What a table of cases asks of the reasoner

Python holds each question and proposition as an opaque handle, and a case comes
back as handles and numbers. So nothing from a table is ever read as Prolog.
*/

:- multifile pdr_python:handle/3.

%   table_terms gives [Handle, Label, Text] for each question, and [Handle, Name, Variable, State] for each
%   proposition: first the theory's, in order, then those that only the questions have.

pdr_python:handle(table_terms, [Theory, Texts], [Replies, Entries]) :-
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
pdr_python:handle(table_answer, [Theory, Asked, Certain, Uncertain, Observed, Under, Limit], [Fields, Texts]) :-
    evidence(Certain, Uncertain, Evidence),
    observing(Observed, Asked, Question),
    pdr_python:optional(Limit, Seconds),
    answer(Theory, Question, Evidence, _{under: Under, seconds: Seconds, want: answer, notes: all}, _,
           answer(Result, Notes, _)),
    pdr_python:result_reply(Result, Fields),
    maplist(arg(2), Notes, Texts).

%   The name of a variable asks for each of its states.

questions(theory(Store), Text, Questions) :-
    stored(Store, variable(Name), Values),
    ( name_text(Name, Written) ; term_text(Name, Written) ),
    atom_string(Text, Written),
    !,
    findall(conditional(atom(Name = Value), true)-Label,
            ( member(Value, Values), entry(Name = Value, [_, Label|_]) ),
            Questions).
questions(Theory, Text, [Question-Label]) :-
    pdr_python:read_question(Theory, conditional, Text, Question),
    atom_string(Text, Label).

entry(Name = Value, [prolog(Name = Value), Text, Variable, State]) :-
    !,
    maplist(name_text, [Name, Value], [Variable, State]),
    atomics_to_string([Variable, " = ", State], Text).
entry(Proposition, [prolog(Proposition), Text, @(none), @(none)]) :-
    name_text(Proposition, Text).

name_text(Term, Text) :-
    (   atom(Term)
    ->  atom_string(Term, Text)
    ;   term_text(Term, Text)
    ).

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
