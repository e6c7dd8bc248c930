:- module(pdr_rule_consistency,
          [ must_have_rows/1            % +Theory
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../semantics/consistency').
:- use_module('../theory/cache').
:- use_module('../theory/theory').
:- use_module(conditions).
:- use_module(families).
:- use_module(small_theories).
:- use_module(truth_tables).

/** <module> Consistency under `bayes`

It is a matter of each variable by itself. Its strict facts must leave every row a model, and its own
facts must be a consistent theory.
*/

%!  must_have_rows(+Theory) is det.
%
%   @error pdr_inconsistent(Kind, Facts), as must_be_consistent/1 throws it. Kind may also be `row`.

must_have_rows(Theory) :-
    cached(Theory, consistent, _,
           forall(( family(Theory, _, family(_, Rules)), is_list(Rules) ), must_agree(Theory, Rules))).

must_agree(Theory, Own) :-
    checkpoint,
    exclude(is_factor, Own, Unfiltered),
    exclude(is_unfitted, Unfiltered, Rules),
    partition(is_strict_rule, Rules, Strict, Defaults),
    (   modelless_row(Theory, Strict, Clashing)
    ->  foldl(spared(Theory), Clashing, Clashing, Needed),
        findall(Fact, ( member(rule(Id, _, _, _, _), Needed), theory_fact(Theory, Id, Fact) ), Facts),
        throw(error(pdr_inconsistent(row, Facts), _))
    ;   plainly_consistent(Theory, Defaults, Strict)
    ->  true
    ;   maplist(arg(1), Rules, Ids),
        with_facts_of(Theory, Ids, Small, must_be_consistent(Small))
    ).

%   Splits on one parent after another, for as long as the facts that may still apply have no model.

modelless_row(Theory, Rules, Clashing) :-
    checkpoint,
    \+ has_model(Theory, Rules),
    include(subsumes_term(rule(_, _, _, true, _)), Rules, Applying),
    (   \+ has_model(Theory, Applying)
    ->  Clashing = Applying
    ;   maplist(arg(4), Rules, Conditions),
        once(( member(Condition, Conditions), condition_variables(Condition, [Parent|_]) )),
        state_classes(Conditions, Parent, Classes),
        member(Class, Classes),
        convlist(still_applying(Class), Rules, Left),
        modelless_row(Theory, Left, Clashing)
    ->  true
    ).

still_applying(Class, rule(Id, Kind, Head, Condition0, Bounds), rule(Id, Kind, Head, Condition, Bounds)) :-
    in_class(Class, Condition0, Condition),
    Condition \== false.

spared(Theory, Rule, Rules0, Rules) :-
    selectchk(Rule, Rules0, Rest),
    ( has_model(Theory, Rest) -> Rules = Rules0 ; Rules = Rest ).

%   A short cut for the usual family. The defaults of one condition are tolerated if they have a model
%   together, and some row meets that condition and no other. The rest are then tried without them.

plainly_consistent(_, [], _) :- !.
plainly_consistent(Theory, Defaults, Strict) :-
    map_list_to_pairs(arg(4), Defaults, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    pairs_keys_values(Grouped, Conditions, Groups),
    maplist(arg(4), Strict, Binding),
    any_of(Binding, Bound),
    truth_tables([Bound|Conditions], [Taken|Tables]),
    each_stands_alone(Tables, Taken),
    maplist(has_model(Theory), Groups).

each_stands_alone([], _) :- !.
each_stands_alone(Tables, Taken) :-
    checkpoint,
    foldl(covered, Tables, Taken-Taken, _-Shared),
    partition(within(Shared), Tables, Rest, [_|_]),
    each_stands_alone(Rest, Taken).

covered(Table, Once0-Twice0, Once-Twice) :-
    Once is Once0 \/ Table,
    Twice is Twice0 \/ (Once0 /\ Table).

within(Rows, Table) :-
    Table /\ Rows =:= Table.
