:- module(pdr_conjuncts,
          [ checked_conjuncts/2,        % +Formula, -Conjuncts
            checked_conjunction/2,      % +Conjuncts, -Formula
            evidence_pieces/2,          % +Evidence, -Pieces
            pieces_evidence/2           % +Pieces, -Evidence
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> Taking checked conjunctions apart, and putting them together */

%!  checked_conjuncts(+Formula, -Conjuncts) is det.

checked_conjuncts(true, []) :- !.
checked_conjuncts(and(Parts), Conjuncts) :- !,
    maplist(checked_conjuncts, Parts, Lists),
    append(Lists, Conjuncts).
checked_conjuncts(Formula, [Formula]).

%!  checked_conjunction(+Formulas, -Formula) is det.

checked_conjunction(Formulas, Formula) :-
    checked_conjuncts(and(Formulas), Conjuncts),
    (   Conjuncts == []
    ->  Formula = true
    ;   Conjuncts = [Only]
    ->  Formula = Only
    ;   Formula = and(Conjuncts)
    ).

%!  evidence_pieces(+Evidence, -Pieces) is det.
%!  pieces_evidence(+Pieces, -Evidence) is det.
%
%   Pieces are the beliefs that Evidence joins. Each conjunct of a certain formula is one.

evidence_pieces(Evidence, Pieces) :-
    checked_conjuncts(Evidence, Beliefs),
    maplist(pieces, Beliefs, Lists),
    append(Lists, Pieces).

pieces(Belief, Pieces) :-
    (   certain(Formula, Belief)
    ->  checked_conjuncts(Formula, Conjuncts),
        maplist(certain, Conjuncts, Pieces)
    ;   Pieces = [Belief]
    ).

pieces_evidence(Pieces, Evidence) :-
    (   Pieces \== [],
        maplist(certain, Formulas, Pieces)
    ->  checked_conjunction(Formulas, Formula),
        certain(Formula, Evidence)
    ;   checked_conjunction(Pieces, Evidence)
    ),
    !.

certain(Formula, prob(Formula, true, 1, 1)).
