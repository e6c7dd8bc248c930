% Why will the engine not start? The numbers are invented.
%
% Try --most-probable, --next-test and --sensitivity, and do(...) or likelihood(...) in the evidence.

variable(battery, [good, weak, flat]).

cpt(battery = good, 0.9).
cpt(battery = weak, 0.07).
cpt(fuel, 0.95).

cpt(lights | battery = good, 0.99).
cpt(lights | battery = weak, 0.7).
cpt(lights | battery = flat, 0).

cpt(gauge_empty | fuel,    0.04).
cpt(gauge_empty | \+ fuel, 0.9).

cpt(starts | (fuel, battery = good),     0.98).
cpt(starts | (fuel, battery = weak),     0.4).
cpt(starts | (\+ fuel ; battery = flat), 0).

query(fuel, \+ starts).
query(fuel, (\+ starts, do(battery = good))).       % after fitting a new battery
query(fuel, (\+ starts, likelihood(\+ fuel, 3))).   % the tank sounds hollow
