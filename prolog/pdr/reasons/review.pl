:- module(pdr_review,
          [ review/3                    % +Theory, +Most, -Notes
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../language/comparisons').
:- use_module('../language/printer').
:- use_module('../language/spelling').
:- use_module('../semantics/consistency').
:- use_module('../theory/theory').
:- use_module('../theory/tiers').
:- use_module(citation).
:- use_module(notes).
:- use_module(probes).

/** <module> Suspicious facts, for `pdr check`

Slips of the pen are found here, and the pitfalls of answers by pdr_probes.
*/

%!  review(+Theory, +Most, -Notes) is det.
%
%   Notes holds at most Most of each kind, and says so where there are more.

review(Theory, Most, Notes) :-
    must_be_fitted(Theory),
    must_be_consistent(Theory),
    progress("looking for suspicious facts"),
    foldl(of_kind(suspicion(Theory), Most), [repeated, restated, idle, misspelt], All, Probed),
    topics(Theory, Topics),
    foldl(of_kind(probed(Theory, Topics), Most),
          [own_query, observation, impossible_condition, clipped, factors, settled_conflict], Probed, []),
    list_to_set(All, Notes).

:- meta_predicate of_kind(2, +, +, -, +).

of_kind(Find, Most, Kind, Notes0, Notes) :-
    Beyond is Most + 1,
    findall(Note, limit(Beyond, distinct(Note, call(Find, Kind, Note))), Found),
    (   length(Shown, Most),
        append(Shown, [_], Found)
    ->  format(string(Text), "there are more like the last ~d notes (~w)", [Most, Kind]),
        append(Shown, [note(Kind, Text)|Notes], Notes0)
    ;   append(Found, Notes, Notes0)
    ).

suspicion(Theory, repeated, note(repeated, Text)) :-
    numbered_fact(Theory, Id, Body),
    default_body(Body, Constraint, _),
    default_id(Theory, Constraint, First),
    First \== Id,
    \+ restated_by(Theory, Id, _),
    cited(Theory, Id, Again),
    format(string(Text), "~s repeats an earlier default, and counts once", [Again]).
suspicion(Theory, restated, note(restated, Text)) :-
    numbered_fact(Theory, Id, _),
    restated_by(Theory, Id, Higher),
    maplist(cited(Theory), [Id, Higher], [Dropped, Standing]),
    format(string(Text), "~s is dropped: ~s has a higher priority, the same head and an equivalent condition",
           [Dropped, Standing]).
suspicion(Theory, idle, note(idle, Text)) :-
    numbered_fact(Theory, Id, Body),
    \+ functor(Body, variable, _),
    theory_constraint(Theory, Id, true),
    cited(Theory, Id, Fact),
    format(string(Text), "~s holds of every distribution, so it says nothing", [Fact]).
suspicion(Theory, misspelt, note(misspelt, Text)) :-
    findall(Atom-Id,
            ( numbered_fact(Theory, Id, _), theory_constraint(Theory, Id, Constraint),
              formula_atoms(Constraint, Atoms), member(Atom, Atoms) ),
            Uses0),
    keysort(Uses0, Uses),
    group_pairs_by_key(Uses, Grouped),
    findall(Name, ( member(Atom-_, Grouped), plain_name(Theory, Atom, Name) ), Names),
    limit(200, ( member(Atom-[Id], Grouped), plain_name(Theory, Atom, Name) )),
    selectchk(Name, Names, Others),
    nearest(Name, Others, [Near|_]),
    one_slip(Name, Near),
    \+ ( member(Other-[_], Grouped), plain_name(Theory, Other, Near), Other > Atom ),
    cited(Theory, Id, Fact),
    format(string(Text), "~q appears only in ~s; did you mean ~q?", [Name, Fact, Near]).
suspicion(Theory, misspelt, note(misspelt, Text)) :-
    theory_propositions(Theory, Known),
    limit(200, numbered_fact(Theory, Id, case(_, Belief))),
    theory_formulas(Theory, [Belief], _, Unknown),
    member(Name-_, Unknown),
    \+ comparison(Name, _, _, _),
    once(meant(Theory, Known, Name, Near)),
    maplist(term_text, [Name, Near], [Written, Meant]),
    cited(Theory, Id, Fact),
    format(string(Text), "no rule mentions ~s of ~s; did you mean ~s?", [Written, Fact, Meant]).
suspicion(Theory, misspelt, note(misspelt, Text)) :-
    numbered_fact(Theory, _, variable(Variable, Values)),
    member(Value, Values),
    proposition_atom(Theory, Value, _),
    maplist(term_text, [Value, Variable = Value], [Bare, Meant]),
    format(string(Text), "~s by itself is a proposition that has nothing to do with ~s", [Bare, Meant]).
numbered_fact(Theory, Id, Body) :-
    theory_fact(Theory, Id, fact(Body, _)).

%   Names that are short, numbered or built from parts are often alike on purpose.

plain_name(Theory, Atom, Name) :-
    atom_proposition(Theory, [], Atom, Name),
    atom(Name),
    atom_codes(Name, Codes),
    Codes = [_, _, _, _|_],
    \+ ( member(Code, Codes), code_type(Code, digit) ).

%   One letter added or dropped, two swapped, or in a long word one changed.

one_slip(Name, Other) :-
    maplist(downcase_atom, [Name, Other], Lower),
    maplist(atom_chars, Lower, [Letters, Others]),
    append(Start, End1, Letters),
    append(Start, End2, Others),
    (   End1 = [_|End2]
    ;   End2 = [_|End1]
    ;   End1 = [A, B|End], End2 = [B, A|End]
    ;   End1 = [_|End], End2 = [_|End], End = [_, _|_], Letters = [_, _, _, _, _, _|_], Start \== []
    ),
    !.
