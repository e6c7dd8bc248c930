:- module(pdr_kinds,
          [ fact_kind/2,                % ?Name, ?Noun
            fact_form/2,                % ?Name, ?Arity
            fact_example/2,             % +Name, -Text
            is_fact/1,                  % @Term
            program_fact/1,             % ?Pattern
            may_be_helper/1,            % ?Name
            declaring_kind/1,           % ?Name
            declare_terms/2,            % +Terms, +Store
            declare_body/2,             % +Body, +Store
            checked_body/3,             % +Term, +Store, -Body
            body_arguments/2,           % +Body, -Arguments
            body_constraint/2           % +Body, -Constraining
          ]).
:- use_module(library(lists), [member/2]).

/** <module> The kinds of fact

A kind is a line of kind/5 and a file in `kinds/`. Its module, pdr_FILE_kind, exports

    checked(+Term, +Store, -Body)     Body is a term of the same name, over checked terms
    arguments(+Body, -Arguments)      how Body is written; see body_arguments/2

and those of these that apply:

    constraint(+Body, -Constraining)  what Body says of the models; see body_constraint/2
    in_program(-Pattern)              the clauses of a program's own module that are such facts
    declare(+Terms, +Store)           names what other facts use, given all Term-Place pairs of the kind
    declare_checked(+Body, +Store)    the same for a fact that was checked before
    may_be_helper                     in a file whose rules call the name, it is a helper and no fact

`pdr_lp/_prolog.py` reads the names and nouns from this file.
*/

%   kind(?Name, ?Arities, ?File, ?Noun, ?Example)
%
%   Kinds declare in this order. A summary of a theory counts those that have a Noun.

kind(strict,     [1, 2],    constraint, "strict fact", "strict(a | (b, c), [0.9, 1])").
kind(default,    [1, 2, 3], constraint, "default",     "default(a | (b, c), [0.9, 1])").
kind(odds_ratio, [2],       factor,     "odds ratio",  "odds_ratio(a | (b, c), [1.5, 2])").
kind(cause,      [2],       factor,     "cause",       "cause(a | (b, c), [0.2, 0.3])").
kind(variable,   [2, 3],    variable,   "variable",    "variable(weather, [sun, rain])").
kind(cpt,        [2],       constraint, "row",         "cpt(a | (b, c), 0.9)").
kind(case,       [2],       case,       "case",        "case(tweety, (penguin, yellow))").
kind(query,      [1, 2, 3], query,      "",            "query(fly, (penguin, yellow), lex)").
kind(alias,      [2],       alias,      "",            "alias(sex = male, 'M')").

:- forall(kind(_, _, File, _, _), use_module(kinds/File, [])).

term_expansion(hooks, Clauses) :-
    findall(hook(Name, Hook, Module),
            (   kind(Name, _, File, _, _),
                atomic_list_concat([pdr, File, kind], '_', Module),
                module_property(Module, exports(Exports)),
                member(Hook/_, Exports)
            ),
            Clauses).
term_expansion(forms, Clauses) :-
    findall(fact_form(Name, Arity), ( kind(Name, Arities, _, _, _), member(Arity, Arities) ), Clauses).

hooks.

%!  fact_kind(?Name, ?Noun:string) is nondet.
%!  fact_form(?Name, ?Arity) is nondet.
%!  fact_example(+Name, -Text:string) is det.

fact_kind(Name, Noun) :-
    kind(Name, _, _, Noun, _).

forms.

fact_example(Name, Text) :-
    kind(Name, _, _, _, Text).

%!  is_fact(@Term) is semidet.

is_fact(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    fact_form(Name, Arity),
    !.

%!  program_fact(?Pattern) is nondet.
%
%   A clause of a program's own module belongs to its theory if Pattern subsumes its head.

program_fact(Pattern) :-
    hook(Name, in_program, Module),
    Module:in_program(Pattern),
    functor(Pattern, Name, _).

%!  may_be_helper(?Name) is nondet.
%!  declaring_kind(?Name) is nondet.

may_be_helper(Name) :-
    hook(Name, may_be_helper, _).

declaring_kind(Name) :-
    hook(Name, declare, _).

%!  declare_terms(+Terms:list(pair), +Store) is det.
%!  declare_body(+Body, +Store) is det.
%
%   Store gets what the unchecked Term-Place pairs declare, or what a checked Body does.

declare_terms(Terms, Store) :-
    forall(hook(Name, declare, Module),
           (   findall(Term-Place, ( member(Term-Place, Terms), functor(Term, Name, _) ), Own),
               Module:declare(Own, Store)
           )).

declare_body(Body, Store) :-
    forall(term_hook(Body, declare_checked, Module), Module:declare_checked(Body, Store)).

%!  checked_body(+Term, +Store, -Body) is det.
%
%   Term is ground and finite, and has the form of a fact.

checked_body(Term, Store, Body) :-
    term_hook(Term, checked, Module),
    Module:checked(Term, Store, Body),
    !.

%!  body_arguments(+Body, -Arguments:list) is det.
%
%   Arguments are those of the fact as it is written. Each is question(Question), belief(Belief),
%   bounds(Lower, Upper) or plain(Term).

body_arguments(Body, Arguments) :-
    term_hook(Body, arguments, Module),
    Module:arguments(Body, Arguments),
    !.

%!  body_constraint(+Body, -Constraining) is semidet.
%
%   Constraining is the Body of a strict fact or a default. Fails for a fact that means neither, such as a query.

body_constraint(Body, Constraining) :-
    term_hook(Body, constraint, Module),
    Module:constraint(Body, Constraining),
    !.

term_hook(Term, Hook, Module) :-
    functor(Term, Name, _),
    hook(Name, Hook, Module).
