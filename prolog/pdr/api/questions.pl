:- module(pdr_questions,
          [ question_inputs/2,          % +Name, -Kinds
            checked_input/4,            % +Theory, +Kind, +Term, -Input
            is_variable/2,              % +Declarations, @Term
            asked/6                     % +Name, +Theory, +Inputs, +Options, -Value, -Notes
          ]).
:- use_module(library(lists)).
:- use_module('../language/declarations').
:- use_module('../language/syntax').
:- use_module('../theory/theory').

/** <module> The table of the kinds of question

Programs and Python ask every question through this table, so reading its inputs, choosing
a semantics, the time limit and the form of the result are each written once.

A row has a name, a file in `questions/`, and the kinds of its inputs. That file, which is
loaded on first use, exports Name(+Theory, +Input..., +Options, -Result). Options is a dict of
the caller's options, in which `under` is a semantics that the theory has.

Result is a value, or `noted(Value, Notes)`. Each front end turns a value into its own terms:

  | `interval(L, U)`, `empty(Reason)`, `verdict(Verdict)` | An answer |
  | `enclosure(L, U, Least, Greatest)` | Guaranteed bounds, around the attained ones, where they differ |
  | `explained(Answer, Explanation)` | An answer with its reasons |
  | `each_proposition(Answers)`      | One for each of theory_propositions/2, as a list or as `points(Floats)` |
  | `fact(Id)`                       | A fact of the theory |
  | `effects(Ids, Numbers)`          | Many facts, each with its number |
  | `formula(Checked)`, `name(Name)` | A formula, or a variable's name |
  | A list or a pair of values       | |
  | Any other term                   | Itself: a number, text, or `@(true)` |
*/

question(tight,       answers,   [conditional, evidence]).
question(entails,     answers,   [claim, evidence]).
question(verdict,     answers,   [claim, evidence]).
question(ask,         answers,   [query, evidence]).
question(why,         answers,   [query, evidence]).
question(applicable,  answers,   [evidence]).
question(marginals,   marginals, [evidence]).
question(consistent,  defaults,  []).
question(z_partition, defaults,  []).
question(conflicts,   defaults,  []).
question(priorities,  defaults,  []).
question(tolerated,   defaults,  [term, term]).
question(admissible,  defaults,  [term]).
question(orderings,   defaults,  []).
question(check,       check,     []).

question(most_probable, diagnosis,   [evidence]).
question(next_test,     diagnosis,   [subject, evidence]).
question(sensitivity,   sensitivity, [conditional, evidence]).
question(states,        states,      [subject]).
question(export,        export,      []).

%!  question_inputs(+Name, -Kinds) is det.

question_inputs(Name, Kinds) :-
    question(Name, _, Kinds).

%!  checked_input(+Theory, +Kind, +Term, -Input) is det.
%
%   A `query` is a claim if it holds `prob`, and otherwise a conditional. A `subject` is
%   `variable(Name)`, or else a conditional. A `term` is left to the question.

checked_input(Theory, Kind, Term, Input) :-
    theory_declarations(Theory, Declarations),
    input(Kind, Term, Declarations, Input).

input(conditional, Term, Declarations, Question) :- checked_conditional(Term, Declarations, Question).
input(claim, Term, Declarations, claim(Belief)) :- checked_belief(Term, Declarations, Belief).
input(query, Term, Declarations, Question) :- checked_question(Term, Declarations, Question).
input(evidence, Term, Declarations, Belief) :- checked_belief(Term, Declarations, Belief).
input(subject, Term, Declarations, Subject) :-
    (   is_variable(Declarations, Term)
    ->  Subject = variable(Term)
    ;   checked_conditional(Term, Declarations, Subject)
    ).
input(term, Term, _, Term).

%!  is_variable(+Declarations, @Term) is semidet.

is_variable(Declarations, Term) :-
    ground(Term),
    once(( declared_variable(Declarations, Term, _) ; declared_numeric(Declarations, Term, _, _) )).

%!  asked(+Name, +Theory, +Inputs, +Options:dict, -Value, -Notes) is nondet.

asked(Name, Theory, Inputs, Options, Value, Notes) :-
    question(Name, File, _),
    question_module(File, Module),
    append([Theory|Inputs], [Options, Result], Arguments),
    Goal =.. [Name|Arguments],
    call(Module:Goal),
    (   Result = noted(_, _)
    ->  Result = noted(Value, Notes)
    ;   Value-Notes = Result-[]
    ).

:- dynamic loaded/2.

question_module(File, Module) :-
    (   loaded(File, Known)
    ->  Module = Known
    ;   module_property(pdr_questions, file(Here)),
        absolute_file_name(questions/File, Path, [relative_to(Here), file_type(prolog), access(read)]),
        use_module(Path, []),
        source_file_property(Path, module(Module)),
        assertz(loaded(File, Module))
    ).
