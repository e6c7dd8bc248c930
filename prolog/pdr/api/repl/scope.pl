:- module(pdr_repl_scope, []).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../../../pdr', []).
:- use_module('../../language/printer', [fact_term/2]).
:- use_module('../../theory/theory', [theory_facts/2]).

/** <module> What a goal in the REPL can call

Goals run in the module `pdr_toplevel`. It has each predicate of library(pdr),
with the REPL's theory, semantics and time limit as the default options. They are
its own, so a goal that loads the library cannot replace them. The facts of the
theory, to be looked up, it inherits from this module.
*/

:- add_import_module(pdr_toplevel, pdr_repl_scope, start).

term_expansion(with_options(Name/Arity), (pdr_toplevel:Head :- defaults(Given, Options), pdr:Call)) :-
    Fixed is Arity - 1,
    length(Arguments, Fixed),
    applied(Name, Arguments, [Given], Head),
    applied(Name, Arguments, [Options], Call).
term_expansion(options_optional(Name/Arity), [(pdr_toplevel:Short :- pdr_toplevel:Long), Clause]) :-
    Fixed is Arity - 1,
    length(Arguments, Fixed),
    applied(Name, Arguments, [], Short),
    applied(Name, Arguments, [[]], Long),
    term_expansion(with_options(Name/Arity), Clause).

applied(Name, Arguments, Last, Term) :-
    append(Arguments, Last, All),
    Term =.. [Name|All].

% The first of two like options counts. Another theory may not have the REPL's semantics.
defaults(Given, Options) :-
    nb_getval(pdr_repl_options, Standing),
    (   is_list(Given),
        \+ memberchk(theory(_), Given)
    ->  append(Given, Standing, Options)
    ;   Options = Given
    ).

options_optional(tight/4).
options_optional(entails/3).
options_optional(verdict/4).
options_optional(why/4).
options_optional(marginals/3).
options_optional(z_partition/2).
options_optional(consistent/1).
with_options(tolerated/3).
with_options(admissible_ordering/2).

pdr_toplevel:load_theory(File, Theory) :- pdr:load_theory(File, Theory).
pdr_toplevel:facts_theory(Facts, Theory) :- pdr:facts_theory(Facts, Theory).

strict(Conditional, Bounds) :- held(strict(Conditional, Bounds)).
default(Conditional, Bounds) :- held(default(Conditional, Bounds)).
cpt(Conditional, Bounds) :- held(cpt(Conditional, Bounds)).
variable(Name, Values) :- held(variable(Name, Values)).
case(Name, Evidence) :- held(case(Name, Evidence)).

held(Term) :-
    nb_getval(pdr_repl_options, [theory(Theory)|_]),
    theory_facts(Theory, Facts),
    member(fact(Body, _), Facts),
    fact_term(Body, Term).
