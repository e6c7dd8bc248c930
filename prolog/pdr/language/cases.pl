:- module(pdr_cases,
          [ declare_cases/2             % +Terms, +Store
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4, assoc_to_keys/2]).
:- use_module(library(lists), [member/2]).
:- use_module('../base/store').
:- use_module(limits).
:- use_module(mistakes).
:- use_module(numbers).
:- use_module(propositions).
:- use_module(syntax).
:- autoload(spelling, [nearest/3]).

/** <module> Named evidence, which may name other cases in any order */

%!  declare_cases(+Terms:list(pair), +Store) is det.
%
%   Stores case(Name) -> Belief for each case(Name, Evidence)-Place in Terms.

declare_cases(Terms, Store) :-
    findall(Name-(Evidence-Place),
            ( member(case(Written, Evidence)-Place, Terms),
              placed(Place, checked_label(Written, Name))
            ),
            Cases),
    empty_assoc(None),
    foldl(new_case, Cases, None, ByName),
    forall(member(Name-(_-Place), Cases), placed(Place, declare(Name, [], ByName, Store))).

new_case(Name-(Evidence-Place), ByName0, ByName) :-
    (   get_assoc(Name, ByName0, _)
    ->  mistake(declared_twice(case, Name), Place)
    ;   put_assoc(Name, ByName0, Evidence-Place, ByName)
    ).

declare(Name, Waiting, ByName, Store) :-
    (   stored(Store, case(Name), _)
    ->  true
    ;   memberchk(Name, Waiting)
    ->  mistake(case_cycle(Name))
    ;   get_assoc(Name, ByName, Evidence-Place)
    ->  length(Waiting, Depth),
        within_limit(nesting, Depth),
        placed(Place, ( forall(named(Evidence, Other), declare(Other, [Name|Waiting], ByName, Store)),
                        checked_belief(Evidence, Store, Belief)
                      )),
        store(Store, case(Name), Belief)
    ;   assoc_to_keys(ByName, Names),
        nearest(Name, Names, Near),
        mistake(unknown_case(Name, Near))
    ).

named(case(Written), Name) :-
    !,
    rounded_floats(Written, Name).
named(Term, Name) :-
    compound(Term),
    compound_name_arity(Term, Functor, Arity),
    ( Functor == '[|]' -> true ; Functor \== (=), reserved(Functor, Arity) ),
    arg(_, Term, Argument),
    named(Argument, Name).
