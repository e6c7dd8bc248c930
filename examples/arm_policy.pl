% Feeds a network's posterior into a default theory, as uncertain evidence.
%
%     pdr prolog examples/arm_policy.pl
%
% The network of robot_arm.pl says how likely it is that the block cannot be lifted. The defaults below say
% what usually comes of that, and need neither a full table nor any independence.

:- use_module(library(pdr)).
:- initialization(main, main).

strict(block).
default(delivered | block,                [0.9, 1]).
default(delivered | (block, liftable),    [0.95, 1]).
default(delivered | (block, \+ liftable), [0, 0.1]).

observed(moves).
observed(\+ moves).
observed((\+ moves, \+ battery)).

main :-
    source_file(observed(_), Here),
    absolute_file_name('robot_arm.pl', File, [relative_to(Here)]),
    load_theory(File, Arm),
    forall(observed(Seen), report(Arm, Seen)).

report(Arm, Seen) :-
    tight(liftable, Seen, Posterior, [theory(Arm)]),
    tight(delivered, prob(liftable, Posterior), [Lower, Upper]),
    Posterior = [Liftable, _],
    format("~W:~t~24|liftable ~3f, delivered ~3f to ~3f~n", [Seen, [spacing(next_argument)], Liftable, Lower, Upper]).
