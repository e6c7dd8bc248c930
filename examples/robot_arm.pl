% The three patterns of inference in a Bayes network.
%
% A robot's arm moves a block if its battery is charged and the block is liftable. Ask with --why to see
% how each piece of evidence acts.

cpt(battery,  0.5).
cpt(liftable, 0.5).

cpt(moves | (battery, liftable),    0.9).
cpt(moves | (battery, \+ liftable), 0.05).
cpt(moves | \+ battery,             0).         % one row may cover several cases

query(moves, liftable).                         % causal, from cause to effect: 0.45
query(\+ liftable, \+ moves).                   % diagnostic, from effect to cause: 0.63934
query(\+ liftable, (\+ moves, \+ battery)).     % a flat battery explains the stillness away: 0.5
