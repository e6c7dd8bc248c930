:- module(pdr_probes,
          [ topics/2,                   % +Theory, -Topics
            probed/4                    % +Theory, +Topics, +Kind, -Note
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../base/formula').
:- use_module('../language/conjuncts').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../search/slice').
:- use_module('../semantics/semantics').
:- use_module('../semantics/tolerance').
:- use_module('../theory/theory').
:- use_module(advice).
:- use_module(answer).
:- use_module(rivals).
:- use_module(specificity).
:- use_module(structure).

/** <module> The pitfalls of answers, found without a query

The shape of the defaults suggests the questions in which a pitfall would show. Some of each
kind are asked, and their notes are kept.
*/

most_asked(own_query, 30).
most_asked(observation, 3).
most_asked(impossible_condition, 10).
most_asked(settled_conflict, 1).
most_sliced(300).

%!  topics(+Theory, -Topics:pairs) is det.
%
%   Topics pairs each proposition with the defaults about it, as `rule(Id, Lower, Upper)`.

topics(Theory, Topics) :-
    theory_defaults(Theory, Ids),
    convlist(about(Theory), Ids, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Topics).

about(Theory, Id, Proposition-rule(Id, Lower, Upper)) :-
    default_constraint(Theory, Id, prob(Psi, _, L, U)),
    (   Psi = atom(Proposition)
    ->  Lower = L, Upper = U
    ;   Psi = not(atom(Proposition)),
        Lower is 1 - U, Upper is 1 - L
    ).

%!  probed(+Theory, +Topics, +Kind, -Note) is nondet.
%
%   Kind is a pitfall, or `own_query` for any note on the query facts of Theory.

probed(Theory, _, own_query, Note) :-
    theory_queries(Theory, Queries),
    most_asked(own_query, Most),
    distinct(Advice,
             (   limit(Most, member(fact(query(Question, Given, Under), Place), Queries)),
                 placed(Place, noted(Theory, Question, Given, Under, all, Advice, Note))
             )).
probed(Theory, Topics, Kind, Note) :-
    Kind \== own_query,
    most_asked(Kind, Most),
    limit(Most, distinct(Key, ( telling(Kind, Theory, Topics, Query, Given), alike(Kind, Query, Given, Key) ))),
    ( Kind == settled_conflict -> Under = lex ; Under = ce ),
    noted(Theory, conditional(Query, true), Given, Under, only(Kind), _, Note).
probed(Theory, Topics, clipped, Note) :-
    most_sliced(Most),
    limit(Most, ( member(Proposition-Rules, Topics), overlapping(Rules, Rule) )),
    Rule = rule(Id, _, _),
    verification(Theory, Id, Verified),
    rules_given(Theory, Proposition, Verified, Applying),
    once(( member(Other, Applying),
           overlap_in_part(Rule, Other, Lower, Upper),
           arg(1, Other, Loser),
           outranks(Theory, Id, Loser)
         )),
    advice(_{theory: Theory}, clipped(Id, Loser, Lower, Upper), Note).
probed(Theory, Topics, factors, Note) :-
    most_sliced(Most),
    limit(Most, member(_-Rules, Topics)),
    partition(has_condition(Theory), Rules, Conditioned, [Base]),
    exclude(has_conjunction(Theory), Conditioned, Single),
    once(( limit(30, ( append(_, [Rule|Later], Single), member(Other, Later) )),
           factor_pair(Theory, [Base], Rule, Other, Pitfall),
           compatible(Theory, Rule, Other)
         )),
    advice(_{theory: Theory}, Pitfall, Note).

%   One test is enough to show how observations go wrong.

alike(Kind, Query, Given, Key) :-
    ( Kind == observation -> Key = Query ; Key = Query-Given ).

%   The questions that would show a pitfall: a test's result as evidence; a class with clashing tiers; a
%   subgroup that changes the rate within a state, but has no rate of its own for either; and two defaults that agree against a third.

telling(observation, Theory, Topics, atom(State), prob(atom(Test), true, 1, 1)) :-
    list_to_assoc(Topics, Rated),
    member(Test-Rules, Topics),
    include(uncertain, Rules, Rates),
    maplist(condition(Theory), Rates, Conditions),
    member(not(atom(State)), Conditions),
    memberchk(atom(State), Conditions),
    get_assoc(State, Rated, _).
telling(impossible_condition, Theory, _, Class, true) :-
    theory_tiers(Theory, [_, _|_]),
    conflict_sets(Theory, Sets),
    member([Id|_]-Core, Sets),
    by_priority(Theory, Core, [_, _|_]),
    \+ classical_exception(Theory, Id, Core),
    default_constraint(Theory, Id, prob(_, Class, _, _)),
    Class \== true.
telling(impossible_condition, Theory, Topics, Part, Given) :-
    list_to_assoc(Topics, Rated),
    member(_-Rules, Topics),
    member(Rule, Rules),
    condition(Theory, Rule, and(Parts)),
    select(Part, Parts, Rest),
    ( Part = atom(State) ; Part = not(atom(State)) ),
    get_assoc(State, Rated, Rates),
    checked_conjunction(Rest, Group),
    \+ ( member(Rate, Rates), condition(Theory, Rate, Group) ),
    \+ ( member(Other, Rules), condition(Theory, Other, Group) ),
    certain(Rest, Given).
telling(settled_conflict, Theory, Topics, atom(Proposition), Given) :-
    member(Proposition-Rules, Topics),
    include(has_condition(Theory), Rules, Conditioned),
    once(( limit(20, outvoted(Conditioned, [One, Two, Three])),
           maplist(arg(1), [One, Two, Three], [Loser|Winners]),
           \+ ( member(Id, Winners), ( plainly_within_class(Theory, Id, Loser) ; plainly_within_class(Theory, Loser, Id) ) ),
           forall(member(Id, Winners), unrelated(Theory, Id, Loser))
         )),
    maplist(condition(Theory), [One, Two, Three], Conditions),
    certain(Conditions, Given).

%   Certain defaults make an exception impossible until it is observed, with or without priorities.

classical_exception(Theory, Id, Core) :-
    forall(member(Member, Core), theory_constraint(Theory, Member, certain(_))),
    by_priority(Theory, Core, Tiers),
    last(Tiers, Top-_),
    in_tier(Theory, Top, Id).

condition(Theory, rule(Id, _, _), Condition) :-
    default_constraint(Theory, Id, prob(_, Condition, _, _)).

has_condition(Theory, rule(Id, _, _)) :-
    \+ default_antecedent(Theory, Id, true).

has_conjunction(Theory, Rule) :-
    condition(Theory, Rule, and(_)).

uncertain(rule(_, Lower, Upper)) :-
    Lower < 1,
    Upper > 0.

certain(Formulas, prob(Formula, true, 1, 1)) :-
    checked_conjuncts(and(Formulas), Repeated),
    list_to_set(Repeated, Parts),
    checked_conjunction(Parts, Formula).

overlapping(Rules, Rule) :-
    findall(rule(any, Lower, Upper), member(rule(_, Lower, Upper), Rules), Repeated),
    sort(Repeated, Intervals),
    member(Rule, Rules),
    once(( member(Other, Intervals), overlap_in_part(Rule, Other, _, _) )).

rules_given(Theory, Proposition, Evidence, Rules) :-
    proposition_atom(Theory, Proposition, Atom),
    new_assignment(Theory, 0, Assignment),
    slice(Assignment, Evidence, ask(Atom, true), Slice),
    applying(Theory, Slice, Rules).

compatible(Theory, rule(Id, _, _), rule(Other, _, _)) :-
    maplist(default_antecedent(Theory), [Id, Other], Conditions),
    junction(and, Conditions, Both),
    can_hold(Theory, Both).

outvoted(Rules, [One, Two, Three]) :-
    limit(20, member(One, Rules)),
    exclude(meets(One), Rules, Rivals),
    append(_, [Two|Later], Rivals),
    member(Three, Later),
    meets(Two, Three).

meets(rule(_, L1, U1), rule(_, L2, U2)) :-
    max(L1, L2) =< min(U1, U2).

noted(Theory, Question, Given, Under, Scope, Advice, note(Kind, Text)) :-
    chosen_semantics(Theory, Under, Semantics),
    answer(Theory, Question, Given, _{under: Semantics, want: answer, notes: Scope}, answer(_, Notes, _)),
    member(note(Kind, Advice), Notes),
    question_text(Question, Query),
    belief_text(Given, Evidence),
    (   Given == true
    ->  format(string(Text), "for ~s, ~s", [Query, Advice])
    ;   format(string(Text), "for ~s given ~s, ~s", [Query, Evidence, Advice])
    ).
