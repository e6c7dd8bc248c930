:- module(pdr_alias_kind, [checked/3, arguments/2, may_be_helper/0]).
:- use_module('../comparisons', [comparison/4]).
:- use_module('../mistakes').
:- use_module('../numbers').
:- use_module('../propositions').
:- use_module('../terms').

/** <module> alias(Target, Spelling)

The atom Spelling is how a table may write Target: a proposition or variable in a header, or `Name = Value` in a cell.
*/

%!  checked(+Term, +Store, -Body) is det.

checked(alias(Named, Written), Store, alias(Target, Spelling)) :-
    (   Named = (_ = _)
    ->  checked_proposition(Named, Store, Target),
        ( Target = (_ = _) -> true ; mistake(numeric_alias(Named)) )
    ;   nonvar(Named),
        comparison(Named, _, _, _)
    ->  mistake(numeric_alias(Named))
    ;   checked_name(Named, Target)
    ),
    canonical_term(Written, Canonical),
    (   number(Canonical)
    ->  number_text(Canonical, Text)
    ;   ( atom(Canonical) ; string(Canonical) )
    ->  Text = Canonical
    ;   mistake(not_a_spelling(Written))
    ),
    atom_string(Spelling, Text).

%!  arguments(+Body, -Arguments) is det.

arguments(alias(Target, Spelling), [question(conditional(atom(Target), true)), plain(Spelling)]).

%!  may_be_helper is det.

may_be_helper.
