:- module(pdr_rule_rows,
          [ row_conditions/3,           % +Theory, +Variable, -Conditions
            row_rules/4,                % +Theory, +Variable, +Holding, -Row
            row_alternatives/4          % +Theory, +Variable, +Row, -Alternatives
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../base/bridge').
:- use_module('../theory/cache').
:- use_module(conditions).
:- use_module(families).
:- use_module(replacement).
:- use_module(small_theories).
:- use_module(background).

/** <module> The row that a variable's rules make for one combination of its parents

A row depends only on which of a few conditions hold, so many combinations share one. Of the
defaults that are not replaced, one is taken for each head. With the strict facts they are a small
theory, whose models `ce` chooses. The row holds those models, over every way of taking them.
*/

most_ways(4096).

%!  row_conditions(+Theory, +Variable, -Conditions) is det.
%
%   Those of Conditions that hold settle a row of Variable. They are the distinct conditions of its defaults
%   and strict facts, and then, if it can matter, that the ancestors' strict facts allow the row.

row_conditions(Theory, Variable, Conditions) :-
    cached(Theory, conditions(Variable), Conditions, indexed(Theory, Variable, Conditions)).

indexed(Theory, Variable, Conditions) :-
    family(Theory, Variable, family(_, Own)),
    exclude(is_factor, Own, Rules),
    map_list_to_pairs(arg(4), Rules, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    pairs_keys_values(Grouped, Written, Groups),
    (   bearing_background(Theory, Variable, Rules, Background)
    ->  all_of(Background, Allowed),
        append(Written, [Allowed], Conditions),
        append(Groups, [[background(Background)]], Entries)
    ;   Conditions-Entries = Written-Groups
    ),
    findall(holding(Variable, Position)-Entry, nth0(Position, Entries, Entry), Index),
    cache(Theory, Index).

bearing_background(Theory, Variable, Rules, Background) :-
    memberchk(rule(_, default(_), _, _, _), Rules),
    sort(4, @<, Rules, [_, _|_]),
    allowed(Theory, Variable, Background),
    Background \== [],
    maplist(arg(4), Rules, Conditions),
    condition_variables(and(Conditions), Variables),
    linked(Variables, Background, [_|_], _).

%!  row_rules(+Theory, +Variable, +Holding, -Row) is det.
%
%   Holding has the positions, from 0, of the row_conditions/3 that hold. Row is
%   `row(Remaining, Replaced, Strict, Background)`: as in remaining/4, with the strict facts that apply.

row_rules(Theory, Variable, Holding, row(Remaining, Replaced, Strict, Background)) :-
    cached(Theory, indexed(Variable), _, row_conditions(Theory, Variable, _)),
    foldl(holding(Theory, Variable), Holding, Entries, []),
    (   selectchk(background(Background), Entries, Rules)
    ->  true
    ;   Background-Rules = []-Entries
    ),
    sort(Rules, InOrder),
    partition(is_default_rule, InOrder, Defaults, Strict),
    remaining(Background, Defaults, Remaining, Replaced).

holding(Theory, Variable, Position, Entries0, Entries) :-
    (   cached(Theory, holding(Variable, Position), Found)
    ->  append(Found, Entries, Entries0)
    ;   Entries0 = Entries
    ).

%!  row_alternatives(+Theory, +Variable, +Row, -Alternatives) is det.
%
%   The row's distributions are those that meet its strict facts and all the defaults of one of Alternatives.

row_alternatives(Theory, Variable, row(Remaining, _, Strict, Background), Alternatives) :-
    must_be_fitted(Theory, Variable, Remaining),
    by_head(Remaining, Rivals),
    must_have_few_ways(Theory, Variable, Rivals),
    findall(Kept,
            (   maplist(member, Taken, Rivals),
                checkpoint,
                kept(Theory, Variable, Taken, Strict, Background, Kept)
            ),
            Found),
    sort(Found, Alternatives).

%   Where one model keeps all the defaults, it is preferable to any that does not.

kept(Theory, Variable, Taken, Strict, Background, Kept) :-
    append(Taken, Strict, Rules),
    (   has_model(Theory, Rules)
    ->  Kept = Taken
    ;   ( Background == [] -> Inherited = [] ; ancestral_facts(Theory, Variable, Inherited) ),
        chosen_by_ce(Theory, Variable, Taken, Strict, Inherited, Subsets),
        member(Kept, Subsets)
    ).

must_be_fitted(Theory, Variable, Remaining) :-
    cached(Theory, unfitted(Variable), Factors,
           (   family(Theory, Variable, family(_, Own)),
               include(is_unfitted, Own, Unfitted),
               include(is_factor, Unfitted, Factors)
           )),
    include(is_unfitted, Remaining, Defaults),
    append(Defaults, Factors, Needed),
    (   Needed == []
    ->  true
    ;   maplist(arg(1), Needed, Ids),
        refuse(Theory, Ids, "the answer needs numbers that have not been fitted yet", [],
               "estimate them from a table with pdr fit, or write them in")
    ).

must_have_few_ways(Theory, Variable, Rivals) :-
    foldl(ways, Rivals, 1, Ways),
    most_ways(Most),
    (   ( Ways =< Most ; Rivals = [_] )
    ->  true
    ;   variable_text(Theory, Variable, Name),
        format(string(Cause), "rival defaults give a row of ~s in ~D ways, past the limit of ~D", [Name, Ways, Most]),
        Hint = "add defaults for the combination of their conditions, or give some of them a priority",
        throw(error(resource_error(pdr_limit(said(Cause, Hint))), none))
    ).

ways(Rivals, Ways0, Ways) :-
    length(Rivals, Count),
    Ways is Ways0 * Count.
