:- module(pdr_repl_values,
          [ numeric_names/2,            % +Theory, -Names
            numeric_name/3,             % +Theory, +Text, -Name
            pieces/5                    % +Theory, +Name, +Query, +Evidence, -Pieces
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, nextto/3]).
:- use_module('../../language/comparisons').
:- use_module('../../language/declarations').
:- use_module('../../language/printer').
:- use_module('../../language/reader').
:- use_module('../../theory/theory').
:- use_module('../python').

/** <module> The values of numeric variables, for completion and `:sweep` */

%!  numeric_names(+Theory, -Names) is det.
%!  numeric_name(+Theory, +Text, -Name) is det.
%
%   Name is None unless Text is the name of a numeric variable.

numeric_names(Theory, Texts) :-
    theory_declarations(Theory, Declarations),
    declared_names(Declarations, numeric, Names),
    maplist(term_text, Names, Texts).

numeric_name(Theory, Text, Reply) :-
    theory_declarations(Theory, Declarations),
    (   catch(text_term(Text, evidence, Name), error(pdr_input(_), _), fail),
        declared_numeric(Declarations, Name, _, _)
    ->  term_text(Name, Reply)
    ;   Reply = @(none)
    ).

%!  pieces(+Theory, +Name, +Query, +Evidence, -Pieces) is det.
%
%   Pieces are those of `repl/value_sweep.py` into which the facts and the question cut the variable, from the lowest up.

pieces(Theory, NameText, QueryText, EvidenceText, Pieces) :-
    text_term(NameText, evidence, Name),
    maplist(read_input(Theory), [query, evidence], [QueryText, EvidenceText], Asked),
    findall(Said, ( theory_fact(Theory, _, fact(Body, _)), arg(1, Body, Said), Said = prob(_, _, _, _) ), All, Asked),
    theory_declarations(Theory, Declarations),
    formula_cuts(Declarations, All, Variables),
    ( memberchk(Name-Cuts, Variables) -> true ; Cuts = [] ),
    append([none|Cuts], [none], Ends),
    findall(Texts,
            (   nextto(Lower, Upper, Ends),
                maplist(stretch_text(Declarations), [Lower, Lower, none], [Upper, none, Upper], Texts)
            ),
            Pieces).

stretch_text(Declarations, Lower, Upper, Text) :-
    between_cuts(Declarations, Lower, Upper, Comparisons),
    maplist(term_text, Comparisons, Texts),
    atomic_list_concat(Texts, ', ', Text).
