:- module(pdr_question,
          [ posed/5,                    % +Theory, +Question, +Evidence, +Semantics, -Posed
            posed_formula/3             % +Posed, +Formula, -Checked
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../base/formula').
:- use_module('../language/mistakes').
:- use_module('../theory/theory').
:- use_module(semantics).
:- use_module(zero, [conditioned/4]).

/** <module> A question put to a theory

A posed question is a dict. `question`, `given` and `under` are what was asked,
as checked terms. `probe` and `evidence` are the same in numbered form, after
`zero` has been rewritten to `one`. `unknown` is as in theory_formulas/4. The
evidence also places the thresholds that the theory lacks among those that it has.
*/

%!  posed(+Theory, +Question, +Evidence, +Semantics, -Posed) is det.

posed(Theory, Question, Given, Semantics, Posed) :-
    must_be_fitted(Theory),
    theory_formulas(Theory, [Question, Given], [Probe0, Evidence0], Unknown),
    (   \+ semantics_trait(Semantics, conditioning)
    ->  Probe = Probe0,
        Evidence1 = Evidence0
    ;   conditioned(Evidence0, Probe0, Evidence1, Probe)
    ->  true
    ;   mistake(said("the semantics zero conditions on the evidence, so the evidence must be certain",
                     "give a plain formula as evidence, or choose another semantics"), none)
    ),
    unknown_cuts(Theory, Unknown, Rungs),
    ( Rungs == true -> Evidence = Evidence1 ; junction(and, [Evidence1, Rungs], Evidence) ),
    Posed = posed{theory: Theory, question: Question, given: Given, under: Semantics,
                  probe: Probe, evidence: Evidence, unknown: Unknown}.

%!  posed_formula(+Posed, +Formula, -Checked) is det.
%
%   Checked is the numbered Formula with its propositions named again.

posed_formula(Posed, Literal, Checked) :-
    integer(Literal),
    !,
    _{theory: Theory, unknown: Unknown} :< Posed,
    Atom is abs(Literal),
    atom_proposition(Theory, Unknown, Atom, Proposition),
    (   Literal > 0
    ->  Checked = atom(Proposition)
    ;   Checked = not(atom(Proposition))
    ).
posed_formula(Posed, Connective-Parts0, Checked) :-
    !,
    maplist(posed_formula(Posed), Parts0, Parts),
    checked_connective(Connective, Parts, Checked).
posed_formula(_, Constant, Constant).

checked_connective(and, Parts, and(Ascending)) :- reverse(Parts, Ascending).
checked_connective(or, Parts, or(Parts)).
checked_connective(iff, [F, G], iff(F, G)).
checked_connective(amo, Parts, at_most_one(Parts)).
checked_connective(many, Parts, not(at_most_one(Parts))).
