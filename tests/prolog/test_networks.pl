:- module(test_networks, []).
:- use_module(library(plunit)).
:- use_module(library(lists)).
:- use_module('../../prolog/pdr').

:- dynamic arm:cpt/2.

arm:cpt(battery, 0.5).
arm:cpt(liftable, 0.5).
arm:cpt(moves | (battery, liftable), 0.9).
arm:cpt(moves | (battery, \+ liftable), 0.05).
arm:cpt(moves | \+ battery, 0).

in_arm(Goal) :-
    @(Goal, arm).

near([Lower, Upper], Expected) :-
    float(Lower),
    abs(Lower - Expected) < 1.0e-9,
    Upper =:= Lower.

:- begin_tests(networks).

test(a_modules_own_rows_are_a_network) :-
    in_arm(tight(\+ liftable, \+ moves, Interval)),
    near(Interval, 39/61).

test(a_changed_row_changes_the_answer, cleanup(retract(arm:cpt(lit | _, _)))) :-
    assertz(arm:cpt(lit | (moves ; \+ moves), 0.25)),
    in_arm(tight(lit, true, Interval)),
    near(Interval, 0.25).

test(ground_calls_leave_no_choice_point) :-
    in_arm(entails(prob(moves, 0.45), liftable)),
    in_arm(verdict(prob(moves, [0.5, 1]), liftable, no)),
    in_arm(why(moves, liftable, _)),
    in_arm(tight(moves, liftable, [0, 9r10], [under(zero)])),
    in_arm(consistent).

test(rankings_are_pairs_of_terms) :-
    in_arm(most_probable(\+ moves, [(\+ battery)-P, battery-_], [of([battery]), top(2)])),
    near([P, P], 40/61),
    in_arm(next_test(liftable, \+ moves, [battery-Bits])),
    Bits > 0,
    in_arm(sensitivity(moves, do(battery), [cpt(liftable, [1r2, 1r2])-Effect|_])),
    near([Effect, Effect], 0.85),
    in_arm(export_network(bif, Text, [])),
    once(sub_string(Text, _, _, _, "probability ( battery )")).

test(impossible_evidence_has_no_ranking, error(pdr_impossible_evidence(_))) :-
    in_arm(most_probable((moves, \+ battery), _)).

test(variables_enumerate, all(Name-Under == [battery-zero, battery-bayes, moves-zero, moves-bayes])) :-
    in_arm(entails(prob(Name, 1), moves, [under(Under)])).

test(marginals_pair_each_proposition_with_its_interval) :-
    facts_theory([variable(sky, [sun, rain]), cpt(sky = sun, 0.75), cpt(wet | sky = sun, 0), cpt(wet | sky = rain, 1)],
                 Theory),
    marginals(true, [(sky = sun)-Sun, (sky = rain)-_, wet-Wet], [theory(Theory), time_limit(60)]),
    near(Sun, 0.75),
    near(Wet, 0.25).

test(impossible_evidence_empties_every_marginal, Found == empty(impossible_evidence)) :-
    in_arm(marginals((moves, \+ battery), [battery-Found|_])).

test(why_is_a_dict_that_prints, Kinds == [diagnostic, explaining_away]) :-
    in_arm(why(liftable, (\+ moves, \+ battery), Explanation)),
    get_dict(influences, Explanation, Influences),
    findall(Kind, ( member(Influence, Influences), get_dict(kind, Influence, Kind) ), Kinds),
    once(phrase(prolog:message(pdr(Explanation)), [_, _|_])).

test(an_unknown_proposition_is_an_error, throws(error(pdr_input(_), _))) :-
    in_arm(tight(move, true, _)).

test(a_network_has_no_z_partition, throws(error(pdr_input(_), _))) :-
    in_arm(z_partition(_)).

:- end_tests(networks).
