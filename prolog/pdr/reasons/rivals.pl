:- module(pdr_rivals,
          [ rival_pitfalls/4,           % +Models, +Lower, +Upper, -Pitfalls
            applying/3,                 % +Theory, +Slice, -Rules
            overlap_in_part/4,          % +Rule, +Other, -Lower, -Upper
            factor_pair/5               % +Theory, +Rules, +Rule, +Other, -Pitfall
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../base/formula').
:- use_module('../search/solver').
:- use_module('../semantics/z_partition').
:- use_module('../theory/theory').
:- use_module(specificity).

/** <module> What surprises where several defaults apply to one case

  - factors(Default, Other, Base): both move the rate of Base the same way, and the answer goes no further than one does.
  - clash(Default, Other): they cannot both hold, neither outranks the other, and the answer covers both.
  - clipped(Default, Other, Lower, Upper): Default outranks Other, but the answer is only what their intervals share.
  - overlap(Default, Other, Lower, Upper): the same, where neither outranks the other and they share little.

A rule is `rule(Id, Lower, Upper)`: a default that certainly applies, with the interval that it gives the
query's head. Only a few pairs of rules are compared, however many apply.
*/

most_compared(4).
most_in_a_clash(100).

%!  rival_pitfalls(+Models, +Lower, +Upper, -Pitfalls) is det.
%
%   Lower and Upper are the ends of the answer, as in tight_range/2.

rival_pitfalls(Models, Lower, Upper, Pitfalls) :-
    Models = models(Theory, Slice, _, _),
    applying(Theory, Slice, Rules),
    Lower = _-subset(Low, _),
    Upper = _-subset(High, _),
    (   clash(Models, Rules, Lower, Upper, Pitfall)
    ->  Pitfalls = [Pitfall]
    ;   ord_intersection(Low, High, Kept),
        include(among(Kept), Rules, Holding),
        findall(Pitfall,
                (   once(agreeing_factors(Theory, Rules, Holding, Pitfall))
                ;   Slice = slice(ask(_, true), _, _, _),
                    once(intersected(Theory, Holding, Lower, Upper, Pitfall))
                ),
                Pitfalls)
    ).

%!  applying(+Theory, +Slice, -Rules) is det.
%
%   Those of the highest rank come first.

applying(Theory, slice(ask(Psi, _), Focus, _, forced(Values, _)), Rules) :-
    negation(Psi, NotPsi),
    findall(Rank-rule(Id, Lower, Upper),
            (   member(part(_, _, Defaults, _), Focus),
                member(Id-Constraint, Defaults),
                (   interval(Constraint, Psi, Lower, Upper)
                ->  true
                ;   interval(Constraint, NotPsi, Least, Most),
                    Lower is 1 - Most,
                    Upper is 1 - Least
                ),
                default_antecedent(Theory, Id, Antecedent),
                simplified(Antecedent, Values, true),
                ( rank(Theory, Id, Rank) -> true ; Rank = 0 )
            ),
            Ranked),
    sort(1, @>=, Ranked, Sorted),
    pairs_values(Sorted, Rules).

interval(within(Head, true, Lower, Upper), Head, Lower, Upper).
interval(certain(Head), Head, 1, 1).

among(Ids, rule(Id, _, _)) :-
    ord_memberchk(Id, Ids).

%   The two bounds come from different chosen subsets, or else z has given up both sides.

clash(Models, Rules, Lower-subset(Low, _), Upper-subset(High, _), Pitfall) :-
    Models = models(Theory, _, Solver, Choice),
    (   Low == High
    ->  Choice = exactly(_),
        Rules = [rule(Top, _, _)|_],
        rank(Theory, Top, Rank),
        include(of_rank(Theory, Rank), Rules, Lows),
        Highs = Lows
    ;   include(among(Low), Rules, Lows),
        include(among(High), Rules, Highs)
    ),
    (   sort(3, @=<, Lows, [Rule|_]),
        sort(2, @>=, Highs, [Other|_]),
        Rule = rule(Id, _, Most),
        Other = rule(OtherId, Least, _),
        Most < Least,
        ( Low \== High ; Lower =< Most, Upper >= Least ),
        same_tier(Theory, Id, OtherId)
    ->  (   factor_pair(Theory, Rules, Other, Rule, Factors)
        ->  Pitfall = Factors
        ;   Pitfall = clash(Id, OtherId)
        )
    ;   indirect_clash(Theory, Solver, Low, High, Pitfall)
    ).

of_rank(Theory, Rank, rule(Id, _, _)) :-
    rank(Theory, Id, Rank).

same_tier(Theory, Default, Other) :-
    default_priority(Theory, Default, Priority),
    in_tier(Theory, Priority, Other).

indirect_clash(Theory, Solver, Low, High, clash(Id, Other)) :-
    ord_subtract(Low, High, [Id|_]),
    length(High, Count),
    most_in_a_clash(Most),
    Count =< Most,
    solver_conflict(Solver, minimal, [Id|High], Core),
    member(Other, Core),
    \+ ord_memberchk(Other, Low),
    same_tier(Theory, Id, Other),
    !.

agreeing_factors(Theory, Rules, Holding, Pitfall) :-
    most_compared(Most),
    findall(Rule, limit(Most, member(Rule, Holding)), Front),
    append(_, [Rule|Later], Front),
    member(Other, Later),
    factor_pair(Theory, Rules, Rule, Other, Pitfall),
    \+ ( member(Both, Front), maplist(inside(Theory, Both), [Rule, Other]) ).

inside(Theory, rule(Id, _, _), rule(Other, _, _)) :-
    within_class(Theory, Id, Other).

%!  factor_pair(+Theory, +Rules, +Rule, +Other, -Pitfall) is semidet.
%
%   Rule and Other are unrelated, and lie on one side of the most specific of Rules that is more general
%   than both. They also leave room on that side, or the answer would hold what they give together.

factor_pair(Theory, Rules, Rule, Other, factors(Id, OtherId, BaseId)) :-
    Rule = rule(Id, L1, U1),
    Other = rule(OtherId, L2, U2),
    ( max(U1, U2) < 1 ; min(L1, L2) > 0 ),
    !,
    most_compared(Most),
    once(( limit(Most, ( member(Base, Rules), may_be_base(Theory, Id, OtherId, Base) )),
           inside(Theory, Rule, Base),
           inside(Theory, Other, Base)
         )),
    Base = rule(BaseId, L, U),
    (   min(L1, L2) > L
    ->  min(U1, U2) > U, max(U1, U2) < 1
    ;   max(L1, L2) < L, max(U1, U2) < U, min(L1, L2) > 0
    ),
    unrelated(Theory, Id, OtherId).

may_be_base(Theory, Id, Other, rule(Base, _, _)) :-
    Base \== Id,
    Base \== Other,
    forall(member(Factor, [Id, Other]),
           (   plainly_within_class(Theory, Factor, Base)
           ->  true
           ;   maplist(rank(Theory), [Factor, Base], [Above, Below]),
               Above > Below
           )).

%   An overlap of most of the narrower interval misleads nobody.

intersected(Theory, Holding, Lower-_, Upper-_, Pitfall) :-
    most_compared(Most),
    limit(Most, ( Rule = rule(Id, Lower, U), member(Rule, Holding), U > Upper )),
    limit(Most, ( Other = rule(OtherId, L, Upper), member(Other, Holding), L < Lower )),
    (   outranks(Theory, Id, OtherId)
    ->  Pitfall = clipped(Id, OtherId, Lower, Upper)
    ;   outranks(Theory, OtherId, Id)
    ->  Pitfall = clipped(OtherId, Id, Lower, Upper)
    ;   4 * (Upper - Lower) =< 3 * min(U - Lower, Upper - L),
        unrelated(Theory, Id, OtherId),
        Pitfall = overlap(OtherId, Id, Lower, Upper)
    ).

%!  overlap_in_part(+Rule, +Other, -Lower, -Upper) is semidet.
%
%   Their intervals share [Lower, Upper]. One that lies inside the other is no surprise: it just says more.

overlap_in_part(rule(_, L1, U1), rule(_, L2, U2), Lower, Upper) :-
    (   L2 < L1
    ->  U2 < U1
    ;   L1 < L2, U1 < U2
    ),
    Lower is max(L1, L2),
    Upper is min(U1, U2),
    Lower =< Upper.
