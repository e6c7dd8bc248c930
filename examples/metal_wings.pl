% Ambiguity: theory T5 of Lukasiewicz's paper (Example 5).
%
% Nothing says whether being a penguin or having metal wings counts for more. Conditional entailment keeps both
% readings. Lexicographic entailment sides with the higher rank.

strict(bird | penguin).

default(fly | metal_wings, [0.95, 1]).
default(fly | bird,        [0.95, 1]).
default(fly | penguin,     [0, 0.05]).

case(oscar, (penguin, metal_wings)).

query(fly, case(oscar)).
query(fly, case(oscar), lex).
query((prob(fly, [0, 0.05]) ; prob(fly, [0.95, 1])), case(oscar)).      % more than the hull [0, 1] says
