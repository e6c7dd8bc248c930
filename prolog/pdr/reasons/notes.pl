:- module(pdr_notes,
          [ notes/5,                    % +Scope, +Posed, +Models, +Finding, -Notes
            meant/4                     % +Theory, +Known, +Unknown, -Near
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/comparisons').
:- use_module('../language/declarations').
:- use_module('../theory/theory').
:- use_module('../language/printer').
:- use_module(pitfalls).
:- autoload('../language/spelling', [nearest/3]).
:- autoload('../network/special_evidence', [special_form/1]).
:- autoload(advice, [advice/3]).

/** <module> Notes on what a modeller is likely to have missed

A note is `note(Kind, Text)`, and pdr_note_kinds lists the kinds.
*/

%!  notes(+Scope, +Posed, +Models, +Finding, -Notes) is det.
%
%   Scope is `all`, `unknown` for only the notes on unknown propositions, or `only(Kind)` for one kind of pitfall.

notes(Scope, Posed, Models, Finding, Notes) :-
    _{theory: Theory, unknown: Unknown} :< Posed,
    findall(Name, ( member(Name-_, Unknown), \+ comparison(Name, _, _, _) ), Propositions),
    unknown_notes(Propositions, Theory, Spelling),
    (   Scope == unknown
    ->  Advice = []
    ;   pitfalls(Posed, Models, Finding, Pitfalls),
        include(in_scope(Scope), Pitfalls, Wanted),
        maplist(advice(Posed), Wanted, Advice)
    ),
    append(Spelling, Advice, Notes).

in_scope(all, _).
in_scope(only(Kind), Pitfall) :-
    functor(Pitfall, Kind, _).

unknown_notes([], _, []) :- !.
unknown_notes(Unknown, Theory, Notes) :-
    theory_propositions(Theory, Known),
    (   length(First, 10),
        append(First, Rest, Unknown),
        Rest = [_, _|_]
    ->  maplist(term_text, Rest, Texts),
        atomic_list_concat(Texts, ', ', Listed),
        format(string(Text), "nor does it mention ~w", [Listed]),
        More = [note(unknown_proposition, Text)]
    ;   First = Unknown,
        More = []
    ),
    maplist(unknown_note(Theory, Known), First, Each),
    append(Each, More, Notes).

unknown_note(Theory, Known, Proposition, note(unknown_proposition, Text)) :-
    formula_text(atom(Proposition), Name),
    (   special_form(Proposition)
    ->  format(string(Text), "the theory does not mention ~s, which has a meaning of its own only under bayes", [Name])
    ;   meant(Theory, Known, Proposition, Near)
    ->  formula_text(atom(Near), NearName),
        format(string(Text), "the theory does not mention ~s; did you mean ~s?", [Name, NearName])
    ;   format(string(Text), "the theory does not mention ~s, so it knows nothing about it", [Name])
    ).

%!  meant(+Theory, +Known:list, +Unknown, -Near) is nondet.
%
%   Near is what the writer of the Unknown proposition may have meant, the likeliest first.

meant(Theory, _, Name, case(Name)) :-
    theory_declarations(Theory, Declarations),
    declared_names(Declarations, case, Names),
    memberchk(Name, Names).
meant(_, Known, Value, Variable = Value) :-
    memberchk(Variable = Value, Known).
meant(_, Known, Proposition, Near) :-
    nearest(Proposition, Known, [Near|_]).
