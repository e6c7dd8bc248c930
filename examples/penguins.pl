% Specificity and inheritance: theory T2 of Lukasiewicz's paper (Example 2).
%
% Penguins are exceptional birds where flying is concerned, and ordinary ones otherwise.

strict(bird | penguin).                     % all penguins are birds

default(legs | bird,    [0.95, 1]).         % generally, at least 95% of birds have legs
default(fly  | bird,    [0.9, 0.95]).
default(fly  | penguin, [0, 0.05]).

query(fly, bird).
query(fly, penguin).                        % the more specific default wins
query(legs, penguin).                       % and the other one is still inherited
query(fly, (prob(bird, [0.9, 1]), prob(penguin, [0.1, 1]))).    % evidence may be uncertain
