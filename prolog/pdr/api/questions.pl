:- module(pdr_questions,
          [ question_inputs/2,          % +Name, -Kinds
            checked_input/4,            % +Theory, +Kind, +Term, -Input
            asked/6                     % +Name, +Theory, +Inputs, +Options, -Value, -Notes
          ]).
:- use_module(library(lists)).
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
  | `each_proposition(Answers)`      | One for each of theory_propositions/2 |
  | `fact(Id)`                       | A fact of the theory |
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

%!  question_inputs(+Name, -Kinds) is det.

question_inputs(Name, Kinds) :-
    question(Name, _, Kinds).

%!  checked_input(+Theory, +Kind, +Term, -Input) is det.
%
%   A `query` is a claim if it holds `prob`, and otherwise a conditional. A `term` is left to the question.

checked_input(Theory, Kind, Term, Input) :-
    theory_declarations(Theory, Declarations),
    input(Kind, Term, Declarations, Input).

input(conditional, Term, Declarations, Question) :- checked_conditional(Term, Declarations, Question).
input(claim, Term, Declarations, claim(Belief)) :- checked_belief(Term, Declarations, Belief).
input(query, Term, Declarations, Question) :- checked_question(Term, Declarations, Question).
input(evidence, Term, Declarations, Belief) :- checked_belief(Term, Declarations, Belief).
input(term, Term, _, Term).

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
