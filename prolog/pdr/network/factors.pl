:- module(pdr_factors,
          [ factors/3,                  % +Theory, +Variable, -Factors
            usual_factors/3             % +Theory, +Variable, -Each
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../theory/cache').
:- use_module(conditions).
:- use_module(domain).
:- use_module(families).
:- use_module(background).

/** <module> Odds ratios and causes, and where each is in force

Factors with equivalent conditions count as one, with the hull of their sizes. A factor is in force
where it applies and none with a more specific condition does. That is a condition on a few parents,
so factors stay factors, and no table over all the parents is made.
*/

%!  factors(+Theory, +Variable, -Factors) is det.
%
%   Factors is `none`, or `factors(Kind, Yes-No, Each)` for factors about the states Yes. Each has terms
%   `factor(Ids, Low-High, InForce, Replaced)`, where Replaced are the Ids of the more general ones.
%   Refuses factors that do not go together.

factors(Theory, Variable, Factors) :-
    family(Theory, Variable, family(_, Rules)),
    (   is_list(Rules),
        include(is_factor, Rules, Own),
        Own = [rule(_, factor(Kind), Head, _, _)|_]
    ->  Factors = factors(Kind, Head, Each),
        cached(Theory, Variable, Both, ( must_agree(Theory, Variable, Own), in_force(Theory, Variable, Own, Both) )),
        Both = Each-_
    ;   Factors = none
    ).

%!  usual_factors(+Theory, +Variable, -Each) is semidet.
%
%   As in factors/3, but right only in the rows that the ancestors' strict facts allow, and so simpler.

usual_factors(Theory, Variable, Each) :-
    factors(Theory, Variable, factors(_, _, _)),
    cached(Theory, Variable, _-Each).

must_agree(Theory, Variable, [rule(First, Kind, Yes-No, _, _)|Others]) :-
    variable_text(Theory, Variable, Name),
    value_count(Theory, Variable, Count),
    (   Count =\= 2
    ->  family(Theory, Variable, family(_, Rules)),
        findall(Id, member(rule(Id, _, _, _, _), Rules), Ids),
        refuse(Theory, Ids, "a variable with factors has two values, but ~s has ~d", [Name, Count],
               "give the factors a proposition of their own, and make this variable depend on it")
    ;   ( Yes =:= 0 ; No =:= 0 )
    ->  refuse(Theory, [First], "a factor is about one of the two values of ~s", [Name], none)
    ;   member(rule(Id, Other, _, _, _), Others),
        Other \== Kind
    ->  refuse(Theory, [First, Id], "~s has both odds ratios and causes", [Name],
               "the order in which they act would matter, so give a variable factors of one kind")
    ;   member(rule(Id, _, Other-_, _, _), Others),
        Other =\= Yes
    ->  refuse(Theory, [First, Id], "the factors of ~s must all be about the same one of its values", [Name],
               "an odds ratio R for one value is 1/R for the other")
    ;   true
    ).

value_count(Theory, Variable, Count) :-
    domain_variable(Theory, Variable, variable(_, States, _, _)),
    (   States = pieces(_)
    ->  own_cuts(Theory, Variable, Cuts),
        state_count(pieces(Cuts), Count)
    ;   state_count(States, Count)
    ).

%   A factor that the ancestors' strict facts bear on comes twice: for the rows that they allow, and for the rest.

in_force(Theory, Variable, Rules, Factors-Informed) :-
    allowed(Theory, Variable, Background),
    replacing([], Rules, Plain),
    (   Background == []
    ->  Informed = Plain
    ;   replacing(Background, Rules, Informed)
    ),
    all_of(Background, Allowed),
    negated(Allowed, Excluded),
    must_count_once(Theory, Allowed, Informed),
    must_count_once(Theory, Excluded, Plain),
    map_list_to_pairs(effect, Plain, PlainEffects),
    list_to_assoc(PlainEffects, Effects),
    partition(has_effect(Effects), Informed, Shared, OnlyAllowed),
    maplist(arg(1), Shared, SharedIds),
    exclude(has_ids(SharedIds), Plain, OnlyExcluded),
    maplist(only_where(Allowed), OnlyAllowed, Inside),
    maplist(only_where(Excluded), OnlyExcluded, Outside),
    append([Shared, Inside, Outside], Unsorted),
    sort(1, @=<, Unsorted, Factors).

effect(factor(Ids, _, InForce, _), Ids-InForce).

has_effect(Effects, Factor) :-
    effect(Factor, Effect),
    get_assoc(Effect, Effects, _).

has_ids(Sets, factor(Ids, _, _, _)) :-
    ord_memberchk(Ids, Sets).

only_where(Rows, factor(Ids, Size, InForce0, Replaced), factor(Ids, Size, InForce, Replaced)) :-
    all_of([InForce0, Rows], InForce).

%   Factors are those of Rules that can apply, in the order of their Ids.

replacing(Background, Rules0, Factors) :-
    exclude(never_applies(Background), Rules0, Rules),
    implications(Background, Rules, Pairs),
    findall(Id-Rule, ( member(Rule, Rules), arg(1, Rule, Id) ), Numbered),
    list_to_assoc(Numbered, ById),
    group_pairs_by_key(Pairs, Implied),
    transpose_pairs(Pairs, Reversed),
    group_pairs_by_key(Reversed, Implying),
    maplist(factor(ById), Implied, Implying, Repeated),
    sort(1, @<, Repeated, Factors).

never_applies(Background, rule(_, _, _, Condition, _)) :-
    implies(Background, Condition, false).

factor(ById, Id-Implied, Id-Implying, factor(Ids, Size, InForce, Replaced)) :-
    ord_intersection(Implying, Implied, Ids, Replaced),
    ord_subtract(Implying, Ids, Replacing),
    findall(Bounds, ( member(Same, Ids), get_assoc(Same, ById, rule(_, _, _, _, Bounds)) ), Sizes),
    hull(Sizes, Size),
    findall(Other, ( member(Narrow, Replacing), get_assoc(Narrow, ById, rule(_, _, _, Other, _)) ), Others),
    any_of(Others, Elsewhere),
    negated(Elsewhere, Unreplaced),
    get_assoc(Id, ById, rule(_, _, _, Condition, _)),
    all_of([Condition, Unreplaced], InForce).

hull(Sizes, Hull) :-
    (   memberchk(fit-fit, Sizes)
    ->  Hull = fit-fit
    ;   pairs_keys_values(Sizes, Lows, Highs),
        min_list(Lows, Low),
        max_list(Highs, High),
        Hull = Low-High
    ).

%   Pairs are `Id-Other`, sorted, where the condition of Id implies that of Other. Unless that one always
%   holds, the two must share a variable, or be linked by the background. So only such pairs are tried.

implications(Background, Rules, Pairs) :-
    partition(always_applies(Background), Rules, Always, Others),
    findall(Variable-Rule, ( member(Rule, Others), rule_variable([], Rule, Variable) ), Uses),
    keysort(Uses, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    list_to_assoc(Grouped, Users),
    findall(Id-Other,
            (   member(Rule, Rules),
                checkpoint,
                Rule = rule(Id, _, _, Condition, _),
                findall(User, ( rule_variable(Background, Rule, Variable), get_assoc(Variable, Users, Its),
                                member(User, Its) ), Repeated),
                sort(Repeated, Near),
                ( member(rule(Other, _, _, Wider, _), Always) ; member(rule(Other, _, _, Wider, _), Near) ),
                implies(Background, Condition, Wider)
            ),
            Found),
    sort(Found, Pairs).

always_applies(Background, rule(_, _, _, Condition, _)) :-
    implies(Background, true, Condition).

rule_variable(Background, rule(_, _, _, Condition, _), Variable) :-
    condition_variables(Condition, Own),
    linked(Own, Background, Linked, _),
    condition_variables(and([Condition|Linked]), Variables),
    member(Variable, Variables).

must_count_once(Theory, Rows, Factors) :-
    Rows \== false,
    exclude(subsumes_term(factor(_, _, _, [])), Factors, Replacing),
    append(_, [factor([One|_], _, InForce, Replaced)|Later], Replacing),
    member(factor([Other|_], _, AlsoInForce, AlsoReplaced), Later),
    all_of([InForce, AlsoInForce, Rows], Both),
    Both \== false,
    ord_intersection(Replaced, AlsoReplaced, [General|_]),
    possible(Both),
    !,
    refuse(Theory, [General, One, Other],
           "two factors that can apply together have both replaced a more general one, so it would count twice", [],
           "add a factor on their combination, with the size for both together").
must_count_once(_, _, _).
