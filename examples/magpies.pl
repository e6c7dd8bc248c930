% The sharper reference class: theory T4 of Lukasiewicz's paper (Example 4), after Bacchus, Grove, Halpern and Koller.
%
% The two intervals do not conflict, so both hold of a magpie, and the narrower one is the answer.

strict(bird | magpie).

default(chirp | bird,   [0.7, 0.8]).
default(chirp | magpie, [0, 0.99]).

query(chirp, magpie).
