:- module(pdr_small_theories,
          [ has_model/2,                % +Theory, +Rules
            chosen_by_ce/6,             % +Theory, +Variable, +Defaults, +Strict, +Inherited, -Subsets
            with_facts_of/4             % +Theory, +Ids, -Small, :Goal
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../search/choice').
:- use_module('../search/solver').
:- use_module('../semantics/consistency').
:- use_module('../semantics/minimal_models').
:- use_module('../semantics/preference').
:- use_module('../semantics/question').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(domain).
:- use_module(families).
:- use_module(replacement).

/** <module> A few of one variable's facts, put to the reasoner as a theory of their own */

:- meta_predicate with_facts_of(+, +, -, 0).

%!  with_facts_of(+Theory, +Ids, -Small, :Goal) is semidet.
%
%   Runs Goal once. Small has the facts Ids as its first, in that order.

with_facts_of(Theory, Ids, Small, Goal) :-
    maplist(binding_fact(Theory), Ids, Facts),
    with_declarations(Theory, Facts, Small, Goal).

binding_fact(Theory, Id, fact(Body, Place)) :-
    theory_fact(Theory, Id, fact(Written, Place)),
    ( Written = cpt(Constraint) -> Body = strict(Constraint) ; Body = Written ).

:- meta_predicate with_declarations(+, +, -, 0).

with_declarations(Theory, Facts, Small, Goal) :-
    findall(Constraint, ( member(fact(Body, _), Facts), rule_body(Body, _, Constraint) ), Constraints),
    mentioned_variables(Theory, and(Constraints), Variables),
    convlist(declaration(Theory), Variables, Declarations),
    append(Facts, Declarations, All),
    with_theory(All, Small, Goal).

declaration(Theory, Variable, Fact) :-
    cached(Theory, declarations, _,
           (   findall(declared(Name)-fact(Body, Place),
                       ( theory_fact(Theory, _, fact(Body, Place)), functor(Body, variable, _), arg(1, Body, Name) ),
                       Pairs),
               cache(Theory, Pairs)
           )),
    domain_variable(Theory, Variable, variable(Name, _, _, _)),
    cached(Theory, declared(Name), Fact).

%!  has_model(+Theory, +Rules) is semidet.
%
%   Some distribution of their variable meets the bounds of all of Rules.

has_model(Theory, Rules) :-
    by_head(Rules, Groups),
    maplist(common_bounds, Groups, Constraints),
    (   Constraints = [_, _|_]
    ->  cached(Theory, model(Constraints), Truth, ( solvable(Theory, Rules) -> Truth = true ; Truth = false )),
        Truth == true
    ;   true
    ).

common_bounds(Rules, Head-(Lower-Upper)) :-
    maplist(head_bounds, Rules, [Head|_], Bounds),
    pairs_keys_values(Bounds, Lows, Highs),
    max_list(Lows, Lower),
    min_list(Highs, Upper),
    Lower =< Upper,
    ( Head = 0-_ -> Lower =:= 0 ; true ).

solvable(Theory, Rules) :-
    findall(fact(strict(prob(Psi, true, Lower, Upper)), none),
            ( member(Rule, Rules), rule_constraint(Theory, Rule, prob(Psi, _, Lower, Upper)) ),
            Facts),
    with_declarations(Theory, Facts, Small, is_consistent(Small)).

%!  chosen_by_ce(+Theory, +Variable, +Defaults, +Strict, +Inherited, -Subsets) is det.
%
%   Subsets are the subsets of Defaults that `ce` chooses where they all apply, and of the strict facts of Variable
%   just those in Strict. Inherited are the Ids of ancestors' facts that hold as well.

chosen_by_ce(Theory, Variable, Defaults, Strict, Inherited, Subsets) :-
    maplist(maplist(arg(1)), [Defaults, Strict], Key),
    cached(Theory, chosen([Inherited|Key]), Subsets,
           chosen_subsets(Theory, Variable, Defaults, Strict, Inherited, Subsets)).

chosen_subsets(Theory, Variable, Defaults, Strict, Inherited, Subsets) :-
    family(Theory, Variable, family(_, Own)),
    include(is_strict_rule, Own, AllStrict),
    append(Defaults, AllStrict, Rules),
    maplist(arg(1), Rules, OwnIds),
    append(OwnIds, Inherited, Ids),
    append(Defaults, Strict, Applying),
    maplist(applying(Theory, Applying), Rules, Row),
    foldl(with_head(Theory), Defaults, true, Probe),
    with_facts_of(Theory, Ids, Small,
                  (   posed(Small, conditional(Probe, true), prob(and(Row), true, 1, 1), ce, Posed),
                      with_minimal_models(Posed, sliced, Models, every_chosen(Models, [], Chosen))
                  )),
    maplist(maplist(numbered_among(Defaults)), Chosen, Subsets).

applying(Theory, Applying, Rule, Formula) :-
    rule_constraint(Theory, Rule, prob(_, Phi, _, _)),
    ( memberchk(Rule, Applying) -> Formula = Phi ; Formula = not(Phi) ).

%   An equivalence depends on each of its sides, so the slice loses only defaults that the strict facts settle.

with_head(Theory, Rule, Probe, iff(Psi, Probe)) :-
    rule_constraint(Theory, Rule, prob(Psi, _, _, _)).

every_chosen(Models, Conditions, Subsets) :-
    chosen(Models, Conditions, true, Found),
    (   Found = subset(Kept, _)
    ->  Subsets = [Kept|More],
        Models = models(_, _, Solver, _),
        solver_defaults(Solver, Defaults),
        (   ( single_choice(Models) ; Kept == Defaults )
        ->  More = []
        ;   keeps_other_than(Defaults, Kept, Condition),
            every_chosen(Models, [Condition|Conditions], More)
        )
    ;   Subsets = []
    ).

numbered_among(Rules, Position, Rule) :-
    nth1(Position, Rules, Rule).
