% Decides what to do with each arrival of triage.pl, whose numbers are invented.
%
%     pdr prolog examples/decisions.pl
%
% verdict/3 has four outcomes, so the program acts only on what follows, and hands the rest to a person.

:- use_module(library(pdr)).
:- initialization(main, main).

% The theory becomes this program's own clauses, which verdict/3 uses by default.
:- discontiguous case/2.
:- include(triage).

case(bed7, (infant, care_home)).                % a slip at the desk

main :-
    forall(case(Bed, _),
           (   verdict(prob(urgent, [0.25, 1]), case(Bed), Verdict),
               action(Verdict, Action),
               orders(Verdict, Bed, Orders),
               format('~w: ~w~t~42|~w~n', [Bed, Action, Orders])
           )).

action(yes,        'see at once').
action(no,         'can wait').
action(unknown,    'ask a nurse: the rules disagree').
action(impossible, 'check the record: it cannot be').

orders(impossible, _, []) :-
    !.
orders(_, Bed, Orders) :-
    findall(Order,
            (   member(Order, [ecg, blood_tests, scan, xray, oxygen]),
                verdict(prob(Order, [0.8, 1]), case(Bed), yes)
            ),
            Orders).
