:- module(pdr_families,
          [ add_families/1,             % +Theory
            family/3,                   % +Theory, ?Variable, -Family
            variable_order/3,           % +Theory, +Variable, -Order
            is_default_rule/1,          % +Rule
            is_strict_rule/1,           % +Rule
            is_factor/1,                % +Rule
            is_unfitted/1,              % +Rule
            rule_constraint/3,          % +Theory, +Rule, -Checked
            own_cuts/3,                 % +Theory, +Variable, -Cuts
            variable_text/3,            % +Theory, +Variable, -Text
            refuse/5                    % +Theory, +Ids, +Format, +Arguments, +Hint
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../language/mistakes').
:- use_module('../language/places').
:- use_module('../language/printer').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(conditions).
:- use_module(domain).
:- autoload(pieces, [compared_cuts/3]).

/** <module> Each variable's own facts, and its parents

A fact belongs to the one variable that its head is about. The variables in the conditions of a
variable's own facts are its parents, by mention and not by meaning.

A family is `family(Parents, Rules)`. Rules is `cpt` if Python makes the table from cpt rows, and
otherwise a list of `rule(Id, Kind, Yes-No, Condition, Lower-Upper)`. Kind is as in rule_body/3. The
head holds in the states Yes and fails in No, two bit sets. The bounds of an unfitted fact are `fit-fit`.
*/

%!  add_families(+Theory) is det.
%
%   Refuses a head that is not about one variable, cpt rows beside rules, and a cycle.

add_families(Theory) :-
    findall(Variable-Own, own_fact(Theory, Variable, Own), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    domain_size(Theory, Count, _),
    compound_name_arity(Owns, owns, Count),
    maplist(entered(Owns), Grouped),
    term_variables(Owns, Factless),
    maplist(=([]), Factless),
    compound_name_arity(Orders, orders, Count),
    findall(Variable, domain_variable(Theory, Variable, _), Variables),
    foldl(ordered(graph(Theory, Owns, Orders), []), Variables, 0, _),
    foldl(family_pairs(Theory, Owns, Orders), Variables, Families, []),
    cache(Theory, Families).

own_fact(Theory, Variable, own(Id, Kind, Constraint, Parents)) :-
    theory_fact(Theory, Id, fact(Body, _)),
    rule_body(Body, Kind, Constraint),
    checkpoint,
    Constraint = prob(Psi, Phi, _, _),
    mentioned_variables(Theory, Psi, Heads),
    (   Heads = [Variable]
    ->  mentioned_variables(Theory, Phi, Parents)
    ;   not_one_variable(Heads, Theory, Id)
    ).

not_one_variable(Heads, Theory, Id) :-
    maplist(variable_text(Theory), Heads, Names),
    ( Names == [] -> Listed = none ; atomic_list_concat(Names, ' and ', Listed) ),
    refuse(Theory, [Id], "under bayes the head of a fact is about one variable, and this one is about ~w", [Listed],
           "put one variable before the bar, and what it depends on after it, as in strict(wet | rain)").

entered(Table, Variable-Value) :-
    entry(Table, Variable, Value).

entry(Table, Variable, Value) :-
    Position is Variable + 1,
    arg(Position, Table, Value).

%   Depth first, parents before children. An order is `open(_)` while its variable is on the Path,
%   which holds `Child-Id` for each fact that was followed.

ordered(Graph, Path, Variable, Order0, Order) :-
    Graph = graph(Theory, Owns, Orders),
    entry(Orders, Variable, Mark),
    (   var(Mark)
    ->  Mark = open(Last),
        entry(Owns, Variable, Own),
        foldl(parents_ordered(Graph, Path, Variable), Own, Order0, Last),
        Order is Last + 1,
        Position is Variable + 1,
        setarg(Position, Orders, Last)
    ;   integer(Mark)
    ->  Order = Order0
    ;   cycle(Theory, Variable, Path)
    ).

parents_ordered(Graph, Path, Child, own(Id, _, _, Parents), Order0, Order) :-
    foldl(ordered(Graph, [Child-Id|Path]), Parents, Order0, Order).

cycle(Theory, Variable, Path) :-
    once(append(Way, [Variable-Id|_], Path)),
    append(Way, [Variable-Id], Arcs),
    pairs_keys_values(Arcs, Children, Ids),
    maplist(variable_text(Theory), [Variable|Children], Names),
    atomic_list_concat(Names, ' -> ', Cycle),
    refuse(Theory, Ids, "the network has a cycle: ~w", [Cycle],
           "write each link one way only, from cause to effect; the network works out the other way").

family_pairs(Theory, Owns, Orders, Variable, Pairs, More) :-
    Pairs = [family(Variable)-family(Parents, Rules), order(Variable)-Order|More],
    entry(Owns, Variable, Own),
    entry(Orders, Variable, Order),
    maplist(arg(4), Own, Mentioned),
    ord_union(Mentioned, Parents),
    domain_variable(Theory, Variable, variable(_, States, _, _)),
    (   has_cpt_rows(Theory, Variable, Own),
        States \= pieces(_)
    ->  Rules = cpt
    ;   state_count(States, Count),
        All is (1 << Count) - 1,
        maplist(rule(Theory, All), Own, Rules)
    ).

has_cpt_rows(Theory, Variable, Own) :-
    memberchk(own(Row, cpt, _, _), Own),
    (   member(own(Rule, Kind, _, _), Own),
        Kind \== cpt
    ->  variable_text(Theory, Variable, Name),
        refuse(Theory, [Row, Rule], "~s has both cpt rows and rules", [Name],
               "a variable takes one sort or the other; any cpt row can be written as a default")
    ;   true
    ).

rule(Theory, All, own(Id, Kind, prob(Psi, Phi, Lower, Upper), _), rule(Id, Kind, Yes-No, Condition, Lower-Upper)) :-
    condition(Psi, proposition_condition(Theory), Head),
    head_states(Head, All, Yes),
    No is All - Yes,
    condition(Phi, proposition_condition(Theory), Condition).

head_states(true, All, All).
head_states(false, _, 0).
head_states(in(_, Yes, _), _, Yes).

%!  family(+Theory, +Variable, -Family) is det.
%!  family(+Theory, -Variable, -Family) is nondet.

family(Theory, Variable, Family) :-
    ( var(Variable) -> domain_variable(Theory, Variable, _) ; true ),
    cached(Theory, family(Variable), Family).

%!  variable_order(+Theory, +Variable, -Order) is det.
%
%   A variable's Order is greater than that of each of its parents.

variable_order(Theory, Variable, Order) :-
    cached(Theory, order(Variable), Order).

%!  is_default_rule(+Rule) is semidet.
%!  is_strict_rule(+Rule) is semidet.
%!  is_factor(+Rule) is semidet.
%!  is_unfitted(+Rule) is semidet.
%
%   The cpt rows of a numeric variable bind its ranges as strict facts do.

is_default_rule(rule(_, default(_), _, _, _)).

is_strict_rule(rule(_, Kind, _, _, _)) :-
    ( Kind == strict -> true ; Kind == cpt ).

is_factor(rule(_, factor(_), _, _, _)).

is_unfitted(rule(_, _, _, _, fit-fit)).

%!  rule_constraint(+Theory, +Rule, -Checked) is det.

rule_constraint(Theory, rule(Id, _, _, _, _), Constraint) :-
    theory_fact(Theory, Id, fact(Body, _)),
    rule_body(Body, _, Constraint).

%!  own_cuts(+Theory, +Variable, -Cuts) is det.
%
%   Cuts are those that the heads of a numeric Variable make. Its values are the ranges between them.

own_cuts(Theory, Variable, Cuts) :-
    family(Theory, Variable, family(_, Rules)),
    findall(Comparison,
            ( member(Rule, Rules), rule_constraint(Theory, Rule, prob(Psi, _, _, _)), mentioned(Psi, Comparison) ),
            Comparisons),
    theory_declarations(Theory, Declarations),
    compared_cuts(Declarations, Comparisons, Cuts).

%!  variable_text(+Theory, +Variable, -Text) is det.

variable_text(Theory, Variable, Text) :-
    domain_variable(Theory, Variable, variable(Name, _, _, _)),
    term_text(Name, Text).

%!  refuse(+Theory, +Ids, +Format, +Arguments, +Hint) is det.
%
%   Throws a mistake that lists the facts Ids, and has the place of the last.

refuse(Theory, Ids, Format, Arguments, Hint) :-
    sort(Ids, Sorted),
    maplist(theory_fact(Theory), Sorted, Facts),
    maplist(fact_line, Facts, Lines),
    format(string(Reason), Format, Arguments),
    atomics_to_string([Reason|Lines], Cause),
    last(Facts, fact(_, Place)),
    mistake(said(Cause, Hint), Place).
