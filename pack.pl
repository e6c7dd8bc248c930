name(pdr).
title('Exact probabilistic default reasoning with conditional constraints').
version('0.2.0').
keywords([default_reasoning, probability, linear_programming]).
requires(prolog >= '9.2.9').
