% A network whose numbers are known only roughly.
%
% Under bayes, an answer is the exact range over all the networks within the intervals. Under zero, the rows
% are all that is known: nothing is assumed to be independent, so the range is wider.

variable(sky, [clear, cloudy, stormy]).

cpt(sky = clear,  [0.5, 0.6]).
cpt(sky = cloudy, [0.3, 0.4]).                  % stormy takes the rest

cpt(rain | sky = clear,  0.01).
cpt(rain | sky = cloudy, [0.2, 0.4]).
cpt(rain | sky = stormy, [0.8, 0.9]).

cpt(sprinkler | sky = clear,    [0.4, 0.5]).
cpt(sprinkler | \+ sky = clear, 0.1).

cpt(wet | (rain ; sprinkler),      [0.9, 0.99]).
cpt(wet | (\+ rain, \+ sprinkler), 0.02).

query(rain, wet).
query(rain, wet, zero).
query(rain, (wet, sprinkler)).                  % the sprinkler explains the wet grass away
query(rain, prob(wet, 0.8)).                    % a glance in poor light, by Jeffrey's rule
query(prob(rain, [0, 0.2]), (wet, sprinkler)).
