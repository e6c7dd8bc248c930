% Every kind of fact and formula that format 1 has, and helpers whose names later became words of the language.
variable(weather, [sun, rain, 'heavy snow', 1]).
strict(bird | penguin).
strict(at_most_one([penguin, 'Café', flies(tweety)])).
strict(implies(ill, iff(fever, not(well))), [0.5, 1]).
default(fly | bird, [0.9, 0.95]).
default(fly | penguin, [0, 1/30]).
default(Trait | bird) :- cause(Trait, _).
default(Head | Condition, P) :- alias(Head, Condition), odds_ratio(Head, P).
default(exactly_one([late, early]) | (weather = rain ; weather = 'heavy snow'), 0.75).
cause(beak, evolution).
alias(tired, late).
odds_ratio(tired, 0.25).
case(tweety, (penguin, prob(weather = rain, [0.5, 1]))).
query(fly, case(tweety)).
query(beak, penguin, lex).
query(tired, late).
query((late ; early), weather = rain).
query(prob(fly, [0, 0.1]), penguin, z).
