% The drowning problem: theory T3 of Lukasiewicz's paper (Example 3).
%
% A penguin overrides a default of rank 0. System Z then gives up that whole rank, with the default about colour.

strict(bird | penguin).

default(fly | bird,    [0.9, 0.95]).
default(fly | penguin, [0, 0.05]).
default(easy_to_see | yellow, [0.95, 1]).

query(easy_to_see, (penguin, yellow)).
query(easy_to_see, (penguin, yellow), z).
