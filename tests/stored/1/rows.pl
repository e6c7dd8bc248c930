variable(sky, [clear, cloudy, stormy]).
cpt(sky = clear, [0.5, 0.6]).
cpt(sky = cloudy, 0.3).
cpt(wet | sky = clear, 0.1).
cpt(wet | \+ sky = clear, [0.6, 0.7]).
case(puddles, wet).
query(sky = clear, case(puddles)).
query(wet, prob(sky = stormy, 0.5)).
query(wet, true, zero).
