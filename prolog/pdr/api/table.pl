:- module(pdr_table,
          [ table_vocabulary/2,         % +Theory, -Reply
            table_question/4,           % +Theory, +Kind, +Text, -Reply
            table_formula/3,            % +Theory, +Text, -Handle
            table_known/3,              % +Theory, +Question, -Reply
            table_wire/3,               % +Theory, +Question, -Wire
            table_answer/7              % +Theory, +Question, +Certain, +Uncertain, +Observed, +Under, -Reply
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(terms), [mapargs/3]).
:- use_module('../language/comparisons').
:- use_module('../language/conjuncts').
:- use_module('../language/declarations').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../reasons/answer').
:- use_module('../reasons/note_kinds').
:- use_module('../theory/theory').
:- use_module(python).
:- autoload('../network/wire', [must_be_known/3, wire_formula/3]).

/** <module> What a table of cases asks of the reasoner

Python holds each question and formula as an opaque handle, and a case comes back
as handles and numbers. It writes a formula from the theory's own names and from
numbers, so the text of a cell is never read as Prolog.
*/

%!  table_vocabulary(+Theory, -Reply) is det.
%
%   Reply has an entry for each proposition, `[Name, Text, Type, Range, Unit]` for each
%   numeric variable, and `[Text, Spelling]` for each alias. A Name has no quotes.

table_vocabulary(Theory, [Entries, Numeric, Aliases]) :-
    theory_propositions(Theory, Propositions),
    maplist(entry, Propositions, Entries),
    theory_declarations(Theory, Declarations),
    findall(Variable, numeric_variable(Declarations, Variable), Unsorted),
    sort(Unsorted, Numeric),
    theory_aliases(Theory, Pairs),
    findall([Text, Spelling], ( member(Target-Spelling, Pairs), term_text(Target, Text) ), Aliases).

numeric_variable(Declarations, [Plain, Text, Type, Range, Unit]) :-
    declared_numeric(Declarations, Name, Type, Options),
    plain_text(Name, Plain),
    term_text(Name, Text),
    ( memberchk(range(Low, High), Options) -> Range = [Low, High] ; Range = [] ),
    ( memberchk(unit(Unit), Options) -> true ; Unit = @(none) ).

%   The fields of `Entry` in `pdr_lp/tables/vocabulary.py`.

entry(Proposition, [Plain, Text, VariableText, VariablePlain|Details]) :-
    proposition_variable(Proposition, Variable),
    plain_text(Variable, VariablePlain),
    term_text(Variable, VariableText),
    term_text(Proposition, Text),
    (   Proposition = (_ = Value)
    ->  plain_text(Value, State),
        atomics_to_string([VariablePlain, " = ", State], Plain),
        Details = [State, @(none), @(none)]
    ;   comparison(Proposition, _, Operator, Threshold)
    ->  Plain = Text,
        Details = [@(none), Operator, Threshold]
    ;   Plain = VariablePlain,
        Details = [@(none), @(none), @(none)]
    ).

%!  table_question(+Theory, +Kind, +Text, -Reply) is det.
%
%   Reply has the question's handle, the variables in its heads, and an entry for each of its propositions.

table_question(Theory, Kind, Text, [prolog(Question), About, Entries]) :-
    read_input(Theory, Kind, Text, Question),
    findall(Name,
            (   head(Question, Head),
                mentions(Head, Proposition),
                proposition_variable(Proposition, Variable),
                term_text(Variable, Name)
            ),
            About),
    findall(Entry, ( mentions(Question, Proposition), entry(Proposition, Entry) ), Entries).

head(Checked, Head) :-
    (   ( Checked = conditional(Psi, _) ; Checked = prob(Psi, _, _, _) )
    ->  Head = Psi
    ;   part(Checked, Part),
        head(Part, Head)
    ).

mentions(Checked, Proposition) :-
    (   Checked = atom(Found)
    ->  Proposition = Found
    ;   part(Checked, Part),
        mentions(Part, Proposition)
    ).

part(Checked, Part) :-
    compound(Checked),
    arg(_, Checked, Part).

%!  table_formula(+Theory, +Text, -Handle) is det.

table_formula(Theory, Text, prolog(Formula)) :-
    read_input(Theory, conditional, Text, conditional(Formula, _)).

%!  table_known(+Theory, +Question, -Reply) is det.
%!  table_wire(+Theory, +Question, -Wire) is det.
%
%   The first refuses a question about what a network lacks. Wire is a conditional as `pdr_lp.bayes` takes it,
%   followed by its bounds if Question claims just those, and `[]` for any other claim.

table_known(Theory, Question, []) :-
    placed(at(query, 1), must_be_known(Theory, [Question], true)).

table_wire(Theory, Question, Wire) :-
    (   Question = claim(prob(Psi, Phi, Lower, Upper))
    ->  wire_formula(Theory, conditional(Psi, Phi), [Query, Condition]),
        Wire = [Query, Condition, Lower, Upper]
    ;   Question = claim(_)
    ->  Wire = []
    ;   wire_formula(Theory, Question, Wire)
    ).

%!  table_answer(+Theory, +Question, +Certain, +Uncertain, +Observed, +Under, -Reply) is det.
%
%   Reply has the fields of an answer, and `[FewWords, Text]` for each note.

table_answer(Theory, Asked, Certain, Uncertain, Observed, Under, [Fields, Remarks]) :-
    evidence(Certain, Uncertain, Evidence),
    observing(Observed, Asked, Question),
    answer(Theory, Question, Evidence, _{under: Under, want: answer, notes: all}, answer(Result, Notes, _)),
    python_value(Theory, Result, Fields),
    maplist(remark, Notes, Remarks).

remark(Note, [Words, Text]) :-
    Note = note(_, Text),
    note_words(Note, Words).

evidence(Certain, Uncertain, Evidence) :-
    maplist(constraint, Uncertain, Constraints),
    (   Certain == []
    ->  Beliefs = Constraints
    ;   checked_conjunction(Certain, Formula),
        Beliefs = [prob(Formula, true, 1, 1)|Constraints]
    ),
    checked_conjunction(Beliefs, Evidence).

constraint([Formula, Lower, Upper], prob(Formula, true, Lower, Upper)).

%   What is observed joins the condition of a query, and of each constraint in a claim.

observing([], Question, Question) :- !.
observing(Observed, conditional(Psi, Phi), conditional(Psi, Condition)) :-
    !,
    checked_conjunction([Phi|Observed], Condition).
observing(Observed, prob(Psi, Phi, Lower, Upper), prob(Psi, Condition, Lower, Upper)) :-
    !,
    checked_conjunction([Phi|Observed], Condition).
observing(Observed, Belief, Observing) :-
    (   compound(Belief)
    ->  mapargs(observing(Observed), Belief, Observing)
    ;   Observing = Belief
    ).
