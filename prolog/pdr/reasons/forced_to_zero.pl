:- module(pdr_forced_to_zero,
          [ forced_to_zero/4            % +Models, +Lower, +Upper, -Pitfall
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../base/formula').
:- use_module('../search/problem').
:- use_module('../search/solver').
:- use_module('../semantics/entailment').
:- use_module('../theory/theory').
:- use_module(rivals).

/** <module> Defaults that avoid their clash by making a class impossible

The pitfall is `impossible_condition(Default, Rivals, Condition)`: Default is kept only because, with
Rivals, it forces Condition to probability 0. A theory with exceptions does that to some class in
most cases, so it counts only where it narrows the answer.
*/

most_tried(3).
most_searched(24).

%!  forced_to_zero(+Models, +Lower, +Upper, -Pitfall) is semidet.
%
%   Lower and Upper are the ends of the answer, as in tight_range/2. An empty answer has 1 and 0.

forced_to_zero(Models, Lower-Low, Upper-High, Pitfall) :-
    \+ stated(Models, Lower-Low, Upper-High),
    Models = models(_, slice(Probe, _, _, _), _, _),
    formula_atoms(Probe, Asked),
    sort([Low, High], Subsets),
    findall(Found-Subset, ( member(Subset, Subsets), plain_rivals(Models, Subset, Found) ), Plain),
    (   member(Pitfall-_, Plain),
        touches(Asked, Pitfall)
    ->  true
    ;   most_tried(Most),
        limit(Most, ( member(Pitfall-Subset, Plain) ; Subset = Low, searched(Models, Lower, Upper, Low, Pitfall) )),
        ( touches(Asked, Pitfall) ; Lower > Upper ; widens(Models, Subset, Pitfall, Lower, Upper) )
    ->  true
    ).

%   Each bound is that of a default that applies.

stated(models(Theory, Slice, _, _), Lower-subset(Low, _), Upper-subset(High, _)) :-
    Slice = slice(ask(_, true), _, _, _),
    applying(Theory, Slice, Rules),
    once(( member(rule(Floor, Lower, _), Rules), ord_memberchk(Floor, Low) )),
    once(( member(rule(Ceiling, _, Upper), Rules), ord_memberchk(Ceiling, High) )),
    Upper > 0,
    Lower < 1.

touches(Asked, impossible_condition(_, _, Condition)) :-
    formula_atoms(Condition, Atoms),
    ord_intersect(Asked, Atoms).

widens(models(Theory, Slice, Solver, _), subset(Kept, _), impossible_condition(Id, _, _), Lower, Upper) :-
    ord_del_element(Kept, Id, Others),
    tight_range(models(Theory, Slice, Solver, exactly(Others)), range(Least-_, Most-_)),
    ( Least < Lower ; Most > Upper ).

%   The usual case needs no solver: the evidence leaves two defaults one head and one condition.

plain_rivals(models(_, slice(_, Focus, _, _), _, _), subset(Kept, _), impossible_condition(Id, [Rival], Phi)) :-
    findall((Psi | Phi)-rule(Default, L, U),
            (   member(part(_, _, Defaults, _), Focus),
                member(Default-within(Psi, Phi, L, U), Defaults),
                Phi \== true,
                ord_memberchk(Default, Kept)
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Alike),
    member((_ | Phi)-Rules, Alike),
    sort(3, @=<, Rules, [rule(One, _, Most)|_]),
    sort(2, @>=, Rules, [rule(Other, Least, _)|_]),
    Most < Least,
    sort([One, Other], [Id, Rival]).

%   The search costs several programs. It is for a small focus, and for an answer that is certain or empty.

searched(Models, Lower, Upper, subset(Kept, Case), impossible_condition(Id, Rivals, Condition)) :-
    length(Kept, Count),
    most_searched(Most),
    once(( Count =< Most ; Lower =:= 1 ; Upper =:= 0 )),
    Models = models(Theory, slice(_, _, _, forced(Values, _)), Solver, _),
    solver_problem(Solver, Problem),
    convlist(open_condition(Theory, Values), Kept, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Conditions),
    maplist(possible(Problem), Conditions, Names),
    Names \== [],
    append([Kept, Case, Names], All),
    conflict(Problem, All, _),
    pairs_keys_values(Named, Names, Conditions),
    member(Name-(Condition-Ids), Named),
    minimal_conflict(Problem, Kept, [Name|Case], Core),
    once(( member(Id, Ids), selectchk(Id, Core, Rivals) )),
    \+ ( Rivals == [], theory_constraint(Theory, Id, certain(_)) ).

open_condition(Theory, Values, Id, Condition-Id) :-
    default_antecedent(Theory, Id, Antecedent),
    simplified(Antecedent, Values, Condition),
    \+ atom(Condition).

possible(Problem, Condition-_, Name) :-
    offered(Problem, above(true, Condition, 0), _, [Name]).
