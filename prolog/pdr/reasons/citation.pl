:- module(pdr_citation,
          [ cited/3,                    % +Theory, +Id, -Text
            listed/3,                   % +Texts, +Word, -Text
            fact_record/3               % +Theory, +Id, -Record
          ]).
:- use_module(library(lists)).
:- use_module('../theory/theory').
:- use_module('../theory/tiers').
:- use_module('../language/printer').
:- reexport('../language/places', [place_text/2]).
:- use_module('../semantics/z_partition').

/** <module> Naming a fact, with where it stands */

%!  cited(+Theory, +Id, -Text:string) is det.

cited(Theory, Id, Text) :-
    theory_fact(Theory, Id, fact(Body, Place)),
    fact_text(Body, Written),
    (   place_text(Place, Where)
    ->  format(string(Text), "~s (~s)", [Written, Where])
    ;   Text = Written
    ).

%!  listed(+Texts, +Word, -Text:string) is det.
%
%   Word joins the last two of Texts, and commas the others.

listed(Texts, Word, Text) :-
    once(append(Others, [Last], Texts)),
    atomic_list_concat(Others, ', ', Start),
    (   Others == []
    ->  format(string(Text), "~w", [Last])
    ;   format(string(Text), "~w ~w ~w", [Start, Word, Last])
    ).

%!  fact_record(+Theory, +Id, -Record:dict) is det.
%
%   Record has the keys `id`, `kind`, `text`, `file`, `line`, `number` (among the
%   defaults), `rank` and `priority`. A value that is missing or not yet known is `@(none)`.

fact_record(Theory, Id, Record) :-
    Record = fact{id: Id, kind: Kind, text: Text, file: File, line: Line, number: Number, rank: Rank, priority: Priority},
    theory_fact(Theory, Id, fact(Body, Place)),
    functor(Body, Kind, _),
    fact_text(Body, Text),
    (   Place = at(Path, Line)
    ->  atom_string(Path, File)
    ;   File = @(none),
        Line = @(none)
    ),
    (   default_number(Theory, Id, Number)
    ->  true
    ;   Number = @(none)
    ),
    (   rank(Theory, Id, Rank)
    ->  true
    ;   Rank = @(none)
    ),
    (   default_body(Body, _, Priority)
    ->  true
    ;   Priority = @(none)
    ).
