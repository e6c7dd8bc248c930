:- module(pdr_case_kind, [declare/2, declare_checked/2, checked/3, arguments/2, in_program/1]).
:- use_module(library(apply), [foldl/4]).
:- autoload(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4, assoc_to_keys/2]).
:- use_module(library(lists), [member/2]).
:- use_module('../declarations').
:- use_module('../limits').
:- use_module('../mistakes').
:- use_module('../propositions').
:- use_module('../syntax').
:- use_module('../terms').
:- autoload('../spelling', [nearest/3]).

/** <module> case(Name, Belief): named evidence, which may name other cases in any order */

%!  declare(+Terms:list(pair), +Store) is det.

declare([], _) :-
    !.
declare(Terms, Store) :-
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
    (   declared_case(Store, Name, _)
    ->  true
    ;   memberchk(Name, Waiting)
    ->  mistake(case_cycle(Name))
    ;   get_assoc(Name, ByName, Evidence-Place)
    ->  length(Waiting, Depth),
        within_limit(nesting, Depth),
        placed(Place, ( forall(named(Evidence, Other), declare(Other, [Name|Waiting], ByName, Store)),
                        checked_belief(Evidence, Store, Belief)
                      )),
        declare_case(Name, Belief, Store)
    ;   assoc_to_keys(ByName, Names),
        nearest(Name, Names, Near),
        mistake(unknown_case(Name, Near))
    ).

named(case(Written), Name) :-
    !,
    canonical_term(Written, Name).
named(Term, Name) :-
    compound(Term),
    compound_name_arity(Term, Functor, Arity),
    ( Functor == '[|]' -> true ; Functor \== (=), reserved(Functor, Arity) ),
    arg(_, Term, Argument),
    named(Argument, Name).

%!  declare_checked(+Body, +Store) is det.

declare_checked(case(Name, Belief), Store) :-
    declare_case(Name, Belief, Store).

%!  checked(+Term, +Store, -Body) is det.

checked(case(Written, _), Store, case(Name, Belief)) :-
    canonical_term(Written, Name),
    declared_case(Store, Name, Belief).

%!  arguments(+Body, -Arguments) is det.

arguments(case(Name, Belief), [plain(Name), belief(Belief)]).

%!  in_program(-Pattern) is det.

in_program(case(_, _)).
