% Irrelevance and inheritance: theory T1 of Lukasiewicz's paper (Example 1).

strict(bird | penguin).

default(legs | bird, [0.95, 1]).

query(legs, bird).
query(legs, (bird, yellow)).                % the theory says nothing of yellow, so it changes nothing
query(legs, penguin).                       % a subclass inherits
query(legs, penguin, zero).                 % mere conditioning does not: penguins might be the legless 5%
