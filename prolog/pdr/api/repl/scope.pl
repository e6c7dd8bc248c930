:- module(pdr_repl_scope, []).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../../../pdr', []).
:- use_module('../../language/kinds', [fact_form/2]).
:- use_module('../../language/printer', [fact_term/2]).
:- use_module('../../theory/theory', [theory_facts/2]).

/** <module> What a goal in the REPL can call

Goals run in the module `pdr_toplevel`. It has each predicate of library(pdr),
with the REPL's theory, semantics and time limit as the default options. They are
its own, so a goal that loads the library cannot replace them. The facts of the
theory, to be looked up, it inherits from this module.
*/

:- add_import_module(pdr_toplevel, pdr_repl_scope, start).

% A predicate that takes options has them last, in the longest of its forms.
term_expansion(library_predicates, Clauses) :-
    module_property(pdr, exports(Exports)),
    maplist(own_clause(Exports), Exports, Clauses).
term_expansion(fact_predicates, Clauses) :-
    findall((Head :- held(Head)), ( fact_form(Name, Arity), functor(Head, Name, Arity) ), Clauses).

own_clause(Exports, Name/Arity, (pdr_toplevel:Head :- Body)) :-
    functor(Head, Name, Arity),
    Head =.. [_|Arguments],
    Longer is Arity + 1,
    (   \+ predicate_property(pdr:Head, transparent)
    ->  Body = pdr:Head
    ;   memberchk(Name/Longer, Exports)
    ->  applied(Name, Arguments, [[]], Long),
        Body = pdr_toplevel:Long
    ;   once(append(Fixed, [Given], Arguments)),
        applied(Name, Fixed, [Options], Call),
        Body = ( defaults(Given, Options), pdr:Call )
    ).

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

library_predicates.
fact_predicates.

held(Term) :-
    nb_getval(pdr_repl_options, [theory(Theory)|_]),
    theory_facts(Theory, Facts),
    member(fact(Body, _), Facts),
    fact_term(Body, Term).
