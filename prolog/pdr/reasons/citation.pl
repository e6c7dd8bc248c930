:- module(pdr_citation,
          [ cited/3,                    % +Theory, +Id, -Text
            place_text/2,               % +Place, -Text
            fact_record/3               % +Theory, +Id, -Record
          ]).
:- use_module('../theory/theory').
:- use_module('../theory/tiers').
:- use_module('../language/printer').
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

%!  place_text(+Place, -Text:string) is semidet.

place_text(Place, Text) :-
    compound(Place),
    Place =.. [at|Parts],
    atomic_list_concat(Parts, :, Joined),
    atom_string(Joined, Text).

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
