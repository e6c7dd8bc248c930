:- module(pdr_base_rates,
          [ lacks_rate/2,               % +Theory, ?Variable
            base_rate_advice/3,         % +Theory, +Variable, -Text
            base_rate_notes/4           % +Theory, +Question, +Evidence, -Notes
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(solution_sequences)).
:- use_module('../language/printer').
:- use_module('../network/background').
:- use_module('../network/conditions').
:- use_module('../network/domain').
:- use_module('../network/families').
:- use_module('../network/rule_rows').
:- use_module('../network/wire').
:- use_module('../theory/cache').
:- autoload('../language/spelling', [nearest/3]).

/** <module> Variables that have a row where none of their facts applies

Such a row holds every distribution, which is the commonest cause of an answer too wide to use.
*/

%!  lacks_rate(+Theory, ?Variable) is nondet.

lacks_rate(Theory, Variable) :-
    cached(Theory, lacking, Variables, findall(Each, has_open_row(Theory, Each), Variables)),
    member(Variable, Variables).

has_open_row(Theory, Variable) :-
    family(Theory, Variable, family(_, Own)),
    Own \== cpt,
    domain_variable(Theory, Variable, variable(_, States, _, _)),
    \+ state_count(States, 1),
    exclude(is_factor, Own, Rules),
    maplist(arg(4), Rules, Conditions),
    any_of(Conditions, Covered),
    Covered \== true,
    allowed(Theory, Variable, Background),
    \+ implies(Background, true, Covered).

%!  base_rate_advice(+Theory, +Variable, -Text) is det.

base_rate_advice(Theory, Variable, Text) :-
    domain_variable(Theory, Variable, variable(Name, States, _, _)),
    state_propositions(States, Name, [Head|_]),
    formula_text(atom(Head), Written),
    (   misspelt(Theory, Variable, Name, Near)
    ->  term_text(Near, Meant),
        format(string(Text), "add default(~s, [Low, High]); or did you mean ~s?", [Written, Meant])
    ;   format(string(Text), "add default(~s, [Low, High])", [Written])
    ).

%   Names that are short or numbered are often alike on purpose.

misspelt(Theory, Variable, Name, Near) :-
    family(Theory, Variable, family(_, [])),
    atom(Name),
    atom_codes(Name, [_, _, _, _|More]),
    \+ ( last(More, Code), code_type(Code, digit) ),
    findall(Other,
            (   domain_variable(Theory, Rated, variable(Other, _, _, _)),
                \+ family(Theory, Rated, family(_, []))
            ),
            Names),
    nearest(Name, Names, [Near|_]).

%!  base_rate_notes(+Theory, +Question, +Evidence, -Notes) is det.
%
%   Notes name the first few variables whose open rows bear on the answer.

base_rate_notes(Theory, Question, Evidence, Notes) :-
    (   lacks_rate(Theory, Variable),
        (   family(Theory, Variable, family([_|_], _))
        ;   mentioned_variables(Theory, Evidence, Given),
            \+ ord_memberchk(Variable, Given)
        )
    ->  findall(Note, limit(3, distinct(Note, open_row_note(Theory, Question, Evidence, Note))), Notes)
    ;   Notes = []
    ).

open_row_note(Theory, Question, Evidence, note(no_rate, Text)) :-
    framed(Theory, [Question], Evidence, Framed),
    wire_evidence(Framed, Evidence, Given),
    question_conditionals(Question, Conditionals),
    member(Conditional, Conditionals),
    wire_formula(Framed, Conditional, [Query, Condition]),
    network_call(Theory, used, [Query, Condition, Given], Used),
    member([Variable, Holdings|_], Used),
    once(lacks_rate(Theory, Variable)),
    once(( member(Holding, Holdings), row_rules(Theory, Variable, Holding, row([], _, [], _)) )),
    variable_text(Theory, Variable, Name),
    cached(Theory, advice(Variable), Advice, base_rate_advice(Theory, Variable, Advice)),
    format(string(Text), "~s has no base rate, so the answer covers every rate that it could have: ~s", [Name, Advice]).
