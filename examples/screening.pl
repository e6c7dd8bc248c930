% A medical test, and a subgroup in which both the illness and the test behave differently. The numbers are invented.

default(ill, 0.01).                                     % the base rate
default(positive | ill,    0.9).                        % sensitivity
default(positive | \+ ill, 0.05).                       % false alarms

default(ill | high_risk, 0.2).

% The test misses more in patients whose immunity is weak. Their base rate is restated, or the two
% sensitivities could both be kept by making the illness impossible for them.
default(positive | (ill, weak_immunity), 0.6).
default(ill | weak_immunity, 0.05).

query(ill | positive).
query(ill | positive, high_risk).
query(ill | positive, weak_immunity).
