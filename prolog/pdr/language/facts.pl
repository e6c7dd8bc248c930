:- module(pdr_facts,
          [ source_facts/3              % +Source, +Store, -Facts
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/store').
:- use_module(mistakes).
:- reexport(module_facts, [module_stamp/2]).
:- use_module(numbers).
:- use_module(propositions).
:- use_module(sources).
:- use_module(syntax).
:- autoload(cases, [declare_cases/2]).

/** <module> The checked facts of a theory

A fact is fact(Body, Place). Place is at(File, Line) or `none`, and Body is

    strict(Constraint) | default(Constraint) | cpt(Constraint)
    variable(Name, Values) | case(Name, Belief) | query(Question, Evidence, Under)

over the checked terms of syntax.pl. Under is a semantics, or `default`.
*/

%!  source_facts(+Source, +Store, -Facts:list) is det.
%
%   Facts are those of Source in the order written, where the facts that a rule makes have the rule's place. Source is
%   file(Path), text(Text, Name), terms(Clauses) or module(Module). Store gets variable(Name) -> Values and
%   case(Name) -> Belief, which may be declared after their use.

source_facts(Source, Store, Facts) :-
    source_terms(Source, Terms),
    forall(member(variable(Name, Values)-Place, Terms),
           placed(Place, declare_variable(Name, Values, Store))),
    (   memberchk(case(_, _)-_, Terms)
    ->  declare_cases(Terms, Store)
    ;   true
    ),
    maplist(checked_fact(Store), Terms, Facts),
    one_kind(Facts).

checked_fact(Store, Term-Place, fact(Body, Place)) :-
    placed(Place, body(Term, Store, Body)).

body(strict(Conditional), Store, Body) :-
    body(strict(Conditional, 1), Store, Body).
body(strict(Conditional, Bounds), Store, strict(Constraint)) :-
    ground_constraint(Conditional, Bounds, Store, Constraint).
body(default(Conditional), Store, Body) :-
    body(default(Conditional, 1), Store, Body).
body(default(Conditional, Bounds), Store, default(Constraint)) :-
    ground_constraint(Conditional, Bounds, Store, Constraint).
body(cpt(Conditional, Bounds), Store, cpt(Constraint)) :-
    ground_constraint(Conditional, Bounds, Store, Constraint).
body(variable(Written, _), Store, variable(Name, Values)) :-
    rounded_floats(Written, Name),
    stored(Store, variable(Name), Values).
body(case(Written, _), Store, case(Name, Belief)) :-
    rounded_floats(Written, Name),
    stored(Store, case(Name), Belief).
body(query(Query), Store, Body) :-
    query(Query, true, default, Store, Body).
body(query(Query, Evidence), Store, Body) :-
    query(Query, Evidence, default, Store, Body).
body(query(Query, Evidence, Under), Store, Body) :-
    checked_semantics(Under),
    query(Query, Evidence, Under, Store, Body).

query(Query, Evidence, Under, Store, query(Question, Belief, Under)) :-
    checked_question(Query, Store, Question),
    checked_belief(Evidence, Store, Belief).

one_kind(Facts) :-
    (   memberchk(fact(cpt(_), _), Facts),
        member(fact(Body, Place), Facts),
        functor(Body, Kind, 1),
        Kind \== cpt
    ->  mistake(beside_network(Kind), Place)
    ;   true
    ).
