:- module(pdr_spelling,
          [ nearest/3                   % +Term, +Candidates, -Near
          ]).
:- use_module(library(lists), [member/2]).

/** <module> Which known name was meant */

:- set_prolog_flag(optimise, true).

%!  nearest(+Term, +Candidates:list, -Near:list) is det.
%
%   Near has at most three Candidates that Term could be a misspelling of, best first. Letter case is free. A letter
%   added, dropped, changed or swapped with its neighbour is a slip, and longer names may have more of them.

nearest(Term, Candidates, Near) :-
    spelling(Term, Text),
    string_codes(Text, Codes),
    string_length(Text, Length),
    allowed_slips(Length, Most),
    findall(Slips-Candidate,
            ( member(Candidate, Candidates),
              Candidate \== Term,
              spelling(Candidate, Other),
              string_length(Other, OtherLength),
              abs(Length - OtherLength) =< Most,
              string_codes(Other, OtherCodes),
              fewest_slips(Codes, OtherCodes, Most, Slips)
            ),
            Scored),
    sort(Scored, Ranked),
    first(Ranked, 3, Near).

spelling(Term, Lower) :-
    (   atom(Term)
    ->  Text = Term
    ;   format(string(Text), "~W", [Term, [max_depth(20)]])
    ),
    string_lower(Text, Lower).

allowed_slips(Length, Most) :-
    (   Length < 3 -> Most = 0
    ;   Length < 6 -> Most = 1
    ;   Most = 2
    ).

fewest_slips(Codes, Others, Most, Slips) :-
    within(Codes, Others, Most),
    between(0, Most, Slips),
    within(Codes, Others, Slips),
    !.

within(Codes, Codes, _) :-
    !.
within([Code|Codes], [Code|Others], Most) :-
    !,
    within(Codes, Others, Most).
within(Codes, Others, Most) :-
    Most > 0,
    Left is Most - 1,
    slip(Codes, Others, Codes1, Others1),
    (   Left =:= 0
    ->  Codes1 == Others1
    ;   within(Codes1, Others1, Left)
    ),
    !.

slip([_|Codes], [_|Others], Codes, Others).
slip([_|Codes], Others, Codes, Others).
slip(Codes, [_|Others], Codes, Others).
slip([A, B|Codes], [B, A|Others], Codes, Others).

first(Ranked, Count, Near) :-
    (   Count > 0,
        Ranked = [_-Best|Rest]
    ->  Near = [Best|More],
        Left is Count - 1,
        first(Rest, Left, More)
    ;   Near = []
    ).
