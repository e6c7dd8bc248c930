:- module(pdr_rule_review,
          [ rule_review/2               % +Theory, -Notes
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../base/bridge').
:- use_module('../language/conjuncts').
:- use_module('../language/printer').
:- use_module('../language/rounding').
:- use_module('../network/bayes').
:- use_module('../network/conditions').
:- use_module('../network/domain').
:- use_module('../network/factors').
:- use_module('../network/families').
:- use_module('../network/replacement').
:- use_module('../network/rule_rows').
:- use_module('../network/background').
:- use_module('../network/wire').
:- use_module(base_rates).
:- use_module(citation).
:- use_module(influence, [result_record/2]).
:- use_module(influence_text, [answer_text/2]).

/** <module> What `pdr check` says of a network made of rules

Where its answers will be wide, what its baselines add up to, and what it assumes.
*/

%   Each kind of note, with the most that are shown.

kind(unfitted, 10).
kind(no_rate, 40).
kind(unknown_shares, 10).
kind(rivals, 40).
kind(overall_rate, 40).
kind(independence, 12).

most_rows(4096).

%!  rule_review(+Theory, -Notes) is det.

rule_review(Theory, Notes) :-
    findall(note(Kind, Text), ( kind(Kind, Most), shown(Kind, Most, Theory, Text) ), Notes).

shown(Kind, Most, Theory, Text) :-
    Beyond is Most + 1,
    limit(Beyond, call_nth(distinct(Found, worded(Kind, Theory, Found)), Count)),
    (   Count > Most
    ->  format(string(Text), "there are more like the last ~d notes", [Most])
    ;   Text = Found
    ).

worded(Kind, Theory, Text) :-
    remark(Kind, Theory, Format, Arguments),
    format(string(Text), Format, Arguments).

remark(unfitted, Theory, "~s has no numbers yet: pdr fit estimates them from a table", [Fact]) :-
    ruled(Theory, _, Rules),
    member(Rule, Rules),
    is_unfitted(Rule),
    rule_text(Theory, Rule, Fact).
remark(no_rate, Theory, Format, [Name, Advice]) :-
    lacks_rate(Theory, Variable),
    variable_text(Theory, Variable, Name),
    (   family(Theory, Variable, family([], _))
    ->  Format = "~s has no base rate, so it may have any distribution. Unless it is always given, ~s"
    ;   Format = "~s has no base rate, so it may have any distribution where none of its defaults applies: ~s"
    ),
    base_rate_advice(Theory, Variable, Advice).
remark(unknown_shares, Theory,
       "no fact about ~s has the threshold ~s, which other facts use, so it splits a range in unknown shares. \c
        That widens answers only where ~s is not given", [Name, Threshold, Name]) :-
    domain_variable(Theory, Variable, variable(_, pieces(Cuts), _, _)),
    own_cuts(Theory, Variable, Own),
    Own \== [],
    subtract(Cuts, Own, Finer),
    Finer \== [],
    variable_text(Theory, Variable, Name),
    maplist(term_text, Finer, Texts),
    listed(Texts, "or", Threshold).
remark(rivals, Theory, "the row of ~s where ~s is left wide~s. ~s", [Name, Where, Why, Advice]) :-
    ruled(Theory, Variable, Rules),
    include(is_default_rule, Rules, [_, _|_]),
    \+ ( member(Rule, Rules), is_unfitted(Rule) ),
    most_rows(Most),
    distinct(Remaining-Strict, ( limit(Most, some_row(Theory, Variable, Row)), Row = row(Remaining, _, Strict, _) )),
    row_alternatives(Theory, Variable, Row, Alternatives),
    contest(Theory, Remaining, Alternatives, Rivals, Why),
    variable_text(Theory, Variable, Name),
    maplist(rule_conditional(Theory), Rivals, [conditional(Psi, _)|_], Conditions),
    checked_conjuncts(and(Conditions), Repeated),
    foldl(unless_implied(Theory), Repeated, Repeated, Parts),
    checked_conjunction(Parts, Phi),
    formula_text(Phi, Where),
    conditional_text(conditional(Psi, Phi), Combined),
    format(string(Advice), "To narrow it, add default(~s, [Low, High]), or give one of them a priority", [Combined]).
remark(overall_rate, Theory, "~s is the rate ~s; overall, the network gives ~s ~s", [Fact, Meaning, Query, Rate]) :-
    ruled(Theory, Variable, Rules),
    family(Theory, Variable, family([_|_], _)),
    factors(Theory, Variable, Factors),
    member(Rule, Rules),
    Rule = rule(_, default(_), _, Condition, _),
    (   Factors \== none
    ->  Meaning = "with none of the factors"
    ;   Condition == true,
        Meaning = "where no exception applies"
    ),
    rule_text(Theory, Rule, Fact),
    rule_conditional(Theory, Rule, Conditional, _),
    conditional_text(Conditional, Query),
    overall(Theory, Conditional, Rate).
remark(independence, _,
       "a missing arc is an assumption: once its parents are known, each variable is taken to be independent of \c
        everything but its own effects", []).
remark(independence, Theory, "~s have no parents, so they are taken to be independent of each other", [Names]) :-
    findall(Root, family(Theory, Root, family([], _)), Roots),
    several(Theory, Roots, Names).
remark(independence, Theory,
       "~s are taken to be independent of each other once ~s is known, with any other parents that they have. \c
        If they go together for another reason, their evidence counts too much", [Names, Name]) :-
    findall(Parent-Child, ( family(Theory, Child, family(Parents, _)), member(Parent, Parents) ), Arcs),
    keysort(Arcs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    pairs_keys(Grouped, WithChildren),
    member(Parent-Children, Grouped),
    Children = [_, _|_],
    ord_subtract(Children, WithChildren, Findings),
    several(Theory, Findings, Names),
    variable_text(Theory, Parent, Name).
remark(independence, Theory, "each factor of ~s is taken to ~s, whichever others apply", [Name, Effect]) :-
    ruled(Theory, Variable, _),
    factors(Theory, Variable, factors(Kind, _, [_, _|_])),
    variable_text(Theory, Variable, Name),
    ( Kind == cause -> Effect = "act with the same chance" ; Effect = "multiply the odds by the same amount" ).

ruled(Theory, Variable, Rules) :-
    family(Theory, Variable, family(_, Rules)),
    Rules \== cpt,
    checkpoint.

rule_text(Theory, rule(Id, _, _, _, _), Text) :-
    cited(Theory, Id, Text).

rule_conditional(Theory, Rule, conditional(Psi, Phi), Phi) :-
    rule_constraint(Theory, Rule, prob(Psi, Phi, _, _)).

unless_implied(Theory, Part, Parts0, Parts) :-
    selectchk(Part, Parts0, Others),
    condition(implies(and(Others), Part), proposition_condition(Theory), Implication),
    ( implies([], true, Implication) -> Parts = Others ; Parts = Parts0 ).

%   Rows with few conditions come first.

some_row(Theory, Variable, Row) :-
    row_conditions(Theory, Variable, Conditions),
    allowed(Theory, Variable, Background),
    all_of(Background, Allowed),
    holding(Conditions, 0, Allowed, Holding),
    row_rules(Theory, Variable, Holding, Row).

holding([], _, _, []).
holding([Condition|Conditions], Position, Known0, Holding) :-
    (   negated(Condition, Side),
        Holding = More
    ;   Side = Condition,
        Holding = [Position|More]
    ),
    all_of([Known0, Side], Known),
    possible(Known),
    Next is Position + 1,
    holding(Conditions, Next, Known, More).

contest(Theory, Remaining, _, Rivals, Why) :-
    by_head(Remaining, Groups),
    member(Rivals, Groups),
    maplist(head_bounds, Rivals, _, Bounds),
    sort(Bounds, [_, _|_]),
    Rivals = [rule(_, _, Head, _, _)|_],
    findall(End,
            (   member(rule(_, _, Its, _, Lower-Upper), Rivals),
                member(Written, [Lower, Upper]),
                ( Its == Head -> End = Written ; End is 1 - Written )
            ),
            Ends),
    min_list(Ends, Least),
    max_list(Ends, Greatest),
    interval_text(Least, Greatest, Hull),
    maplist(rule_text(Theory), Rivals, Texts),
    listed(Texts, "and", Listed),
    format(string(Why), ", at ~s, by the rivals ~s", [Hull, Listed]).
contest(Theory, Remaining, Alternatives, Rivals, Why) :-
    by_head(Remaining, Groups),
    same_length(Groups, Remaining),
    maplist(sort, [Remaining|Alternatives], [_|Sets]),
    Sets = [_, _|_],
    ord_union(Sets, Somewhere),
    ord_intersection(Sets, Everywhere),
    ord_subtract(Somewhere, Everywhere, Rivals),
    maplist(rule_text(Theory), Rivals, Texts),
    listed(Texts, "and", Listed),
    format(string(Why), ": ~s cannot all hold, and nothing says which gives way", [Listed]).

overall(Theory, Conditional, Text) :-
    unless_refused(posterior(Theory, Conditional, true, answer, Result)),
    result_record(Result, Answer),
    answer_text(Answer, Text).

several(Theory, Variables, Text) :-
    Variables = [_, _|_],
    maplist(variable_text(Theory), Variables, Names),
    (   length(First, 12),
        append(First, [_, _|_], Names)
    ->  length(Names, Count),
        Rest is Count - 12,
        format(string(More), "~D more", [Rest]),
        append(First, [More], Shown)
    ;   Shown = Names
    ),
    listed(Shown, "and", Text).
