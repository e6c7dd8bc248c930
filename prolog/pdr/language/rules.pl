:- module(pdr_rules,
          [ generated_terms/2           % +Clauses, -Terms
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(confinement).
:- use_module(kinds).
:- use_module(limits).
:- use_module(mistakes).
:- use_module(sandbox).
:- use_module(spelling).
:- use_module(terms).

/** <module> The facts of a file that has more than plain facts

Each rule for a fact is run on its own, in the order written. Any other clause
is a helper, and one that no rule calls is most likely a misspelt fact. Some kinds
of fact have names that files already gave to helpers. Those are facts unless a
rule calls them, so their own rules run last.
*/

%!  generated_terms(+Clauses:list, -Terms:list(pair)) is det.
%
%   Terms are the Fact-Place pairs that Clauses, from theory_clauses/3, state or generate.

generated_terms(Clauses, Terms) :-
    foldl(clause_items, Clauses, Items, []),
    (   member(rule(_, Body, _, _), Items),
        Body \== true
    ->  confined(Module, run(Items, Module, Terms), Terms)
    ;   forall(member(Item, Items), called(Item, [])),
        findall(Head-Place,
                ( member(rule(Head, _, Names, Place), Items), placed(Place, all_bound(Head, Names)) ),
                Terms)
    ).

%   clause_items(+Clause)//
%
%   An item is rule(Head, Body, VariableNames, Place), declared(Head) or tabled(Modes, Place).

clause_items(clause(Written, Names, Place), Items, Rest) :-
    placed(Place, ( canonical_term(Written, Term), items(Term, Names, Place, Items, Rest) )).

items(Term, Names, _) -->
    { var(Term) },
    !,
    { all_bound(Term, Names) }.
items((:- Directive), _, Place) -->
    !,
    (   { harmless(Directive) }
    ->  []
    ;   { nonvar(Directive), Directive =.. [Kind, Specification], memberchk(Kind, [dynamic, discontiguous, table]) }
    ->  declarations(Specification, Kind, Place)
    ;   { mistake(directive(Directive)) }
    ).
items((?- Directive), _, _) -->
    !,
    { mistake(directive(Directive)) }.
items(Term, Names, Place) -->
    {   ( Term = (Head :- Body) -> true ; Head = Term, Body = true ),
        checked_head(Head, Names)
    },
    [rule(Head, Body, Names, Place)].

harmless(Directive) :-
    ground(Directive),
    (   Directive = use_module(library(Library))
    ->  memberchk(Library, [pdr, lists, apply, yall, aggregate, pairs, ordsets, solution_sequences])
    ;   Directive = encoding(utf8)
    ).

declarations(Specification, Kind, _) -->
    { var(Specification) },
    !,
    { mistake(declaration(Kind, Specification)) }.
declarations([], _, _) -->
    !.
declarations(Specification, Kind, Place) -->
    { Specification = [First|Rest] ; Specification = (First, Rest) },
    !,
    declarations(First, Kind, Place),
    declarations(Rest, Kind, Place).
declarations(Specification, Kind, Place) -->
    (   { declared_modes(Specification, Kind, Modes) }
    ->  { checked_functor(Modes) },
        [declared(Modes)],
        ( { Kind == (table) } -> [tabled(Modes, Place)] ; [] )
    ;   { mistake(declaration(Kind, Specification)) }
    ).

declared_modes(Name/Arity, _, Modes) :-
    !,
    atom(Name),
    integer(Arity),
    between(0, 255, Arity),
    functor(Modes, Name, Arity).
declared_modes(Modes, table, Modes) :-
    compound(Modes),
    forall(arg(_, Modes, Mode), ( var(Mode) ; memberchk(Mode, [index, first, last, min, max, sum]) )).

checked_head(Head, Names) :-
    (   var(Head)
    ->  all_bound(Head, Names)
    ;   is_fact(Head)
    ->  true
    ;   checked_functor(Head),
        functor(Head, Name, _),
        fact_form(Name, _),
        \+ may_be_helper(Name)
    ->  mistake(fact_arity(Head))
    ;   true
    ).

checked_functor(Head) :-
    (   callable(Head),
        functor(Head, Name, _),
        \+ memberchk(Name, [',', '|', '[|]', ;, !, {}, true]),
        \+ ( sub_atom(Name, 0, 1, _, First), char_type(First, prolog_symbol) )
    ->  true
    ;   mistake(not_a_fact(Head))
    ).

run(Items, Module, Terms) :-
    forall(( member(Item, Items), item_head(Item, Head) ), declare_helper(Module, Head)),
    forall(fact_form(Name, Arity), ( functor(Head, Name, Arity), declare_helper(Module, Head) )),
    forall(member(tabled(Modes, Place), Items), running(Place, table_helper(Module, Modes))),
    forall(member(rule(Head, Body, _, Place), Items), placed(Place, add_helper(Module, Head, Body))),
    Count = count(0),
    maplist(item_terms(sure_fact, Module, Count), Items, Groups),
    called_helpers(Taken),
    maplist(item_terms(uncalled_fact(Taken), Module, Count), Items, Groups),
    exclude(var, Groups, Made),
    append(Made, Terms),
    called_helpers(Called),
    forall(member(Item, Items), called(Item, Called)).

item_head(rule(Head, _, _, _), Head).
item_head(declared(Head), Head).

sure_fact(Head) :-
    is_fact(Head),
    functor(Head, Name, _),
    \+ may_be_helper(Name).

uncalled_fact(Called, Head) :-
    is_fact(Head),
    functor(Head, Name, Arity),
    \+ memberchk(Name/Arity, Called).

% Terms stays as it is if it has been made, or if Item has no head that is Wanted.
item_terms(Wanted, Module, Count, Item, Terms) :-
    (   var(Terms),
        Item = rule(Head, Body, Names, Place),
        call(Wanted, Head)
    ->  (   Body == true
        ->  placed(Place, all_bound(Head, Names)),
            Terms = [Head-Place]
        ;   running(Place, findall(Fact-Place, generated(Module, Head, Body, Names, Count, Fact), Terms))
        )
    ;   true
    ).

generated(Module, Head, Body, Names, Count, Fact) :-
    safe_call(Module, Body),
    arg(1, Count, Before),
    After is Before + 1,
    nb_setarg(1, Count, After),
    within_limit(generated_facts, After),
    finite_term(Head),
    all_bound(Head, Names),
    Fact = Head.

called(Item, Called) :-
    (   Item = rule(Head, _, _, Place),
        \+ is_fact(Head),
        functor(Head, Name, Arity),
        \+ memberchk(Name/Arity, Called)
    ->  (   fact_kind(Name, _)
        ->  mistake(fact_arity(Head), Place)
        ;   findall(Known, fact_kind(Known, _), Names),
            nearest(Name, Names, Near),
            mistake(uncalled(Name/Arity, Near), Place)
        )
    ;   true
    ).
