:- module(pdr_syntax,
          [ checked_question/3,         % +Term, +Store, -Question
            checked_conditional/3,      % +Term, +Store, -Conditional
            checked_belief/3,           % +Term, +Store, -Belief
            checked_constraint/4,       % +Conditional, +Bounds, +Store, -Constraint
            checked_bounds/3,           % +Bounds, -Lower, -Upper
            unfitted/1,                 % +Body
            connective/4                % ?Node, ?Operands, ?Like, ?LikeOperands
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [append/3]).
:- use_module(declarations).
:- use_module(limits).
:- use_module(mistakes).
:- use_module(numbers).
:- use_module(propositions).
:- use_module(terms).
:- autoload(spelling, [nearest/3]).

/** <module> From the terms that users write to checked terms

Checked terms are ground, and their numbers are integers or rationals.

    Formula     true | false | atom(Proposition) | Connective over formulas
    Constraint  prob(Psi, Phi, Lower, Upper), for (Psi | Phi)[Lower, Upper]
    Belief      true | false | Constraint | Connective over beliefs
    Question    conditional(Psi, Phi) | claim(Belief)
    Connective  not(X) | and(Xs) | or(Xs) | implies(X, Y) | iff(X, Y) | exactly_one(Xs) | at_most_one(Xs)

No `and` is directly inside an `and`, nor an `or` inside an `or`. The certain
conjuncts of a belief are joined into one constraint, which comes first.
*/

:- set_prolog_flag(optimise, true).

%!  checked_question(+Term, +Store, -Question) is det.
%
%   A Term that holds prob/2 or case/1 is a claim, and any other a conditional.

checked_question(Term, Store, Question) :-
    usable(Term),
    (   Term = '|'(_, _)
    ->  conditional(Term, Store, 0, Psi, Phi),
        Question = conditional(Psi, Phi)
    ;   lifted_term(Term, Store, Lifted),
        (   Lifted = bare(Psi)
        ->  Question = conditional(Psi, true)
        ;   Lifted = held(Belief),
            Question = claim(Belief)
        )
    ).

%!  checked_conditional(+Term, +Store, -Conditional) is det.

checked_conditional(Term, Store, conditional(Psi, Phi)) :-
    usable(Term),
    conditional(Term, Store, 0, Psi, Phi).

%!  checked_belief(+Term, +Store, -Belief) is det.

checked_belief(Term, Store, Belief) :-
    usable(Term),
    lifted_term(Term, Store, Lifted),
    as_certain(Lifted, Belief).

%!  checked_constraint(+Conditional, +Bounds, +Store, -Constraint) is det.
%
%   The terms are those of a fact, and so are known to be ground and finite.

checked_constraint(Conditional, Bounds, Store, prob(Psi, Phi, Lower, Upper)) :-
    conditional(Conditional, Store, 0, Psi, Phi),
    checked_bounds(Bounds, Lower, Upper).

usable(Term) :-
    finite_term(Term),
    all_bound(Term, []).

		 /*******************************
		 *           FORMULAS           *
		 *******************************/

conditional('|'(Consequent, Antecedent), Store, Depth, Psi, Phi) :-
    !,
    formula(Consequent, formula, Store, Depth, Psi),
    formula(Antecedent, formula, Store, Depth, Phi).
conditional(Term, Store, Depth, Psi, true) :-
    formula(Term, formula, Store, Depth, Psi).

%   formula(+Term, +Kind, +Store, +Depth, -Formula)
%
%   If Kind is `belief`, each prob/2 and case/1 becomes a leaf held(Belief).

formula(true, _, _, _, true) :- !.
formula(false, _, _, _, false) :- !.
formula(\+ Term, Kind, Store, Depth, not(Formula)) :- !,
    operand(Kind, Store, Depth, Term, Formula).
formula(not(Term), Kind, Store, Depth, not(Formula)) :- !,
    operand(Kind, Store, Depth, Term, Formula).
formula((Left, Right), Kind, Store, Depth, and(Formulas)) :- !,
    chain((Left, Right), ',', Terms, []),
    maplist(operand(Kind, Store, Depth), Terms, Formulas).
formula((Left ; Right), Kind, Store, Depth, or(Formulas)) :- !,
    chain((Left ; Right), ;, Terms, []),
    maplist(operand(Kind, Store, Depth), Terms, Formulas).
formula(implies(Left, Right), Kind, Store, Depth, implies(If, Then)) :- !,
    maplist(operand(Kind, Store, Depth), [Left, Right], [If, Then]).
formula(iff(Left, Right), Kind, Store, Depth, iff(One, Other)) :- !,
    maplist(operand(Kind, Store, Depth), [Left, Right], [One, Other]).
formula(exactly_one(Terms), Kind, Store, Depth, exactly_one(Formulas)) :- !,
    listed(exactly_one, Terms),
    maplist(operand(Kind, Store, Depth), Terms, Formulas).
formula(at_most_one(Terms), Kind, Store, Depth, at_most_one(Formulas)) :- !,
    listed(at_most_one, Terms),
    maplist(operand(Kind, Store, Depth), Terms, Formulas).
formula(prob(Conditional), belief, Store, Depth, Leaf) :- !,
    formula(prob(Conditional, 1), belief, Store, Depth, Leaf).
formula(prob(Conditional, Bounds), belief, Store, Depth, held(prob(Psi, Phi, Lower, Upper))) :- !,
    conditional(Conditional, Store, Depth, Psi, Phi),
    checked_bounds(Bounds, Lower, Upper).
formula(case(Name0), belief, Store, _, held(Belief)) :- !,
    canonical_term(Name0, Name),
    (   declared_case(Store, Name, Belief)
    ->  true
    ;   declared_names(Store, case, Names),
        nearest(Name, Names, Near),
        mistake(unknown_case(Name, Near))
    ).
formula(Term, _, Store, _, atom(Proposition)) :-
    checked_proposition(Term, Store, Proposition).

operand(Kind, Store, Depth0, Term, Formula) :-
    Depth is Depth0 + 1,
    within_limit(nesting, Depth),
    formula(Term, Kind, Store, Depth, Formula).

chain(Term, Operator, Terms, Rest) :-
    (   compound(Term),
        compound_name_arguments(Term, Operator, [Left, Right])
    ->  chain(Left, Operator, Terms, Middle),
        chain(Right, Operator, Middle, Rest)
    ;   Terms = [Term|Rest]
    ).

listed(Connective, Terms) :-
    (   is_list(Terms)
    ->  true
    ;   mistake(not_a_list(Connective, Terms))
    ).

%!  connective(?Node, ?Operands, ?Like, ?LikeOperands) is semidet.
%
%   Node is a checked connective over Operands, and Like is the same connective over LikeOperands.

connective(not(X), [X], not(Y), [Y]).
connective(and(Xs), Xs, and(Ys), Ys).
connective(or(Xs), Xs, or(Ys), Ys).
connective(implies(X1, X2), [X1, X2], implies(Y1, Y2), [Y1, Y2]).
connective(iff(X1, X2), [X1, X2], iff(Y1, Y2), [Y1, Y2]).
connective(exactly_one(Xs), Xs, exactly_one(Ys), Ys).
connective(at_most_one(Xs), Xs, at_most_one(Ys), Ys).

		 /*******************************
		 *            BOUNDS            *
		 *******************************/

%!  checked_bounds(+Bounds, -Lower, -Upper) is det.

checked_bounds(Bounds, Lower, Upper) :-
    (   amounts(Bounds, Lower, Upper)
    ->  (   0 =< Lower, Lower =< Upper, Upper =< 1
        ->  true
        ;   mistake(bounds_range(Lower, Upper))
        )
    ;   mistake(not_bounds(Bounds))
    ).

%!  unfitted(+Body) is semidet.
%
%   The fact has `fit` for both its bounds, which are still to be estimated from data.

unfitted(Body) :-
    arg(1, Body, prob(_, _, fit, _)),
    \+ functor(Body, case, _).

		 /*******************************
		 *            BELIEFS           *
		 *******************************/

lifted_term(Term, Store, Lifted) :-
    formula(Term, belief, Store, 0, Tree),
    lifted(Tree, Lifted),
    (   Lifted = held(Belief)
    ->  finite_term(Belief),
        prob_terms(0, Belief, 0, Count),
        within_limit(prob_terms, Count)
    ;   true
    ).

%   lifted(+Tree, -Lifted)
%
%   Lifted is bare(Formula) if Tree has no held/1 leaf, and otherwise held(Belief).

lifted(held(Belief), held(Belief)) :-
    !.
lifted(Tree, Lifted) :-
    connective(Tree, Operands, Like, Beliefs),
    maplist(lifted, Operands, Parts),
    memberchk(held(_), Parts),
    !,
    (   Tree = and(_)
    ->  maplist(as_certain, Parts, Conjuncts),
        conjunction(Conjuncts, Belief)
    ;   maplist(unambiguous, Parts, Beliefs),
        (   Like = or(_)
        ->  foldl(spliced(or), Beliefs, Disjuncts, []),
            Belief = or(Disjuncts)
        ;   Belief = Like
        )
    ),
    Lifted = held(Belief).
lifted(Formula, bare(Formula)).

as_certain(held(Belief), Belief).
as_certain(bare(Formula), Belief) :-
    (   Formula == true
    ->  Belief = true
    ;   Belief = prob(Formula, true, 1, 1)
    ).

unambiguous(held(Belief), Belief).
unambiguous(bare(Formula), Formula) :-
    (   atom(Formula)
    ->  true
    ;   mistake(ambiguous_formula(Formula))
    ).

conjunction(Beliefs, Belief) :-
    foldl(spliced(and), Beliefs, Conjuncts, []),
    partition(certain, Conjuncts, Certain, Uncertain),
    foldl(certain_parts, Certain, Formulas, []),
    joined(Formulas, Formula),
    (   Formula == true
    ->  joined(Uncertain, Belief)
    ;   joined([prob(Formula, true, 1, 1)|Uncertain], Belief)
    ).

certain(true).
certain(prob(_, true, 1, 1)).

certain_parts(true, Formulas, Formulas).
certain_parts(prob(Formula, _, _, _), Formulas, Rest) :-
    spliced(and, Formula, Parts, []),
    exclude(==(true), Parts, Needed),
    append(Needed, Rest, Formulas).

spliced(Connective, Node, Parts, Rest) :-
    (   Node =.. [Connective, Inner]
    ->  append(Inner, Rest, Parts)
    ;   Parts = [Node|Rest]
    ).

joined([], true) :- !.
joined([Only], Only) :- !.
joined(Parts, and(Parts)).

% Cases inside cases can build a belief that is deeper than any term that was written.
prob_terms(Depth0, Belief, Count0, Count) :-
    (   connective(Belief, Operands, _, _)
    ->  Depth is Depth0 + 1,
        within_limit(nesting, Depth),
        foldl(prob_terms(Depth), Operands, Count0, Count)
    ;   Count is Count0 + 1
    ).
