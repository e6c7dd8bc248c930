:- module(pdr_places,
          [ place_text/2,               % +Place, -Text
            fact_line/2                 % +Fact, -Line
          ]).
:- use_module(printer).

/** <module> Where a fact stands, in words */

%!  place_text(+Place, -Text:string) is semidet.

place_text(Place, Text) :-
    compound(Place),
    Place =.. [at|Parts],
    atomic_list_concat(Parts, :, Joined),
    atom_string(Joined, Text).

%!  fact_line(+Fact, -Line:string) is det.
%
%   Line starts a new line of a message, and lists Fact there.

fact_line(fact(Body, Place), Line) :-
    fact_text(Body, Text),
    (   place_text(Place, Where)
    ->  format(string(Line), "~n  ~s: ~s", [Where, Text])
    ;   format(string(Line), "~n  ~s", [Text])
    ).
