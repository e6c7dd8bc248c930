:- module(pdr_review,
          [ review/3                    % +Theory, +Most, -Notes
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module(answer).
:- use_module('../semantics/consistency').
:- use_module('../base/bridge').
:- use_module('../base/formula').
:- use_module('../theory/theory').
:- use_module('../language/mistakes').
:- use_module('../language/printer').
:- use_module('../language/spelling').
:- use_module('../search/slice').
:- use_module('../semantics/semantics').
:- use_module('../semantics/tolerance').
:- use_module(advice).
:- use_module(citation).
:- use_module('../language/conjuncts').
:- use_module(notes).
:- use_module(pitfalls).

/** <module> Suspicious facts, for `pdr check`

The pitfalls show in answers, so the review asks the questions in which the
shape of the defaults suggests that they would, and keeps the notes.
*/

%!  review(+Theory, +Most, -Notes) is det.
%
%   Notes holds at most Most of each kind, and says so where there are more.

review(Theory, Most, Notes) :-
    must_be_consistent(Theory),
    progress("looking for suspicious facts"),
    theory_defaults(Theory, Ids),
    convlist(about(Theory), Ids, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Topics),
    foldl(of_kind(Theory, Topics, Most),
          [repeated, idle, misspelt, own_query, observation, impossible_condition, clipped, settled_conflict],
          All, []),
    list_to_set(All, Notes).

%   A topic is a proposition with the defaults about it, each as rule(Id, Antecedent, Lower, Upper).

about(Theory, Id, Proposition-rule(Id, Phi, Lower, Upper)) :-
    theory_fact(Theory, Id, fact(default(prob(Psi, Phi, L, U)), _)),
    (   Psi = atom(Proposition)
    ->  Lower = L, Upper = U
    ;   Psi = not(atom(Proposition)),
        Lower is 1 - U, Upper is 1 - L
    ).

of_kind(Theory, Topics, Most, Kind, Notes0, Notes) :-
    Beyond is Most + 1,
    findall(Note, limit(Beyond, distinct(Note, suspicion(Kind, Theory, Topics, Note))), Found),
    (   length(Shown, Most),
        append(Shown, [_], Found)
    ->  format(string(Text), "there are more like the last ~d notes (~w)", [Most, Kind]),
        append(Shown, [note(Kind, Text)|Notes], Notes0)
    ;   append(Found, Notes, Notes0)
    ).

suspicion(repeated, Theory, _, note(repeated, Text)) :-
    numbered_fact(Theory, Id, default(Constraint)),
    default_id(Theory, Constraint, First),
    First \== Id,
    cited(Theory, Id, Again),
    format(string(Text), "~s repeats an earlier default, and counts once", [Again]).
suspicion(idle, Theory, _, note(idle, Text)) :-
    numbered_fact(Theory, Id, Body),
    Body \= variable(_, _),
    theory_constraint(Theory, Id, true),
    cited(Theory, Id, Fact),
    format(string(Text), "~s holds of every distribution, so it says nothing", [Fact]).
suspicion(misspelt, Theory, _, note(misspelt, Text)) :-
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
suspicion(misspelt, Theory, _, note(misspelt, Text)) :-
    theory_propositions(Theory, Known),
    limit(200, numbered_fact(Theory, Id, case(_, Belief))),
    theory_formulas(Theory, [Belief], _, Unknown),
    member(Name-_, Unknown),
    once(meant(Theory, Known, Name, Near)),
    maplist(term_text, [Name, Near], [Written, Meant]),
    cited(Theory, Id, Fact),
    format(string(Text), "no rule mentions ~s of ~s; did you mean ~s?", [Written, Fact, Meant]).
suspicion(misspelt, Theory, _, note(misspelt, Text)) :-
    numbered_fact(Theory, _, variable(Variable, Values)),
    member(Value, Values),
    proposition_atom(Theory, Value, _),
    maplist(term_text, [Value, Variable = Value], [Bare, Meant]),
    format(string(Text), "~s by itself is a proposition that has nothing to do with ~s", [Bare, Meant]).
suspicion(own_query, Theory, _, Note) :-
    theory_queries(Theory, Queries),
    limit(30, member(fact(query(Question, Given, Under), Place), Queries)),
    placed(Place, noted(Theory, Question, Given, Under, _, Note)).
suspicion(observation, Theory, Topics, Note) :-
    member(Test-Rules, Topics),
    include(uncertain, Rules, Rates),
    member(rule(_, not(atom(State)), _, _), Rates),
    memberchk(rule(_, atom(State), _, _), Rates),
    memberchk(State-_, Topics),
    noted(Theory, conditional(atom(State), true), prob(atom(Test), true, 1, 1), ce, observation, Note).
suspicion(impossible_condition, Theory, Topics, Note) :-
    pairs_keys(Topics, Rated),
    member(_-Rules, Topics),
    member(rule(_, and(Parts), _, _), Rules),
    select(Part, Parts, Rest),
    ( Part = atom(State) ; Part = not(atom(State)) ),
    ord_memberchk(State, Rated),
    certain(Rest, Given),
    noted(Theory, conditional(Part, true), Given, ce, impossible_condition, Note).
suspicion(clipped, Theory, Topics, Note) :-
    new_assignment(Theory, 0, Assignment),
    member(_-Rules, Topics),
    Rules = [_, _|_],
    member(rule(Id, _, _, _), Rules),
    verification(Theory, Id, Verified),
    evidence_parts(Theory, Assignment, Verified, Parts),
    member(part(_, _, Defaults, _), Parts),
    memberchk(Id-Constraint, Defaults),
    once(clipped(Theory, Id-Constraint, Defaults, Pitfall)),
    advice(_{theory: Theory}, Pitfall, Note).
suspicion(settled_conflict, Theory, Topics, Note) :-
    member(Proposition-Rules, Topics),
    once(( limit(20, outvoted(Rules, Antecedents)),
           certain(Antecedents, Given),
           noted(Theory, conditional(atom(Proposition), true), Given, lex, settled_conflict, Note)
         )).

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

uncertain(rule(_, _, Lower, Upper)) :-
    Lower < 1,
    Upper > 0.

certain(Formulas, prob(Formula, true, 1, 1)) :-
    checked_conjuncts(and(Formulas), Repeated),
    list_to_set(Repeated, Parts),
    checked_conjunction(Parts, Formula).

%   Two defaults that agree, and a third that conflicts with both.

outvoted(Rules, [Phi1, Phi2, Phi3]) :-
    limit(20, member(rule(_, Phi1, L1, U1), Rules)),
    Phi1 \== true,
    include(rival(L1, U1), Rules, Rivals),
    append(_, [rule(_, Phi2, L2, U2)|Later], Rivals),
    member(rule(_, Phi3, L3, U3), Later),
    max(L2, L3) =< min(U2, U3).

rival(L1, U1, rule(_, Phi, L2, U2)) :-
    Phi \== true,
    max(L1, L2) > min(U1, U2).

noted(Theory, Question, Given, Under, Kind, note(Kind, Text)) :-
    chosen_semantics(Theory, Under, Semantics),
    answer(Theory, Question, Given, _{under: Semantics, want: answer, notes: all}, answer(_, Notes, _)),
    member(note(Kind, Advice), Notes),
    question_text(Question, Query),
    belief_text(Given, Evidence),
    format(string(Text), "for ~s given ~s, ~s", [Query, Evidence, Advice]).
