:- module(pdr_note_kinds,
          [ note_kind/2,                % ?Kind, ?Words
            note_words/2                % +Note, -Words
          ]).

/** <module> The kinds of note that an answer can carry

A note is `note(Kind, Text)`. Its kind has a few words, for where there is no room for the text.
*/

%!  note_kind(?Kind, ?Words:string) is nondet.

note_kind(unknown_proposition,  "unknown name").
note_kind(observation,          "observation used as evidence").
note_kind(dependence,           "findings not known to be independent").
note_kind(fine_condition,       "condition finer than the thresholds").
note_kind(impossible_condition, "a class is forced to 0").
note_kind(clipped,              "clipped by another rule").
note_kind(overlap,              "only the overlap of two rules").
note_kind(factors,              "factors do not add up").
note_kind(clash,                "rules clash").
note_kind(no_rate,              "no base rate").
note_kind(settled_conflict,     "clash settled by rank or count").
note_kind(unsettled_claim,      "bounds do not settle it").

%!  note_words(+Note, -Words:string) is det.

note_words(note(Kind, _), Words) :-
    (   note_kind(Kind, Listed)
    ->  Words = Listed
    ;   atomic_list_concat(Parts, '_', Kind),
        atomic_list_concat(Parts, ' ', Name),
        atom_string(Name, Words)
    ).
