:- module(pdr_terms,
          [ finite_term/1,              % +Term
            all_bound/2,                % +Term, +Names
            ordinary_compound/3,        % +Term, -Name, -Arguments
            canonical_term/2,           % +Term, -Canonical
            composed/2                  % +Atom, -Composed
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(limits).
:- use_module(mistakes).
:- use_module(numbers).
:- autoload('../base/bridge', [python/2]).

/** <module> What holds of every term that we take, whether it was read or handed over */

:- set_prolog_flag(optimise, true).

%!  finite_term(+Term) is det.
%
%   Refuses a Term that is cyclic, or that shares subterms so heavily that no walk over it would end.

finite_term(Term) :-
    (   acyclic_term(Term)
    ->  limit(term_size, Most),
        parts_left(Term, Most, _)
    ;   mistake(cyclic_term)
    ).

parts_left(Term, Left0, Left) :-
    (   compound(Term)
    ->  ( Left0 > 0 -> Left1 is Left0 - 1 ; over_limit(term_size) ),
        ordinary_compound(Term, _, Arguments),
        arguments_left(Arguments, Left1, Left)
    ;   Left is Left0 - 1
    ).

arguments_left([], Left, Left).
arguments_left([Argument|Arguments], Left0, Left) :-
    parts_left(Argument, Left0, Left1),
    arguments_left(Arguments, Left1, Left).

%!  all_bound(+Term, +Names) is det.
%
%   Refuses a Term that holds a variable, by its name in Names if it has one.

all_bound(Term, Names) :-
    (   term_variables(Term, [Variable|_])
    ->  (   member(Name = Named, Names),
            Named == Variable
        ->  mistake(unbound(Name))
        ;   mistake(unbound('_'))
        )
    ;   true
    ).

%!  ordinary_compound(+Term, -Name, -Arguments) is det.
%
%   Refuses the compounds that only SWI-Prolog has, such as `f()`, `[](a)` and dicts.

ordinary_compound(Term, Name, Arguments) :-
    compound_name_arguments(Term, Name, Arguments),
    (   atom(Name),
        Arguments \== []
    ->  true
    ;   mistake(not_a_proposition(Term))
    ).

%!  canonical_term(+Term, -Canonical) is det.
%
%   Canonical has rationals for the floats of Term, and its names and strings are composed.

canonical_term(Term, Canonical) :-
    (   compound(Term)
    ->  ordinary_compound(Term, Written, Arguments),
        composed(Written, Name),
        maplist(canonical_term, Arguments, Inner),
        compound_name_arguments(Canonical, Name, Inner)
    ;   float(Term)
    ->  exact_number(Term, Canonical)
    ;   string(Term)
    ->  atom_string(Written, Term),
        composed(Written, Name),
        atom_string(Name, Canonical)
    ;   composed(Term, Canonical)
    ).

%!  composed(+Atom, -Composed) is det.
%
%   Composed is Atom in Unicode's form NFC, so an accent is the same whether it is part of its letter or follows it.
%   Only an atom with a character past Latin-1 can differ. Python does it, so that tables agree.

composed(Atom, Composed) :-
    (   blob(Atom, ucs_text)
    ->  python(unicodedata:normalize('NFC', Atom), Text),
        atom_string(Composed, Text)
    ;   Composed = Atom
    ).
