:- module(pdr_pure,
          [ pure/2,                     % ?Name, ?Arity
            higher_order/1,             % ?Modes
            evaluates/2,                % +Goal, -Expressions
            pure_expressions/1,         % +Expressions
            builds_text/2               % ?Name, ?Arity
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(aggregate), []).
:- autoload(library(dif)).
:- autoload(library(ordsets)).
:- autoload(library(pairs)).
:- autoload(library(solution_sequences)).
:- use_module(limits, [within_limit/2]).
:- use_module(mistakes).
:- use_module(terms, [finite_term/1]).

/** <module> What a file's rules may call

Nothing here does input or output, changes the database, catches an exception
or calls an argument that higher_order/1 does not mark. Rules call these
predicates in this module.
*/

:- set_module(base(system)).

%!  pure(?Name, ?Arity) is nondet.

pure(Name, Arity) :-
    pure_names(Arity, Names),
    member(Name, Names).

pure_names(0, [fail, false, repeat]).
pure_names(1, [ var, nonvar, atom, number, integer, float, rational, atomic, compound, callable, is_list, string,
                ground, is_set
              ]).
pure_names(2, [ is, <, >, =<, >=, =:=, =\=,
                =, \=, ==, \==, @<, @>, @=<, @>=, =@=, \=@=, =.., dif, copy_term, term_variables, subsumes_term,
                unify_with_occurs_check, succ, atom_length, string_length, char_type,
                code_type, length, member, memberchk, append, last, reverse, permutation, flatten, sum_list, sumlist,
                max_list, min_list, max_member, min_member, list_to_set, subset, same_length, clumped, prefix, msort,
                sort, keysort, pairs_keys, pairs_values, transpose_pairs, group_pairs_by_key, list_to_ord_set,
                ord_memberchk, ord_subset
              ]).
pure_names(3, [ compare, functor, arg, compound_name_arguments, compound_name_arity, between, plus, append, select,
                selectchk, nth0, nth1, nextto, delete, numlist, subtract, intersection, union, pairs_keys_values,
                ord_union, ord_subtract, ord_intersection, ord_add_element, ord_del_element
              ]).
pure_names(4, [sort, select, nth0, nth1]).

%!  higher_order(?Modes) is nondet.
%
%   Modes are as for meta_predicate/1.

higher_order(call(0)).
higher_order(call(1, ?)).
higher_order(call(2, ?, ?)).
higher_order(call(3, ?, ?, ?)).
higher_order(call(4, ?, ?, ?, ?)).
higher_order(call(5, ?, ?, ?, ?, ?)).
higher_order(call(6, ?, ?, ?, ?, ?, ?)).
higher_order(call(7, ?, ?, ?, ?, ?, ?, ?)).
higher_order(not(0)).
higher_order(once(0)).
higher_order(ignore(0)).
higher_order(forall(0, 0)).
higher_order(findall(?, 0, ?)).
higher_order(findall(?, 0, ?, ?)).
higher_order(bagof(?, ^, ?)).
higher_order(setof(?, ^, ?)).
higher_order(aggregate(?, ^, ?)).
higher_order(aggregate_all(?, 0, ?)).
higher_order(limit(?, 0)).
higher_order(order_by(?, 0)).
higher_order(maplist(1, ?)).
higher_order(maplist(2, ?, ?)).
higher_order(maplist(3, ?, ?, ?)).
higher_order(maplist(4, ?, ?, ?, ?)).
higher_order(foldl(3, ?, ?, ?)).
higher_order(foldl(4, ?, ?, ?, ?)).
higher_order(include(1, ?, ?)).
higher_order(exclude(1, ?, ?)).
higher_order(partition(1, ?, ?, ?)).
higher_order(convlist(2, ?, ?)).

%!  evaluates(+Goal, -Expressions:list) is semidet.
%
%   Goal evaluates the arithmetic in Expressions, and is pure if they are.

evaluates(Goal, Expressions) :-
    Goal =.. [Name, First, Second],
    (   memberchk(Name, [is, <, >, =<, >=, =:=, =\=])
    ->  Expressions = [First, Second]
    ;   memberchk(Name, [sum_list, sumlist, max_list, min_list, limit]),
        Expressions = [First]
    ).

:- public aggregate/3, aggregate_all/3.

% These two evaluate what their goal finds, so each solution is checked.
aggregate(Template, Goal, Result) :-
    checking(Goal, Template, Checked),
    aggregate:aggregate(Template, Checked, Result).

aggregate_all(Template, Goal, Result) :-
    aggregate:aggregate_all(Template, ( Goal, pdr_pure:pure_template(Template) ), Result).

checking(Goal, Template, Checked) :-
    (   Goal = Free^Inner
    ->  Checked = Free^Rest,
        checking(Inner, Template, Rest)
    ;   Checked = ( Goal, pdr_pure:pure_template(Template) )
    ).

:- public pure_template/1.

pure_template(Template) :-
    (   compound(Template),
        compound_name_arguments(Template, Name, [First|Others])
    ->  (   memberchk(Name, [sum, max, min])
        ->  pure_expressions([First])
        ;   memberchk(Name, [bag, set]), Others == []
        ->  true
        ;   maplist(pure_template, [First|Others])
        )
    ;   true
    ).

%!  pure_expressions(+Expressions:list) is det.
%
%   Refuses the functions that would give a file another meaning on each load, and one that cannot be stopped.

pure_expressions([]).
pure_expressions([Expression|Expressions]) :-
    (   callable(Expression)
    ->  ( atom(Expression) -> Name = Expression, Inner = [] ; compound_name_arguments(Expression, Name, Inner) ),
        (   memberchk(Name, [random, random_float, cputime, realtime, powm])
        ->  mistake(forbidden_function(Name))
        ;   pure_expressions(Inner)
        )
    ;   true
    ),
    pure_expressions(Expressions).

%!  builds_text(?Name, ?Arity) is nondet.
%
%   Atoms live outside the stacks and their limit, so these predicates are called through metered/1.

builds_text(Name, Arity) :-
    text_names(Arity, Names),
    member(Name, Names).

text_names(2, [ atom_chars, atom_codes, char_code, atom_number, atom_string, number_codes, number_string, string_chars,
                string_codes, upcase_atom, downcase_atom, string_upper, string_lower, atomic_list_concat
              ]).
text_names(3, [atom_concat, string_concat, atomic_list_concat, format]).
text_names(4, [split_string]).
text_names(5, [sub_atom, sub_string]).

:- public metered/1.

% The charge before a call bounds what it can build, and the charge after it counts each solution.
metered(Goal) :-
    finite_term(Goal),
    plain_format(Goal),
    (   Goal = atomic_list_concat(Parts, Separator, _),
        is_list(Parts)
    ->  forall(member(_, Parts), charge(Separator))
    ;   true
    ),
    charge(Goal),
    call(Goal),
    charge(Goal).

charge(Term) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        maplist(charge, [Name|Arguments])
    ;   atomic(Term)
    ->  atom_length(Term, Length),
        ( nb_current(pdr_characters, Before) -> true ; Before = 0 ),
        After is Before + Length,
        within_limit(rule_characters, After),
        nb_setval(pdr_characters, After)
    ;   true
    ).

% format/3 can also write to streams, call goals and repeat a character without end.
plain_format(Goal) :-
    (   Goal = format(Sink, Format, Arguments),
        \+ ( nonvar(Sink),
             ( Sink = atom(_) ; Sink = string(_) ),
             ( atom(Format) ; string(Format) ),
             ( atomic(Arguments) ; is_list(Arguments), maplist(atomic, Arguments) ),
             split_string(Format, "~", "", [_|Directives]),
             ( is_list(Arguments) -> Listed = Arguments ; Listed = [Arguments] ),
             forall(nth1(Index, Directives, Directive), plain_directive(Directive, Index, Listed))
           )
    ->  mistake(format_use)
    ;   true
    ).

plain_directive(Directive, Index, Arguments) :-
    string_code(1, Directive, Code),
    memberchk(Code, `wadq`),
    (   Code == 0'd,
        nth1(Index, Arguments, Argument)
    ->  pure_expressions([Argument])
    ;   true
    ).
