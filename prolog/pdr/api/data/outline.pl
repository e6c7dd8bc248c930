:- module(pdr_data_outline,
          [ outline/3,                  % +Theory, +Under, -Reply
            question_wire/3,            % +Theory, +Question, -Wire
            formula_wire/3,             % +Theory, +Checked, -Wire
            certainties/2,              % +Theory, -Background
            formula_condition/3         % +Theory, +Checked, -Condition
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../../base/bridge').
:- use_module('../../language/comparisons').
:- use_module('../../language/printer').
:- use_module('../../language/syntax').
:- use_module('../../network/background').
:- use_module('../../network/conditions').
:- use_module('../../network/domain').
:- use_module('../../network/families').
:- use_module('../../semantics/semantics').
:- use_module('../../theory/cache').
:- use_module('../../theory/equivalence').
:- use_module('../../theory/theory').
:- autoload('../../network/factors', [factors/3]).
:- autoload('../../network/replacement', [remaining/4]).
:- autoload('../../network/wire', [network_structure/1]).

/** <module> A theory's rules and how they stand to each other, for counting them in a table

Nothing here needs the rules' numbers, so they may be unfitted. Python only counts: which rule is
the more specific, and which replaces which, is settled here.

A formula crosses as it was written, so that it mentions the same variables. It is `true`, `false`,
`[is, Variable, Proposition]`, `[compare, Variable, Operator, Number]` or `[Connective|Operands]`.
*/

%!  outline(+Theory, +Under, -Reply) is det.
%
%   Reply is `[Semantics, Inherits, Rules, Relations]`. Inherits says whether a class inherits defaults that compete.
%   A rule is `[Id, Kind, Lower, Upper, Head, Condition]`. A relation is a dict about the rule `id`.

outline(Theory, Under, [Semantics, @(Inherits), Rules, Relations]) :-
    chosen_semantics(Theory, Under, Semantics),
    ( semantics_trait(Semantics, ranked) -> Inherits = true ; Inherits = false ),
    add_variables(Semantics, Theory),
    theory_facts(Theory, Facts),
    findall(Rule, ( nth1(Id, Facts, fact(Body, _)), rule_wire(Theory, Id, Body, Rule) ), Rules),
    findall(Relation, relation(Semantics, Theory, Facts, Relation), Relations).

add_variables(Semantics, Theory) :-
    (   ( Semantics == bayes ; \+ theory_kind(Theory, defaults) )
    ->  network_structure(Theory)
    ;   cached(Theory, variables, _,
               ( theory_facts(Theory, Facts), facts_variables(Theory, Facts, Variables), add_domain(Theory, Variables, _) ))
    ).

rule_wire(Theory, Id, Body, [Id, Kind, Lower, Upper, Head, Condition]) :-
    rule_body(Body, _, prob(Psi, Phi, Lower, Upper)),
    checkpoint,
    functor(Body, Kind, _),
    formula_wire(Theory, Psi, Head),
    formula_wire(Theory, Phi, Condition).

%!  question_wire(+Theory, +Question, -Wire) is det.
%!  formula_wire(+Theory, +Checked, -Wire) is det.

question_wire(Theory, conditional(Psi, Phi), Wires) :-
    maplist(formula_wire(Theory), [Psi, Phi], Wires).

formula_wire(Theory, Checked, Wire) :-
    (   Checked = atom(Proposition)
    ->  cached(Theory, Checked, Wire, proposition_wire(Proposition, Wire))
    ;   connective(Checked, Operands, _, _)
    ->  functor(Checked, Connective, _),
        maplist(formula_wire(Theory), Operands, Wires),
        Wire = [Connective|Wires]
    ;   Wire = Checked
    ).

proposition_wire(Proposition, Wire) :-
    proposition_variable(Proposition, Name),
    term_text(Name, Variable),
    (   comparison(Proposition, _, Operator, Number)
    ->  Wire = [compare, Variable, Operator, Number]
    ;   term_text(Proposition, Text),
        Wire = [is, Variable, Text]
    ).

%!  formula_condition(+Theory, +Checked, -Condition) is det.
%!  certainties(+Theory, -Background) is det.
%
%   Background has a condition of pdr_conditions for each certain strict fact. Both come after outline/3.

formula_condition(Theory, Checked, Condition) :-
    condition(Checked, proposition_condition(Theory), Condition).

certainties(Theory, Background) :-
    cached(Theory, certainties, Background, findall(Condition, certainty(Theory, Condition), Background)).

certainty(Theory, Condition) :-
    theory_fact(Theory, _, fact(strict(prob(Psi, Phi, Bound, Bound)), _)),
    memberchk(Bound-Head, [1-Psi, 0-not(Psi)]),
    formula_condition(Theory, implies(Phi, Head), Condition),
    Condition \== true.

%   A variable with factors gives each of its rules a `side`: 1 if it has the factors' head, and -1 for the negation.
%   A factor's `twins` count as one with it, and it gives way where one of `replacing` applies.

relation(Semantics, Theory, Facts, Relation) :-
    findall(About-default(Id, Priority, Psi, Phi),
            (   nth1(Id, Facts, fact(Body, _)),
                rule_body(Body, default(Priority), prob(Psi, Phi, _, _)),
                mentioned_variables(Theory, Psi, About)
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    findall(conditional(Psi, Psi), member(_-default(_, _, Psi, _), Pairs), Repeated),
    sort(Repeated, Heads),
    conditional_keys(Facts, Heads, Keys),
    pairs_keys_values(Keyed, Heads, Keys),
    cache(Theory, Keyed),
    member(About-Defaults, Grouped),
    ( Semantics == bayes -> About = [Variable], allowed(Theory, Variable, Background) ; certainties(Theory, Background) ),
    maplist(class(Theory, Background), Defaults, Classes),
    member(Class, Classes),
    checkpoint,
    default_relation(Background, Classes, Class, Plain),
    ( Semantics == bayes -> with_cutting(Theory, Variable, Background, Plain, Relation) ; Relation = Plain ).
relation(bayes, Theory, _, Relation) :-
    has_families(Theory),
    family(Theory, Variable, family(_, Rules)),
    factors(Theory, Variable, factors(_, Yes-No, Each)),
    member(rule(Id, Kind, Head-_, _, _), Rules),
    ( memberchk(Head-Found, [Yes-1, No-(-1)]) -> Side = Found ; Side = 0 ),
    (   Kind = factor(_)
    ->  ( member(factor(Ids, _, _, _), Each), memberchk(Id, Ids) -> Twins = Ids ; Twins = [Id] ),
        findall(Other, ( member(factor([Other|_], _, _, Replaced), Each), ord_memberchk(Id, Replaced) ), Replacing),
        Relation = py{id: Id, side: Side, twins: Twins, replacing: Replacing}
    ;   Relation = py{id: Id, side: Side}
    ).

%   Reach has the variables that the class's condition can say something about.

class(Theory, Background, default(Id, Priority, Psi, Phi), class(Id, Priority, Keys, Condition, Reach)) :-
    cached(Theory, conditional(Psi, Psi), Keys),
    formula_condition(Theory, Phi, Condition),
    condition_variables(Condition, Own),
    linked(Own, Background, Linked, _),
    condition_variables(and([Condition|Linked]), Reach).

%   Defaults with the same `group` have the same head, and with the same `sign` they are not each other's negation.
%   Among the defaults about the same variables, `wider` have a condition that this one's implies, and `above` outrank
%   it and can apply with it. `replacing` are those of them with the same head.

default_relation(Background, Classes, Class, Relation) :-
    Class = class(Id, Priority, Group-Own, _, _),
    ( Group == Own -> Sign = 1 ; Sign = -1 ),
    findall(Other, ( member(Wide, Classes), within(Background, Class, Wide), arg(1, Wide, Other) ), Wider),
    include(outranks(Background, Class, Wider), Classes, Outranking),
    maplist(arg(1), Outranking, Above),
    findall(Other, member(class(Other, _, Group-_, _, _), Outranking), Replacing),
    Relation = py{id: Id, group: Group, sign: Sign, priority: Priority, wider: Wider, above: Above, replacing: Replacing}.

within(Background, class(_, _, _, Narrow, Reach), class(_, _, _, Wide, Other)) :-
    (   Background == [],
        Narrow = in(Variable, Yes, _),
        Wide = in(Its, _, No)
    ->  Variable == Its,
        Yes /\ No =:= 0
    ;   Wide == true
    ->  true
    ;   ( Background == [], Narrow \== false -> ord_intersect(Reach, Other) ; true ),
        implies(Background, Narrow, Wide)
    ).

outranks(Background, Class, Wider, Rival) :-
    Class = class(_, Priority, _, Condition, _),
    Rival = class(Id, Its, _, Other, _),
    (   Its =:= Priority
    ->  within(Background, Rival, Class),
        \+ memberchk(Id, Wider)
    ;   Its > Priority
    ),
    all_of([Condition, Other], Both),
    \+ implies(Background, Both, false).

%   Under bayes a default is also replaced where one of `cutting` is left, whose interval it would cut down.

with_cutting(Theory, Variable, Background, Plain, Relation) :-
    family(Theory, Variable, family(_, Rules)),
    get_dict(id, Plain, Id),
    get_dict(above, Plain, Above),
    get_dict(replacing, Plain, Replacing),
    subtract(Above, Replacing, Others),
    findall(Other,
            (   member(Other, Others),
                maplist(rule_with_id(Rules), [Id, Other], Pair),
                remaining(Background, Pair, _, [Id-Other])
            ),
            Cutting),
    put_dict(cutting, Plain, Cutting, Relation).

rule_with_id(Rules, Id, Rule) :-
    Rule = rule(Id, _, _, _, _),
    memberchk(Rule, Rules).
